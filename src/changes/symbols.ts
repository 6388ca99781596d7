import type { Graph, GraphSymbol } from "../graph/graph";
import { LOOSE } from "../graph/model";
import { NO_GATE, TIMING_MASK } from "../graph/store";

export type ChangeKind = "added" | "modified" | "deleted";

export interface SymbolChange {
  /** As the new side declares it, or the old side if it is deleted. */
  symbol: GraphSymbol;
  change: ChangeKind;
}

/** Compares the old and the new declarations of every unit that was linked again. */
export function changedSymbols(graph: Graph): SymbolChange[] {
  return graph.relinked.flatMap(({ replaces }, offset) => compareUnits(graph, replaces, graph.relinkedUnit(offset)));
}

function compareUnits(graph: Graph, oldUnit: number, newUnit: number): SymbolChange[] {
  const gone = new Map(graph.symbolsOfUnit(oldUnit).map((symbol) => [symbol.node, symbol]));
  const oldLinks = linksByNode(graph, oldUnit);
  const newLinks = linksByNode(graph, newUnit);
  const changes: SymbolChange[] = [];
  for (const symbol of graph.symbolsOfUnit(newUnit)) {
    const old = gone.get(symbol.node);
    gone.delete(symbol.node);
    if (symbol.order) {
      if (isReordered(old?.order ?? [], symbol.order)) changes.push({ symbol, change: "modified" });
    } else if (!old) changes.push({ symbol, change: "added" });
    else if (
      old.print !== symbol.print ||
      old.kind !== symbol.kind ||
      !areEqual(oldLinks.get(symbol.node), newLinks.get(symbol.node))
    )
      changes.push({ symbol, change: "modified" });
  }
  for (const symbol of gone.values()) if (!symbol.order) changes.push({ symbol, change: "deleted" });
  return changes;
}

function isReordered(before: string[], after: string[]): boolean {
  const sharedWith = (names: string[], others: Set<string>): string => {
    const shared = names.filter((name) => others.has(name));
    let place = 0;
    const placed = shared.map((name, index) => {
      if (!name.startsWith(LOOSE) || !shared[index - 1]?.startsWith(name.slice(0, 2))) place++;
      return `${name} ${place}`;
    });
    return placed.sort().join();
  };
  return sharedWith(before, new Set(after)) !== sharedWith(after, new Set(before));
}

/** Where each symbol's names lead. Conditional edges are left out: they say what may exist, not what a name means. */
function linksByNode(graph: Graph, unit: number): Map<number, Set<number>> {
  const { from, to, gate, traits, edgeEnd } = graph.columns;
  const links = new Map<number, Set<number>>();
  if (unit < 0) return links;
  for (let edge = edgeEnd[unit - 1] ?? 0; edge < edgeEnd[unit]!; edge++) {
    const source = from[edge]!;
    if (graph.kinds[source] === 0 || gate[edge]! < NO_GATE) continue;
    const targets = links.get(source) ?? new Set();
    links.set(source, targets.add(to[edge]! * (TIMING_MASK + 1) + (traits[edge]! & TIMING_MASK)));
  }
  return links;
}

function areEqual(left = new Set<number>(), right = new Set<number>()): boolean {
  return left.size === right.size && [...left].every((item) => right.has(item));
}
