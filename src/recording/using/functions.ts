import type { Graph, GraphSymbol } from "../../graph/graph";
import type { Outline, OutlinedFunction } from "../recorder";

/** The ids of the old functions whose bodies differ or are gone, and of all that is nested in them. */
export function changedBodies(old: Outline, current: Outline | undefined): string[] {
  const bodies = new Map(current?.functions.map(({ id, body }) => [id, body]));
  const changed = new Set<string>();
  for (const { id, body } of old.functions) {
    if (bodies.get(id) !== body || changed.has(id.slice(0, Math.max(0, id.lastIndexOf("/"))))) changed.add(id);
  }
  return [...changed];
}

/** The new functions whose heads differ. */
export function changedHeads(old: Outline, current: Outline): OutlinedFunction[] {
  const heads = new Map(old.functions.map(({ id, head }) => [id, head]));
  return current.functions.filter(({ id, head }) => heads.get(id) !== head);
}

/** By its last line, since an outline and a language may disagree on whether decorators come first. */
export function holds(symbol: GraphSymbol, { endLine }: OutlinedFunction): boolean {
  return symbol.kind !== "load" && symbol.line <= endLine && endLine <= (symbol.endLine ?? symbol.line);
}

export function isCallable({ kind }: GraphSymbol): boolean {
  return kind === "function" || kind === "method" || kind === "test";
}

/** A route's argument is a symbol too, but may be a call that runs as the module loads: `withRole(ROLES, handler)`. */
export function isDefinedFunction(symbol: GraphSymbol): boolean {
  return isCallable(symbol) && symbol.header !== undefined;
}

/** Whether an edge of a symbol stands in the body of one of the functions in it. */
export function isInBody(graph: Graph, edge: number, inside: OutlinedFunction[]): boolean {
  const { file, line } = graph.describeEdge(edge);
  if (file !== graph.fileOf(graph.columns.from[edge]!)) return false;
  return inside.some(({ bodyLine = Infinity, endLine }) => bodyLine <= line && line <= endLine);
}

/** The symbols of a file through which the graph gets at a function; none if it lies in the module's own code. */
export function holdersOf(symbols: GraphSymbol[], inner: OutlinedFunction): GraphSymbol[] {
  const around = symbols.filter((symbol) => holds(symbol, inner));
  return around.some(isCallable) ? around.filter((symbol) => isCallable(symbol) || symbol.minor) : around;
}
