import { compareText } from "../base/text";
import type { Graph } from "../graph/graph";
import { END, networkOf } from "../graph/reach/network";

export interface Dependent {
  symbol: string;
  file: string;
  line: number;
}

/** The nearest symbols with an edge to the nodes; `throughHubs` also finds those that get there by name. */
export function directUsers(graph: Graph, nodes: number[], throughHubs: boolean): Dependent[] {
  const network = networkOf(graph);
  const seen = new Set(nodes);
  const users = new Map<number, Dependent>();
  for (const node of seen) {
    for (let edge = network.firstIn[node]!; edge !== END; edge = network.nextIn[edge]!) {
      const source = network.from[edge]!;
      const symbol = graph.symbol(source);
      const { kind, file, line } = graph.describeEdge(edge);
      // A module's list of exports is no user of what it lists.
      if (symbol?.minor && kind === "exports") continue;
      if (!symbol && throughHubs && !SPECULATIVE.has(kind)) seen.add(source);
      if (
        !symbol ||
        seen.has(source) ||
        users.has(source) ||
        !graph.isCurrent(source) ||
        (symbol.kind === "test" && !throughHubs)
      )
        continue;
      users.set(source, { symbol: symbol.id, file: file ?? symbol.file, line });
    }
  }
  return [...users.values()].sort((one, other) => compareText(one.file, other.file) || one.line - other.line);
}

/** Edges between hubs that say "could", and would list every user of a class as a caller of each of its methods. */
const SPECULATIVE = new Set(["comes with", "has", "may read", "names", "exports"]);
