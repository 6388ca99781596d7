import { adviceFor } from "../doctor/advice";
import { deadRules } from "../doctor/dead-rules";
import { recentFullRuns } from "../doctor/history";
import { surveyOf } from "../doctor/survey";
import { type Diagnosis, renderDiagnosis } from "../report/doctor";
import { CACHE_FLAG, comparisonOptions, withAnalysis } from "./asking";
import type { Command } from "./command";
import { print, printJson, textOptions, warn } from "./output";

export const doctor: Command = {
  name: "doctor",
  summary: "Show the suites, blind spots and causes of full runs",
  details: "It proposes config lines, and changes nothing.",
  usage: "[FLAGS]",
  flags: {
    format: { value: "FORMAT", help: "text (default) or json" },
    verbose: { short: "v", help: "List everything" },
    ...CACHE_FLAG,
  },
  examples: [
    ["whichtests doctor", "Does whichtests understand this repository?"],
    ["whichtests doctor --verbose", "Every blind spot, and every suggested rule"],
  ],
  async run(args) {
    const format = args.choice("format", ["text", "json"]);
    const options = { ...comparisonOptions(args), base: "HEAD" };
    const diagnosis = await withAnalysis(options, async (analysis): Promise<Diagnosis> => {
      const history = await recentFullRuns(analysis);
      const advice = adviceFor(analysis, history);
      return { schema: 1, ...surveyOf(analysis), dead_rules: deadRules(analysis), history, advice };
    });
    if (format === "json") printJson(diagnosis);
    else {
      diagnosis.warnings.forEach(warn);
      print(renderDiagnosis(diagnosis, textOptions(args)));
    }
    return 0;
  },
};
