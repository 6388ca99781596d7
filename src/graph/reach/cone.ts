import { ANY_SOURCE } from "../keys";
import { HEARSAY } from "../model";
import { mirrored, NO_GATE, TIMING_MASK } from "../store";
import { END, type Network } from "./network";
import { ALL_PHASES, PHASES, PHASES_BEFORE, USING } from "./phases";

const USING_BIT = 1 << USING;

/** For each node, the phases in which it could lead to a target if every gate were open. */
export function coneOf(network: Network, targets: Iterable<number>): Uint8Array {
  return searchBack(network, targets, false);
}

/** The cone, and all that could open a gate in it. No other state can affect which roots reach the targets. */
export function coneWithGates(network: Network, targets: Iterable<number>): Uint8Array {
  return searchBack(network, targets, true);
}

export function isInCone(cone: Uint8Array, root: number): boolean {
  return (cone[root]! & USING_BIT) !== 0;
}

function searchBack(network: Network, targets: Iterable<number>, withGates: boolean): Uint8Array {
  const { from, gate, traits, firstIn, nextIn } = network;
  const cone = new Uint8Array(firstIn.length);
  const pending = [...targets];
  for (const target of pending) cone[target] = ALL_PHASES;
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    const phases = cone[node]!;
    for (let edge = firstIn[node]!; edge !== END; edge = nextIn[edge]!) {
      const source = from[edge]!;
      const before = PHASES_BEFORE[((traits[edge]! & TIMING_MASK) << PHASES) | phases]!;
      if (before & ~cone[source]!) {
        cone[source]! |= before;
        pending.push(source);
      }
      if (withGates && before && gate[edge]! > NO_GATE && cone[gate[edge]!] !== ALL_PHASES) {
        cone[gate[edge]!] = ALL_PHASES;
        pending.push(gate[edge]!);
      }
    }
  }
  return cone;
}

/**
 * Whether some node that could lead to a target passes a test, ignoring gates and timing. `firmly` leaves out
 * conditional edges, and goes from a gated edge to its gate: a method is used by whoever has its class, and not by every
 * caller of its name. Nor does the search take the edges that it `avoids`.
 */
export function hasUser(
  network: Network,
  targets: number[],
  accepts: (node: number) => boolean,
  firmly = false,
  avoids?: (edge: number, user: number) => boolean,
): boolean {
  const { gate } = network;
  const seen = new Set([...targets, network.graph.find(ANY_SOURCE)]);
  const hearsay = mirrored(network.graph.find(HEARSAY.unless));
  const pending = [...targets];
  // Depth first, since tests are at the far ends.
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (accepts(node)) return true;
    for (let edge = network.firstIn[node]!; edge !== END; edge = network.nextIn[edge]!) {
      if (gate[edge]! < NO_GATE && (firmly || gate[edge] === hearsay)) continue;
      const user = firmly && gate[edge]! > NO_GATE ? gate[edge]! : network.from[edge]!;
      if (avoids?.(edge, user)) continue;
      if (!seen.has(user)) pending.push(user);
      seen.add(user);
    }
  }
  return false;
}

/** By node: whether `hasUser` finds one of the roots from it. One pass answers for all the files of a large change. */
export function usedBy(network: Network, roots: number[]): Uint8Array {
  const { graph, gate, to } = network;
  const anySource = graph.find(ANY_SOURCE);
  const hearsay = mirrored(graph.find(HEARSAY.unless));
  const isUsed = new Uint8Array(graph.size);
  const pending = [...roots];
  for (const root of roots) isUsed[root] = 1;
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    for (const edge of node === anySource ? [] : network.edgesFrom(node)) {
      if ((gate[edge]! < NO_GATE && gate[edge] === hearsay) || isUsed[to[edge]!]) continue;
      isUsed[to[edge]!] = 1;
      pending.push(to[edge]!);
    }
  }
  return isUsed;
}
