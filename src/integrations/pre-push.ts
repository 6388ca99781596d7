import { spawn } from "node:child_process";
import { analyse } from "../analysis/analyse";
import { unique } from "../base/collections";
import { messageOf } from "../base/user-error";
import { loadConfig } from "../config/load";
import { tryGit } from "../git/command";
import type { Repository } from "../git/repository";
import type { Plugins } from "../graph/plugins";
import { answerFields, logAnswer, type Question } from "../journeys/answer";
import { rankJourneys } from "../journeys/ranking";
import { loadRegistry, NoRegistry, type Registry } from "../journeys/registry";
import { renderJourneys } from "../report/journeys";
import { toReport } from "../report/report";
import { printable, type Style } from "../report/style";
import { summaryLine } from "../report/text";
import type { Report } from "../report/types";
import { STOP_SIGNALS } from "../run/process";
import { selectTests } from "../selection/select";
import { type PushedRef, pushedRefs } from "./pushed-refs";

const DEFAULT_CAP_SECONDS = 20;
const MOST_ROWS = 8;
const MOST_WARNINGS = 3;

/** Set for the process that analyses, which the hook's own process watches. */
const WATCHED = "WHICHTESTS_HOOK_WATCHED";

export interface Push {
  repository: Repository;
  remote: string;
  /** Git's lines about the refs. */
  input: string;
  plugins: Plugins;
  style: Style;
  print(text: string): void;
}

/** Prints the tests and journeys that each pushed ref can break. */
export async function adviseOnPush(push: Push): Promise<void> {
  const { repository, remote, input } = push;
  if (!process.env[WATCHED]) return watch(push);
  const configuredBase = loadConfig(repository.root).base;
  for (const pushed of await pushedRefs(repository, input, { remote, configuredBase })) {
    const question = { repository, caller: "pre-push", head: pushed.head, commit: pushed.head };
    try {
      push.print(await advice(push, pushed, question));
    } catch (error) {
      logAnswer(question, { base_commit: pushed.base, status: "ERROR", error: messageOf(error) });
      push.print(`whichtests: no advice for ${printable(`${pushed.ref}: ${messageOf(error)}`)}\n`);
    }
  }
}

/** Analysis is synchronous, so only another process can cut it short, or outlive its running out of memory. */
async function watch({ repository, input, print }: Push): Promise<void> {
  const given = Number((await tryGit(repository.root, ["config", "whichtests.timeout"])).stdout);
  const seconds = given > 0 ? Math.min(given, 86_400) : DEFAULT_CAP_SECONDS;
  const hasGroups = process.platform !== "win32";
  const child = spawn(process.execPath, process.argv.slice(1), {
    env: { ...process.env, [WATCHED]: "1" },
    stdio: ["pipe", "inherit", "inherit"],
    detached: hasGroups,
  });
  child.stdin.on("error", () => {}).end(input);
  let problem: string | undefined;
  const stop = (why: string): void => {
    problem = why;
    // The whole group, as it may be a git process that hangs.
    if (hasGroups && child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, "SIGKILL");
    else child.kill("SIGKILL");
  };
  const timer = setTimeout(stop, seconds * 1000, `the analysis took over ${seconds} s (git config whichtests.timeout)`);
  for (const signal of STOP_SIGNALS) process.once(signal, () => stop("the analysis was interrupted"));
  const failure = await new Promise<string | undefined>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("exit", (code, signal) =>
      resolve(code === 0 ? undefined : `the analysis crashed (${signal ?? `exit ${code}`})`),
    );
  });
  clearTimeout(timer);
  if (failure === undefined) return;
  print(`whichtests: no advice, as ${problem ?? failure}. The push goes on.\n`);
  const commit = / (?!0+ )([0-9a-f]{40,64}) refs\//.exec(input)?.[1];
  logAnswer(
    { repository, caller: "pre-push", head: commit ?? "", commit },
    { status: "ERROR", error: problem ?? failure },
  );
}

async function advice(push: Push, { ref, base, head }: PushedRef, question: Question): Promise<string> {
  const { repository, plugins, style } = push;
  const { registry, problem } = registryFor(question);
  const options = { cwd: repository.root, base: base ?? head, head, exactBase: true };
  const { tests, journeys, fields } = await analyse(plugins, options, async (found) => {
    const isFirst = { name: null, mergeBase: null, problem: "the remote has none of this history yet" };
    const analysis = base ? found : { ...found, comparison: { ...found.comparison, base: isFirst } };
    const journeys = registry && (await rankJourneys(analysis, registry, head));
    const tests = analysis.suites.length > 0 ? toReport(await selectTests(analysis)) : undefined;
    return { tests, journeys, fields: journeys && answerFields(analysis, journeys) };
  });
  if (fields) logAnswer(question, fields);
  const warnings = [problem ?? [], journeys?.warnings ?? [], tests?.warnings ?? []].flat();
  if (!tests && !journeys && !problem)
    warnings.push("found no test suite and no journey registry. See `whichtests journeys --help`.");
  return [
    `${style.bold(`whichtests: ${printable(ref)}`)}, ${base ? `${base.slice(0, 9)}..` : ""}${head.slice(0, 9)}\n`,
    ...warnings.slice(0, MOST_WARNINGS).map((warning) => `${style.yellow("warning")}: ${printable(warning)}\n`),
    tests ? renderTests(tests) : "",
    journeys ? renderJourneys(journeys, style, MOST_ROWS) : "",
  ].join("");
}

/** Without a usable registry, the tests are still worth printing. */
function registryFor(question: Question): { registry?: Registry; problem?: string } {
  try {
    return { registry: loadRegistry(question.repository) };
  } catch (error) {
    const isAbsent = error instanceof NoRegistry;
    logAnswer(question, isAbsent ? { status: "NO_REGISTRY" } : { status: "ERROR", error: messageOf(error) });
    return isAbsent ? {} : { problem: messageOf(error) };
  }
}

function renderTests(report: Report): string {
  const causes =
    report.verdict === "run_all" ? report.reasons.map(({ message }) => message) : report.tests.map(({ file }) => file);
  const rows = unique(causes);
  const more = rows.length > MOST_ROWS ? [`and ${rows.length - MOST_ROWS} more`] : [];
  const lines = [...rows.slice(0, MOST_ROWS), ...more].map((row) => `  ${printable(row)}\n`);
  return `${summaryLine(report)}\n${lines.join("")}`;
}
