import { unique } from "../base/collections";
import { matchesGlob } from "../base/globs";
import { folderOf, foldersAbove, joinPath, nameOf } from "../base/paths";
import { escapeRegExp } from "../base/text";
import type { Project } from "../graph/project";
import type { Alias } from "../languages/javascript/resolve/aliases";
import {
  certainTexts,
  entriesOf,
  isOpen,
  isPartlyUnknown,
  itemsOf,
  mayBeOn,
  pathIn,
  type Setting,
  settingOf,
  textsIn,
  valueOfJson,
} from "../languages/javascript/resolve/config-values";
import { parseObject } from "../languages/javascript/resolve/json";
import { packagesAround } from "../languages/javascript/resolve/packages";
import { isKind, rooted, type Value } from "../linking/value";
import { configAt, firstIn, modulesNamed, namesOf, sectionAt } from "./javascript/configs";
import { type Flag, valuesOf } from "./javascript/flags";
import { filtered, globIn, SOURCE, splitNegated, within, withUnreadTests } from "./javascript/groups";
import { FULL_NAMES } from "./javascript/narrowing";
import { javascriptRunner } from "./javascript/runner";
import type { TestGroup } from "./javascript/settings";
import { type Invocation, type Reading, splitAt, withoutCoverage } from "./javascript/tool";

const CONFIG_NAMES = [...namesOf("jest.config"), "jest.config.json"];
const USUAL_MATCH = [`**/__tests__/**/*.${SOURCE}`, `**/?(*.)+(spec|test).${SOURCE}`];
const SETUP_SETTINGS = [
  "setupFiles",
  "setupFilesAfterEnv",
  "globalSetup",
  "globalTeardown",
  "testEnvironment",
  "snapshotSerializers",
  "snapshotResolver",
  "resolver",
  "runner",
  "testRunner",
  "testSequencer",
  "reporters",
  "testResultsProcessor",
];
/** The repository's own presets, and those that leave Jest's patterns as they are. */
const TRANSFORMING_PRESET = /^([.<]|ts-jest|(@?react-native|jest-expo|jest-preset-angular|jest-puppeteer)\b)/;
/** Create React App starts Jest with a config of its own. */
const REACT_SCRIPTS = /^(react-scripts|craco|react-app-rewired)$/;
const REACT_CONFIG = valueOfJson({ roots: ["src"], setupFilesAfterEnv: ["./src/setupTests"] });

interface JestProject {
  rootDir: string;
  /** The flags, the config, and then the presets of the repository that it builds on. */
  layers: Value[];
  files: string[];
}

/** https://jestjs.io/docs/configuration */
export const jest = javascriptRunner({
  id: "jest",
  program: ["jest"],
  recognise: (words) =>
    REACT_SCRIPTS.test(words[0] ?? "") && words[1] === "test"
      ? [words.slice(0, 2), words.slice(2)]
      : splitAt(words, /^jest$/),
  configNames: CONFIG_NAMES,
  dependency: "jest",
  flags: {
    takingValue:
      /^(-[ct]|--(config|rootDir|env|preset|filter|resolver|runner|global(Setup|Teardown)|test(Environment|NamePattern|ResultsProcessor|Runner|Sequencer|PathPattern)|\w+Directory|outputFile|collectCoverageFrom))$/,
    takingList:
      /^--(roots|(select|ignore)?[pP]rojects|setupFiles\w*|test(Match|Regex)|\w+Patterns|module(Directories|FileExtensions|Paths)|(coverageR|r)eporters|snapshotSerializers)$/,
    dropped:
      /^(-u|-o|--(watch\w*|updateSnapshot|coverage\w*|collectCoverage\w*|onlyChanged|changedSince|lastCommit|findRelatedTests|(select|ignore)Projects|shard|testPathPatterns?|passWithNoTests))$/,
    naming: /^(-t|--testNamePattern)$/,
  },
  read,
  naming: FULL_NAMES,
  plainArgument: escapeRegExp,
  arguments({ settings, files, extra, pattern }) {
    const once = ["--watchAll=false", "--passWithNoTests"];
    if (files === null) return [...once, ...settings.start.targets, ...extra];
    const filter = pattern === undefined ? [] : [`--testNamePattern=${pattern}`];
    return [
      ...once,
      ...withoutCoverage(settings, extra, "--coverage=false"),
      ...filter,
      ...extra,
      "--runTestsByPath",
      ...files,
    ];
  },
});

