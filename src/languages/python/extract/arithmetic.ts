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
  const chain = chainIn(node, scope);
  return chain === undefined ? { sort: sortOf(node) } : { chain };
}
