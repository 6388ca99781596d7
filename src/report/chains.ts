import type { Graph } from "../graph/graph";
import { CONFIDENCES } from "../graph/model";
import { type Hop, hopsOf } from "../graph/reach/chains";
import type { Cause, Selection } from "../selection/model";
import type { TestReport } from "./types";

/** One symbol of a chain, and the place in it that leads on to the next. */
export interface Step {
  symbol: string;
  file: string;
  line: number;
  /** How it leads on; absent at the change. */
  edge?: string;
  /** For an entry point, its name, such as `GET /cart/{id}`. `symbol` is then its handler. */
  entry?: string;
}

export function summarise(
  { analysis, origins }: Selection,
  cause: Cause,
): Pick<TestReport, "origin" | "via" | "confidence"> {
  if (!("chain" in cause)) return { origin: cause.origin, via: [], confidence: 1 };
  const hops = hopsOf(cause.chain);
  const origin = origins.get(hops.at(-1)!.node)!;
  const ids = hops
    .slice(0, -1)
    .map((hop) => analysis.graph.declarationOf(hop.node)?.id)
    .filter((id) => id !== undefined);
  const via = ids.filter((id, index) => index > 0 && id !== ids[index - 1] && id !== origin);
  return { origin, via, confidence: CONFIDENCES[cause.chain.level]! };
}

/** A chain without its hubs. */
export function stepsOf(graph: Graph, chain: Hop, origins: Map<number, string>): Step[] {
  return hopsOf(chain).flatMap((hop) => stepOf(graph, hop, origins) ?? []);
}

/** Absent for a hub, and for a test whose next hop is its own function. */
export function stepOf(graph: Graph, hop: Hop, origins: Map<number, string>): Step | undefined {
  const symbol = graph.symbol(hop.node);
  if (!hop.next) {
    const origin = origins.get(hop.node)!;
    return { symbol: origin, file: symbol?.file ?? origin, line: symbol?.line ?? 1 };
  }
  if (!symbol || (symbol.kind === "test" && graph.symbol(hop.next.node)?.id === symbol.id)) return undefined;
  const { kind, file, line } = graph.describeEdge(hop.edge);
  return {
    symbol: symbol.id,
    file: file ?? symbol.file,
    line: file === undefined ? symbol.line : line,
    edge: kind,
    ...(symbol.entry && { entry: symbol.entry.name }),
  };
}
