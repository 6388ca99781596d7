import type { Analysis } from "../analysis/analyse";
import { groupBy, sumOf, uniqueBy } from "../base/collections";
import type { Reason } from "../changes/reason";
import { hasUser } from "../graph/reach/cone";
import { networkOf } from "../graph/reach/network";
import { VERIFY_MANUALLY } from "../report/confidence";
import { directUsers } from "../report/users";
import type { Selection } from "../selection/model";
import { selectTests } from "../selection/select";
import { type ResolvedEntry, resolveEntries } from "./entries";
import { footprints } from "./footprint";
import {
  blockingProblems,
  describeEntry,
  driftOf,
  type EntryNote,
  isDrifted,
  noteOf,
  registryWarnings,
  unresolvedJourneys,
} from "./problems";
import { compareIds, type Journey, type Registry } from "./registry";

export interface RankedJourney {
  id: string;
  name: string;
  entries_hit: number;
  /** How many symbols use the entries that were hit. */
  rank: number;
  confidence: number;
  verify_manually: boolean;
  /** The changed symbol or file that it reaches most surely. */
  origin?: string;
  /** Why it is listed although it reaches no change. */
  reason?: string;
}

interface Common {
  base: string | null;
  head: string;
  warnings: string[];
  unresolved_journeys: string[];
  entry_drift: (EntryNote & { reason: string })[];
  entries_unchecked: EntryNote[];
}

interface Ranking {
  changed_files: string[];
  whole_file_changes: Record<string, "deleted" | "renamed from" | "renamed to">;
  recall_degraded: boolean;
  /** Why recall is degraded: the reasons of `run_all`. */
  reasons: Reason[];
  closure_confined: string[];
  seed_symbols: number;
  impacted_symbols: number;
  journeys: RankedJourney[];
}

/** The answer of `journeys`, as `--format json` prints it. */
export type JourneyReport = Common & (({ status: "OK" } & Ranking) | { status: "BLOCKED"; blocking: string[] });

/** Which journeys the change can break, in the order to test them. `head` is the new side's name, for the report. */
export async function rankJourneys(analysis: Analysis, registry: Registry, head = "HEAD"): Promise<JourneyReport> {
  const entries = resolveEntries(analysis, registry);
  const common: Common = {
    base: analysis.comparison.base.name,
    head,
    warnings: registryWarnings(registry, entries),
    unresolved_journeys: unresolvedJourneys(registry, entries).map(({ id }) => id),
    entry_drift: entries
      .filter(({ state }) => isDrifted(state))
      .map((each) => ({ ...noteOf(each), reason: driftOf(each) })),
    entries_unchecked: entries.filter(({ state }) => state === "unchecked").map(noteOf),
  };
  const blocking = blockingProblems(analysis, registry, entries);
  if (blocking.length > 0) return { status: "BLOCKED", ...common, blocking };

  const selection = await selectTests({ ...analysis, users: new Set(entries.flatMap(({ roots }) => roots)) });
  const reasons = uniqueBy(selection.reasons, ({ message }) => message).map(({ suite: _, ...reason }) => reason);
  const hit = hitJourneys(selection, entries);
  const hasChanged = selection.changes.files.some(({ effect }) => effect !== "ignored");
  const doubtOf = (journey: Journey): string | undefined => {
    const unread = entries.find((each) => each.journey === journey && each.state === "unchecked" && hasChanged);
    return reasons[0]?.message ?? (unread && `its entry ${describeEntry(unread.entry)} cannot be read`);
  };
  const doubtful = registry.journeys.flatMap((journey): RankedJourney[] => {
    const { id, name } = journey;
    const reason = hit.some((each) => each.id === id) ? undefined : doubtOf(journey);
    return reason ? [{ id, name, entries_hit: 0, rank: 0, confidence: 0, verify_manually: true, reason }] : [];
  });
  return {
    status: "OK",
    ...common,
    changed_files: selection.changes.files.map(({ path }) => path),
    whole_file_changes: wholeFileChanges(selection),
    recall_degraded: reasons.length > 0,
    reasons,
    closure_confined: confinedFiles(selection, entries),
    seed_symbols: selection.changes.symbols.length,
    impacted_symbols: selection.visited,
    journeys: [...hit, ...doubtful],
  };
}

function hitJourneys({ analysis: { graph }, origins }: Selection, entries: ResolvedEntry[]): RankedJourney[] {
  const reached = footprints(
    graph,
    entries.map(({ roots }) => roots),
    [...origins.keys()],
  );
  const hits = entries.flatMap((entry, index) => {
    // Targets are added surest first.
    const [best] = reached[index]!;
    return best ? [{ ...entry, origin: origins.get(best[0])!, confidence: best[1] }] : [];
  });
  const ranked = [...groupBy(hits, ({ journey }) => journey)].map(([{ id, name }, own]): RankedJourney => {
    const { origin, confidence } = own.reduce((best, each) => (each.confidence > best.confidence ? each : best));
    const rank = sumOf(own, ({ nodes }) => directUsers(graph, nodes, true).length);
    return {
      id,
      name,
      entries_hit: own.length,
      rank,
      confidence,
      verify_manually: confidence <= VERIFY_MANUALLY,
      origin,
    };
  });
  return ranked.sort((one, other) => other.rank - one.rank || compareIds(one.id, other.id));
}

function wholeFileChanges({ analysis: { before, after }, changes }: Selection): Ranking["whole_file_changes"] {
  const added = changes.files.filter(({ change }) => change === "added");
  const byContent = new Map(added.map(({ path }) => [after.entry(path), path]));
  const rows = changes.files.flatMap(({ path, change }): [string, Ranking["whole_file_changes"][string]][] => {
    if (change !== "deleted") return [];
    const moved = byContent.get(before.entry(path));
    return moved
      ? [
          [path, "renamed from"],
          [moved, "renamed to"],
        ]
      : [[path, "deleted"]];
  });
  return Object.fromEntries(rows);
}

/** The files whose changed symbols nothing outside them uses, which says more about the graph than about the change. */
function confinedFiles({ analysis: { graph }, changes }: Selection, entries: ResolvedEntry[]): string[] {
  const registered = new Set(entries.flatMap(({ roots }) => roots));
  const byFile = groupBy(
    changes.symbols.map(({ symbol }) => symbol),
    ({ file }) => file,
  );
  return [...byFile].flatMap(([file, symbols]) => {
    const isOutside = (node: number): boolean =>
      registered.has(node) || graph.kindOf(node) === "test" || (graph.unitOf(node) >= 0 && graph.fileOf(node) !== file);
    const nodes = symbols.map(({ node }) => node);
    return hasUser(networkOf(graph), nodes, isOutside) ? [] : [file];
  });
}
