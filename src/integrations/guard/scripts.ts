import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { textOf } from "../../base/files";
import { programName, skipFlags } from "./launchers";

/** What `npm test -- -u`, `yarn jest` or `composer test` comes down to. */
export interface ScriptCall {
  folder: string;
  /** The script's lines for a shell. There are none where the manager starts an installed program. */
  lines: string[];
  args: string[];
}

const OWN_FLAGS = {
  values: /^--(loglevel|reporter)$/,
  folder: /^(-[Cd]|--(prefix|dir|cwd|working-dir))$/,
};
/** Which packages these pick cannot be told without reading the whole workspace. */
const WORKSPACE_FLAG = /^(-[rwF]|-ws|--(recursive|filter|workspaces?)(=.*)?)$/;
const EXPLICIT = /^(run|run-script|task)$/;

export function scriptCall([first = "", ...given]: string[], from: string): ScriptCall | undefined {
  const manager = programName(first);
  if (!/^(npm|pnpm|yarn|bun|composer|node|deno)$/.test(manager)) return undefined;
  if (manager === "node" && given[0] !== "--run") return undefined;
  const outer = skipFlags(given, OWN_FLAGS);
  const isExplicit = EXPLICIT.test(outer.rest[0] ?? "");
  if (!isExplicit && (manager === "deno" || (manager === "bun" && outer.rest[0] === "test"))) return undefined;
  const inner = skipFlags(outer.rest.slice(isExplicit ? 1 : 0), OWN_FLAGS);
  const [word = "", ...rest] = inner.rest;
  const { own, args } = splitArguments(manager, rest);
  if ([...given.slice(0, given.length - inner.rest.length), ...own].some((each) => WORKSPACE_FLAG.test(each)))
    return undefined;

  const start = resolve(from, skipFlags(own, OWN_FLAGS).folder ?? inner.folder ?? outer.folder ?? ".");
  const name = /^(t|tst)$/.test(word) && !isExplicit ? "test" : word;
  if (manager === "npm" && !isExplicit && name !== "test") return undefined;
  const manifest = { composer: "composer.json", deno: "deno.json" }[manager] ?? "package.json";
  const folder = nearestWith(start, manifest);
  const scripts = folder === undefined ? {} : scriptsIn(join(folder, manifest));
  const lines = Object.hasOwn(scripts, name) ? [scripts[name]].flat().filter((line) => typeof line === "string") : [];
  if (lines.length > 0) return { folder: folder!, lines: manager === "composer" ? lines.map(forShell) : lines, args };
  if (!/^(pnpm|yarn|bun)$/.test(manager) || word === "") return undefined;
  const isExec = word === "exec" || word === "dlx";
  return { folder: start, lines: [], args: isExec ? skipFlags(rest, {}).rest : inner.rest };
}

/** npm keeps the flags before `--` for itself; the other managers pass everything on. */
function splitArguments(manager: string, words: string[]): { own: string[]; args: string[] } {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const [before, after] = [words.slice(0, end), words.slice(end + 1)];
  if (manager !== "npm") return { own: [], args: [...before, ...after] };
  const isOwn = (word: string, index: number): boolean =>
    word.startsWith("-") || [OWN_FLAGS.folder, OWN_FLAGS.values].some((flag) => flag.test(before[index - 1] ?? ""));
  return { own: before.filter(isOwn), args: [...before.filter((word, index) => !isOwn(word, index)), ...after] };
}

/** In Composer's scripts, `@php artisan test` starts PHP and `@unit` another script. */
function forShell(line: string): string {
  return line.replace(/^@(php|composer)\b/, "$1").replace(/^@/, "composer run ");
}

function scriptsIn(file: string): Record<string, unknown> {
  try {
    const { scripts, tasks } = JSON.parse(textOf(file));
    return scripts ?? tasks ?? {};
  } catch {
    return {};
  }
}

/** The nearest folder, from this one up, that holds a file. */
export function nearestWith(start: string, name: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}
