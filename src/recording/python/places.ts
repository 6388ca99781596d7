import type { Expression, FunctionDef } from "../../languages/python/syntax/tree";
import { lastName, type Node, nodesOf } from "./nodes";

/** State that may outlive a call. `self.cache.sizes[key]` is `["self", "cache", "sizes"]`. */
export interface Place {
  path: string[];
  /** Whether it belongs to a module, a class or a closure. Otherwise it belongs to the parameter that starts the path. */
  shared: boolean;
}

export const CACHE_NAME = /(cache|memo)s?$|^_*cache_(dict|map|table)$/i;

export interface Scope {
  parameters: Set<string>;
  /** Parameters whose default is made once and then shared, as in `def fib(n, seen={})`. */
  defaulted: Set<string>;
  /** Declared `global` or `nonlocal`. */
  outer: Set<string>;
  /** Each local, with the attribute or name that it first stands for, as in `sizes = self.cache.sizes`. */
  locals: Map<string, Expression | undefined>;
  /** Of the function around this one, if this one ends with its call. Its locals are then no closure to be shared. */
  around: Scope | undefined;
}

export function scopeOf({ parameters }: FunctionDef, nodes: Node[], around?: Scope): Scope {
  const isMutable = (value: Expression | null): boolean => /^(dictionary|list|set|call)$/.test(value?.kind ?? "");
  const scope: Scope = {
    parameters: new Set(parameters.map(({ name }) => name)),
    defaulted: new Set(parameters.filter(({ initial }) => isMutable(initial)).map(({ name }) => name)),
    outer: new Set(),
    locals: new Map(),
    around,
  };
  const bind = (target: Expression | null, value?: Expression | null): void => {
    if (target?.kind === "name") {
      const isAlias = value?.kind === "attribute" || value?.kind === "name";
      scope.locals.set(target.id, scope.locals.get(target.id) ?? (isAlias ? value : undefined));
    } else if (target?.kind === "tuple" || target?.kind === "list") for (const item of target.items) bind(item);
    else if (target?.kind === "operation") for (const operand of target.operands) bind(operand);
  };
  for (const node of nodes) {
    if (node.kind === "global" || node.kind === "nonlocal") for (const name of node.names) scope.outer.add(name);
    else if (node.kind === "assign") for (const target of node.targets) bind(target, node.value);
    else if (node.kind === "compound")
      for (const target of node.clauses.flatMap(({ targets }) => targets)) bind(target);
    else if (node.kind === "comprehension") for (const { target } of node.loops) bind(target);
    else if (node.kind === "walrus" || node.kind === "function" || node.kind === "class") {
      scope.locals.set(node.name, undefined);
    }
  }
  for (const name of nodes.flatMap((node) => (around && node.kind === "nonlocal" ? node.names : []))) {
    if (around!.outer.has(name) || !(around!.locals.has(name) || around!.parameters.has(name))) continue;
    scope.outer.delete(name);
    scope.locals.delete(name);
  }
  return scope;
}

const MOST_ALIASES = 4;

export function placeOf(node: Expression, scope: Scope, aliases = 0): Place | undefined {
  if (node.kind === "subscript") return placeOf(node.object, scope, aliases);
  if (node.kind === "call") {
    const name = lastName(node);
    if (name === "vars" && node.args[0]) {
      return placeOf({ kind: "attribute", line: node.line, object: node.args[0], name: "__dict__" }, scope, aliases);
    }
    return name === "type" || name === "globals" || CACHE_NAME.test(name) ? { path: [name], shared: true } : undefined;
  }
  if (node.kind === "attribute") {
    const holder = placeOf(node.object, scope, aliases);
    // An item's attribute is part of the container.
    if (node.object.kind === "subscript") return holder;
    return holder && { path: [...holder.path, node.name], shared: holder.shared || node.name === "__class__" };
  }
  if (node.kind !== "name") return undefined;
  const path = [node.id];
  if (scope.outer.has(node.id) || scope.defaulted.has(node.id)) return { path, shared: true };
  if (scope.parameters.has(node.id)) return { path, shared: CACHE_NAME.test(node.id) };
  if (!scope.locals.has(node.id))
    return scope.around && !placeOf(node, scope.around) ? undefined : { path, shared: true };
  const alias = scope.locals.get(node.id);
  if (alias && aliases < MOST_ALIASES) return placeOf(alias, scope, aliases + 1);
  return CACHE_NAME.test(node.id) ? { path, shared: true } : undefined;
}

/** Whether a nested function is only ever called, by the function around it or by itself, and so ends with that call. */
export function staysInside(inner: FunctionDef, outer: FunctionDef): boolean {
  if (inner.decorators.length > 0) return false;
  const callsIn = (nodes: Node[]): number =>
    nodes.filter((node) => node.kind === "call" && node.callee.kind === "name" && node.callee.id === inner.name).length;
  const nodes = nodesOf([...outer.body, ...inner.body]);
  const isPutOff = nodes.some((node) => node.kind === "lambda" && mentions(node, inner.name) > 0);
  const isExported = nodes.some(
    (node) => (node.kind === "global" || node.kind === "nonlocal") && node.names.includes(inner.name),
  );
  return !isPutOff && !isExported && callsIn(nodes) === mentions(outer.body, inner.name);
}

function mentions(part: unknown, name: string): number {
  if (typeof part !== "object" || part === null) return 0;
  if ("id" in part) return Number(part.id === name);
  return Object.values(part).reduce((sum: number, each) => sum + mentions(each, name), 0);
}
