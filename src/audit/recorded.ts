import type { Analysis } from "../analysis/analyse";
import { compareText } from "../base/text";
import type { Suite } from "../graph/plugins";
import { shelfOf } from "../recording/shelf";
import { subjectOf } from "../recording/state";
import { missedByGraph } from "../recording/using/missed";
import type { RecordingAudit } from "./types";

/** The functions that tests were seen to execute, though the graph has no way to them. */
export function compareWithRecording(analysis: Analysis, suites: Suite[]): RecordingAudit | null {
  const recordings = suites.flatMap((suite) => {
    const subject = subjectOf(analysis, suite);
    return subject ? shelfOf(subject).recordings.map(({ recording }) => recording) : [];
  });
  if (recordings.length === 0) return null;
  const compared = recordings.flatMap(({ files, traces }) => {
    const same = new Set(
      files.filter(([path, { entry }]) => analysis.after.entry(path) === entry).map(([path]) => path),
    );
    return traces.filter(({ vouches, file }) => vouches && same.has(file));
  });
  const missed = missedByGraph(analysis)
    .filter(({ suite }) => suites.some(({ id }) => id === suite))
    .map(({ suite, symbol, tests }) => ({
      symbol: symbol.id,
      file: symbol.file,
      line: symbol.line,
      tests: tests.map(({ file, name }) => ({ suite, file, name: name ?? [] })),
    }))
    .sort((one, other) => other.tests.length - one.tests.length || compareText(one.symbol, other.symbol));
  return { compared: compared.length, missed };
}
