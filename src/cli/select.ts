import { plainArguments } from "../report/plain";
import { toReport } from "../report/report";
import { renderText } from "../report/text";
import { SELECTION_FLAGS, withSelection } from "./asking";
import type { Command } from "./command";
import { note, print, printJson, textOptions, warn } from "./output";

const FORMATS = ["text", "json", "plain"] as const;
const RUN_ALL_EXIT_CODE = 3;

export const select: Command = {
  name: "select",
  summary: "Say which tests must run, and why (the default)",
  usage: "[FLAGS]",
  flags: {
    ...SELECTION_FLAGS,
    format: { value: "FORMAT", help: FORMATS.join(", ") },
    null: { short: "z", help: "End each plain argument with NUL, not a newline" },
    verbose: { short: "v", help: "List every test, with its whole chain" },
    "exit-code": { help: `Exit with ${RUN_ALL_EXIT_CODE} if everything must run` },
  },
  examples: [
    ["whichtests", "What does my branch need to run?"],
    ["whichtests --base HEAD --format json", "Only my uncommitted work, for a script"],
    ["pytest $(whichtests --format plain)", "Hand the selection to a runner"],
  ],
  async run(args) {
    const format = args.choice("format", FORMATS);
    const { report, plain } = await withSelection(args, (selection) => ({
      report: toReport(selection),
      plain: format === "plain" ? plainArguments(selection) : [],
    }));
    if (format !== "json") report.warnings.forEach(warn);
    if (format === "json") printJson(report);
    else if (format === "text") print(renderText(report, textOptions(args)));
    else {
      for (const { code, message } of report.reasons) note(`run_all, ${code}: ${message}`);
      print(plain.map((arg) => arg + (args.has("null") ? "\0" : "\n")).join(""));
    }
    return args.has("exit-code") && report.verdict === "run_all" ? RUN_ALL_EXIT_CODE : 0;
  },
};
