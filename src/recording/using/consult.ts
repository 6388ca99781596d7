import type { Analysis } from "../../analysis/analyse";
import type { Changes } from "../../changes/changes";
import type { Suite } from "../../graph/plugins";
import { allOf, matchTests } from "../matching";
import { mergeEvidence } from "../merge";
import { durationsOf, environmentOf, resultsOf, shelfOf } from "../shelf";
import { type Subject, subjectOf } from "../state";
import { type Review, review } from "./review";
import { seenToExecute } from "./seen";

/** What a suite's recordings say about a change. Tests are nodes. */
export interface Testimony {
  /** The tests that passed, and have executed and read nothing that differs now. Each with the time of that run. */
  vouched: Map<number, number>;
  /** The tests that were seen to execute or read a change, each with the changed symbol or file. */
  seen: Map<number, string>;
  durations: Map<number, number>;
  /** The tests that failed when they last ran. */
  failed: Set<number>;
  /** The latest recorded run, in milliseconds since 1970. Absent if no recording can be read. */
  recordedAt: number | undefined;
  warnings: string[];
}

const REMEDY = "`whichtests run --all --record` makes a new one";

/** Absent if the suite has no recording. Without `changes`, it tells durations and failures only. */
export async function consult(
  analysis: Analysis,
  suite: Suite,
  tests: number[],
  changes: Changes | undefined,
): Promise<Testimony | undefined> {
  const subject = subjectOf(analysis, suite);
  if (!subject) return undefined;
  const { recordings, rejected } = shelfOf(subject);
  if (recordings.length + rejected.length === 0) return undefined;
  const results = resultsOf(subject, tests);
  const times = recordings.flatMap(({ recording }) => recording.results.map(({ at }) => at));
  const testimony: Testimony = {
    vouched: new Map(),
    seen: new Map(),
    durations: durationsOf(results),
    failed: new Set(tests.filter((test) => results.get(test)?.some(({ outcome }) => outcome === "failed"))),
    recordedAt: times.length > 0 ? times.reduce((one, other) => Math.max(one, other)) : undefined,
    warnings: rejected.map(({ message }) => `${message}, so it is ignored. ${REMEDY}.`),
  };
  if (changes && changes.files.length > 0 && recordings.length > 0) await testify(subject, tests, changes, testimony);
  return testimony;
}

async function testify(subject: Subject, tests: number[], changes: Changes, testimony: Testimony): Promise<void> {
  const { graph } = subject.analysis;
  const here = environmentOf(subject);
  const all = shelfOf(subject).recordings.map(({ recording }) => recording);
  // Where there is no interpreter, as in a job that only plans, nothing speaks against the recorded one.
  const fitting = all.filter(({ environment }) => here === null || environment === null || environment === here);
  const reviews: Review[] = [];
  for (const recording of fitting) reviews.push(await review(subject, recording));
  if (reviews.every(({ objection }) => objection)) {
    const objection = reviews[0]?.objection ?? `it was made with ${all[0]!.environment}, and this is ${here}`;
    testimony.warnings.push(`the recording of "${subject.suite.id}" rules nothing out: ${objection}. ${REMEDY}.`);
  }

  const evidence = mergeEvidence(reviews.map(({ recording }) => recording));
  testimony.seen = seenToExecute(subject, reviews.length > 0 ? evidence : mergeEvidence(all), changes, tests);
  const results = matchTests(graph, tests, evidence.results);
  for (const [test, traces] of matchTests(graph, tests, evidence.traces)) {
    const hasPassed = allOf(results.get(test)!).every(({ outcome }) => outcome === "passed");
    if (hasPassed && traces.own.length > 0 && allOf(traces).every(({ vouches }) => vouches)) {
      testimony.vouched.set(test, traces.own[0]!.at);
    }
  }
}
