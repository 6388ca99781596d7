import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ask } from "../analysis/request";
import { sumOf } from "../base/collections";
import { scratchFolder } from "../base/files";
import { UserError } from "../base/user-error";
import type { Repository } from "../git/repository";
import type { Plugins } from "../graph/plugins";
import { planRuns, type SuiteRun } from "../run/plan";
import { copyRepository } from "./copy";
import { type Fault, type Sampling, sampleFaults } from "./sample";
import { type Scope, scopeOf } from "./scope";
import { type Baseline, type Bench, runBaseline, tryFault, withFault } from "./trial";
import type { FaultAudit, SeededFault } from "./types";

export interface Seeding extends Sampling {
  suite: string | undefined;
  recording: boolean;
  /** Arguments for the runners. */
  extra: string[];
  /** Ends the audit early, with the faults that were tried by then. */
  stop: AbortSignal;
  onProgress(stage: string, done: number, total: number): void;
  onFault(fault: SeededFault): void;
}

/** Makes sampled functions throw, one at a time in a scratch copy, and checks the selection against the real suites. */
export async function seedFaults(plugins: Plugins, repository: Repository, seeding: Seeding): Promise<FaultAudit> {
  const { suite, extra, stop, onProgress } = seeding;
  const scratch = realpathSync(scratchFolder("whichtests-audit-"));
  const baselines: Baseline[] = [];
  const leftOut: FaultAudit["left_out"] = [];
  const seeded: SeededFault[] = [];
  try {
    const copy = await copyRepository(
      repository,
      scratch,
      (...counts) => onProgress("Copying folders", ...counts),
      stop,
    );
    const bench: Bench = { root: copy.root, log: join(scratch, "runner.log"), extra, stop };
    const runs = await ask(plugins, { cwd: copy.root, base: "HEAD", all: true, suite }, planRuns);
    for (const [done, run] of runs.entries()) {
      onProgress("Running suites without a fault", done, runs.length);
      const baseline = await runBaseline(bench, { ...run, suite: copy.confine(run.suite) });
      if (typeof baseline === "string") leftOut.push({ suite: run.suite.id, reason: baseline });
      else baselines.push(baseline);
    }
    await copy.settle();
    const usable = baselines.map(({ run }) => run);
    const faults = usable.length > 0 ? await selectForFaults(plugins, copy.root, usable, seeding) : [];
    for (const [done, [fault, scope]] of faults.entries()) {
      onProgress("Trying faults", done, faults.length);
      seeded.push(await tryFault(bench, baselines, fault, scope));
      seeding.onFault(seeded.at(-1)!);
    }
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
  const passing = sumOf(baselines, (baseline) => baseline.passing.length);
  return { seed: seeding.seed, passing, left_out: leftOut, ...scores(seeded, passing), seeded };
}

/** All before the first fault runs, since what its tests leave behind would count as part of the next change. */
async function selectForFaults(
  plugins: Plugins,
  root: string,
  runs: SuiteRun[],
  seeding: Seeding,
): Promise<[Fault, Scope][]> {
  const request = { cwd: root, base: "HEAD", suite: seeding.suite, recording: seeding.recording };
  const faults = await ask(plugins, request, ({ analysis }) => sampleFaults(analysis, runs, seeding));
  if (faults.length === 0)
    throw new UserError(
      "found no function to seed a fault in. Name Python, JavaScript or PHP source in UTF-8 with --files.",
    );
  const scopes: [Fault, Scope][] = [];
  for (const fault of faults) {
    seeding.stop.throwIfAborted();
    seeding.onProgress("Selecting", scopes.length, faults.length);
    scopes.push([fault, await withFault(root, fault, () => ask(plugins, request, scopeOf))]);
  }
  return scopes;
}

function scores(seeded: SeededFault[], passing: number): Pick<FaultAudit, "recall" | "precision" | "mean_share"> {
  const found = ({ broken, missed }: SeededFault): number => broken - missed.length;
  const measured = seeded.filter(({ broken, crashed }) => broken > 0 && crashed.length === 0);
  return {
    recall: shareOf(
      sumOf(seeded, found),
      sumOf(seeded, ({ broken }) => broken),
    ),
    precision: shareOf(
      sumOf(measured, found),
      sumOf(measured, ({ selected }) => selected),
    ),
    mean_share: shareOf(
      sumOf(seeded, ({ selected }) => selected),
      passing * seeded.length,
    ),
  };
}

function shareOf(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}
