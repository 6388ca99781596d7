import { unique } from "../base/collections";
import { matchesGlob } from "../base/globs";
import { folderOf, foldersAbove, foldersFrom, joinPath, nameOf } from "../base/paths";
import { defineQuery, type Project } from "../graph/project";
import { MARKERS } from "../languages/javascript/markers";
import { viteAliases } from "../languages/javascript/resolve/aliases";
import {
  certainTexts,
  entriesOf,
  isOpen,
  isPartlyUnknown,
  itemsOf,
  mayBeOn,
  merged,
  pathIn,
  type Setting,
  settingOf,
  textsIn,
} from "../languages/javascript/resolve/config-values";
import { configAt, firstIn, namesOf } from "../languages/javascript/resolve/configs";
import { isKind, type Value } from "../linking/value";
import { foldersIn } from "./javascript/configs";
import { hasFlag, splitFlags, valuesOf } from "./javascript/flags";
import {
  excluding,
  filtered,
  globIn,
  NEVER_TESTS,
  splitNegated,
  USUAL_TESTS,
  within,
  withUnreadTests,
} from "./javascript/groups";
import { modulesNamed } from "./javascript/modules";
import { FULL_NAMES } from "./javascript/narrowing";
import { javascriptRunner } from "./javascript/runner";
import type { TestGroup } from "./javascript/settings";
import { type Invocation, preloadsAmong, type Reading, splitAt, withoutCoverage } from "./javascript/tool";
import { nuxtStartUp, playsStories, storyGroups } from "./javascript/vitest-plugins";
import { absentPaths } from "./refusals";

const CONFIG_NAMES = ["vitest.config", "vite.config"].flatMap(namesOf);
const WORKSPACE_NAMES = ["vitest.workspace", "vitest.projects"].flatMap((stem) => [...namesOf(stem), `${stem}.json`]);
const TYPE_TESTS = "**/*.{test,spec}-d.?(c|m)[jt]s?(x)";
const SETUP_FILES = ["setupFiles", "globalSetup"];
const SETUP_SETTINGS = [
  ...SETUP_FILES,
  "environment",
  "snapshotSerializers",
  "snapshotEnvironment",
  "runner",
  "diff",
  "reporters",
  "pool",
];
const TAKING_VALUE =
  /^(-[crt]|--(config|root|dir|workspace|exclude|project|mode|outputFile.*|coverage\..*|environment|reporter|pool|diff|browser\.name|typecheck\.(checker|tsconfig)|attachmentsDir|tagsFilter|testNamePattern|test-name-pattern))$/;
const EMPTY: Value = { kind: "object", entries: [] };

interface VitestProject {
  root: string;
  config: Value;
  /** The config files that it is read from. */
  files: string[];
  /** For an inline project, the config that holds it. */
  listedIn?: string[];
}

/** https://vitest.dev/config/ */
export const vitest = javascriptRunner({
  id: "vitest",
  program: ["vitest"],
  recognise(words) {
    const [program, args = []] = splitAt(words, /^vitest$/) ?? [];
    // Its command may come after flags: `vitest --config unit.ts run`.
    const isCommand = (word: string): boolean => /^(run|watch|dev|bench|list|init|related)$/.test(word);
    const [command = ""] = splitFlags(args, { takingValue: TAKING_VALUE }, isCommand).targets;
    if (!program || /^(bench|list|init|related)$/.test(command)) return undefined;
    const place = args.findIndex((word, index) => word === command && !TAKING_VALUE.test(args[index - 1] ?? ""));
    return [program, isCommand(command) ? args.filter((_, index) => index !== place) : args];
  },
  configNames: [...namesOf("vitest.config"), ...WORKSPACE_NAMES],
  dependency: "vitest",
  flags: {
    takingValue: TAKING_VALUE,
    redirecting: /^(-[cr]|--(config|root|dir|workspace|typecheck(\.(enabled|only))?))=/,
    dropped: /^(-w|-u|--(run|watch|update|ui|open|coverage.*|project|changed|shard|inspect.*))$/,
    naming: /^(-t|--testNamePattern|--test-name-pattern)$/,
  },
  read,
  naming: FULL_NAMES,
  arguments({ settings, files, extra, pattern, mayFindNone }) {
    // The flag also lets a file or a group without tests pass, which a full run does not.
    const wanted = mayFindNone ? ["--run", "--passWithNoTests=true"] : ["--run"];
    // Vitest refuses a flag that is given twice.
    const given = [...settings.start.flags, ...extra].map((word) => word.split("=")[0]);
    const once = wanted.filter((flag) => !given.includes(flag.split("=")[0]));
    if (files === null) return [...once, ...settings.start.targets, ...extra];
    const filter = pattern === undefined ? [] : [`--testNamePattern=${pattern}`];
    const coverage = withoutCoverage(settings, extra, "--coverage.enabled=false");
    return [...once, ...coverage, ...filter, ...files, ...extra];
  },
});

