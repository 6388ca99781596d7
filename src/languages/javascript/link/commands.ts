/** What the words of a command start: installed commands, the scripts of manifests, and modules by their paths. */
import { folderOf, joinPath, nameOf } from "../../../base/paths";
import { ANY_SCRIPT, commandKey, HOLE, ROOT, runKey } from "../../../graph/keys";
import { type Fragment, HEARSAY } from "../../../graph/model";
import { defineQuery, type Project } from "../../../graph/project";
import { isJavaScript } from "../files";
import { stringEntriesIn } from "../resolve/json";
import { manifestAt } from "../resolve/packages";
import { resolveImport } from "../resolve/resolve";
import { packageRoot, specifierOf } from "./patterns";

/** Reached by starting a program that runs a manifest's scripts. */
const PACKAGE_MANAGER = "javascript package manager";
const MANAGERS = ["npm", "pnpm", "yarn", "bun", "turbo", "lerna", "nx"];
const TAKES_MODULE = /(^|\/)(node|nodejs|tsx|ts-node|babel-node|nodemon|electron)$/;

const commandsIn = defineQuery("js commands", (project, folder: string): [name: string, target: string][] => {
  const { name, bin } = manifestAt(project, folder) ?? {};
  return typeof bin === "string" ? [[nameOf(String(name)), bin]] : stringEntriesIn(bin);
});

/** What each script starts. npm has a default for `start`. */
const scriptsIn = defineQuery("js scripts", (project, manifest: string): [name: string, keys: string[]][] => {
  const scripts = new Map([
    ["start", "node server.js"],
    ...stringEntriesIn(manifestAt(project, folderOf(manifest))?.scripts),
  ]);
  return Array.from(scripts, ([name, command]): [string, string[]] => {
    const words = command.match(/[^\s"';&|<>]+/g) ?? [];
    const others = [`pre${name}`, `post${name}`, ...words].filter((word) => word !== name && scripts.has(word));
    return [name, [...modulesStarted(project, manifest, words).map(runKey), ...others.map(scriptKey)]];
  }).filter(([, keys]) => keys.length > 0);
});

function scriptKey(name: string): string {
  return `javascript script ${name}`;
}

export function linkCommands(project: Project, out: Fragment): void {
  for (const name of MANAGERS) out.edge(commandKey(name), PACKAGE_MANAGER, "is", 1);
  for (const manifest of project.named("package.json")) {
    for (const [name, target] of commandsIn(project, folderOf(manifest))) {
      for (const path of resolveImport(project, manifest, `./${target}`)) {
        for (const from of [commandKey(name), ANY_SCRIPT]) out.edge(from, runKey(path), "runs", 1);
      }
    }
    for (const [name, keys] of scriptsIn(project, manifest)) {
      out.edge(commandKey(name), scriptKey(name), "may be", 1, { gate: PACKAGE_MANAGER, confidence: 0.5 });
      for (const key of keys) out.edge(scriptKey(name), key, "runs", 1, HEARSAY);
    }
  }
}

/** The modules that a command in this file names. The first operand of Node may be a plain word. */
export function modulesStarted(project: Project, path: string, words: string[]): string[] {
  const operands = words.filter((word) => !word.startsWith("-"));
  return words.flatMap((word) => {
    const isModule = TAKES_MODULE.test(operands[operands.indexOf(word) - 1] ?? "");
    return scriptsNamed(project, path, isModule && /^\w[\w-]*$/.test(word) ? `./${word}` : word);
  });
}

/** A script may be named without its extension, or by the file that a build makes of it. */
export function scriptsNamed(project: Project, path: string, word: string): string[] {
  const text = word.replace(/^--[\w-]+=/, "").replace(`${HOLE}/`, "");
  if (text.includes(HOLE) || text.startsWith("-") || !/[./]/.test(text)) return [];
  const manifest = joinPath(packageRoot(project, path), "package.json");
  const specifiers: [from: string, specifier: string][] = text.startsWith(ROOT)
    ? [[path, specifierOf(path, text)]]
    : [manifest, path].map((from) => [from, `./${text}`]);
  return specifiers
    .flatMap(([from, specifier]) => resolveImport(project, from, specifier))
    .filter((found) => isJavaScript(project, found));
}
