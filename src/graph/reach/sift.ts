import { inChunks } from "../../base/collections";
import { leadsTo } from "./leads";
import type { Network } from "./network";
import { PHASES, USING } from "./phases";
import { BLOCK, type Spread } from "./spread";

/** Each round takes groups at least this many times smaller. */
const FINER = 5;
/** A round that keeps more of the roots than this is the last. */
const LITTLE_USE = 0.9;

/**
 * Leaves out roots that cannot reach a target. Neighbours are taken in groups that open gates for one another, so where a
 * gate is shut for a whole group, one bit rules them all out.
 */
export function sift(network: Network, roots: number[], targets: number[], spread: Spread, deadline: number): number[] {
  const ends = targets.flatMap((target) => Array.from({ length: PHASES }, (_, phase) => target * PHASES + phase));
  const possibleAmong = (chunk: number[], size: number): number[] => {
    const bitOf = (index: number): number => 1 << Math.floor(index / size);
    spread.run(chunk, bitOf);
    const leads = leadsTo(
      network,
      ends.map((state) => [state, spread.bits[state]!]),
      spread,
    );
    return chunk.filter((root, index) => leads[root * PHASES + USING]! & bitOf(index));
  };
  let left = roots;
  for (let size = Math.ceil(left.length / BLOCK); size > 1 && performance.now() <= deadline; ) {
    const before = left.length;
    left = inChunks(left, size * BLOCK).flatMap((chunk) => possibleAmong(chunk, size));
    if (left.length > before * LITTLE_USE) break;
    size = Math.min(Math.floor(size / FINER), Math.ceil(left.length / BLOCK));
  }
  return left;
}
