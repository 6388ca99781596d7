import { rmSync } from "node:fs";
import { scratchFolder } from "../base/files";
import type { Launch, RunRequest, Suite } from "../graph/plugins";
import type { SuiteRun } from "./plan";
import { type Exit, type ProcessOptions, startRunner } from "./process";

/** Hands over the request for a suite's work. Its scratch folder lasts until `use` is done. */
export async function withRequest<Result>(
  root: string,
  { suite, files, testFiles, takesRest, earlier }: SuiteRun,
  extra: string[],
  use: (request: RunRequest) => Result | Promise<Result>,
): Promise<Result> {
  const scratch = scratchFolder();
  try {
    return await use({ suite, root, files, testFiles, takesRest, earlier, extra, scratch });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Hands over the processes that would run a suite's work. Files that they need last until `use` is done. */
export function withLaunches<Result>(
  root: string,
  run: SuiteRun,
  extra: string[],
  use: (launches: Launch[]) => Result | Promise<Result>,
): Promise<Result> {
  return withRequest(root, run, extra, (request) => use(run.runner.launch(request)));
}

/** Runs one suite's work to the end, and gives the first failing exit code. */
export function runSuite(root: string, run: SuiteRun, extra: string[]): Promise<Exit> {
  return withLaunches(root, run, extra, (launches) => runLaunches(root, run.suite, launches));
}

export async function runLaunches(
  root: string,
  suite: Suite,
  launches: Launch[],
  options?: ProcessOptions,
): Promise<Exit> {
  let code = 0;
  for (const launch of launches) {
    const exit = await startRunner(root, suite, launch, options);
    code ||= exit.code;
    if (exit.interrupted) return { code, interrupted: true };
    if (launch.isStep && exit.code !== 0) break;
  }
  return { code, interrupted: false };
}
