/** Code that runs without a call, where a value seems only to be kept. */
import type { Node } from "oxc-parser";
import { bare, keyOf, lastName, namesOf } from "./nodes";
import type { Fate, Walker } from "./walker";

const CONVERTING = /^(toString|valueOf|toPrimitive)$/;

/**
 * Whether a literal has a getter or says how it is converted, at any depth or inside a wrapper.
 *
 *     { major: 1, toString() { return "v" + this.major; } }
 */
export function hasHooks(outer: Node | null): boolean {
  const node = outer && bare(outer);
  if (node?.type === "CallExpression") return node.arguments.some(hasHooks);
  if (node?.type === "ArrayExpression") return node.elements.some(hasHooks);
  if (node?.type !== "ObjectExpression") return false;
  return node.properties.some(
    (each) =>
      each.type === "Property" &&
      (each.kind === "get" ||
        CONVERTING.test(keyOf(each.key, each.computed) ?? lastName(each.key) ?? "") ||
        hasHooks(each.value)),
  );
}

/**
 * Notes an operand whose hooks run, and returns the fate to read it with. Linking knows which names have any.
 *
 *     export const BANNER = `shop ${version}`;
 *     export const OPTIONS = { ...defaults };
 */
export function converted(walker: Walker, operand: Node, fate: Fate): Fate {
  if (fate !== "kept" || walker.deferred) return fate;
  const names = namesOf(operand);
  if (!names) {
    if (!hasHooks(operand)) return fate;
    walker.runs();
    return "run";
  }
  const variable = walker.scope.find(names[0]!);
  if (variable?.alias || variable?.definition?.hasHooks) walker.refer([null, ...names], "converted", operand.start);
  return fate;
}

/**
 * Notes a getter that the top level gives to one of its objects.
 *
 *     Object.defineProperty(settings, "port", { get() {} });
 */
export function noteDefinedGetter(walker: Walker, target: string, values: Node[]): void {
  const definition = walker.scope.find(target)?.definition;
  if (definition?.shape === "object" && values.some(describesGetter)) definition.hasHooks = true;
}

function describesGetter(node: Node): boolean {
  return (
    node.type === "ObjectExpression" &&
    node.properties.some(
      (each) => each.type === "Property" && (keyOf(each.key, each.computed) === "get" || describesGetter(each.value)),
    )
  );
}
