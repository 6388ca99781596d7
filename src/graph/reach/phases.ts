import { TIMINGS, type Timing } from "../model";

/**
 * A walk is in one of four phases, and a state is a node in a phase. In the first three a module is loading, and they
 * differ in how many stored references count as called: none, one, or all. In the last, a test uses the node.
 */
export const PHASES = 4;
const LOADING = 0;
const OPENED = 1;
const UNWRAPPED = 2;
export const USING = 3;
export const ALL_PHASES = 2 ** PHASES - 1;
const STOP = -1;

const TRANSITIONS: Record<Timing, number[]> = {
  runs: [LOADING, OPENED, UNWRAPPED, USING],
  stored: [STOP, LOADING, UNWRAPPED, USING],
  opens: [OPENED, OPENED, UNWRAPPED, USING],
  unwraps: [UNWRAPPED, UNWRAPPED, UNWRAPPED, USING],
  escapes: [USING, USING, USING, USING],
  loads: [LOADING, LOADING, LOADING, LOADING],
  never: [STOP, STOP, STOP, STOP],
};

/** `NEXT_PHASE[timing * PHASES + phase]` is the phase after an edge, or negative if the edge is not followed. */
export const NEXT_PHASE = Int8Array.from(TIMINGS.flatMap((timing) => TRANSITIONS[timing]));

/** `PHASES_BEFORE[timing << PHASES | phases]` are the phases from which an edge leads into any of the given ones. */
export const PHASES_BEFORE = Uint8Array.from({ length: TIMINGS.length << PHASES }, (_, index) =>
  TRANSITIONS[TIMINGS[index >> PHASES]!].reduce(
    (before, next, phase) => (next !== STOP && index & ALL_PHASES & (1 << next) ? before | (1 << phase) : before),
    0,
  ),
);
