import type { Analysis } from "../analysis/analyse";
import type { Graph, GraphSymbol } from "../graph/graph";
import { loadKey } from "../graph/keys";
import { directUsers } from "../report/users";
import { isUnreadable, type ResolvedEntry, symbolsFor } from "./entries";
import type { Entry, Journey, Registry } from "./registry";

export interface EntryNote {
  journey: string;
  entry: string;
  file: string | null;
}

/** Why no answer can be trusted: a journey that would never be selected, or a graph that lacks what it should hold. */
export function blockingProblems(analysis: Analysis, registry: Registry, entries: ResolvedEntry[]): string[] {
  const problems = unresolvedJourneys(registry, entries).map(({ id, name, entries: listed }) => {
    const what =
      listed.length > 0 ? `no entry resolves (${listed.map(describeEntry).join(", ")})` : "it has no entries";
    return `journey ${id} (${name}): ${what}. Correct it in ${registry.path}, or remove it.`;
  });
  for (const [name, { file, min_caller_edges: least }] of Object.entries(registry.spot_checks)) {
    if (isUnreadable(analysis, { name, file })) continue;
    const symbols = symbolsFor(analysis, { name, file });
    const found = usesOf(analysis.graph, symbols);
    const fault =
      symbols.length === 0 ? "does not resolve" : found < least && `has ${found} users, not ${least} or more`;
    if (fault) problems.push(`spot check: ${describeEntry({ name, file })} ${fault}. Correct it in ${registry.path}.`);
  }
  return problems;
}

export function unresolvedJourneys(registry: Registry, entries: ResolvedEntry[]): Journey[] {
  const alive = new Set(entries.filter(({ state }) => !isDrifted(state)).map(({ journey }) => journey));
  return registry.journeys.filter((journey) => !alive.has(journey));
}

export function isDrifted(state: ResolvedEntry["state"]): boolean {
  return state === "missing" || state === "removed";
}

export function describeEntry({ name, file }: Entry): string {
  return file ? `${name} in ${file}` : name;
}

export function registryWarnings({ approved, path, repeated = [] }: Registry, entries: ResolvedEntry[]): string[] {
  const unapproved = `UNAPPROVED REGISTRY: a journey that is not listed may just not be registered. Review ${path}, then set "approved": true.`;
  const drift = entries
    .filter(({ state }) => isDrifted(state))
    .map((each) => `journey ${each.journey.id}: the entry ${describeEntry(each.entry)} is gone (${driftOf(each)}).`);
  const twins = repeated.map(
    (id) => `journey ${id} stands twice in ${path}, and only the last counts. Give each its own id.`,
  );
  return [...(approved ? [] : [unapproved]), ...twins, ...drift];
}

export function noteOf({ journey, entry }: ResolvedEntry): EntryNote {
  return { journey: journey.id, entry: entry.name, file: entry.file ?? null };
}

export function driftOf({ state }: ResolvedEntry): string {
  return state === "removed" ? "this change removes it" : "no symbol has that name";
}

/** Importers count too, as they do in the index that testgraph's thresholds were set against. */
function usesOf(graph: Graph, symbols: GraphSymbol[]): number {
  const modules = symbols.map(({ file }) => graph.find(loadKey(file))).filter((node) => node >= 0);
  const nodes = symbols.map(({ node }) => node);
  return directUsers(graph, nodes, true).length + directUsers(graph, modules, false).length;
}
