import type { Analysis } from "../analysis/analyse";
import { unique, uniqueBy } from "../base/collections";
import { compareText } from "../base/text";
import { languageOf, traitsOf } from "../graph/facts";
import type { Graph } from "../graph/graph";
import { coneWithGates } from "../graph/reach/cone";
import { networkOf } from "../graph/reach/network";
import { Spread } from "../graph/reach/spread";
import type { BlindSpotReport } from "../report/types";
import { unownedTestWarnings } from "../report/warnings";
import { testsOfSuites } from "../selection/suites";

/** What whichtests sees of a repository as it stands. */
export interface Survey {
  files: number;
  source_files: number;
  symbols: number;
  edges: number;
  suites: { id: string; runner: string; root: string; tests: number; files: number }[];
  unparsed: { file: string; line: number; message: string }[];
  /** Those that most tests pass through come first. */
  blind_spots: (BlindSpotReport & { tests: number })[];
  warnings: string[];
}

export function surveyOf(analysis: Analysis): Survey {
  const { graph, project, after, suites, failure } = analysis;
  const testsBySuite = testsOfSuites(analysis);
  const sources = after.paths().filter((path) => languageOf(project, path));
  const noSuite = "found no test suite. Describe yours with [[suites]] in whichtests.toml.";
  return {
    files: after.paths().length,
    source_files: sources.length,
    symbols: graph.allSymbols().length,
    edges: graph.columns.from.length,
    suites: suites.map(({ id, runner, root }) => {
      const tests = testsBySuite.get(id)!;
      const files = unique(tests.map((test) => graph.unitOf(test))).length;
      return { id, runner, root: root || ".", tests: tests.length, files };
    }),
    unparsed: [
      ...suites.flatMap(({ problem }) => problem ?? []),
      ...sources.flatMap((file) => {
        const problem = traitsOf(project, file)?.problem;
        return problem ? { file, ...problem } : [];
      }),
    ].map(({ file, line, message }) => ({ file, line, message })),
    blind_spots: rankedBlindSpots(graph, unique([...testsBySuite.values()].flat())),
    warnings: [
      ...(failure === undefined ? [] : [`the repository could not be indexed: ${failure}`]),
      ...(suites.length === 0 ? [noSuite] : []),
      ...unownedTestWarnings(analysis),
    ],
  };
}

function rankedBlindSpots(graph: Graph, tests: number[]): Survey["blind_spots"] {
  const spots = graph.allBlindSpots().map((spot) => ({ ...spot, node: graph.find(spot.from) }));
  const reaching = testsReaching(graph, tests, unique(spots.map(({ node }) => node)));
  const rows = spots.map(({ kind, file, line, node }) => ({
    kind,
    file,
    line,
    symbol: graph.symbol(node)?.id ?? file,
    tests: reaching.get(node)!,
  }));
  return uniqueBy(rows, (row) => JSON.stringify(row)).sort(
    (one, other) => other.tests - one.tests || compareText(one.file, other.file) || one.line - other.line,
  );
}

/** How many of the tests reach each node. One pass over the tests serves all the nodes. */
function testsReaching(graph: Graph, tests: number[], nodes: number[]): Map<number, number> {
  const counts = new Map(nodes.map((node) => [node, 0]));
  const network = networkOf(graph);
  const spread = new Spread(network, coneWithGates(network, nodes));
  for (let start = 0; start < tests.length && nodes.length > 0; start += 32) {
    spread.run(tests.slice(start, start + 32), (index) => 1 << index);
    for (const node of nodes) {
      for (let bits = spread.reaching(node); bits !== 0; bits &= bits - 1) counts.set(node, counts.get(node)! + 1);
    }
  }
  return counts;
}
