/** Where the repository declares a class, a function or a constant. */

import { addTo, derived } from "../../base/collections";
import { folderOf, foldersAbove, isWithin, joinPath, stemOf } from "../../base/paths";
import { escapeRegExp } from "../../base/text";
import { factsOf } from "../../graph/facts";
import { HOLE } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import { type Code, classNamedBy, findAll, type PhpFacts, shortName, textOf } from "./code";
import { manifestIn } from "./composer";
import type { ClassRef } from "./keys";
import { isPhp, PHP } from "./sources";

export function phpFacts(project: Project, path: string): PhpFacts | undefined {
  return factsOf<PhpFacts>(project, PHP, path);
}

export const phpFiles = defineQuery("php files", (project) => project.under("").filter(isPhp));

/** A class is also filed by the name of its parent (`child`), the last part of its name (`short`) and any `alias`. */
type NameKind = "class" | "function" | "constant" | "short" | "child" | "alias";

/** Classes are found by what files declare, which covers PSR-4, PSR-0 and class maps alike. */
const namesIn = defineQuery("php names", (project, path: string): [NameKind, string, string][] => {
  const facts = phpFacts(project, path);
  if (!facts) return [];
  const calls = findAll(
    facts.code,
    ({ kind, name }) => kind === "call" && (name === "define" || name === "class_alias"),
  );
  const classIn = (code: Code | undefined): string => (classNamedBy(code) ?? textOf(code) ?? "").replace(/^\\/, "");
  return [
    ...facts.classes.flatMap(({ name, parent }): [NameKind, string, string][] => [
      ["class", name, name],
      ["short", shortName(name), name],
      ...(parent ? [["child", parent, name] as [NameKind, string, string]] : []),
    ]),
    ...(facts.extended ?? []).map((parent): [NameKind, string, string] => ["child", parent, ""]),
    ...facts.globals.map(({ kind, name }): [NameKind, string, string] => [kind as NameKind, name, name]),
    ...calls.map(({ name, parts }): [NameKind, string, string] =>
      name === "define" ? ["constant", textOf(parts![0]) ?? "", ""] : ["alias", classIn(parts![1]), classIn(parts![0])],
    ),
  ];
});

const allNames = defineQuery("php index", (project) =>
  phpFiles(project).map((path) => [path, namesIn(project, path)] as const),
);

const byName = derived((files: ReturnType<typeof allNames>) => {
  const index = new Map<string, ClassRef[]>();
  for (const [path, names] of files) {
    for (const [kind, label, name] of names) addTo(index, `${kind} ${label.toLowerCase()}`, { path, name });
  }
  return index;
});

/** A constant from `define()` has the empty name, which stands for its file's top level. */
export const declarationsOf = defineQuery("php declared", (project, kind: NameKind, name: string): ClassRef[] => {
  const index = byName(allNames(project));
  const filed = (as: NameKind, label: string): ClassRef[] => index.get(`${as} ${label.toLowerCase()}`) ?? [];
  const aliases = kind === "class" && name !== "" ? filed("alias", name) : [];
  return [...filed(kind, name), ...aliases.flatMap((alias) => filed("class", alias.name))];
});

/** Where several files declare a name, as two applications in one repository do, those nearest to the user count. */
export function nearest(project: Project, candidates: ClassRef[], from: string): ClassRef[] {
  if (candidates.length < 2) return candidates;
  const own = candidates.filter(({ path }) => path === from);
  if (own.length > 0) return own.slice(0, 1);
  const folder = foldersAbove(from).find((each) => candidates.some(({ path }) => isWithin(path, each)))!;
  const mapped = foldersAbove(from).flatMap((each) => manifestIn(project, each)?.namespaces ?? []);
  // Among those, the one that Composer would load comes before a copy of it.
  const fitOf = ({ path, name }: ClassRef): number => {
    const asPath = name.replaceAll("\\", "/");
    const isMapped = mapped.some(
      ([prefix, place]) => name.startsWith(prefix) && path === joinPath(place, `${asPath.slice(prefix.length)}.php`),
    );
    const endings = [`/${stemOf(path)}`, `/${stemOf(folderOf(path))}/${stemOf(path)}`];
    return isMapped ? 3 : endings.filter((ending) => `/${asPath}`.endsWith(ending)).length;
  };
  return candidates.filter(({ path }) => isWithin(path, folder)).sort((one, other) => fitOf(other) - fitOf(one));
}

export function findClass(project: Project, from: string, name: string): ClassRef | undefined {
  return nearest(project, declarationsOf(project, "class", name), from)[0];
}

/** A function or a constant, in the namespace of its user or else the global one. */
export function findGlobals(
  project: Project,
  from: string,
  kind: "function" | "constant",
  { name, space }: { name?: string | undefined; space?: string | undefined },
): ClassRef[] {
  // Most calls are of PHP's own functions, and this spares a query for each of them in each namespace.
  if (!globalNames(project).includes(shortName(name!).toLowerCase())) return [];
  const local = space ? declarationsOf(project, kind, `${space}\\${name}`) : [];
  return nearest(project, local.length > 0 ? local : declarationsOf(project, kind, name!), from);
}

const globalNames = defineQuery("php global names", (project) =>
  allNames(project).flatMap(([, names]) =>
    names
      .filter(([kind]) => kind === "function" || kind === "constant")
      .map(([, name]) => shortName(name).toLowerCase()),
  ),
);

/** Matches the whole of a text in which a hole stands for anything. */
export function holePattern(text: string): RegExp {
  return new RegExp(`^${text.split(HOLE).map(escapeRegExp).join(".*")}$`, "is");
}

export const classesMatching = defineQuery("php classes matching", (project, text: string) =>
  namesMatching(project, "class", text),
);

export const functionsMatching = defineQuery("php functions matching", (project, text: string) =>
  namesMatching(project, "function", text),
);

export const constantsMatching = defineQuery("php constants matching", (project, text: string) =>
  namesMatching(project, "constant", text),
);

function namesMatching(project: Project, wanted: NameKind, text: string): ClassRef[] {
  const pattern = holePattern(text);
  return allNames(project).flatMap(([path, names]) =>
    names.filter(([kind, label]) => kind === wanted && pattern.test(label)).map(([, , name]) => ({ path, name })),
  );
}
