import type { Graph } from "../../graph/graph";
import { loadKey } from "../../graph/keys";
import { END, networkOf } from "../../graph/reach/network";
import type { Recording } from "../model";
import { ANYWHERE, codeTouch, type OutlinedFunction, partsOf, type Touch, UNRECORDED } from "../recorder";
import type { Drift } from "./drift";
import { holdersOf, holds, isDefinedFunction, isInBody } from "./functions";

/** Drift in the two forms that can be checked against a test. */
export interface Staleness {
  /** By index into the recording's touches: whether a test that has it is in doubt. */
  touches: Uint8Array;
  /** A test that reaches one of these in the graph is in doubt. */
  nodes: number[];
  /** Whether something that ran for all tests cannot be accounted for. */
  everything: boolean;
}

export function stalenessOf(graph: Graph, recording: Recording, drift: Drift): Staleness {
  const known = new Set(recording.touches);
  // A file that was never seen to load may have run as a copy, installed or built, whose functions were not noted.
  const wasWatched = (path: string): boolean => known.has(codeTouch(path));
  const changed = new Set(drift.touches);
  const nodes = new Set(drift.unwitnessed);
  const keepStatic = (touch: Touch): void => {
    for (const node of nodesOf(graph, drift, touch)) nodes.add(node);
  };
  for (const touch of changed) {
    const [path, id] = partsOf(touch);
    if (id && !wasWatched(path)) keepStatic(touch);
  }
  findWitnesses(graph, drift, wasWatched, changed, nodes);

  const touches = Uint8Array.from(recording.touches, (touch) => Number(changed.has(touch)));
  let everything = false;
  for (const [anchor, touched] of recording.shared) {
    const hits = touched.filter((index) => touches[index]).map((index) => recording.touches[index]!);
    if (anchor !== ANYWHERE && hits.length > 0) keepStatic(anchor);
    for (const hit of anchor === ANYWHERE ? hits : []) {
      if (hit === UNRECORDED || partsOf(hit)[1] === undefined) everything = true;
      else keepStatic(hit);
    }
  }
  return { touches, nodes: [...nodes], everything };
}

/**
 * Walks back from each change that no test enters, through variables and classes, to the functions whose bodies refer to it.
 * A test can depend on a decorator's argument, an annotation or a property of a function that it never enters.
 */
function findWitnesses(
  graph: Graph,
  drift: Drift,
  wasWatched: (path: string) => boolean,
  touches: Set<Touch>,
  nodes: Set<number>,
): void {
  const { from, firstIn, nextIn } = networkOf(graph);
  const witnesses = new Map<number, OutlinedFunction[]>();
  const witnessesIn = (node: number): OutlinedFunction[] => {
    const symbol = graph.symbol(node);
    if (!symbol || !wasWatched(symbol.file)) return [];
    const inside = drift.outlineOf(symbol.file)?.functions.filter((inner) => holds(symbol, inner)) ?? [];
    for (const { id } of inside) touches.add(codeTouch(symbol.file, id));
    return isDefinedFunction(symbol) || symbol.kind === "test" ? inside : [];
  };
  const isWitnessed = (user: number, edge: number): boolean => {
    if (!witnesses.has(user)) witnesses.set(user, witnessesIn(user));
    const inside = witnesses.get(user)!;
    // The lines of the old side are not those of the outline.
    return inside.length > 0 && (!graph.isCurrentEdge(edge) || isInBody(graph, edge, inside));
  };
  const passed = new Set(drift.indirect);
  for (const node of passed) {
    if (drift.indirect.has(node)) witnessesIn(node);
    if (graph.kindOf(node) === "load" || graph.kindOf(node) === "test") nodes.add(node);
    if (graph.kindOf(node) === "load") continue;
    for (let edge = firstIn[node]!; edge !== END; edge = nextIn[edge]!) {
      const user = from[edge]!;
      // A test also has what its runner gives it, which no line of its own asks for.
      if (!isWitnessed(user, edge) || graph.kindOf(user) === "test") passed.add(user);
    }
  }
}

/** The nodes that stand for a module's load or for a function. For a function that cannot be placed, its whole file. */
export function nodesOf(graph: Graph, { outlineOf }: Pick<Drift, "outlineOf">, touch: Touch): number[] {
  const [path, id] = partsOf(touch);
  if (!id) return [graph.find(loadKey(path))].filter((node) => node >= 0);
  const symbols = graph.symbolsIn(path);
  const inner = outlineOf(path)?.functions.find((each) => each.id === id);
  const holders = inner ? holdersOf(symbols, inner) : [];
  return (holders.length > 0 ? holders : symbols).map(({ node }) => node);
}
