import { unique } from "../base/collections";
import type { FileRun, Runner, Suite } from "../graph/plugins";
import { runnerNamed } from "../graph/suites";
import type { Selection } from "../selection/model";
import { fileRuns } from "../selection/work";
import { inOrder } from "./order";

/** The work of one suite. It no longer needs the analysis, so it outlives it. */
export interface SuiteRun {
  suite: Suite;
  runner: Runner;
  /** `null` runs the whole suite. */
  files: FileRun[] | null;
  testFiles?: string[];
}

/** A suite with nothing selected is left out, since a runner without arguments would run everything. */
export function planRuns({ analysis, suites }: Selection): SuiteRun[] {
  return suites.flatMap((selection) => {
    const { suite, verdict } = selection;
    const files =
      verdict === "run_all" ? null : inOrder(analysis.graph, selection, fileRuns(analysis.graph, selection));
    if (files?.length === 0) return [];
    const units = unique(selection.tests.map((test) => analysis.graph.unitOf(test)));
    const testFiles = units.map((unit) => analysis.graph.nameOfUnit(unit)).sort();
    return [{ suite, runner: runnerNamed(analysis.project, suite.runner), files, testFiles }];
  });
}
