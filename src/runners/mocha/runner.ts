import { unique } from "../../base/collections";
import { folderOf, foldersFrom, joinPath, relativeTo } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import {
  certainTexts,
  isOpen,
  isPartlyUnknown,
  mayBeOn,
  pathIn,
  type Setting,
  settingOf,
  textsIn,
} from "../../languages/javascript/resolve/config-values";
import { configAt, firstIn, sectionAt } from "../../languages/javascript/resolve/configs";
import { packagesAround } from "../../languages/javascript/resolve/packages";
import { outputOf } from "../javascript/compiled";
import { type Flag, hasFlag, splitFlags, valuesOf } from "../javascript/flags";
import { globIn, isInGroup, NEVER_TESTS, targetGlobs, within, withUnreadTests } from "../javascript/groups";
import { modulesNamed } from "../javascript/modules";
import { FULL_NAMES } from "../javascript/narrowing";
import { javascriptRunner } from "../javascript/runner";
import type { TestGroup } from "../javascript/settings";
import { splitCommands } from "../javascript/shell-lines";
import {
  type Invocation,
  preloadsAmong,
  preloadsOf,
  type Reading,
  splitAt,
  tsNodeChecksTypes,
} from "../javascript/tool";
import { sharingOf } from "./root-hooks";

const CONFIG_NAMES = ["cjs", "js", "mjs", "yaml", "yml", "jsonc", "json"].map((extension) => `.mocharc.${extension}`);

const TAKING_VALUE =
  /^(-[nrpRugf]|--(node-option|require|import|loader|config|package|opts|file|spec|ignore|exclude|reporter|watch-(files|ignore)|project|ui|f?grep|extension))$/;

const FILTERING = /^(-[gfi]|--(f?grep|invert))$/;

