import { clock } from "../../base/clock";
import { groupBy, inChunks } from "../../base/collections";
import { CONFIDENCES } from "../model";
import { overviewOf } from "./groundwork";
import { leadsTo } from "./leads";
import { narrowed } from "./narrow";
import type { Network } from "./network";
import { PHASES, USING } from "./phases";
import { BLOCK, Spread } from "./spread";

/** How many times smaller the groups get from round to round. */
const FINER = 5;
/** With smaller groups, a round costs more than the blocks that it spares. */
const SMALLEST = 6;
/** A round that keeps more of the roots than this is the last. */
const LITTLE_USE = 0.9;
/** Following every gate back, or narrowing the network, costs about as much as two blocks in the whole of it. */
const FEW = 2 * BLOCK;

/** Two values of `gateBias`. Each finds every root that has a way, and they err about different ones. */
const RARER_GATES = 2;
const ALL_GATES = BLOCK + 1;

export interface Sifting {
  targets: number[];
  /** The level that a root's way must be below to be of interest. */
  toBeat: (root: number) => number;
  deadline: number;
}

/**
 * Leaves out roots that have no way to a target, or no better one than they have. Neighbours are taken in groups that
 * open gates for one another, so where a gate is shut for a whole group, one bit rules them all out. If any are left, it
 * returns a spread of a network that holds all that matters to them.
 */
export function sift(network: Network, roots: number[], sifting: Sifting): { left: number[]; spread?: Spread } {
  if (roots.length === 0) return { left: [] };
  const overview = overviewOf(network, roots);
  const groupOf = (root: number): number => {
    const groups = overview.bits[root * PHASES + USING]!;
    return groups & -groups;
  };
  let left = [...groupBy(roots, sifting.toBeat).values()].flatMap((alike) => {
    const possible = possibleAmong(alike, alike.map(groupOf), overview, sifting, RARER_GATES);
    if (possible.length <= FEW) return possible;
    return possibleAmong(possible, possible.map(groupOf), overview, sifting, ALL_GATES);
  });
  if (left.length === 0) return { left };
  if (left.length <= FEW) return { left, spread: new Spread(network) };

  const groups = left.reduce((all, root) => all | groupOf(root), 0);
  const spread = new Spread(narrowed(network, overview, groups, sifting.targets));
  let size = Math.ceil(roots.length / BLOCK);
  for (let before = roots.length; left.length <= before * LITTLE_USE && clock() <= sifting.deadline; ) {
    before = left.length;
    size = Math.min(Math.floor(size / FINER), Math.ceil(left.length / BLOCK));
    if (size < SMALLEST) break;
    left = inChunks(left, size * BLOCK).flatMap((chunk) => {
      const bits = chunk.map((_, index) => 1 << Math.floor(index / size));
      spread.run(chunk, (index) => bits[index]!);
      return possibleAmong(chunk, bits, spread, sifting, RARER_GATES);
    });
  }
  return { left, spread };
}

/** `bits` are the roots' own in the spread. */
function possibleAmong(
  roots: number[],
  bits: number[],
  spread: Spread,
  { targets, toBeat }: Sifting,
  gateBias: number,
): number[] {
  const allowed = CONFIDENCES.map(() => 0);
  roots.forEach((root, index) => {
    for (let level = toBeat(root) - 1; level >= 0; level--) allowed[level]! |= bits[index]!;
  });
  const ends = targets.flatMap((target) => Array.from({ length: PHASES }, (_, phase) => target * PHASES + phase));
  const leads = leadsTo(
    spread.network,
    ends.map((state) => [state, spread.bits[state]!]),
    { spread, allowed, gateBias },
  );
  return roots.filter((root, index) => leads[root * PHASES + USING]! & bits[index]!);
}
