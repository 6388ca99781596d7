import { startsWith } from "../base/collections";
import { folderOf, isWithin, nameOf } from "../base/paths";
import type { FileRun } from "../graph/plugins";
import type { Named } from "../recording/matching";
import type { Selection } from "../selection/model";
import { fileRuns } from "../selection/work";

/** What a selection would run, by suite and file; `null` is the whole suite. It outlives the analysis. */
export type Scope = Map<string, Map<string, FileRun> | null>;

export function scopeOf({ analysis, suites }: Selection): Scope {
  return new Map(
    suites.map((selection) => [
      selection.suite.id,
      selection.verdict === "run_all"
        ? null
        : new Map(fileRuns(analysis.graph, selection).map((run) => [run.file, run])),
    ]),
  );
}

/** As `run` narrows: in a selected file, everything but the tests that were seen and ruled out. */
export function wouldRun(scope: Scope, suite: string, { file, name }: Named): boolean {
  const files = scope.get(suite);
  if (files === null) return true;
  const run = files?.get(file);
  // pytest names a folder whose `conftest.py` fails.
  const paths = run ? [] : [...(files?.keys() ?? [])];
  if (!run) return paths.some((path) => (name.length === 0 && isWithin(path, file)) || collects(path, file));
  return !run.skipped.some((group) => startsWith(name, group));
}

/** A `conftest.py` among the tests stands for those that it makes of other files. */
function collects(path: string, file: string): boolean {
  return nameOf(path) === "conftest.py" && !file.endsWith(".py") && isWithin(file, folderOf(path));
}
