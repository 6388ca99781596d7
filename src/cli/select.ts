import { githubOutput } from "../report/github";
import { plainArguments } from "../report/plain";
import { toReport } from "../report/report";
import { printable } from "../report/style";
import { renderText } from "../report/text";
import type { Report } from "../report/types";
import type { Selection } from "../selection/model";
import { MOST_SHARDS } from "../selection/shards";
import { SELECTION_FLAGS, SHARD_FLAG, withSelection } from "./asking";
import type { Arguments, Command } from "./command";
import { jsonText, note, print, textOptions, warn } from "./output";

const FORMATS = ["text", "json", "plain", "markdown", "html", "github"] as const;
type Format = (typeof FORMATS)[number];
const RUN_ALL_EXIT_CODE = 3;

export const select: Command = {
  name: "select",
  summary: "Say which tests must run, and why (the default)",
  details:
    "It compares the working tree, untracked files included, with the main branch. Where it cannot see through a change, it says that all tests must run, and why.",
  usage: "[FLAGS]",
  flags: {
    format: {
      value: "FORMAT",
      help: "text (default), json, plain (a runner's arguments), markdown, html, or github (for $GITHUB_OUTPUT)",
    },
    verbose: { short: "v", help: "List every test, with its whole chain" },
    "exit-code": { help: `Exit with ${RUN_ALL_EXIT_CODE} if a whole suite must run` },
    null: { short: "z", help: "For plain: end each argument with NUL, not a newline" },
    shards: { value: "N", help: "For github: plan a matrix of up to N jobs a suite" },
    ...SHARD_FLAG,
    ...SELECTION_FLAGS,
  },
  examples: [
    ["whichtests", "What does my branch need to run?"],
    ["whichtests --base HEAD --format json", "Only my uncommitted work, for a script"],
    ["pytest $(whichtests --format plain)", "Hand the selection to a runner"],
    ["whichtests --format html > /tmp/report.html", "Draw how the change spreads"],
    ['whichtests --format github --shards 4 >> "$GITHUB_OUTPUT"', "Plan a job matrix"],
  ],
  async run(args) {
    const format = args.choice("format", FORMATS);
    args.exclusive("shard", "shards");
    if (args.has("shards") && format !== "github") throw args.misuse("--shards needs --format github");
    const shards = args.number("shards");
    if (shards !== undefined && (shards < 1 || shards > MOST_SHARDS))
      throw args.misuse(`--shards takes a number from 1 to ${MOST_SHARDS}`);
    const { report, output } = await withSelection(args, async (selection) => {
      const report = toReport(selection);
      return { report, output: await render(format, selection, report, args) };
    });
    if (args.has("null") && format !== "plain") warn("-z does nothing without --format plain.");
    if (format !== "json") report.warnings.forEach(warn);
    if (format === "plain" || format === "github")
      for (const { code, message } of report.reasons) note(`run_all, ${code}: ${printable(message)}`);
    print(output);
    return args.has("exit-code") && report.verdict === "run_all" ? RUN_ALL_EXIT_CODE : 0;
  },
};

async function render(format: Format, selection: Selection, report: Report, args: Arguments): Promise<string> {
  if (format === "text") return renderText(report, textOptions(args));
  if (format === "json") return jsonText(report);
  if (format === "github") return githubOutput(selection, args.number("shards"));
  if (format === "plain") {
    const end = args.has("null") ? "\0" : "\n";
    return plainArguments(selection).reduce((text, arg) => text + arg + end, "");
  }
  const { toReview } = await import("../integrations/review");
  const review = await toReview(selection, report, !args.has("files") && !args.has("changed"));
  if (format === "markdown") return (await import("../report/markdown")).renderMarkdown(review);
  return (await import("../report/html/page")).renderPage(selection, review);
}
