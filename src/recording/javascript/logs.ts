import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { groupBy, sumOf } from "../../base/collections";
import { jsonLines } from "../json-lines";
import { worstOfEach } from "../model";
import type { TestResult } from "../recorder";
import type { Range } from "./positions";

/** What one process or thread did between two moments, as preload.embedded.cjs writes it. */
export interface Stretch {
  id: string;
  parent?: string;
  /** The test file that was running. */
  owner?: string;
  from: number;
  /** `source` names the saved copy of a file that was transformed. */
  scripts: { file: string; source?: string; ranges: Range[] }[];
  read: string[];
  listed: string[];
  /** How many Node processes and threads it started, and whether it started or called anything else. */
  spawns: number;
  unrecorded: boolean;
  isCoverageShared: boolean;
}

interface FileReport {
  file?: string;
  results: Omit<TestResult, "file">[];
  failed: boolean;
  ms: number;
}

export const NODE_RESULTS = "node-results-";

export function readLogs(
  folder: string,
  root: string,
): { stretches: Stretch[]; results: TestResult[]; flaws: string[] } {
  const linesIn = <Line>(prefix: string): Line[] =>
    readdirSync(folder)
      .filter((name) => name.startsWith(prefix))
      .flatMap((name) => jsonLines<Line>(readFileSync(join(folder, name), "utf8")));
  const entries = linesIn<{ stretch?: Stretch; file?: FileReport; flaw?: string }>("log-");
  const ofNode = groupBy(linesIn<TestResult>(NODE_RESULTS), ({ file }) =>
    relative(root, file ?? root).replaceAll("\\", "/"),
  );
  const reports = entries.flatMap(({ file }) => file ?? []);
  // A file whose process was killed has only the runner's word, which names the test after the file.
  const isFileItself = (file: string, { name }: Omit<TestResult, "file">): boolean =>
    name[0]?.replaceAll("\\", "/").endsWith(file) ?? false;
  for (const [file, results] of ofNode) {
    const hasFailed = results.some((result) => isFileItself(file, result) && result.outcome === "failed");
    if (hasFailed && !reports.some((report) => report.file === file))
      reports.push({ file, results: [], failed: true, ms: 0 });
  }
  const results = reports.flatMap(({ file, results, failed, ms }): TestResult[] => {
    if (file === undefined) return [];
    const own = [...results, ...(ofNode.get(file) ?? []).filter((result) => !isFileItself(file, result))];
    // What is left of a file's time, and a failure that none of its tests has, are the file's own.
    const rest = Math.max(0, ms - sumOf(own, (result) => result.ms));
    const outcome = failed && !own.some((result) => result.outcome === "failed") ? "failed" : "passed";
    return [...own.map((result) => ({ ...result, file })), { file, name: [], outcome, ms: rest }];
  });
  return {
    stretches: entries.flatMap(({ stretch }) => stretch ?? []),
    results: worstOfEach(results),
    flaws: entries.flatMap(({ flaw }) => flaw ?? []),
  };
}
