import type { Table } from "../facts";
import { isStar } from "../syntax/nodes";
import type { Call, Expression, Keyword } from "../syntax/tree";
import { chainIn } from "./expr";
import type { Scope } from "./scope";
import { lastName } from "./shapes";

/** The layout of a literal list, or of the one that a `parametrize` call is given. */
export function tableIn(node: Expression, scope: Scope): Table | undefined {
  if (node.kind === "call") {
    const values = node.keywords.find(({ name }) => name === "argvalues")?.value ?? node.args[1];
    return values && values.kind !== "call" && lastName(node.callee) === "parametrize"
      ? tableIn(values, scope)
      : undefined;
  }
  if (node.kind !== "list" && node.kind !== "tuple") return undefined;
  const widths: Table[1] = [];
  for (const row of node.items) {
    const width = widthOf(row) ?? chainIn(row, scope);
    if (width !== undefined && !widths.includes(width)) widths.push(width);
  }
  return [node.items.some(isStar) ? null : node.items.length, widths];
}

/**
 * Whether a call only labels a row, and cannot fail.
 *
 *     pytest.param(3, 4, id="small", marks=pytest.mark.xfail(reason="rounding"))
 */
export function isPlainMarking({ callee, args, keywords }: Call): boolean {
  if (callee.kind !== "attribute" || args.some((arg) => arg.kind === "operation" && arg.operands.length > 1))
    return false;
  if (callee.name !== "param") return isPlainMark(callee);
  const isPlain = ({ name, value }: Keyword): boolean =>
    name === "id" ? value.kind === "text" && !value.bytes : name === "marks" && isPlainMark(value);
  return isPytest(callee.object) && keywords.every(isPlain);
}

function isPlainMark(node: Expression): boolean {
  if (node.kind === "call") return isPlainMark(node.callee);
  if (node.kind !== "attribute" || !/^(skip|skipif|xfail)$/.test(node.name)) return false;
  return node.object.kind === "attribute" && node.object.name === "mark" && isPytest(node.object.object);
}

function isPytest(node: Expression): boolean {
  return node.kind === "name" && node.id === "pytest";
}

function widthOf(row: Expression): number | undefined {
  if (row.kind === "constant" || row.kind === "text") return 0;
  const isParam = row.kind === "call" && lastName(row.callee) === "param";
  const cells = isParam ? row.args : row.kind === "tuple" || row.kind === "list" ? row.items : undefined;
  if (!cells || cells.some(isStar)) return undefined;
  return isParam ? -cells.length : cells.length;
}
