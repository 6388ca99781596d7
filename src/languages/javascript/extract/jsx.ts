import type { JSXElement, JSXFragment, Node } from "oxc-parser";
import { HAND, JSX } from "../facts";
import { noteAttribute } from "./addresses";
import { readExpression } from "./expressions";
import { mayHoldObject } from "./nodes";
import { readString } from "./strings";
import { readType } from "./types";
import type { Fate, Walker } from "./walker";

/** An element calls the JSX runtime, and only keeps its component and its props. */
export function readJsx(walker: Walker, node: JSXElement | JSXFragment, outer: Fate): void {
  const fate = outer === "kept" ? "kept" : "run";
  walker.token("<");
  // The first element makes the module need a compiler and a runtime.
  walker.hazards.add(JSX);
  walker.refer([null, JSX], fate === "kept" ? "called" : "run", node.start);
  if (node.type === "JSXElement") {
    const { name, attributes, typeArguments } = node.openingElement;
    const names = tagNames(name);
    walker.token(names.join("."));
    readType(walker, typeArguments);
    if (names.length > 1 || !/^[a-z]|[-:]/.test(names[0]!))
      walker.refer([null, ...names], fate === "kept" && names.length > 1 ? "read" : fate, name.start);
    for (const attribute of attributes) {
      walker.token(attribute.type === "JSXAttribute" ? `${tagNames(attribute.name)}=` : "...");
      const value = attribute.type === "JSXAttribute" ? attribute.value : attribute.argument;
      if (attribute.type === "JSXAttribute") noteAttribute(walker, names.join("."), attribute);
      // Entities are decoded in a plain attribute, and not in an expression.
      if (value?.type === "Literal" && String(value.value).includes("&")) walker.token("&");
      if (value) readChild(walker, value, fate);
    }
    noteProps(walker, node, names[0]!);
  }
  walker.token(">");
  for (const child of node.children) readChild(walker, child, fate);
  walker.token("/>");
}

const PLAIN_PROP = /^(on[A-Z]|data-|aria-|(key|ref|id|className|style|sx|name|label|title|disabled)$)/;

/** A library's component may call the methods of what it is given: `<Provider store={store}>`. */
function noteProps(walker: Walker, { start, openingElement: { attributes } }: JSXElement, root: string): void {
  if (!/^[^.]/.test(walker.scope.find(root)?.alias?.module ?? "")) return;
  const values = attributes.flatMap((each) => {
    if (each.type !== "JSXAttribute") return each.argument;
    const { name, value } = each;
    return value?.type === "JSXExpressionContainer" && !PLAIN_PROP.test(tagNames(name)[0]!) ? value.expression : [];
  });
  const given = values.filter(mayHoldObject);
  if (given.length > 0) walker.noteCall(HAND, [{ type: "Identifier", name: root, start, end: start }, ...given], start);
}

function readChild(walker: Walker, node: Node, fate: Fate): void {
  if (node.type === "JSXText") {
    const text = visibleText(node.value);
    if (text.includes("&")) walker.token(`&${text}`);
    else if (text !== "") readString(walker, text, fate, node.start);
  } else if (node.type === "JSXExpressionContainer" || node.type === "JSXSpreadChild") {
    if (node.type === "JSXSpreadChild") walker.token("...");
    if (node.expression.type !== "JSXEmptyExpression") readExpression(walker, node.expression, fate);
  } else readExpression(walker, node, fate);
}

/** JSX drops the white space around line breaks, and joins the lines that are left with one space. */
function visibleText(text: string): string {
  return text
    .split(/[ \t]*\n[ \t\n]*/)
    .filter((line) => line !== "")
    .join(" ");
}

function tagNames(node: Node): string[] {
  if (node.type === "JSXMemberExpression") return [...tagNames(node.object), node.property.name];
  if (node.type === "JSXNamespacedName") return [`${node.namespace.name}:${node.name.name}`];
  return [node.type === "JSXIdentifier" ? node.name : ""];
}
