/** Which files PHPUnit and Pest take for tests. */
import { parseXml, XmlElement, type XmlError } from "@rgrove/parse-xml";
import { unique } from "../../base/collections";
import { matchesGlob } from "../../base/globs";
import { folderOf, foldersFrom, isWithin, joinPath, nameOf } from "../../base/paths";
import { messageOf } from "../../base/user-error";
import type { FoundSuite } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import { manifestIn } from "../../languages/php/composer";
import { qualifiedVariablesIn } from "../../linking/environment";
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
  /** The classes of extensions and listeners, and the constants that may name one. */
  extensions: string[];
  /** The variables of the config whose values may be classes. */
  variables: [name: string, value: string][];
  /** Those whose values are files, as repository paths. */
  dataFiles: [name: string, path: string][];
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
    )
    .filter((root) => root === "" || project.under(testsFolderOf(project, root)).length > 0);
  return unique([...configured, ...bare])
    .filter((root) => !/(^|\/)(vendor|node_modules|_?files|_*fixtures?_*|stubs)(\/|$)/i.test(root))
    .filter((root) => usesPest(project, root) === (runner === "pest"))
    .map((root) => suiteIn(project, root, "", ""));
}

/** Where no config lists the tests. */
function testsFolderOf(project: Project, root: string): string {
  const folders = ["tests", "test", "Tests"].map((name) => joinPath(root, name));
  return folders.find((folder) => project.under(folder).length > 0) ?? folders[0]!;
}

function usesPest(project: Project, root: string): boolean {
  const packages = manifestIn(project, packageOf(project, root))?.packages ?? [];
  return packages.some((name) => name.startsWith("pestphp/")) || project.exists(joinPath(root, "tests/Pest.php"));
}

function packageOf(project: Project, root: string): string {
  return foldersFrom(root).find((folder) => project.exists(joinPath(folder, "composer.json"))) ?? root;
}

/** The suite that `[[suites]]` asks for. Its `command` may name another config, or a bootstrap script. */
export function configureSuite(project: Project, root: string): FoundSuite<PhpSettings> {
  const given = project.settings.suites.filter((suite) => /^(phpunit|pest)$/.test(suite.runner) && suite.root === root);
  const [first = suiteIn(project, root, "", ""), ...others] = given.map(({ command = [] }) =>
    suiteIn(project, root, valueAfter(command, /^(-c|--configuration)$/), valueAfter(command, /^--bootstrap$/)),
  );
  // Suites with one root cannot be told apart here, so each depends on what any of them loads.
  const all = [first, ...others];
  const every = <Item>(part: (suite: FoundSuite<PhpSettings>) => Item[]): Item[] => unique(all.flatMap(part));
  const settings = {
    ...first.settings,
    sources: every((suite) => suite.settings.sources),
    preloaded: every((suite) => suite.settings.preloaded),
    extensions: every((suite) => suite.settings.extensions),
    dataFiles: every((suite) => suite.settings.dataFiles),
    variables: every((suite) => suite.settings.variables),
  };
  return { ...first, configs: every((suite) => suite.configs), settings };
}

/** The last value of a flag, or the empty string. */
function valueAfter(words: string[], flag: RegExp): string {
  const parts = words.flatMap((word) => (word.startsWith("--") ? word.split(/=(.*)/s, 2) : word));
  return parts.findLast((_, place) => flag.test(parts[place - 1] ?? "")) ?? "";
}

const suiteIn = defineQuery(
  "phpunit suite",
  (project, root: string, named: string, bootstrap: string): FoundSuite<PhpSettings> => {
    // `-c` takes a file, or the folder that has one. Another program's `-c` takes neither.
    const place = joinPath(root, named);
    const isConfig = (path: string): boolean => /\.xml(\.dist)?$/.test(path) && project.exists(path);
    const configs = [place, root].flatMap((folder) => CONFIGS.map((name) => joinPath(folder, name)));
    const config = [place, ...configs].find(isConfig);
    const home = config === undefined ? root : folderOf(config);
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
    const sources = suites.flatMap((suite) => sourcesOf(suite, home));
    const packageRoot = packageOf(project, root);
    const manifest = manifestIn(project, packageRoot);
    const flags = packageRoot === root ? flagsAt(project, root) : [];
    const bootstraps = [
      ...[phpunit, ...suites]
        .flatMap((element) => element?.attributes.bootstrap ?? [])
        .map((path) => joinPath(home, path)),
      ...[bootstrap, valueAfter(flags, /^--bootstrap$/)].filter(Boolean).map((path) => joinPath(root, path)),
    ];
    const settings: PhpSettings = {
      sources:
        sources.length > 0
          ? sources
          : [{ path: testsFolderOf(project, root), prefix: "", suffix: "Test.php", excluded: [] }],
      isListed: sources.length > 0,
      preloaded: [...bootstraps, ...(manifest?.files ?? [])],
      extensions: elements.flatMap(({ name, attributes }) => {
        const named = name === "const" ? attributes.value : (attributes.class ?? attributes.printerClass);
        return named?.replace(/^\\/, "") ?? [];
      }),
      dataFiles: elements.flatMap(({ attributes: { name, value } }): [string, string][] =>
        name && value && /\.[a-z]\w*$/.test(value) ? [[name, joinPath(root, value)]] : [],
      ),
      variables: elements.flatMap(({ attributes: { name, value } }) => qualifiedVariablesIn(`${name}=${value}`)),
      flags,
      binFolder: joinPath(packageRoot, manifest?.binFolder ?? "vendor/bin"),
    };
    return { root, configs: unique([...configs, config ?? configs[0]!]), settings, ...(problem && { problem }) };
  },
);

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
