import { addTo, derived, unique } from "../../../base/collections";
import { factsOf } from "../../../graph/facts";
import { defineQuery } from "../../../graph/project";
import type { Facts } from "../facts";
import { resolveImport } from "../resolve/resolve";
import { hasSourceExtension, JAVASCRIPT } from "../sources";

/** Whether a module's imports may lead back to it. One that only lies between two cycles counts too. */
export const isInCycle = defineQuery("js in cycle", (project, path: string): boolean =>
  asSet(tangled(project)).has(path),
);

const asSet = derived((paths: string[]) => new Set(paths));

const importsOf = defineQuery("js imports", (project, path: string): string[] =>
  unique(
    (factsOf<Facts>(project, JAVASCRIPT, path)?.imports ?? []).flatMap(({ kind, specifier }) =>
      kind === "type" ? [] : resolveImport(project, path, specifier),
    ),
  ),
);

const tangled = defineQuery("js cycles", (project): string[] => {
  const imports = project
    .under("")
    .filter(hasSourceExtension)
    .flatMap((path) => importsOf(project, path).map((imported): Link => [path, imported]));
  const reversed = withoutDeadEnds(imports).map(([from, to]): Link => [to, from]);
  return unique(withoutDeadEnds(reversed).map(([from]) => from)).sort();
});

type Link = [from: string, to: string];

/** The links from which one can go on for ever. */
function withoutDeadEnds(links: Link[]): Link[] {
  const ways = new Map<string, number>();
  const sources = new Map<string, string[]>();
  for (const [from, to] of links) {
    ways.set(from, (ways.get(from) ?? 0) + 1);
    addTo(sources, to, from);
  }
  const dead = new Set([...sources.keys()].filter((path) => !ways.has(path)));
  for (const path of dead) {
    for (const source of sources.get(path) ?? []) {
      ways.set(source, ways.get(source)! - 1);
      if (ways.get(source) === 0) dead.add(source);
    }
  }
  return links.filter(([, to]) => !dead.has(to));
}
