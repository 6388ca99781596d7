import { reach } from "../../graph/reach/reach";
import { declaredTests } from "../../selection/rules";
import { testsOfSuites } from "../../selection/suites";
import { allOf, matchTests } from "../matching";
import type { Recording, StoredTrace } from "../model";
import { type Subject, settingsOf } from "../state";
import { driftOf } from "./drift";
import { stalenessOf } from "./witnesses";

export interface Review {
  /** The recording, in which only the traces that hold for the repository as it is now still vouch. */
  recording: Recording;
  /** Why none of them does, if there is one reason. */
  objection?: string;
}

/** A trace holds while nothing that its test executed or read differs from what was recorded. */
export async function review(subject: Subject, recording: Recording): Promise<Review> {
  const { analysis, suite } = subject;
  const { graph } = analysis;
  const withdrawing = (isDoubted: (trace: StoredTrace) => boolean): Recording => ({
    ...recording,
    traces: recording.traces.map((trace) => (trace.vouches && isDoubted(trace) ? { ...trace, vouches: false } : trace)),
  });
  const objecting = (objection: string): Review => ({ recording: withdrawing(() => true), objection });
  if (recording.settings !== settingsOf(subject))
    return objecting("the suite's command or variables have changed, or the arguments after --");

  const drift = await driftOf(subject, recording);
  const testsBySuite = testsOfSuites(analysis);
  const ruled = declaredTests(analysis, drift.files, testsBySuite);
  const reason = [...drift.files.flatMap((file) => file.reasons), ...ruled.reasons].find(
    (each) => each.suite === undefined || each.suite === suite.id,
  );
  if (reason) return objecting(reason.file ? `${reason.file} has changed since it was made` : reason.message);
  const staleness = stalenessOf(graph, recording, drift);
  if (staleness.everything)
    return objecting("the runner itself started a process that was not recorded, or read a file that has changed");

  const tests = testsBySuite.get(suite.id)!;
  const { chains } = reach(graph, tests, staleness.nodes);
  const doubted = new Set<StoredTrace>();
  for (const [test, match] of matchTests(graph, tests, recording.traces)) {
    if (chains.has(test) || ruled.causes.has(test)) for (const trace of allOf(match)) doubted.add(trace);
  }
  return {
    recording: withdrawing((trace) => doubted.has(trace) || trace.touched.some((index) => staleness.touches[index])),
  };
}
