import type { Operand, Sort } from "../facts";
import type { Expression } from "../syntax/tree";
import { chainIn } from "./expr";
import type { Scope } from "./scope";

const ARITHMETIC = /^([-+*<>]|\*\*|[<>]=)$/;

/** The type of a literal. */
export function sortOf(node: Expression): Sort | undefined {
  if (node.kind === "constant") return node.value === "None" ? "None" : node.value === "..." ? undefined : "number";
  if (node.kind === "text") return node.bytes ? "bytes" : "text";
  if (node.kind === "template") return "text";
  return node.kind === "list" || node.kind === "tuple" || node.kind === "dictionary" ? node.kind : undefined;
}

export function isArithmetic(operator: string): boolean {
  return ARITHMETIC.test(operator);
}

/** Keeps of an expression what decides whether its operators accept their operands. */
export function operandOf(node: Expression, scope: Scope): Operand {
  if (node.kind === "operation" && isArithmetic(node.operator))
    return { operator: node.operator, operands: node.operands.map((each) => operandOf(each, scope)) };
  const [only, other] = (node.kind === "name" && scope.find(node.id)?.values) || [];
  const sort = sortOf(only?.value && !only.element && !other ? only.value : node);
  const chain = sort ? undefined : chainIn(node, scope);
  return chain === undefined ? { sort } : { chain };
}

/** As `operandOf`, for a value that is made of literals and names alone. */
export function typeOf(node: Expression, scope: Scope): Operand | undefined {
  const isKnown = (operand: Operand): boolean =>
    "operands" in operand ? operand.operands.every(isKnown) : "chain" in operand || operand.sort !== undefined;
  const operand = operandOf(node, scope);
  return isKnown(operand) ? operand : undefined;
}
