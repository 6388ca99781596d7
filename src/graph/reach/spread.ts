import { NODE_KINDS } from "../model";
import { NO_GATE, TIMING_MASK } from "../store";
import { END, type Network } from "./network";
import { ALL_PHASES, NEXT_PHASE, PHASES, USING } from "./phases";

const LOAD = NODE_KINDS.indexOf("load");

/** Pushes one bit for each of up to 32 roots forward through the graph, until no gate opens any more. */
export class Spread {
  /** By state: the roots that reach it. */
  readonly bits: Int32Array;
  /** By node, for loading and for using: the roots for which it is open as a gate. */
  readonly open: Int32Array;
  private readonly queued: Uint8Array;
  private queue: number[] = [];
  private opened: number[] = [];

  /** `relevant` holds, by node, the phases that are worth entering: all of them, unless given. */
  constructor(
    private readonly network: Network,
    private readonly relevant: Uint8Array = new Uint8Array(network.graph.size).fill(ALL_PHASES),
  ) {
    this.bits = new Int32Array(relevant.length * PHASES);
    this.open = new Int32Array(relevant.length * 2);
    this.queued = new Uint8Array(relevant.length * PHASES);
  }

  /** Takes states, and all that they lead to, as reached by every root of the runs that follow. */
  share(states: number[]): void {
    this.bits.fill(0);
    this.open.fill(0);
    this.queue = [];
    for (const state of states) this.enter(state, -1);
    this.settle();
    this.queue = [];
    this.opened = [];
  }

  /** Forgets the last run. Each root gets the bits that `bitsOf` gives for its index. */
  run(roots: number[], bitsOf: (index: number) => number): void {
    for (const state of this.queue) this.bits[state] = 0;
    for (const slot of this.opened) this.open[slot] = 0;
    this.queue = [];
    this.opened = [];
    for (const [index, root] of roots.entries()) this.enter(root * PHASES + USING, bitsOf(index));
    this.settle();
  }

  private settle(): void {
    const { bits, open, queued, queue } = this;
    const { gate, firstOut, nextOut } = this.network;
    for (let head = 0; head < queue.length; head++) {
      const state = queue[head]!;
      const node = state >> 2;
      const phase = state & 3;
      const carried = bits[state]!;
      queued[state] = 0;
      for (let edge = firstOut[node]!; edge !== END; edge = nextOut[edge]!) {
        const passing = gate[edge] === NO_GATE ? carried : carried & open[gateSlot(gate[edge]!, phase)]!;
        if (passing !== 0) this.cross(edge, phase, passing);
      }
      if (this.network.firstGated[node] === END) continue;
      // That a module is loaded holds in every phase.
      const isLoad = this.network.graph.kinds[node] === LOAD;
      if (isLoad || phase === USING) this.openGate(node, USING, PHASES, carried);
      if (isLoad || phase !== USING) this.openGate(node, 0, USING, carried);
    }
  }

  /** The roots that reach a node, in any phase. */
  reaching(node: number): number {
    const { bits } = this;
    return bits[node * PHASES]! | bits[node * PHASES + 1]! | bits[node * PHASES + 2]! | bits[node * PHASES + 3]!;
  }

  private openGate(node: number, firstPhase: number, endPhase: number, carried: number): void {
    const { from, firstGated, nextGated } = this.network;
    const slot = gateSlot(node, firstPhase);
    const opened = carried & ~this.open[slot]!;
    if (opened === 0) return;
    this.open[slot]! |= opened;
    this.opened.push(slot);
    for (let edge = firstGated[node]!; edge !== END; edge = nextGated[edge]!) {
      for (let phase = firstPhase; phase < endPhase; phase++) {
        const passing = this.bits[from[edge]! * PHASES + phase]! & opened;
        if (passing !== 0) this.cross(edge, phase, passing);
      }
    }
  }

  private cross(edge: number, phase: number, passing: number): void {
    const next = NEXT_PHASE[(this.network.traits[edge]! & TIMING_MASK) * PHASES + phase]!;
    const target = this.network.to[edge]!;
    if (next >= 0 && this.relevant[target]! & (1 << next)) this.enter(target * PHASES + next, passing);
  }

  private enter(state: number, passing: number): void {
    if ((passing & ~this.bits[state]!) === 0) return;
    this.bits[state]! |= passing;
    if (this.queued[state]) return;
    this.queued[state] = 1;
    this.queue.push(state);
  }
}

/** An object that exists while a module loads need not be in a test's hands, nor the other way round. */
export function gateSlot(gate: number, phase: number): number {
  return gate * 2 + (phase === USING ? 1 : 0);
}
