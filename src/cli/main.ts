import { version } from "../../package.json";
import { nearest } from "../base/text";
import { messageOf, UserError } from "../base/user-error";
import { adopt } from "../git/command";
import type { Started } from "../git/start";
import type { ToolCall } from "../integrations/guard/tool-call";
import { printable } from "../report/style";
import { Arguments, type Command } from "./command";
import { helpFor, overview } from "./help";
import { note, print } from "./output";
import { select } from "./select";

export { withDefaultFlags } from "../base/v8-flags";
export { hasIndexedMany } from "./start/tuning";

/** The other commands' code is read only when it is used. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  select: async () => select,
  run: async () => (await import("./run")).run,
  changes: async () => (await import("./changes")).changes,
  why: async () => (await import("./why")).why,
  impact: async () => (await import("./impact")).impact,
  doctor: async () => (await import("./doctor")).doctor,
  audit: async () => (await import("./audit")).audit,
  journeys: async () => (await import("./journeys")).journeys,
  hooks: async () => (await import("./hooks")).hooks,
  guard: async () => (await import("./guard")).guard,
  "changed-symbols": async () => (await import("./gerenuk")).changedSymbols,
  "impacted-tests": async () => (await import("./gerenuk")).impactedTests,
  "affected-tests": async () => (await import("./affected-tests")).affectedTests,
  "find-for-changes": async () => (await import("./find-for-changes")).findForChanges,
  mcp: async () => (await import("./mcp")).mcp,
};

const NO_ANSWER = 2;

async function dispatch(argv: string[]): Promise<number> {
  let at = 0;
  while (argv[at] === "-C" || argv[at] === "--directory") at += 2;
  const word = argv[at];
  if (word === "--version" || word === "-V") {
    print(`${version}\n`);
    return 0;
  }
  if (word === "help" && argv[at + 1]) return dispatch([argv[at + 1]!, "--help"]);
  if (word === "help" || word === "--help" || word === "-h") {
    print(overview(await Promise.all(Object.values(COMMANDS).map((load) => load()))));
    return 0;
  }
  const isNamed = word !== undefined && !word.startsWith("-");
  const name = isNamed ? word : "select";
  if (!Object.hasOwn(COMMANDS, name)) {
    const meant = nearest(name, Object.keys(COMMANDS));
    const remedy = "A branch goes after --base, and a path after --files. See `whichtests --help`.";
    throw new UserError(`unknown command "${name}". ${meant ? `Did you mean "${meant}"?` : remedy}`);
  }
  const command = await COMMANDS[name]!();
  try {
    const args = new Arguments(command, isNamed ? argv.toSpliced(at, 1) : argv);
    if (!args.has("help")) return await command.run(args);
  } catch (error) {
    explain(error);
    return command.errorCode ?? NO_ANSWER;
  }
  print(helpFor(command));
  return 0;
}

function explain(error: unknown): void {
  if (process.env.WHICHTESTS_DEBUG && !(error instanceof UserError)) throw error;
  const remedy =
    error instanceof UserError ? "" : ". Run all tests for now; WHICHTESTS_DEBUG=1 shows the details for a bug report.";
  note(`whichtests: ${printable(messageOf(error))}${remedy}`);
}

export async function start(argv: string[], started: Started[]): Promise<void> {
  adopt(started);
  try {
    process.exitCode = await dispatch(argv);
  } catch (error) {
    explain(error);
    process.exitCode = NO_ANSWER;
  }
}

/** For a hook input that the entry point has already read. */
export async function guard(call: ToolCall): Promise<void> {
  await (await import("./guard")).answer(call);
}
