import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../base/text";
import type { JUnitDialect, Runner, RunRequest } from "../graph/plugins";
import { observeSuite } from "../recording/making/observe";
import { worstOfEach } from "../recording/model";
import type { TestResult } from "../recording/recorder";
import { runLaunches, withRequest } from "./execute";
import { readJUnit } from "./junit";
import type { SuiteRun } from "./plan";
import type { Exit, ProcessOptions } from "./process";

export interface ReportedRun {
  exit: Exit;
  /** Absent if the runner cannot report single tests, or stopped before it did. */
  results: TestResult[] | undefined;
}

export function reportsResults({ record, junit }: Runner): boolean {
  return record !== undefined || junit !== undefined;
}

/** Runs one suite's work and gives each test's result: from its recorder, or else from the runner's JUnit report. */
export async function runForResults(
  root: string,
  run: SuiteRun,
  extra: string[],
  options: ProcessOptions = {},
): Promise<ReportedRun> {
  const { suite, runner } = run;
  if (runner.record) {
    const { exit, observation } = await observeSuite(root, run, extra, options);
    return { exit, results: observation?.results };
  }
  return withRequest(root, run, extra, async (request) =>
    runner.junit
      ? runWithReport(runner, runner.junit, request, options)
      : { exit: await runLaunches(root, suite, runner.launch(request), options), results: undefined },
  );
}

async function runWithReport(
  runner: Runner,
  dialect: JUnitDialect,
  request: RunRequest,
  options: ProcessOptions,
): Promise<ReportedRun> {
  const report = join(request.scratch, "junit.xml");
  const results: TestResult[] = [];
  const exit = { code: 0, interrupted: false };
  let isWhole = true;
  // One at a time, since each process writes the same file.
  for (const launch of runner.launch({ ...request, extra: [...request.extra, ...dialect.arguments(report)] })) {
    rmSync(report, { force: true });
    const { code, interrupted } = await runLaunches(request.root, request.suite, [launch], options);
    exit.code ||= code;
    if (interrupted) return { exit: { ...exit, interrupted }, results: undefined };
    const cases = existsSync(report) ? readJUnit(decodeText(readFileSync(report))) : undefined;
    isWhole &&= cases !== undefined;
    for (const each of cases ?? [])
      results.push({ ...dialect.testOf(each, request), outcome: each.outcome, ms: each.ms });
  }
  return { exit, results: isWhole ? worstOfEach(results) : undefined };
}
