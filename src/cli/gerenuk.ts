import type { AnalysisOptions } from "../analysis/analyse";
import { replayBase } from "../analysis/request";
import { unique } from "../base/collections";
import { parseChangedSymbols, toChangedSymbols } from "../compat/gerenuk/changed-symbols";
import { findImpactedTests } from "../compat/gerenuk/impacted-tests";
import { readSettings, SCOPES, type Settings } from "../compat/gerenuk/settings";
import { renderChangedSymbols, renderImpactedTests } from "../compat/gerenuk/text";
import { loadConfig } from "../config/load";
import { openRepository } from "../git/repository";
import { CACHE_FLAG, COMPARISON_FLAGS, comparisonOptions, readInput, withAnalysis } from "./asking";
import { requireChanges } from "./changes";
import type { Arguments, Command, Flags } from "./command";
import { print, printJson } from "./output";

const FORMATS = ["human", "text", "json"] as const;

const FLAGS: Flags = {
  base: COMPARISON_FLAGS.base!,
  scope: { value: "SCOPE", help: "branch (the default), or last-commit to compare with HEAD~1" },
  format: { value: "FORMAT", help: "text (or human), json" },
  ...CACHE_FLAG,
};

export const changedSymbols: Command = {
  name: "changed-symbols",
  summary: "List the Python symbols that changed, as gerenuk does",
  usage: "[FLAGS]",
  flags: FLAGS,
  examples: [["whichtests changed-symbols --format json > changed.json", "Save it, for `impacted-tests --changed`"]],
  async run(args) {
    const format = args.choice("format", FORMATS);
    const { options, settings } = await prepare(args);
    const report = await withAnalysis(options, async (analysis) =>
      toChangedSymbols(analysis, await requireChanges(analysis), settings),
    );
    if (format === "json") printJson(report);
    else print(renderChangedSymbols(report));
    return 0;
  },
};

export const impactedTests: Command = {
  name: "impacted-tests",
  summary: "List the Python tests that a change reaches, as gerenuk does",
  usage: "[FLAGS]",
  flags: {
    ...FLAGS,
    changed: { value: "FILE", help: "Replay a report saved by `changed-symbols --format json`" },
    "max-depth": { value: "N", help: "Answer run_all if a chain has more hops than this" },
    "max-symbols": { value: "N", help: "Answer run_all if the change reaches more symbols" },
    "budget-ms": { value: "N", help: "Answer run_all if the walk takes longer (default 30000; 0 is off)" },
  },
  examples: [
    ["whichtests impacted-tests", "What can my branch break, and why?"],
    ["whichtests impacted-tests --changed changed.json --format json", "The same for a saved change"],
  ],
  async run(args) {
    const format = args.choice("format", FORMATS);
    args.exclusive("changed", "base", "scope");
    const file = args.text("changed");
    const saved = file === undefined ? undefined : parseChangedSymbols(readInput(args, file), file);
    const { options, settings } = await prepare(args);
    const limits = {
      maxDepth: args.number("max-depth") ?? settings["max-depth"],
      maxSymbols: args.number("max-symbols") ?? settings["max-symbols"],
      budgetMs: args.number("budget-ms") ?? settings["budget-ms"],
    };
    const base = saved ? await replayBase(options, saved) : options.base;
    const report = await withAnalysis({ ...options, base }, (analysis) =>
      findImpactedTests(analysis, settings, limits, saved),
    );
    if (format === "json") printJson(report);
    else print(renderImpactedTests(report));
    return 0;
  },
};

/** `[tool.gerenuk]` adds to whichtests' own config. */
async function prepare(args: Arguments): Promise<{ options: AnalysisOptions; settings: Settings }> {
  args.exclusive("base", "scope");
  const { root } = await openRepository(args.cwd);
  const settings = readSettings(root);
  const scope = args.has("scope") ? args.choice("scope", SCOPES) : settings.scope;
  const decorators = unique([...loadConfig(root)["ignore-decorators"], ...settings["ignore-decorators"]]);
  const options = comparisonOptions(args);
  const base = options.base ?? (scope === "last-commit" ? "HEAD~1" : undefined);
  return { options: { ...options, base, config: { "ignore-decorators": decorators } }, settings };
}
