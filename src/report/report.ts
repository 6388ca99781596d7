import { clock } from "../base/clock";
import { unique } from "../base/collections";
import { compareText } from "../base/text";
import { type Hop, hopsOfAll } from "../graph/reach/chains";
import { networkOf } from "../graph/reach/network";
import { type Cause, isWhole, type Selection, type SuiteSelection } from "../selection/model";
import { outermostNames, selectedFiles } from "../selection/work";
import { summarise } from "./chains";
import { recordingOf } from "./recording";
import type { BlindSpotReport, EntryPointReport, Report, SuiteReport, TestReport } from "./types";
import { warningsOf } from "./warnings";

export function toReport(selection: Selection): Report {
  const { analysis, changes, suites, shard } = selection;
  const { base } = analysis.comparison;
  const rows = suites.flatMap((suite) => testsOf(selection, suite));
  return {
    schema: 1,
    verdict: selection.verdict,
    reasons: selection.reasons,
    base: base.name,
    merge_base: base.mergeBase,
    ...(shard && { shard: `${shard.index}/${shard.count}` }),
    suites: suites.map(suiteOf),
    tests: rows,
    modules: unique(rows.flatMap(({ module }) => module ?? [])).sort(),
    entry_points: entryPointsOf(selection),
    untested: unique(selection.untested.map(({ id }) => id)).sort(),
    blind_spots: blindSpotsOf(selection),
    ignored: changes.files.filter(({ effect }) => effect === "ignored").map(({ path }) => path),
    warnings: warningsOf(selection),
    stats: {
      files: analysis.after.paths().length,
      parsed: analysis.project.extractor.parsed,
      changes:
        changes.symbols.length +
        changes.files.filter(({ effect }) => effect !== "source" && effect !== "ignored").length,
      visited: selection.visited,
      duration_ms: Math.round(clock() - analysis.startedAt),
    },
  };
}

function suiteOf(selection: SuiteSelection): SuiteReport {
  const { suite, verdict, tests, selected } = selection;
  return {
    id: suite.id,
    runner: suite.runner,
    root: suite.root || ".",
    verdict,
    selected: isWhole(selection) ? tests.length : selected.size,
    total: tests.length,
    ...recordingOf(selection),
  };
}

function testsOf(selection: Selection, suite: SuiteSelection): TestReport[] {
  const levelOf = (cause: Cause): number => ("chain" in cause ? cause.chain.level : 0);
  return selectedFiles(selection.analysis.graph, suite).flatMap(({ file, whole, selected }): TestReport[] => {
    const { module } = selected[0]!.test;
    const row = (name: string[] | null, cause: Cause): TestReport => ({
      suite: suite.suite.id,
      file,
      name,
      ...(module?.testsOnly && { module: module.name }),
      ...summarise(selection, cause),
    });
    if (!whole) return outermostNames(selected).map(({ test, cause }) => row(test.name ?? null, cause));
    const surest = selected.reduce((best, each) => (levelOf(each.cause) < levelOf(best.cause) ? each : best));
    return [row(null, surest.cause)];
  });
}

function entryPointsOf({ entryPoints }: Selection): EntryPointReport[] {
  return entryPoints
    .map(({ entry, tested }) => ({ ...entry.entry!, symbol: entry.id, tested }))
    .sort((one, other) =>
      compareText(`${one.kind} ${one.name} ${one.symbol}`, `${other.kind} ${other.name} ${other.symbol}`),
    );
}

/** Chains avoid guesses where they can, so a guess on a chain is one that widened the selection. */
function blindSpotsOf({ analysis: { graph }, suites }: Selection): BlindSpotReport[] {
  const guessing = new Map<number, Hop>();
  const causes = suites.flatMap(({ selected }) => [...selected.values()]);
  for (const hop of hopsOfAll(causes.filter((cause) => "chain" in cause).map(({ chain }) => chain)))
    if (hop.next && hop.level === 3 && networkOf(graph).levelOf(hop.edge) === 3) guessing.set(hop.edge, hop);
  const spots = new Map<string, BlindSpotReport>();
  for (const [edge, hop] of guessing) {
    const { kind, file, line } = graph.describeEdge(edge);
    const symbol = graph.symbol(hop.node);
    if (!graph.isGuess(edge) || !(file ?? symbol)) continue;
    const spot = { kind, file: file ?? symbol!.file, line, symbol: symbol?.id ?? file! };
    spots.set(JSON.stringify(spot), spot);
  }
  return [...spots.values()].sort((one, other) => compareText(one.file, other.file) || one.line - other.line);
}
