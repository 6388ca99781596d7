import { existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { repositoryPath } from "../analysis/request";
import { type Seeding, seedFaults } from "../audit/faults";
import { replayHistory } from "../audit/history";
import { compareWithRecording } from "../audit/recorded";
import { faultLine, renderAudit } from "../audit/text";
import type { Audit, FaultAudit } from "../audit/types";
import { UserError } from "../base/user-error";
import { type Repository, withoutRepositoryVariables } from "../git/repository";
import { PLUGINS } from "../plugins";
import { styleFor } from "../report/style";
import { STOP_SIGNALS } from "../run/process";
import { chooseSuites, requireSuites } from "../selection/suites";
import { withAnalysis } from "./asking";
import type { Command } from "./command";
import { note, print, printJson, progressBar, textOptions } from "./output";

const DEFAULTS = { commits: 50, faults: 10, seed: 1 };

export const audit: Command = {
  name: "audit",
  summary: "Measure the savings, and look for misses, in this repository",
  details:
    "It replays past commits, and seeds faults in a copy to see whether each test that breaks was selected. It exits with 1 if one was not.",
  usage: "[FLAGS] [-- RUNNER ARGUMENTS]",
  passesThrough: true,
  flags: {
    commits: { value: "N", help: `Replay this many commits (default: ${DEFAULTS.commits}; 0 is off)` },
    faults: { value: "N", help: `Seed this many faults, at one full run each (default: ${DEFAULTS.faults}; 0 is off)` },
    seed: { value: "N", help: `Draw another sample of functions (default: ${DEFAULTS.seed})` },
    files: { value: "PATH", many: true, help: "Seed faults in these files or folders only" },
    suite: { value: "ID", help: "Audit one suite" },
    "no-recording": { help: "Select for the faults from the code alone" },
    format: { value: "FORMAT", help: "text (default) or json" },
    verbose: { short: "v", help: "List every fault, cause and test" },
  },
  examples: [
    ["whichtests audit --faults 0", "What would it have saved? Runs no test"],
    ["whichtests audit --commits 0 --faults 30 --files src/billing", "Does it miss faults in this folder?"],
    ["whichtests audit --format json -- -n 4", "Everything, with arguments for the runner"],
  ],
  async run(args) {
    const format = args.choice("format", ["text", "json"]);
    const commits = args.number("commits") ?? DEFAULTS.commits;
    const count = args.number("faults") ?? DEFAULTS.faults;
    const seed = args.number("seed") ?? DEFAULTS.seed;
    const suite = args.text("suite");
    // A hook's GIT_DIR or GIT_INDEX_FILE would turn what is done to the copy on the user's repository.
    const kept = withoutRepositoryVariables(process.env);
    for (const name of Object.keys(process.env)) if (!(name in kept)) delete process.env[name];

    const { repository, recording } = await withAnalysis({ cwd: args.cwd, base: "HEAD" }, (analysis) => {
      requireSuites(analysis);
      const suites = chooseSuites(analysis.suites, suite);
      return { repository: analysis.repository, recording: compareWithRecording(analysis, suites) };
    });
    const bar = progressBar("Replaying commits");
    const replay = { commits, suite, onProgress: bar.update };
    const history = commits > 0 ? await replayHistory(PLUGINS, repository, replay).finally(bar.clear) : null;

    const within = args.has("files") ? args.list("files").map((path) => repositoryPath(repository, path)) : undefined;
    const absent = within?.find((path) => !existsSync(join(repository.root, path)));
    if (absent !== undefined)
      throw new UserError(`there is no file or folder ${absent}. Check the path after --files.`);
    const seeding = { count, seed, within, suite, recording: !args.has("no-recording"), extra: args.rest };
    const { faults, signal } = count > 0 ? await seedUntilStopped(repository, seeding) : { faults: null };
    const report: Audit = { schema: 1, history, faults, recording };
    if (format === "json") printJson(report);
    else print(renderAudit(report, textOptions(args)));
    if (signal) return 128 + constants.signals[signal];
    if (faults?.passing === 0)
      throw new UserError("no suite could run for the seeded faults. Mend that, or pass --faults 0.");
    return faults?.seeded.some(({ outcome }) => outcome === "missed") ? 1 : 0;
  },
};

/** A signal ends the seeding in good order: the copy is removed, and what was measured is still reported. */
async function seedUntilStopped(
  repository: Repository,
  seeding: Omit<Seeding, "stop" | "onProgress" | "onFault">,
): Promise<{ faults: FaultAudit | null; signal?: NodeJS.Signals }> {
  const stopper = new AbortController();
  const stop = (signal: NodeJS.Signals): void => stopper.abort(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  note("Running the tests in a copy, once as they are and once for each fault. Ctrl-C reports what is known by then.");
  let current = { stage: "", done: 0, total: 1 };
  let bar = progressBar("");
  // A run of the suite reports nothing until it ends, and the bar only appears after a while.
  const redraw = setInterval(() => bar.update(current.done, current.total), 500);
  try {
    const faults = await seedFaults(PLUGINS, repository, {
      ...seeding,
      stop: stopper.signal,
      onProgress(stage, done, total) {
        if (stage !== current.stage) {
          bar.clear();
          bar = progressBar(stage);
        }
        current = { stage, done, total };
      },
      onFault(fault) {
        bar.clear();
        note(faultLine(fault, styleFor(process.stderr)));
      },
    });
    return { faults, signal: stopper.signal.reason };
  } finally {
    clearInterval(redraw);
    bar.clear();
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
