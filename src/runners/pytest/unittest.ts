import { unique } from "../../base/collections";
import { folderOf, isWithin, joinPath, nameOf } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { type OutlineSymbol, outlineOf } from "../../languages/python/resolve/outline";
import { isInit } from "../../languages/python/sources";
import { djangoRoots } from "../django/projects";
import { TASK_FILES } from "./own-commands";

/** What unittest's `test*.py` and its search of packages find beyond pytest's `test_*.py`. */
const UNITTEST_ONLY = /(^|\/)(test(?!_)\w*|tests?\/__init__)\.py$/;

/**
 * The further `python_files` of a project that shows no sign of pytest: `tests.py`, `testcart.py`. Django's are left to
 * its own runner. https://docs.python.org/3/library/unittest.html#test-discovery
 */
export function unittestPatterns(project: Project, root: string): string[] {
  if (
    hasConftest(project, root) ||
    djangoRoots(project).some((django) => isWithin(django, root) || isWithin(root, django))
  )
    return [];
  const files = project.under(root).filter((path) => path.endsWith(".py") && UNITTEST_ONLY.test(path));
  const patternOf = (path: string): string => (isInit(path) ? lastTwo(path) : nameOf(path));
  return unique([
    ...files.filter((path) => hasTestMethods(project, path)).map(patternOf),
    ...givenPatterns(project, root),
  ]);
}

function lastTwo(path: string): string {
  return path.split("/").slice(-2).join("/");
}

const DISCOVERY = /\bunittest discover\b.*? (?:-p ?|--pattern[ =])[\\"']*([\w*?.[\]-]+).*/g;

/** The patterns that the project's own commands give to `unittest discover`. `*.py` would fit `setup.py` too. */
function givenPatterns(project: Project, root: string): string[] {
  const scripts = [...TASK_FILES, "pyproject.toml", "setup.cfg"].map((name) => joinPath(root, name));
  const commands = [...scripts, ...project.under(".github/workflows")].flatMap((path) => [
    ...(project.text(path) ?? "").matchAll(DISCOVERY),
  ]);
  return commands.flatMap(([command, pattern]) => {
    if (!/^\*+(\.?py)?$/.test(pattern!)) return pattern!;
    const [, start = ""] = / (?:-s ?|--start-directory[ =])[\\"']*([\w./-]+)/.exec(command) ?? [];
    const modules = project.under(joinPath(root, start)).filter((path) => path.endsWith(".py"));
    return modules.filter((path) => hasSubclass(project, path)).map(lastTwo);
  });
}

const hasSubclass = defineQuery("has a subclass", (project, path: string): boolean =>
  [...outlineOf(project, path).symbols.values()].some(({ bases = [] }) => bases.length > 0),
);

export function hasConftest(project: Project, root: string): boolean {
  return project.named("conftest.py").some((path) => isWithin(path, root));
}

/** Of the folders that pytest passes over, unittest searches those that are packages, such as an app named `build`. */
export function packagesAmong(project: Project, root: string, norecursedirs: string[]): string[] {
  const packages = project.named("__init__.py").map(folderOf);
  return packages.filter((folder) => isWithin(folder, root) && norecursedirs.includes(nameOf(folder)));
}

/** `testing.py` and `testutils.py` hold base classes, and no tests. */
const hasTestMethods = defineQuery("has test methods", (project, path: string): boolean => {
  const { symbols, bindings } = outlineOf(project, path);
  const isCase = (name: string): boolean =>
    symbols.get(name)?.bases?.some((base) => /Test|Case|Base/.test(base)) ?? false;
  const isTest = ({ kind, name }: OutlineSymbol): boolean =>
    kind === "method" && /^\w+\.test/.test(name) && isCase(name.split(".")[0]!);
  return bindings.has("load_tests") || [...symbols.values()].some(isTest);
});

/** `test_settings.py` fits the pattern, and holds no test. Names cannot be resolved yet, since that needs the suites. */
export const holdsCases = defineQuery("holds test cases", (project, path: string): boolean => {
  const { opaque, stars, bindings, symbols } = outlineOf(project, path);
  const isCase = ({ kind, name, bases = [] }: OutlineSymbol): boolean =>
    kind === "method"
      ? name.includes(".test")
      : [name, ...bases].some((each) => kind === "class" && /Test|Case/.test(each));
  const gathers = /(^|\/)tests(\/__init__)?\.py$/.test(path) && stars.length > 0;
  return opaque === true || gathers || bindings.has("load_tests") || [...symbols.values()].some(isCase);
});
