import { joinPath } from "../../base/paths";
import { escapeRegExp } from "../../base/text";
import { manualMocksUnder } from "../../frameworks/javascript-tests/mocks";
import type { Project } from "../../graph/project";
import {
  certainTexts,
  entriesOf,
  isOpen,
  isPartlyUnknown,
  itemsOf,
  mayBeOn,
  type Setting,
  settingOf,
  textsIn,
} from "../../languages/javascript/resolve/config-values";
import { isKind } from "../../linking/value";
import { hasFlag } from "../javascript/flags";
import { filtered, SOURCE, splitNegated, within, withUnreadTests } from "../javascript/groups";
import type { TestGroup } from "../javascript/settings";
import type { Invocation } from "../javascript/tool";
import { globAt, type JestProject, modulesIn, option, rootsOf } from "./projects";

const USUAL_MATCH = [`**/__tests__/**/*.${SOURCE}`, `**/?(*.)+(spec|test).${SOURCE}`];
const SETUP_FILES = ["setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown"];
const SETUP_SETTINGS = [
  ...SETUP_FILES,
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

export function groupsOf(
  project: Project,
  own: JestProject,
  { root, targets, flags }: Invocation,
  shared: string[],
): TestGroup[] {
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
    ...textsIn(settingOf(layer, "testEnvironment")).map((name) => `jest-environment-${name}`),
    ...entriesOf(settingOf(layer, "transform")).map(([, transformer]) => transformer),
  ]);
  const hidesSetup = own.layers.some(isOpen) || SETUP_FILES.some((key) => isPartlyUnknown(option(own, key)));
  const group: TestGroup = {
    include: [
      { globs: globs.map((glob) => globAt(own, glob)), regexes: regexes.map(regexAt) },
      within(...rootsOf(own)),
      { regexes: [extensionsOf(own)] },
      ...filtered(root, targets),
    ],
    exclude: { globs: negated.map((glob) => globAt(own, glob)), regexes: ["/node_modules/", ...ignored.map(regexAt)] },
    setup: [
      ...shared,
      ...setups.flatMap((each) => modulesIn(project, own, each)),
      ...(hasFlag(flags, "--automock") || mayBeOn(setting("automock"))
        ? rootsOf(own).flatMap((each) => manualMocksUnder(project, each))
        : []),
      ...(hidesSetup ? own.files : []),
    ],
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
