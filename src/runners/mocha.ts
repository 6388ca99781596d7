import { unique } from "../base/collections";
import { relativeTo } from "../base/paths";
import { traitsOf } from "../graph/facts";
import type { Project } from "../graph/project";
import { MARKERS } from "../languages/javascript/markers";
import {
  certainTexts,
  isOpen,
  isPartlyUnknown,
  mayBeOn,
  pathIn,
  type Setting,
  settingOf,
  textsIn,
} from "../languages/javascript/resolve/config-values";
import { configAt, firstIn, modulesNamed, sectionAt } from "./javascript/configs";
import { hasFlag, valuesOf } from "./javascript/flags";
import { globIn, isInGroup, NEVER_TESTS, targetGlobs, within, withUnreadTests } from "./javascript/groups";
import { FULL_NAMES } from "./javascript/narrowing";
import { javascriptRunner } from "./javascript/runner";
import type { TestGroup } from "./javascript/settings";
import { type Invocation, preloadsOf, type Reading, splitAt } from "./javascript/tool";

const CONFIG_NAMES = ["cjs", "js", "mjs", "yaml", "yml", "jsonc", "json"].map((extension) => `.mocharc.${extension}`);

/** https://mochajs.org/running/configuring/ */
export const mocha = javascriptRunner({
  id: "mocha",
  program: ["mocha"],
  recognise: (words) => splitAt(words, /^(_|ts-)?mocha$/),
  configNames: CONFIG_NAMES,
  dependency: "mocha",
  flags: {
    takingPath:
      /^(-r|-p|-R|--(require|import|loader|config|package|file|spec|ignore|exclude|reporter|watch-files|project))$/,
    dropped: /^(-w|-i|--(watch.*|inspect.*|invert))$/,
    naming: /^(-g|-f|--grep|--fgrep)$/,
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
  const { root, flags, targets } = invocation;
  const file = valuesOf(flags, "--config").map((text) => pathIn(root, text))[0] ?? firstIn(project, root, CONFIG_NAMES);
  const layers = [file === undefined ? undefined : configAt(project, file), sectionAt(project, root, "mocha")];
  const settings = (key: string): Setting[] => layers.map((layer) => settingOf(layer, key));
  const texts = (key: string): string[] => [...valuesOf(flags, `--${key}`), ...settings(key).flatMap(textsIn)];
  const configs = file === undefined ? [] : [file];

  const given = texts("extension").flatMap((text) => text.split(","));
  const extensions = given.length > 0 ? given.map((text) => text.replace(/^\./, "")) : ["js", "cjs", "mjs"];
  const isRecursive = hasFlag(flags, "--recursive") || settings("recursive").some(mayBeOn);
  const inFolder = extensions.map((extension) => `${isRecursive ? "**/" : ""}*.${extension}`);
  const specs = [...targets, ...texts("spec")];
  const ignored = ["ignore", "exclude"].flatMap((key) => [
    ...valuesOf(flags, `--${key}`),
    ...settings(key).flatMap(certainTexts),
  ]);
  const group: TestGroup = {
    include: [{ globs: targetGlobs(project, root, specs.length > 0 ? specs : ["test", "test.js"], inFolder) }],
    exclude: { globs: [...NEVER_TESTS, ...ignored.map((glob) => globIn(root, glob))] },
    setup: [],
  };
  const shared = project.under(root).filter((path) => isInGroup(project, group, path) && isShared(project, path));
  const named = [...preloadsOf(invocation), ...["require", "import", "file"].flatMap(texts)];
  const isUnread = layers.some(isOpen) || settings("spec").some(isPartlyUnknown);
  group.setup = unique([...modulesNamed(project, root, named), ...shared, ...(isUnread ? configs : [])]);
  return {
    configs,
    groups: isUnread ? withUnreadTests(group, within(root)) : [group],
    checksTypes: named.some((text) => /^ts-node\/(register|esm)$/.test(text)) && !invocation.env.TS_NODE_TRANSPILE_ONLY,
    filtersNames: ["grep", "fgrep"].flatMap(settings).some(Boolean),
    shared: shared.map((path) => relativeTo(root, path)),
    addsFiles: isUnread || texts("spec").length > 0,
  };
}

/**
 * Spec files share one process, so one without tests is there for its globals, and a hook outside any group runs for all.
 *
 *     beforeEach(() => database.reset());
 */
function isShared(project: Project, path: string): boolean {
  const tags = traitsOf(project, path)?.tags ?? [];
  return tags.includes(MARKERS.rootHooks) || !tags.includes(MARKERS.tests);
}
