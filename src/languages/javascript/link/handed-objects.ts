import { symbolKey } from "../../../graph/keys";
import { type Expr, isTagged } from "../../../linking/expression";
import { allMembersKey } from "../../../linking/members";
import type { Call } from "../facts";
import { isStandardGlobal } from "../globals";
import { expressionOf, valuesIn } from "../outline";
import { chainOf } from "./externals";
import type { JavaScriptFile } from "./file";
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
  if (
    callee === undefined ||
    callee.startsWith("#") ||
    ONLY_LOOKS.test(callee) ||
    isStandardGlobal(/^\w*/.exec(callee)![0])
  )
    return;
  const classes = call.args.flatMap((each) => classesIn(file, file.path, each, 0));
  if (classes.length === 0) return;
  file.atCall(call, ({ out, from, line }) => {
    for (const key of classes)
      out.edge(from, allMembersKey(key), "hands on", line, { timing: "escapes", confidence: 0.5 });
  });
}

/** The classes that an expression of a file is, makes or lists. */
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
    if (isMade || shape === "function") return [];
    return classesIn(file, target.file, expressionOf(project, target.file, symbol), depth + 1);
  });
}
