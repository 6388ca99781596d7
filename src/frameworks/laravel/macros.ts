/** A macro is reached by its name, or by a call whose name is computed: https://laravel.com/docs/collections#extending-collections */

import { HOLE, wordKey } from "../../graph/keys";
import { descendsFrom, lineageOf } from "../../languages/php/classes";
import { type Code, textOf } from "../../languages/php/code";
import { link, type PhpFile, type Site } from "../../languages/php/file";
import { classKey, libraryCallKey, methodKey, propertyKey } from "../../languages/php/keys";
import { linkAllMembers } from "../../languages/php/link/targets";
import { classOf } from "../../languages/php/types";
import { stringsOf } from "../../languages/php/values";
import { SOME_MADE_NAME } from "../../linking/members";
import type { App, Convention } from "./app";
import { facadeOf } from "./names";
import { register, type Statement, startUpStatements } from "./registrations";

/** Laravel's middleware calls these macros of the request, which an application may replace. */
const OWN_MACRO = /^hasValid(Relative)?Signature/;
const ANY_MACRO = "laravel any macro";

/** Lead to the macros whose names start with the same two letters as a name, and to those that end alike. */
function endKeys(name: string): string[] {
  return [`laravel macro ${name.slice(0, 2)}*`, `laravel macro *${name.slice(-2)}`];
}

export const macros: Convention = (file, app) => {
  for (const statement of startUpStatements(file)) {
    const [call, next] = statement.calls;
    const name = call!.name === "macro" && !next ? textOf(call!.parts![0]) : undefined;
    // A grammar's macros are called by names that Laravel puts together.
    if (name && facadeOf(call!)?.endsWith("Grammar") === false) registerMacro(file, app, statement, name);
  }
  file.visitors.push((code, site) => {
    // `Str::mixin(new Slugs)` makes a macro of every method.
    const mixin = code.name === "mixin" && code.parts?.[0] && classOf(code.parts[0], site.scope);
    if (mixin) linkAllMembers(site, mixin);
    if (code.key && (code.kind === "method" || code.kind === "static")) linkComputedCall(site, code);
  });
};

function registerMacro(file: PhpFile, app: App, statement: Statement, name: string): void {
  const { on, line } = statement.calls[0]!;
  const triggers = [methodKey(name), libraryCallKey(name), wordKey(name), ANY_MACRO, ...endKeys(name)];
  if (OWN_MACRO.test(name)) triggers.push(app.http);
  // Carbon takes `getFiscalYear` for the property `fiscalYear`.
  const [, first, rest] = /^[gs]et([A-Z])(\w*)$/.exec(name) ?? [];
  if (first) triggers.push(propertyKey(first.toLowerCase() + rest));
  // A class of the project's own takes a macro only while it has the trait for that.
  const taker = classOf(on!, statement.scope);
  if (taker) file.edge(statement.holder.key, classKey(taker), "extends", line);
  register(file, app, statement, `macro ${name}`, triggers);
}

/** `$rows->{"to$format"}()`. A name that is wholly unknown is spelt elsewhere, unless the test can make names. */
function linkComputedCall(site: Site, { on, key }: Code): void {
  const ref = classOf(on!, site.scope);
  if (ref && !descendsFrom(lineageOf(site.file.project, ref), /^Illuminate\\|Macroable$/)) return;
  // `__call` hands on a name that its caller has spelled, or made.
  const isForwarded = /^__call/i.test(site.symbol.member?.name ?? "");
  for (const name of stringsOf(key, site.scope)) {
    if (!name.includes(HOLE)) continue;
    const known = endKeys(name).find((each) => !each.includes(HOLE));
    if (name !== HOLE) link(site, known ?? ANY_MACRO, "may call", { confidence: 0.5 });
    else if (!isForwarded) link(site, ANY_MACRO, "may call", { gate: SOME_MADE_NAME, confidence: 0.3 });
  }
}
