/** What a package's tests are given by the workspace around it. */
import { objectIn } from "../../base/objects";
import { foldersAbove, joinPath } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { stringsIn } from "../../languages/javascript/resolve/json";
import { jsonAt, packageAt, workspaceMembers } from "../../languages/javascript/resolve/packages";
import { localDependencies } from "./packages";
import { type Command, commandsAt } from "./scripts";
import { BUILD_SCRIPT, isRunner, type Step } from "./steps";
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
      [...turboBuilds(project, root, folder, script), ...nxBuilds(project, root, folder, script)].map(
        (words): Step => ({ words, folder: root, env: {}, builds: true }),
      ),
    ),
  ].map((step) => ({ ...step, isShared: true }));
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

/** https://turborepo.com/docs/reference/configuration#dependson */
function turboBuilds(project: Project, root: string, folder: string, script: string): string[][] {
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
    if (!BUILD_SCRIPT.test(task) || (need.startsWith("^") && localDependencies(project, folder).length === 0))
      return [];
    if (need.includes("#")) return /^[\w@/]/.test(need) ? [["turbo", "run", need]] : [];
    return [["turbo", "run", task, `--filter=${name}${need.startsWith("^") ? "^..." : ""}`]];
  });
}

/** https://nx.dev/reference/project-configuration#dependson */
function nxBuilds(project: Project, root: string, folder: string, script: string): string[][] {
  if (!packageAt(project, root)?.dependencies.includes("nx")) return [];
  const settingsIn = (home: string): Record<string, unknown> =>
    jsonAt(project, joinPath(home, "project.json")) ?? objectIn(jsonAt(project, joinPath(home, "package.json"))?.nx);
  const defaults = objectIn(jsonAt(project, joinPath(root, "nx.json"))?.targetDefaults);
  const needs = needsOf(objectIn(settingsIn(folder).targets)[script]) ?? needsOf(defaults[script]) ?? [];
  return needs.flatMap((need) => {
    const task = need.replace(/^\^/, "");
    const names = (need === task ? [folder] : localDependencies(project, folder)).flatMap((each) =>
      stringsIn(settingsIn(each).name ?? packageAt(project, each)?.name),
    );
    return BUILD_SCRIPT.test(task) && names.length > 0
      ? [["nx", "run-many", `--target=${task}`, `--projects=${names.join()}`]]
      : [];
  });
}

function needsOf(task: unknown): string[] | undefined {
  const { dependsOn } = objectIn(task);
  return dependsOn === undefined ? undefined : stringsIn(dependsOn);
}
