/** What a module does as it loads that only some values allow. */
import type { Demand, Match, Operand, Operation, Sort } from "../facts";
import type { Expression, Subscript } from "../syntax/tree";
import { chainIn } from "./expr";
import type { Scope } from "./scope";
import { FILLERS, isComposedText, lastName } from "./shapes";

const ARITHMETIC = /^([-+*]|\*\*|[<>]=?(,[<>]=?)*)$/;
const BITWISE = /^[&|^~]$/;
const COLLECTS = /^(dict|list|tuple|set|frozenset)$/;
const DEMANDS: Record<string, Demand> = {
  "/": "exact",
  "//": "exact",
  "%": "exact",
  "<<": "exact",
  ">>": "exact",
  "|": "union",
  star: "iterable",
};

const TYPE_ARGUMENTS = new Map([
  ...["List", "Set", "FrozenSet", "Optional", "Type", "Iterable", "Iterator", "Sequence"].map(
    (name) => [name, 1] as const,
  ),
  ...["Dict", "DefaultDict", "Mapping", "Callable"].map((name) => [name, 2] as const),
]);

/** Those of the expression itself, apart from its parts. */
export function operationsOf(node: Expression, scope: Scope): Operation[] {
  switch (node.kind) {
    case "operation": {
      if (isArithmetic(node.operator))
        return [{ operator: node.operator, operands: node.operands.map((each) => operandOf(each, scope)) }];
      if (/^(not )?in$/.test(node.operator)) return searching(node.operands, scope);
      const demand = DEMANDS[node.operator];
      const demands = demand && !isComposedText(node, scope) ? demanding(demand, node.operands, scope) : [];
      return BITWISE.test(node.operator) ? [...demands, ...matching("bits", node.operands, scope)] : demands;
    }
    case "call": {
      const { callee } = node;
      if (callee.kind === "name" && COLLECTS.test(callee.id))
        return demanding(callee.id === "dict" ? "pairs" : "iterable", node.args.slice(0, 1), scope);
      const isMethod = callee.kind === "attribute" && !FILLERS.has(callee.name) && !isComposedText(node, scope);
      const spread = node.keywords.flatMap(({ name, value }) => (name ? [] : [value]));
      return demanding("exact", isMethod ? [callee.object, ...spread] : spread, scope);
    }
    case "set":
      return demanding("hashable", node.items, scope);
    case "dictionary":
      return node.entries.flatMap(({ key, value }) =>
        key?.kind === "text" ? [] : demanding(key ? "hashable" : "mapping", [key ?? value], scope),
      );
    case "template":
      return node.parts.flatMap((part) =>
        typeof part !== "string" && part.format.length > 0 ? demanding("exact", [part.value], scope) : [],
      );
    default:
      return [];
  }
}

/** `item in container` */
function searching(operands: Expression[], scope: Scope): Operation[] {
  const [item, container] = operands as [Expression, Expression];
  if (container.kind === "set") return demanding("hashable", [item], scope);
  return [...demanding("iterable", [container], scope), ...matching("contains", operands, scope)];
}

function matching(match: Match, nodes: Expression[], scope: Scope): Operation[] {
  const operands = nodes.flatMap((node) => typeOf(node, scope) ?? []);
  return operands.length === nodes.length ? [{ operator: match, operands }] : [];
}

/** The same for an annotation, or a base with type arguments. */
export function typeOperationsOf(node: Expression, scope: Scope): Operation[] {
  if (node.kind === "subscript" && hasWrongArity(node)) return [{ operator: "generic", operands: [{ sort: "None" }] }];
  if (node.kind === "subscript") return demanding("generic", [node.object], scope);
  return node.kind === "operation" && node.operator === "|" ? demanding("union", node.operands, scope) : [];
}

/** `Dict[str]` and `Optional[int, str]` fail as a value that takes no type arguments does. */
function hasWrongArity({ object, index }: Subscript): boolean {
  const wanted = TYPE_ARGUMENTS.get(lastName(object));
  return wanted !== undefined && wanted !== (index.kind === "tuple" ? index.items.length : 1);
}

export function demanding(demand: Demand, nodes: Expression[], scope: Scope): Operation[] {
  const operands = nodes.flatMap((node) => typeOf(node, scope) ?? []);
  return operands.length > 0 ? [{ operator: demand, operands }] : [];
}

/** The type of a literal. */
export function sortOf(node: Expression): Sort | undefined {
  if (node.kind === "constant") return node.value === "None" ? "None" : node.value === "..." ? undefined : "number";
  if (node.kind === "text") return node.bytes ? "bytes" : "text";
  if (node.kind === "template") return "text";
  return node.kind === "list" || node.kind === "tuple" || node.kind === "dictionary" ? node.kind : undefined;
}

function isArithmetic(operator: string): boolean {
  return ARITHMETIC.test(operator);
}

/** Keeps of an expression what decides whether its operators accept their operands. */
function operandOf(node: Expression, scope: Scope): Operand {
  if (node.kind === "operation" && isArithmetic(node.operator))
    return { operator: node.operator, operands: node.operands.map((each) => operandOf(each, scope)) };
  const [only, other] = (node.kind === "name" && scope.find(node.id)?.values) || [];
  const sort = sortOf(only?.value && !only.element && !other ? only.value : node);
  const chain = sort ? undefined : chainIn(node, scope);
  return chain === undefined ? { sort: sort ?? null } : { chain };
}

/** As `operandOf`, for a value that is made of literals and names alone. */
export function typeOf(node: Expression, scope: Scope): Operand | undefined {
  const isKnown = (operand: Operand): boolean =>
    "operands" in operand ? operand.operands.every(isKnown) : "chain" in operand || operand.sort !== null;
  const operand = operandOf(node, scope);
  return isKnown(operand) ? operand : undefined;
}
