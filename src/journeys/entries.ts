import type { Analysis } from "../analysis/analyse";
import { unique } from "../base/collections";
import { nameOf } from "../base/paths";
import { changedSymbols } from "../changes/symbols";
import { languageOf, traitsOf } from "../graph/facts";
import type { Graph, GraphSymbol } from "../graph/graph";
import { importKey } from "../graph/keys";
import { allMembersKey, classValueKey } from "../linking/members";
import type { Entry, Journey, Registry } from "./registry";

export interface ResolvedEntry {
  journey: Journey;
  entry: Entry;
  /** `removed` by this very change. `unchecked` in a file that cannot be read. */
  state: "found" | "removed" | "missing" | "unchecked";
  /** The symbols that it names, and the entry points that they handle. */
  nodes: number[];
  /** Those, and what must be there for them to run: their modules and classes. */
  roots: number[];
}

export function resolveEntries(analysis: Analysis, registry: Registry): ResolvedEntry[] {
  const { graph } = analysis;
  const entryPoints = entryPointsOf(graph);
  const deleted = changedSymbols(graph).flatMap(({ symbol, change }) => (change === "deleted" ? [symbol] : []));
  return registry.journeys.flatMap((journey) =>
    journey.entries.map((entry): ResolvedEntry => {
      const current = symbolsFor(analysis, entry);
      const gone = deleted.filter((symbol) => endsWithPath(symbol.file, entry.file) && isNamed(symbol, entry.name));
      const symbols = [...current, ...gone];
      const ids = new Set(symbols.filter(({ kind }) => kind !== "entry").map(({ id }) => id));
      const handled = [...entryPoints, ...deleted].filter(({ kind, id }) => kind === "entry" && ids.has(id));
      const byAddress = atAddress(entryPoints, entry);
      const nodes = unique([...symbols, ...handled, ...byAddress].map(({ node }) => node));
      const roots = unique([...nodes, ...current.flatMap((symbol) => surroundings(graph, symbol))]);
      const absent = isUnreadable(analysis, entry) ? "unchecked" : gone.length > 0 ? "removed" : "missing";
      return { journey, entry, state: current.length + byAddress.length > 0 ? "found" : absent, nodes, roots };
    }),
  );
}

/** A prefix that cannot be read is shown as a star, and stands for any. */
function atAddress(entryPoints: GraphSymbol[], { name, file }: Entry): GraphSymbol[] {
  const inFile = entryPoints.filter((each) => endsWithPath(each.file, file));
  const exact = inFile.filter(({ entry }) => entry!.name === name);
  if (exact.length > 0) return exact;
  return inFile.filter(({ entry }) => {
    const [start, end = "", ...more] = entry!.name.split("*");
    return more.length === 0 && /^\/\w/.test(end) && name.startsWith(start!) && name.endsWith(end);
  });
}

export function entryPointsOf(graph: Graph): GraphSymbol[] {
  return graph.nodesOfKind("entry").map((node) => graph.symbol(node)!);
}

/** `Cart.total` of `shop.cart:Cart.total`, and `Cart::total` of `App\Cart::total`. */
export function qualifiedName({ id }: Pick<GraphSymbol, "id">): string {
  return id.replace(/^.*(\\|(?<!:):(?!:))/s, "");
}

/** Whether a name is the symbol's id, or the end of it: `total`, `Cart.total`. */
export function isNamed({ id, kind }: GraphSymbol, name: string): boolean {
  if (kind === "test" || kind === "entry") return false;
  if (id === name) return true;
  return kind !== "load" && `.${qualifiedName({ id }).replace("::", ".")}`.endsWith(`.${name.replace("::", ".")}`);
}

export function symbolsFor(analysis: Analysis, { name, file }: Entry): GraphSymbol[] {
  const { graph } = analysis;
  const symbols = file ? filesEndingWith(analysis, file).flatMap((path) => graph.symbolsIn(path)) : graph.allSymbols();
  return symbols.filter((symbol) => isNamed(symbol, name));
}

function filesEndingWith({ after }: Analysis, suffix: string): string[] {
  return after.named(nameOf(suffix.replaceAll("\\", "/"))).filter((path) => endsWithPath(path, suffix));
}

function endsWithPath(path: string, suffix: string | null | undefined): boolean {
  return !suffix || `/${path}`.endsWith(`/${suffix.replaceAll("\\", "/").replace(/^\.?\//, "")}`);
}

export function isUnreadable(analysis: Analysis, { file }: Entry): boolean {
  const { project, failure } = analysis;
  const paths = file ? filesEndingWith(analysis, file) : [];
  return failure !== undefined || paths.some((path) => !languageOf(project, path) || traitsOf(project, path)?.problem);
}

function surroundings(graph: Graph, symbol: GraphSymbol): number[] {
  const holds = ({ kind, id }: GraphSymbol): boolean =>
    kind === "class" && (`${symbol.id}.`.startsWith(`${id}.`) || symbol.id.startsWith(`${id}::`));
  const classes = graph.symbolsIn(symbol.file).filter(holds);
  const keys = [
    importKey(symbol.file),
    ...classes.map(({ node }) => classValueKey(graph.keyOf(node))),
    ...(symbol.kind === "class" ? [allMembersKey(graph.keyOf(symbol.node))] : []),
  ];
  return keys.map((key) => graph.find(key)).filter((node) => node >= 0);
}
