/** Some scripts run what `tsc` has made of the tests: `tsc && mocha dist/test`. */
import { folderOf, foldersFrom, isWithin, joinPath, relativeTo } from "../../base/paths";
import type { Project } from "../../graph/project";
import { stringsIn } from "../../languages/javascript/resolve/json";
import { jsonAt } from "../../languages/javascript/resolve/packages";
import { tsconfigsIn } from "../../languages/javascript/resolve/tsconfig";

export interface Compilation {
  from: string;
  to: string;
}

const COMPILED = /(?<!\.d)\.([cm]?)tsx?$/;

/** The file that the runner sees in place of a source file. */
export function outputOf(compilation: Compilation | undefined, path: string): string {
  if (!compilation || !COMPILED.test(path) || !isWithin(path, compilation.from)) return path;
  return joinPath(compilation.to, relativeTo(compilation.from, path)).replace(COMPILED, ".$1js");
}

export function compilationsIn(project: Project, folder: string): Compilation[] {
  return tsconfigsIn(project, folder).flatMap(({ files, rootDir, outDir }) =>
    outDir === undefined ? [] : { from: rootDir ?? commonFolder(project, files), to: outDir },
  );
}

/** Without a `rootDir`, the compiler takes the deepest folder that holds all of its input. */
function commonFolder(project: Project, configs: string[]): string {
  const setter = configs.find((path) => jsonAt(project, path)?.include) ?? configs[0]!;
  const includes = stringsIn(jsonAt(project, setter)?.include ?? "");
  const inputs = includes
    .map((glob) => joinPath(folderOf(setter), glob.replace(/[^/]*[*?].*/, "")))
    .flatMap((path) => (project.exists(path) ? [path] : project.under(path)))
    .filter((path) => COMPILED.test(path));
  return foldersFrom(folderOf(inputs[0] ?? "")).find((folder) => inputs.every((path) => isWithin(path, folder))) ?? "";
}
