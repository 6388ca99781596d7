import type { Analysis } from "../../analysis/analyse";
import { clock } from "../../base/clock";
import { unique } from "../../base/collections";
import { compareText } from "../../base/text";
import { findChanges } from "../../changes/changes";
import type { Reason } from "../../changes/reason";
import type { Graph } from "../../graph/graph";
import { loadKey } from "../../graph/keys";
import { hopsOf } from "../../graph/reach/chains";
import { coneOf } from "../../graph/reach/cone";
import { networkOf } from "../../graph/reach/network";
import { IGNORED } from "../../graph/store";
import { summarise } from "../../report/chains";
import type { Cause, Limits, Selection, SuiteSelection } from "../../selection/model";
import { selectTests } from "../../selection/select";
import { outermostNames, type SelectedFile, selectedFiles } from "../../selection/work";
import { type ChangedSymbols, rowOf, type SymbolRow, statedBy, toChangedSymbols } from "./changed-symbols";
import { isPython, type Settings } from "./settings";

/** Where there are several reasons, the first of these is given. */
const REASONS = [
  "unborn_head",
  "index_failed",
  "non_python_changes",
  "parse_errors",
  "max_depth",
  "max_symbols",
  "budget",
  "unspecified",
] as const;

export interface ImpactedTest {
  file: string;
  symbol: string | null;
  via: string[];
  origin: string;
}

export interface ImpactedTests {
  verdict: "selected" | "run_all";
  reason: (typeof REASONS)[number] | null;
  base: string | null;
  merge_base: string | null;
  impacted_tests: ImpactedTest[];
  test_files_changed: string[];
  /** One that the walk stopped at has no `change`. */
  ignored_symbols: Omit<SymbolRow, "change">[];
  stats: { seeds: number; visited: number; max_depth_reached: number; tyf_calls: 0; duration_ms: number };
  errors: unknown[];
}

export async function findImpactedTests(
  analysis: Analysis,
  settings: Settings,
  limits: Limits,
  saved: ChangedSymbols | undefined,
): Promise<ImpactedTests> {
  const { graph } = analysis;
  // While the tree still has the saved change, the diff tells more exactly than the report what it is.
  const isStated = saved && (analysis.failure !== undefined || !(await isStillThere(analysis, settings, saved)));
  const selection = await selectTests(analysis, { ...limits, given: isStated ? statedBy(graph, saved) : undefined });
  const changed = saved ?? toChangedSymbols(analysis, selection.changes, settings);
  const suites = selection.suites.filter((suite) => runsPython(graph, suite));
  const reasons = selection.reasons.filter(
    ({ suite, file, code }) =>
      (suite === undefined || suites.some((each) => each.suite.id === suite)) &&
      !(file !== undefined && (code === "unmapped_file" || code === "config_changed") && settings.isIgnored(file)),
  );
  const errors = [...changed.errors, ...reasons.filter(needsExplaining).map(({ message }) => message)];
  const codes = reasons.map(codeOf);
  if (changed.errors.length > 0) codes.push("parse_errors");
  if (suites.length === 0 && selection.changes.files.some(({ path }) => isPython(path))) {
    codes.push("unspecified");
    errors.push("found no Python test suite. Describe yours with [[suites]] in whichtests.toml.");
  }
  const reason = REASONS.find((code) => codes.includes(code)) ?? null;

  const files = new Map(suites.flatMap((suite) => selectedFiles(graph, suite)).map((each) => [each.file, each]));
  const tests = [...files.values()]
    .flatMap((file) => testsOf(selection, file, changed.test_files_changed.includes(file.file)))
    .sort((one, other) => compareText(one.file, other.file) || compareText(one.symbol ?? "", other.symbol ?? ""));
  return {
    verdict: reason ? "run_all" : "selected",
    reason,
    base: changed.base || null,
    merge_base: changed.merge_base || null,
    impacted_tests: tests,
    test_files_changed: changed.test_files_changed,
    ignored_symbols: [...changed.ignored_symbols, ...stoppedAt(selection, changed)],
    stats: {
      seeds: changed.changed_symbols.length + changed.module_level_changes.length,
      visited: selection.visited,
      max_depth_reached: tests.reduce((deepest, { via }) => Math.max(deepest, via.length), 0),
      tyf_calls: 0,
      duration_ms: Math.round(clock() - analysis.startedAt),
    },
    errors: unique(errors),
  };
}

async function isStillThere(analysis: Analysis, settings: Settings, saved: ChangedSymbols): Promise<boolean> {
  const now = toChangedSymbols(analysis, await findChanges(analysis), settings);
  const essence = (report: ChangedSymbols): string => JSON.stringify({ ...report, base: "", ignored_paths: [] });
  return essence(now) === essence(saved);
}

function runsPython(graph: Graph, { suite, tests }: SuiteSelection): boolean {
  return suite.runner === "pytest" || tests.some((test) => isPython(graph.fileOf(test)));
}

function codeOf({ code, file }: Reason): (typeof REASONS)[number] {
  if (code === "no_base") return "unborn_head";
  if (code === "parse_error") return "parse_errors";
  if (code === "unmapped_file" || code === "config_changed" || code === "rule_target_missing") {
    return file === undefined || isPython(file) ? "unspecified" : "non_python_changes";
  }
  return code === "forced" ? "unspecified" : code;
}

function needsExplaining(reason: Reason): boolean {
  return ["unspecified", "unborn_head", "index_failed", "parse_errors"].includes(codeOf(reason));
}

/** A file is given whole where loading it reaches the change, or where a test has no `file::function` id. */
function testsOf(selection: Selection, { file, whole, selected }: SelectedFile, isListed: boolean): ImpactedTest[] {
  const { graph } = selection.analysis;
  const nodesOf = (cause: Cause): number[] => ("chain" in cause ? hopsOf(cause.chain).map(({ node }) => node) : []);
  // A changed test is in `test_files_changed` already.
  const isOwnChange = (cause: Cause): boolean => isListed && graph.symbol(nodesOf(cause).at(-1) ?? -1)?.file === file;
  const reached = outermostNames(selected).filter(({ cause }) => !isOwnChange(cause));
  const load = graph.find(loadKey(file));
  const asWhole =
    reached.find(({ test }) => !test.id.endsWith(`:${test.name?.join(".")}`)) ??
    reached.find(({ cause }) => whole && (!("chain" in cause) || nodesOf(cause).includes(load)));
  return (asWhole ? [asWhole] : reached).map(({ test, cause }) => {
    const { via, origin } = summarise(selection, cause);
    const between = via.filter((id) => id !== graph.symbol(load)?.id);
    return { file, symbol: asWhole ? null : test.id, via: between, origin };
  });
}

/** The definitions under an ignored decorator that use what changed. */
function stoppedAt({ analysis: { graph }, origins }: Selection, changed: ChangedSymbols): Omit<SymbolRow, "change">[] {
  const ignored: number[] = [];
  for (let node = 0; node < graph.size; node++) if (graph.kinds[node]! & IGNORED) ignored.push(node);
  const cone = ignored.length > 0 ? coneOf(networkOf(graph), origins.keys()) : [];
  return ignored
    .filter((node) => cone[node])
    .map((node) => rowOf(graph.symbol(node)!))
    .filter(({ symbol }) => !changed.ignored_symbols.some((row) => row.symbol === symbol))
    .sort((one, other) => compareText(one.symbol, other.symbol));
}
