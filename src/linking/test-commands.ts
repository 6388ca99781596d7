/** What a command means where a test starts it. In other code it is more likely meant for some other project. */
import { folderOf, joinPath } from "../base/paths";
import { belowRoot, HOLE, ROOT, testsKey } from "../graph/keys";
import { defineQuery, type Project } from "../graph/project";
import { suitesOwning } from "../graph/suites";
import { homeOf, type Listing, linkSearch } from "./listings";
import { linkBuild } from "./processes";
import { type Site, sourcesNamed } from "./strings";

/** The last word of a command that is not yet an argument. In `bun test` and `node --test`, that is `test`. */
const RUNNER = /(^|\/)(py\.?test|unittest|jest|vitest|mocha|phpunit|paratest|pest)(\.\w+)?$|^(--)?test$/;

const BUILDS_PACKAGE = new RegExp(
  `\\bpip3? (install|wheel) (.* )?[.${ROOT}](\\[.*)?( |$)|-m build\\b|\\b(npm|pnpm|yarn) pack\\b|\\b(uv|poetry|hatch|flit|pdm) build\\b`,
);

export function linkTestCommand(site: Site, file: Pick<Listing, "path" | "language">, words: string[]): void {
  linkSearch(site, file, words);
  linkStartedTests(site, file.path, words);
  if (BUILDS_PACKAGE.test(words.join(" "))) linkBuild(site);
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
  const place = folder.startsWith(ROOT) ? belowRoot(folder) : joinPath(homeOf(project, folderOf(path)), folder);
  linkTestsOf(site, testFilesUnder(project, joinPath(place)));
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
