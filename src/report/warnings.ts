import type { Analysis } from "../analysis/analyse";
import { matchesAny } from "../base/globs";
import { count } from "../base/text";
import { unownedTestFiles } from "../graph/suites";
import type { Selection } from "../selection/model";

const NAMED = 3;

export function warningsOf({ analysis, suites, shard }: Selection): string[] {
  const lost = suites.filter(({ suite }) => suite.root !== "" && analysis.project.under(suite.root).length === 0);
  const empty = suites.filter(
    (each) => each.suite.include && each.tests.length === 0 && !shard && !lost.includes(each),
  );
  return [
    ...lost.map(({ suite }) => `the suite "${suite.id}" has no files in ${suite.root}. Correct its "root".`),
    ...empty.map(
      ({ suite }) => `the suite "${suite.id}" has no tests. Check its \`include\`, which starts at its root.`,
    ),
    ...unownedTestWarnings(analysis),
    ...suites.flatMap(({ recorded }) => recorded?.warnings ?? []),
  ];
}

export function unownedTestWarnings({ project, config }: Analysis): string[] {
  const files = unownedTestFiles(project).filter((path) => !matchesAny(path, config.ignore));
  if (files.length === 0) return [];
  const examples = files.slice(0, NAMED).join(", ") + (files.length > NAMED ? ", …" : "");
  return [
    `no suite owns ${count(files.length, "test file")} (${examples}). Add a [[suites]] entry to select them, or list them in \`ignore\`.`,
  ];
}
