import { unique } from "../../base/collections";
import { folderOf, foldersFrom, joinPath, nameOf } from "../../base/paths";
import { factsOf } from "../../graph/facts";
import type { Suite } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import { configConstants } from "../../languages/javascript/constants";
import type { Facts } from "../../languages/javascript/facts";
import { chainOf } from "../../languages/javascript/link/externals";
import {
  entriesOf,
  isPartlyUnknown,
  pathIn,
  type Setting,
  textsIn,
} from "../../languages/javascript/resolve/config-values";
import { configAt, firstIn, importsOf, namesOf } from "../../languages/javascript/resolve/configs";
import { tsconfigsIn } from "../../languages/javascript/resolve/tsconfig";
import { JAVASCRIPT } from "../../languages/javascript/sources";
import { specifiersOf } from "../../languages/javascript/specifiers";
import { entryOf } from "../../linking/value";
import { COMPILER_CONFIGS, pluginsIn } from "./compilers";
import { MANIFEST_NAMES } from "./manifests";
import { inputsOf } from "./modules";
import { localDependencies } from "./packages";

/** Every folder that a setting may name, which is the config's own where it is unset or cannot be read. */
export function foldersIn(folder: string, setting: Setting): string[] {
  const named = textsIn(setting).map((text) => pathIn(folder, text));
  return unique(named.length === 0 || isPartlyUnknown(setting) ? [...named, folder] : named);
}

/**
 * A suite's `configs` are the given ones, and those of the compilers and packages that serve its folder. Its `inputs` are the
 * given ones, the compilers' plugins, and the data that its configs name. Both come with all that they import and read.
 */
export function withSupport(
  project: Project,
  root: string,
  configs: string[],
  inputs: string[],
): Pick<Suite, "configs" | "inputs"> {
  const folders = servingFolders(project, unique([root, ...configs.map(folderOf)]));
  const all = withLoaded(project, root, [...configs, ...folders.flatMap((folder) => supportIn(project, folder))]);
  const given = [
    ...inputs,
    ...folders.flatMap((folder) => pluginsIn(project, folder)),
    ...configs.flatMap((path) => dataNamedBy(project, path)),
  ];
  const known = new Set(all);
  return { configs: all, inputs: withLoaded(project, root, given).filter((path) => !known.has(path)) };
}

function withLoaded(project: Project, root: string, paths: string[]): string[] {
  const all = new Set(paths);
  for (const path of all)
    for (const loaded of [...importsOf(project, path), ...loadedForNext(project, root, path)]) all.add(loaded);
  return unique([...all, ...[...all].flatMap((path) => filesReadBy(project, root, path))]).sort();
}

/** https://nextjs.org/docs/app/guides/testing/jest */
const loadedForNext = defineQuery("config of next/jest", (project, root: string, path: string): string[] => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  if (!facts || !specifiersOf(facts).some((each) => /^next\/jest(\.js)?$/.test(each))) return [];
  return [root, folderOf(path)].flatMap((folder) => firstIn(project, folder, namesOf("next.config")) ?? []);
});

/** Settings that list or map files, or that say where output goes. */
const LISTING = /alias|mapper|coverage|clude|ignore|match|build|input|output|watch|^server$|scripts|ependencies/i;

/** `storageState: "signed-in.json"` */
const dataNamedBy = defineQuery("config data", (project, path: string): string[] => {
  const textsBelow = (setting: Setting): string[] => [
    ...textsIn(setting),
    ...entriesOf(setting).flatMap(([key, value]) => (LISTING.test(key) ? [] : textsBelow(value))),
  ];
  const texts = nameOf(path) === "package.json" ? [] : textsBelow(configAt(project, path));
  const words = texts.map((text) => text.replace("<rootDir>", ".")).filter((text) => /\.\w+$/.test(text));
  return inputsOf(project, { words: words.map((text) => pathIn(folderOf(path), text)), folder: "" });
});

const READING = /^(read(File|Json|JSON)(Sync)?|config|loadEnvFile)$/;

/**
 *     const banner = readFileSync("BANNER.md", "utf8");
 *     dotenv.config({ path: "settings/test.env" });
 */
const filesReadBy = defineQuery("config reads", (project, root: string, path: string): string[] => {
  const { evaluator } = configConstants(project, path);
  return (factsOf<Facts>(project, JAVASCRIPT, path)?.calls ?? []).flatMap(({ callee, args }) => {
    if (!READING.test(chainOf(callee)?.at(-1) ?? "")) return [];
    const given = evaluator.evaluate(args[0], { file: path });
    return textsIn(entryOf(given, "path") ?? given).flatMap((text) => [
      pathIn(folderOf(path), text),
      pathIn(root, text),
    ]);
  });
});

const supportIn = defineQuery("javascript support files", (project, folder: string): string[] => [
  ...[...MANIFEST_NAMES, ...COMPILER_CONFIGS]
    .map((name) => joinPath(folder, name))
    .filter((path) => project.exists(path)),
  ...tsconfigsIn(project, folder).flatMap(({ files }) => files),
]);

/** These folders, those above them, and the repository's packages that any of them depends on. */
function servingFolders(project: Project, starts: string[]): string[] {
  const folders = new Set(starts.flatMap(foldersFrom));
  for (const folder of folders) for (const local of localDependencies(project, folder)) folders.add(local);
  return [...folders];
}
