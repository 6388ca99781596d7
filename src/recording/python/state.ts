import type { Call, Expression, FunctionDef, Statement } from "../../languages/python/syntax/tree";

/** State that may outlive a call. `self.cache.sizes[key]` is `["self", "cache", "sizes"]`. */
export interface Place {
  path: string[];
  /** Whether it belongs to a module, a class or a closure. Otherwise it belongs to the parameter that starts the path. */
  shared: boolean;
}

/** What a function's own body does to state. */
export interface StateUse {
  reads: Place[];
  writes: Place[];
  branches: boolean;
  /** The last names of what it calls, and of what it calls in a condition. */
  calls: Set<string>;
  consults: Set<string>;
}

const MUTATORS = /^(set|setdefault|update|append|appendleft|add|put|insert|extend|store|__setitem__)$/;
const CACHE_NAME = /cache|memo/i;

type Node = Statement | Expression;

/** Visits every node below a tree for which `visit` returns true. */
export function walk(tree: unknown, visit: (node: Node) => boolean): void {
  if (typeof tree !== "object" || tree === null) return;
  if ("kind" in tree && !visit(tree as Node)) return;
  for (const child of Array.isArray(tree) ? tree : Object.values(tree)) walk(child, visit);
}

export function lastName(node: Expression): string {
  if (node.kind === "call") return lastName(node.callee);
  return node.kind === "name" ? node.id : node.kind === "attribute" ? node.name : "";
}

export function stateUseOf(definition: FunctionDef): StateUse {
  const use: StateUse = { reads: [], writes: [], branches: false, calls: new Set(), consults: new Set() };
  const scope = scopeOf(definition);
  const note = (places: Place[], node: Expression, ...more: string[]): void => {
    const place = placeOf(node, scope);
    if (place && (place.shared || place.path.length + more.length > 1)) {
      places.push({ ...place, path: [...place.path, ...more] });
    }
  };
  const write = (target: Expression): void => {
    if (target.kind === "tuple" || target.kind === "list") target.items.forEach(write);
    else if (target.kind !== "name" || scope.outer.has(target.id)) note(use.writes, target);
  };
  const branch = (conditions: Expression[]): void => {
    use.branches = true;
    walk(conditions, (node) => {
      if (node.kind === "call" || node.kind === "attribute") use.consults.add(lastName(node));
      return true;
    });
  };
  /** Returns whether the call only writes to its receiver. */
  const call = (node: Call): boolean => {
    const name = lastName(node);
    const [subject, key] = node.args;
    use.calls.add(name);
    if (subject && /^(get|has|set|__set)attr(__)?$/.test(name)) {
      note(name.includes("set") ? use.writes : use.reads, subject, key?.kind === "text" ? key.value : "__dict__");
    }
    if (node.callee.kind !== "attribute" || !MUTATORS.test(name)) return false;
    note(use.writes, node.callee.object);
    if (name === "setdefault") use.branches = true;
    return name !== "setdefault";
  };
  const visit = (node: Node): boolean => {
    if (node.kind === "function" || node.kind === "class") return false;
    if (node.kind === "assign" && (node.operator === "=" || node.operator === "|=")) {
      node.targets.forEach(write);
      walk(node.value, visit);
      return false;
    }
    if (node.kind === "call" && call(node)) {
      walk([node.args, node.keywords], visit);
      return false;
    }
    if (node.kind === "name" || node.kind === "attribute") note(use.reads, node);
    else if (node.kind === "walrus" && scope.outer.has(node.name)) use.writes.push({ path: [node.name], shared: true });
    else if (node.kind === "operation" && /^(if|or|and)$/.test(node.operator)) branch(node.operands);
    else if (node.kind === "compound") {
      for (const clause of node.clauses)
        if (/^(if|elif|while|except|match)/.test(clause.keyword)) branch(clause.values);
    }
    return true;
  };
  walk(definition.body, visit);
  return use;
}

interface Scope {
  parameters: Set<string>;
  /** Parameters whose default is made once and then shared, as in `def fib(n, seen={})`. */
  defaulted: Set<string>;
  /** Declared `global` or `nonlocal`. */
  outer: Set<string>;
  /** Each local, with the attribute or name that it first stands for, as in `sizes = self.cache.sizes`. */
  locals: Map<string, Expression | undefined>;
}

function scopeOf({ parameters, body }: FunctionDef): Scope {
  const isMutable = (value: Expression | null): boolean => /^(dictionary|list|set|call)$/.test(value?.kind ?? "");
  const scope: Scope = {
    parameters: new Set(parameters.map(({ name }) => name)),
    defaulted: new Set(parameters.filter(({ initial }) => isMutable(initial)).map(({ name }) => name)),
    outer: new Set(),
    locals: new Map(),
  };
  const bind = (target: Expression | null, value?: Expression | null): void => {
    if (target?.kind === "name") {
      const isAlias = value?.kind === "attribute" || value?.kind === "name";
      scope.locals.set(target.id, scope.locals.get(target.id) ?? (isAlias ? value : undefined));
    } else if (target?.kind === "tuple" || target?.kind === "list") for (const item of target.items) bind(item);
    else if (target?.kind === "operation") for (const operand of target.operands) bind(operand);
  };
  walk(body, (node) => {
    if (node.kind === "global" || node.kind === "nonlocal") for (const name of node.names) scope.outer.add(name);
    else if (node.kind === "assign") for (const target of node.targets) bind(target, node.value);
    else if (node.kind === "compound")
      for (const target of node.clauses.flatMap(({ targets }) => targets)) bind(target);
    else if (node.kind === "comprehension") for (const { target } of node.loops) bind(target);
    else if (node.kind === "walrus" || node.kind === "function" || node.kind === "class") {
      scope.locals.set(node.name, undefined);
    }
    return node.kind !== "function" && node.kind !== "class";
  });
  return scope;
}

const MOST_ALIASES = 4;

function placeOf(node: Expression, scope: Scope, aliases = 0): Place | undefined {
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
    return holder && { path: [...holder.path, node.name], shared: holder.shared || node.name === "__class__" };
  }
  if (node.kind !== "name") return undefined;
  const path = [node.id];
  if (scope.outer.has(node.id) || scope.defaulted.has(node.id)) return { path, shared: true };
  if (scope.parameters.has(node.id)) return { path, shared: CACHE_NAME.test(node.id) };
  if (!scope.locals.has(node.id)) return { path, shared: true };
  const alias = scope.locals.get(node.id);
  if (alias && aliases < MOST_ALIASES) return placeOf(alias, scope, aliases + 1);
  return CACHE_NAME.test(node.id) ? { path, shared: true } : undefined;
}
