/** A doubt is a value that may be of the wrong kind where a module loads. It counts there by that kind, not by its code. */

import { unique } from "../../../base/collections";
import { type Fingerprint, fingerprintOf } from "../../../graph/fingerprint";
import { loadKey } from "../../../graph/keys";
import { type Expr, isTagged } from "../../../linking/expression";
import { entryOf, isKind, optionsOf, type Value } from "../../../linking/value";
import { type Chain, type Definition, EXPORTED } from "../facts";
import { expressionOf } from "../outline";
import { chainOf } from "./externals";
import type { JavaScriptFile } from "./file";
import { asValues, resolveChainIn, type SymbolTarget, type Target } from "./targets";

const DEEPEST = 8;

/** Returns its key. Equal doubts are one node, so repeating what the file has got away with changes nothing. */
export function declareDoubt(
  { path, out }: JavaScriptFile,
  about: string,
  line: number,
  print: Fingerprint = 0,
): string {
  const key = `${path}#doubt ${about} ${print}`;
  out.declare(key, { kind: "variable", id: `${path}:(${about})`, line, print, quiet: true, minor: true });
  return key;
}

/** `details` tell the doubts about one subject apart. */
export function doubtAtLoad(file: JavaScriptFile, about: string, details: string[], line: number): void {
  for (const detail of details)
    file.out.edge(loadKey(file.path), declareDoubt(file, about, line, fingerprintOf(detail)), "needs", line);
}

/**
 *     export const show = controller.show.bind(controller);
 */
export function linkBoundFunctions(file: JavaScriptFile): void {
  for (const { callee, line, result } of file.calls) {
    if (result === "kept" && isTagged(callee, "member") && callee[2] === "bind")
      doubtAtLoad(file, "bound function", whyNoFunction(file, callee[1]), line);
  }
}

/** Svelte refuses a module that exports derived state, or state that it assigns again. */
export function linkExportedRunes(file: JavaScriptFile): void {
  for (const [name, chain] of /\.svelte\.[jt]s$/.test(file.path) ? file.facts.exports : []) {
    const isRefused = (target: Target): boolean =>
      target.kind === "symbol" && (target.definition.isReassigned || makerOf(file, target)?.[1] === "$derived");
    if (file.resolve(chain).some(isRefused)) doubtAtLoad(file, `export of ${name}`, [""], 1);
  }
}

/** Empty if the expression is known to be a function, or a list of them. */
export function whyNoFunction(file: JavaScriptFile, expr: Expr | undefined): string[] {
  // A call runs with the code around it.
  if (!Array.isArray(expr) || expr[0] === "function" || expr[0] === "call") return [];
  if (expr[0] === "list" || expr[0] === "either") return expr[1].flatMap((each) => whyNoFunction(file, each));
  if (expr[0] === "spread") return whyNoFunction(file, expr[1]);
  const chain = chainOf(expr);
  // A look-up by a computed name counts for the load with all of its holder.
  if (!chain) return [];
  const targets = asValues(file.project, file.resolve(chain));
  if (targets.length > 0 && targets.every((target) => isFunction(file, target))) return [];
  const maker = targets[0]?.kind === "symbol" && targets[0].rest.length === 0 && makerOf(file, targets[0]);
  if (maker) return [`made by ${maker}`];
  return kindOf(file.evaluate(expr)) === "function" ? [] : [describe(file, expr)];
}

/** A name, and all that is known of its kind. */
export function describe(file: JavaScriptFile, expr: Expr): string {
  const chain = chainOf(expr);
  const holder = isTagged(expr, "member") ? file.evaluate(expr[1]) : null;
  const isAbsent = isKind(holder, "object") && entryOf(holder, chain?.at(-1) ?? "") === undefined;
  const kinds = (chain ? file.resolve(chain) : []).map(({ kind }) => kind);
  return [chain?.join(".").replace(/#\d+/, ""), ...kinds, kindOf(file.evaluate(expr)), isAbsent].join(" ");
}

function isFunction(file: JavaScriptFile, target: Target): boolean {
  if (target.kind !== "symbol") return false;
  const { definition, rest } = target;
  if (rest.length === 0) return definition.shape === "function";
  const isStatic = definition.shape === "class";
  return rest.length === 1 && membersOf(file, target).some((member) => member[0] === rest[0] && member[2] === isStatic);
}

/** Those of the class that a symbol is, or is an instance of, with the inherited ones. */
function membersOf(file: JavaScriptFile, target: SymbolTarget, depth = 0): NonNullable<Definition["members"]> {
  const { members = [], base } = target.definition;
  const next = base ?? makerOf(file, target);
  const [other] =
    next && depth < DEEPEST
      ? asValues(file.project, resolveChainIn(file.project, target.file, JSON.stringify(next)))
      : [];
  return other?.kind === "symbol" ? [...members, ...membersOf(file, other, depth + 1)] : members;
}

/** What was called for a variable's value. */
function makerOf(
  { project }: JavaScriptFile,
  { file, definition: { shape, symbol } }: SymbolTarget,
): Chain | undefined {
  if (shape !== "result") return undefined;
  const value = expressionOf(project, file, symbol) ?? expressionOf(project, file, symbol + EXPORTED);
  return isTagged(value, "call") ? chainOf(value[1]) : undefined;
}

function kindOf(value: Value): string {
  const kinds = optionsOf(value).map((option) => {
    if (isKind(option, "list"))
      return (
        option.items
          .map(kindOf)
          .filter((kind) => kind !== "function")
          .join() || "function"
      );
    return typeof option === "object" ? (option?.kind ?? "unknown") : typeof option;
  });
  return unique(kinds).join("|");
}
