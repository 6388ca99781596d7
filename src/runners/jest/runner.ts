import { unique } from "../../base/collections";
import { joinPath } from "../../base/paths";
import { escapeRegExp } from "../../base/text";
import type { Project } from "../../graph/project";
import {
  isOpen,
  mayBeOn,
  pathIn,
  settingOf,
  textsIn,
  valueOfJson,
} from "../../languages/javascript/resolve/config-values";
import { packageAt, packagesAround } from "../../languages/javascript/resolve/packages";
import { namesLoadedBy, withPlugins } from "../javascript/compilers";
import { valuesOf } from "../javascript/flags";
import { FULL_NAMES } from "../javascript/narrowing";
import { javascriptRunner } from "../javascript/runner";
import { type Invocation, type Reading, splitAt, withoutCoverage } from "../javascript/tool";
import { setupFilesIn } from "../javascript/unread-scripts";
import { absentPaths } from "../refusals";
import { aliasesOf } from "./aliases";
import { groupsOf } from "./groups";
import {
  CONFIG_NAMES,
  type JestProject,
  layerOf,
  modulesIn,
  option,
  projectGiven,
  projectsOf,
  rootsOf,
} from "./projects";

/** Programs whose `test` command passes its arguments on to Jest, with a config of their own. */
const WRAPPERS: [program: RegExp, config: object][] = [
  [/^(react-scripts|craco|react-app-rewired|rescripts)$/, { roots: ["src"], setupFilesAfterEnv: ["./src/setupTests"] }],
  [/^(tsdx|dts)$/, { testMatch: ["**/*.{spec,test}.{ts,tsx,js,jsx}"], transform: { ".tsx?$": "ts-jest" } }],
];

function wrapperConfig(program = ""): object | undefined {
  return WRAPPERS.find(([name]) => name.test(program))?.[1];
}

/** https://jestjs.io/docs/configuration */
export const jest = javascriptRunner({
  id: "jest",
  program: ["jest"],
  recognise: (words) =>
    wrapperConfig(words[0]) && words[1] === "test" ? [words.slice(0, 2), words.slice(2)] : splitAt(words, /^jest$/),
  configNames: CONFIG_NAMES,
  dependency: "jest",
  flags: {
    takingValue:
      /^(-[ct]|--(config|rootDir|env|preset|filter|resolver|runner|global(Setup|Teardown)|test(Environment|NamePattern|ResultsProcessor|Runner|Sequencer|PathPattern)|\w+Directory|outputFile|collectCoverageFrom))$/,
    takingList:
      /^--(roots|(select|ignore)?[pP]rojects|setupFiles\w*|test(Match|Regex)|\w+Patterns|module(Directories|FileExtensions|Paths)|(coverageR|r)eporters|snapshotSerializers)$/,
    redirecting: /^(-c|--(config|root-?dir|roots|projects|preset|test-?(match|regex)))=/i,
    dropped:
      /^(-u|-o|--(watch\w*|updateSnapshot|coverage\w*|collectCoverage\w*|onlyChanged|changedSince|lastCommit|findRelatedTests|(select|ignore)Projects|shard|testPathPatterns?|passWithNoTests))$/,
    naming: /^(-t|--testNamePattern|--test-name-pattern)$/,
    targeting: /^--testPathPatterns?$/,
    respell: (word) =>
      word.replace(/^--(?!no-)[a-z-]+/, (name) => name.replace(/\b-([a-z])/g, (_, letter) => letter.toUpperCase())),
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
  const [givenRoot] = valuesOf(flags, "--rootDir").map((text) => pathIn(root, text));
  const main = { ...found, layers: [layerOf(flags), ...found.layers], rootDir: givenRoot ?? found.rootDir };
  const lent = wrapperConfig(program[0]);
  // From version 2 on, tsdx starts Vitest.
  if (program[0] === "tsdx" && packageAt(project, root)?.dependencies.includes("vitest"))
    return { configs: [], groups: [] };
  if (lent) main.layers = [...main.layers, valueOfJson(lent)];
  const projects = projectsOf(project, main, root).map((each) => ({
    ...each,
    rootDir: givenRoot ?? each.rootDir,
    layers: unique([main.layers[0]!, ...each.layers]),
  }));
  const shared = ["globalSetup", "globalTeardown"].flatMap((key) => modulesIn(project, main, option(main, key)));
  return {
    configs: unique([main, ...projects].flatMap(({ files }) => files)),
    inputs: projects.flatMap((each) => compilerFilesOf(project, each)),
    groups: projects.flatMap((each) => groupsOf(project, each, invocation, [...shared, ...unseenSetup(project, each)])),
    refusals: [
      ...absentPaths(project, projects.flatMap(rootsOf)),
      // A folder among the projects needs a config or a manifest.
      ...projects.flatMap(({ rootDir, files }) =>
        files.length === 0 && rootDir !== main.rootDir && !project.exists(joinPath(rootDir, "package.json"))
          ? rootDir
          : [],
      ),
    ],
    aliases: projects.flatMap((each) => aliasesOf(project, each)),
    checksTypes: projects.some((each) => checksTypes(project, each)),
    demandsCoverage: option(main, "coverageThreshold") !== undefined && mayBeOn(option(main, "collectCoverage")),
  };
}

/** A config that a package builds, as `require("kcd-scripts/jest")` does, may load files that it knows by their names. */
function unseenSetup(project: Project, own: JestProject): string[] {
  const isStated = textsIn(option(own, "setupFilesAfterEnv")).length > 0;
  return !isStated && own.layers.some(isOpen) ? setupFilesIn(project, own.rootDir) : [];
}

/** What the options of a transformer name: `["babel-jest", { configFile: "./config/babel.js" }]`. */
function compilerFilesOf(project: Project, own: JestProject): string[] {
  const names = own.layers.flatMap((layer) =>
    ["transform", "globals"].flatMap((key) => namesLoadedBy(settingOf(layer, key))),
  );
  return withPlugins(project, modulesIn(project, own, valueOfJson(names)));
}

/** ts-jest reports type errors unless it is told to transpile only. Its presets are calls that cannot be read. */
function checksTypes(project: Project, own: JestProject): boolean {
  const text = JSON.stringify(own.layers);
  if (/\["diagnostics",false\]|\["isolatedModules",true\]/.test(text)) return false;
  if (/ts-jest|jest-preset-angular/.test(text)) return true;
  const isUnread = own.layers.some((layer) => isOpen(layer) || isOpen(settingOf(layer, "transform")));
  return isUnread && packagesAround(project, own.rootDir).some(({ dependencies }) => dependencies.includes("ts-jest"));
}
