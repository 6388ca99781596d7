import { hasWork, type Selection } from "../selection/model";
import { usefulShards } from "../selection/shards";

/** Lines for `$GITHUB_OUTPUT`. With `count`, they include a job matrix of each suite's shards that have work. */
export function githubOutput(selection: Selection, count: number | undefined): string {
  const isEmpty = !selection.suites.some(hasWork);
  const decision = isEmpty ? "none" : selection.verdict === "run_all" ? "all" : "some";
  if (count === undefined) return `decision=${decision}\n`;
  const include = selection.suites.flatMap((whole) => {
    const length = usefulShards(selection, whole, count);
    return Array.from({ length }, (_, index) => ({ suite: whole.suite.id, shard: `${index + 1}/${length}` }));
  });
  return `decision=${decision}\nmatrix=${JSON.stringify({ include })}\n`;
}
