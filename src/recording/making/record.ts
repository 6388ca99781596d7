import { type Analysis, storeFolder } from "../../analysis/analyse";
import { unique } from "../../base/collections";
import { count } from "../../base/text";
import { messageOf } from "../../base/user-error";
import type { Snapshot } from "../../git/snapshot";
import type { SuiteRun } from "../../run/plan";
import { type Evidence, mergeEvidence, TouchTable } from "../merge";
import { type Recording, testKey } from "../model";
import { type Observation, partsOf, type Sources, type Touch, UNRECORDED } from "../recorder";
import { environmentOf, shelfOf } from "../shelf";
import { fileStates, settingsOf, signaturesOf, subjectOf } from "../state";
import { recordingsFolder, writeRecording } from "../store";
import { review } from "../using/review";
import { allowForEdits, stampsOf } from "./edits";
import { type ObservedRun, observeSuite } from "./observe";
import { studiesOf } from "./studies";
import { tuneForRecording } from "./tuning";

/** A recording that lacks only its run. It no longer needs the analysis, so it outlives it. */
export interface Draft {
  root: string;
  folder: string;
  sources: Sources;
  state: Omit<Recording, keyof Evidence>;
  /** What earlier recordings say, as far as it holds for this snapshot, and their files. */
  earlier: Evidence[];
  replaced: string[];
  /** When each file last changed on disk, in the order of the snapshot's paths, which is that of `state.files`. */
  stamps: (number | undefined)[];
}

/** Absent if the runner cannot record. The analysis must be one of the working tree. */
export async function draftRecording(
  analysis: Analysis,
  { suite }: SuiteRun,
  cache: boolean,
): Promise<Draft | undefined> {
  const subject = subjectOf(analysis, suite);
  if (!subject || analysis.failure !== undefined) return undefined;
  const { repository, after, graph } = analysis;
  tuneForRecording(after.paths().length);
  const environment = environmentOf(subject);
  const { recordings, rejected } = shelfOf(subject);
  const absorbed = recordings.filter(({ recording }) => recording.environment === environment);
  const earlier: Evidence[] = [];
  for (const { recording } of absorbed) earlier.push((await review(subject, recording)).recording);
  const studies = [...studiesOf(subject, cache ? storeFolder(repository) : undefined)];
  const outlines = new Map(studies.map(([path, { outline }]) => [path, outline]));
  const files = [...fileStates(subject, after.paths(), outlines)];
  const signatures = [...signaturesOf(graph).values()];
  const [began, now] = [performance.timeOrigin + analysis.startedAt, Date.now()];
  return {
    root: repository.root,
    folder: recordingsFolder(storeFolder(repository)),
    sources: { snapshot: after, outlines, notes: new Map(studies.map(([path, { notes }]) => [path, notes])) },
    state: { suite: suite.id, environment, settings: settingsOf(subject), files, signatures },
    earlier,
    replaced: [...absorbed, ...rejected.filter(({ damaged }) => damaged)].map(({ file }) => file),
    // A file that was saved while it was being analysed counts as edited.
    stamps: stampsOf(repository.root, after).map((stamp) => (stamp && began < stamp && stamp < now ? -1 : stamp)),
  };
}

/** Runs one suite's work and saves what its tests did. `note` is a sentence on how that went. */
export async function recordSuite(
  draft: Draft,
  run: SuiteRun,
  extra: string[],
): Promise<ObservedRun & { note: string }> {
  const { root, sources } = draft;
  const { snapshot } = sources;
  const observed = await observeSuite(root, run, extra, { sources });
  if (!observed.observation)
    return { ...observed, note: "Nothing was recorded: the runner did not report any result." };
  const stamps = stampsOf(root, snapshot);
  const edited = draft.state.files.filter((_, index) => stamps[index] !== draft.stamps[index]);
  const observation = allowForEdits(observed.observation, root, edited);
  const { flaw } = observation;
  const fresh = evidenceOf(flaw ? { ...observation, traces: [], shared: new Map() } : observation, snapshot);
  const kept = draft.earlier.flatMap((part) => (flaw ? withoutFailures(part, fresh) : outsideOf(part, run, snapshot)));
  // A flawed run's pass may be that of one parameter, or of other code, so it must not replace a failure.
  if (flaw) {
    const known = new Set(kept.flatMap(({ results }) => results.map(testKey)));
    fresh.results = fresh.results.filter((result) => result.outcome === "failed" || !known.has(testKey(result)));
  }
  try {
    writeRecording(draft.folder, { ...mergeEvidence([...kept, fresh]), ...draft.state }, draft.replaced);
  } catch (error) {
    return { ...observed, note: `The recording could not be saved (${messageOf(error)}). Set WHICHTESTS_CACHE_DIR.` };
  }
  const note = flaw
    ? `This run vouches for no test: ${flaw}.`
    : `Recorded ${count(fresh.results.filter(({ name }) => name.length > 0).length, "test")}.`;
  return { ...observed, note };
}

function evidenceOf({ results, traces, shared }: Observation, snapshot: Snapshot): Evidence {
  const at = Date.now();
  const table = new TouchTable();
  const isTracked = (touch: Touch): boolean =>
    touch === UNRECORDED ||
    (touch.endsWith("/") ? snapshot.under(touch.slice(0, -1)).length > 0 : !!snapshot.entry(partsOf(touch)[0]));
  const indexes = new Map<Touch, number>();
  const numbered = (touched: Iterable<Touch>): number[] => {
    const distinct = unique(touched);
    for (const touch of distinct)
      if (!indexes.has(touch)) indexes.set(touch, isTracked(touch) ? table.indexOf(touch) : -1);
    return distinct.map((touch) => indexes.get(touch)!).filter((index) => index >= 0);
  };
  const isOurs = ({ file }: { file: string }): boolean => snapshot.entry(file) !== undefined;
  const stored = traces.filter(isOurs).map(({ file, name, touched, borrowed }) => ({
    file,
    name,
    at,
    vouches: true,
    touched: numbered(touched),
    borrowed: borrowed && numbered(borrowed),
  }));
  // What ran under code that git does not track, such as a generated module, has no place in the graph.
  const anchors = [...shared].map(([anchor, touched]): [Touch, number[]] => [
    isTracked(anchor) ? anchor : "",
    numbered(touched),
  ]);
  return {
    results: results.filter(isOurs).map((result) => ({ ...result, ms: Math.round(result.ms * 10) / 10, at })),
    traces: stored,
    shared: anchors,
    touches: table.touches,
  };
}

/** What a sound run does not replace. Tests that it should have met and did not are gone. */
function outsideOf(earlier: Evidence, { files }: SuiteRun, snapshot: Snapshot): Evidence[] {
  if (files === null) return [];
  const visited = new Set(files.map(({ file }) => file));
  const passedOver = new Set(files.flatMap(({ file, skipped }) => skipped.map((name) => testKey({ file, name }))));
  const stays = (test: { file: string; name: string[] }): boolean =>
    visited.has(test.file) ? passedOver.has(testKey(test)) : snapshot.entry(test.file) !== undefined;
  return [{ ...earlier, results: earlier.results.filter(stays), traces: earlier.traces.filter(stays) }];
}

function withoutFailures(earlier: Evidence, fresh: Evidence): Evidence {
  const failed = new Set(fresh.results.filter(({ outcome }) => outcome === "failed").map(({ file }) => file));
  return {
    ...earlier,
    traces: earlier.traces.map((trace) => (failed.has(trace.file) ? { ...trace, vouches: false } : trace)),
  };
}
