import { relativeTo } from "../base/paths";
import { UserError } from "../base/user-error";
import { runnerNamed } from "../graph/suites";
import { isWhole, type Selection } from "../selection/model";
import { fileRuns } from "../selection/work";

/** The runner's arguments, relative to the suite's root. There are none for a full run, as there are none for no run. */
export function plainArguments({ analysis, suites }: Selection): string[] {
  const [only, ...others] = suites;
  if (!only || others.length > 0) {
    throw new UserError(
      `--format plain is for one suite. Pass --suite with one of ${suites.map(({ suite }) => suite.id).join(", ")}.`,
    );
  }
  if (isWhole(only)) return [];
  const { suite } = only;
  const files = fileRuns(analysis.graph, only);
  const args = runnerNamed(analysis.project, suite.runner).plain?.(suite, files);
  return args ?? files.map(({ file }) => relativeTo(suite.root, file).replace(/^[-@]/, "./$&"));
}
