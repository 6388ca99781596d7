/** Ways to rename modules that work under any runner. */
import { joinPath } from "../../base/paths";
import type { Project } from "../../graph/project";
import { type Alias, prefixAlias } from "../../languages/javascript/resolve/aliases";
import { entriesOf, pathIn, type Setting, settingOf, textsIn } from "../../languages/javascript/resolve/config-values";
import { configAt, sectionAt } from "../../languages/javascript/resolve/configs";
import { rooted } from "../../linking/value";
import { COMPILER_CONFIGS } from "./compilers";
import type { Invocation } from "./tool";

/** `NODE_PATH`, the settings of `module-alias`, and the `alias` and `root` of a Babel plugin such as `module-resolver`. */
export function aliasesAround(project: Project, { root, env }: Invocation): Alias[] {
  const options = babelConfigsIn(project, root)
    .flatMap((config) => [config, ...entriesOf(settingOf(config, "env")).map(([, each]) => each)])
    .flatMap((config) => entriesOf(settingOf(config, "plugins")));
  const given = (name: string): Setting[] => options.flatMap(([key, value]) => (key === name ? [value] : []));
  const folders = [
    ...(env.NODE_PATH?.split(/[:;]/).filter(Boolean) ?? []),
    ...[sectionAt(project, root, "_moduleDirectories"), ...given("root")].flatMap(textsIn),
  ];
  const targets = folders.map((folder) => `${rooted(pathIn(root, folder))}/$1`);
  return [
    ...aliasesIn(sectionAt(project, root, "_moduleAliases"), root),
    ...given("alias").flatMap((table) =>
      aliasesIn(table, root).map((alias): Alias => ({ ...alias, isCompiled: true })),
    ),
    ...(targets.length > 0 ? [{ pattern: "^([^.].*)", targets, folder: root }] : []),
  ];
}

function aliasesIn(table: Setting, folder: string): Alias[] {
  return entriesOf(table).map(([name, target]) =>
    /^\^|\$$/.test(name)
      ? { pattern: name, targets: textsIn(target).map((text) => text.replace(/\\(?=\d)/g, "$")), folder }
      : prefixAlias(name, textsIn(target), folder),
  );
}

function babelConfigsIn(project: Project, folder: string): Setting[] {
  const paths = COMPILER_CONFIGS.filter((name) => name.includes("babel")).map((name) => joinPath(folder, name));
  const configs = paths.filter((path) => project.exists(path)).map((path) => configAt(project, path));
  return [sectionAt(project, folder, "babel"), ...configs];
}