/** https://mochajs.org/running/configuring/ */
export const mocha = javascriptRunner({
  id: "mocha",
  program: ["mocha"],
  recognise: (words) => splitAt(words, /^(_|ts-)?mocha$/),
  configNames: CONFIG_NAMES,
  dependency: "mocha",
  flags: {
    takingValue: TAKING_VALUE,
    redirecting: /^--(config|package|spec|extension|file)=/,
    dropped: /^(-w|--(watch.*|inspect.*))$/,
    naming: FILTERING,
    variable: "MOCHA_OPTIONS",
  },
  read,
  naming: FULL_NAMES,
  arguments({ settings, files, extra, pattern }) {
    if (files === null) return [...settings.start.targets, ...extra];
    const all = unique([...(settings.shared ?? []), ...files]);
    // Mocha adds the config's `spec` to the files that it is given, so every other file is ignored.
    const names = all.map((path) =>
      path.replace(/^\.\//, "").replace(/[^\p{L}\p{N}/._-]/gu, (c) => "?".repeat(c.length)),
    );
    const ignore = settings.addsFiles ? [`--ignore=!{,./}{${names.join(",")},.}`] : [];
    return [...ignore, ...(pattern === undefined ? [] : [`--grep=${pattern}`]), ...all, ...extra];
  },
});

function read(project: Project, invocation: Invocation): Reading {
  const { root, env } = invocation;
  const options = joinPath(root, valuesOf(invocation.flags, "--opts")[0] ?? "test/mocha.opts");
  const further = splitFlags(
    [env.MOCHA_OPTIONS ?? "", optionsIn(project, options)].flatMap(splitCommands).flat(),
    { takingValue: TAKING_VALUE },
    (word) => /[./]/.test(word),
  );
  const [flags, targets] = [[...invocation.flags, ...further.flags], invocation.targets];
  const files = configsOf(project, root, flags);
  const home =
    valuesOf(flags, "--package").map((text) => folderOf(pathIn(root, text)))[0] ??
    packagesAround(project, root)[0]?.folder;
  const section = home === undefined || hasFlag(flags, "--no-package") ? undefined : sectionAt(project, home, "mocha");
  const layers = [...files.map((file) => configAt(project, file)), section];
  const settings = (key: string): Setting[] => layers.map((layer) => settingOf(layer, key));
  const texts = (key: string): string[] => [...valuesOf(flags, `--${key}`), ...settings(key).flatMap(textsIn)];
  const configs = project.exists(options) ? [...files, options] : files;

  const given = texts("extension").flatMap((text) => text.split(","));
  const extensions = given.length > 0 ? given.map((text) => text.replace(/^\./, "")) : ["js", "cjs", "mjs"];
  const isRecursive = hasFlag(flags, "--recursive") || settings("recursive").some(mayBeOn);
  const inFolder = extensions.map((extension) => `${isRecursive ? "**/" : ""}*.${extension}`);
  const added = [...further.targets, ...texts("spec")];
  // `test/cart` is `test/cart.js` too.
  const specs = (targets.length + added.length > 0 ? [...targets, ...added] : ["test"]).flatMap((spec) => [
    spec,
    ...extensions.map((extension) => `${spec}.${extension}`),
  ]);
  const ignored = ["ignore", "exclude"].flatMap((key) => [
    ...valuesOf(flags, `--${key}`),
    ...settings(key).flatMap(certainTexts),
  ]);
  const group: TestGroup = {
    include: [{ globs: targetGlobs(project, root, specs, inFolder) }],
    exclude: { globs: [...NEVER_TESTS, ...ignored.map((glob) => globIn(root, glob))] },
    setup: [],
    compiled: invocation.compiled,
  };
  const { loaded, shared, helpers } = sharingOf(
    project,
    project.under(root).filter((path) => isInGroup(project, group, path)),
  );
  const forNode = [...valuesOf(flags, "-n"), ...["node-option", "n"].flatMap(texts)].map((text) => `--${text}`);
  const named = [
    ...preloadsOf({ ...invocation, flags }),
    ...preloadsAmong(forNode),
    ...["require", "r", "import", "loader", "file"].flatMap(texts),
    // A plain word here is one of Mocha's own.
    ...[...valuesOf(flags, "-u", "-R"), ...["ui", "reporter"].flatMap(texts)].filter((text) => /[./]/.test(text)),
  ].flatMap((text) => text.split(","));
  const isUnread = layers.some(isOpen) || settings("spec").some(isPartlyUnknown);
  group.setup = unique([...modulesNamed(project, root, named), ...shared, ...helpers, ...(isUnread ? configs : [])]);
  return {
    configs,
    groups: isUnread ? withUnreadTests(group, within(root)) : [group],
    checksTypes: tsNodeChecksTypes(named, invocation),
    filtersNames:
      ["grep", "fgrep", "invert", "g", "f", "i"].flatMap(settings).some(Boolean) ||
      further.flags.some(({ name }) => FILTERING.test(name)),
    shared: loaded.map((path) => relativeTo(root, outputOf(invocation.compiled, path))),
    hooks: helpers,
    addsFiles: isUnread || added.length > 0,
  };
}

/** The nearest config, in the folders above too, and those that it extends. */
function configsOf(project: Project, root: string, flags: Flag[]): string[] {
  const given = valuesOf(flags, "--config").map((text) => pathIn(root, text));
  const nearest = foldersFrom(root).flatMap((folder) => firstIn(project, folder, CONFIG_NAMES) ?? []);
  const files = new Set(hasFlag(flags, "--no-config") ? [] : [...given, ...nearest].slice(0, 1));
  for (const file of files) {
    for (const base of modulesNamed(project, folderOf(file), textsIn(settingOf(configAt(project, file), "extends"))))
      files.add(base);
  }
  return [...files];
}

/** The flags in `mocha.opts`, which Mocha read up to version 7. */
const optionsIn = defineQuery("mocha options", (project, path: string): string =>
  (project.text(path) ?? "").replace(/^#.*$/gm, "").replaceAll("\n", " "),
);
