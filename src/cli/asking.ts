import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Analysis, type AnalysisOptions, analyse } from "../analysis/analyse";
import { ask, type Request } from "../analysis/request";
import { decodeText } from "../base/text";
import { messageOf, UserError } from "../base/user-error";
import { PLUGINS } from "../plugins";
import { parseChangeReport } from "../report/change-report";
import type { Selection, Shard } from "../selection/model";
import { parseShard } from "../selection/shards";
import { type Arguments, type Flags, GENERAL, inGroup } from "./command";
import { type Progress, progressBar } from "./output";
import { tuneForIndexing, tuneForShortRun } from "./start/tuning";

const COMPARED = "What to compare";

export const CACHE_FLAG = inGroup(GENERAL, { "no-cache": { help: "Neither read nor write the cache" } });

export const COMPARISON_FLAGS: Flags = {
  ...inGroup(COMPARED, {
    base: {
      value: "REF",
      help: "Compare with where HEAD left REF (default: the pull request's base, else the main branch)",
    },
    head: { value: "REF", help: "Take this commit in place of the working tree" },
    staged: { help: "Take what is staged in place of the working tree" },
  }),
  ...CACHE_FLAG,
};

export const SELECTION_FLAGS: Flags = {
  suite: { value: "ID", help: "Take one suite only; `whichtests doctor` lists them" },
  "no-recording": { help: "Select from the code alone, as if nothing were recorded" },
  ...COMPARISON_FLAGS,
  ...inGroup(COMPARED, {
    files: { value: "PATH", many: true, help: "Take these files as wholly changed, with no diff" },
    changed: { value: "FILE", help: "Take the change saved by `changes --format json`" },
  }),
  ...inGroup("Limits, past which all tests run", {
    "max-depth": { value: "N", help: "Hops between a test and the change (default: no limit)" },
    "max-symbols": { value: "N", help: "Symbols that the change reaches (default: no limit)" },
    "budget-ms": { value: "N", help: "Time to follow the change (default: 30000; 0 is off)" },
  }),
};

export const SHARD_FLAG: Flags = { shard: { value: "I/N", help: "Take the Ith of N even parts of the work" } };

export function comparisonOptions(args: Arguments): AnalysisOptions {
  args.exclusive("head", "staged");
  return {
    cwd: args.cwd,
    base: args.text("base"),
    head: args.text("head"),
    staged: args.has("staged"),
    cache: !args.has("no-cache"),
  };
}

export function shardOf(args: Arguments): Shard | undefined {
  return args.has("shard") ? parseShard(args.text("shard")!) : undefined;
}

/** Analyses as the comparison flags say, with a progress bar. */
export function withAnalysis<Answer>(
  options: AnalysisOptions,
  question: (analysis: Analysis) => Answer | Promise<Answer>,
): Promise<Answer> {
  const progress = indexingProgress();
  return analyse(PLUGINS, { ...options, onProgress: progress.update }, question).finally(progress.clear);
}

/** Selects as the selection flags say, with a progress bar. */
export function withSelection<Answer>(
  args: Arguments,
  question: (selection: Selection) => Answer | Promise<Answer>,
  overrides: Request = {},
): Promise<Answer> {
  args.exclusive("files", "changed", "base");
  const saved = args.text("changed");
  const progress = indexingProgress();
  const request: Request = {
    ...comparisonOptions(args),
    files: args.has("files") ? args.list("files") : undefined,
    replay: saved === undefined ? undefined : parseChangeReport(readInput(args, saved), saved),
    suite: args.text("suite"),
    shard: shardOf(args),
    recording: !args.has("no-recording"),
    maxDepth: args.number("max-depth"),
    maxSymbols: args.number("max-symbols"),
    budgetMs: args.number("budget-ms"),
    onProgress: progress.update,
    ...overrides,
  };
  return ask(PLUGINS, request, question).finally(progress.clear);
}

/** A file that the user named; `-` is the standard input. */
export function readInput(args: Arguments, name: string): string {
  try {
    return decodeText(readFileSync(name === "-" ? 0 : resolve(args.cwd, name)));
  } catch (error) {
    throw new UserError(`cannot read ${name} (${messageOf(error)}). Check the path.`);
  }
}

function indexingProgress(): Progress {
  tuneForShortRun();
  const bar = progressBar("Indexing");
  return {
    clear: bar.clear,
    update(done, total) {
      if (done === 0) tuneForIndexing(total);
      bar.update(done, total);
    },
  };
}
