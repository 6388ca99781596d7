import { unique } from "../../base/collections";
import type { Project } from "../../graph/project";
import { type Alias, suffixAliases } from "../../languages/javascript/resolve/aliases";
import { entriesOf, settingOf, textsIn } from "../../languages/javascript/resolve/config-values";
import { rooted } from "../../linking/value";
import { type JestProject, option, pathAt, rootsOf } from "./projects";

/** `moduleNameMapper`, the folders in which bare names are looked up, and the mocks of packages, which need no `jest.mock`. */
export function aliasesOf(project: Project, own: JestProject): Alias[] {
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
    ...suffixAliases(option(own, "moduleFileExtensions"), folder),
    ...(folders.length > 0
      ? [{ pattern: "^(?:node:)?([^.].*)", targets: folders.map((each) => `${rooted(each)}/$1`), folder }]
      : []),
  ];
}
