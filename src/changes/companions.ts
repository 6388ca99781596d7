/** Data that is read without being named, along with a file that is. */
import type { Analysis } from "../analysis/analyse";
import { derived, groupBy } from "../base/collections";
import { folderOf, joinPath, nameOf, stemOf } from "../base/paths";
import type { Snapshot } from "../git/snapshot";
import { loadKey, pathKey } from "../graph/keys";
import { suitesOwning } from "../graph/suites";
import type { Names } from "./names";

const pathsByStem = derived((side: Snapshot) =>
  groupBy(side.paths(), (path) => joinPath(folderOf(path), stemOf(path))),
);

/**
 * The nodes that name a file which this one is called after, or that load it if it holds tests. A file that code spells
 * whole is taken to stand alone, unless code also has its ending as a string.
 *
 *     cases/sum.expected.json   goes with   cases/sum.yaml
 *     maps/roads.dbf            goes with   maps/roads.shp
 */
export function companionsOf(
  { graph, project, after }: Analysis,
  names: Names,
  path: string,
  isSpelt: boolean,
): number[] {
  const name = nameOf(path);
  return [...name.matchAll(/(?<=.)[._-]/g)].flatMap(({ index }) => {
    const isDerived = graph.find(pathKey(name.slice(index))) >= 0 || (!isSpelt && name[index] === ".");
    if (!isDerived) return [];
    const stem = joinPath(folderOf(path), name.slice(0, index));
    const others = [...(pathsByStem(after).get(stem) ?? []), ...(after.entry(stem) ? [stem] : [])];
    return others.flatMap((other) => {
      if (other === path) return [];
      const load = suitesOwning(project, other).length > 0 ? graph.find(loadKey(other)) : -1;
      return [...(load < 0 ? [] : [load]), ...names.firmlyOf(other)];
    });
  });
}
