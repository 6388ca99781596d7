import { nameOf } from "../../base/paths";
import { traitsOf } from "../../graph/facts";
import { defineQuery, type Project } from "../../graph/project";
import { isCollected, isStart, matchesPattern } from "./collection";
import { isCollector } from "./collectors";
import { isTestModule, type Scope } from "./settings";

/** Whether pytest finds tests in a file: a test module, a module with doctests, a doctest text file, or a collector. */
export function isTestFile(project: Project, suite: Scope, path: string): boolean {
  return collects(project, suite, path) && !suite.settings.nested.some((inner) => collects(project, inner, path));
}

function collects(project: Project, { root, settings }: Scope, path: string): boolean {
  const suite = { root, settings };
  if (path.endsWith(".py")) {
    if (isTestModule(suite, path) || isCollector(project, suite, path)) return true;
    if (!settings.doctestModules || nameOf(path) === "__main__.py" || !isCollected(suite, path)) return false;
    return traitsOf(project, path)?.tags?.includes("python:doctest") ?? false;
  }
  const isText =
    settings.doctestGlobs.some((glob) => matchesPattern(path, glob)) ||
    (/\.(txt|rst)$/.test(path) && isStart(suite, path));
  return isText && isCollected(suite, path) && hasExamples(project, path);
}

/** `test-requirements.txt` fits the default pattern for doctests, and holds none. */
const hasExamples = defineQuery("has doctest examples", (project, path: string) =>
  /^[ \t]*>>>/m.test(project.text(path) ?? ""),
);
