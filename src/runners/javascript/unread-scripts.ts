/** `test` scripts that start their tests in some other way than by the runner's own command. */
import { joinPath } from "../../base/paths";
import type { Project } from "../../graph/project";
import { splitFlags } from "./flags";
import { hasMarker } from "./marked";
import { type Command, commandsAt } from "./scripts";
import { isCheck, isRunner, startsScripts } from "./steps";
import type { Invocation, Tool } from "./tool";

function testCommands(project: Project, root: string): Command[] {
  return commandsAt(project, root).filter(({ script, folder }) => script === "test" && folder === root);
}

function flagsWithin(project: Project, tool: Tool, { words, folder }: Command): string[] | undefined {
  return tool.flagsWithin?.(words, (word) => hasMarker(project, joinPath(folder, word), tool.tag!));
}

/** What such a script gives to the tests: `TZ=UTC node --conditions development test.js`. */
export function borrowedFromScript(project: Project, tool: Tool, root: string): Pick<Invocation, "flags" | "env"> {
  const command = testCommands(project, root).find((each) => flagsWithin(project, tool, each));
  if (!command) return { flags: [], env: {} };
  const { flags } = splitFlags(flagsWithin(project, tool, command)!, tool.flags, () => true);
  return {
    flags: flags.filter(({ name }) => !tool.flags.dropped.test(name) && !tool.flags.naming.test(name)),
    env: command.env,
  };
}

/** The command that hides the runner, if the script shows none: `kcd-scripts test`. */
export function unreadScript(project: Project, tool: Tool, root: string): string | undefined {
  const commands = testCommands(project, root);
  if (commands.some((each) => isRunner(each.words) || flagsWithin(project, tool, each))) return undefined;
  return commands
    .findLast(({ words }) => !isCheck(words, true) && !startsScripts(words) && words[0] !== "exit")
    ?.words.join(" ");
}
