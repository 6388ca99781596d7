import type { Expression, Field, FunctionDef, Parameter, Statement } from "../../languages/python/syntax/tree";

export type Node = Statement | Expression;

/** The nodes of one scope, parents first, without names and literals. Of a definition in it, only the header is read. */
export function nodesOf(body: (Node | null)[]): Node[] {
  const found: Node[] = [];
  addAll(found, body);
  return found;
}

export function lastName(node: Expression): string {
  if (node.kind === "call") return lastName(node.callee);
  return node.kind === "name" ? node.id : node.kind === "attribute" ? node.name : "";
}

function addAll(found: Node[], nodes: (Node | null)[]): void {
  for (let index = 0; index < nodes.length; index++) add(found, nodes[index] ?? null);
}

function addDefaults(found: Node[], parameters: Parameter[]): void {
  for (const { initial } of parameters) add(found, initial);
}

function addFields(found: Node[], parts: (string | Field)[]): void {
  for (const part of parts) {
    if (typeof part === "string") continue;
    add(found, part.value);
    addFields(found, part.format);
  }
}

function add(found: Node[], node: Node | null): void {
  if (node === null || node.kind === "name" || node.kind === "text" || node.kind === "constant") return;
  found.push(node);
  switch (node.kind) {
    case "attribute":
      add(found, node.object);
      break;
    case "call":
      add(found, node.callee);
      addAll(found, node.args);
      for (const { value } of node.keywords) add(found, value);
      break;
    case "operation":
      addAll(found, node.operands);
      break;
    case "assign":
      addAll(found, node.targets);
      add(found, node.value);
      break;
    case "compound":
      for (const { values, targets, body } of node.clauses) {
        addAll(found, values);
        addAll(found, targets);
        addAll(found, body);
      }
      break;
    case "subscript":
      add(found, node.object);
      add(found, node.index);
      break;
    case "list":
    case "tuple":
    case "set":
      addAll(found, node.items);
      break;
    case "dictionary":
      for (const { key, value } of node.entries) addAll(found, [key, value]);
      break;
    case "comprehension":
      addAll(found, node.results);
      for (const { target, source, conditions } of node.loops) addAll(found, [target, source, ...conditions]);
      break;
    case "template":
      addFields(found, node.parts);
      break;
    case "lambda":
      addDefaults(found, node.parameters);
      add(found, node.body);
      break;
    case "walrus":
      add(found, node.value);
      break;
    case "function":
      addAll(found, node.decorators);
      addDefaults(found, node.parameters);
      break;
    case "class":
      addAll(found, [...node.decorators, ...node.bases, ...node.keywords.map(({ value }) => value)]);
      break;
    case "import":
    case "from":
    case "global":
    case "nonlocal":
      break;
    default:
      addAll(found, node.values);
  }
}

/** A `yield` in a lambda makes a generator of the lambda alone. */
export function isGenerator({ body }: FunctionDef): boolean {
  const isYield = (node: Node): boolean => node.kind === "operation" && node.operator.startsWith("yield");
  const nodes = nodesOf(body);
  if (!nodes.some(isYield)) return false;
  const inLambdas = new Set(nodes.flatMap((node) => (node.kind === "lambda" ? nodesOf([node.body]) : [])));
  return nodes.some((node) => isYield(node) && !inLambdas.has(node));
}
