import { NODE_KINDS } from "../model";
import { NO_GATE, TIMING_MASK } from "../store";
import { END, type Network } from "./network";
import { NEXT_PHASE, PHASES, USING } from "./phases";

const LOAD = NODE_KINDS.indexOf("load");
const HOPS = 3;
/** Past this many states, looking further for each root would cost more than it saves. */
const MOST_NEAR = 96;

/**
 * States that every one of the roots reaches within a few hops: the suite's set-up, a conftest, the library's barrel.
 * Most of what a test reaches lies behind them, and need not be worked out for each block again.
 */
export function sharedStates(network: Network, roots: number[]): number[] {
  const stamps = new Int32Array(network.firstOut.length * PHASES).fill(-1);
  let shared: number[] | undefined;
  for (const root of roots) {
    const near = stampNear(network, root, stamps);
    shared = shared?.filter((state) => stamps[state] === root) ?? near;
    if (shared.length === 0) break;
  }
  return shared ?? [];
}

function stampNear(network: Network, root: number, stamps: Int32Array): number[] {
  const { to, gate, traits, firstOut, nextOut, graph } = network;
  const near = [root * PHASES + USING];
  for (let hop = 0, head = 0; hop < HOPS; hop++) {
    for (const end = near.length; head < end && near.length < MOST_NEAR; head++) {
      const state = near[head]!;
      const kind = graph.kinds[state >> 2];
      if (hop > 0 && kind !== 0 && kind !== LOAD) continue;
      for (let edge = firstOut[state >> 2]!; edge !== END && near.length < MOST_NEAR; edge = nextOut[edge]!) {
        const phase = NEXT_PHASE[(traits[edge]! & TIMING_MASK) * PHASES + (state & 3)]!;
        const next = to[edge]! * PHASES + phase;
        if (phase < 0 || gate[edge] !== NO_GATE || stamps[next] === root) continue;
        stamps[next] = root;
        near.push(next);
      }
    }
  }
  return near.slice(1);
}
