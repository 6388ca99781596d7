/** `test` scripts that start their tests in some other way than by the runner's own command. */
import { unique } from "../../base/collections";
import { joinPath } from "../../base/paths";
import type { Project } from "../../graph/project";
import { splitFlags } from "./flags";
import { hasMarker } from "./marked";
import { type Command, commandsAt } from "./scripts";
import { isCheck, isRunner, startsScripts } from "./steps";
import type { Invocation, Tool } from "./tool";

/** What is left of `pnpm -r test` or `yarn workspaces foreach` without the package manager, and npm's placeholder. */
const STARTS_NOTHING = /^(test(:.*)?|run|workspaces?|recursive|exit|@.*)$/;

function testCommands(project: Project, root: string): Command[] {
  return commandsAt(project, root).filter(({ script, folder }) => script === "test" && folder === root);
}

function flagsWithin(project: Project, tool: Tool, { words, folder }: Command): string[] | undefined {
  return tool.flagsWithin?.(words, isTestIn(project, tool, folder));
}

function isTestIn(project: Project, tool: Tool, folder: string): (word: string) => boolean {
  return (word) => hasMarker(project, joinPath(folder, word), tool.tag!);
}

/** The command that stands for the script, if all that start tests give them the same. */
function lenderOf(project: Project, tool: Tool, root: string): Command | undefined {
  const commands = testCommands(project, root).filter(
    (each) => tool.flagsWithin && (flagsWithin(project, tool, each) || each.words.some(isTestIn(project, tool, root))),
  );
  const ways = commands.map((each) => JSON.stringify([flagsWithin(project, tool, each), each.env]));
  return unique(ways).length === 1 && flagsWithin(project, tool, commands[0]!) ? commands[0] : undefined;
}

/** What such a script gives to the tests: `TZ=UTC node --conditions development test.js`. */
export function borrowedFromScript(project: Project, tool: Tool, root: string): Pick<Invocation, "flags" | "env"> {
  const command = lenderOf(project, tool, root);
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
  if (lenderOf(project, tool, root) || commands.some(({ words }) => isRunner(words))) return undefined;
  const mayHide = ({ words }: Command): boolean =>
    !isCheck(words, true) && !startsScripts(words) && !STARTS_NOTHING.test(words[0]!);
  return commands.findLast(mayHide)?.words.join(" ");
}
