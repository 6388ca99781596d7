/** Which files PHPUnit and Pest take for tests. */
import { parseXml, XmlElement, type XmlError } from "@rgrove/parse-xml";
import { unique } from "../../base/collections";
import { matchesGlob } from "../../base/globs";
import { folderOf, foldersFrom, isWithin, joinPath, nameOf } from "../../base/paths";
import { messageOf } from "../../base/user-error";
import type { FoundSuite } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import { manifestIn } from "../../languages/php/composer";
import { flagsAt } from "./script";

/** In the order in which PHPUnit looks for them. */
const CONFIGS = ["phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"];

/** A `<directory>`, or a `<file>`, which has no suffix. Paths are the repository's, and may hold wildcards. */
interface Source {
  path: string;
  prefix: string;
  suffix: string;
  excluded: string[];
}

export interface PhpSettings {
  sources: Source[];
  /** Whether a config lists the tests. If not, the runner has to be given their folder. */
  isListed: boolean;
  /** What every test loads first: the bootstrap script and Composer's `files`. */
  preloaded: string[];
  /** The classes of extensions and listeners. */
  extensions: string[];
  binFolder: string;
  /** From Composer's `test` script. */
  flags: string[];
}

export function suitesIn(project: Project, runner: "phpunit" | "pest"): FoundSuite<PhpSettings>[] {
  const configured = CONFIGS.flatMap((name) => project.named(name)).map(folderOf);
  const bare = project
    .named("composer.json")
    .map(folderOf)
    .filter((root) => !configured.some((other) => isWithin(root, other) || isWithin(other, root)))
    .filter((root) =>
      manifestIn(project, root)?.packages.some((name) => /^(phpunit\/phpunit|pestphp\/pest)$/.test(name)),
    );
  return unique([...configured, ...bare])
    .filter((root) => !/(^|\/)(vendor|node_modules|_?files|_*fixtures?_*|stubs)(\/|$)/i.test(root))
    .filter((root) => usesPest(project, root) === (runner === "pest"))
    .map((root) => suiteIn(project, root));
}

function usesPest(project: Project, root: string): boolean {
  const packages = manifestIn(project, packageOf(project, root))?.packages ?? [];
  return packages.some((name) => name.startsWith("pestphp/")) || project.exists(joinPath(root, "tests/Pest.php"));
}

function packageOf(project: Project, root: string): string {
  return foldersFrom(root).find((folder) => project.exists(joinPath(folder, "composer.json"))) ?? root;
}

export const suiteIn = defineQuery("phpunit suite", (project, root: string): FoundSuite<PhpSettings> => {
  const configs = CONFIGS.map((name) => joinPath(root, name));
  const config = configs.find((path) => project.exists(path));
  let phpunit: XmlElement | undefined;
  let problem: FoundSuite<PhpSettings>["problem"];
  try {
    phpunit = config === undefined ? undefined : (parseXml(project.text(config) ?? "").root ?? undefined);
  } catch (error) {
    problem = { file: config!, line: (error as XmlError).line ?? 1, message: messageOf(error).split("\n")[0]! };
  }
  const elements = phpunit ? elementsIn(phpunit) : [];
  const wanted = phpunit?.attributes.defaultTestSuite?.split(",");
  const suites = elements.filter(
    ({ name, attributes }) => name === "testsuite" && (wanted?.includes(attributes.name ?? "") ?? true),
  );
  const sources = suites.flatMap((suite) => sourcesOf(suite, root));
  const packageRoot = packageOf(project, root);
  const manifest = manifestIn(project, packageRoot);
  const flags = packageRoot === root ? flagsAt(project, root) : [];
  const bootstraps = [
    ...[phpunit, ...suites].flatMap((element) => element?.attributes.bootstrap ?? []),
    ...flags.flatMap((flag) => /^--bootstrap=(.*)/.exec(flag)?.[1] ?? []),
  ];
  const settings: PhpSettings = {
    sources:
      sources.length > 0 ? sources : [{ path: joinPath(root, "tests"), prefix: "", suffix: "Test.php", excluded: [] }],
    isListed: sources.length > 0,
    preloaded: [...bootstraps.map((path) => joinPath(root, path)), ...(manifest?.files ?? [])],
    extensions: elements.flatMap(
      ({ attributes }) => (attributes.class ?? attributes.printerClass)?.replace(/^\\/, "") ?? [],
    ),
    flags,
    binFolder: joinPath(packageRoot, manifest?.binFolder ?? "vendor/bin"),
  };
  return { root, configs, settings, ...(problem && { problem }) };
});

export function isTestFile({ sources }: PhpSettings, path: string): boolean {
  const name = nameOf(path);
  const holds = (folder: string): boolean =>
    folder.includes("*") ? matchesGlob(path, `${folder}/**`) : isWithin(path, folder);
  return sources.some(
    (source) =>
      name.endsWith(source.suffix) &&
      name.startsWith(source.prefix) &&
      holds(source.path) &&
      !source.excluded.some(holds),
  );
}

function elementsIn(element: XmlElement): XmlElement[] {
  return [element, ...element.children.flatMap((child) => (child instanceof XmlElement ? elementsIn(child) : []))];
}

function sourcesOf(suite: XmlElement, root: string): Source[] {
  const named = (tag: string): XmlElement[] => elementsIn(suite).filter(({ name }) => name === tag);
  const pathIn = ({ text }: XmlElement): string => joinPath(root, text.trim().replaceAll("\\", "/"));
  const excluded = named("exclude").map(pathIn);
  return [
    ...named("file").map((element) => ({ path: pathIn(element), prefix: "", suffix: "", excluded: [] })),
    ...named("directory").map((element) => {
      const { prefix = "", suffix = "Test.php" } = element.attributes;
      return { path: pathIn(element), prefix, suffix, excluded };
    }),
  ];
}
