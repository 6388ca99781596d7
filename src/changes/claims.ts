import { unique } from "../base/collections";
import { isFurniture } from "../base/furniture";
import { folderOf, foldersAbove, nameOf } from "../base/paths";
import type { Graph, GraphSymbol } from "../graph/graph";
import { folderKey, loadKey } from "../graph/keys";
import { networkOf } from "../graph/reach/network";
import type { FileChange } from "./files";

/** The node of the nearest folder that a module claims, if the file is part of that module without being read. */
export function claimOn(graph: Graph, path: string): number | undefined {
  for (const folder of foldersAbove(path)) {
    const node = graph.find(folderKey(folder));
    if (node < 0) continue;
    // A source folder may well be called Docs or Charts, so the name must be that of furniture too.
    const isApart = (isFurniture(nameOf(path)) && isFurniture(path)) || claimsItsFolder(graph, path);
    return isApart ? undefined : node;
  }
  return undefined;
}

/** Whether a file declares the module of its folder. It is compared symbol by symbol, and needs no importer. */
export function claimsItsFolder(graph: Graph, path: string): boolean {
  const load = graph.find(loadKey(path));
  const folder = graph.find(folderKey(folderOf(path)));
  return networkOf(graph).sourcesOf(folder).includes(load);
}

/** The modules that claim any of the changed files. */
export function claimants(graph: Graph, files: FileChange[]): GraphSymbol[] {
  const folders = unique(files.flatMap(({ effect, path }) => (effect === "claimed" ? claimOn(graph, path)! : [])));
  const modules = unique(folders.flatMap((folder) => networkOf(graph).sourcesOf(folder)));
  return modules.filter((node) => graph.isCurrent(node)).map((node) => graph.symbol(node)!);
}
