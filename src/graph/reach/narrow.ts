import { NO_GATE, TIMING_MASK } from "../store";
import { END, Network } from "./network";
import { PHASES, PHASES_BEFORE } from "./phases";
import { gateSlot, type Reached } from "./spread";

/**
 * The part of a network that can matter to some of the roots that were spread: the edges that they cross on a way to a target, or to
 * the gate of such an edge. Any of those roots finds the same chain in it as in the whole.
 */
export function narrowed(network: Network, { bits, open }: Reached, roots: number, targets: number[]): Network {
  const { from, gate, traits, firstIn, nextIn } = network;
  const isMet = new Uint8Array(bits.length);
  const isKept = new Uint8Array(from.length);
  const edges = new Int32Array(from.length);
  let count = 0;
  const pending: number[] = [];
  const meetAll = (node: number): void => {
    for (let state = node * PHASES; state < (node + 1) * PHASES; state++) {
      if (!isMet[state] && bits[state]! & roots) pending.push(state);
      isMet[state] = 1;
    }
  };
  const goBack = (state: number): void => {
    for (let edge = firstIn[state >> 2]!; edge !== END; edge = nextIn[edge]!) {
      const before = PHASES_BEFORE[((traits[edge]! & TIMING_MASK) << PHASES) | (1 << (state & 3))]!;
      for (let phase = 0; phase < PHASES; phase++) {
        const source = from[edge]! * PHASES + phase;
        if (!(before & (1 << phase)) || !(bits[source]! & roots)) continue;
        if (gate[edge]! > NO_GATE && !(bits[source]! & roots & open[gateSlot(gate[edge]!, phase)]!)) continue;
        if (!isMet[source]) pending.push(source);
        isMet[source] = 1;
        if (isKept[edge]) continue;
        isKept[edge] = 1;
        edges[count++] = edge;
        if (gate[edge]! > NO_GATE) meetAll(gate[edge]!);
      }
    }
  };
  targets.forEach(meetAll);
  while (pending.length > 0) goBack(pending.pop()!);
  return new Network(network.graph, { whole: network, edges: edges.subarray(0, count).sort() });
}
