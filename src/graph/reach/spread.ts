import { NODE_KINDS } from "../model";
import { NO_GATE, TIMING_MASK } from "../store";
import { END, type Network } from "./network";
import { ALL_PHASES, NEXT_PHASE, PHASES, USING } from "./phases";
import { Ring } from "./ring";

/** How many roots go through the graph together: the bits of an integer. */
export const BLOCK = 32;
const LOAD = NODE_KINDS.indexOf("load");
const WAITING = 1;
const TOUCHED = 2;

export interface Reached {
  /** By state: the roots that reach it. */
  bits: Int32Array;
  /** By node, for loading and for using: the roots for which it is open as a gate. */
  open: Int32Array;
}

/**
 * Pushes one bit for each of up to 32 roots forward through the graph, until no gate opens any more. Gated edges are
 * many and mostly shut, so they wait until the plain ones have brought together all the bits that they can.
 */
export class Spread implements Reached {
  readonly bits: Int32Array;
  readonly open: Int32Array;
  /** By state: 0, `WAITING` or `TOUCHED`. */
  private readonly marks: Uint8Array;
  private readonly plain: Ring;
  /** The states that have got bits since gates were last looked at, and those bits. */
  private readonly gated: Ring;
  private readonly unseen: Int32Array;
  /** The states that this run has changed. */
  private readonly touched: Int32Array;
  private touchedCount = 0;
  private opened: number[] = [];

  /** `relevant` holds, by node, the phases that are worth entering: all of them, unless given. */
  constructor(
    readonly network: Network,
    private readonly relevant: Uint8Array = new Uint8Array(network.graph.size).fill(ALL_PHASES),
    known?: Reached,
  ) {
    const states = relevant.length * PHASES;
    this.bits = known?.bits ?? new Int32Array(states);
    this.open = known?.open ?? new Int32Array(relevant.length * 2);
    this.marks = new Uint8Array(states);
    this.plain = new Ring(states);
    this.gated = new Ring(states);
    this.unseen = new Int32Array(states);
    this.touched = new Int32Array(states);
  }

  /** Takes states, and all that they lead to, as reached by every root of the runs that follow. */
  share(states: number[]): void {
    this.bits.fill(0);
    this.open.fill(0);
    this.marks.fill(0);
    this.touchedCount = 0;
    for (const state of states) this.shareAlso(state);
    this.opened = [];
  }

  /** Adds to what is shared, before any run. Returns how many states that adds. */
  shareAlso(state: number): number {
    this.enter(state, -1);
    this.settle();
    const added = this.touchedCount;
    this.touchedCount = 0;
    this.opened = [];
    return added;
  }

  /** Forgets the last run. Each root gets the bits that `bitsOf` gives for its index. */
  run(roots: number[], bitsOf: (index: number) => number): void {
    this.forget();
    roots.forEach((root, index) => {
      this.enter(root * PHASES + USING, bitsOf(index));
    });
    this.settle();
  }

  /** Takes what is known, which the edges before `first` account for, over the later ones too. */
  followFrom(first: number): void {
    const { from, gate } = this.network;
    const ends = new Set<number>();
    for (let edge = first; edge < from.length; edge++) {
      ends.add(from[edge]!);
      if (gate[edge]! > NO_GATE) ends.add(gate[edge]!);
    }
    for (const node of ends) {
      for (let state = node * PHASES; state < (node + 1) * PHASES; state++) {
        const carried = this.bits[state]!;
        this.bits[state] = 0;
        this.enter(state, carried);
      }
    }
    this.settle();
  }

  /** The roots that reach a node, in any phase. */
  reaching(node: number): number {
    const { bits } = this;
    return bits[node * PHASES]! | bits[node * PHASES + 1]! | bits[node * PHASES + 2]! | bits[node * PHASES + 3]!;
  }

  /** The states that the last run reached beyond what is shared, the first reached first. */
  reached(): Int32Array {
    return this.touched.slice(0, this.touchedCount);
  }