function read(project: Project, invocation: Invocation): Reading {
  const { flags } = invocation;
  const start = pathIn(invocation.root, valuesOf(flags, "-r", "--root")[0] ?? "");
  const given = valuesOf(flags, "-c", "--config").map((text) => pathIn(start, text));
  // Vitest looks in the folders above too, but keeps its own folder as the root.
  const nearest = foldersFrom(start).flatMap((folder) => firstIn(project, folder, CONFIG_NAMES) ?? []);
  const main = projectOf(project, start, given[0] ?? nearest[0]);
  const workspace = [...valuesOf(flags, "--workspace"), ...WORKSPACE_NAMES];
  const workspaceFile = firstIn(project, start, [
    ...textsIn(settingOf(main.config, "test", "workspace")),
    ...workspace,
  ]);
  const isWorkspaceFile = workspaceFile !== undefined && !CONFIG_NAMES.includes(nameOf(workspaceFile));
  const listed = isWorkspaceFile
    ? configAt(project, workspaceFile)
    : ["projects", "workspace"].map((key) => settingOf(main.config, "test", key)).find((each) => each !== undefined);
  const isListed = listed !== undefined && (listed !== null || isWorkspaceFile || !isOpen(main.config));
  const { projects, refusals } = isListed ? projectsIn(project, main, listed) : { projects: [main], refusals: [] };
  const shared = modulesNamed(project, main.root, textsIn(settingOf(main.config, "test", "globalSetup")));
  const test = (key: string, ...rest: string[]): Setting => settingOf(main.config, "test", key, ...rest);
  const configs = unique(
    [main, ...projects].flatMap(({ files }) => files).concat(isWorkspaceFile ? workspaceFile : []),
  );
  return {
    configs,
    refusals,
    appConfigs: projects.flatMap((each) => environmentFilesOf(each, invocation)),
    groups: projects.flatMap((each) =>
      foldersOfTests(each, invocation).flatMap((folder) => groupsOf(project, each, folder, invocation, shared)),
    ),
    aliases: projects.flatMap(({ config, root }) => viteAliases(config, root)),
    typecheck: projects.flatMap((each) => typeTestsOf(each, invocation)),
    hasUnreadPatterns:
      projects.some((each) => hasUnreadPatterns(each) || playsStories(project, each)) ||
      configs.some((path) => mayVary(project, path)),
    filtersNames: Boolean(test("testNamePattern")),
    demandsCoverage: test("coverage", "thresholds") !== undefined && mayBeOn(test("coverage", "enabled")),
  };
}

function projectOf(project: Project, folder: string, file: string | undefined, inline?: Value): VitestProject {
  const base = file === undefined ? EMPTY : configAt(project, file);
  const config = inline === undefined ? base : merged(base, inline);
  const [root = ""] = [settingOf(config, "test", "root"), settingOf(config, "root")].flatMap(textsIn);
  return { root: pathIn(folder, root), config, files: file === undefined ? [] : [file] };
}

/** Globs of folders and config files, and inline configs. An entry that cannot be read may be any config below. */
function projectsIn(
  project: Project,
  main: VitestProject,
  listed: Value,
): { projects: VitestProject[]; refusals: string[] } {
  const items = itemsOf(listed).filter((item) => item !== false);
  const inline = items
    .filter((item) => isKind(item, "object"))
    .map((item) => {
      const base = settingOf(item, "extends");
      const [file] = base === true ? main.files : textsIn(base).map((text) => pathIn(main.root, text));
      return { ...projectOf(project, main.root, file, item), listedIn: main.files };
    });
  const isUnread = items.some((item) => !isKind(item, "object") && textsIn(item).length === 0);
  const [globs, negated] = splitNegated(textsIn(listed).map((text) => text.replace("<rootDir>", ".")));
  if (isUnread) globs.push("**/vitest.config.*");
  const isListed = (path: string): boolean =>
    globs.some((glob) => matchesGlob(path, globIn(main.root, glob)) || path === pathIn(main.root, glob)) &&
    !excluding(main.root, [...negated, ...NEVER_TESTS]).some((glob) => matchesGlob(path, glob));
  const paths = globs.length === 0 ? [] : project.under("");
  const files = paths.filter(isListed);
  const configs = files.filter((path) => /^vite(st)?\..*\.[cm]?[jt]s$/.test(nameOf(path)));
  const folders = unique(paths.flatMap(foldersAbove)).filter(isListed);
  // Without a manifest, a project is named for its folder, and no two may share a name.
  const unnamed = folders.filter((folder) => !project.exists(joinPath(folder, "package.json")));
  const refusals = [
    ...absentPaths(
      project,
      globs.map((glob) => pathIn(main.root, glob)),
    ),
    ...files.filter((path) => !configs.includes(path)),
    ...unnamed.filter((folder) => unnamed.some((other) => other !== folder && nameOf(other) === nameOf(folder))),
  ];
  const projects = [
    ...inline,
    ...configs.map((file) => projectOf(project, folderOf(file), file)),
    ...folders.map((folder) => projectOf(project, folder, firstIn(project, folder, CONFIG_NAMES))),
    ...(isUnread ? [{ ...main, config: merged(main.config, null) }] : []),
  ];
  return { projects, refusals };
}

