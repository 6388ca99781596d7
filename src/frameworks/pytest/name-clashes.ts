/** By default, pytest imports each test file by the name that its packages give it, and a name can mean only one file. */
import { unique } from "../../base/collections";
import { folderOf, foldersAbove, joinPath, nameOf } from "../../base/paths";
import { loadKey } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import { suitesOwning } from "../../graph/suites";
import type { PythonFile } from "../../languages/python/file";
import { importsAny } from "../../languages/python/sites";
import { isTestModule, type PytestSuite } from "../../runners/pytest/settings";

export function linkNameClashes(file: PythonFile, suite: PytestSuite): void {
  const { project, path, out } = file;
  if (suite.settings.importsByPath || !isTestModule(suite, path)) return;
  const isBare = (other: string): boolean => !isPackage(project, folderOf(other));
  const isOwn = (other: string): boolean => suitesOwning(project, other).some(({ id }) => id === suite.id);
  const top = topPackageOf(project, folderOf(path));
  const rivals = [
    ...(top === undefined
      ? project
          .named(nameOf(path))
          .filter((other) => other !== path && isBare(other) && isOwn(other) && isTestModule(suite, other))
      : topPackagesNamed(project, nameOf(top)).filter((other) => other !== top)),
    // `from conftest import helper` gets whichever was loaded last.
    ...(importsAny(file, /^conftest$/) ? project.named("conftest.py").filter(isBare) : []),
    ...helpersBeside(file).flatMap((name) =>
      project.named(name).filter((other) => isBare(other) && holdsTests(project, folderOf(other), suite.id)),
    ),
  ];
  for (const rival of rivals) out.edge(loadKey(path), `${rival}#name`, "shares a name with", 1, { timing: "never" });
}

/** The modules that a test imports from its own folder. One of that name beside other tests may be loaded first. */
function helpersBeside({ project, path, facts }: PythonFile): string[] {
  const modules = facts.symbols.flatMap(({ imports = [] }) => imports.map(([module]) => module));
  return unique(modules)
    .filter((module) => !module.includes("."))
    .map((module) => `${module}.py`)
    .filter((name) => project.exists(joinPath(folderOf(path), name)));
}

const holdsTests = defineQuery("pytest folder of tests", (project, folder: string, id: string): boolean =>
  project
    .under(folder)
    .some((path) => folderOf(path) === folder && suitesOwning(project, path).some((suite) => suite.id === id)),
);

function isPackage(project: Project, folder: string): boolean {
  return project.exists(joinPath(folder, "__init__.py"));
}

function topPackageOf(project: Project, folder: string): string | undefined {
  if (!isPackage(project, folder)) return undefined;
  return [folder, ...foldersAbove(folder)].find((each) => each === "" || !isPackage(project, folderOf(each)));
}

const topPackagesNamed = defineQuery("python top packages", (project, name: string): string[] =>
  project
    .named("__init__.py")
    .map(folderOf)
    .filter((folder) => nameOf(folder) === name && !isPackage(project, folderOf(folder))),
);
