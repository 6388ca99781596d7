import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Launch } from "../graph/plugins";
import type { SuiteRun } from "./plan";
import { type Exit, startRunner } from "./process";

/** Hands over the processes that would run a suite's work. Files that they need last until `use` is done. */
export async function withLaunches<Result>(
  root: string,
  { suite, runner, files, testFiles }: SuiteRun,
  extra: string[],
  use: (launches: Launch[]) => Result | Promise<Result>,
): Promise<Result> {
  const scratch = mkdtempSync(join(tmpdir(), "whichtests-"));
  try {
    return await use(runner.launch({ suite, root, files, testFiles, extra, scratch }));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Runs one suite's work to the end, and gives the first failing exit code. */
export function runSuite(root: string, run: SuiteRun, extra: string[]): Promise<Exit> {
  return withLaunches(root, run, extra, async (launches) => {
    let code = 0;
    for (const launch of launches) {
      const exit = await startRunner(root, run.suite, launch);
      code ||= exit.code;
      if (exit.interrupted) return { code, interrupted: true };
    }
    return { code, interrupted: false };
  });
}
