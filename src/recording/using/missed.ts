import type { Analysis } from "../../analysis/analyse";
import { addTo, unique } from "../../base/collections";
import type { GraphSymbol } from "../../graph/graph";
import { networkOf } from "../../graph/reach/network";
import { Spread } from "../../graph/reach/spread";
import { testsOfSuites } from "../../selection/suites";
import { matchTests } from "../matching";
import type { Recording } from "../model";
import { partsOf } from "../recorder";
import { shelfOf } from "../shelf";
import { subjectOf } from "../state";
import { nodesOf } from "./witnesses";

/** A function that tests were seen to execute, though the graph has no way from them to it. */
export interface Miss {
  suite: string;
  symbol: GraphSymbol;
  tests: GraphSymbol[];
}

const BLOCK = 32;

/** Compares the graph with each suite's recordings, for the files that are still as they were recorded. */
export function missedByGraph(analysis: Analysis): Miss[] {
  const { graph } = analysis;
  const testsBySuite = testsOfSuites(analysis);
  return analysis.suites.flatMap((suite) => {
    const subject = subjectOf(analysis, suite);
    const missed = new Map<number, number[]>();
    for (const { recording } of subject ? shelfOf(subject).recordings : []) {
      findMisses(analysis, recording, testsBySuite.get(suite.id)!, missed);
    }
    // A change to a config, such as Babel's, runs the suite whole.
    const inCode = [...missed].filter(([node]) => !suite.configs.includes(graph.symbol(node)!.file));
    return inCode.map(([node, tests]) => ({
      suite: suite.id,
      symbol: graph.symbol(node)!,
      tests: unique(tests).map((test) => graph.symbol(test)!),
    }));
  });
}

function findMisses(
  { graph, after }: Analysis,
  recording: Recording,
  tests: number[],
  missed: Map<number, number[]>,
): void {
  const files = new Map(recording.files.filter(([path, { entry }]) => after.entry(path) === entry));
  const outlines = { outlineOf: (path: string) => files.get(path)?.outline };
  const holders = recording.touches.map((touch) => {
    const [path, id] = partsOf(touch);
    return id && files.has(path) ? nodesOf(graph, outlines, touch) : [];
  });
  const traces = recording.traces.filter(({ vouches, file }) => vouches && files.has(file));
  const owners = new Map<(typeof traces)[number], number[]>();
  for (const [test, { own }] of matchTests(graph, tests, traces)) for (const trace of own) addTo(owners, trace, test);

  // The tests of a trace share one bit, since a trace of a whole file does not say which of them ran a function.
  const spread = new Spread(networkOf(graph));
  const owned = [...owners];
  for (let start = 0; start < owned.length; start += BLOCK) {
    const block = owned.slice(start, start + BLOCK);
    const bits = block.flatMap(([, roots], index) => roots.map(() => 1 << index));
    spread.run(
      block.flatMap(([, roots]) => roots),
      (index) => bits[index]!,
    );
    block.forEach(([trace, roots], index) => {
      const borrowed = new Set(trace.borrowed);
      for (const nodes of trace.touched.filter((touch) => !borrowed.has(touch)).map((touch) => holders[touch]!)) {
        if (nodes.length === 0 || nodes.some((node) => spread.reaching(node) & (1 << index))) continue;
        for (const test of roots) addTo(missed, nodes[0]!, test);
      }
    });
  }
}
