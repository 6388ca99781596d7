/** What a package's tests are given by the workspace around it. */
import { objectIn } from "../../base/objects";
import { foldersAbove, joinPath } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { stringsIn } from "../../languages/javascript/resolve/json";
import { jsonAt, manifestAt, packageAt, workspaceMembers } from "../../languages/javascript/resolve/packages";
import { localDependencies } from "./packages";
import { type Command, commandsAt } from "./scripts";
import { BUILD_SCRIPT, isCheckScript, isRunner, type Step } from "./steps";
import { referenceTo } from "./variables";

/**
 * A command as the workspace's script and `.npmrc` have it started.
 *
 *     TZ=UTC npm test --workspaces -- --globals
 */
export function asInWorkspace(project: Project, folder: string, command: Command): Command {
  const roots = workspacesOf(project, folder);
  const own = fanOutOf(project, roots, command.script);
  const [NODE_OPTIONS] = [folder, ...roots].flatMap((each) => nodeOptionsAt(project, each) ?? []);
  const isLast = commandsAt(project, folder).findLast(({ script }) => script === command.script) === command;
  const args = isLast && own ? argumentsForAll(own.words) : [];
  const inherited = (own ?? fanOutOf(project, roots, "test"))?.env;
  return {
    ...command,
    words: [...command.words, ...args],
    env: { ...inherited, ...(NODE_OPTIONS && { NODE_OPTIONS }), ...command.env },
  };
}

/** Tests import other packages by what is built of them, so what the workspace builds before a script comes first. */
export function stepsAround(project: Project, folder: string, script: string): Step[] {
  const roots = workspacesOf(project, folder);
  return [
    ...(fanOutOf(project, roots, script)?.steps ?? []),
    ...roots.flatMap((root) =>
      [...turboTasks(project, root, folder, script), ...nxTasks(project, root, folder, script)]
        .filter(({ task }) => BUILD_SCRIPT.test(task) || (!isCheckScript(task) && isScriptIn(project, root, task)))
        .map(({ task, words }): Step => ({ words, folder: root, env: {}, builds: BUILD_SCRIPT.test(task) })),
    ),
  ].map((step) => ({ ...step, isShared: true }));
}

/** A task that no package has only puts others in order. */
function isScriptIn(project: Project, root: string, task: string): boolean {
  return workspaceMembers(project, root).some((each) => task in objectIn(manifestAt(project, each)?.scripts));
}

/** After another program's `--`, as in `dotenv -- turbo test`, comes a command. */
function argumentsForAll(words: string[]): string[] {
  const end = words.indexOf("--");
  const isForAll = words[0] === "npm" && words.slice(0, end).some((word) => /^(-ws|--workspaces)$/.test(word));
  return end > 0 && isForAll ? words.slice(end + 1) : [];
}

function workspacesOf(project: Project, folder: string): string[] {
  return foldersAbove(folder).filter((root) => workspaceMembers(project, root).includes(folder));
}

/** The command of a workspace that starts a script in its packages. */
function fanOutOf(project: Project, roots: string[], name: string): Command | undefined {
  const commands = roots
    .flatMap((root) => commandsAt(project, root))
    .filter(({ words }) => words.some((word) => word.split("=").at(-1) === name) && !isRunner(words));
  return commands.find(({ script }) => script === "test") ?? commands.find(({ script }) => script === name);
}

/** https://docs.npmjs.com/cli/using-npm/config#node-options */
const nodeOptionsAt = defineQuery("npm node options", (project, folder: string): string | undefined => {
  const [, , value] =
    /^[ \t]*node-options[ \t]*=[ \t]*(["']?)(.*?)\1[ \t]*$/m.exec(project.text(joinPath(folder, ".npmrc")) ?? "") ?? [];
  return value?.replace(/\$\{(\w+)\??\}/g, (_, name: string) => referenceTo(name));
});

/** What a task runner is told to do before the tests, and the command for just that. */
interface Task {
  task: string;
  words: string[];
}

/** https://turborepo.com/docs/reference/configuration#dependson */
function turboTasks(project: Project, root: string, folder: string, script: string): Task[] {
  const name = packageAt(project, folder)?.name;
  if (!name || !packageAt(project, root)?.dependencies.includes("turbo")) return [];
  const tasksIn = (home: string): Record<string, unknown> => {
    const config = jsonAt(project, joinPath(home, "turbo.json")) ?? jsonAt(project, joinPath(home, "turbo.jsonc"));
    return objectIn(config?.tasks ?? config?.pipeline);
  };
  const shared = needsOf(tasksIn(root)[`${name}#${script}`] ?? tasksIn(root)[script]);
  const own = needsOf(tasksIn(folder)[script]);
  const needs = own === undefined || own.includes("$TURBO_EXTENDS$") ? [...(shared ?? []), ...(own ?? [])] : own;
  return needs.flatMap((need) => {
    const task = need.replace(/^\^|^.*#/, "");
    if (!/^\^?[\w@/]/.test(need) || (need.startsWith("^") && localDependencies(project, folder).length === 0))
      return [];
    const args = need.includes("#") ? [need] : [task, `--filter=${name}${need.startsWith("^") ? "^..." : ""}`];
    return { task, words: ["turbo", "run", ...args] };
  });
}

/** https://nx.dev/reference/project-configuration#dependson */
function nxTasks(project: Project, root: string, folder: string, script: string): Task[] {
  if (!packageAt(project, root)?.dependencies.includes("nx")) return [];
  const settingsIn = (home: string): Record<string, unknown> =>
    jsonAt(project, joinPath(home, "project.json")) ?? objectIn(manifestAt(project, home)?.nx);
  const defaults = objectIn(jsonAt(project, joinPath(root, "nx.json"))?.targetDefaults);
  const needs = needsOf(objectIn(settingsIn(folder).targets)[script]) ?? needsOf(defaults[script]) ?? [];
  return needs.flatMap((need) => {
    const task = need.replace(/^\^/, "");
    const names = (need === task ? [folder] : localDependencies(project, folder)).flatMap((each) =>
      stringsIn(settingsIn(each).name ?? packageAt(project, each)?.name),
    );
    return names.length > 0
      ? { task, words: ["nx", "run-many", `--target=${task}`, `--projects=${names.join()}`] }
      : [];
  });
}

/** Nx also spells `^build` as `{ "target": "build", "dependencies": true }`. */
function needsOf(task: unknown): string[] | undefined {
  const { dependsOn } = objectIn(task);
  if (dependsOn === undefined) return undefined;
  return [dependsOn].flat().flatMap((need) => {
    const { target = need, dependencies, projects = "self" } = objectIn(need);
    return stringsIn(target).map((name) => (dependencies || projects !== "self" ? `^${name}` : name));
  });
}
