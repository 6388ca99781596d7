import { derived } from "../../base/collections";
import { lengthened } from "../cache/int-list";
import type { Graph } from "../graph";
import { mentionsIn } from "./mentions";
import { Network } from "./network";
import { PHASES, USING } from "./phases";
import { BLOCK, Spread } from "./spread";

export const GROUNDWORK_COLUMNS = [
  "firstIn",
  "firstPlain",
  "firstGuarded",
  "firstGated",
  "nextIn",
  "nextOut",
  "nextGated",
  "mentions",
  "vetoes",
  "bits",
  "open",
] as const;

/**
 * The part of every search that the base alone decides, which is kept in the index: its network, and what each of 32
 * groups of its tests reaches. `room` integers after each column are free for the one graph that extends it.
 */
export type Groundwork = Record<(typeof GROUNDWORK_COLUMNS)[number], Int32Array> & { kinds: Uint8Array; room: number };

export function layGroundwork(base: Graph): Groundwork {
  const mentions = mentionsIn(base);
  const network = new Network(base, { mentions });
  const { firstIn, firstPlain, firstGuarded, firstGated, nextIn, nextOut, nextGated } = network;
  const { bits, open } = spreadGroups(network);
  return {
    ...{ firstIn, firstPlain, firstGuarded, firstGated, nextIn, nextOut, nextGated, bits, open },
    mentions: mentions.before,
    vetoes: Int32Array.from(network.vetoes),
    kinds: base.kinds,
    room: 0,
  };
}

/**
 * What groups of neighbouring tests and entry points reach, with the given roots among them. The members of a group open
 * gates for one another, so a root reaches no more than any group that reaches it.
 */
export function overviewOf(network: Network, roots: number[]): Spread {
  const spread = groupsIn(network);
  let neighbour = 1;
  for (const root of roots) {
    const groups = spread.bits[root * PHASES + USING]!;
    if (groups === 0) spread.enter(root * PHASES + USING, neighbour);
    else neighbour = groups & -groups;
  }
  spread.settle();
  return spread;
}

const groupsIn = derived((network: Network): Spread => {
  const { graph, groundwork } = network;
  if (!groundwork) return spreadGroups(network);
  const bits = lengthened(groundwork.bits, groundwork.room, graph.size * PHASES);
  const open = lengthened(groundwork.open, groundwork.room, graph.size * 2);
  const spread = new Spread(network, undefined, { bits, open });
  spread.followFrom(groundwork.nextIn.length);
  return spread;
});

function spreadGroups(network: Network): Spread {
  const roots = [...network.graph.nodesOfKind("test"), ...network.graph.nodesOfKind("entry")];
  const size = Math.ceil(roots.length / BLOCK);
  const spread = new Spread(network);
  spread.run(roots, (index) => 1 << Math.floor(index / size));
  return spread;
}
