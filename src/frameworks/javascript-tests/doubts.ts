import type { Call } from "../../languages/javascript/facts";
import { isStandardGlobal } from "../../languages/javascript/globals";
import { describe, doubtAtLoad } from "../../languages/javascript/link/doubts";
import { chainOf } from "../../languages/javascript/link/externals";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { type Expr, isTagged } from "../../linking/expression";
import { isKind } from "../../linking/value";

/**
 * A test, a group or a hook that cannot be declared fails its whole file.
 *
 *     test.each(cases.renamed)("adds", check);
 *     test("adds", chekc);
 *     test("adds", () => {}, { timeout: 500 });
 */
export function linkDoubts(file: JavaScriptFile, { callee, args, line }: Call): void {
  const rows = rowsOf(callee);
  const reasons = args.flatMap((each) => (isUndeclared(file, each) ? describe(file, each) : []));
  if (rows !== undefined && !isTable(file, rows)) reasons.push(describe(file, rows));
  if (isTagged(args[1], "function") && isTagged(args[2], "object")) reasons.push("options last");
  doubtAtLoad(file, "declaration of a test", reasons, line);
}

function rowsOf(callee: Expr): Expr | undefined {
  const modifier = isTagged(callee, "call") ? callee : undefined;
  const inner = modifier?.[1];
  return isTagged(inner, "member") && /^(each|for)$/.test(String(inner[2])) ? modifier![2][0] : undefined;
}

/** A call runs as the file loads anyway, and a text is a tagged template. */
function isTable(file: JavaScriptFile, rows: Expr): boolean {
  if (typeof rows === "string" || (["list", "call", "concat"] as const).some((tag) => isTagged(rows, tag))) return true;
  const chain = chainOf(rows);
  const [target] = chain ? file.resolve(chain) : [];
  const isArray = target?.kind === "symbol" && target.rest.length === 0 && target.definition.shape === "collection";
  return isArray || isKind(file.evaluate(rows), "list");
}

function isUndeclared(file: JavaScriptFile, expr: Expr): boolean {
  const chain = chainOf(expr);
  const [target] = chain ? file.resolve(chain) : [];
  return target?.kind === "global" && !target.name.includes("#") && !isStandardGlobal(target.name);
}
