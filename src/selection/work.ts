import { groupBy, startsWith } from "../base/collections";
import { compareText } from "../base/text";
import type { Graph, GraphSymbol } from "../graph/graph";
import type { FileRun } from "../graph/plugins";
import type { Cause, SuiteSelection } from "./model";
import { inFilesOf } from "./suites";

export interface SelectedFile {
  file: string;
  whole: boolean;
  /** In the order of the file. */
  selected: { test: GraphSymbol; cause: Cause }[];
  skipped: GraphSymbol[];
}

/** A suite's selection by file, sorted. */
export function selectedFiles(graph: Graph, { tests, selected }: SuiteSelection): SelectedFile[] {
  const symbols = inFilesOf(graph, selected.keys(), tests).map((test) => graph.symbol(test)!);
  const files = [...groupBy(symbols, (test) => test.file)].map(([file, inFile]): SelectedFile => {
    const chosen = inFile
      .filter(({ node }) => selected.has(node))
      .map((test) => ({ test, cause: selected.get(test.node)! }));
    const skipped = inFile.filter(({ node }) => !selected.has(node));
    return { file, whole: skipped.length === 0, selected: chosen, skipped };
  });
  return files.sort((one, other) => compareText(one.file, other.file));
}

/** The names to give a runner: each once, and none that a selected group holds. */
export function outermostNames<Item extends { test: GraphSymbol }>(selected: Item[]): Item[] {
  const keyOf = (name: string[]): string => name.join("\0");
  const first = new Map(selected.toReversed().map((item) => [keyOf(item.test.name ?? []), item]));
  return selected.filter((item) => {
    const name = item.test.name ?? [];
    return first.get(keyOf(name)) === item && !name.some((_, length) => first.has(keyOf(name.slice(0, length))));
  });
}

export function fileRuns(graph: Graph, selection: SuiteSelection): FileRun[] {
  return selectedFiles(graph, selection).map(({ file, whole, selected, skipped }) => {
    const names = outermostNames(selected).map(({ test }) => test.name ?? []);
    // Leaving out a group would leave out the selected tests in it.
    const holdsSelected = (group: string[]): boolean => names.some((name) => startsWith(name, group));
    const { module } = selected[0]!.test;
    return {
      file,
      selected: whole ? null : names,
      skipped: skipped.map(({ name }) => name ?? []).filter((name) => !holdsSelected(name)),
      ...(whole && { seen: names }),
      ...(module && { module: module.name }),
    };
  });
}
