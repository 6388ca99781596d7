import { count } from "../base/text";
import type { Reason } from "../changes/reason";
import type { Graph } from "../graph/graph";
import { hopsOf } from "../graph/reach/chains";
import type { Reach } from "../graph/reach/reach";
import type { Limits } from "./model";

export const DEFAULT_BUDGET_MS = 30_000;

/** The longest chain's hops past the changed symbols' direct users. */
function depthOf(graph: Graph, walk: Reach): number {
  let deepest = 0;
  for (const chain of walk.chains.values()) {
    const root = graph.symbol(chain.node)!;
    const between = hopsOf(chain)
      .slice(1, -1)
      .flatMap((hop) => graph.symbol(hop.node) ?? []);
    // A test's own function, and the loading of its file, are the test itself.
    const others = between.filter(({ id, kind, file }) => id !== root.id && !(kind === "load" && file === root.file));
    deepest = Math.max(deepest, others.length);
  }
  return deepest;
}

export function trippedLimits(graph: Graph, walk: Reach, { maxDepth, maxSymbols, budgetMs }: Limits): Reason[] {
  const reasons: Reason[] = [];
  if (maxDepth !== undefined && depthOf(graph, walk) > maxDepth) {
    reasons.push({
      code: "max_depth",
      message: `the change reaches further than max-depth, ${count(maxDepth, "hop")}`,
    });
  }
  if (maxSymbols !== undefined && walk.visited > maxSymbols) {
    reasons.push({
      code: "max_symbols",
      message: `the change reaches more than max-symbols, ${count(maxSymbols, "symbol")}`,
    });
  }
  if (!walk.complete) reasons.push({ code: "budget", message: `the walk took longer than budget-ms, ${budgetMs} ms` });
  return reasons;
}
