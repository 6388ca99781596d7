import { derived } from "../../base/collections";
import { type Graph, NEW, OLD } from "../graph";
import { CONFIDENCES, TIMINGS } from "../model";
import { CONDITIONAL, IGNORED, LEVEL_SHIFT, NO_GATE, TIMING_MASK } from "../store";

export const END = -1;
const NEVER = TIMINGS.indexOf("never");
const SHARED_NAME = CONFIDENCES.indexOf(0.5);

/** The edges that can be followed, as linked lists by target, by source and by gate. */
export class Network {
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly traits: Int32Array;
  /** Real gates only: an `unless` has been decided already. */
  readonly gate: Int32Array;
  readonly firstIn: Int32Array;
  readonly nextIn: Int32Array;
  /** A source has two lists: its edges without a gate, and those with one. */
  readonly firstPlain: Int32Array;
  readonly firstGuarded: Int32Array;
  readonly nextOut: Int32Array;
  readonly firstGated: Int32Array;
  readonly nextGated: Int32Array;
  private readonly sharedNames = new Map<number, boolean>();

  /**
   * With `part`, it has just those edges of the whole network, in ascending order. It numbers them anew, because edges
   * that lie side by side in memory are much faster to follow.
   */
  constructor(
    readonly graph: Graph,
    private readonly part?: { of: Network; edges: Int32Array },
  ) {
    const { from, to, traits, gate } = part
      ? columnsOf(part.of, part.edges)
      : { ...graph.columns, gate: graph.columns.gate.slice() };
    const heads = (): Int32Array => new Int32Array(graph.size).fill(END);
    const tails = (): Int32Array => new Int32Array(from.length);
    this.from = from;
    this.to = to;
    this.traits = traits;
    this.gate = gate;
    this.firstIn = heads();
    this.firstPlain = heads();
    this.firstGuarded = heads();
    this.firstGated = heads();
    this.nextIn = tails();
    this.nextOut = tails();
    this.nextGated = tails();
    this.thread(part ? undefined : mentions(graph));
  }

  /** The graph's own number for an edge. */
  graphEdge(edge: number): number {
    return this.part ? this.part.edges[edge]! : edge;
  }

  /** An edge's confidence, as an index into `CONFIDENCES`. */
  levelOf(edge: number): number {
    const level = (this.traits[edge]! >> LEVEL_SHIFT) & 3;
    return level === SHARED_NAME && !(this.part?.of ?? this).isSharedName(this.from[edge]!) ? level - 1 : level;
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

  /**
   * Later edges come first in each list, so where both sides have an edge, chains show the new side's line. Given the
   * mentions, it decides each `unless`, and takes it out of `gate`.
   */
  private thread(mentioned: Uint8Array | undefined): void {
    const { kinds } = this.graph;
    const { from, to, traits, gate, firstIn, nextIn, firstPlain, firstGuarded, nextOut, firstGated, nextGated } = this;
    for (let edge = 0; edge < from.length; edge++) {
      const source = from[edge]!;
      const target = to[edge]!;
      if ((traits[edge]! & TIMING_MASK) === NEVER || kinds[target]! & IGNORED) continue;
      if (traits[edge]! & CONDITIONAL && mentioned) {
        if (mentioned[gate[edge]!] === (OLD | NEW)) continue;
        gate[edge] = NO_GATE;
      }
      const guard = gate[edge]!;
      nextIn[edge] = firstIn[target]!;
      firstIn[target] = edge;
      const firstOut = guard === NO_GATE ? firstPlain : firstGuarded;
      nextOut[edge] = firstOut[source]!;
      firstOut[source] = edge;
      if (guard === NO_GATE) continue;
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

/** For each node, the sides on which a symbol mentions it. */
function mentions(graph: Graph): Uint8Array {
  const { from, to, traits, edgeEnd } = graph.columns;
  const { kinds, sides } = graph;
  const mentioned = new Uint8Array(graph.size);
  for (let unit = 0, edge = 0; unit < sides.length; unit++) {
    for (const end = edgeEnd[unit]!, side = sides[unit]!; edge < end; edge++) {
      const counts = kinds[from[edge]!] !== 0 || (traits[edge]! & TIMING_MASK) === NEVER;
      if (counts && !(traits[edge]! & CONDITIONAL)) mentioned[to[edge]!]! |= side;
    }
  }
  return mentioned;
}

export const networkOf = derived((graph: Graph) => new Network(graph));
