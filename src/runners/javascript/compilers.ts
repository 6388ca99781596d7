/** Babel, PostCSS and their like load plugins by name, so no import shows that those take part in every test. */
import { unique } from "../../base/collections";
import { folderOf, joinPath, nameOf } from "../../base/paths";
import { factsOf } from "../../graph/facts";
import { defineQuery, type Project } from "../../graph/project";
import { configConstants } from "../../languages/javascript/constants";
import type { Facts } from "../../languages/javascript/facts";
import {
  entriesOf,
  isOpen,
  isPartlyUnknown,
  pathIn,
  type Setting,
  settingOf,
  textsIn,
} from "../../languages/javascript/resolve/config-values";
import { configAt, namesOf, sectionAt } from "../../languages/javascript/resolve/configs";
import { hasSourceExtension, JAVASCRIPT } from "../../languages/javascript/sources";
import { modulesNamed } from "./modules";

export const COMPILER_CONFIGS = [".babelrc", ".babelrc.json", "babel.config.json", ".swcrc"].concat(
  [".babelrc", "babel.config", "postcss.config", "svelte.config"].flatMap(namesOf),
);
const OTHER_PLUGIN_LISTS = [
  "package.json",
  ...["", ".json", ".yaml", ".yml"].map((extension) => `.postcssrc${extension}`),
  ...namesOf(".postcssrc"),
];

/** The settings of Babel, PostCSS and ts-jest that name a module or another config. */
const LOADING =
  /^(plugins|presets|extends|parser|syntax|stringifier|configFile|babelConfig|tsconfig|compiler|before|after(Declarations)?|path)$/;

/** Settings that map or list the source, rather than load it. */
const LISTING = /alias|^paths$|clude$|^(ignore|only|test|files|content)$/i;

/** What these options of a compiler tell it to load, at any depth. PostCSS names its plugins by keys. */
export function namesLoadedBy(options: Setting): string[] {
  const known = textsUnder(options, LOADING, (value) => [
    ...textsIn(value),
    ...entriesOf(value).flatMap(([key]) => (key.includes("/") ? key : [])),
  ]);
  return [...known, ...sourcesIn(options)];
}

/** A source file under any other setting may be loaded too. */
function sourcesIn(options: Setting): string[] {
  return entriesOf(options).flatMap(([key, value]) =>
    LISTING.test(key) ? [] : [...textsIn(value).filter(hasSourceExtension), ...sourcesIn(value)],
  );
}

function textsUnder(options: Setting, keys: RegExp, read: (value: Setting) => string[]): string[] {
  return entriesOf(options).flatMap(([key, value]) => [
    ...(keys.test(key) ? read(value) : []),
    ...textsUnder(value, keys, read),
  ]);
}

/** The compilers' configs in a folder, and the plugins that they load. */
export const pluginsIn = defineQuery("compiler plugins in", (project, folder: string): string[] => {
  const paths = [...COMPILER_CONFIGS, ...OTHER_PLUGIN_LISTS].map((name) => joinPath(folder, name));
  return withPlugins(
    project,
    paths.filter((path) => project.exists(path)),
  );
});

/** These configs, presets and plugins, and those of the repository that they load in turn. */
export function withPlugins(project: Project, configs: string[]): string[] {
  const all = new Set(configs);
  for (const path of all) for (const plugin of pluginsOf(project, path)) all.add(plugin);
  return [...all];
}

const pluginsOf = defineQuery("compiler plugins", (project, path: string): string[] => {
  const folder = folderOf(path);
  const configs =
    nameOf(path) === "package.json"
      ? ["babel", "postcss"].map((key) => sectionAt(project, folder, key))
      : [configAt(project, path)];
  const isUnread = (config: Setting): boolean =>
    isOpen(config) || ["plugins", "presets"].some((key) => isPartlyUnknown(settingOf(config, key)));
  const named = modulesNamed(project, folder, configs.flatMap(namesLoadedBy));
  return unique([...named, ...(configs.some(isUnread) ? filesSpeltIn(project, path) : [])]);
});

/** Where code builds the list, any file that it names may be a plugin. A folder, or an alias, stands for the source. */
function filesSpeltIn(project: Project, path: string): string[] {
  const folder = folderOf(path);
  const { evaluator } = configConstants(project, path);
  const aliases = textsUnder(configAt(project, path), /^alias$/, (value) =>
    entriesOf(value).flatMap(([, target]) => textsIn(target)),
  );
  const texts = (factsOf<Facts>(project, JAVASCRIPT, path)?.units ?? [])
    .flatMap(({ strings = [] }) => strings)
    .flatMap(([, , expr]) => textsIn(evaluator.evaluate(expr, { file: path })))
    .filter((text) => text.includes("/") && !aliases.includes(text));
  return modulesNamed(
    project,
    folder,
    texts.filter((text) => project.under(pathIn(folder, text)).length === 0),
  );
}
