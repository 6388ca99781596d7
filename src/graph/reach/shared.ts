import { leadsTo } from "./leads";
import { PHASES, USING } from "./phases";
import { BLOCK, countBits, type Spread } from "./spread";

/** Finding out what roots share costs about as much as three blocks. */
const WORTH_SHARING = 12 * BLOCK;
/** A state is shared if that keeps this much of a party together. */
const KEPT = 0.8;

/** Roots, and states that every one of them reaches. */
export interface Party {
  roots: number[];
  states: number[];
}

/**
 * Sorts roots by what they have in common: the suite's set-up, a conftest, a harness, the library's barrel. Most of what
 * a test reaches lies behind those, and need not be worked out for each block again. It overwrites the spread.
 */
export function partiesOf(roots: number[], spread: Spread): Party[] {
  if (roots.length < WORTH_SHARING) return [{ roots, states: [] }];
  const doors = doorsOf(roots, spread);
  const leads = leadsTo(
    spread.network,
    doors.map((state, index) => [state, 1 << index]),
  );
  const parties: Party[] = [];
  let rest = roots;
  for (;;) {
    const party: Party = { roots: rest, states: [] };
    for (const [index, state] of doors.entries()) {
      const holders = party.roots.filter((root) => leads[root * PHASES + USING]! & (1 << index));
      if (holders.length <= BLOCK || (party.states.length > 0 && holders.length < party.roots.length * KEPT)) continue;
      party.roots = holders;
      party.states.push(state);
    }
    parties.push(party);
    if (party.roots.length === rest.length) return parties;
    const taken = new Set(party.roots);
    rest = rest.filter((root) => !taken.has(root));
  }
}

/** The states that many of a sample of the roots reach and that have the most behind them, the largest first. */
function doorsOf(roots: number[], spread: Spread): number[] {
  const sample = Array.from(
    { length: BLOCK },
    (_, index) => roots[Math.floor(((index + 0.5) * roots.length) / BLOCK)]!,
  );
  spread.share([]);
  spread.run(sample, (index) => 1 << index);
  const byCount = Array.from({ length: BLOCK + 1 }, (): number[] => []);
  for (const state of spread.reached()) byCount[countBits(spread.bits[state]!)]!.push(state);
  spread.share([]);
  const doors: { state: number; behind: number }[] = [];
  for (const states of byCount.slice(BLOCK / 4).reverse()) {
    for (const state of states) if (spread.bits[state] === 0) doors.push({ state, behind: spread.shareAlso(state) });
  }
  doors.sort((one, other) => other.behind - one.behind);
  return doors.slice(0, BLOCK).map(({ state }) => state);
}
