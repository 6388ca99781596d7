import type { Node } from "oxc-parser";
import { bare, lastName, textOf } from "./nodes";
import type { Walker } from "./walker";

const RESPELLING = /(case|camelize|capitalize)$|^(replace(All)?|slice|substring|concat)$/i;

/**
 * Whether a key is put together, so that no string in the source need spell the member that it names.
 *
 *     visitor[`visit${type}`]
 *     const name = "on" + event; listener[name]
 */
export function isBuiltName(walker: Walker, outer: Node): boolean {
  const key = bare(outer);
  if (key.type === "TemplateLiteral") return true;
  if (key.type === "BinaryExpression" && (textOf(key.left) ?? textOf(key.right)) !== undefined) return true;
  const source = walker.sourceOf(key);
  // Most keys that are built elsewhere are those of data, such as `user:${id}`.
  return textOf(source) === undefined && /^[_$]*[A-Za-z][\w$]*$/.test(fixedText(source));
}

/** The parts of a template or a sum that are spelled out. */
function fixedText(node: Node): string {
  if (node.type === "TemplateLiteral") return node.quasis.map(({ value }) => value.raw).join("");
  let text = "";
  let left: Node = node;
  for (; left.type === "BinaryExpression" && left.operator === "+"; left = bare(left.left))
    text = (textOf(left.right) ?? "") + text;
  return (textOf(left) ?? "") + text;
}

/**
 * Whether a key is another spelling of some string.
 *
 *     controller[request.method.toLowerCase()]()
 */
export function isRespelled(walker: Walker, key: Node): boolean {
  const source = walker.sourceOf(key);
  return source.type === "CallExpression" && RESPELLING.test(lastName(source.callee) ?? "");
}
