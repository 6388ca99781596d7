import type { Node } from "oxc-parser";
import { readExpression } from "./expressions";
import { bare, isNamed, keyOf, lastName, optionalStepsOf, splitChain, textOf } from "./nodes";
import type { Alias, Variable } from "./scopes";
import type { Fate, Walker } from "./walker";

export function isRequire(callee: Node): boolean {
  const name = lastName(callee);
  if (name === "requireActual" || name === "importActual") return true;
  const inner = bare(callee);
  return name === "require" && (inner.type !== "MemberExpression" || isNamed(inner.object, "module"));
}

/**
 * The specifier of an expression whose value is a module.
 *
 *     require("./cart")
 *     await import("./cart")
 */
export function moduleOf(walker: Pick<Walker, "mock">, node: Node): string | undefined {
  const awaited = node.type === "AwaitExpression";
  const inner = awaited ? bare(node.argument) : node;
  if (inner.type === "ImportExpression") return (awaited && textOf(inner.source)) || undefined;
  if (inner.type !== "CallExpression") return undefined;
  const { mock } = walker;
  if (awaited && mock?.original !== undefined && isNamed(inner.callee, mock.original)) return mock.specifier;
  if (inner.arguments.length !== 1 || !isRequire(inner.callee)) return undefined;
  return awaited || lastName(inner.callee) !== "importActual" ? textOf(inner.arguments[0]) || undefined : undefined;
}

/** The token fixes where the module is loaded among the code around it. */
export function noteLoad(walker: Walker, specifier: string, offset: number): void {
  walker.token("require");
  walker.note(walker.loads, specifier, "run", offset);
}

/** In a cycle, a required module finds only the exports that are set already. */
export function noteExportsSoFar(walker: Walker, specifier: string | undefined): void {
  if (!specifier?.startsWith(".") || !walker.atLoad || walker.isModule || walker.exports.length === 0) return;
  walker.hazards.add(`${specifier} after ${walker.exports.map(([name]) => name).sort()}`);
}

/** A module that escapes as a value, or whose specifier is computed. */
export function readLoad(walker: Walker, source: Node, fate: Fate): void {
  const specifier = textOf(source);
  walker.token(`import ${specifier}`);
  walker.runs();
  walker.note(walker.loads, specifier ?? walker.scoped(source), "run", source.start);
  if (specifier) walker.refer([specifier], fate === "kept" ? "kept" : "run", source.start);
  else readExpression(walker, source, "run");
}

/**
 * Declares names that stand for a module or a part of one, so that each use leads to just that part.
 *
 *     const { total } = require("./cart");
 *     const { round } = namespace;
 */
export function declareAliases(walker: Walker, pattern: Node, init: Node, kind: string): Variable[] | undefined {
  const { base, names } = splitChain(init);
  const specifier = moduleOf(walker, base);
  const root = base.type === "Identifier" && kind === "const" ? walker.scope.find(base.name) : undefined;
  if ((specifier === undefined && !root?.alias) || !isSimple(pattern)) return undefined;
  const start = root ? [root.name, ...names] : names;
  if (specifier !== undefined) noteLoad(walker, specifier, init.start);
  noteExportsSoFar(walker, specifier);
  const optional = optionalStepsOf(init);
  if (optional !== 0) walker.token(`?. ${optional}`);
  const scope = kind === "var" ? walker.scope.hoisting : walker.scope;
  return leavesOf(pattern).map(([name, keys]) => {
    const variable = walker.declare(name, scope);
    const alias: Alias = { module: specifier ?? null, names: [...start, ...keys], scope: walker.scope };
    variable.alias = alias;
    variable.keyword = kind;
    variable.source = { ...walker.scoped(init), keys };
    walker.refer([alias.module, ...alias.names], "run", init.start).aliasedBy = variable;
    return variable;
  });
}

/** Inside a function the declaration is part of the fingerprint, like any other. */
export function declareLocalAliases(walker: Walker, pattern: Node, init: Node, kind: string): boolean {
  const variables = declareAliases(walker, pattern, init, kind);
  for (const { name, alias } of variables ?? []) walker.token(`${name} ${alias!.module} ${alias!.names}`);
  return variables !== undefined;
}

function isSimple(pattern: Node): boolean {
  if (pattern.type !== "ObjectPattern") return pattern.type === "Identifier";
  return pattern.properties.every(
    (property) =>
      property.type === "Property" && keyOf(property.key, property.computed) !== undefined && isSimple(property.value),
  );
}

function leavesOf(pattern: Node, keys: string[] = []): [name: string, keys: string[]][] {
  if (pattern.type !== "ObjectPattern") return pattern.type === "Identifier" ? [[pattern.name, keys]] : [];
  return pattern.properties.flatMap((property) =>
    property.type === "Property" ? leavesOf(property.value, [...keys, keyOf(property.key, property.computed)!]) : [],
  );
}
