import type { CallExpression, NewExpression, Node } from "oxc-parser";
import { isWord } from "../../../linking/strings";
import { ANY_FIELD, ANY_MEMBER, SOME_MEMBER } from "../facts";
import { isBuiltName } from "./member-names";
import { bare, isNamed, keyOf, lastName, textOf } from "./nodes";
import type { Walker } from "./walker";

const REFLECTING = /^(getOwnPropertyNames|getOwnPropertyDescriptors|ownKeys)$/;
const NAMING_A_MEMBER = /^(spyOn|stub|spy|method|toHaveProperty|replaceProperty|getOwnPropertyDescriptor)$/;
/** These are common with a computed name too, which then says little. */
const MAY_NAME_A_MEMBER = /^((own|nested)?[pP]roperty|responds?To|expects|hasOwn(Property)?|invoke(Map)?|result)$/;
const MATCHING_KEYS = /^(toMatchObject|objectContaining|createStubInstance)$/;
const TRAPS = `apply construct defineProperty deleteProperty get getOwnPropertyDescriptor getPrototypeOf has isExtensible
  ownKeys preventExtensions set setPrototypeOf`;

/**
 * Calls that lead to members without a dot.
 *
 *     Reflect.get(listener, "on" + event)
 *     Object.values(new Checks())
 *     "open close".split(" ")
 */
export function noteReflection(
  walker: Walker,
  node: CallExpression | NewExpression,
  name: string,
  receiver: Node,
): void {
  const [first, second] = node.arguments;
  const note = (member: string): void => walker.note(walker.members, member, "run", node.start);
  if (REFLECTING.test(name)) note(ANY_MEMBER);
  else if (NAMING_A_MEMBER.test(name) || isNamed(receiver, "Reflect") || isReplacing(name, receiver)) {
    const member = textOf(second) ?? textOf(first);
    if (member !== undefined) member.split(".").forEach(note);
    else note(second && isBuiltName(walker, second) ? ANY_MEMBER : SOME_MEMBER);
  } else if (MAY_NAME_A_MEMBER.test(name)) (textOf(first) ?? textOf(second))?.split(".").forEach(note);
  else if (MATCHING_KEYS.test(name)) {
    for (const each of node.arguments) keysIn(walker.sourceOf(each)).forEach(note);
  } else if (name === "values" || name === "entries") {
    if (isNamed(receiver, "Object") && (isInstance(walker, first) || isClass(walker, first))) note(ANY_FIELD);
  } else if (name === "split") {
    const separator = textOf(first);
    const words = separator ? textOf(walker.sourceOf(receiver))?.split(separator) : undefined;
    if (words?.every(isWord)) for (const word of words) walker.note(walker.strings, word, "run", node.start);
  }
}

function isReplacing(name: string, receiver: Node): boolean {
  return /^replace([GS]etter)?$/.test(name) && /^(sinon|sandbox)$/.test(lastName(receiver) ?? "");
}

/** The keys of an object literal, with those of the literals in it. */
function keysIn(node: Node): string[] {
  return (node.type === "ObjectExpression" ? node.properties : []).flatMap((each) =>
    each.type === "Property" ? [keyOf(each.key, each.computed) ?? SOME_MEMBER, ...keysIn(bare(each.value))] : [],
  );
}

/**
 * A proxy calls the methods of its handler.
 *
 *     new Proxy(target, new Tracing())
 */
export function noteTraps(walker: Walker, node: CallExpression | NewExpression): void {
  const handler = node.arguments[1];
  if (!handler || walker.sourceOf(handler).type === "ObjectExpression") return;
  for (const trap of TRAPS.split(/\s+/)) walker.note(walker.members, trap, "run", node.start);
}

/** Whether an expression can be seen to be an instance of a class. Most other objects are plain data. */
function isInstance(walker: Walker, node: Node | undefined): boolean {
  const type = node && walker.sourceOf(node).type;
  return type === "ThisExpression" || type === "NewExpression";
}

function isClass(walker: Walker, node: Node | undefined): boolean {
  return node?.type === "Identifier" && walker.scope.find(node.name)?.definition?.shape === "class";
}
