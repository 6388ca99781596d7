import { unique } from "../../../base/collections";
import { objectIn } from "../../../base/objects";
import { folderOf, foldersFrom, joinPath } from "../../../base/paths";
import { defineQuery, type Project } from "../../../graph/project";
import { stringsIn } from "./json";
import { jsonAt, localPackages, packageAt, splitSpecifier } from "./packages";
import { targetsOf } from "./subpaths";

/** A tsconfig with what it extends merged in. Its paths are repository paths. */
export interface Tsconfig {
  /** The config and all that it extends. */
  files: string[];
  references: string[];
  paths: [pattern: string, targets: string[]][];
  baseUrl: string | undefined;
  rootDir: string | undefined;
  rootDirs: string[];
  outDir: string | undefined;
}

const tsconfigAt = defineQuery("tsconfig", (project, path: string): Tsconfig | undefined => {
  const own = jsonAt(project, path);
  if (!own) return undefined;
  const files = extendsChain(project, path, []);
  /** An option, with the folder of the config that set it. */
  const option = (name: string): [value: unknown, folder: string] => {
    const setter = files.find((file) => name in objectIn(jsonAt(project, file)?.compilerOptions)) ?? path;
    return [objectIn(jsonAt(project, setter)?.compilerOptions)[name], folderOf(setter)];
  };
  const place = (folder: string, text: string): string =>
    text.startsWith("${configDir}") ? joinPath(folderOf(path), text.slice(12)) : joinPath(folder, text);
  const places = (name: string): string[] => {
    const [value, folder] = option(name);
    return stringsIn(value).map((text) => place(folder, text));
  };
  const [baseUrl] = places("baseUrl");
  const [paths, pathsFolder] = option("paths");
  return {
    files,
    references: [own.references]
      .flat()
      .flatMap((reference) => stringsIn(objectIn(reference).path))
      .map((target) => joinPath(folderOf(path), target, target.endsWith(".json") ? "" : "tsconfig.json")),
    paths: Object.entries(objectIn(paths)).map(([pattern, targets]) => [
      pattern,
      stringsIn(targets).map((target) => place(baseUrl ?? pathsFolder, target)),
    ]),
    baseUrl,
    rootDir: places("rootDir")[0],
    rootDirs: places("rootDirs"),
    outDir: places("outDir")[0],
  };
});

/** A config and its bases, the one that wins first. */
function extendsChain(project: Project, path: string, seen: string[]): string[] {
  if (seen.includes(path)) return [];
  const bases = stringsIn(jsonAt(project, path)?.extends).flatMap((base) => baseNamed(project, path, base) ?? []);
  return unique([path, ...bases.reverse().flatMap((base) => extendsChain(project, base, [...seen, path]))]);
}

function baseNamed(project: Project, from: string, specifier: string): string | undefined {
  const [name, subpath] = splitSpecifier(specifier);
  const places = specifier.startsWith(".")
    ? [joinPath(folderOf(from), specifier)]
    : localPackages(project, folderOf(from), name).flatMap((folder) =>
        [...targetsOf(packageAt(project, folder)?.exports, subpath), subpath].map((each) => joinPath(folder, each)),
      );
  return places
    .flatMap((place) => [place, `${place}.json`, joinPath(place, "tsconfig.json")])
    .find((path) => project.exists(path));
}

const USUAL_NAMES = ["", ".base", ".app", ".lib", ".build", ".test", ".spec", ".jest", ".vitest", ".esm", ".cjs"]
  .map((purpose) => `tsconfig${purpose}.json`)
  .concat("jsconfig.json");

/** The configs in a folder, and those that they refer to. Any of them may be the one that a runner is given. */
export const tsconfigsIn = defineQuery("tsconfigs", (project, folder: string): Tsconfig[] => {
  const paths = new Set(USUAL_NAMES.map((name) => joinPath(folder, name)).filter((path) => project.exists(path)));
  project.prefetch([...paths]);
  for (const path of paths) {
    for (const reference of tsconfigAt(project, path)?.references ?? []) {
      // A referenced project in another package has its own files, and its paths are for those alone.
      const other = folderOf(reference);
      if (other === folder || !packageAt(project, other)) paths.add(reference);
    }
  }
  return [...paths].flatMap((path) => tsconfigAt(project, path) ?? []);
});

/** The configs that may govern a folder, by distance: the nearest folder's first. */
export function tsconfigsAround(project: Project, folder: string): Tsconfig[][] {
  return foldersFrom(folder)
    .map((each) => tsconfigsIn(project, each))
    .filter((configs) => configs.length > 0);
}
