/**
 * Providers, route files and `bootstrap/app.php` run for every test, but most of what they do is register code for
 * later. Such a statement becomes a symbol of its own, reached by whatever sets it off.
 */

import { derived } from "../../base/collections";
import { CONVENTION } from "../../graph/model";
import { descendsFrom, findMember } from "../../languages/php/classes";
import { type Code, chainOf, childrenOf, walk } from "../../languages/php/code";
import { isTestCode, type PhpClass, type PhpFile, type PhpSymbol, type Piece } from "../../languages/php/file";
import { classKey } from "../../languages/php/keys";
import { type Scope, scopeIn } from "../../languages/php/scope";
import { classOf } from "../../languages/php/types";
import type { App } from "./app";
import { reviewArguments, reviewNames } from "./argument-doubts";
import { reviewClass, reviewRegistration } from "./doubts";
import { isInert } from "./library";

/** A statement or an array's entry, with the symbol that it stands in. */
export interface Registration extends Piece {
  holder: PhpSymbol;
}

export interface Statement extends Registration {
  calls: Code[];
}

export function isProvider({ lineage }: PhpClass): boolean {
  return descendsFrom(lineage, /^(Illuminate|Laravel|Filament|Spatie)\\.*(Service|Panel)Provider$/);
}

export function isKernel({ lineage }: PhpClass): boolean {
  return descendsFrom(lineage, /^Illuminate\\Foundation\\(Http|Console)\\Kernel$/);
}

export function isStartUpScript(path: string): boolean {
  return /(^|\/)(bootstrap\/app\.php|[Rr]outes\/.*)$/.test(path) && !isTestCode(path);
}

/** Every statement of start-up code that is a chain of calls, outer ones first. */
export const startUpStatements = derived((file: PhpFile): Statement[] => {
  const classes = isTestCode(file.path) ? [] : file.classes.filter((each) => isProvider(each) || isKernel(each));
  const holders = [...(isStartUpScript(file.path) ? [file.top] : []), ...classes.flatMap(({ symbols }) => symbols)];
  const statements: Statement[] = [];
  const visit = (code: Code, scope: Scope, holder: PhpSymbol): void => {
    const inner = code.kind === "closure" && code !== scope.body ? scopeIn(code, scope) : scope;
    for (const child of childrenOf(code)) {
      const calls = code.kind === "block" ? chainOf(child) : [];
      if (calls.length > 0) statements.push({ code: child, scope: inner, holder, calls });
      visit(child, inner, holder);
    }
  };
  for (const holder of holders) visit(holder.pieces[0]!.code, holder.pieces[0]!.scope, holder);
  return statements;
});

/** Takes a registration out of start-up. It is reached from its triggers, by tests that start the application. */
export function register(
  file: PhpFile,
  app: App,
  statement: Registration,
  label: string,
  triggers: string[],
): PhpSymbol {
  const symbol = file.take({ code: statement.code, scope: statement.scope }, label);
  keepArguments(file, statement);
  reviewRegistration(file, statement.holder.key, statement.code);
  for (const call of chainOf(statement.code))
    reviewArguments({ file, from: statement.holder.key, scope: statement.scope }, call);
  for (const trigger of triggers) {
    file.edge(
      trigger,
      symbol.key,
      "sets off",
      symbol.line,
      trigger === app.boot ? CONVENTION : { ...CONVENTION, gate: app.boot },
    );
  }
  return symbol;
}

/** Calls among a registration's arguments run at once, so they stay with start-up. */
export function keepArguments(file: PhpFile, { code, scope, holder }: Registration): void {
  const calls = chainOf(code);
  for (const argument of calls.length > 0 ? calls.flatMap(({ parts }) => parts!) : [code]) {
    reviewNames({ file, from: holder.key, scope }, argument);
    walk(argument, (each) => {
      // `Schedule::job(new Prune)` makes the job, and does not run it.
      const made = each.kind === "new" ? classOf(each, scope) : undefined;
      if (made) {
        reviewClass(file, holder.key, made, each.line);
        file.edge(holder.key, findMember(file.project, made, "__construct")?.key ?? classKey(made), "makes", each.line);
        return true;
      }
      const runs = /^(call|method|static|new|include|assign)$/.test(each.kind);
      if (runs && !isInert(each.name)) holder.pieces.push({ code: each, scope });
      return !runs && each.kind !== "closure";
    });
  }
}

/** The entries of an array in a property, such as `$listen`. */
export function entriesOf({ symbols }: PhpClass, ...properties: string[]): Registration[] {
  return symbols
    .filter(({ member }) => member!.kind === "property" && properties.includes(member!.name))
    .flatMap((holder) => {
      const { code, scope } = holder.pieces[0]!;
      const entries = code.on?.kind === "array" ? code.on.parts! : [];
      return entries.filter(({ kind }) => kind === "entry").map((entry) => ({ code: entry, scope, holder }));
    });
}
