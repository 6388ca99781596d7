import type { Graph } from "../graph";
import { type Hop, traceBack } from "./chains";
import { coneOf, coneWithGates, isInCone } from "./cone";
import { networkOf } from "./network";
import { ALL_PHASES } from "./phases";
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
  });

  const cone = coneOf(network, targets);
  const doubtful = roots.filter((root) => isInCone(cone, root) && (chains.get(root)?.level ?? 3) > BEST_GATED_LEVEL);
  if (doubtful.length === 0) return finish(performance.now() <= deadline);

  // Neighbouring tests reach much the same nodes, so a block costs little more than one of them.
  const spread = new Spread(network, coneWithGates(network, targets));
  for (let start = 0; start < doubtful.length; start += BLOCK) {
    if (performance.now() > deadline) return finish(false);
    const block = doubtful.slice(start, start + BLOCK);
    const bitOf = new Map(block.map((root, index) => [root, 1 << index]));
    spread.run(block, (index) => 1 << index);
    traceBack(network, targets, spread, (hop, reaching) => {
      if (graph.kinds[hop.node] !== 0) visited.add(hop.node);
      if (reaching & (bitOf.get(hop.node) ?? 0)) chains.set(hop.node, hop);
    });
  }
  return finish(true);
}

/** Returns a test for "one of the roots reaches this node". The roots open gates for each other, so it errs toward yes. */
export function reachedByAny(graph: Graph, roots: number[]): (node: number) => boolean {
  if (roots.length === 0) return () => false;
  const spread = new Spread(networkOf(graph), new Uint8Array(graph.size).fill(ALL_PHASES));
  spread.run(roots, () => 1);
  return (node) => spread.reaching(node) !== 0;
}
