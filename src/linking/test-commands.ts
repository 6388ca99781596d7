/** What a command means where a test starts it. In other code it is more likely meant for some other project. */
import { isFurniture } from "../base/furniture";
import { folderOf, joinPath, nameOf } from "../base/paths";
import { belowRoot, HOLE, pathKey, ROOT, testsKey } from "../graph/keys";
import { defineQuery, type Project } from "../graph/project";
import { suitesOwning } from "../graph/suites";
import { homeOf, type Listing, linkSearch } from "./listings";
import { isTaskRunner, linkBuild, linkMentioned, programOf } from "./processes";
import { isWord, type Site, sourcesNamed } from "./strings";
import { hasSettingsFor } from "./tools";
import { textsOf, type Value } from "./value";

/** The last word of a command that is not yet an argument. In `bun test` and `node --test`, that is `test`. */
const RUNNER = /(^|\/)(py\.?test|unittest|jest|vitest|mocha|phpunit|paratest|pest)(\.\w+)?$|^(--)?test$/;

const BUILDS_PACKAGE = new RegExp(
  `\\bpip3? (install|wheel) (.* )?[.${ROOT}](\\[.*)?( |$)|-m build\\b|\\b(npm|pnpm|yarn) pack\\b|\\b(uv|poetry|hatch|flit|pdm) build\\b`,
);

/** `folder` is where the command starts, if the test gives one. */
export function linkTestCommand(
  site: Site,
  file: Pick<Listing, "path" | "language">,
  words: string[],
  folder?: Value,
): void {
  linkSearch(site, file, words);
  linkStartedTests(site, file.path, words);
  if (BUILDS_PACKAGE.test(words.join(" ")) || startsTool(site.project, file.path, words, folder)) linkBuild(site);
  for (const name of words.filter((word) => isDataFolder(site.project, word)))
    linkMentioned(site, [pathKey(`${name}/`)]);
}

/**
 * A tool that has its settings in the repository finds the project's files by itself. A runner that is told which tests
 * to run does not, and a folder that is not known is more likely a scratch folder.
 *
 *     subprocess.run(["dbt", "build"])
 */
function startsTool(project: Project, path: string, words: string[], folder: Value | undefined): boolean {
  const program = nameOf(programOf(words) ?? "");
  if (isTaskRunner(program) || words.some((word) => /^--?(version|help|h)$/.test(word))) return false;
  const given = words.slice(words.findIndex((word) => nameOf(word) === program) + 1);
  if (RUNNER.test(program) && given.some((word) => !/^-|^run$/.test(word))) return false;
  const home = homeOf(project, folderOf(path));
  const starts = (folder === undefined ? ["."] : textsOf(folder)).filter((text) => !text.includes(HOLE));
  return starts.some((start) => hasSettingsFor(project, placeOf(home, start), program));
}

function placeOf(home: string, folder: string): string {
  return joinPath(folder.startsWith(ROOT) ? belowRoot(folder) : joinPath(home, folder));
}

/** As in `helm lint charts`. Elsewhere a word does not name a folder of deployment files or prose. */
function isDataFolder(project: Project, word: string): boolean {
  return isWord(word) && isFurniture(`${word}/_`) && project.under(word).length > 0;
}

/**
 * A test that starts other tests fails with them, and may do so where they pass in their own run. Any program may run a
 * test file that it is given, and a runner the tests of a folder too.
 *
 *     subprocess.run([sys.executable, "-O", "-m", "pytest", "tests/test_cart.py::TestTotal"])
 */
function linkStartedTests(site: Site, path: string, words: string[]): void {
  const runner = words.findIndex((word) => RUNNER.test(word));
  for (const [index, word] of words.entries()) {
    const named = word.replace(/::.*|:\d+$/s, "");
    if (named.startsWith("-")) continue;
    linkTestsOf(site, sourcesNamed(site.project, named));
    if (runner >= 0 && index > runner) linkTestsUnder(site, path, named);
  }
}

/** A relative folder is taken from the root of the suite. That root itself is more likely a scratch folder. */
export function linkTestsUnder(site: Site, path: string, folder: string): void {
  if (folder.includes(HOLE) || /^[./]*$|^\//.test(folder)) return;
  const { project } = site;
  linkTestsOf(site, testFilesUnder(project, placeOf(homeOf(project, folderOf(path)), folder)));
}

/** Those of the files that hold no tests are passed over. */
export function linkTestsOf({ project, out, from, line }: Site, paths: string[]): void {
  for (const path of paths) {
    if (suitesOwning(project, path).length > 0)
      out.edge(from, testsKey(path), "runs the tests of", line, { timing: "escapes" });
  }
}

export const testFilesUnder = defineQuery("test files under", (project: Project, folder: string): string[] =>
  project.under(folder).filter((path) => suitesOwning(project, path).length > 0),
);
