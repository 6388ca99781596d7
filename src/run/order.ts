import { sumOf } from "../base/collections";
import type { Graph } from "../graph/graph";
import type { FileRun } from "../graph/plugins";
import { hopsOf } from "../graph/reach/chains";
import type { SuiteSelection } from "../selection/model";
import { selectedFiles } from "../selection/work";

/** With a recording: the files that failed last time, then those closest to the change, and of these the quickest. */
export function inOrder(graph: Graph, selection: SuiteSelection, files: FileRun[]): FileRun[] {
  const { recorded } = selection;
  if (!recorded) return files;
  const scores = new Map(
    selectedFiles(graph, selection).map(({ file, selected }) => {
      const distances = selected.map(({ cause }) =>
        "chain" in cause ? hopsOf(cause.chain).filter(({ node }) => graph.kindOf(node) !== "hub").length : graph.size,
      );
      const score = {
        passed: Number(!selected.some(({ test }) => recorded.failed.has(test.node))),
        distance: distances.reduce((one, other) => Math.min(one, other)),
        ms: sumOf(selected, ({ test }) => recorded.durations.get(test.node) ?? 0),
      };
      return [file, score];
    }),
  );
  const sorted = files.toSorted((left, right) => {
    const [one, other] = [scores.get(left.file)!, scores.get(right.file)!];
    return one.passed - other.passed || one.distance - other.distance || one.ms - other.ms;
  });
  return sorted.map((file, rank) => ({ ...file, rank }));
}
