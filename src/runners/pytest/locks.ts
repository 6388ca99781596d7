import { groupBy } from "../../base/collections";
import { objectIn } from "../../base/objects";
import type { Table } from "./config-file";
import { type Listing, listingOf, type ToolTest } from "./tools";

/** uv's lock has the whole tree, so it also shows which packages are there for a tool alone. */
export function uvLockEssence(lock: Table, isTool: ToolTest): unknown {
  const packages = tablesOf(lock.package);
  const byName = groupBy(packages, nameIn);
  const isMember = (each: Table): boolean => ["editable", "virtual"].some((kind) => kind in objectIn(each.source));
  const needs = (each: Table, withTools: boolean): string[] => {
    const groups = ["optional-dependencies", "dev-dependencies"].flatMap((key) => Object.entries(objectIn(each[key])));
    const optional = groups.flatMap(([group, list]) =>
      tablesOf(list).filter((need) => withTools || !isMember(each) || !isTool(nameIn(need), listingOf(group))),
    );
    return [...tablesOf(each.dependencies), ...optional].map(nameIn);
  };
  const needed = new Set(packages.flatMap((each) => needs(each, true)));
  const isRoot = (each: Table): boolean =>
    isMember(each) || (!needed.has(nameIn(each)) && !isTool(nameIn(each), "unknown"));
  const kept = new Set(packages.filter(isRoot).map(nameIn));
  for (const name of kept)
    for (const each of byName.get(name) ?? []) for (const need of needs(each, false)) kept.add(need);
  return packages
    .filter((each) => kept.has(nameIn(each)))
    .map((each) => [each.name, each.version, each.source, each["resolution-markers"], needs(each, false)]);
}

/** Poetry's, PDM's and the standard lock do not say what the project itself asks for, so only the tools are left out. */
export function flatLockEssence(lock: Table, isTool: ToolTest): unknown {
  const packages = tablesOf(lock.package ?? lock.packages);
  const isLockedTool = (each: Table): boolean => isTool(nameIn(each), lockedListing(each));
  const wanted = JSON.stringify(packages.filter((each) => !isLockedTool(each)).map((each) => each.dependencies));
  return packages
    .filter((each) => !isLockedTool(each) || wanted.toLowerCase().includes(`"${nameIn(each).toLowerCase()}`))
    .map(({ files, wheels, sdist, description, summary, ...rest }) => rest);
}

function lockedListing({ groups, category }: Table): Listing {
  const listings = [groups ?? category ?? ""].flat().map((group) => listingOf(String(group)));
  return listings.includes("main") ? "main" : listings.includes("unknown") ? "unknown" : "dev";
}

function tablesOf(list: unknown): Table[] {
  return Array.isArray(list) ? list.map(objectIn) : [];
}

function nameIn(table: Table): string {
  return String(table.name);
}
