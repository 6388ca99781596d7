import { groupBy, startsWith } from "../base/collections";
import { count, grouped } from "../base/text";
import { runnerNamed } from "../graph/suites";
import { readLedger, repositoryName, tryAppendToLedger } from "../journeys/ledger";
import type { Named } from "../recording/matching";
import { testId } from "../report/names";
import { printable, type Style } from "../report/style";
import type { Report } from "../report/types";
import { type ReportedRun, reportsResults } from "../run/results";
import { isWhole, type Selection } from "../selection/model";
import { type Scope, scopeOf, wouldRun } from "./scope";

/** A selection that is held against a full run. It outlives the analysis. */
export interface Shadow {
  repo: string;
  commit: string | null;
  scope: Scope;
  /** The tests that it leaves out, by suite. */
  skipped: Map<string, Named[]>;
  /** The suites whose runner gives each test's result. */
  reporting: string[];
}

interface ShadowedSuite {
  id: string;
  exit: number;
  /** Both are `null` if the suite failed or gave no results, and the runner named no failing test. */
  failed: number | null;
  missed: Named[] | null;
  /** Of a run that seems to have stopped at a failure: how many of the tests that the selection leaves out did not run. */
  unrun?: number;
}

/** `work` is the part of the full run that is ours, which under `--shard` is not all of it. */
export function shadowOf(selection: Selection, work: Selection): Shadow {
  const { repository, project, suites, graph } = selection.analysis;
  const reporting = suites.filter(({ runner }) => reportsResults(runnerNamed(project, runner))).map(({ id }) => id);
  const named = (test: number): Named => ({
    file: graph.nameOfUnit(graph.unitOf(test)),
    name: graph.declarationOf(test)!.name ?? [],
  });
  const skipped = new Map(
    work.suites.map((part) => {
      const { verdict, selected } = selection.suites.find(({ suite }) => suite.id === part.suite.id)!;
      const ours = isWhole(part) ? part.tests : [...part.selected.keys()];
      return [part.suite.id, verdict === "run_all" ? [] : ours.filter((test) => !selected.has(test)).map(named)];
    }),
  );
  const commit = repository.head ?? null;
  return { repo: repositoryName(repository), commit, scope: scopeOf(selection), skipped, reporting };
}

export function withEveryTest(selection: Selection): Selection {
  return { ...selection, suites: selection.suites.map((suite) => ({ ...suite, verdict: "run_all" })) };
}

/** Logs how the selection fared against the full run of each suite, and returns the lines that tell the user. */
export function settleShadow(shadow: Shadow, report: Report, runs: Map<string, ReportedRun>, style: Style): string[] {
  const suites = [...runs].map(([id, run]) => judge(shadow, id, run));
  tryAppendToLedger({
    kind: "shadow",
    repo: shadow.repo,
    commit: shadow.commit,
    merge_base: report.merge_base,
    suites: suites.map((suite) => {
      const { verdict, selected, total } = report.suites.find(({ id }) => id === suite.id)!;
      return { ...suite, verdict, selected, total };
    }),
  });
  return [...suites.flatMap((suite) => suiteLines(suite, style)), ...tally(shadow.repo).map(style.dim)];
}

function judge({ scope, skipped, reporting }: Shadow, id: string, { exit, results }: ReportedRun): ShadowedSuite {
  const failures = (results ?? [])
    .filter(({ outcome }) => outcome === "failed")
    .map(({ file, name }) => ({ file, name }));
  // A test may end the runner with `exit(0)`.
  const isCutShort = exit.code !== 0 || (reporting.includes(id) && results === undefined);
  if (isCutShort && failures.length === 0) return { id, exit: exit.code, failed: null, missed: null };
  // Runners list a test that they never came to as skipped, in no time.
  const started = (results ?? []).filter(({ outcome, ms }) => outcome !== "skipped" || ms > 0);
  const reported = groupBy(started, ({ file }) => file);
  const hasRun = (test: Named): boolean =>
    reported
      .get(test.file)
      ?.some(
        ({ name, outcome }) => startsWith(name, test.name) || (outcome === "failed" && startsWith(test.name, name)),
      ) ?? false;
  const left = skipped.get(id)!;
  const absent = left.filter((test) => !hasRun(test)).length;
  // A few tests are always skipped or filtered out, so that alone is no sign of a run that stopped.
  const hasStopped = failures.some(({ file }) => file === started.at(-1)!.file) || absent > left.length / 2;
  const unrun = failures.length > 0 && hasStopped ? absent : 0;
  return {
    id,
    exit: exit.code,
    ...(unrun > 0 && { unrun }),
    failed: failures.length,
    missed: failures.filter((test) => !wouldRun(scope, id, test)),
  };
}

function suiteLines({ id, exit, failed, missed, unrun }: ShadowedSuite, style: Style): string[] {
  const title = `Shadow of ${printable(id)}:`;
  if (failed === null || missed === null)
    return [
      style.yellow(
        `${title} the runner ${exit === 0 ? "gave no results" : "named no failing test"}, so the selection cannot be judged.`,
      ),
    ];
  if (failed === 0) return [`${title} no test failed, so the selection would have missed nothing.`];
  const holds = `${title} the selection holds every failing test (${grouped(failed)})`;
  if (missed.length === 0)
    return [
      unrun
        ? style.yellow(`${holds}, but ${count(unrun, "test")} that it skips did not run.`)
        : style.green(`${holds}.`),
    ];
  return [
    style.red(
      `${title} the selection would have skipped ${grouped(missed.length)} of ${count(failed, "failing test")}:`,
    ),
    ...missed.map((test) => `  ${printable(testId(test))}`),
    "If one passes without your change, that is a miss: `whichtests why TEST` says why it was skipped.",
  ];
}

function tally(repo: string): string[] {
  let runs: ShadowedSuite[][];
  try {
    runs = readLedger(repo).rows.flatMap(({ kind, suites }) =>
      kind === "shadow" && Array.isArray(suites) ? [suites] : [],
    );
  } catch {
    // The failed write has been reported, and the runner's code must stand.
    return [];
  }
  if (runs.length < 2) return [];
  const failing = runs.filter((suites) => suites.some((suite) => suite?.failed)).length;
  const missing = runs.filter((suites) => suites.some((suite) => suite?.missed?.length)).length;
  return [
    `So far: ${count(runs.length, "shadow run")}, ${grouped(failing)} with failures, ${grouped(missing)} with a skipped failure.`,
  ];
}
