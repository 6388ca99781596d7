import type { Node } from "oxc-parser";
import { bare, namesOf, textOf } from "./nodes";
import type { Walker } from "./walker";

const MAKER = /^((Weak)?(Map|Set)|Symbol|for|freeze)$/;

/**
 * Whether an expression is made of literals alone, so that it neither fails nor does anything but give its value.
 *
 *     new Set(["net", "gross"])
 *     Object.freeze({ retries: 3 })
 */
export function isPlainData(walker: Walker, outer: Node | null): boolean {
  const node = outer && bare(outer);
  const isPlain = (each: Node | null): boolean => isPlainData(walker, each);
  switch (node?.type) {
    case "Literal":
      return !("regex" in node);
    case "TemplateLiteral":
      return node.expressions.length === 0;
    case "ArrayExpression":
      return node.elements.every(isPlain);
    case "ObjectExpression":
      return node.properties.every((each) => each.type === "Property" && !each.computed && isPlain(each.value));
    case "CallExpression":
    case "NewExpression": {
      const { callee, arguments: args } = node;
      const last = callee.type === "MemberExpression" ? callee.property : callee;
      if (args.length > 1 || last.type !== "Identifier" || !MAKER.test(last.name)) return false;
      const names = namesOf(callee) ?? [];
      const maker = `${node.type === "NewExpression" ? "new " : ""}${names.join(".")}`;
      return !walker.scope.find(names[0] ?? "") && accepts(maker, args[0] && bare(args[0])) && args.every(isPlain);
    }
    default:
      return false;
  }
}

function accepts(maker: string, given: Node | undefined): boolean {
  const items = given?.type === "ArrayExpression" ? given.elements : undefined;
  if (maker === "new Set") return !given || items !== undefined;
  if (maker === "new Map")
    return !given || (items?.every((item) => item && bare(item).type === "ArrayExpression") ?? false);
  if (/^Symbol(\.for)?$/.test(maker)) return !given || textOf(given) !== undefined;
  return maker === "Object.freeze" || (/^new Weak(Map|Set)$/.test(maker) && !given);
}
