/** Makes a suite of a way to start a runner: how it is started, and which files it depends on. */
import { unique } from "../../base/collections";
import { joinPath } from "../../base/paths";
import { faultyJsonLine } from "../../base/syntax-fault";
import { traitsOf } from "../../graph/facts";
import type { FoundSuite } from "../../graph/plugins";
import type { Project } from "../../graph/project";
import { packageAt } from "../../languages/javascript/resolve/packages";
import { withSupport } from "./configs";
import type { Flag } from "./flags";
import { commandsOfStep, inputsOf, programOf } from "./modules";
import type { Candidate } from "./overlaps";
import { type Command, commandsAt } from "./scripts";
import type { JavaScriptSettings, Start, Starts } from "./settings";
import { isRunner, type Step } from "./steps";
import type { Tool } from "./tool";
import { setupFilesIn, unreadScript } from "./unread-scripts";
import { stepsAround } from "./workspace";

export type Found = FoundSuite<JavaScriptSettings>;

function startsOf(project: Project, candidate: Candidate): Starts {
  const { command, invocation, repeats = [] } = candidate;
  const start = startOf(candidate);
  const shared = command ? stepsAround(project, invocation.root, command.script) : [];
  return { start: { ...start, steps: [...shared, ...start.steps] }, repeats: repeats.map(startOf) };
}

function startOf({ invocation: { program, flags, filters = [], targets, env: borrowed }, command }: Candidate): Start {
  const { env = borrowed, steps = [] } = command ?? {};
  const wordsOf = (given: Flag[]): string[] => given.flatMap(({ words }) => words);
  return { program, flags: wordsOf(flags), filters: wordsOf(filters), targets, env, steps };
}

export function toSuite(project: Project, tool: Tool, candidate: Candidate, all: Candidate[]): Found {
  const { invocation, command } = candidate;
  const { root } = invocation;
  const { configs, appConfigs = [], inputs = [], ...read } = candidate.reading;
  const { start, repeats } = startsOf(project, candidate);
  const parts = (candidate.parts ?? []).map((part) => ({ ...startsOf(project, part), groups: part.reading.groups }));
  read.groups = [...read.groups, ...parts.flatMap(({ groups }) => groups)];
  const given = [candidate, ...(candidate.parts ?? [])].flatMap((each) => filesOfScript(project, each));
  const problem = problemIn(project, root, configs);
  const hiddenBy = command?.script === "test" ? candidate.hiddenBy : unreadScript(project, tool, root);
  const unseen = hiddenBy !== undefined && !command ? setupFilesIn(project, root) : [];
  read.groups = read.groups.map((group) => ({ ...group, setup: unique([...group.setup, ...unseen]) }));
  const isFirst = (all.find((other) => other.invocation.root === root) ?? candidate) === candidate;
  return {
    ...(!isFirst && command && { id: [tool.id, root, command.listedAs ?? command.script].filter(Boolean).join(":") }),
    root,
    ...withSupport(project, root, [...configs, ...appConfigs], [...inputs, ...given]),
    settings: { aliases: [], checksTypes: false, typecheck: [], ...read, start, repeats, parts, hiddenBy },
    ...(problem && { problem }),
  };
}

/** What the script's commands are given, and the project's own programs that build for the tests or hide their runner. */
function filesOfScript(project: Project, candidate: Candidate): string[] {
  const { command, invocation, files } = candidate;
  const { steps } = startsOf(project, candidate).start;
  const commandsOf = (given: Step[]): Pick<Command, "words" | "folder">[] =>
    given.flatMap((step) => commandsOfStep(project, step));
  const programs = command
    ? commandsOf(steps.filter(({ builds }) => builds))
    : commandsAt(project, invocation.root).filter(({ script, words }) => script === "test" && !isRunner(words));
  return [
    ...programs.flatMap((each) => programOf(project, each)),
    ...[...commandsOf(steps), ...(command ? [command] : [])].flatMap((each) => inputsOf(project, each)),
  ].filter((path) => !files.includes(path));
}

function problemIn(project: Project, root: string, configs: string[]): Found["problem"] {
  const broken = configs.find((path) => traitsOf(project, path)?.problem);
  if (broken !== undefined) return { ...traitsOf(project, broken)!.problem!, file: broken };
  const manifest = brokenManifest(project, root);
  if (manifest === undefined) return undefined;
  return { file: joinPath(root, "package.json"), line: faultyJsonLine(manifest), message: "it is not a JSON object" };
}

/** The text of a `package.json` that does not parse, as in a merge conflict. Its suite must not vanish with its scripts. */
export function brokenManifest(project: Project, folder: string): string | undefined {
  return packageAt(project, folder) ? undefined : project.text(joinPath(folder, "package.json"));
}
