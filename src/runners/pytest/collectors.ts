/** This is asked while the suites are being found, so it cannot resolve names: that needs their `pythonpath`. */
import { folderOf, foldersAbove, isWithin, joinPath, nameOf } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { entryPointsOf } from "../../languages/python/entry-points";
import { outlineOf, pythonFacts } from "../../languages/python/resolve/outline";
import { isCollected } from "./collection";
import type { Scope } from "./settings";

/**
 * A `conftest.py` that makes tests of other files, itself or through a plugin. It stands for all of those, as one test.
 * The outermost also stands for the plugins that are loaded from the start.
 */
export function isCollector(project: Project, suite: Scope, path: string): boolean {
  const { root, settings } = suite;
  if (nameOf(path) !== "conftest.py" || !isWithin(path, root)) return false;
  if (!isCollected(suite, path) && !settings.testpaths.some((start) => isWithin(start, folderOf(path)))) return false;
  const isInner = foldersAbove(path)
    .slice(1)
    .some((folder) => isWithin(folder, root) && project.exists(joinPath(folder, "conftest.py")));
  const plugins = isInner ? [] : [...settings.plugins, ...installedModules(project)];
  const files = new Set([path, ...plugins.flatMap((name) => filesNamed(project, name))]);
  for (const file of files) {
    if (outlineOf(project, file).bindings.has("pytest_collect_file")) return true;
    for (const name of modulesBroughtIn(project, file)) for (const each of filesNamed(project, name)) files.add(each);
  }
  return false;
}

const installedModules = defineQuery("pytest plugin modules", (project) =>
  entryPointsOf(project).flatMap(({ group, target }) => (group === "pytest11" ? target.split(":")[0]! : [])),
);

/** The modules whose hooks count beside a file's own: those in `pytest_plugins`, and those of its star imports. */
const modulesBroughtIn = defineQuery("pytest modules brought in", (project, path: string): string[] => {
  const { symbols = [], stars = [] } = pythonFacts(project, path) ?? {};
  const steps = symbols.filter(({ name }) => /^<?pytest_plugins/.test(name)).flatMap(({ steps = [] }) => steps);
  return [...steps.flatMap(({ strings = [] }) => strings), ...stars].map(([name]) => name);
});

function filesNamed(project: Project, module: string): string[] {
  const stem = module.replace(/^\.+/, "").replaceAll(".", "/");
  return [`${stem}.py`, `${stem}/__init__.py`].flatMap((tail) =>
    project.named(nameOf(tail)).filter((path) => `/${path}`.endsWith(`/${tail}`)),
  );
}