function read(project: Project, invocation: Invocation): Reading {
  const { root, flags, program } = invocation;
  const found = projectGiven(project, root, valuesOf(flags, "-c", "--config")[0]);
  const main = {
    ...found,
    layers: [layerOf(flags), ...found.layers],
    rootDir: valuesOf(flags, "--rootDir").map((text) => pathIn(root, text))[0] ?? found.rootDir,
  };
  if (REACT_SCRIPTS.test(program[0]!)) main.layers = [...main.layers, REACT_CONFIG];
  const projects = projectsOf(project, main).map((each) => ({
    ...each,
    layers: unique([main.layers[0]!, ...each.layers]),
  }));
  const shared = ["globalSetup", "globalTeardown"].flatMap((key) => modulesIn(project, main, option(main, key)));
  return {
    configs: unique([main, ...projects].flatMap(({ files }) => files)),
    groups: projects.flatMap((each) => groupsOf(project, each, invocation, shared)),
    aliases: projects.flatMap((each) => aliasesOf(project, each)),
    checksTypes: projects.some((each) => checksTypes(project, each)),
    demandsCoverage: option(main, "coverageThreshold") !== undefined && mayBeOn(option(main, "collectCoverage")),
  };
}

/** Jest takes any setting as a flag too. */
function layerOf(flags: Flag[]): Value {
  const names = unique(flags.filter(({ values }) => values.length > 0).map(({ name }) => name));
  const keyOf = (name: string): string => (name === "--env" ? "testEnvironment" : name.slice(2));
  return valueOfJson(Object.fromEntries(names.map((name) => [keyOf(name), valuesOf(flags, name)])));
}

function projectGiven(project: Project, root: string, config: string | undefined): JestProject {
  if (config === undefined) return projectIn(project, root);
  const inline = parseObject(config);
  return inline ? projectOf(project, root, valueOfJson(inline), []) : projectAt(project, pathIn(root, config));
}

function projectIn(project: Project, folder: string): JestProject {
  const file = firstIn(project, folder, CONFIG_NAMES);
  if (file !== undefined) return projectAt(project, file);
  const section = sectionAt(project, folder, "jest") ?? valueOfJson({});
  const named = typeof section === "string" ? pathIn(folder, section) : undefined;
  if (named === undefined) return projectOf(project, folder, section, []);
  return projectOf(project, folderOf(named), configAt(project, named), [named]);
}

function projectAt(project: Project, file: string): JestProject {
  if (nameOf(file) === "package.json") return projectIn(project, folderOf(file));
  return projectOf(project, folderOf(file), configAt(project, file), [file]);
}

function projectOf(project: Project, folder: string, config: Value, files: string[]): JestProject {
  const rootDir = pathIn(folder, textsIn(settingOf(config, "rootDir"))[0]?.replace("<rootDir>", ".") ?? "");
  const named = textsIn(settingOf(config, "preset")).flatMap((text) => [`${text}/jest-preset`, text]);
  const [preset] = modulesNamed(
    project,
    rootDir,
    named.map((text) => text.replace("<rootDir>", ".")),
  );
  if (preset === undefined) return { rootDir, layers: [config], files };
  return { rootDir, layers: [config, configAt(project, preset)], files: [...files, preset] };
}

/** Globs of folders and config files, and inline configs. An entry that cannot be read may be any config below. */
function projectsOf(project: Project, main: JestProject): JestProject[] {
  const listed = option({ ...main, layers: main.layers.filter((layer) => isKind(layer, "object")) }, "projects");
  if (listed === undefined) return [main];
  const items = itemsOf(listed);
  const isUnread = items.some((item) => !isKind(item, "object") && textsIn(item).length === 0);
  const globs = [...textsIn(listed), ...(isUnread ? ["*/**/jest.config.*"] : [])];
  const isListed = (path: string): boolean =>
    globs.some((glob) => matchesGlob(path, globAt(main, glob)) || path === pathAt(main, glob));
  const paths = project.under("").filter((path) => !path.includes("node_modules/"));
  return [
    ...items.filter((item) => isKind(item, "object")).map((item) => projectOf(project, main.rootDir, item, main.files)),
    ...paths
      .filter((path) => /\.([cm]?[jt]s|json)$/.test(path) && isListed(path))
      .map((file) => projectAt(project, file)),
    ...unique(paths.flatMap(foldersAbove))
      .filter(isListed)
      .map((folder) => projectIn(project, folder)),
    ...(isUnread && !paths.some(isListed) ? [{ ...main, layers: [null] }] : []),
  ];
}

function option({ layers }: JestProject, key: string): Setting {
  return layers.map((layer) => settingOf(layer, key)).find((setting) => setting !== undefined);
}

function pathAt({ rootDir }: JestProject, text: string): string {
  return pathIn(rootDir, text.replace("<rootDir>", "./"));
}

function globAt({ rootDir }: JestProject, glob: string): string {
  return glob.startsWith("**") ? glob : globIn(rootDir, glob.replace("<rootDir>", "./"));
}

function modulesIn(project: Project, { rootDir }: JestProject, setting: Setting): string[] {
  return modulesNamed(
    project,
    rootDir,
    textsIn(setting).map((text) => text.replace("<rootDir>", "./")),
  );
}

function rootsOf(own: JestProject): string[] {
  const roots = option(own, "roots");
  return roots === undefined || isPartlyUnknown(roots)
    ? [own.rootDir]
    : textsIn(roots).map((text) => pathAt(own, text));
}

