import { join } from "node:path";
import { textOf } from "../../base/files";
import { isWithin, joinPath, relativeTo } from "../../base/paths";
import type { FileRun, FoundSuite, Runner, Suite } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import { isInit } from "../../languages/python/sources";
import { batches } from "../command-line";
import { detectSuites } from "../pytest/detect";
import { findProgram } from "../pytest/interpreter";
import { essence, isIdleStub, isManifest } from "../pytest/manifests";
import { caveatOf } from "../pytest/own-commands";
import { isTestModule, type PytestSettings, type Scope, settingsFrom } from "../pytest/settings";
import { isTestFile } from "../pytest/test-files";
import { holdsCases, packagesAmong } from "../pytest/unittest";
import { addedToPath, djangoRoots } from "./projects";

/** `manage.py test`: https://docs.djangoproject.com/en/stable/topics/testing/overview/#running-tests */
export const djangoRunner: Runner<PytestSettings> = {
  id: "django",
  detect: (project) =>
    djangoRoots(project)
      .map((root) => suiteAt(project, root))
      .filter((suite) => project.under(suite.root).some((path) => owns(project, suite, path))),
  configure: suiteAt,
  owns,
  isManifest,
  essence,
  leavesAlone: isIdleStub,
  plain: labels,
  caveat: caveatOf,
  redirecting: /^(-p|--pattern)=/,
  launch({ suite, root, files, testFiles = [], extra }) {
    const command = (files === null && suite.fullCommand) ||
      suite.command || [...pythonFor(suite, root), "manage.py", "test"];
    // Django does not search a folder that is no package.
    const hasLabels = extra[0]?.startsWith("-") === false;
    const isHidden =
      !suite.fullCommand && !hasLabels && testFiles.some((file) => importRootOf(suite, file) !== suite.root);
    const whole = isHidden ? testFiles.map((file): FileRun => ({ file, selected: null, skipped: [] })) : [];
    return batches(labels(suite, files?.map((run) => asLoadable(root, run)) ?? whole)).map((batch) => ({
      argv: [...command, ...batch, ...extra],
    }));
  },
};

/** It collects as unittest does, which pytest's settings can express. */
function suiteAt(project: Project, root: string): FoundSuite<PytestSettings> {
  const defaults = settingsFrom(root, undefined);
  const collection = {
    ignoresTestFlag: true,
    searched: packagesAmong(project, root, defaults.norecursedirs),
    pythonFiles: ["test*.py", "__init__.py"],
    pythonClasses: [],
    pythonFunctions: [],
    pythonpath: [root, ...addedToPath(project, root)],
  };
  const ignored = djangoRoots(project).filter((other) => other !== root && isWithin(other, root));
  return {
    root,
    configs: [joinPath(root, "manage.py")],
    settings: { ...defaults, ...collection, ignored },
  };
}

const pytestSuites = defineQuery("pytest suites beside django", detectSuites);

/** Where a project has pytest too, this has the files that pytest does not collect, such as `tests.py`. */
function owns(project: Project, suite: Scope, path: string): boolean {
  const mayHoldTests = !isInit(path) || /(^|\/)tests?\/__init__\.py$/.test(path);
  if (
    !mayHoldTests ||
    !isTestModule({ root: suite.root, settings: suite.settings }, path) ||
    !holdsCases(project, path)
  )
    return false;
  const isChosen = project.settings.suites.some(({ runner, root }) => runner === "django" && root === suite.root);
  return isChosen || !pytestSuites(project).some((other) => isTestFile(project, other, path));
}

/** Django fails on a label that names nothing, so a file runs whole if a class may be gone by then: `del SharedTests`. */
function asLoadable(root: string, run: FileRun): FileRun {
  const text = run.selected ? textOf(join(root, run.file)) : "";
  const unsure = text.match(/^(del .*|[ \t]+class \w+)/gm)?.flatMap((line) => line.split(/\W+/));
  return run.selected?.some(([name]) => unsure?.includes(name!)) ? { ...run, selected: null } : run;
}

/** `shop.tests.CartTests.test_total` */
function labels(suite: Suite<PytestSettings>, files: FileRun[]): string[] {
  return files.flatMap(({ file, selected }) => {
    const module = relativeTo(importRootOf(suite, file), file)
      .replace(/(\/__init__)?\.py$/, "")
      .replaceAll("/", ".");
    return (selected ?? [[]]).map((name) => [module, ...name].join("."));
  });
}

function importRootOf({ root, settings }: Suite<PytestSettings>, file: string): string {
  return settings.pythonpath.findLast((folder) => isWithin(file, folder)) ?? root;
}

function pythonFor(suite: Suite<PytestSettings>, repository: string): string[] {
  const { argv } = findProgram(suite, repository);
  return argv.includes("-m") ? argv.slice(0, argv.lastIndexOf("-m")) : ["python3"];
}
