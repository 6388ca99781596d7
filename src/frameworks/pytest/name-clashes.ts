/** By default, pytest imports each test file by the name that its packages give it, and a name can mean only one file. */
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
  ];
  for (const rival of rivals) out.edge(loadKey(path), `${rival}#name`, "shares a name with", 1, { timing: "never" });
}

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
