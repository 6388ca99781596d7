import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Shadow, settleShadow, shadowOf, withEveryTest } from "../audit/shadow";
import { quoteWord } from "../integrations/quote";
import { type Draft, draftRecording, recordSuite } from "../recording/making/record";
import { toReport } from "../report/report";
import { printable, styleFor } from "../report/style";
import { renderText, summaryLine } from "../report/text";
import type { Report } from "../report/types";
import { runSuite, withLaunches } from "../run/execute";
import { planRuns, type SuiteRun } from "../run/plan";
import { type ReportedRun, runForResults } from "../run/results";
import { takeShard } from "../selection/shards";
import { SELECTION_FLAGS, SHARD_FLAG, shardOf, withSelection } from "./asking";
import type { Arguments, Command } from "./command";
import { note, print, printJson, textOptions, warn } from "./output";

type Work = SuiteRun & { draft?: Draft | undefined };

/** A selected test is outside a sparse checkout, or only in the index or in another commit. */
const INCOMPLETE = 2;

export const run: Command = {
  name: "run",
  summary: "Run the selected tests",
  details: "It exits with the runner's code, and starts no runner if no test is selected.",
  usage: "[FLAGS] [-- RUNNER ARGUMENTS]",
  passesThrough: true,
  flags: {
    all: { help: "Run every test" },
    record: { help: "Note what each test executes, to select fewer next time" },
    shadow: { help: "Run every test, and name the failures that the selection would have skipped" },
    "dry-run": { help: "Print the commands and start nothing" },
    ...SELECTION_FLAGS,
    ...SHARD_FLAG,
    format: { value: "FORMAT", help: "For --dry-run: text (default) or json" },
    verbose: { short: "v", help: "List every selected test before the run" },
  },
  examples: [
    ["whichtests run", "Run what my branch can break"],
    ["whichtests run --staged -- -x -n 4", "Run what is staged, with arguments for the runner"],
    ["whichtests run --all --record", "Run everything once, and learn what each test executes"],
    ["whichtests run --shadow", "Check the selection against a full run"],
  ],
  async run(args) {
    const format = args.choice("format", ["text", "json"]);
    // Tests run on the working tree, so that is what a recording must describe.
    args.exclusive("record", "staged", "head");
    args.exclusive("shadow", "all");
    // A shadow splits the full run, and holds its part against the whole selection.
    const shadowShard = args.has("shadow") ? shardOf(args) : undefined;
    const { root, report, runs, shadow } = await withSelection(
      args,
      async (selection) => {
        const { analysis } = selection;
        const all = args.has("shadow") ? withEveryTest(selection) : selection;
        const work = shadowShard ? takeShard(all, shadowShard) : all;
        const shadow = args.has("shadow") ? shadowOf(selection, work) : undefined;
        const runs: Work[] = planRuns(work);
        if (args.has("record") && !args.has("dry-run"))
          for (const each of runs) each.draft = await draftRecording(analysis, each, !args.has("no-cache"));
        return { root: analysis.repository.root, report: toReport(selection), runs, shadow };
      },
      { all: args.has("all"), runnerArguments: args.rest, ...(shadowShard && { shard: undefined }) },
    );
    report.warnings.forEach(warn);
    runs.flatMap(({ runner, suite }) => runner.caveat?.(suite, root) ?? []).forEach(warn);
    if (format === "json" && !args.has("dry-run")) warn("--format json does nothing without --dry-run.");
    if (args.has("record") && args.has("shard") && !process.env.CI)
      warn("the new recording changes the split. Run each other shard from a copy of the store as it was before.");
    note(renderText(report, textOptions(args, process.stderr)));
    if (args.has("dry-run")) return dryRun(args, root, runs, format);
    if (runs.length === 0) note("Nothing to run.");
    return runAll(args, root, runs, report, shadow);
  },
};

async function runAll(
  args: Arguments,
  root: string,
  runs: Work[],
  report: Report,
  shadow: Shadow | undefined,
): Promise<number> {
  const style = styleFor(process.stderr);
  const results: string[] = [];
  const reported = new Map<string, ReportedRun>();
  const earlier: SuiteRun[] = [];
  let code = 0;
  let isIncomplete = false;
  for (const each of runs) {
    const id = printable(each.suite.id);
    if (runs.length > 1) note(style.bold(`Running ${id}`));
    const absent = (each.files ?? []).map(({ file }) => file).filter((file) => !existsSync(join(root, file)));
    const files = each.files?.filter(({ file }) => !absent.includes(file)) ?? null;
    if (absent.length > 0)
      results.push(`${id} ${style.red("could not run")} what is not on disk: ${printable(absent.join(", "))}`);
    isIncomplete ||= absent.length > 0;
    if (files?.length === 0) continue;
    const ran = await runOrRecord(args, root, { ...each, files, earlier });
    const { exit } = ran;
    if (exit.code === 0) earlier.push(each);
    reported.set(each.suite.id, ran);
    code ||= exit.code;
    if (exit.interrupted) return code;
    const outcome = exit.code === 0 ? style.green("passed") : style.red(`failed (exit ${exit.code})`);
    // The runner's own arguments may have narrowed the run further.
    const given = args.rest.length > 0 ? `, with ${printable(args.rest.map(quoteWord).join(" "))}` : "";
    results.push(
      `${id} ${outcome}${shadow ? " in full, where the selection has" : ":"} ${summaryLine(
        report,
        report.suites.filter((suite) => suite.id === each.suite.id),
      ).toLowerCase()}${given}`,
    );
  }
  if (shadow) results.push(...settleShadow(shadow, report, reported, style));
  if (results.length > 0) note(`\n${results.join("\n")}`);
  return code || (isIncomplete ? INCOMPLETE : 0);
}

async function runOrRecord(args: Arguments, root: string, work: Work): Promise<ReportedRun> {
  if (!work.draft) {
    if (args.has("record")) warn(`the suite "${work.suite.id}" cannot be recorded, so it runs as usual.`);
    if (args.has("shadow")) return runForResults(root, work, args.rest);
    return { exit: await runSuite(root, work, args.rest), results: undefined };
  }
  const recorded = await recordSuite(work.draft, work, args.rest);
  note(printable(recorded.note));
  return { exit: recorded.exit, results: recorded.observation?.results };
}

async function dryRun(args: Arguments, root: string, runs: SuiteRun[], format: "text" | "json"): Promise<number> {
  const commands = [];
  for (const [place, each] of runs.entries()) {
    const launches = await withLaunches(root, { ...each, earlier: runs.slice(0, place) }, args.rest, (found) => found);
    commands.push(
      ...launches.map(({ argv, folder = each.suite.root }) => ({ suite: each.suite.id, cwd: folder || ".", argv })),
    );
  }
  if (format === "json") printJson({ schema: 1, commands });
  else
    print(
      commands
        .map(({ cwd, argv }) => `${cwd === "." ? "" : `cd ${quoteWord(cwd)} && `}${argv.map(quoteWord).join(" ")}\n`)
        .join(""),
    );
  return 0;
}
