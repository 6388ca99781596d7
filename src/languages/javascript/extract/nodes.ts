import type { ArrowFunctionExpression, Expression, Function as FunctionNode, Node } from "oxc-parser";

export type Callable = FunctionNode | ArrowFunctionExpression;
export type NodeOf<Type> = Node & { type: Type };

/** The expression inside whatever only speaks of its type: `x as T`, `x!`, `x satisfies T`. */
export function bare(node: Node): Node {
  let inner = node;
  while (isWrapper(inner)) inner = inner.expression;
  return inner;
}

export function isWrapper(node: Node): node is Node & { expression: Node } {
  switch (node.type) {
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
    case "TSInstantiationExpression":
    case "ChainExpression":
      return true;
    default:
      return false;
  }
}

export function isCallable(node: Node): node is Callable {
  const { type } = node;
  return type === "ArrowFunctionExpression" || type === "FunctionExpression" || type === "FunctionDeclaration";
}

/** Whether an argument may be, or list, an instance of a class. */
export function mayHoldObject(node: Node): boolean {
  return /^(Identifier|(New|This|Call|Await|Member|Object|Array)Expression)$/.test(bare(node).type);
}

/** `object.name`, for a place that the code means without writing it so. */
export function memberNode(object: Expression, name: string): Node {
  const span = { start: object.start, end: object.end };
  const property = { type: "Identifier", name, ...span } as const;
  return { type: "MemberExpression", object, property, computed: false, optional: false, ...span };
}

/** A string that the code holds within another text. */
export function textNode(value: string, offset: number): Node {
  return { type: "Literal", value, raw: null, start: offset, end: offset };
}

export function isNamed(node: Node, name: string): boolean {
  return node.type === "Identifier" && node.name === name;
}

/** The text of a string, or of a template without holes. */
export function textOf(node: Node | null | undefined): string | undefined {
  const inner = node && bare(node);
  if (inner?.type === "Literal") return typeof inner.value === "string" ? inner.value : undefined;
  if (inner?.type !== "TemplateLiteral" || inner.expressions.length > 0) return undefined;
  return inner.quasis[0]!.value.cooked ?? undefined;
}

/** The name of a property, unless it is computed from something other than a literal. */
export function keyOf(key: Node, computed: boolean): string | undefined {
  if (key.type === "PrivateIdentifier") return `#${key.name}`;
  if (key.type === "Identifier") return computed ? undefined : key.name;
  return key.type === "Literal" && typeof key.value === "number" ? String(key.value) : textOf(key);
}

/** Splits `f().a.b` into `f()` and the names after it. */
export function splitChain(node: Node): { base: Node; names: string[] } {
  const names: string[] = [];
  let base = bare(node);
  while (base.type === "MemberExpression") {
    const name = keyOf(base.property, base.computed);
    if (name === undefined) break;
    names.push(name);
    base = bare(base.object);
  }
  return { base, names: names.reverse() };
}

/** Which steps of `a?.b.c` are optional, as bits. */
export function optionalStepsOf(node: Node): number {
  let steps = 0;
  for (let step = bare(node), bit = 1; step.type === "MemberExpression"; step = bare(step.object), bit *= 2)
    if (step.optional) steps += bit;
  return steps;
}

/** The names of `a.b.c`, and nothing for any other expression. */
export function namesOf(node: Node): string[] | undefined {
  const { base, names } = splitChain(node);
  return base.type === "Identifier" ? [base.name, ...names] : undefined;
}

/** The name by which a callee is called: `c` in `a().b.c`. */
export function lastName(node: Node): string | undefined {
  const inner = bare(node);
  if (inner.type === "MemberExpression") return keyOf(inner.property, inner.computed);
  return inner.type === "Identifier" ? inner.name : undefined;
}

/** The value of `handler` in an object literal, as in Fastify's route options. */
export function handlerIn(node: Node): Node | undefined {
  if (node.type !== "ObjectExpression") return undefined;
  const found = node.properties.find(
    (each) => each.type === "Property" && keyOf(each.key, each.computed) === "handler",
  );
  return found?.type === "Property" ? found.value : undefined;
}
