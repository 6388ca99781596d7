/** Finds a tool's config file, and reads it without running it. */

import { unique } from "../../../base/collections";
import { extensionOf, folderOf, joinPath } from "../../../base/paths";
import { factsOf } from "../../../graph/facts";
import { defineQuery, type Project } from "../../../graph/project";
import type { Value } from "../../../linking/value";
import { calledValue } from "../constants";
import type { Facts } from "../facts";
import { JAVASCRIPT } from "../sources";
import { specifiersOf } from "../specifiers";
import { valueOfJson } from "./config-values";
import { isRunnable } from "./files";
import { jsonAt } from "./packages";
import { resolveUnaliased } from "./resolve";
import { parseYaml } from "./yaml";

const CONFIG_EXTENSIONS = ["ts", "mts", "cts", "js", "mjs", "cjs"];

export function namesOf(stem: string): string[] {
  return CONFIG_EXTENSIONS.map((extension) => `${stem}.${extension}`);
}

/** The first of these files that a folder has. */
export function firstIn(project: Project, folder: string, names: string[]): string | undefined {
  return names.map((name) => joinPath(folder, name)).find((path) => project.exists(path));
}

/** What a config file sets, without running it. */
export const configAt = defineQuery("javascript config", (project, path: string): Value => {
  const extension = extensionOf(path);
  if (CONFIG_EXTENSIONS.includes(extension.slice(1))) return calledValue(project, path, "default");
  const json = extension.startsWith(".json") ? jsonAt(project, path) : undefined;
  try {
    const parsed = json ?? parseYaml(project.text(path) ?? "")[0];
    return parsed === undefined ? null : valueOfJson(parsed);
  } catch {
    return null;
  }
});

/** One section of a `package.json`, such as `jest`. */
export const sectionAt = defineQuery("package section", (project, folder: string, key: string): Value | undefined => {
  const section = jsonAt(project, joinPath(folder, "package.json"))?.[key];
  return section === undefined ? undefined : valueOfJson(section);
});

/** Without the aliases of runners, which are not known while their configs are read. */
export const importsOf = defineQuery("config imports", (project, path: string): string[] => {
  const { imports = [], units = [] } = factsOf<Facts>(project, JAVASCRIPT, path) ?? {};
  const specifiers = specifiersOf({ imports: imports.filter(({ kind }) => kind !== "type"), units });
  return unique(specifiers.flatMap((each) => resolveUnaliased(project, folderOf(path), each))).filter(isRunnable);
});
