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

/** An arrival is a row of integers: a state, the roots that come that way, the edge onward, and the arrival behind it. */
const STATE = 0;
const ROOTS = 1;
const EDGE = 2;
const NEXT = 3;
const LEVEL = 4;
/** The following arrival of the same level. */
const LATER = 5;
const ROW = 6;
const NONE = -1;

/** Searches backward from targets, surest edges first and then fewest hops. */
export class Tracer {
  /** By state: the roots that have found their best way there. */
  private readonly settled: Int32Array;
  private rows = new Int32Array(ROW * 4096);
  private size = 0;
  /** By level: the first arrival, and the last. */
  private readonly first = new Int32Array(CONFIDENCES.length);
  private readonly last = new Int32Array(CONFIDENCES.length);
  private readonly hops = new Map<number, Hop>();

  constructor(private readonly network: Network) {
    this.settled = new Int32Array(network.graph.size * PHASES);
  }

  /**
   * Calls `visit` with each node in use, the roots for which this is its best way, and the arrival that `chainOf` takes.
   * With a spread, it keeps to what each root really reaches and to the gates that are open for it, so the chain is live
   * for that root. Without one, it crosses no gate. `visit` returns the roots that still need a way, and the search ends
   * when there are none.
   */
  trace(
    targets: number[],
    spread: Spread | undefined,
    visit: (node: number, roots: number, arrival: number) => number,
  ): void {
    const { settled } = this;
    this.forget();
    for (const node of targets) {
      for (let state = node * PHASES + USING; state >= node * PHASES; state--) {
        const roots = spread ? spread.bits[state]! : 1;
        if (roots !== 0) this.add(state, roots, NONE, NONE, 0);
      }
    }
    let wanted = -1;
    for (let level = 0; level < CONFIDENCES.length; level++) {
      for (let arrival = this.first[level]!; arrival !== NONE; arrival = this.rows[arrival + LATER]!) {
        const state = this.rows[arrival + STATE]!;
        const fresh = this.rows[arrival + ROOTS]! & wanted & ~settled[state]!;
        if (fresh === 0) continue;
        settled[state]! |= fresh;
        if ((state & 3) === USING) wanted = visit(state >> 2, fresh, arrival);
        if (wanted === 0) return;
        this.goBack(arrival, fresh, spread);
      }
    }
  }

  /** The way from an arrival of the last search to its target. */
  chainOf(arrival: number): Hop {
    const { rows, hops } = this;
    const unmade: number[] = [];
    let at = arrival;
    for (; at !== NONE && !hops.has(at); at = rows[at + NEXT]!) unmade.push(at);
    let next = hops.get(at);
    for (const each of unmade.reverse()) {
      next = { node: rows[each + STATE]! >> 2, edge: rows[each + EDGE]!, next, level: rows[each + LEVEL]! };
      hops.set(each, next);
    }
    return next!;
  }

  private goBack(arrival: number, fresh: number, spread: Spread | undefined): void {
    const { settled } = this;
    const network = spread?.network ?? this.network;
    const { from, gate, traits, firstIn, nextIn } = network;
    const state = this.rows[arrival + STATE]!;
    const level = this.rows[arrival + LEVEL]!;
    for (let edge = firstIn[state >> 2]!; edge !== END; edge = nextIn[edge]!) {
      if (!spread && gate[edge]! > NO_GATE) continue;
      const before = PHASES_BEFORE[((traits[edge]! & TIMING_MASK) << PHASES) | (1 << (state & 3))]!;
      for (let phase = USING; phase >= 0; phase--) {
        if (!(before & (1 << phase))) continue;
        const source = (from[edge]! << 2) | phase;
        let roots = fresh & ~settled[source]!;
        if (spread) roots &= spread.bits[source]!;
        if (roots !== 0 && gate[edge]! > NO_GATE) roots &= spread!.open[gateSlot(gate[edge]!, phase)]!;
        if (roots !== 0)
          this.add(source, roots, network.graphEdge(edge), arrival, Math.max(level, network.levelOf(edge)));
      }
    }
  }

  private add(state: number, roots: number, edge: number, next: number, level: number): void {
    if (this.size === this.rows.length) {
      const grown = new Int32Array(this.size * 4);
      grown.set(this.rows);
      this.rows = grown;
    }
    const { rows, size: arrival, first, last } = this;
    this.size += ROW;
    rows[arrival + STATE] = state;
    rows[arrival + ROOTS] = roots;
    rows[arrival + EDGE] = edge;
    rows[arrival + NEXT] = next;
    rows[arrival + LEVEL] = level;
    rows[arrival + LATER] = NONE;
    if (first[level] === NONE) first[level] = arrival;
    else rows[last[level]! + LATER] = arrival;
    last[level] = arrival;
  }

  private forget(): void {
    for (let arrival = 0; arrival < this.size; arrival += ROW) this.settled[this.rows[arrival + STATE]!] = 0;
    this.size = 0;
    this.first.fill(NONE);
    this.hops.clear();
  }
}

export function hopsOf(chain: Hop): Hop[] {
  const hops: Hop[] = [];
  for (let hop: Hop | undefined = chain; hop; hop = hop.next) hops.push(hop);
  return hops;
}

/** The hops of several chains, each once. */
export function hopsOfAll(chains: Iterable<Hop>): Set<Hop> {
  const hops = new Set<Hop>();
  for (const chain of chains)
    for (let hop: Hop | undefined = chain; hop && !hops.has(hop); hop = hop.next) hops.add(hop);
  return hops;
}