  private forget(): void {
    const { bits, marks, touched, touchedCount } = this;
    for (let index = 0; index < touchedCount; index++) {
      bits[touched[index]!] = 0;
      marks[touched[index]!] = 0;
    }
    for (const slot of this.opened) this.open[slot] = 0;
    this.touchedCount = 0;
    this.opened = [];
  }

  /** Follows all that was entered to its end. */
  settle(): void {
    const { plain, gated } = this;
    while (plain.head !== plain.tail || gated.head !== gated.tail) {
      while (plain.head !== plain.tail) this.followPlain(plain.shift());
      for (const end = gated.tail; gated.head !== end; ) this.followGated(gated.shift());
    }
  }

  private followPlain(state: number): void {
    const { bits, relevant } = this;
    const { to, traits, firstPlain, nextOut } = this.network;
    const carried = bits[state]!;
    const phase = state & 3;
    this.marks[state] = TOUCHED;
    for (let edge = firstPlain[state >> 2]!; edge !== END; edge = nextOut[edge]!) {
      const next = NEXT_PHASE[((traits[edge]! & TIMING_MASK) << 2) | phase]!;
      const target = to[edge]!;
      if (next >= 0 && (carried & ~bits[(target << 2) | next]!) !== 0 && relevant[target]! & (1 << next))
        this.enter((target << 2) | next, carried);
    }
  }

  private followGated(state: number): void {
    const { open } = this;
    const { gate, firstGuarded, nextOut, firstGated } = this.network;
    const node = state >> 2;
    const phase = state & 3;
    const carried = this.unseen[state]!;
    const side = phase === USING ? 1 : 0;
    this.unseen[state] = 0;
    for (let edge = firstGuarded[node]!; edge !== END; edge = nextOut[edge]!) {
      const passing = carried & open[gate[edge]! * 2 + side]!;
      if (passing !== 0) this.cross(edge, phase, passing);
    }
    if (firstGated[node] === END) return;
    // That a module is loaded holds in every phase.
    const isLoad = this.network.graph.kinds[node] === LOAD;
    if (isLoad || phase === USING) this.openGate(node, USING, PHASES, carried);
    if (isLoad || phase !== USING) this.openGate(node, 0, USING, carried);
  }

  private openGate(node: number, firstPhase: number, endPhase: number, carried: number): void {
    const { bits } = this;
    const { from, firstGated, nextGated } = this.network;
    const slot = gateSlot(node, firstPhase);
    const opened = carried & ~this.open[slot]!;
    if (opened === 0) return;
    if (this.open[slot] === 0) this.opened.push(slot);
    this.open[slot]! |= opened;
    for (let edge = firstGated[node]!; edge !== END; edge = nextGated[edge]!) {
      for (let phase = firstPhase; phase < endPhase; phase++) {
        const passing = bits[(from[edge]! << 2) | phase]! & opened;
        if (passing !== 0) this.cross(edge, phase, passing);
      }
    }
  }

  private cross(edge: number, phase: number, passing: number): void {
    const next = NEXT_PHASE[((this.network.traits[edge]! & TIMING_MASK) << 2) | phase]!;
    const target = this.network.to[edge]!;
    if (next >= 0 && this.relevant[target]! & (1 << next)) this.enter((target << 2) | next, passing);
  }

  enter(state: number, passing: number): void {
    const { bits, marks, unseen, network } = this;
    const fresh = passing & ~bits[state]!;
    if (fresh === 0) return;
    bits[state]! |= fresh;
    if (marks[state] === 0) this.touched[this.touchedCount++] = state;
    if (network.firstPlain[state >> 2] === END) marks[state] = TOUCHED;
    else if (marks[state] !== WAITING) {
      this.plain.push(state);
      marks[state] = WAITING;
    }
    if (network.firstGuarded[state >> 2] === END && network.firstGated[state >> 2] === END) return;
    if (unseen[state] === 0) this.gated.push(state);
    unseen[state]! |= fresh;
  }
}

/** An object that exists while a module loads need not be in a test's hands, nor the other way round. */
export function gateSlot(gate: number, phase: number): number {
  return gate * 2 + (phase === USING ? 1 : 0);
}

export function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
