import { groupBy, sumOf } from "../base/collections";
import { UserError } from "../base/user-error";
import type { Graph } from "../graph/graph";
import { networkOf } from "../graph/reach/network";
import { runnerNamed } from "../graph/suites";
import { type Cause, hasWork, type Selection, type Shard, type SuiteSelection } from "./model";
import { outermostNames, type SelectedFile, selectedFiles } from "./work";

/** Tests that go to one shard together. */
interface Piece {
  tests: number[];
  weight: number;
  /** What it can be cut into, at the price of loading its file in several shards. */
  parts: Piece[];
}

/** The most jobs that a GitHub Actions matrix may have. */
export const MOST_SHARDS = 256;
/** Files are cut up only while the longest shard is further than this above the best that can be had. */
const TOLERANCE = 1.05;

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split("/").map(Number) : [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new UserError(
    `"${text}" is not a shard. Give I/N, such as 1/4, with I from 1 to N and N up to ${MOST_SHARDS}.`,
  );
}

/** One shard's part of every suite. */
export function takeShard(selection: Selection, shard: Shard): Selection {
  const suites = selection.suites.map((suite) => shardsOf(selection, suite, shard.count)[shard.index - 1]!);
  return { ...selection, suites, shard };
}

/**
 * Into how many shards, up to `most`, a suite's work splits with none empty. Leaving the empty ones out of `most` would
 * not do: jobs that select more than the planning job did, as under another interpreter, would lose what fell to those.
 */
export function usefulShards(selection: Selection, whole: SuiteSelection, most: number): number {
  const useful = shardsOf(selection, whole, most).filter(hasWork).length;
  return useful === most || useful === 0 ? useful : usefulShards(selection, whole, useful);
}

/**
 * Splits a suite's work into `count` shards, the empty ones last. It depends on that suite's selection and durations
 * alone, so jobs that share those agree without talking to each other.
 */
function shardsOf(selection: Selection, whole: SuiteSelection, count: number): SuiteSelection[] {
  const { graph, project } = selection.analysis;
  const share = (selected: Map<number, Cause>): SuiteSelection => ({ ...whole, selected, isShare: true });
  // Where the config cannot be read, only the runner knows the tests.
  const isUnknown = whole.verdict === "run_all" && (whole.suite.problem !== undefined || whole.tests.length === 0);
  if (count === 1 || isUnknown) return [whole, ...Array.from({ length: count - 1 }, () => share(new Map()))];

  const causes = whole.verdict === "run_all" ? everyTest(selection, whole) : whole.selected;
  const weigh = scaleFor(whole);
  const { wholeFiles } = runnerNamed(project, whole.suite.runner);
  const ties = tiedFiles(graph, causes);
  // The files of a module are built and run together.
  const units = groupBy(
    selectedFiles(graph, { ...whole, selected: causes }),
    ({ file, selected }) => selected[0]!.test.module?.name ?? ties.get(file) ?? file,
  );
  const files = [...units.values()].map((unit): Piece => {
    const tests = unit.flatMap(({ selected }) => selected.map(({ test }) => test.node));
    const groups = wholeFiles || ties.has(unit[0]!.file) ? [] : unit.flatMap(groupsOf);
    return {
      tests,
      weight: weigh(tests),
      parts: groups.map((group) => ({ tests: group, weight: weigh(group), parts: [] })),
    };
  });
  return balance(files, count).map((pieces) =>
    share(new Map(pieces.flatMap(({ tests }) => tests.map((test): [number, Cause] => [test, causes.get(test)!])))),
  );
}

/**
 * The files with tests that lead to each other, as under `@depends`, each with the first file of its knot. A runner skips
 * a test whose producer it has not run.
 */
function tiedFiles(graph: Graph, tests: Map<number, Cause>): Map<string, string> {
  const network = networkOf(graph);
  const knots = new Map<string, string>();
  for (const test of tests.keys()) {
    for (const other of network.sourcesOf(test)) {
      if (other === test || !tests.has(other) || !network.sourcesOf(other).includes(test)) continue;
      const files = [test, other].map((node) => graph.fileOf(node));
      const [first, second] = files.map((file) => knots.get(file) ?? file).sort();
      for (const [file, knot] of knots) if (knot === second) knots.set(file, first!);
      for (const file of files) knots.set(file, first!);
    }
  }
  return knots;
}

/** Recorded milliseconds. A test without any counts as an average one, so with no recording all count alike. */
function scaleFor({ recorded }: SuiteSelection): (tests: number[]) => number {
  const known = [...(recorded?.durations.values() ?? [])];
  const average = sumOf(known, (ms) => ms) / (known.length || 1);
  return (tests) => sumOf(tests, (test) => Math.max(1, Math.round(recorded?.durations.get(test) ?? average)));
}

function everyTest({ reasons }: Selection, { suite, tests, selected }: SuiteSelection): Map<number, Cause> {
  const reason = reasons.find((each) => each.suite === undefined || each.suite === suite.id);
  const cause: Cause = { origin: reason?.file ?? reason?.code ?? suite.id, because: "run_all" };
  return new Map(tests.map((test) => [test, selected.get(test) ?? cause]));
}

/** A test that stands for a group stays with the tests in that group, since a runner is given the group's name. */
function groupsOf({ selected }: SelectedFile): number[][] {
  const outermost = new Set(outermostNames(selected).map(({ test }) => (test.name ?? []).join("\0")));
  const holderOf = (name: string[]): string | undefined =>
    [...name, ""].map((_, length) => name.slice(0, length).join("\0")).find((key) => outermost.has(key));
  const groups = groupBy(selected, ({ test }) => holderOf(test.name ?? []));
  return [...groups.values()].map((group) => group.map(({ test }) => test.node));
}

/** Deals whole files, and cuts up more and more of the heaviest until the shards are even. */
function balance(files: Piece[], count: number): Piece[][] {
  const finest = files.flatMap((file) => (file.parts.length > 1 ? file.parts : [file]));
  const best = finest.reduce((most, { weight }) => Math.max(most, weight), weightOf(files) / count);
  const divisible = files.filter(({ parts }) => parts.length > 1).sort((one, other) => other.weight - one.weight);
  for (let cuts = 0; ; cuts = Math.max(1, cuts * 2)) {
    const cut = new Set(divisible.slice(0, cuts));
    const shards = deal(
      files.flatMap((file) => (cut.has(file) ? file.parts : [file])),
      count,
    );
    if (cuts >= divisible.length || Math.max(...shards.map(weightOf)) <= best * TOLERANCE) return shards;
  }
}

/** The heaviest piece first, each to the lightest shard. Ties go by the order of paths, which every clone shares. */
function deal(pieces: Piece[], count: number): Piece[][] {
  const shards = Array.from({ length: count }, (): Piece[] => []);
  const loads = new Array<number>(count).fill(0);
  for (const piece of pieces.toSorted((one, other) => other.weight - one.weight)) {
    const lightest = loads.indexOf(Math.min(...loads));
    shards[lightest]!.push(piece);
    loads[lightest]! += piece.weight;
  }
  return shards;
}

function weightOf(pieces: Piece[]): number {
  return sumOf(pieces, ({ weight }) => weight);
}
