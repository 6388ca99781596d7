import type { Analysis } from "../analysis/analyse";
import { clock } from "../base/clock";
import { type Changes, findChanges, type GivenChanges } from "../changes/changes";
import { claimants } from "../changes/claims";
import type { Reason } from "../changes/reason";
import type { Graph } from "../graph/graph";
import { ANY_CHANGE } from "../graph/keys";
import type { Suite } from "../graph/plugins";
import { type Hop, hopsOfAll } from "../graph/reach/chains";
import { reach, reachedByAny } from "../graph/reach/reach";
import { consult } from "../recording/using/consult";
import { DEFAULT_BUDGET_MS, trippedLimits } from "./limits";
import type { Limits, Selection, SuiteSelection } from "./model";
import { selectWithRecording } from "./recorded";
import { declaredTests } from "./rules";
import { allTests, chooseSuites, redirectionAmong, runsWhole, testsOfSuites } from "./suites";

export interface SelectOptions extends Limits {
  given?: GivenChanges | undefined;
  /** Answer for this suite alone. */
  suite?: string | undefined;
  /** Run everything, whatever changed. */
  all?: boolean | undefined;
  /** `false` selects as if there were no recording. */
  recording?: boolean | undefined;
}

export async function selectTests(analysis: Analysis, options: SelectOptions = {}): Promise<Selection> {
  const { graph, config } = analysis;
  const chosen = chooseSuites(analysis.suites, options.suite);
  const isBlind = analysis.failure !== undefined || (analysis.comparison.commit === undefined && !options.given);
  const changes = isBlind ? { files: [], symbols: [] } : await findChanges(analysis, options.given);
  const origins = originsOf(graph, changes);
  const testsBySuite = testsOfSuites(analysis);
  const declared = declaredTests(analysis, changes.files, testsBySuite);

  const limits = {
    maxDepth: options.maxDepth ?? config["max-depth"],
    maxSymbols: options.maxSymbols ?? config["max-symbols"],
    budgetMs: options.budgetMs ?? config["budget-ms"] ?? DEFAULT_BUDGET_MS,
  };
  const tests = allTests(graph, testsBySuite);
  const entries = graph.nodesOfKind("entry");
  const deadline = limits.budgetMs > 0 ? clock() + limits.budgetMs : undefined;
  const walk = reach(graph, tests.concat(entries), [...origins.keys()], deadline);

  const reasons = [
    ...generalReasons(analysis, options),
    ...chosen.flatMap((suite) => argumentReasons(analysis, suite)),
    ...changes.files.flatMap((file) => file.reasons),
    ...declared.reasons,
    ...trippedLimits(graph, walk, limits),
  ].filter(({ suite }) => suite === undefined || chosen.some(({ id }) => id === suite));
  const suites: SuiteSelection[] = [];
  for (const suite of chosen) {
    const own = testsBySuite.get(suite.id)!;
    const causes = { chains: walk.chains, declared: declared.causes };
    // A stated change need not be in the files, so a recording would find nothing different.
    const compared = options.given || runsWhole(suite, reasons) ? undefined : changes;
    const testimony = options.recording === false ? undefined : await consult(analysis, suite, own, compared);
    suites.push(selectWithRecording(analysis, suite, own, causes, reasons, testimony));
  }

  const reached = [...walk.chains.keys()].filter((root) => graph.kindOf(root) === "test");
  const isTested = testedBy(graph, reached, walk.chains);
  const entryPoints = entries.flatMap((entry) => {
    const chain = walk.chains.get(entry);
    return chain ? [{ entry: graph.symbol(entry)!, chain, tested: isTested(entry) }] : [];
  });
  const unjudged = new Set(
    changes.files.filter(({ effect }) => effect === "ignored" || effect === "rule").map(({ path }) => path),
  );
  const seen = new Set(suites.flatMap(({ recorded }) => [...(recorded?.seen.values() ?? [])]));
  const untested = changes.symbols
    .filter(({ symbol, change }) => change === "modified" || (change === "added" && symbol.kind !== "load"))
    .map(({ symbol }) => symbol)
    .concat(claimants(graph, changes.files))
    .filter(({ kind, file, ignoredBy }) => kind !== "test" && kind !== "entry" && !ignoredBy && !unjudged.has(file))
    .filter(({ minor }) => !minor)
    .filter(({ node, id }) => walk.complete && !seen.has(id) && !isTested(node));
  const verdict = reasons.length > 0 ? "run_all" : "selected";
  return { analysis, changes, verdict, reasons, suites, origins, entryPoints, untested, visited: walk.visited };
}

function originsOf(graph: Graph, { files, symbols }: Changes): Map<number, string> {
  const origins = new Map(symbols.map(({ symbol }) => [symbol.node, symbol.id]));
  const anyChange = graph.find(ANY_CHANGE);
  for (const { path, nodes, effect } of files) {
    const reached = effect === "ignored" || anyChange < 0 ? nodes : [...nodes, anyChange];
    for (const node of reached) if (!origins.has(node)) origins.set(node, path);
  }
  return origins;
}

function generalReasons({ comparison, failure, suites }: Analysis, options: SelectOptions): Reason[] {
  const reasons: Reason[] = [];
  if (options.all) reasons.push({ code: "forced", message: "a full run was asked for" });
  else if (/^(?!0$|false$)./i.test(process.env.WHICHTESTS_ALL ?? ""))
    reasons.push({ code: "forced", message: "WHICHTESTS_ALL is set" });
  if (comparison.base.mergeBase === null && !options.given)
    reasons.push({ code: "no_base", message: comparison.base.problem });
  if (failure !== undefined)
    reasons.push({ code: "index_failed", message: `the repository could not be indexed: ${failure}` });
  for (const { id, problem } of suites) {
    if (!problem) continue;
    const { file, line, message } = problem;
    reasons.push({ code: "parse_error", message: `${file}:${line} cannot be read: ${message}`, suite: id, file, line });
  }
  return reasons;
}

function argumentReasons(analysis: Analysis, suite: Suite): Reason[] {
  const flag = redirectionAmong(analysis, suite, analysis.runnerArguments);
  if (flag === undefined) return [];
  const message = `${flag} may change which tests there are. To select among them, give it in a suite's "command"`;
  return [{ code: "forced", message, suite: suite.id }];
}

/** Most changed nodes lie on a chain already, which spares walking forward from the selected tests. */
function testedBy(graph: Graph, tests: number[], chains: Map<number, Hop>): (node: number) => boolean {
  const onChains = new Set(Array.from(hopsOfAll(tests.map((test) => chains.get(test)!)), (hop) => hop.node));
  let walked: ((node: number) => boolean) | undefined;
  return (node) => {
    if (onChains.has(node)) return true;
    walked ??= reachedByAny(graph, tests);
    return walked(node);
  };
}
