import { CONFIDENCES } from "../model";
import { NO_GATE, TIMING_MASK } from "../store";
import { END, type Network } from "./network";
import { PHASES, PHASES_BEFORE } from "./phases";
import { Ring } from "./ring";
import { gateSlot, type Spread } from "./spread";

/**
 * Pushes the bits of some states backward, and returns them by state. With a spread, a bit keeps to the states and the
 * gates that it has there. Without one, it crosses no gate. `allowed` holds, by level, the bits that cross such an edge.
 */
export function leadsTo(
  network: Network,
  ends: [state: number, bits: number][],
  spread?: Spread,
  allowed = CONFIDENCES.map(() => -1),
): Int32Array {
  const { from, gate, traits, firstIn, nextIn } = network;
  const leads = new Int32Array(firstIn.length * PHASES);
  const isWaiting = new Uint8Array(leads.length);
  const waiting = new Ring(leads.length);
  const add = (state: number, bits: number): void => {
    if ((bits & ~leads[state]!) === 0) return;
    leads[state]! |= bits;
    if (!isWaiting[state]) waiting.push(state);
    isWaiting[state] = 1;
  };
  for (const [state, bits] of ends) add(state, bits);
  while (waiting.head !== waiting.tail) {
    const state = waiting.shift();
    isWaiting[state] = 0;
    for (let edge = firstIn[state >> 2]!; edge !== END; edge = nextIn[edge]!) {
      const before = PHASES_BEFORE[((traits[edge]! & TIMING_MASK) << PHASES) | (1 << (state & 3))]!;
      for (let phase = 0; phase < PHASES; phase++) {
        if (!(before & (1 << phase))) continue;
        const source = from[edge]! * PHASES + phase;
        const open = gate[edge] === NO_GATE ? -1 : (spread?.open[gateSlot(gate[edge]!, phase)] ?? 0);
        const bits = leads[state]! & open & (spread ? spread.bits[source]! : -1);
        if (bits & ~leads[source]!) add(source, bits & allowed[network.levelOf(edge)]!);
      }
    }
  }
  return leads;
}
