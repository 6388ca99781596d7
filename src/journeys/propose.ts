import type { Analysis } from "../analysis/analyse";
import { groupBy, unique } from "../base/collections";
import { isFurniture } from "../base/furniture";
import { compareText, count } from "../base/text";
import { languageOf, traitsOf } from "../graph/facts";
import type { GraphSymbol } from "../graph/graph";
import { entryPointsOf, isNamed, qualifiedName } from "./entries";
import { type Entry, REGISTRY_VERSION } from "./registry";

export interface Draft {
  version: number;
  target: string;
  approved: false;
  note: string;
  blind_spots: string[];
  journeys: Record<string, { name: string; entries: Entry[]; route: string[] }>;
}

const NOTE =
  'Drafted with one journey for each handler. Group the handlers into what users do, name them, cover the blind spots, then set "approved": true.';
const TEST_FOLDER = /(^|\/)_*(tests?|e2e|fixtures?)_*\//i;

export function propose(analysis: Analysis, target: string): Draft {
  const { graph } = analysis;
  const testFiles = new Set(graph.nodesOfKind("test").map((node) => graph.fileOf(node)));
  const isProduct = (file: string): boolean => !testFiles.has(file) && !TEST_FOLDER.test(file) && !isFurniture(file);
  const symbols = graph.allSymbols().filter(({ kind }) => kind !== "entry" && kind !== "load");
  const byId = groupBy(symbols, ({ id }) => id);
  const entryPoints = entryPointsOf(graph)
    .filter(({ file }) => isProduct(file))
    .sort((one, other) => compareText(one.file, other.file) || one.line - other.line);

  const byHandler = groupBy(entryPoints, (each) => {
    const candidates = byId.get(each.id) ?? [];
    return candidates.find(({ file }) => file === each.file) ?? candidates[0] ?? each;
  });
  const journeys = [...byHandler].map(([handler, served], index): [string, Draft["journeys"][string]] => {
    const route = unique(served.map(({ entry }) => entry!.name));
    const { kind } = served[0]!.entry!;
    const name = `${kind === "route" ? "" : `${kind} `}${route.join(", ")}`;
    return [`J${index + 1}`, { name, entries: [entryFor(analysis, handler)], route }];
  });
  return {
    version: REGISTRY_VERSION,
    target,
    approved: false,
    note: NOTE,
    blind_spots: blindSpots(analysis, entryPoints, isProduct),
    journeys: Object.fromEntries(journeys),
  };
}

/** The shortest name that is the handler's alone in its file. A handler without a symbol goes by its address. */
function entryFor({ graph }: Analysis, handler: GraphSymbol): Entry {
  const { file } = handler;
  if (handler.entry) return { name: handler.entry.name, file };
  const long = qualifiedName(handler);
  const short = long.split(/\.|::/).at(-1)!;
  return { name: graph.symbolsIn(file).filter((symbol) => isNamed(symbol, short)).length === 1 ? short : long, file };
}

function blindSpots(analysis: Analysis, entryPoints: GraphSymbol[], isProduct: (file: string) => boolean): string[] {
  const { graph, project, after } = analysis;
  const served = new Set(entryPoints.map(({ file }) => file));
  const files = after.paths().flatMap((path) => {
    const traits = isProduct(path) && languageOf(project, path) ? traitsOf(project, path) : undefined;
    if (traits?.problem) return [`${path}:${traits.problem.line}: does not parse, so its entry points are unknown`];
    return traits?.script && !served.has(path) ? [`${path}: a script with no journey`] : [];
  });
  const guesses = groupBy(
    graph.allBlindSpots().filter(({ file }) => isProduct(file)),
    ({ kind }) => kind,
  );
  const unfollowed = [...guesses].map(([kind, spots]) => {
    const more = spots.length > 1 ? ` and ${count(spots.length - 1, "other place")}` : "";
    return `${spots[0]!.file}:${spots[0]!.line}${more}: ${kind.replaceAll("_", " ")}, followed by a guess`;
  });
  return [...files, ...unfollowed, "entry points of frameworks that whichtests does not know are not drafted"];
}
