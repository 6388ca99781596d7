import { sumOf } from "../base/collections";
import { count } from "../base/text";
import { isWhole, type SuiteSelection } from "../selection/model";
import type { RecordingReport, Report } from "./types";

export function recordingOf(selection: SuiteSelection): { recording?: RecordingReport } {
  const { recorded, tests, selected } = selection;
  if (recorded?.recordedAt === undefined) return {};
  const msOf = (nodes: number[]): number => Math.round(sumOf(nodes, (test) => recorded.durations.get(test) ?? 0));
  return {
    recording: {
      recorded_at: new Date(recorded.recordedAt).toISOString(),
      ruled_out: recorded.ruledOut.size,
      total_ms: msOf(tests),
      saved_ms: isWhole(selection) ? 0 : msOf(tests.filter((test) => !selected.has(test))),
    },
  };
}

/** `A recording from 2 hours ago ruled out 310 tests. This saves about 41 s of 48 s.` */
export function recordingLines({ suites, shard }: Report): string[] {
  const recordings = suites.flatMap(({ recording, verdict }) => (verdict === "selected" && recording) || []);
  if (recordings.length === 0) return [];
  const sum = (key: "ruled_out" | "total_ms" | "saved_ms"): number => sumOf(recordings, (recording) => recording[key]);
  const oldest = Math.min(...recordings.map(({ recorded_at }) => Date.parse(recorded_at)));
  const saving =
    sum("saved_ms") > 0 && !shard ? ` This saves about ${span(sum("saved_ms"))} of ${span(sum("total_ms"))}.` : "";
  return [`A recording from ${ago(oldest)} ruled out ${count(sum("ruled_out"), "test")}.${saving}`];
}

function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "less than a minute ago";
  if (minutes < 60) return `${count(minutes, "minute")} ago`;
  return `${minutes < 48 * 60 ? count(Math.floor(minutes / 60), "hour") : count(Math.floor(minutes / 1440), "day")} ago`;
}

export function span(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s` : `${Math.round(ms / 60_000)} min`;
}
