import { unique, uniqueBy } from "../../base/collections";
import { folderOf, isWithin, joinPath } from "../../base/paths";
import { filesTagged } from "../../graph/facts";
import type { Project } from "../../graph/project";
import { sectionAt } from "../../languages/javascript/resolve/configs";
import { packageAt, workspaceMembers } from "../../languages/javascript/resolve/packages";
import { aliasesAround } from "./aliases";
import { compilationsIn } from "./compiled";
import { splitFlags } from "./flags";
import { excluding, isInGroup } from "./groups";
import { modulesNamed } from "./modules";
import { type Candidate, distinct, isSideScript, sharedOut } from "./overlaps";
import { FIXTURE_FOLDER, FIXTURES, isDecoy, packageFolders } from "./packages";
import { type Command, commandsAt, withoutLauncher } from "./scripts";
import { brokenManifest, type Found, toSuite } from "./suite";
import { type Invocation, preloadsOf, type Reading, type Tool } from "./tool";
import { borrowedFromScript, unreadScript, wrappedWords } from "./unread-scripts";
import { allExpanded } from "./variables";
import { asInWorkspace } from "./workspace";

/** A package whose scripts start one of these has no use for another that it merely depends on. */
const UNIT_RUNNER = /(^|[ /])(vitest|jest|mocha|ava|tap|--test|(bun|deno) test)( |$)/;

/** The suites of one runner: from scripts first, then from configs, dependencies and test files that those leave over. */
export function detectSuites(project: Project, tool: Tool): Found[] {
  const folders = packageFolders(project);
  const kept = sharedOut(
    project,
    folders.flatMap((folder) => scripted(project, tool, folder)),
  );
  const offer = (candidate: Candidate): void => {
    const taken = new Set(kept.flatMap(({ files }) => files));
    if (candidate.files.every((path) => taken.has(path))) return;
    // The first suite of a folder has the plain name, which is due to that of `test`.
    const { root } = candidate.invocation;
    const place = isHiddenIn(root) ? kept.findIndex(({ invocation }) => invocation.root === root) : -1;
    kept.splice(place < 0 ? kept.length : place, 0, candidate);
  };
  const isRead = (config: string): boolean => kept.some(({ reading }) => reading.configs.includes(config));
  const isHiddenIn = (root: string): boolean =>
    unreadScript(project, tool, root) !== undefined &&
    !kept.some(({ invocation, command }) => invocation.root === root && command?.script === "test");
  const configs = (tool.configNames ?? []).flatMap((name) => project.named(name));
  for (const config of configs.sort((one, other) => one.split("/").length - other.split("/").length)) {
    const root = folderOf(config);
    if (project.realPath(config) !== config || isDecoy(project, root)) continue;
    // Another script may run a part of what the config finds, where `test` hides that it runs all of it.
    if (isRead(config) && !isHiddenIn(root)) continue;
    if (!kept.some((each) => each.invocation.root === root && !each.command)) offer(unscripted(project, tool, root));
  }
  const unitScripts = (root: string): string[] =>
    commandsAt(project, root).flatMap(({ script, words }) => (UNIT_RUNNER.test(words.join(" ")) ? script : []));
  const isFree = (root: string): boolean =>
    !kept.some(({ invocation }) => invocation.root === root) && unitScripts(root).length === 0;
  for (const root of folders.toReversed()) {
    const { dependency } = tool;
    if (dependency === undefined || !isFree(root)) continue;
    const isWanted =
      packageAt(project, root)?.dependencies.includes(dependency) ||
      sectionAt(project, root, dependency) ||
      brokenManifest(project, root)?.includes(`"${dependency}`);
    if (!isWanted || isServedFromAbove(kept, root)) continue;
    const candidate = unscripted(project, tool, root);
    const members = sectionAt(project, root, dependency) ? [] : workspaceMembers(project, root);
    const served = members.filter((member) => unitScripts(member).includes("test"));
    if (candidate.files.some((path) => !served.some((member) => isWithin(path, member)))) offer(candidate);
  }
  for (const root of taggedRoots(project, tool, kept)) offer(tagged(project, tool, root, folders));
  return kept.map((candidate) => toSuite(project, tool, candidate, kept));
}

