import type { Graph } from "../graph/graph";
import { CONFIDENCES } from "../graph/model";
import { coneWithGates } from "../graph/reach/cone";
import { type Network, networkOf } from "../graph/reach/network";
import { ALL_PHASES, NEXT_PHASE, PHASES, USING } from "../graph/reach/phases";
import { reachedByAny } from "../graph/reach/reach";
import { gateSlot, Spread } from "../graph/reach/spread";
import { NO_GATE, TIMING_MASK } from "../graph/store";
import { instanceKey } from "../linking/members";

const BLOCK = 32;

/** For each group of roots, the targets that it reaches, each with the weakest edge of the best way there. */
export function footprints(graph: Graph, groups: number[][], targets: number[]): Map<number, number>[] {
  const found = groups.map(() => new Map<number, number>());
  if (targets.length === 0) return found;
  const network = networkOf(graph);
  const relevant =
    targets.length > graph.size / 16 ? new Uint8Array(graph.size).fill(ALL_PHASES) : coneWithGates(network, targets);
  const spread = new Spread(network, relevant);
  const given = objectsFromOutside(graph, groups.flat());
  for (let start = 0; start < groups.length; start += BLOCK) {
    const roots = groups
      .slice(start, start + BLOCK)
      .flatMap((group, index) => group.map((node) => [node, 1 << index] as const));
    spread.run([...roots.map(([node]) => node), ...given], (index) => roots[index]?.[1] ?? -1);
    const bits = new Int32Array(spread.bits.length);
    for (const [node, bit] of roots) bits[node * PHASES + USING]! |= bit;
    const queue = roots.map(([node]) => node * PHASES + USING);
    CONFIDENCES.forEach((confidence, level) => {
      widen(network, spread, bits, queue, level);
      for (const target of targets) {
        let reaching = bits.subarray(target * PHASES, (target + 1) * PHASES).reduce((all, each) => all | each);
        for (; reaching !== 0; reaching &= reaching - 1) {
          const reached = found[start + 31 - Math.clz32(reaching & -reaching)]!;
          if (!reached.has(target)) reached.set(target, confidence);
        }
      }
    });
  }
  return found;
}

/** A test builds all that it uses. An entry is also handed objects, so a class that no entry builds is open to them all. */
function objectsFromOutside(graph: Graph, roots: number[]): number[] {
  const isBuilt = reachedByAny(graph, roots);
  const gates = graph.nodesOfKind("class").map((node) => graph.find(instanceKey(graph.keyOf(node))));
  return gates.filter((gate) => gate >= 0 && !isBuilt(gate));
}

/** Pushes bits on from every state in the queue, over the edges that are open and no weaker than the level. */
function widen(network: Network, spread: Spread, bits: Int32Array, queue: number[], level: number): void {
  const { gate, traits, to } = network;
  for (const state of queue) {
    const phase = state % PHASES;
    for (const edge of network.edgesFrom(Math.floor(state / PHASES))) {
      const nextPhase = NEXT_PHASE[(traits[edge]! & TIMING_MASK) * PHASES + phase]!;
      if (nextPhase < 0) continue;
      const next = to[edge]! * PHASES + nextPhase;
      const open = gate[edge]! <= NO_GATE ? -1 : spread.open[gateSlot(gate[edge]!, phase)]!;
      const fresh = bits[state]! & open & spread.bits[next]! & ~bits[next]!;
      if (fresh === 0 || network.levelOf(edge) > level) continue;
      bits[next]! |= fresh;
      queue.push(next);
    }
  }
}
