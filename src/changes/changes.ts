import type { Analysis } from "../analysis/analyse";
import { unique } from "../base/collections";
import { matchesAny } from "../base/globs";
import { compareText } from "../base/text";
import type { Graph } from "../graph/graph";
import { reachedByAny } from "../graph/reach/reach";
import { claimOn } from "./claims";
import { classifyFile, type FileChange } from "./files";
import { mentionedBy } from "./mentions";
import { Names } from "./names";
import { changedSymbols, type SymbolChange } from "./symbols";

export interface Changes {
  files: FileChange[];
  symbols: SymbolChange[];
}

/** A change that is stated rather than found by comparing: `--files`, or a saved report. */
export interface GivenChanges {
  /** Taken as wholly changed. */
  files: string[];
  /** A symbol that its file no longer declares makes the whole file count. */
  symbols?: { file: string; id: string }[];
  /** Files of which only the listed symbols changed. */
  sources?: string[];
}

export async function findChanges(analysis: Analysis, given?: GivenChanges): Promise<Changes> {
  const { before, after, graph, config } = analysis;
  const stated = given && statedChanges(analysis, given);
  const symbols = withoutUnread(graph, stated?.symbols ?? changedSymbols(graph));
  symbols.sort(
    ({ symbol: one }, { symbol: other }) => compareText(one.file, other.file) || compareText(one.id, other.id),
  );
  const paths = stated?.paths ?? after.differences(before);
  const counted = paths.filter((path) => !matchesAny(path, config.ignore) && claimOn(graph, path) === undefined);
  const mentions = await mentionedBy(analysis, counted);
  const names = new Names(analysis);
  const withSymbols = new Set(symbols.filter(({ symbol }) => !symbol.minor).map(({ symbol }) => symbol.file));
  const wholly = new Set(given?.files);
  const files = paths.map((path) =>
    classifyFile({
      analysis,
      names,
      path,
      whole: given !== undefined,
      isMissing: wholly.has(path) && !before.entry(path) && !after.entry(path),
      hasSymbolChanges: withSymbols.has(path),
      mentions: mentions.get(path),
    }),
  );
  return { files, symbols };
}

function statedChanges({ graph }: Analysis, given: GivenChanges): { paths: string[]; symbols: SymbolChange[] } {
  const deleted = changedSymbols(graph).filter(({ change }) => change === "deleted");
  const declared = (path: string): SymbolChange[] => [
    ...graph.symbolsIn(path).map((symbol): SymbolChange => ({ symbol, change: "modified" })),
    ...deleted.filter(({ symbol }) => symbol.file === path),
  ];
  const found = (given.symbols ?? []).flatMap(({ file, id }) => {
    const matches = declared(file).filter(({ symbol }) => symbol.id === id);
    return matches.length > 0 ? matches : declared(file);
  });
  const byNode = new Map([...given.files.flatMap(declared), ...found].map((change) => [change.symbol.node, change]));
  return { paths: unique([...given.files, ...(given.sources ?? [])]).sort(), symbols: [...byNode.values()] };
}

function withoutUnread(graph: Graph, changes: SymbolChange[]): SymbolChange[] {
  const quiet = changes.filter(({ symbol }) => symbol.quiet);
  if (quiet.length === 0) return changes;
  const isReached = reachedByAny(graph, graph.nodesOfKind("test"));
  return changes.filter(({ symbol }) => !symbol.quiet || isReached(symbol.node));
}
