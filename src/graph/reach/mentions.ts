import type { Graph } from "../graph";
import { TIMINGS } from "../model";
import { NO_GATE, TIMING_MASK } from "../store";

const NEVER = TIMINGS.indexOf("never");

/** By node: how many edges of symbols lead to it, in the base and on the new side. These decide each `unless`. */
export interface Mentions {
  before: Int32Array;
  after: Int32Array;
}

/** `known` are the base's, if they have been counted before. */
export function mentionsIn(graph: Graph, known?: Int32Array): Mentions {
  const before = known ?? new Int32Array(graph.size);
  if (!known) for (let unit = 0; unit < graph.relinkedUnit(0); unit++) count(graph, unit, before, 1);
  const after = new Int32Array(graph.size);
  after.set(before);
  graph.relinked.forEach(({ replaces }, offset) => {
    if (replaces >= 0) count(graph, replaces, after, -1);
    count(graph, graph.relinkedUnit(offset), after, 1);
  });
  return { before, after };
}

/** An edge counts if it is live on either side. */
export function isAlwaysMentioned({ before, after }: Mentions, node: number): boolean {
  return node < before.length && before[node]! > 0 && after[node]! > 0;
}

function count({ columns, kinds }: Graph, unit: number, counts: Int32Array, step: number): void {
  const { from, to, gate, traits, edgeEnd } = columns;
  for (let edge = edgeEnd[unit - 1] ?? 0, end = edgeEnd[unit]!; edge < end; edge++) {
    const isMention = kinds[from[edge]!] !== 0 || (traits[edge]! & TIMING_MASK) === NEVER;
    if (isMention && gate[edge]! >= NO_GATE) counts[to[edge]!]! += step;
  }
}
