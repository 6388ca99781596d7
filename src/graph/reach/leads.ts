import { CONFIDENCES } from "../model";
import { NO_GATE, TIMING_MASK } from "../store";
import { END, type Network } from "./network";
import { PHASES, PHASES_BEFORE } from "./phases";
import { Ring } from "./ring";
import { countBits, gateSlot, type Spread } from "./spread";

const WEAKEST = CONFIDENCES.length - 1;

/** How a search keeps to what the roots of a spread reach. */
export interface Bounds {
  spread: Spread;
  /** By level: the bits that cross such an edge. */
  allowed: number[];
  /**
   * A root needs both the source of an edge and its gate, so a bit for which the level does not matter may go on from
   * either. It takes the gate, unless this many times as many roots reach that as reach the source.
   */
  gateBias: number;
}

/**
 * Pushes the bits of some states backward, and returns them by state. A root that gets no bit has no way to those states.
 *
 * Without bounds, a bit crosses no gate.
 */
export function leadsTo(network: Network, ends: [state: number, bits: number][], bounds?: Bounds): Int32Array {
  const allowed = Int32Array.from(bounds?.allowed ?? CONFIDENCES.map(() => -1));
  const search = new Leads(network, bounds?.spread, allowed, bounds?.gateBias ?? 0);
  for (const [state, bits] of ends) search.add(state, bits);
  return search.settle();
}

/** Methods, unlike closures, stay compiled from one search to the next. */
class Leads {
  private readonly leads: Int32Array;
  private readonly isWaiting: Uint8Array;
  private readonly waiting: Ring;

  constructor(
    private readonly network: Network,
    private readonly spread: Spread | undefined,
    private readonly allowed: Int32Array,
    private readonly gateBias: number,
  ) {
    const states = network.graph.size * PHASES;
    this.leads = new Int32Array(states);
    this.isWaiting = new Uint8Array(states);
    this.waiting = new Ring(states);
  }

  add(state: number, bits: number): void {
    const { leads, isWaiting } = this;
    if ((bits & ~leads[state]!) === 0) return;
    leads[state]! |= bits;
    if (!isWaiting[state]) this.waiting.push(state);
    isWaiting[state] = 1;
  }

  settle(): Int32Array {
    const { waiting, leads } = this;
    while (waiting.head !== waiting.tail) this.goBack(waiting.shift());
    return leads;
  }

  private goBack(state: number): void {
    const { network, leads, spread, allowed } = this;
    const { from, gate, traits, firstIn, nextIn } = network;
    this.isWaiting[state] = 0;
    for (let edge = firstIn[state >> 2]!; edge !== END; edge = nextIn[edge]!) {
      const before = PHASES_BEFORE[((traits[edge]! & TIMING_MASK) << PHASES) | (1 << (state & 3))]!;
      for (let phase = 0; phase < PHASES; phase++) {
        if (!(before & (1 << phase))) continue;
        const source = from[edge]! * PHASES + phase;
        const bits = leads[state]! & (spread ? spread.bits[source]! : -1);
        if ((bits & ~leads[source]!) === 0) continue;
        if (gate[edge]! <= NO_GATE) this.add(source, bits & allowed[network.levelOf(edge)]!);
        else if (spread) this.addGated(edge, source, bits, spread);
      }
    }
  }

  private addGated(edge: number, source: number, bits: number, { open, bits: reached }: Spread): void {
    const { network, allowed } = this;
    const gate = network.gate[edge]!;
    const opened = open[gateSlot(gate, source & 3)]!;
    const passing = bits & opened;
    if (passing === 0) return;
    const turning = countBits(opened) < countBits(reached[source]!) * this.gateBias ? passing & allowed[WEAKEST]! : 0;
    if (turning !== passing) this.add(source, passing & ~turning & allowed[network.levelOf(edge)]!);
    for (let state = gate * PHASES, end = state + PHASES; turning !== 0 && state < end; state++)
      this.add(state, turning & reached[state]!);
  }
}
