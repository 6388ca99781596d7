import { closeSync, openSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clock } from "../base/clock";
import { groupBy, startsWith, unique } from "../base/collections";
import { decodeText } from "../base/text";
import { UserError } from "../base/user-error";
import type { FileRun } from "../graph/plugins";
import { testKey } from "../recording/model";
import type { TestResult } from "../recording/recorder";
import type { SuiteRun } from "../run/plan";
import { type ReportedRun, reportsResults, runForResults } from "../run/results";
import type { Fault } from "./sample";
import { type Scope, wouldRun } from "./scope";
import type { AuditedTest, SeededFault } from "./types";

/** Where and how the suites run. */
export interface Bench {
  root: string;
  /** The file that takes the runner's output. */
  log: string;
  extra: string[];
  stop: AbortSignal;
}

/** A suite's run without a fault. */
export interface Baseline {
  run: SuiteRun;
  results: TestResult[];
  passing: TestResult[];
  /** After this long, a fault has made the suite hang. */
  timeout: number;
}

const PATIENCE = { times: 5, plusMs: 60_000 };
const LOG_LINES = 12;

/** The baseline, or why the suite cannot take part. */
export async function runBaseline(bench: Bench, run: SuiteRun): Promise<Baseline | string> {
  if (!reportsResults(run.runner)) return `the ${run.runner.id} runner does not report single tests`;
  const began = clock();
  try {
    const { exit, results = [] } = await runQuietly(bench, run);
    // A recorder may also report each file, which is no test.
    const passing = results.filter(({ outcome, name }) => outcome === "passed" && name.length > 0);
    const timeout = Math.round((clock() - began) * PATIENCE.times + PATIENCE.plusMs);
    if (passing.length > 0) return { run, results, passing, timeout };
    const output = decodeText(readFileSync(bench.log)).trim().split("\n").slice(-LOG_LINES);
    return [`no test passed in the copy (exit ${exit.code}). The runner's last lines:`, ...output].join("\n");
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

/** Runs every suite with the fault, and holds what fails against what was selected. */
export async function tryFault(bench: Bench, baselines: Baseline[], fault: Fault, scope: Scope): Promise<SeededFault> {
  const tally: Omit<SeededFault, "file" | "line" | "function" | "outcome"> = {
    selected: 0,
    broken: 0,
    missed: [],
    unsteady: [],
    crashed: [],
  };
  for (const baseline of baselines) {
    const suite = baseline.run.suite.id;
    const selected = new Set(baseline.passing.filter((test) => wouldRun(scope, suite, test)));
    tally.selected += selected.size;
    const ran = await withFault(bench.root, fault, () => runQuietly(bench, baseline.run, baseline.timeout));
    if (!ran.results?.length) {
      tally.crashed.push({ suite, selected: selected.size > 0 });
      continue;
    }
    const broken = brokenIn(ran, baseline.passing);
    const skipped = broken.filter((test) => !selected.has(test));
    // A runner that stops at its first failure has not come to these.
    const unrun = lostIn(ran, baseline.passing).filter((test) => !selected.has(test));
    const suspects = unique([...skipped, ...unrun]);
    const missed = suspects.length > 0 ? await confirm(bench, baseline, fault, suspects) : [];
    const named = ({ file, name }: TestResult): AuditedTest => ({ suite, file, name });
    tally.broken += broken.length - skipped.length + missed.length;
    tally.missed.push(...missed.map(named));
    tally.unsteady.push(...skipped.filter((test) => !missed.includes(test)).map(named));
  }
  const isMissed = tally.missed.length > 0 || tally.crashed.some(({ selected }) => !selected);
  const outcome = isMissed ? "missed" : tally.broken + tally.crashed.length > 0 ? "caught" : "unnoticed";
  return { file: fault.file, line: fault.line, function: fault.name, outcome, ...tally };
}

/**
 * A test is broken too when its file or group fails before it can run. A runner may also fail and just leave it out, as
 * PHPUnit does when a data provider throws.
 */
function brokenIn(ran: ReportedRun, tests: TestResult[]): TestResult[] {
  const { results = [] } = ran;
  const passed = new Set(results.filter(({ outcome }) => outcome === "passed").map(testKey));
  const failures = groupBy(
    results.filter(({ outcome }) => outcome === "failed"),
    ({ file }) => file,
  );
  if (failures.size === 0) return lostIn(ran, tests);
  return tests.filter(
    (test) => !passed.has(testKey(test)) && failures.get(test.file)?.some(({ name }) => startsWith(test.name, name)),
  );
}

/** The tests for which a run that failed has no result. */
function lostIn({ exit, results = [] }: ReportedRun, tests: TestResult[]): TestResult[] {
  const reported = new Set(results.map(testKey));
  return exit.code === 0 ? [] : tests.filter((test) => !reported.has(testKey(test)));
}

/**
 * A test may be flaky, or fail on what an earlier failure left behind. So the suspects run again by themselves, and
 * one is cleared if it then passes with the fault, or fails without it. They do so twice, since a cause such as a rate
 * limit may end between two runs.
 */
async function confirm(bench: Bench, baseline: Baseline, fault: Fault, suspects: TestResult[]): Promise<TestResult[]> {
  /** Absent if the run gives no results, which clears nothing. */
  const brokenAgain = async (tests: TestResult[]): Promise<TestResult[] | undefined> => {
    const run = { ...baseline.run, files: filesFor(tests, baseline.results) };
    const ran = await runQuietly(bench, run, baseline.timeout);
    return ran.results?.length ? brokenIn(ran, tests) : undefined;
  };
  let failing = suspects;
  for (let round = 0; round < 2 && failing.length > 0; round++) {
    failing = (await withFault(bench.root, fault, () => brokenAgain(failing))) ?? failing;
    const anyway = new Set(failing.length > 0 ? await brokenAgain(failing) : []);
    failing = failing.filter((test) => !anyway.has(test));
  }
  return failing;
}

function filesFor(tests: TestResult[], all: TestResult[]): FileRun[] {
  return [...groupBy(tests, ({ file }) => file)].map(([file, wanted]) => {
    const others = all.filter((test) => test.file === file && !wanted.some(({ name }) => startsWith(name, test.name)));
    const skipped = others.map(({ name }) => name);
    return { file, selected: skipped.length > 0 ? wanted.map(({ name }) => name) : null, skipped };
  });
}

export async function withFault<Result>(root: string, fault: Fault, use: () => Promise<Result>): Promise<Result> {
  const path = join(root, fault.file);
  rewrite(path, fault.faulty);
  try {
    return await use();
  } finally {
    rewrite(path, fault.healthy);
  }
}

/** Python knows its cached bytecode by size and whole second, and two faults in one file have the same size. */
function rewrite(path: string, bytes: Buffer): void {
  const second = Math.max(Date.now() / 1000, Math.floor(statSync(path).mtimeMs / 1000) + 1);
  writeFileSync(path, bytes);
  utimesSync(path, second, second);
}

async function runQuietly({ root, log, extra, stop }: Bench, run: SuiteRun, timeout?: number): Promise<ReportedRun> {
  stop.throwIfAborted();
  const output = openSync(log, "w");
  try {
    const args = [...extra, ...(run.runner.keepGoing ?? [])];
    const reported = await runForResults(root, run, args, { stdio: ["ignore", output, output], timeout });
    stop.throwIfAborted();
    return reported;
  } finally {
    closeSync(output);
  }
}
