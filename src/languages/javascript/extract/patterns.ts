import type { Node } from "oxc-parser";
import { ANY_MEMBER, SOME_MEMBER } from "../facts";
import { readExpression } from "./expressions";
import { isBuiltName } from "./member-names";
import { keyOf } from "./nodes";
import type { Scope, Variable } from "./scopes";
import { readModifiers, readType } from "./types";
import type { Walker } from "./walker";

/** The way from the whole value to a part of it; absent past a rest element or a default. */
type Keys = (string | number | null)[] | undefined;

export function readPattern(walker: Walker, node: Node, onLeaf: (leaf: Node, keys: Keys) => void, keys?: Keys): void {
  if ("typeAnnotation" in node) readType(walker, node.typeAnnotation);
  if ("decorators" in node)
    for (const { expression } of node.decorators ?? []) readExpression(walker, expression, "run");
  switch (node.type) {
    case "ObjectPattern":
      walker.token("{");
      walker.runs();
      for (const property of node.properties) {
        if (property.type !== "Property") {
          readPattern(walker, property, onLeaf);
          continue;
        }
        const key = keyOf(property.key, property.computed);
        walker.token(`:${key}`);
        walker.note(
          walker.members,
          key ?? (isBuiltName(walker, property.key) ? ANY_MEMBER : SOME_MEMBER),
          "run",
          property.start,
        );
        if (key === undefined) readExpression(walker, property.key, "run");
        readPattern(walker, property.value, onLeaf, keys && [...keys, key ?? null]);
      }
      walker.token("}");
      break;
    case "ArrayPattern":
      walker.token("[");
      walker.runs();
      for (const [place, item] of node.elements.entries()) {
        if (item) readPattern(walker, item, onLeaf, keys && [...keys, place]);
        else walker.token(",");
      }
      walker.token("]");
      break;
    case "AssignmentPattern":
      walker.token("=");
      readPattern(walker, node.left, onLeaf);
      readExpression(walker, node.right, "run");
      break;
    case "RestElement":
      walker.token("...");
      readPattern(walker, node.argument, onLeaf);
      break;
    case "TSParameterProperty":
      walker.token("this.");
      readModifiers(walker, node.accessibility, node.readonly);
      readPattern(walker, node.parameter, onLeaf);
      break;
    default:
      if (node.type === "Identifier") readModifiers(walker, node.optional);
      onLeaf(node, keys);
  }
}

/** Declares a pattern's names. `keys` lead from `init` to the value that the pattern takes apart; a `null` one is no value. */
export function declarePattern(
  walker: Walker,
  pattern: Node,
  scope: Scope,
  init?: Node | null,
  keys: Keys = [],
): Variable[] {
  const variables: Variable[] = [];
  const declare = (leaf: Node, way: Keys): void => {
    // A parameter called `this` only gives it a type.
    if (leaf.type !== "Identifier" || leaf.name === "this") return;
    walker.token(leaf.name);
    const variable = walker.declare(leaf.name, scope);
    if (init && way) variable.source = { ...walker.scoped(init), keys: way };
    if (init === null) variable.startsEmpty = true;
    variables.push(variable);
  };
  readPattern(walker, pattern, declare, keys);
  return variables;
}
