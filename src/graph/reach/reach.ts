import type { Graph } from "../graph";
import { type Hop, hopsOf, traceBack } from "./chains";
import { coneOf, isInCone } from "./cone";
import { networkOf } from "./network";
import { sharedStates } from "./shared";
import { Spread } from "./spread";

export interface Reach {
  /** For each root that reaches a target, its best chain. */
  chains: Map<number, Hop>;
  /** How many symbols lead to a target without crossing a gate, or lie on a chain that crosses one. */
  visited: number;
  /** False if the deadline passed first. The chains are then only some of them. */
  complete: boolean;
}

const BLOCK = 32;
/** How many neighbouring roots have what they all reach worked out together. */
const SHARING = 32 * BLOCK;
/** A gated way has at best this level, that of a name which only one symbol has. */
const BEST_GATED_LEVEL = 1;

/** Which roots (tests, entry points) reach any of the targets, and how. */
export function reach(graph: Graph, roots: number[], targets: number[], deadline = Number.POSITIVE_INFINITY): Reach {
  const chains = new Map<number, Hop>();
  const visited = new Set<number>();
  const finish = (complete: boolean): Reach => ({ chains, visited: visited.size, complete });
  if (targets.length === 0) return finish(true);
  const network = networkOf(graph);

  const isRoot = new Set(roots);
  traceBack(network, targets, undefined, (hop) => {
    if (graph.kinds[hop.node] !== 0) visited.add(hop.node);
    if (isRoot.has(hop.node)) chains.set(hop.node, hop);
    return 1;
  });

  const cone = coneOf(network, targets);
  let doubtful = roots.filter((root) => isInCone(cone, root) && (chains.get(root)?.level ?? 3) > BEST_GATED_LEVEL);
  if (doubtful.length === 0) return finish(performance.now() <= deadline);

  // Neighbouring tests reach much the same nodes, so a block costs little more than one of them.
  const spread = new Spread(network);
  if (doubtful.length > BLOCK) {
    // Where a gate is shut for all of them together, one pass rules out what would take a pass for each block.
    const possible = new Set<number>();
    spread.run(doubtful, () => 1);
    traceBack(network, targets, spread, (hop) => {
      possible.add(hop.node);
      return 1;
    });
    doubtful = doubtful.filter((root) => possible.has(root));
  }
  for (let start = 0; start < doubtful.length; start += BLOCK) {
    if (performance.now() > deadline) return finish(false);
    if (start % SHARING === 0) spread.share(sharedStates(network, doubtful.slice(start, start + SHARING)));
    const block = doubtful.slice(start, start + BLOCK);
    const bitOf = new Map(block.map((root, index) => [root, 1 << index]));
    spread.run(block, (index) => 1 << index);
    let wanted = targets.reduce((bits, target) => bits | spread.reaching(target), 0) & (-1 >>> (BLOCK - block.length));
    if (wanted === 0) continue;
    traceBack(network, targets, spread, (hop, reaching) => {
      const bit = reaching & (bitOf.get(hop.node) ?? 0);
      if (bit === 0) return wanted;
      chains.set(hop.node, hop);
      for (const { node } of hopsOf(hop)) if (graph.kinds[node] !== 0) visited.add(node);
      wanted &= ~bit;
      return wanted;
    });
  }
  return finish(true);
}

/** Returns a test for "one of the roots reaches this node". The roots open gates for each other, so it errs toward yes. */
export function reachedByAny(graph: Graph, roots: number[]): (node: number) => boolean {
  if (roots.length === 0) return () => false;
  const spread = new Spread(networkOf(graph));
  spread.run(roots, () => 1);
  return (node) => spread.reaching(node) !== 0;
}
