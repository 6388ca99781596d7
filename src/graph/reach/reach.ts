import { clock } from "../../base/clock";
import { inChunks } from "../../base/collections";
import type { Graph } from "../graph";
import { CONFIDENCES } from "../model";
import { type Hop, Tracer } from "./chains";
import { type Network, networkOf } from "./network";
import { partiesOf } from "./shared";
import { sift } from "./sift";
import { BLOCK, Spread } from "./spread";

export interface Reach {
  /** For each root that reaches a target, its best chain. */
  chains: Map<number, Hop>;
  /** How many symbols lead to a target without crossing a gate, or lie on a chain that crosses one. */
  visited: number;
  /** False if the deadline passed first. The chains are then only some of them. */
  complete: boolean;
}

/** A gated way has at best this level, that of a name which only one symbol has. */
const BEST_GATED_LEVEL = 1;

/** Which roots (tests, entry points) reach any of the targets, and how. */
export function reach(graph: Graph, roots: number[], targets: number[], deadline = Number.POSITIVE_INFINITY): Reach {
  if (targets.length === 0) return { chains: new Map(), visited: 0, complete: true };
  const network = networkOf(graph);
  const search = new Search(network, targets);
  const { chains } = search;
  const finish = (complete: boolean): Reach => ({ chains, visited: search.visited.size, complete });
  search.traceUngated(roots);

  const toBeat = (root: number): number => chains.get(root)?.level ?? CONFIDENCES.length;
  const undecided = roots.filter((root) => toBeat(root) > BEST_GATED_LEVEL);
  const { left, spread } = sift(network, undecided, { targets, toBeat, deadline });
  if (!spread) return finish(clock() <= deadline);
  for (const party of partiesOf(left, spread)) {
    spread.share(party.states);
    // Neighbouring tests reach much the same nodes, so a block costs little more than one of them.
    for (const block of inChunks(party.roots, BLOCK)) {
      if (clock() > deadline) return finish(false);
      search.traceBlock(block, spread);
    }
  }
  return finish(true);
}

/** Gathers the best chain of each root. */
class Search {
  readonly chains = new Map<number, Hop>();
  readonly visited = new Set<number>();
  private readonly tracer: Tracer;
  /** By node: the bits of the roots that are being traced. */
  private readonly bitOf: Int32Array;

  constructor(
    private readonly network: Network,
    private readonly targets: number[],
  ) {
    this.tracer = new Tracer(network);
    this.bitOf = new Int32Array(network.graph.size);
  }

  traceUngated(roots: number[]): void {
    const { bitOf, tracer } = this;
    for (const root of roots) bitOf[root] = 1;
    tracer.trace(this.targets, undefined, (node, _, arrival) => {
      this.note(node);
      if (bitOf[node]) this.chains.set(node, tracer.chainOf(arrival));
      return 1;
    });
    bitOf.fill(0);
  }

  traceBlock(block: number[], spread: Spread): void {
    const { bitOf, tracer, targets } = this;
    spread.run(block, (index) => 1 << index);
    let wanted = targets.reduce((bits, target) => bits | spread.reaching(target), 0) & (-1 >>> (BLOCK - block.length));
    if (wanted === 0) return;
    for (const [index, root] of block.entries()) bitOf[root] = 1 << index;
    tracer.trace(targets, spread, (node, reaching, arrival) => {
      const bit = reaching & bitOf[node]!;
      if (bit === 0) return wanted;
      const chain = tracer.chainOf(arrival);
      // Whether a root is traced here depends on its neighbours, so an equally sure chain must not replace its own.
      if (chain.level < (this.chains.get(node)?.level ?? CONFIDENCES.length)) {
        this.chains.set(node, chain);
        for (let hop: Hop | undefined = chain; hop; hop = hop.next) this.note(hop.node);
      }
      wanted &= ~bit;
      return wanted;
    });
    for (const root of block) bitOf[root] = 0;
  }

  private note(node: number): void {
    if (this.network.graph.kinds[node] !== 0) this.visited.add(node);
  }
}

/** Returns a test for "one of the roots reaches this node". The roots open gates for each other, so it errs toward yes. */
export function reachedByAny(graph: Graph, roots: number[]): (node: number) => boolean {
  if (roots.length === 0) return () => false;
  const spread = new Spread(networkOf(graph));
  spread.run(roots, () => 1);
  return (node) => spread.reaching(node) !== 0;
}
