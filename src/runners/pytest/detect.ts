import { unique } from "../../base/collections";
import { isFurniture } from "../../base/furniture";
import { matchesGlob } from "../../base/globs";
import { folderOf, foldersAbove, foldersFrom, isWithin, joinPath, relativeTo } from "../../base/paths";
import { compareText } from "../../base/text";
import type { FoundSuite } from "../../graph/plugins";
import type { Project } from "../../graph/project";
import { djangoOnlyRoots } from "../django/projects";
import { absentPaths } from "../refusals";
import { readArguments } from "./addopts";
import { CONFIG_NAMES, type ConfigFile, configFile, configIn, problemOf } from "./config-file";
import { splitWords } from "./ini";
import { type PytestSettings, settingsFrom } from "./settings";
import { isTestFile } from "./test-files";
import { hasConftest, packagesAmong, unittestPatterns } from "./unittest";

type Found = FoundSuite<PytestSettings>;

const PROJECT_NAMES = ["pyproject.toml", "setup.py", "setup.cfg", "Pipfile"];
/** These mark a project only where no other is around them. */
const WEAK_PROJECT_NAMES = ["requirements.txt", "manage.py"];

const NOT_A_PROJECT =
  /(^|\/)(\.[^/]+|_*fixtures?_*|test[-_]?data|node_modules|site-packages|venv|_?vendor(ed)?|third[-_]party|[^/]*\{\{[^/]*)(\/|$)/;
const TEST_FOLDER = /(^|\/)(tests?|testing)(\/|$)/;
const SAMPLE_IN_TESTS = /(^|\/)(tests?|testing)\/(.*\/)?[^/]*(data|resources|samples?|examples?|cases|projects?)(\/|$)/;

/** One suite for each project that has test files. A file belongs to the innermost one that collects it. */
export function detectSuites(project: Project): Found[] {
  const markers = [...CONFIG_NAMES, ...PROJECT_NAMES, ...WEAK_PROJECT_NAMES].flatMap((name) => project.named(name));
  const marked = unique(markers.map(folderOf)).sort(compareText);
  const samples = marked.filter((folder) => NOT_A_PROJECT.test(folder) || SAMPLE_IN_TESTS.test(folder));
  const folders = marked.filter((folder) => folder !== "" && !samples.includes(folder));
  const suites = [suiteAt(project, "")];
  for (const folder of folders) {
    const outer = suites.filter(({ root }) => isWithin(folder, root));
    const suite = suiteAt(project, folder);
    if (!standsAlone(project, suite, outer.at(-1)!)) continue;
    const lender = outer.find((each) => lendsConftest(project, each, suite));
    if (lender) suite.settings.conftestsFrom = lender.root;
    for (const { settings } of outer)
      settings.nested.push({ root: folder, settings: { ...suite.settings, nested: [] } });
    suites.push(suite);
  }
  const djangos = djangoOnlyRoots(project);
  for (const { settings } of suites) settings.ignored.push(...djangos);
  // A project in a folder of fixtures makes no suite of a repository that is not Python's itself.
  const counts = ({ root }: Found, path: string): boolean =>
    marked.includes(root) || !samples.some((sample) => isWithin(path, sample));
  return suites
    .filter(({ root }) => !djangos.some((django) => isWithin(root, django) && !configIn(project, root)))
    .filter((suite) =>
      filesAround(project, suite).some((path) => isTestFile(project, suite, path) && counts(suite, path)),
    );
}

function standsAlone(project: Project, suite: Found, outer: Found): boolean {
  const has = (folder: string, names: string[]): boolean =>
    names.some((name) => project.exists(joinPath(folder, name)));
  const ofOuter = (path: string): boolean => isTestFile(project, outer, path);
  const ofSuite = (path: string): boolean => isTestFile(project, suite, path);
  const files = project.under(suite.root);
  if (configIn(project, suite.root)) return files.some(ofSuite);
  if (TEST_FOLDER.test(relativeTo(outer.root, suite.root))) return false;
  if (!has(suite.root, PROJECT_NAMES)) {
    const outerMarks = [...PROJECT_NAMES, ...WEAK_PROJECT_NAMES, "conftest.py"];
    if (outer.settings.configured || has(outer.root, outerMarks) || !has(suite.root, WEAK_PROJECT_NAMES)) return false;
  }
  // The members of a workspace with one pytest config are tested together.
  const isShared = outer.settings.configured || has(outer.root, ["conftest.py"]);
  return files.some(ofSuite) && !(isShared && files.some(ofOuter));
}

function lendsConftest(project: Project, outer: Found, { root }: Found): boolean {
  const between = foldersAbove(root).filter((folder) => isWithin(folder, outer.root));
  return (
    outer.settings.testpaths.length > 0 &&
    between.some((folder) => project.exists(joinPath(folder, "conftest.py"))) &&
    project.under(root).some((path) => isTestFile(project, outer, path))
  );
}

function filesAround(project: Project, { root, settings }: Found): readonly string[] {
  return project.under(settings.testpaths.every((path) => isWithin(path, root)) ? root : "");
}

/** The suite that `[[suites]]` asks for. Its `command` or `env` may name another config, or override options. */
export function configureSuite(project: Project, root: string): Found {
  const given = project.settings.suites.filter((suite) => suite.runner === "pytest" && suite.root === root);
  const { command = [], env = {} } = given.length === 1 ? given[0]! : {};
  const start = command.findLastIndex((word) => /(^|[\\/])py\.?test(\.exe)?$/.test(word));
  const suite = suiteAt(project, root, start < 0 ? [] : command.slice(start + 1), env);
  const inside = (other: string): boolean => other !== root && isWithin(other, root);
  const configured = project.settings.suites.filter(({ runner }) => runner === "pytest");
  const roots = configured.map((other) => other.root).filter(inside);
  suite.settings.nested = roots.map((inner) => ({ root: inner, settings: suiteAt(project, inner).settings }));
  return suite;
}

/** The arguments that do what these variables do. Python itself loads a `sitecustomize` that is on its path. */
function argumentsIn({
  PYTEST_ADDOPTS = "",
  PYTEST_PLUGINS,
  PYTHONPATH,
  DJANGO_SETTINGS_MODULE,
}: Record<string, string>): string[] {
  const plugins = [...(PYTEST_PLUGINS?.split(",") ?? []), ...(PYTHONPATH ? ["sitecustomize"] : [])];
  return [
    ...plugins.flatMap((name) => ["-p", name.trim()]),
    ...(DJANGO_SETTINGS_MODULE ? ["--ds", DJANGO_SETTINGS_MODULE] : []),
    ...splitWords(PYTEST_ADDOPTS),
  ];
}

function suiteAt(project: Project, root: string, args: string[] = [], env: Record<string, string> = {}): Found {
  const config = configFor(project, root, args);
  const candidates = unique([root, config ? folderOf(config.file) : root]).flatMap((folder) =>
    CONFIG_NAMES.map((name) => joinPath(folder, name)),
  );
  const configs = unique([...candidates.filter((path) => project.exists(path)), ...(config ? [config.file] : [])]);
  let problem = config?.problem;
  let settings: PytestSettings;
  try {
    settings = settingsFrom(root, config, [...argumentsIn(env), ...args]);
  } catch (error) {
    problem = problemOf(error);
    settings = settingsFrom(root, undefined);
  }
  settings.refusals = absentPaths(project, settings.refusals);
  settings.testpaths = existingStarts(project, settings.testpaths);
  if (!config && args.length === 0) {
    settings.pythonFiles = [...settings.pythonFiles, ...unittestPatterns(project, root)];
    if (!hasConftest(project, root)) settings.searched = packagesAmong(project, root, settings.norecursedirs);
  }
  const isData = (path: string): boolean => project.exists(path) && !path.endsWith(".py") && !isFurniture(path);
  const inputs = settings.inputs.filter((path) => isData(path) && !settings.testpaths.includes(path));
  return {
    root,
    configs,
    inputs: unique(inputs).filter((path) => !configs.includes(path)),
    settings,
    ...(problem && { problem: { ...problem, file: config?.file ?? root } }),
  };
}

function configFor(project: Project, root: string, args: string[]): ConfigFile | undefined {
  const named = readArguments(args).flags.findLast(([name]) => name === "--config-file")?.[1];
  if (named !== undefined) {
    const file = joinPath(root, named);
    return configFile(project, file) ?? { file, options: [] };
  }
  for (const folder of foldersFrom(root)) {
    const config = configIn(project, folder);
    if (config) return config;
  }
  return undefined;
}

/** When no start exists, pytest walks the whole root. The same is right for the module names of `--pyargs`. */
function existingStarts(project: Project, starts: string[]): string[] {
  const exists = (start: string): boolean => {
    if (project.exists(start) || project.under(start).length > 0) return true;
    if (!/[*?[]/.test(start)) return false;
    return project.under("").some((path) => matchesGlob(path, start) || matchesGlob(path, `${start}/**`));
  };
  return starts.some(exists) ? starts : [];
}
