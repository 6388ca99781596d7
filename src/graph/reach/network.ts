import { derived } from "../../base/collections";
import { lengthened } from "../cache/int-list";
import type { Graph } from "../graph";
import { CONFIDENCES, TIMINGS } from "../model";
import { IGNORED, LEVEL_SHIFT, mirrored, NO_GATE, TIMING_MASK } from "../store";
import type { Groundwork } from "./groundwork";
import { isAlwaysMentioned, type Mentions, mentionsIn } from "./mentions";

export const END = -1;
const NEVER = TIMINGS.indexOf("never");
const SHARED_NAME = CONFIDENCES.indexOf(0.5);
const NOTHING = new Int32Array(0);

/** What a network is made of. */
type Making =
  /** All of the graph's edges. Those that the groundwork covers are in its lists already. */
  | { mentions: Mentions; groundwork?: Groundwork }
  /** Some edges of the whole network, in ascending order. It numbers them anew, since neighbours are faster to follow. */
  | { whole: Network; edges: Int32Array };

/** The edges that can be followed, as linked lists by target, by source and by gate. */
export class Network {
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly traits: Int32Array;
  /** An edge whose `unless` lets it into the lists is one without a gate. */
  readonly gate: Int32Array;
  readonly firstIn: Int32Array;
  readonly nextIn: Int32Array;
  /** A source has two lists: its edges without a gate, and those with one. */
  readonly firstPlain: Int32Array;
  readonly firstGuarded: Int32Array;
  readonly nextOut: Int32Array;
  readonly firstGated: Int32Array;
  readonly nextGated: Int32Array;
  /** The groundwork that it is built on. */
  readonly groundwork: Groundwork | undefined;
  /** The nodes whose being mentioned has kept an edge out of the lists, beyond those of the groundwork. */
  readonly vetoes = new Set<number>();
  private readonly part: { whole: Network; edges: Int32Array } | undefined;
  private readonly sharedNames = new Map<number, boolean>();

  constructor(
    readonly graph: Graph,
    making: Making,
  ) {
    const isPart = "whole" in making;
    const { from, to, traits, gate } = isPart ? columnsOf(making.whole, making.edges) : graph.columns;
    const base = isPart ? undefined : making.groundwork;
    const heads = (known: Int32Array = NOTHING): Int32Array => lengthened(known, base?.room ?? 0, graph.size, END);
    const tails = (known: Int32Array = NOTHING): Int32Array => lengthened(known, base?.room ?? 0, from.length);
    this.part = isPart ? making : undefined;
    this.groundwork = base;
    this.from = from;
    this.to = to;
    this.traits = traits;
    this.gate = gate;
    this.firstIn = heads(base?.firstIn);
    this.firstPlain = heads(base?.firstPlain);
    this.firstGuarded = heads(base?.firstGuarded);
    this.firstGated = heads(base?.firstGated);
    this.nextIn = tails(base?.nextIn);
    this.nextOut = tails(base?.nextOut);
    this.nextGated = tails(base?.nextGated);
    this.thread(base?.nextIn.length ?? 0, isPart ? undefined : making.mentions);
  }

  /** The graph's own number for an edge. */
  graphEdge(edge: number): number {
    return this.part ? this.part.edges[edge]! : edge;
  }

  /** An edge's confidence, as an index into `CONFIDENCES`. */
  levelOf(edge: number): number {
    const level = (this.traits[edge]! >> LEVEL_SHIFT) & 3;
    return level === SHARED_NAME && !(this.part?.whole ?? this).isSharedName(this.from[edge]!) ? level - 1 : level;
  }

  /** The nodes with an edge to this one. */
  sourcesOf(node: number): number[] {
    const sources: number[] = [];
    for (let edge = this.firstIn[node] ?? END; edge !== END; edge = this.nextIn[edge]!) sources.push(this.from[edge]!);
    return sources;
  }

  edgesFrom(node: number): number[] {
    const edges: number[] = [];
    for (let edge = this.firstPlain[node]!; edge !== END; edge = this.nextOut[edge]!) edges.push(edge);
    for (let edge = this.firstGuarded[node]!; edge !== END; edge = this.nextOut[edge]!) edges.push(edge);
    return edges;
  }

  /** Later edges come first in each list, so where both sides have an edge, chains show the new side's line. */
  private thread(first: number, mentions: Mentions | undefined): void {
    const { kinds } = this.graph;
    const { from, to, traits, gate, firstIn, nextIn, firstPlain, firstGuarded, nextOut, firstGated, nextGated } = this;
    for (let edge = first; edge < from.length; edge++) {
      const source = from[edge]!;
      const target = to[edge]!;
      if ((traits[edge]! & TIMING_MASK) === NEVER || kinds[target]! & IGNORED) continue;
      const guard = gate[edge]!;
      if (guard < NO_GATE && mentions && isAlwaysMentioned(mentions, mirrored(guard))) {
        this.vetoes.add(mirrored(guard));
        continue;
      }
      nextIn[edge] = firstIn[target]!;
      firstIn[target] = edge;
      const firstOut = guard <= NO_GATE ? firstPlain : firstGuarded;
      nextOut[edge] = firstOut[source]!;
      firstOut[source] = edge;
      if (guard <= NO_GATE) continue;
      nextGated[edge] = firstGated[guard]!;
      firstGated[guard] = edge;
    }
  }

  private isSharedName(node: number): boolean {
    let shared = this.sharedNames.get(node);
    if (shared === undefined) {
      const named = this.edgesFrom(node).filter((edge) => ((this.traits[edge]! >> LEVEL_SHIFT) & 3) === SHARED_NAME);
      shared = this.graph.kinds[node] !== 0 || named.some((edge) => this.to[edge] !== this.to[named[0]!]);
      this.sharedNames.set(node, shared);
    }
    return shared;
  }
}

function columnsOf(network: Network, edges: Int32Array): Pick<Network, "from" | "to" | "traits" | "gate"> {
  const pick = (column: Int32Array): Int32Array => {
    const picked = new Int32Array(edges.length);
    for (let index = 0; index < edges.length; index++) picked[index] = column[edges[index]!]!;
    return picked;
  };
  return { from: pick(network.from), to: pick(network.to), traits: pick(network.traits), gate: pick(network.gate) };
}

export const networkOf = derived((graph: Graph): Network => {
  const { groundwork, kinds } = graph;
  // Edits nearly always just add edges. Where they change which of the base's are followed, its groundwork is no use.
  if (groundwork && Buffer.compare(groundwork.kinds, kinds.subarray(0, groundwork.kinds.length)) === 0) {
    const mentions = mentionsIn(graph, groundwork.mentions);
    if (groundwork.vetoes.every((node) => mentions.after[node]! > 0))
      return new Network(graph, { mentions, groundwork });
  }
  return new Network(graph, { mentions: mentionsIn(graph) });
});