/**
 * The suite that the user asks for in a folder. Its `command` may name another config, and its `env` modules to load.
 * Those add to what the script says, since `run` may hand that command the script's files.
 */
export function configureSuite(project: Project, tool: Tool, root: string): Found {
  const started = distinct(scripted(project, tool, root)).find(({ invocation }) => invocation.root === root);
  const usual = started ?? unscripted(project, tool, root);
  const given = project.settings.suites.filter(
    (suite) => suite.runner === tool.id && suite.root === root && (suite.command || suite.env),
  );
  const readings = [usual.reading].concat(
    given.map(({ command = [], env = {} }) => {
      const own = invocationOf(project, tool, { words: withoutLauncher(command), folder: root, env });
      const invocation = own ?? { ...usual.invocation, env: { ...usual.invocation.env, ...env } };
      const { targets } = invocation.targets.length > 0 ? invocation : usual.invocation;
      return candidateOf(project, tool, { ...invocation, targets }, usual.command).reading;
    }),
  );
  const reading = {
    ...usual.reading,
    configs: readings.flatMap(({ configs }) => configs),
    appConfigs: readings.flatMap(({ appConfigs = [] }) => appConfigs),
    inputs: readings.flatMap(({ inputs = [] }) => inputs),
    groups: readings.flatMap(({ groups }) => groups),
    aliases: readings.flatMap(({ aliases = [] }) => aliases),
    checksTypes: readings.some(({ checksTypes }) => checksTypes),
  };
  return toSuite(project, tool, { ...usual, reading }, []);
}

function scripted(project: Project, tool: Tool, folder: string): Candidate[] {
  const commands = commandsAt(project, folder);
  const candidates = [...commands, ...(tool.adopt?.(project, commands) ?? [])].flatMap((written) => {
    if (!tool.recognise(written.words) && written.script !== "test") return [];
    const own = asInWorkspace(project, folder, written);
    const words = tool.recognise(own.words) ? own.words : wrappedWords(project, tool, own);
    if (!words) return [];
    const command = { ...own, words };
    const hiddenBy = words === own.words ? undefined : own.words.join(" ");
    return [{ ...candidateOf(project, tool, invocationOf(project, tool, command)!, command), hiddenBy }];
  });
  const main = candidates.filter(({ command }) => !isSideScript(command!));
  const isKept = keepsTestsOut(candidates);
  return withRest(project, tool, main.length > 0 ? main : candidates).map((candidate) => {
    const { invocation, reading } = candidate;
    if (!invocation.filters?.length) return candidate;
    const filters = isKept ? invocation.filters : [];
    return { ...candidate, invocation: { ...invocation, filters }, reading: { ...reading, scriptFilters: true } };
  });
}

/** The files that a flag such as `--testPathPatterns` leaves out are still tests of the suite. */
function withRest(project: Project, tool: Tool, candidates: Candidate[]): Candidate[] {
  const targeted = candidates.filter(({ invocation }) => invocation.plainTargets);
  const rests = uniqueBy(targeted, ({ reading }) => reading.configs.join()).map(
    ({ invocation, command, hiddenBy }) => ({
      ...candidateOf(project, tool, { ...invocation, targets: invocation.plainTargets! }, { ...command! }),
      hiddenBy,
      isRest: true,
    }),
  );
  return [...candidates, ...rests];
}

