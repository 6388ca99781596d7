/** A build may write anywhere that git ignores, so a missing module there is taken for its output. */
import { matchesGlob } from "../../../base/globs";
import { folderOf, foldersFrom, joinPath, relativeTo } from "../../../base/paths";
import { defineQuery } from "../../../graph/project";
import { moduleFiles, SOURCE_FOLDERS, sourcesOfPackage } from "./files";
import { packagesAround } from "./packages";

/**
 * The source at the same place below the folder, or the package's index for its main file.
 *
 *     target/tax.js   is built from   src/tax.ts
 */
export const sourcesOfIgnored = defineQuery("javascript ignored output", (project, path: string): string[] => {
  const { folder = "", mains = [] } = packagesAround(project, folderOf(path))[0] ?? {};
  const [first = "", ...rest] = relativeTo(folder, path).split("/");
  const patterns = foldersFrom(folder).flatMap((each) => namesIgnoredIn(project, each));
  const isIgnored = patterns.some((pattern) => [first, `${first}.js`].some((name) => matchesGlob(name, pattern)));
  if (!isIgnored || first === "node_modules") return [];
  const found = SOURCE_FOLDERS.flatMap((source) => [
    ...moduleFiles(project, joinPath(folder, source, first, ...rest)),
    ...(rest.length > 0 ? moduleFiles(project, joinPath(folder, source, ...rest)) : []),
  ]);
  const isMain = mains.some((main) => [path, `${path}.js`].includes(joinPath(folder, main)));
  return found.length === 0 && isMain ? sourcesOfPackage(project, folder, ".") : found;
});

/** The last part of each pattern. */
const namesIgnoredIn = defineQuery("ignored names", (project, folder: string): string[] =>
  (project.text(joinPath(folder, ".gitignore")) ?? "")
    .split("\n")
    .map((line) => line.trim().replace(/(\/\**)+$/, ""))
    .filter((line) => /^[^#!]/.test(line))
    .map((line) => line.slice(line.lastIndexOf("/") + 1))
    .filter((name) => /\w/.test(name)),
);
