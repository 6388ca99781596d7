import { isFurniture } from "../base/furniture";
import { folderOf, nameOf } from "../base/paths";
import { escapeRegExp } from "../base/text";
import { ROOT } from "../graph/keys";
import type { Project } from "../graph/project";
import {
  certainItems,
  isOpen,
  itemsOf,
  pathIn,
  type Setting,
  settingOf,
  textsIn,
  valueOfJson,
} from "../languages/javascript/resolve/config-values";
import { configAt, firstIn, namesOf } from "../languages/javascript/resolve/configs";
import { isKind, type Value } from "../linking/value";
import { foldersIn } from "./javascript/configs";
import { valuesOf } from "./javascript/flags";
import { filtered, globIn, NEVER_TESTS, USUAL_TESTS, within, withUnreadTests } from "./javascript/groups";
import { modulesNamed } from "./javascript/modules";
import { FULL_NAMES, type Naming, titlePattern } from "./javascript/narrowing";
import { packageFolders } from "./javascript/packages";
import { javascriptRunner } from "./javascript/runner";
import type { Patterns, TestGroup } from "./javascript/settings";
import { type Invocation, type Reading, splitAt } from "./javascript/tool";

const CONFIG_NAMES = namesOf("playwright.config");

const APP_CONFIGS = ["vite.config", "next.config"].flatMap(namesOf);

/** The pattern is tried on the project, the file, the titles and the tags, joined. A failed match only runs more. */
const NAMING: Naming = {
  clashesWith: FULL_NAMES.clashesWith,
  allBut(skipped) {
    const tags = String.raw`(?: @\S+)*`;
    const tests = skipped.map(({ file, name }) =>
      [nameOf(file), ...name].map((title) => titlePattern(title) + tags).join(" "),
    );
    return `^(?!.*[ \\x2f\\x5c](?:${tests.join("|")})$)`;
  },
};

/** https://playwright.dev/docs/test-configuration */
export const playwright = javascriptRunner({
  id: "playwright",
  program: ["playwright", "test"],
  recognise(words) {
    const [program, args = []] = splitAt(words, /^playwright$/) ?? [];
    return program && args[0] === "test" ? [[...program, "test"], args.slice(1)] : undefined;
  },
  endToEnd: true,
  configNames: CONFIG_NAMES,
  flags: {
    takingValue: /^(-[cgG]|--(config|output|tsconfig|(add-)?reporter|browser|grep(-invert)?|test-list(-invert)?))$/,
    takingList: /^--project$/,
    redirecting: /^(-c|--config)=/,
    dropped: /^(-u|--(ui.*|debug|headed|update-snapshots|project|shard|only-changed|last-failed|pass-with-no-tests))$/,
    naming: /^(-g|--grep)$/,
  },
  read,
  naming: NAMING,
  // A file is given as a regular expression, in which `:12` at the end would be a line.
  fileArgument: (path) => `${escapeRegExp(path.replace(/^(\.\.\/)+/, "")).replace(/^-/, "[-]")}$`,
  arguments({ settings, files, extra, pattern }) {
    const filter = pattern === undefined ? [] : [`--grep=${pattern}`];
    return ["--pass-with-no-tests", ...filter, ...(files ?? settings.start.targets), ...extra];
  },
});

function read(project: Project, invocation: Invocation): Reading {
  const given = pathIn(invocation.root, valuesOf(invocation.flags, "-c", "--config")[0] ?? "");
  const file = project.exists(given) ? given : firstIn(project, given, CONFIG_NAMES);
  const [config, folder] = file === undefined ? [valueOfJson({}), given] : [configAt(project, file), folderOf(file)];
  const configs = file === undefined ? [] : [file];
  const named = ["globalSetup", "globalTeardown", "reporter"].flatMap((key) => textsIn(settingOf(config, key)));
  const setup = [...modulesNamed(project, folder, named), ...(isOpen(config) ? configs : [])];
  const listed = itemsOf(settingOf(config, "projects"));
  const projects = listed.length > 0 ? listed : [valueOfJson({})];
  // A project that another needs runs whole, whatever the filters are.
  const needed = projects.flatMap((own) => needsOf(projects, own));
  const filters = filtered(invocation.root, invocation.targets);
  const groups = projects.map((own, place) =>
    groupsOf(own, config, folder, needed.includes(place) ? [] : filters, setup),
  );
  const owners = groups.flatMap((each, place) => each.map(() => projects[place]!));
  return {
    configs,
    appConfigs: packageFolders(project)
      .flatMap((each) => firstIn(project, each, APP_CONFIGS) ?? [])
      .filter((path) => !isFurniture(path)),
    groups: groups.flat().map((group, place) => ({ ...group, needs: needsOf(owners, owners[place]!) })),
    servers: itemsOf(settingOf(config, "webServer")).map((server) => ({
      folder: pathIn(folder, textsIn(settingOf(server, "cwd"))[0] ?? ""),
      commands: textsIn(settingOf(server, "command")),
    })),
  };
}

function groupsOf(own: Value, config: Value, folder: string, filters: Patterns[], setup: string[]): TestGroup[] {
  const setting = (key: string): Setting =>
    [own, config].map((each) => settingOf(each, key)).find((each) => each !== undefined);
  const match = itemsOf(setting("testMatch"));
  const isUnread = match.some((item) => !isKind(item, "regex") && textsIn(item).length === 0);
  const place = within(...foldersIn(folder, setting("testDir") ?? settingOf(config, "testDir")));
  const ignored = patternsOf(certainItems(setting("testIgnore")));
  const group: TestGroup = {
    include: [
      { ...patternsOf(match.length === 0 || isUnread ? [...match, USUAL_TESTS] : match), anyCase: true },
      place,
      { regexes: [String.raw`\.[cm]?[jt]sx?$`] },
      ...filters,
    ],
    exclude: { ...ignored, globs: [...NEVER_TESTS, ...(ignored.globs ?? [])] },
    setup,
  };
  return isUnread ? withUnreadTests(group, place) : [group];
}

/** A glob may match at any depth. */
function patternsOf(items: Value[]): Patterns {
  return {
    globs: items.flatMap(textsIn).map((glob) => globIn("", glob.startsWith(ROOT) ? glob : `**/${glob}`)),
    regexes: items.flatMap((item) => (isKind(item, "regex") ? item.source : [])),
  };
}

/**
 * The projects that run before a project, and those that clean up after them.
 *
 *     { name: "chromium", dependencies: ["setup"] }
 */
function needsOf(projects: Value[], own: Value): number[] {
  const names = ["dependencies", "teardown"].flatMap((key) => textsIn(settingOf(own, key)));
  return projects.flatMap((other, place) =>
    textsIn(settingOf(other, "name")).some((name) => names.includes(name)) ? place : [],
  );
}
