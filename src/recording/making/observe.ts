import { UserError } from "../../base/user-error";
import { runLaunches, withRequest } from "../../run/execute";
import type { SuiteRun } from "../../run/plan";
import type { Exit, ProcessOptions } from "../../run/process";
import type { Observation, Sources } from "../recorder";

export interface ObservedRun {
  exit: Exit;
  /** Absent if the runner stopped before it could report. */
  observation: Observation | undefined;
}

/** Runs one suite's work and returns each test's result. Given the sources, it also notes what each test touched. */
export function observeSuite(
  root: string,
  run: SuiteRun,
  extra: string[],
  { sources, ...options }: { sources?: Sources } & ProcessOptions = {},
): Promise<ObservedRun> {
  const { suite, runner } = run;
  const { record } = runner;
  if (!record)
    throw new UserError(`the ${runner.id} runner of "${suite.id}" does not report single tests. Pass --suite.`);
  return withRequest(root, run, extra, async (request) => {
    const watched = record.watch(request, sources);
    const exit = await runLaunches(root, suite, watched.launches, options);
    const observation = watched.finish();
    if (observation && exit.interrupted) observation.flaw = "it was interrupted";
    return { exit, observation };
  });
}
