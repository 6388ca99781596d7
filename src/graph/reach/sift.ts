import { inChunks } from "../../base/collections";
import { CONFIDENCES } from "../model";
import { leadsTo } from "./leads";
import type { Network } from "./network";
import { PHASES, USING } from "./phases";
import { BLOCK, type Spread } from "./spread";

/** Each round takes groups at least this many times smaller. */
const FINER = 5;
/** With smaller groups, a round costs more than the blocks that it spares. */
const SMALLEST = 6;
/** A round that keeps more of the roots than this is the last. */
const LITTLE_USE = 0.9;

export interface Sifting {
  network: Network;
  targets: number[];
  spread: Spread;
  /** The level that a root's way must be below to be of interest. */
  toBeat: (root: number) => number;
}

/**
 * Leaves out roots that have no way to a target, or no better one than they have. Neighbours are taken in groups that
 * open gates for one another, so where a gate is shut for a whole group, one bit rules them all out.
 */
export function sift(roots: number[], sifting: Sifting, deadline: number): number[] {
  let left = roots;
  for (let size = Math.ceil(left.length / BLOCK); size >= SMALLEST && performance.now() <= deadline; ) {
    const before = left.length;
    left = inChunks(left, size * BLOCK).flatMap((chunk) => possibleAmong(chunk, size, sifting));
    if (left.length > before * LITTLE_USE) break;
    size = Math.min(Math.floor(size / FINER), Math.ceil(left.length / BLOCK));
  }
  return left;
}

function possibleAmong(roots: number[], size: number, { network, targets, spread, toBeat }: Sifting): number[] {
  const bitOf = (index: number): number => 1 << Math.floor(index / size);
  spread.run(roots, bitOf);
  const allowed = CONFIDENCES.map(() => 0);
  roots.forEach((root, index) => {
    for (let level = toBeat(root) - 1; level >= 0; level--) allowed[level]! |= bitOf(index);
  });
  const ends = targets.flatMap((target) => Array.from({ length: PHASES }, (_, phase) => target * PHASES + phase));
  const leads = leadsTo(
    network,
    ends.map((state) => [state, spread.bits[state]!]),
    spread,
    allowed,
  );
  return roots.filter((root, index) => leads[root * PHASES + USING]! & bitOf(index));
}
