import type { Analysis } from "../analysis/analyse";
import { unique } from "../base/collections";
import { isException, matchesAny, matchesPattern } from "../base/globs";
import type { FileChange } from "../changes/files";
import { declaredTests } from "../selection/rules";
import { testsOfSuites } from "../selection/suites";

/** Sentences about the patterns of the config that match no file, and the targets that hold no test. */
export function deadRules(analysis: Analysis): string[] {
  const { config, after } = analysis;
  const paths = after.paths();
  const isDead = (pattern: string): boolean =>
    !paths.some((path) => matchesPattern(path, isException(pattern) ? pattern.slice(1) : pattern));
  const triggers = config.rules.flatMap(({ changed }) => changed);
  // Any change brings in `always`, so one file stands in where no rule has any.
  const isRuled = (path: string): boolean => config.rules.some(({ changed }) => matchesAny(path, changed));
  const ruled = [...paths.slice(0, 1), ...paths.filter(isRuled)];
  const changes = ruled.map(
    (path): FileChange => ({ path, change: "modified", effect: "rule", nodes: [], owners: [], reasons: [] }),
  );
  return unique([
    ...triggers.filter(isDead).map((pattern) => `the rule for ${pattern} matches no file`),
    ...declaredTests(analysis, changes, testsOfSuites(analysis)).reasons.map(({ message }) => message),
    ...config.ignore.filter(isDead).map((pattern) => `\`ignore\` lists ${pattern}, which matches no file`),
  ]);
}
