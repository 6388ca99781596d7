/** Each shape that several rules make is made in one place, so that V8 gives all its nodes one layout. */
import type { Attribute, Constant, Expression, Name, Operation, Sequence, Text } from "./tree";

export function nameNode(line: number, id: string): Name {
  return { kind: "name", line, id };
}

export function attributeNode(line: number, object: Expression, name: string): Attribute {
  return { kind: "attribute", line, object, name };
}

export function constantNode(line: number, value: string): Constant {
  return { kind: "constant", line, value };
}

export function textNode(line: number, value: string, bytes: boolean): Text {
  return { kind: "text", line, value, bytes };
}

export function sequenceNode(kind: Sequence["kind"], line: number, items: Expression[]): Sequence {
  return { kind, line, items };
}

export function operationNode(line: number, operator: string, operands: Expression[]): Operation {
  return { kind: "operation", line, operator, operands };
}

export function isStar(node: Expression): node is Operation {
  return node.kind === "operation" && node.operator === "star";
}

/** Whether `node` is `a + b` for the operator `+`, so that `+ c` can join it rather than nest. */
export function isChainOf(node: Expression, operator: string): node is Operation {
  return node.kind === "operation" && node.operator === operator && node.operands.length > 1;
}

/** The names that a target binds: `a`, `b` and `c` in `a, (b, *c)`. */
export function namesIn(target: Expression | null): string[] {
  if (target?.kind === "name") return [target.id];
  if (target?.kind === "tuple" || target?.kind === "list") return target.items.flatMap(namesIn);
  return target && isStar(target) ? namesIn(target.operands[0]!) : [];
}
