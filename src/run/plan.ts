import { unique } from "../base/collections";
import type { FileRun, Runner, Suite } from "../graph/plugins";
import { runnerNamed } from "../graph/suites";
import { type Cause, isWhole, type Selection, type SuiteSelection } from "../selection/model";
import { fileRuns } from "../selection/work";
import { inOrder } from "./order";

/** The work of one suite. It no longer needs the analysis, so it outlives it. */
export interface SuiteRun {
  suite: Suite;
  runner: Runner;
  /** `null` runs the whole suite. */
  files: FileRun[] | null;
  testFiles?: string[];
  takesRest?: boolean;
  earlier?: SuiteRun[];
}

/** A suite with nothing selected is left out, since a runner without arguments would run everything. */
export function planRuns({ analysis, suites, shard }: Selection): SuiteRun[] {
  return suites.flatMap((selection) => {
    const { suite, verdict } = selection;
    const runner = runnerNamed(analysis.project, suite.runner);
    const isListed = !isWhole(selection) || (runner.needsEveryFile && !suite.fullCommand);
    const listed = isListed && (isWhole(selection) ? wholly(selection) : selection);
    const files = listed ? inOrder(analysis.graph, listed, fileRuns(analysis.graph, listed)) : null;
    if (files?.length === 0) return [];
    const units = unique(selection.tests.map((test) => analysis.graph.unitOf(test)));
    const testFiles = units.map((unit) => analysis.graph.nameOfUnit(unit)).sort();
    return [{ suite, runner, files, testFiles, takesRest: verdict === "run_all" && shard?.index === 1 }];
  });
}

function wholly(selection: SuiteSelection): SuiteSelection {
  const cause: Cause = { origin: selection.suite.id, because: "always" };
  return { ...selection, selected: new Map(selection.tests.map((test) => [test, cause])) };
}
