import type { Node } from "oxc-parser";
import { COMPUTED_CALL, MADE_NAME } from "../../../linking/members";
import { bare, isNamed, keyOf, lastName, type NodeOf, namesOf, textOf } from "./nodes";
import type { Walker } from "./walker";

const RESPELLING = /(case|camelize|capitalize)$|^(replace(All)?|slice|substring|concat)$/i;
const CUTTING =
  /^(split|match(All)?|exec|substr|join|parse|trim\w*|keys|entries|URL(SearchParams)?|basename|parseArgs)$/;
const NAME_PART = /^[_$]*[A-Za-z][\w$]*$/;
const INDEX = /^([ij]|idx|.*[iI]ndex|length|k[A-Z]\w*)$/;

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
  return textOf(source) === undefined && NAME_PART.test(fixedText(source));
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

/** Notes a template, a sum or a call whose result could be the name of a method. */
export function noteMadeName(walker: Walker, node: Node): void {
  if (makesName(walker, node)) walker.note(walker.members, MADE_NAME, "run", node.start);
}

function makesName(walker: Walker, node: Node): boolean {
  if (node.type === "AssignmentExpression") return NAME_PART.test(textOf(walker.sourceOf(node.left)) ?? "");
  if (node.type === "TemplateLiteral" && fixedText(node) === "") return node.expressions.length > 1;
  if (node.type === "BinaryExpression" && NAME_PART.test(textOf(walker.sourceOf(node.left)) ?? "")) return true;
  if (node.type !== "CallExpression" && node.type !== "NewExpression") return NAME_PART.test(fixedText(node));
  const name = lastName(node.callee) ?? "";
  // Most modules work out a path as they load.
  if (walker.atLoad && /^((path\.)?join|URL)$/.test(namesOf(node.callee)?.join(".") ?? "")) return false;
  return CUTTING.test(name) || RESPELLING.test(name);
}

/**
 * Notes a call of what a computed name gives, unless that is an entry of a literal or its key is never made.
 *
 *     commands[verb](...rest)
 *     const handler = listener[name] ?? ignore; handler.call(listener)
 */
export function noteComputedCall(walker: Walker, callee: Node): void {
  const inner = bare(callee);
  const isIndirect = inner.type === "MemberExpression" && /^(call|apply|bind)$/.test(lastName(inner) ?? "");
  if (isComputedRead(walker, walker.sourceOf(isIndirect ? inner.object : inner)))
    walker.note(walker.members, COMPUTED_CALL, "run", callee.start);
}

function isComputedRead(walker: Walker, node: Node): boolean {
  if (node.type === "LogicalExpression")
    return [node.left, node.right].some((each) => isComputedRead(walker, bare(each)));
  if (node.type === "ConditionalExpression")
    return [node.consequent, node.alternate].some((each) => isComputedRead(walker, bare(each)));
  if (node.type === "CallExpression") return namesOf(node.callee)?.join(".") === "Reflect.get";
  if (node.type !== "MemberExpression" || keyOf(node.property, node.computed) !== undefined) return false;
  const holder = walker.sourceOf(node.object);
  const isPlain =
    /^(Object|Array)Expression$/.test(holder.type) || /^(console|process\.env)$/.test(namesOf(holder)?.join(".") ?? "");
  return !isPlain && !isNeverMade(walker, node.property);
}

/**
 * Notes a read by one piece of a text, whose value may be called anywhere.
 *
 *     const [name, action] = target.split("@"); return controller[action];
 */
export function noteCutRead(walker: Walker, node: NodeOf<"MemberExpression">): void {
  const key = bare(node.property);
  const source = key.type === "Identifier" ? walker.scope.find(key.name)?.source : undefined;
  const value = source && bare(source.node);
  const isPicked = typeof source?.keys[0] === "number";
  const whole = !isPicked && value?.type === "MemberExpression" ? bare(value.object) : isPicked ? value : undefined;
  if (whole?.type === "CallExpression" && lastName(whole.callee) === "split" && isComputedRead(walker, node))
    walker.note(walker.members, COMPUTED_CALL, "run", node.start);
}

/** An index, a symbol, or a name that is spelled out. */
function isNeverMade(walker: Walker, outer: Node): boolean {
  const key = bare(outer);
  if (key.type === "ConditionalExpression")
    return isNeverMade(walker, key.consequent) && isNeverMade(walker, key.alternate);
  if (key.type === "BinaryExpression") return key.operator !== "+" || [key.left, key.right].some(isNumber);
  if (key.type === "MemberExpression" && isNamed(key.object, "Symbol")) return true;
  const name = lastName(key) ?? "";
  const isConstant = /^[A-Z][A-Z_\d]*$/.test(name) && walker.sourceOf(key).type === "Literal";
  return key.type === "Literal" || key.type === "UpdateExpression" || isConstant || INDEX.test(name);
}

function isNumber(node: Node): boolean {
  return node.type === "Literal" && typeof node.value === "number";
}
