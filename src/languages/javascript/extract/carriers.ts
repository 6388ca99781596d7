/** An object may get to a library by way of parameters and fields. Each step is noted where it stands, and linking joins them. */
import type { Node } from "oxc-parser";
import { type Call, type Carrier, KEEP, OBJECT, THIS } from "../facts";
import { bare, keyOf, memberNode, splitChain } from "./nodes";
import type { Scope } from "./scopes";
import type { Walker } from "./walker";

/** Variables may be defined by each other. Literals are read to any depth. */
const MOST_VARIABLES = 4;

export function carriersAmong(args: Node[], scope: Scope): Call["gives"] {
  const gives: NonNullable<Call["gives"]> = [];
  for (const [place, argument] of args.entries()) {
    visit(argument, scope, MOST_VARIABLES, (carrier) => {
      if (!gives.some(([at, known]) => at === place && known === carrier)) gives.push([place, carrier]);
    });
  }
  return gives.length > 0 ? gives : undefined;
}

/** Whether a value is, or lists, what `new` makes of a class that the file declares or imports. */
export function makesObject(walker: Walker, node: Node): boolean {
  let isMade = false;
  visit(node, walker.scope, MOST_VARIABLES, (_, leaf) => {
    isMade ||= leaf.type === "NewExpression";
  });
  return isMade;
}

/** Notes that a field or a parameter is given these values. Without a name, `this` returns them. */
export function noteKept(walker: Walker, holder: Node | string | undefined, values: Node[]): void {
  if (carriersAmong(values, walker.scope) === undefined) return;
  const span = { start: values[0]!.start, end: values[0]!.start };
  const object = { type: "ThisExpression", ...span } as const;
  walker.noteCall(
    KEEP,
    [typeof holder === "string" ? memberNode(object, holder) : (holder ?? object), ...values],
    span.start,
  );
}

function visit(outer: Node | null, scope: Scope, depth: number, found: (carrier: Carrier, leaf: Node) => void): void {
  if (!outer || depth === 0) return;
  const node = bare(outer);
  switch (node.type) {
    case "ThisExpression":
      found(THIS, node);
      break;
    case "MemberExpression": {
      const name = node.object.type === "ThisExpression" ? keyOf(node.property, node.computed) : undefined;
      if (name !== undefined) found(`.${name}`, node);
      break;
    }
    case "NewExpression": {
      const { base } = splitChain(node.callee);
      if (base.type === "Identifier" && scope.find(base.name)) found(OBJECT, node);
      break;
    }
    case "Identifier": {
      const variable = scope.find(node.name);
      if (variable?.place !== undefined) found(`${variable.unit} ${variable.place}`, node);
      else if (variable?.alias || variable?.definition?.shape === "class") found(OBJECT, node);
      else if (variable?.source) {
        const { node: source, scope: home, keys } = variable.source;
        if (source.type === "ThisExpression" && keys.length > 0) found(`.${keys[0]}`, node);
        else visit(source, home, depth - 1, found);
      }
      break;
    }
    case "SpreadElement":
      visit(node.argument, scope, depth, found);
      break;
    case "LogicalExpression":
      for (const part of [node.left, node.right]) visit(part, scope, depth, found);
      break;
    case "ConditionalExpression":
      for (const part of [node.consequent, node.alternate]) visit(part, scope, depth, found);
      break;
    case "ArrayExpression":
      for (const item of node.elements) visit(item, scope, depth, found);
      break;
    case "ObjectExpression":
      for (const each of node.properties) visit(each.type === "Property" ? each.value : each, scope, depth, found);
      break;
    default:
  }
}
