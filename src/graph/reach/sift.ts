import { inChunks } from "../../base/collections";
import { CONFIDENCES } from "../model";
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
/** Narrowing the network costs about as much as two blocks in the whole of it. */
const WORTH_NARROWING = 2 * BLOCK;

export interface Sifting {
  targets: number[];
  /** The level that a root's way must be below to be of interest. */
  toBeat: (root: number) => number;
  deadline: number;
}

/**
 * Leaves out roots that have no way to a target, or no better one than they have. Neighbours are taken in groups that
 * open gates for one another, so where a gate is shut for a whole group, one bit rules them all out. The spread that it
 * returns is one of a network that holds all that matters to the roots that are left.
 */
export function sift(network: Network, roots: number[], sifting: Sifting): { left: number[]; spread: Spread } {
  const whole = new Spread(network);
  if (roots.length <= BLOCK) return { left: roots, spread: whole };
  let size = Math.ceil(roots.length / BLOCK);
  const { possible, groups } = possibleAmong(roots, size, whole, sifting);
  if (possible.length <= WORTH_NARROWING) return { left: possible, spread: whole };

  const spread = new Spread(narrowed(network, whole, groups, sifting.targets));
  let left = possible;
  for (let before = roots.length; left.length <= before * LITTLE_USE && performance.now() <= sifting.deadline; ) {
    before = left.length;
    size = Math.min(Math.floor(size / FINER), Math.ceil(left.length / BLOCK));
    if (size < SMALLEST) break;
    left = inChunks(left, size * BLOCK).flatMap((chunk) => possibleAmong(chunk, size, spread, sifting).possible);
  }
  return { left, spread };
}

/** `groups` are the bits of those that are possible. */
function possibleAmong(
  roots: number[],
  size: number,
  spread: Spread,
  { targets, toBeat }: Sifting,
): { possible: number[]; groups: number } {
  const bitOf = (index: number): number => 1 << Math.floor(index / size);
  spread.run(roots, bitOf);
  const allowed = CONFIDENCES.map(() => 0);
  roots.forEach((root, index) => {
    for (let level = toBeat(root) - 1; level >= 0; level--) allowed[level]! |= bitOf(index);
  });
  const ends = targets.flatMap((target) => Array.from({ length: PHASES }, (_, phase) => target * PHASES + phase));
  const leads = leadsTo(
    spread.network,
    ends.map((state) => [state, spread.bits[state]!]),
    spread,
    allowed,
  );
  const bits = roots.map((root, index) => leads[root * PHASES + USING]! & bitOf(index));
  return { possible: roots.filter((_, index) => bits[index]), groups: bits.reduce((all, bit) => all | bit, 0) };
}