/** Whether `test` and every other script leave the same tests out by name, as with `--grep @live --invert`. */
function keepsTestsOut(candidates: Candidate[]): boolean {
  const filters = candidates.map(({ invocation }) => invocation.filters?.flatMap(({ words }) => words).join(" ") ?? "");
  return (
    candidates.some(({ command }) => command!.script === "test") &&
    unique(filters).length === 1 &&
    /(^| )(-i|--invert)( |$)|\(\?!/.test(filters[0]!)
  );
}

function invocationOf(
  project: Project,
  tool: Tool,
  { words, folder: root, env }: Pick<Command, "words" | "folder" | "env">,
): Invocation | undefined {
  const [program, args] = tool.recognise(words) ?? [];
  if (!program || !args) return undefined;
  const namesPath = (word: string): boolean =>
    word.includes("*") || project.exists(joinPath(root, word)) || project.under(joinPath(root, word)).length > 0;
  const { flags, targets } = splitFlags(args.map(tool.flags.respell ?? String), tool.flags, namesPath);
  const patterns = flags.flatMap(({ name, values }) => (tool.flags.targeting?.test(name) ? values : []));
  const wanted = flags.filter(({ name }) => !tool.flags.dropped.test(name) && !tool.flags.naming.test(name));
  const filters = flags.filter(({ name }) => tool.flags.naming.test(name));
  return {
    root,
    program: program.filter((word) => !/^--inspect(-brk|-wait)?(=|$)/.test(word)),
    flags: wanted,
    filters,
    targets: [...targets, ...patterns],
    ...(patterns.length > 0 && { plainTargets: targets }),
    env: allExpanded(env),
    isScripted: true,
  };
}

function unscripted(project: Project, tool: Tool, root: string): Candidate {
  const { flags, env } = borrowedFromScript(project, tool, root);
  return candidateOf(project, tool, { root, program: tool.program, flags, targets: [], env, isScripted: false });
}

/**
 * A package whose script cannot be read, or that has none, has a suite of the test files that import the runner.
 *
 *     "test": "node scripts/run-tests.js"
 */
function tagged(project: Project, tool: Tool, root: string, folders: string[]): Candidate {
  const { invocation, reading } = unscripted(project, tool, root);
  const nested = folders.filter((folder) => folder !== root && isWithin(folder, root));
  const globs = [...excluding(root, [FIXTURES]), ...excluding("", nested)];
  const groups = reading.groups.map((group) => ({
    ...group,
    exclude: { globs: [...(group.exclude.globs ?? []), ...globs] },
    tag: tool.tag,
  }));
  const narrowed = { ...reading, groups };
  return { invocation: { ...invocation, targets: ["."] }, reading: narrowed, files: filesOf(project, narrowed) };
}

function taggedRoots(project: Project, tool: Tool, kept: Candidate[]): string[] {
  if (tool.tag === undefined) return [];
  const folders = packageFolders(project);
  const roots = filesTagged(project, tool.tag)
    .filter((path) => !FIXTURE_FOLDER.test(folderOf(path)))
    .map((path) => folders.findLast((folder) => isWithin(path, folder)) ?? "");
  return unique(roots).filter((root) => !kept.some(({ invocation }) => invocation.root === root));
}

function isServedFromAbove(kept: Candidate[], root: string): boolean {
  return kept.some(
    ({ invocation, files }) => isWithin(root, invocation.root) && files.some((path) => isWithin(path, root)),
  );
}

function candidateOf(project: Project, tool: Tool, invocation: Invocation, command?: Command): Candidate {
  const readAs = (given: Invocation): Candidate => {
    const read = tool.read(project, given);
    const { compiled } = given;
    // A runner's own flags may mean something else, so those are left to it.
    const preloads = modulesNamed(project, given.root, preloadsOf({ ...given, flags: [] }));
    const groups = read.groups.map((group) => ({
      ...group,
      setup: unique([...group.setup, ...preloads]),
      ...(compiled && { compiled }),
    }));
    const reading = { ...read, groups, aliases: [...(read.aliases ?? []), ...aliasesAround(project, given)] };
    return { invocation: given, reading, command, files: filesOf(project, reading) };
  };
  const written = readAs(invocation);
  if (written.files.length > 0 || !command) return written;
  const built = compilationsIn(project, invocation.root).map((compiled) => readAs({ ...invocation, compiled }));
  return built.find(({ files }) => files.length > 0) ?? written;
}

function filesOf(project: Project, { groups }: Reading): string[] {
  return project.under("").filter((path) => groups.some((group) => isInGroup(project, group, path)));
}
