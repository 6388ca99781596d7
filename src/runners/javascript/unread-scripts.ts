/** `test` scripts that start their tests in some other way than by the runner's own command. */
import { unique } from "../../base/collections";
import { joinPath, relativeTo } from "../../base/paths";
import type { Project } from "../../graph/project";
import { isTooling } from "../../languages/javascript/markers";
import { packageAt, workspaceMembers } from "../../languages/javascript/resolve/packages";
import { splitFlags } from "./flags";
import { hasMarker } from "./marked";
import { type Command, commandsAt } from "./scripts";
import { splitCommands } from "./shell-lines";
import { isCheck, isRunner, startsScripts } from "./steps";
import type { Invocation, Tool } from "./tool";

/** What is left of `pnpm -r test` or `yarn workspaces foreach` without the package manager, and npm's placeholder. */
const STARTS_NOTHING = /^(test(:.*)?|run|workspaces?|recursive|exit|@.*)$/;

const SET_UP = /^([\w-]+\/){0,2}(setup\W?(tests?|env|jest|vitest)|(tests?|jest|vitest)[\W_]?setup)\.[cm]?[jt]sx?$/i;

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

/**
 * The runner's own words in a command of the `test` script that leaves it to an unknown program to start them. A
 * workspace's script may start them in any of its packages.
 *
 *     firebase emulators:exec "jest --config e2e.json"
 *     time mocha
 */
export function wrappedWords(project: Project, tool: Tool, { script, words, folder }: Command): string[] | undefined {
  if (script !== "test" || tool.dependency === undefined || words[0] === "echo") return undefined;
  if (!packageAt(project, folder)?.dependencies.includes(tool.dependency)) return undefined;
  if (workspaceMembers(project, folder).length > 0 || isTooling(words[0]!)) return undefined;
  return words
    .flatMap((word, place) => (word.includes(" ") ? splitCommands(word) : [words.slice(place)]))
    .flatMap((inner) => inner.map((_, place) => inner.slice(place)))
    .find((inner) => tool.recognise(inner)?.[0].length === tool.program.length);
}

/** The modules that a wrapper with a config of its own may load first. */
export function setupFilesIn(project: Project, root: string): string[] {
  return project.under(root).filter((path) => SET_UP.test(relativeTo(root, path)));
}

/** The command that hides the runner, if the script shows none: `kcd-scripts test`. */
export function unreadScript(project: Project, tool: Tool, root: string): string | undefined {
  const commands = testCommands(project, root);
  if (lenderOf(project, tool, root) || commands.some(({ words }) => isRunner(words))) return undefined;
  const mayHide = ({ words }: Command): boolean =>
    !isCheck(words, true) && !startsScripts(words) && !STARTS_NOTHING.test(words[0]!);
  return commands.findLast(mayHide)?.words.join(" ");
}
