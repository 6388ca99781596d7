import { unique } from "../../base/collections";
import { matchesGlob } from "../../base/globs";
import { folderOf, foldersAbove, nameOf } from "../../base/paths";
import type { Project } from "../../graph/project";
import {
  isPartlyUnknown,
  itemsOf,
  pathIn,
  type Setting,
  settingOf,
  textsIn,
  valueOfJson,
} from "../../languages/javascript/resolve/config-values";
import { configAt, firstIn, namesOf, sectionAt } from "../../languages/javascript/resolve/configs";
import { parseObject } from "../../languages/javascript/resolve/json";
import { isKind, type Value } from "../../linking/value";
import { type Flag, valuesOf } from "../javascript/flags";
import { globIn } from "../javascript/groups";
import { modulesNamed } from "../javascript/modules";

export const CONFIG_NAMES = [...namesOf("jest.config"), "jest.config.json"];

export interface JestProject {
  /** The folder of its config. */
  folder: string;
  rootDir: string;
  /** The flags, the config, and then the presets of the repository that it builds on. */
  layers: Value[];
  files: string[];
}

/** Jest takes any setting as a flag too. */
export function layerOf(flags: Flag[]): Value {
  const names = unique(flags.filter(({ values }) => values.length > 0).map(({ name }) => name));
  const keyOf = (name: string): string => (name === "--env" ? "testEnvironment" : name.slice(2));
  return valueOfJson(Object.fromEntries(names.map((name) => [keyOf(name), valuesOf(flags, name)])));
}

export function projectGiven(project: Project, root: string, config: string | undefined): JestProject {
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

/** A `rootDir` without `<rootDir>` starts at `base`. */
function projectOf(project: Project, folder: string, config: Value, files: string[], base = folder): JestProject {
  const [given = "<rootDir>"] = textsIn(settingOf(config, "rootDir"));
  const rootDir = given.startsWith("<rootDir>") ? pathIn(folder, given.replace("<rootDir>", ".")) : pathIn(base, given);
  const named = textsIn(settingOf(config, "preset")).flatMap((text) => [`${text}/jest-preset`, text]);
  const [preset] = modulesNamed(
    project,
    rootDir,
    named.map((text) => text.replace("<rootDir>", ".")),
  );
  if (preset === undefined) return { folder, rootDir, layers: [config], files };
  return { folder, rootDir, layers: [config, configAt(project, preset)], files: [...files, preset] };
}

/**
 * Globs of folders and config files, and inline configs. Jest takes their relative paths from `start`, the folder that it is
 * started in. An entry that cannot be read may be any config below, or an inline one.
 */
export function projectsOf(project: Project, main: JestProject, start: string): JestProject[] {
  const listed = option({ ...main, layers: main.layers.filter((layer) => isKind(layer, "object")) }, "projects");
  if (listed === undefined) return [main];
  const items = itemsOf(listed);
  const isUnread = items.some((item) => !isKind(item, "object") && textsIn(item).length === 0);
  const globs = [...textsIn(listed), ...(isUnread ? ["*/**/jest.config.*"] : [])];
  const places = globs.flatMap((glob) =>
    unique([main.rootDir, glob.startsWith("<rootDir>") ? main.rootDir : start]).map((rootDir) => ({
      glob: globAt({ ...main, rootDir }, glob),
      path: pathAt({ ...main, rootDir }, glob),
    })),
  );
  const isListed = (path: string): boolean => places.some((each) => path === each.path || matchesGlob(path, each.glob));
  const paths = project.under("").filter((path) => !path.includes("node_modules/"));
  const mayBeInline = isUnread && !paths.some((path) => isListed(path) && !main.files.includes(path));
  return [
    ...items
      .filter((item) => isKind(item, "object"))
      .map((item) => projectOf(project, main.folder, item, main.files, start)),
    ...paths
      .filter((path) => /\.([cm]?[jt]s|json)$/.test(path) && isListed(path))
      .map((file) => projectAt(project, file)),
    ...unique(paths.flatMap(foldersAbove))
      .filter(isListed)
      .map((folder) => projectIn(project, folder)),
    ...(mayBeInline ? unique([main.rootDir, start]) : []).map((rootDir) => ({
      ...main,
      rootDir,
      layers: [null],
    })),
  ];
}

export function option({ layers }: JestProject, key: string): Setting {
  return layers.map((layer) => settingOf(layer, key)).find((setting) => setting !== undefined);
}

export function pathAt({ rootDir }: JestProject, text: string): string {
  return pathIn(rootDir, text.replace("<rootDir>", "./"));
}

export function globAt({ rootDir }: JestProject, glob: string): string {
  return glob.startsWith("**") ? glob : globIn(rootDir, glob.replace("<rootDir>", "./"));
}

export function modulesIn(project: Project, { rootDir }: JestProject, setting: Setting): string[] {
  return modulesNamed(
    project,
    rootDir,
    textsIn(setting).map((text) => text.replace("<rootDir>", "./")),
  );
}

export function rootsOf(own: JestProject): string[] {
  const roots = option(own, "roots");
  return roots === undefined || isPartlyUnknown(roots)
    ? [own.rootDir]
    : textsIn(roots).map((text) => pathAt(own, text));
}
