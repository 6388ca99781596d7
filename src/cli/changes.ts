import type { Analysis } from "../analysis/analyse";
import { UserError } from "../base/user-error";
import { type Changes, findChanges } from "../changes/changes";
import { renderChanges, toChangeReport } from "../report/change-report";
import { COMPARISON_FLAGS, comparisonOptions, withAnalysis } from "./asking";
import type { Command } from "./command";
import { print, printJson, textOptions } from "./output";

export const changes: Command = {
  name: "changes",
  summary: "List the symbols and files that changed",
  usage: "[FLAGS]",
  flags: { ...COMPARISON_FLAGS, format: { value: "FORMAT", help: "text (default) or json" } },
  examples: [
    ["whichtests changes", "What did my branch change?"],
    [
      "whichtests changes --format json > /tmp/change.json",
      "Save it, for `whichtests select --changed /tmp/change.json`",
    ],
  ],
  async run(args) {
    const format = args.choice("format", ["text", "json"]);
    const report = await withAnalysis(comparisonOptions(args), async (analysis) =>
      toChangeReport(analysis, await requireChanges(analysis)),
    );
    if (format === "json") printJson(report);
    else print(renderChanges(report, textOptions(args)));
    return 0;
  },
};

/** A list of changes has no `run_all` to fall back on, so without a base or an index there is no answer. */
export function requireChanges(analysis: Analysis): Promise<Changes> {
  const { base } = analysis.comparison;
  if (base.mergeBase === null) throw new UserError(`there is nothing to compare with. ${base.problem}`);
  if (analysis.failure !== undefined) throw new Error(analysis.failure);
  return findChanges(analysis);
}
