import { symbolKey } from "../../../graph/keys";
import { type Expr, isTagged } from "../../../linking/expression";
import { linkHandedClass, REGISTERING } from "../../../linking/members";
import type { Call } from "../facts";
import { isStandardGlobal } from "../globals";
import { expressionOf, valuesIn } from "../outline";
import { chainOf } from "./externals";
import type { JavaScriptFile } from "./file";
import { SPACE } from "./keys";
import { asValues, resolveChain } from "./targets";

/** These only compare, print or replace what they are given. */
const ONLY_LOOKS =
  /^(vitest|@jest|jest|vi|expect(TypeOf)?|chai|assert|sinon|mocha|[fx]?(it|test|describe)|bun:test|@playwright|@testing-library|util)\b/;
const DEEPEST = 4;

/**
 * A library calls the methods of what it is handed by names of its own.
 *
 *     @UseGuards(SessionGuard)
 *     new ApolloServer({ plugins: [new Timing()] })
 */
export function linkHandedObjects(file: JavaScriptFile, call: Call, callee: string | undefined): void {
  const method = callee === undefined ? registeringMethodOf(file, call) : undefined;
  if (method === undefined && (callee === undefined || onlyLooks(callee))) return;
  // `handler.apply(this, args)` is the language's own.
  const own = call.givesThis && method !== "apply" ? classAround(file, call.unit) : [];
  const classes = [...own, ...call.args.flatMap((each) => classesIn(file, file.path, each, 0))];
  if (classes.length === 0) return;
  file.atCall(call, (site) => {
    for (const key of classes)
      linkHandedClass(site, key, method === undefined ? undefined : { space: SPACE, name: method });
  });
}

function onlyLooks(callee: string): boolean {
  return callee.startsWith("#") || ONLY_LOOKS.test(callee) || isStandardGlobal(/^\w*/.exec(callee)![0]);
}

/** The method's name, if it is called on a parameter or a field. */
function registeringMethodOf(file: JavaScriptFile, { callee }: Call): string | undefined {
  if (!isTagged(callee, "member") || typeof callee[2] !== "string" || !REGISTERING.test(callee[2])) return undefined;
  const chain = chainOf(callee[1]);
  return !chain || file.resolve(chain).every(({ kind }) => kind === "global") ? callee[2] : undefined;
}

function classAround(file: JavaScriptFile, index: number): string[] {
  const unit = file.facts.units[index];
  return !unit ? [] : unit.kind === "class" ? [symbolKey(file.path, unit.name)] : classAround(file, unit.parent);
}

/** The classes that an expression of a file is, makes, lists or gets from a function. */
function classesIn(file: JavaScriptFile, path: string, expr: Expr, depth: number): string[] {
  if (!Array.isArray(expr) || depth > DEEPEST) return [];
  const inner = (each: Expr): string[] => classesIn(file, path, each, depth + 1);
  if (expr[0] === "list" || expr[0] === "either") return expr[1].flatMap(inner);
  if (expr[0] === "object") return expr[1].flatMap(([, value]) => inner(value));
  const isMade = isTagged(expr, "call");
  const chain = chainOf(isMade ? expr[1] : expr);
  const { project } = file;
  return (chain ? asValues(project, resolveChain(project, path, chain)) : []).flatMap((target) => {
    if (target.rest.length > 0) return [];
    if (target.kind === "global")
      return isMade || path !== file.path ? [] : inner(valuesIn(file.facts).get(target.name) ?? null);
    if (target.kind !== "symbol") return [];
    const { shape, symbol } = target.definition;
    if (shape === "class") return symbolKey(target.file, symbol);
    if (isMade !== (shape === "function")) return [];
    const value = expressionOf(project, target.file, symbol);
    return classesIn(file, target.file, isMade && isTagged(value, "function") ? value[2] : value, depth + 1);
  });
}
