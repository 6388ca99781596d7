import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { textOf } from "../../base/files";
import { decodeText } from "../../base/text";
import { type Program, programsOf } from "./programs";
import { nearestWith } from "./scripts";
import type { Dialect } from "./shell";
import { toolStartedBy } from "./tools";

/** The command that a coding agent is about to run: https://code.claude.com/docs/en/hooks */
export interface ToolCall {
  command: string;
  cwd: string;
  dialect: Dialect;
}

/** Reads the hook's input. Anything that is not a shell command is none of the guard's business. */
export function readToolCall(fallbackCwd = "."): ToolCall | undefined {
  try {
    const { tool_name: tool = "Bash", tool_input: input, cwd } = JSON.parse(decodeText(readFileSync(0)));
    if ((tool !== "Bash" && tool !== "PowerShell") || typeof input.command !== "string") return undefined;
    const dialect = tool === "Bash" ? "posix" : "powershell";
    return { command: input.command, cwd: resolve(fallbackCwd, cwd ?? "."), dialect };
  } catch {
    return undefined;
  }
}

/** The programs of a command that may run tests. Telling takes no git process and no index. */
export function findGuardedRuns({ command, cwd, dialect }: ToolCall): Program[] {
  try {
    const programs = programsOf(command, cwd, dialect);
    const configured = programs.length > 0 ? configuredCommands(programs.at(-1)!.folder) : [];
    return programs.filter(
      ({ words }) => toolStartedBy(words) || configured.some((each) => argumentsAfter(each, words)),
    );
  } catch {
    return [];
  }
}

/** What follows a suite's `command` in these words, if they start with it. */
export function argumentsAfter(command: string[], words: string[]): string[] | undefined {
  const start = command.includes("{files}") ? command.slice(0, command.indexOf("{files}")) : command;
  const matches = start.length > 0 && start.every((word, index) => words[index] === word);
  return matches ? words.slice(start.length) : undefined;
}

/** The `command` and `full-command` lists in the config, found by pattern to spare loading the TOML parser. */
function configuredCommands(folder: string): string[][] {
  const root = nearestWith(folder, ".git");
  if (root === undefined) return [];
  const text = ["whichtests.toml", "pyproject.toml", "package.json"].map((name) => textOf(join(root, name))).join("\n");
  return [...text.matchAll(/command"?\s*[=:]\s*\[([^\]]*)\]/g)].map(([, list]) =>
    [...list!.matchAll(/"([^"]*)"|'([^']*)'/g)].map(([, double, single]) => double ?? single!),
  );
}
