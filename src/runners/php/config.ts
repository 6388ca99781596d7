/** Which files PHPUnit and Pest take for tests: https://docs.phpunit.de/en/12.5/configuration.html */
import { matchesGlob } from "../../base/globs";
import { folderOf, foldersAbove, isWithin, joinPath, nameOf } from "../../base/paths";
import type { FoundSuite } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import { manifestIn } from "../../languages/php/composer";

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
  return [...new Set([...configured, ...bare])]
    .filter((root) => !/(^|\/)(vendor|node_modules|_?files|_*fixtures?_*|stubs)(\/|$)/i.test(root))
    .filter((root) => usesPest(project, root) === (runner === "pest"))
    .map((root) => suiteIn(project, root));
}

function usesPest(project: Project, root: string): boolean {
  const packages = manifestIn(project, packageOf(project, root))?.packages ?? [];
  return packages.some((name) => name.startsWith("pestphp/")) || project.exists(joinPath(root, "tests/Pest.php"));
}

function packageOf(project: Project, root: string): string {
  return [root, ...foldersAbove(root)].find((folder) => project.exists(joinPath(folder, "composer.json"))) ?? root;
}

export const suiteIn = defineQuery("phpunit suite", (project, root: string): FoundSuite<PhpSettings> => {
  const configs = CONFIGS.map((name) => joinPath(root, name));
  const config = configs.find((path) => project.exists(path));
  const xml = config === undefined ? "" : (project.text(config) ?? "").replace(/<!--[\s\S]*?-->/g, "");
  const head = attributesOf(/<phpunit\b[^>]*>/.exec(xml)?.[0] ?? "");
  const wanted = head.defaultTestSuite?.split(",");
  const suites = elementsOf(xml, "testsuite").filter(
    ({ attributes }) => wanted?.includes(attributes.name ?? "") ?? true,
  );
  const sources = suites.flatMap(({ body }): Source[] => {
    const pathIn = (element: { body: string }): string => joinPath(root, unescaped(element.body.trim()));
    const excluded = elementsOf(body, "exclude").map(pathIn);
    return [
      ...elementsOf(body, "file").map((element) => ({ path: pathIn(element), prefix: "", suffix: "", excluded: [] })),
      ...elementsOf(body, "directory").map((element) => {
        const { prefix = "", suffix = "Test.php" } = element.attributes;
        return { path: pathIn(element), prefix, suffix, excluded };
      }),
    ];
  });
  const packageRoot = packageOf(project, root);
  const manifest = manifestIn(project, packageRoot);
  const bootstraps = [head, ...suites.map(({ attributes }) => attributes)].flatMap(({ bootstrap }) => bootstrap ?? []);
  const settings: PhpSettings = {
    sources:
      sources.length > 0 ? sources : [{ path: joinPath(root, "tests"), prefix: "", suffix: "Test.php", excluded: [] }],
    isListed: sources.length > 0,
    preloaded: [...bootstraps.map((path) => joinPath(root, path)), ...(manifest?.files ?? [])],
    extensions: [...xml.matchAll(/\b(?:class|printerClass)\s*=\s*["']\\?([\w\\]+)/g)].map((match) => match[1]!),
    binFolder: joinPath(packageRoot, manifest?.binFolder ?? "vendor/bin"),
  };
  const isBroken = config !== undefined && !/<phpunit\b[^>]*\/>|<\/phpunit>/.test(xml);
  if (isBroken)
    return {
      root,
      configs,
      settings,
      problem: { file: config, line: 1, message: "it has no complete <phpunit> element" },
    };
  return { root, configs, settings };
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

/** None of the elements that matter here nests in one of its own name. */
function elementsOf(xml: string, name: string): { attributes: Record<string, string>; body: string }[] {
  const elements = xml.matchAll(new RegExp(`<${name}(\\s[^>]*?)?(?<!/)>([\\s\\S]*?)</${name}\\s*>`, "g"));
  return Array.from(elements, ([, attributes = "", body]) => ({ attributes: attributesOf(attributes), body: body! }));
}

function attributesOf(tag: string): Record<string, string> {
  const pairs = tag.matchAll(/([\w:]+)\s*=\s*(["'])(.*?)\2/gs);
  return Object.fromEntries(Array.from(pairs, ([, name, , value]) => [name, unescaped(value!)]));
}

function unescaped(text: string): string {
  const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
  return text
    .replace(/^<!\[CDATA\[(.*)\]\]>$/s, "$1")
    .replace(/&(amp|lt|gt|quot|apos);/g, (_, name) => entities[name]!)
    .replaceAll("\\", "/");
}
