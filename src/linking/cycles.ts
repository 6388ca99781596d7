import { addTo, derived, unique } from "../base/collections";
import { defineQuery, type Project } from "../graph/project";

type Link = [from: string, to: string];
type Question<T> = (project: Project, path: string) => T;

/** Makes the question whether a module's imports may lead back to it. One that only lies between two cycles counts too. */
export function defineCycles(
  language: string,
  isSource: (path: string) => boolean,
  importsOf: Question<string[]>,
): Question<boolean> {
  const imported = defineQuery(`${language} imports`, (project, path: string) => unique(importsOf(project, path)));
  const tangled = defineQuery(`${language} cycles`, (project): string[] => {
    const imports = project
      .under("")
      .filter(isSource)
      .flatMap((path) => imported(project, path).map((other): Link => [path, other]));
    const reversed = withoutDeadEnds(imports).map(([from, to]): Link => [to, from]);
    return unique(withoutDeadEnds(reversed).map(([from]) => from)).sort();
  });
  return defineQuery(`${language} in cycle`, (project, path: string) => asSet(tangled(project)).has(path));
}

const asSet = derived((paths: string[]) => new Set(paths));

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
