import { parse } from "shell-quote";
import { joinPath } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { objectIn, stringEntriesIn } from "../../languages/javascript/resolve/json";
import { jsonAt, manifestAt, packagesAround } from "../../languages/javascript/resolve/packages";
import type { Start } from "./settings";
import { expanded, referenceTo, type Variables, withKnown } from "./variables";

/** One command of a package script or a Deno task, with the scripts that it calls written out. */
export interface Command {
  /** The script that leads to it. */
  script: string;
  /** The folder that it runs in. */
  folder: string;
  /** Its values may refer to inherited variables. */
  env: Variables;
  words: string[];
  builds: Start["builds"];
}

const MANAGERS = /^(npm|pnpm|yarn|bun|deno|node)$/;
const BUILD_SCRIPT = /^(pre|test:)?(build|compile|bundle|generate|codegen)\b/;
const BUILD_PROGRAM = /^(tsc|tsup|tsdown|tshy|unbuild|rollup|babel|esbuild|swc)$/;

export const commandsAt = defineQuery("package commands", (project, folder: string): Command[] =>
  commandsOf(new Map(scriptsAt(project, folder)), folder),
);

/** The commands of a line that is no script itself, but may call the scripts of the package around it. */
export const commandsOfLine = defineQuery("line commands", (project, folder: string, line: string): Command[] => {
  const home = packagesAround(project, folder)[0]?.folder ?? folder;
  const commands = [folder, home].flatMap((each) =>
    commandsOf(new Map([...scriptsAt(project, each), [" ", line]]), each),
  );
  return commands.filter(({ script }) => script === " ");
});

function scriptsAt(project: Project, folder: string): [name: string, line: string][] {
  const tasks = ["deno.json", "deno.jsonc"]
    .flatMap((name) => Object.entries(objectIn(jsonAt(project, joinPath(folder, name))?.tasks)))
    .map(([name, task]) => [name, objectIn(task).command ?? task]);
  return [Object.fromEntries(tasks), manifestAt(project, folder)?.scripts].flatMap(stringEntriesIn);
}

function commandsOf(scripts: Map<string, string>, home: string): Command[] {
  return [...scripts.keys()].flatMap((script) => {
    const commands: Command[] = [];
    const builds: Start["builds"] = [];
    const visit = (name: string, outer: Variables, args: string[], callers: string[]): void => {
      if (!scripts.has(name) || callers.includes(name)) return;
      visit(`pre${name}`, outer, [], [...callers, name]);
      let folder = home;
      let exported = outer;
      const text = scripts.get(name)!;
      const lines = commandsWithReferences(text);
      for (const line of lines) {
        const { env, words } = unwrap(line === lines.at(-1) ? [...line, ...args] : line, exported, text);
        const [called, ...rest] = scriptCalled(words, scripts);
        if (words[0] === "cd") folder = joinPath(folder, words[1] ?? "");
        else if (words[0] === "export") exported = assigned(line, exported, text);
        else if (called !== undefined && BUILD_SCRIPT.test(called)) builds.push({ script: called });
        else if (called !== undefined) visit(called, env, rest, [...callers, name]);
        else if (isBuild(words)) builds.push({ words });
        else commands.push({ script, folder, env, words: withoutLauncher(words), builds: [...builds] });
      }
    };
    visit(script, {}, [], []);
    return commands;
  });
}

/** The words of each command in a line for a shell. Variables have their defaults, and redirections are left out. */
export function splitCommands(line: string): string[][] {
  return commandsWithReferences(line).map((words) => words.map((word) => expanded(word)));
}

function commandsWithReferences(line: string): string[][] {
  const commands: string[][] = [[]];
  let isRedirected = false;
  for (const token of tokensOf(line)) {
    if (typeof token === "string" || "pattern" in token) {
      if (!isRedirected) commands.at(-1)!.push(typeof token === "string" ? token : token.pattern);
    } else if ("op" in token && /[<>]/.test(token.op)) {
      if (commands.at(-1)!.at(-1) === "2") commands.at(-1)!.pop();
      isRedirected = true;
    } else {
      commands.push([]);
      isRedirected = false;
    }
  }
  return commands.map((words) => words.filter((word) => expanded(word) !== "")).filter((words) => words.length > 0);
}

function tokensOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(withGlobs(line), referenceTo);
  } catch {
    // The shell would refuse the line too.
    return [];
  }
}

const FIND = /(?:\$\(|`)find ((?:[\w./][\w./*-]* )+)[^()`]*?-name ["']?([^\s"'()`]+)([^()`]*)[)`]/g;

/**
 * Paths that the shell works out, as globs that cover them.
 *
 *     mocha $(find src -name '*.spec.js') test/$DATABASE/*.js
 */
function withGlobs(line: string): string {
  const found = (_: string, folders: string, name: string, rest: string): string => {
    const names = [name, ...Array.from(rest.matchAll(/-or? -name ["']?([^\s"']+)/g), ([, other]) => other)];
    return names
      .flatMap((each) =>
        folders
          .trim()
          .split(" ")
          .map((folder) => `${joinPath(folder, "**")}/${each}`),
      )
      .join(" ");
  };
  return line.replace(FIND, found).replace(/(?<=\/)(?<!(?:^|\s)\w+=\S*)\$(\w+|\{\w+\})/g, "*");
}

/** Takes `TZ=UTC` and `cross-env TZ=UTC` off the front. */
function unwrap(line: string[], outer: Variables, script: string): Pick<Command, "env" | "words"> {
  const start = line.findIndex((word) => !/^(\w+=|(cross-)?env$)/.test(word));
  return { env: assigned(line.slice(0, start), outer, script), words: line.slice(start).map((word) => expanded(word)) };
}

/** The variables after words such as `PATH=$PATH:bin`. One that takes a command's output is left as it is inherited. */
function assigned(words: string[], outer: Variables, script: string): Variables {
  const printed = Array.from(script.matchAll(/\b(\w+)=(?:"[^"]*|[^\s;&|]*)(?:\$\(|`)/g), ([, name]) => name);
  const env = { ...outer };
  for (const word of words) {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    if (name !== undefined && !printed.includes(name)) env[name] = withKnown(value!, env);
  }
  return env;
}

/** The script that `npm run unit -- --bail` or `yarn unit --bail` calls, and its arguments. */
function scriptCalled([program, ...args]: string[], scripts: Map<string, string>): string[] {
  if (!MANAGERS.test(program ?? "")) return [];
  const isExplicit = /^(run|run-script|task|--run)$/.test(args[0] ?? "");
  if (!isExplicit && (program === "node" || program === "deno" || (program === "bun" && args[0] === "test"))) return [];
  const words = args.slice(isExplicit ? 1 : 0).filter((word) => !/^(--|-s|--silent)$/.test(word));
  return scripts.has(words[0] ?? "") ? words : [];
}

function isBuild(words: string[]): boolean {
  if (BUILD_PROGRAM.test(words[0] ?? "")) return !words.some((word) => /^(--noEmit|--watch|-w)$/.test(word));
  return /^(npm|pnpm|yarn|turbo|lerna|nx|vite|next)$/.test(words[0] ?? "") && words.includes("build");
}

/** Takes off what only finds a program or measures its coverage: `npx`, `pnpm exec`, `c8 --reporter lcov`. */
function withoutLauncher(words: string[]): string[] {
  if (/^(c8|nyc)$/.test(words[0] ?? "")) {
    const start = words.findIndex((word) => /^(node|tsx|_?mocha|ts-mocha|jest|vitest)$/.test(word));
    return start < 0 ? words : words.slice(start);
  }
  const launcher = /^(npx|bunx|pnpx|(npm|pnpm|yarn) exec|(yarn|bun) run|bun x|pnpm|yarn)( --?[\w-]*)* /;
  const taken = launcher.exec(words.join(" "))?.[0];
  return taken === undefined ? words : withoutLauncher(words.slice(taken.trim().split(" ").length));
}
