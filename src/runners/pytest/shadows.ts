/** pytest puts the folders of tests first on the path, where a module hides any other of its name from all code. */
import { unique } from "../../base/collections";
import { folderOf, foldersFrom, joinPath, relativeTo } from "../../base/paths";
import type { Fragment } from "../../graph/model";
import type { Project } from "../../graph/project";
import { STANDARD_MODULES } from "../../languages/python/resolve/standard";
import { declareForSuite } from "../refusals";
import { isTestModule, type PytestSuite } from "./settings";

/** Many folders have these, and the rules for test files cover the clashes among them. */
const LOADED_BY_PATH = /^(__\w+__|conftest|test_.*)$/;

export function linkShadows(project: Project, suite: PytestSuite, out: Fragment): void {
  const { id, root, settings } = suite;
  const sources = project.under(root).filter((path) => path.endsWith(".py"));
  const isPackage = (folder: string): boolean => project.exists(joinPath(folder, "__init__.py"));
  const testFolders = unique(
    sources.filter((path) => !settings.importsByPath && isTestModule(suite, path)).map(folderOf),
  );
  const bases = new Set(testFolders.flatMap((folder) => foldersFrom(folder).find((each) => !isPackage(each)) ?? []));
  const homes = [root, joinPath(root, "src")];
  const own = new Set(
    homes.flatMap((home) => project.under(home).flatMap((path) => (path.endsWith(".py") ? topNameOf(home, path) : []))),
  );
  for (const file of sources) {
    const base = folderOf(file.replace(/\/__init__\.py$/, ""));
    const isHome = homes.includes(base);
    if (!isHome && !bases.has(base)) continue;
    const name = topNameOf(base, file);
    const isShadow = STANDARD_MODULES.has(name) || (!isHome && own.has(name) && !LOADED_BY_PATH.test(name));
    if (isShadow) declareForSuite(out, id, `${file} on the path`, { file, about: `hides ${name}` });
  }
}

function topNameOf(home: string, path: string): string {
  return relativeTo(home, path).replace(/(\/.*|\.py)$/, "");
}
