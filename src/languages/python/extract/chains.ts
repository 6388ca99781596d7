/** Names with attributes, such as `shop.cart.total`. */
import { appendTo, type Chain } from "../facts";
import type { Expression } from "../syntax/tree";
import { calledName } from "./shapes";

/** The chain that an expression is, with `root` for the name that it starts at. */
export function spell(root: Chain, node: Expression, extra?: string): Chain {
  const chain = node.kind === "attribute" ? spell(root, node.object, node.name) : root;
  return extra === undefined ? chain : appendTo(chain, extra);
}

export function attributesOf(node: Expression, last: string | undefined): string[] {
  if (node.kind !== "attribute") return last === undefined ? [] : [last];
  const names = node.object.kind === "attribute" ? attributesOf(node.object, node.name) : [node.name];
  if (last !== undefined) names.push(last);
  return names;
}

export function isSuper(node: Expression): boolean {
  return node.kind === "call" && calledName(node) === "super";
}

export function rootOf(node: Expression): Expression {
  return node.kind === "attribute" ? rootOf(node.object) : node;
}

/** A key that is written out here or comes whole from elsewhere, so that some string of the program spells it. */
export function isPlainKey(key: Expression | undefined): boolean {
  return key?.kind === "text" || key?.kind === "name" || key?.kind === "attribute";
}
