import type { Analysis } from "../analysis/analyse";
import { groupBy, unique } from "../base/collections";
import { matchesGlob } from "../base/globs";
import { extensionOf, folderOf, stemOf } from "../base/paths";
import { decodeText } from "../base/text";
import { readConfig } from "../config/load";
import { languageOf } from "../graph/facts";
import { testsOfSuites } from "../selection/suites";
import type { History } from "./history";

/** Settings that would settle the unmapped files. Only the user knows whether they are true. */
export interface Advice {
  /** The config file to put them in. */
  file: string;
  /** The whole list, with what is there already. Empty if there is nothing to add. */
  ignore: string[];
  rules: { changed: string; tests: string[] }[];
}

/** As a rule's target it names no test, so a rule that is pasted unread still runs everything. */
const PLACEHOLDER = "TESTS_THAT_NEED_IT";
const MOST_NAMESAKES = 3;

/** Source, and files that a test is named after, get a rule. The others are candidates for `ignore`. */
export function adviceFor(analysis: Analysis, { causes }: History): Advice {
  const { graph, project, after, config } = analysis;
  const tests = [...testsOfSuites(analysis).values()].flat();
  const testFiles = unique(tests.map((test) => graph.fileOf(test)));
  const bySubject = groupBy(testFiles, subjectOf);
  const unmapped = causes.filter(({ code }) => code === "unmapped_file").map(({ file }) => file);
  const isRuled = (path: string): boolean => languageOf(project, path) !== undefined || bySubject.has(subjectOf(path));
  const ignore = patternsFor(
    unmapped.filter((path) => !isRuled(path)),
    after.paths(),
  );
  const { file = "whichtests.toml" } = readConfig((name) => {
    const bytes = after.read(name);
    return bytes && decodeText(bytes);
  });
  return {
    file,
    ignore: ignore.length > 0 ? [...config.ignore, ...ignore] : [],
    rules: unmapped.filter(isRuled).map((changed) => {
      const namesakes = bySubject.get(subjectOf(changed)) ?? [];
      return { changed, tests: namesakes.length > 0 && namesakes.length <= MOST_NAMESAKES ? namesakes : [PLACEHOLDER] };
    }),
  };
}

/** `tests/test_prices.py`, `PricesTest.php` and `data/prices.csv` are all about `prices`. */
function subjectOf(path: string): string {
  return stemOf(path)
    .replace(/^test_|[._](test|spec)$|Test$/g, "")
    .toLowerCase();
}

/** Files of one folder and extension become a glob, unless that would take in a file that is not among them. */
function patternsFor(files: string[], all: readonly string[]): string[] {
  const globOf = (path: string): string => `${folderOf(path) && `${folderOf(path)}/`}*${extensionOf(path)}`;
  return [...groupBy(files, globOf)].flatMap(([glob, group]) => {
    const matched = all.filter((path) => matchesGlob(path, glob));
    return group.length > 1 && matched.length === group.length ? glob : group;
  });
}
