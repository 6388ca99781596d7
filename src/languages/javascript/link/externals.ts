import { defineQuery, type Project } from "../../../graph/project";
import type { Expr } from "../../../linking/expression";
import { type Chain, EXPORTED, MODULE, WRITE } from "../facts";
import { expressionOf } from "../outline";
import { resolveChain } from "./targets";

const DEEPEST = 12;

/** The expression in a variable of the file. */
type Values = (name: string) => Expr;

/** `a.b.c` as a chain of names. */
export function chainOf(expr: Expr | undefined): Chain | undefined {
  if (!Array.isArray(expr)) return undefined;
  if (expr[0] === "name") return expr[1].startsWith(MODULE) ? [expr[1].slice(MODULE.length)] : [null, expr[1]];
  const object = expr[0] === "member" && typeof expr[2] === "string" ? chainOf(expr[1]) : undefined;
  return object && [...object, expr[2] as string];
}

/**
 * Names an expression by where it comes from outside the repository, through variables, imports and calls. Unlike
 * evaluating, this never reads the body of a function.
 *
 *     const app = express(); app.get          is "express().get"
 *     const run = promisify(cp.exec); run     is "child_process.exec"
 */
export function externalOf(
  project: Project,
  file: string,
  values: Values,
  expr: Expr | undefined,
  depth = 0,
): string | undefined {
  if (!Array.isArray(expr) || depth > DEEPEST) return undefined;
  const inner = (part: Expr | undefined): string | undefined => externalOf(project, file, values, part, depth + 1);
  if (expr[0] === "call") {
    const callee = inner(expr[1]);
    const passesOn = callee === "util.promisify" || callee === WRITE;
    return passesOn ? inner(expr[2][0]) : callee && `${callee}()`;
  }
  const chain = chainOf(expr);
  if (!chain) {
    const object = expr[0] === "member" && typeof expr[2] === "string" ? inner(expr[1]) : undefined;
    return object && `${object}.${expr[2]}`;
  }
  const [target] = resolveChain(project, file, chain);
  if (!target) return undefined;
  let start: string | undefined;
  if (target.kind === "external") start = target.name;
  else if (target.kind === "global") start = /#\d+$/.test(target.name) ? inner(values(target.name)) : target.name;
  else if (target.kind === "symbol" && /^(result|other)$/.test(target.definition.shape)) {
    const { symbol } = target.definition;
    const held = (name: string): Expr => originOf(project, target.file, name);
    start = externalOf(project, target.file, held, held(symbol) ?? held(symbol + EXPORTED), depth + 1);
  }
  return start && [start, ...target.rest].join(".");
}

/** A variable's expression without the arguments of its calls, so that editing those relinks nothing. */
const originOf = defineQuery("js origin", (project, path: string, name: string): Expr => {
  const strip = (expr: Expr | undefined): Expr => {
    if (!Array.isArray(expr)) return null;
    if (expr[0] === "member") return ["member", strip(expr[1]), typeof expr[2] === "string" ? expr[2] : null];
    if (expr[0] === "call") return ["call", strip(expr[1]), [strip(expr[2][0])]];
    return expr[0] === "name" ? expr : null;
  };
  return strip(expressionOf(project, path, name));
});