function groupsOf(
  project: Project,
  own: VitestProject,
  folder: string,
  invocation: Invocation,
  shared: string[],
): TestGroup[] {
  const test = settingOf(own.config, "test");
  const setups = SETUP_SETTINGS.map((key) => settingOf(test, key));
  const environments = textsIn(settingOf(test, "environment")).map((name) => `vitest-environment-${name}`);
  const pools = [test, ...entriesOf(settingOf(test, "poolOptions")).map(([, options]) => options)];
  const preloads = pools.flatMap((each) => preloadsAmong(textsIn(settingOf(each, "execArgv"))));
  const hidesSetup =
    isOpen(own.config) || isOpen(test) || SETUP_FILES.some((key) => isPartlyUnknown(settingOf(test, key)));
  const setup = [
    ...shared,
    ...modulesNamed(project, own.root, [...setups.flatMap(textsIn), ...environments, ...preloads]),
    ...(hidesSetup ? own.files : []),
    ...nuxtStartUp(project, own),
  ];
  const include = settingOf(test, "include");
  const isUnread = isPartlyUnknown(include) || (include === undefined && (isOpen(own.config) || isOpen(test)));
  const [globs, negated] = splitNegated([
    ...textsIn(include),
    ...(include === undefined || isUnread ? [USUAL_TESTS] : []),
  ]);
  const excluded = [
    ...NEVER_TESTS,
    ...negated,
    ...certainTexts(settingOf(test, "exclude")),
    ...valuesOf(invocation.flags, "--exclude"),
  ];
  const groupOf = (patterns: string[], exclusions = excluded): TestGroup => ({
    include: [{ globs: patterns }, ...filtered(invocation.root, invocation.targets)],
    exclude: { globs: excluding(folder, exclusions) },
    setup,
  });
  const inSource = textsIn(settingOf(test, "includeSource")).map((glob) => globIn(folder, glob));
  const typeTests = typeTestsOf(own, invocation);
  const usual = groupOf(globs.map((glob) => globIn(folder, glob)));
  return [
    ...(isUnread ? withUnreadTests(usual, within(folder)) : [usual]),
    ...storyGroups(project, own, groupOf),
    ...(inSource.length > 0 ? [{ ...groupOf(inSource), tag: MARKERS.inSource }] : []),
    ...(typeTests.length > 0
      ? [groupOf(typeTests, [...NEVER_TESTS, ...certainTexts(settingOf(test, "typecheck", "exclude"))])]
      : []),
  ];
}

function hasUnreadPatterns({ config }: VitestProject): boolean {
  const test = settingOf(config, "test");
  const settings = ["include", "exclude", "dir", "root"].map((key) => settingOf(test, key));
  const isUnread = (setting: Setting): boolean => certainTexts(setting).length < itemsOf(setting).length;
  return !isKind(config, "object") || isOpen(config) || isOpen(test) || settings.some(isUnread);
}

/** Whether a config has a branch, so that some of what it lists may not apply. */
const mayVary = defineQuery("vitest config varies", (project, path: string): boolean =>
  /\bif ?\(|\s(\?|&&|\|\|)\s|\.filter\(/.test(project.text(path) ?? ""),
);

/** Vite loads these for every test: https://vite.dev/guide/env-and-mode#env-files */
function environmentFilesOf({ root, config }: VitestProject, { flags }: Invocation): string[] {
  const mode = valuesOf(flags, "--mode")[0] ?? "test";
  const names = [".env", `.env.${mode}`].flatMap((name) => [name, `${name}.local`]);
  return textsIn(settingOf(config, "envDir")).flatMap((folder) =>
    names.map((name) => joinPath(pathIn(root, folder), name)),
  );
}

function foldersOfTests({ root, config }: VitestProject, { flags }: Invocation): string[] {
  const given = valuesOf(flags, "--dir").map((text) => pathIn(root, text));
  return given.length > 0 ? given : foldersIn(root, settingOf(config, "test", "dir"));
}

function typeTestsOf(own: VitestProject, invocation: Invocation): string[] {
  const typecheck = settingOf(own.config, "test", "typecheck");
  const isFlagged = hasFlag(invocation.flags, "--typecheck", "--typecheck.enabled", "--typecheck.only");
  if (!isFlagged && (!typecheck || !mayBeOn(settingOf(typecheck, "enabled")))) return [];
  const include = settingOf(typecheck, "include");
  const globs = [...textsIn(include), ...(include === undefined || isPartlyUnknown(include) ? [TYPE_TESTS] : [])];
  return foldersOfTests(own, invocation).flatMap((folder) => globs.map((glob) => globIn(folder, glob)));
}