function groupsOf(project: Project, own: JestProject, { root, targets }: Invocation, shared: string[]): TestGroup[] {
  const setting = (key: string): Setting => option(own, key);
  const regexAt = (source: string): string =>
    source.replace(/<rootDir>\/?/, `^${escapeRegExp(`/${joinPath(own.rootDir, "_").slice(0, -1)}`)}`);
  const [match, regex] = [setting("testMatch"), setting("testRegex")];
  const regexes = [...textsIn(regex), ...itemsOf(regex).flatMap((item) => (isKind(item, "regex") ? item.source : []))];
  const isUnset = match === undefined && regex === undefined;
  const isUnread =
    isPartlyUnknown(match) ||
    (regexes.length === 0 && isPartlyUnknown(regex)) ||
    (isUnset && (own.layers.some(isOpen) || hasForeignPreset(own)));
  const [globs, negated] = inOrder([...(isUnset || isUnread ? USUAL_MATCH : []), ...textsIn(match)]);
  const ignored = ["testPathIgnorePatterns", "modulePathIgnorePatterns"].flatMap((key) => certainTexts(setting(key)));
  const setups = own.layers.flatMap((layer) => [
    ...SETUP_SETTINGS.map((key) => settingOf(layer, key)),
    ...entriesOf(settingOf(layer, "transform")).map(([, transformer]) => transformer),
  ]);
  const hidesSetup =
    own.layers.some(isOpen) || SETUP_SETTINGS.slice(0, 4).some((key) => isPartlyUnknown(option(own, key)));
  const group: TestGroup = {
    include: [
      { globs: globs.map((glob) => globAt(own, glob)), regexes: regexes.map(regexAt) },
      within(...rootsOf(own)),
      { regexes: [extensionsOf(own)] },
      ...filtered(root, targets),
    ],
    exclude: { globs: negated.map((glob) => globAt(own, glob)), regexes: ["/node_modules/", ...ignored.map(regexAt)] },
    setup: [...shared, ...setups.flatMap((each) => modulesIn(project, own, each)), ...(hidesSetup ? own.files : [])],
  };
  return isUnread ? withUnreadTests(group, within(own.rootDir)) : [group];
}

/** The last glob that matches a file decides, so `["**", "!old/**", "old/keep.js"]` keeps that file. */
function inOrder(globs: string[]): [included: string[], excluded: string[]] {
  const [included] = splitNegated(globs);
  if (included.length === 0) return [globs.length > 0 ? ["**"] : [], splitNegated(globs)[1]];
  return [included, splitNegated(globs.slice(globs.lastIndexOf(included.at(-1)!)))[1]];
}

/** An installed preset cannot be read, and may say which files are tests. */
function hasForeignPreset(own: JestProject): boolean {
  return textsIn(option(own, "preset")).some((name) => !TRANSFORMING_PRESET.test(name));
}

/** Jest sees only the files that have one of its module extensions. */
function extensionsOf(own: JestProject): string {
  const extensions = option(own, "moduleFileExtensions");
  const isKnown = extensions !== undefined && !isPartlyUnknown(extensions);
  return `\\.(${isKnown ? textsIn(extensions).map(escapeRegExp).join("|") : "[cm]?[jt]sx?|json"})$`;
}

/** `moduleNameMapper`, the folders in which bare names are looked up, and the mocks of packages, which need no `jest.mock`. */
function aliasesOf(project: Project, own: JestProject): Alias[] {
  const folder = own.rootDir;
  const mapped = own.layers.flatMap((layer) => entriesOf(settingOf(layer, "moduleNameMapper")));
  const named = ["modulePaths", "moduleDirectories"].flatMap((key) => textsIn(option(own, key)));
  const mocks = rootsOf(own).flatMap((root) =>
    project.under(root).flatMap((path) => /^(.*\/)?__mocks__(?=\/)/.exec(path)?.[0] ?? []),
  );
  const folders = unique([
    ...named.filter((text) => text !== "node_modules").map((text) => pathAt(own, text)),
    ...mocks,
  ]);
  return [
    ...mapped.map(([source, target]) => ({
      pattern: `^.*?(?:${source}).*$`,
      targets: textsIn(target).map((text) => text.replace("<rootDir>", `${rooted(folder)}/`)),
      folder,
    })),
    ...(folders.length > 0
      ? [{ pattern: "^(?:node:)?([^.].*)", targets: folders.map((each) => `${rooted(each)}/$1`), folder }]
      : []),
  ];
}

/** ts-jest reports type errors unless it is told to transpile only. Its presets are calls that cannot be read. */
function checksTypes(project: Project, own: JestProject): boolean {
  const text = JSON.stringify(own.layers);
  if (/\["diagnostics",false\]|\["isolatedModules",true\]/.test(text)) return false;
  if (/ts-jest|jest-preset-angular/.test(text)) return true;
  const isUnread = own.layers.some((layer) => isOpen(layer) || isOpen(settingOf(layer, "transform")));
  return isUnread && packagesAround(project, own.rootDir).some(({ dependencies }) => dependencies.includes("ts-jest"));
}
