import { ask } from "../../analysis/request";
import { sumOf, unique } from "../../base/collections";
import { count, grouped } from "../../base/text";
import { openRepository } from "../../git/repository";
import { repositoryName, tryAppendToLedger } from "../../journeys/ledger";
import { PLUGINS } from "../../plugins";
import { printable } from "../../report/style";
import type { Selection, SuiteSelection } from "../../selection/model";
import { redirectionAmong } from "../../selection/suites";
import { ownCommand } from "../own-command";
import { quoteWord } from "../quote";
import type { Program } from "./programs";
import { coversSuite, readScope, type Scope, scopeIn } from "./scope";
import { UNKNOWN } from "./shell";
import { findGuardedRuns, type ToolCall } from "./tool-call";
import { toolStartedBy } from "./tools";

const LISTED_FILES = 10;

/** The hook's answer: JSON that denies the command, or nothing, which leaves the decision to others. */
export async function guardAnswer(call: ToolCall): Promise<string> {
  const programs = findGuardedRuns(call).filter(mayBeWhole);
  const excused = programs.find(({ env }) => env.FULL_SUITE_REASON?.trim());
  if (excused) await noteReason(excused);
  const suspects = programs.filter(({ env }) => !env.FULL_SUITE_REASON?.trim() && env.WHICHTESTS_ALL !== "1");
  for (const cwd of unique(suspects.map(({ folder }) => folder))) {
    const here = suspects.filter(({ folder }) => folder === cwd);
    const reason = await ask(PLUGINS, { cwd }, (selection) =>
      here.map((program) => objection(selection, program, call)).find(Boolean),
    );
    if (!reason) continue;
    const answer = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason };
    return `${JSON.stringify({ hookSpecificOutput: answer })}\n`;
  }
  return "";
}

/** Spares the selection where the arguments alone show a narrow run. */
function mayBeWhole(program: Program): boolean {
  const known = toolStartedBy(program.words);
  if (!known) return true;
  const targets = readScope(known.tool, known.args, program)?.targets;
  return targets?.length === 0 || (targets ?? []).some((target) => !/^[^*]*\.(py|[cm]?[jt]sx?|php)(:|$)/.test(target));
}

async function noteReason({ folder, env, words }: Program): Promise<void> {
  const repository = await openRepository(folder);
  tryAppendToLedger({
    kind: "full_suite",
    repo: repositoryName(repository),
    commit: repository.head ?? null,
    reason: env.FULL_SUITE_REASON!.replaceAll(UNKNOWN, "…"),
    command: words.join(" ").replaceAll(UNKNOWN, "…"),
  });
}

function objection(selection: Selection, program: Program, call: ToolCall): string | undefined {
  const { repository, graph, comparison } = selection.analysis;
  const filesOf = (tests: Iterable<number>): string[] => unique([...tests].map((test) => graph.fileOf(test)));
  const whole = selection.suites.flatMap((each) => {
    const scope = scopeIn(each.suite, program);
    if (!scope || redirectionAmong(selection.analysis, each.suite, scope.flags)) return [];
    return coversSuite(repository, each.suite, filesOf(each.tests), program, scope) ? { ...each, scope } : [];
  });
  if (whole.length === 0 || whole.some(({ verdict }) => verdict === "run_all")) return undefined;

  const total = count(
    sumOf(whole, ({ tests }) => tests.length),
    "test",
  );
  const selected = whole.flatMap((each) => [...each.selected.keys()]);
  const files = filesOf(selected).sort();
  const change = `the change against ${printable(comparison.base.name ?? "")}`;
  const instead = whole
    .filter((each) => each.selected.size > 0 || selected.length === 0)
    .map((each) => `  ${replacement(selection, each, each.scope, program, call)}`);
  return [
    selected.length === 0
      ? `This runs the whole suite, but ${change} can break none of its ${total}. After further edits, run:`
      : `This runs the whole suite, but ${change} can break only ${grouped(selected.length)} of its ${total}. Run this instead:`,
    ...instead,
    ...(files.length > 0 ? ["The tests are in:"] : []),
    ...files.slice(0, LISTED_FILES).map((file) => `  ${printable(file)}`),
    ...(files.length > LISTED_FILES ? [`  and ${count(files.length - LISTED_FILES, "more file")}`] : []),
    "If a full run is needed (a release, tests that disturb each other), put the reason before the command:",
    call.dialect === "posix" ? '  FULL_SUITE_REASON="why" COMMAND' : '  $env:FULL_SUITE_REASON="why"; COMMAND',
  ].join("\n");
}

/** Keeps the variables and the flags that were typed, and works from the folder that the agent is in. */
function replacement(
  { analysis: { repository }, suites }: Selection,
  { suite }: SuiteSelection,
  { tool, flags }: Scope,
  { folder, env }: Program,
  { cwd, command, dialect }: ToolCall,
): string {
  const isInside = folder === cwd || `${cwd}/`.startsWith(`${repository.root}/`);
  const variables = Object.entries(dialect === "posix" ? env : {})
    .filter(([name, value]) => command.includes(`${name}=`) && !value.includes(UNKNOWN))
    .map(([name, value]) => `${name}=${quoteWord(value)}`);
  const words = [
    ...ownCommand(repository.root),
    "run",
    ...(isInside ? [] : ["-C", repository.root]),
    ...(suites.length > 1 ? ["--suite", suite.id] : []),
    ...(flags.length > 0 && !tool.foreignFlags ? ["--", ...flags] : []),
  ];
  return [...variables, ...words.map(quoteWord)].join(" ");
}
