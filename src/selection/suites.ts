import type { Analysis } from "../analysis/analyse";
import { groupBy } from "../base/collections";
import { joinPath } from "../base/paths";
import { nearest } from "../base/text";
import { UserError } from "../base/user-error";
import type { Reason } from "../changes/reason";
import { type Graph, NEW } from "../graph/graph";
import { suiteKey } from "../graph/keys";
import type { Suite } from "../graph/plugins";
import { END, networkOf } from "../graph/reach/network";
import { runnerNamed } from "../graph/suites";
import type { Cause, SuiteSelection } from "./model";

/** A selection of tests needs a suite; a selection of journeys does not. */
export function requireSuites({ suites }: Analysis): void {
  if (suites.length > 0) return;
  throw new UserError("found no test suite in this repository. Describe yours with [[suites]] in whichtests.toml.");
}

/** The tests of each suite, file by file. */
export function testsOfSuites({ graph, suites }: Analysis): Map<string, number[]> {
  return new Map(suites.map(({ id }) => [id, testsInto(graph, graph.find(suiteKey(id)))]));
}

/** Each test has an edge to its suite's hub. The list has the last edge first, and those of both sides. */
function testsInto(graph: Graph, hub: number): number[] {
  const { from, firstIn, nextIn } = networkOf(graph);
  const { edgeEnd } = graph.columns;
  const tests: number[] = [];
  let unit = edgeEnd.length - 1;
  for (let edge = firstIn[hub] ?? END; edge !== END; edge = nextIn[edge]!) {
    while (unit > 0 && edge < edgeEnd[unit - 1]!) unit--;
    if (graph.sides[unit]! & NEW && graph.kindOf(from[edge]!) === "test") tests.push(from[edge]!);
  }
  return distinct(graph, tests.reverse());
}

/** The tests of all suites, each once. */
export function allTests(graph: Graph, testsBySuite: Map<string, number[]>): number[] {
  const tests = ([] as number[]).concat(...testsBySuite.values());
  return testsBySuite.size > 1 ? distinct(graph, tests) : tests;
}

/** Several times faster than a `Set`, for the tens of thousands of tests that a suite may have. */
function distinct(graph: Graph, nodes: number[]): number[] {
  const isMet = new Uint8Array(graph.size);
  return nodes.filter((node) => {
    if (isMet[node]) return false;
    isMet[node] = 1;
    return true;
  });
}

export function chooseSuites(suites: Suite[], id: string | undefined): Suite[] {
  const chosen = suites.filter((suite) => id === undefined || suite.id === id);
  if (id === undefined || chosen.length > 0) return chosen;
  const ids = suites.map((suite) => suite.id);
  const meant = nearest(id, ids);
  throw new UserError(
    `there is no suite "${id}". ${meant ? `Did you mean "${meant}"?` : `The suites are ${ids.join(", ")}.`}`,
  );
}

/** The first of a user's arguments that has a runner read another config or look for other tests than the suite's. */
export function redirectionAmong({ project }: Analysis, suite: Suite, args: string[]): string | undefined {
  return args.find((word, place) => {
    const flag = word.includes("=") ? word : `${word}=${args[place + 1] ?? ""}`;
    const isUsual = suite.configs.includes(joinPath(suite.root, flag.slice(flag.indexOf("=") + 1)));
    return runnerNamed(project, suite.runner).redirecting?.test(flag) && !isUsual;
  });
}

export interface Causes {
  /** Every test that has a cause is among these. */
  candidates: number[];
  causeOf: (test: number) => Cause | undefined;
}

export function selectInSuite(
  { graph, project }: Analysis,
  suite: Suite,
  tests: number[],
  { candidates, causeOf }: Causes,
  reasons: Reason[],
): SuiteSelection {
  const { wholeFiles } = runnerNamed(project, suite.runner);
  const selected = new Map<number, Cause>();
  for (const inFile of groupBy(inFilesOf(graph, candidates, tests), (test) => graph.unitOf(test)).values()) {
    const hit = inFile.filter(causeOf);
    if (hit.length === 0) continue;
    if (hit.length === inFile.length) {
      for (const test of hit) selected.set(test, causeOf(test)!);
      continue;
    }
    const holderOf = wholeFiles ? (): number | undefined => hit[0] : holders(graph, hit);
    for (const test of inFile) {
      const holder = causeOf(test) ? test : holderOf(test);
      if (holder !== undefined) selected.set(test, causeOf(holder)!);
    }
  }
  return { suite, verdict: runsWhole(suite, reasons) ? "run_all" : "selected", tests, selected };
}

/** Those of the tests that share a file with one of the nodes. */
export function inFilesOf(graph: Graph, nodes: Iterable<number>, tests: number[]): number[] {
  const isWanted = new Uint8Array(graph.sides.length);
  for (const node of nodes) isWanted[graph.unitOf(node)] = 1;
  return tests.filter((test) => isWanted[graph.unitOf(test)]);
}

export function runsWhole(suite: Suite, reasons: Reason[]): boolean {
  return reasons.some((reason) => reason.suite === undefined || reason.suite === suite.id);
}

/** A test that stands for a group takes the group's other tests along. Returns a search for the outermost such one. */
function holders(graph: Graph, hit: number[]): (test: number) => number | undefined {
  const nameOf = (test: number): string[] => graph.declarationOf(test)!.name ?? [];
  const byName = new Map(
    hit.toReversed().map((test) => [nameOf(test).reduce((key, part) => `${key}${part}\0`, ""), test]),
  );
  return (test) => {
    let key = "";
    for (const part of nameOf(test)) {
      if (byName.has(key)) break;
      key += `${part}\0`;
    }
    return byName.get(key);
  };
}
