import { CONFIDENCES } from "../model";
import { NO_GATE, TIMING_MASK } from "../store";
import { END, type Network } from "./network";
import { PHASES, PHASES_BEFORE, USING } from "./phases";
import { gateSlot, type Spread } from "./spread";

/** A node on the way to a target, and the rest of that way. Chains share their tails. */
export interface Hop {
  node: number;
  /** The edge to the next hop; -1 at the target. */
  edge: number;
  next: Hop | undefined;
  /** The weakest edge from here on, as an index into `CONFIDENCES`. */
  level: number;
}

interface Arrival extends Hop {
  phase: number;
  roots: number;
}

/**
 * Searches backward from the targets, surest edges first and then fewest hops, and calls `visit` with each node in use
 * and the roots for which this is its best way. With a spread, it keeps to what each root really reaches and to the
 * gates that are open for it, so the chain is live for that root. Without one, it crosses no gate. `visit` returns
 * the roots that still need a way, and the search ends when there are none.
 */
export function traceBack(
  network: Network,
  targets: number[],
  spread: Spread | undefined,
  visit: (hop: Hop, roots: number) => number,
): void {
  const { from, gate, traits, firstIn, nextIn } = network;
  /** By state: the roots that have found their best way there. */
  const settled = new Map<number, number>();
  const queues = CONFIDENCES.map((): Arrival[] => []);
  for (const node of targets) {
    for (let phase = USING; phase >= 0; phase--) {
      const roots = spread ? spread.bits[node * PHASES + phase]! : 1;
      if (roots !== 0) queues[0]!.push({ node, edge: -1, next: undefined, level: 0, phase, roots });
    }
  }
  let wanted = -1;
  for (const queue of queues) {
    for (const arrival of queue) {
      const state = arrival.node * PHASES + arrival.phase;
      const earlier = settled.get(state) ?? 0;
      const fresh = arrival.roots & wanted & ~earlier;
      if (fresh === 0) continue;
      settled.set(state, earlier | fresh);
      if (arrival.phase === USING) wanted = visit(arrival, fresh);
      if (wanted === 0) return;
      for (let edge = firstIn[arrival.node]!; edge !== END; edge = nextIn[edge]!) {
        if (!spread && gate[edge] !== NO_GATE) continue;
        const node = from[edge]!;
        if (spread && (spread.reaching(node) & fresh) === 0) continue;
        const before = PHASES_BEFORE[((traits[edge]! & TIMING_MASK) << PHASES) | (1 << arrival.phase)]!;
        for (let phase = USING; phase >= 0; phase--) {
          if (!(before & (1 << phase))) continue;
          let roots = spread ? fresh & spread.bits[node * PHASES + phase]! : fresh;
          if (gate[edge] !== NO_GATE) roots &= spread!.open[gateSlot(gate[edge]!, phase)]!;
          if (roots === 0 || (roots & ~(settled.get(node * PHASES + phase) ?? 0)) === 0) continue;
          const level = Math.max(arrival.level, network.levelOf(edge));
          queues[level]!.push({ node, edge, next: arrival, level, phase, roots });
        }
      }
    }
  }
}

export function hopsOf(chain: Hop): Hop[] {
  const hops: Hop[] = [];
  for (let hop: Hop | undefined = chain; hop; hop = hop.next) hops.push(hop);
  return hops;
}
