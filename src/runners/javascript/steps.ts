/** What a package script does before it starts its runner. Checks are left out, since no test depends on them. */
import { delimiter, join } from "node:path";
import type { Launch } from "../../graph/plugins";
import { isTooling } from "../../languages/javascript/markers";
import { foldersFrom } from "../../languages/javascript/resolve/packages";
import { installed, packageScript } from "./programs";
import { allExpanded, type Variables } from "./variables";

export interface Step {
  /** A package script, whose arguments the words then are. */
  script?: string;
  words: string[];
  folder: string;
  /** Its values may refer to inherited variables. */
  env: Variables;
  /** It is known to build what the tests load, and to do nothing else. */
  builds?: boolean;
  needsShell?: boolean;
}

const BUILD_PROGRAM = /^(tsc|tsup|tsdown|tshy|unbuild|rollup|babel|esbuild|swc)$/;
const ORCHESTRATOR = /^(npm|pnpm|yarn|turbo|lerna|nx|vite|next|bun|deno|run-[sp]|npm-run-all|concurrently)$/;
const RUNNER =
  /(^|[ /])(vitest|jest|(_|ts-)?mocha|ava|tape?|borp|uvu|lab|karma|jasmine|wdio|pytest|c8|nyc|--test|cypress run|(bun|deno|playwright) test)(\.c?js)?( |$)/;
const CHECK_PROGRAM =
  /^(tsc|tsgo|vue-tsc|svelte-check|tsd|tstyche|attw|flow|dtslint|[jt]s[lh]int|jscs|(semi|ts-)standard|madge|depcheck|size-limit|echo|printf|clear|true)$/;
const CHECK_NAME =
  /lint|^(pre|post)?(test|format|fmt|prettier|eslint|check|type-?check|types|docs?|audit|size|spell)\b/;
const PREPARES = /set-?up|prepare|db|seed|migrat|fixture|clean|gen/;

export function isBuild(words: string[]): boolean {
  if (BUILD_PROGRAM.test(words[0] ?? "")) return !words.some((word) => /^(--noEmit|--watch|-w)$/.test(word));
  return /^(npm|pnpm|yarn|turbo|lerna|nx|vite|next)$/.test(words[0] ?? "") && words.includes("build");
}

export function isRunner(words: string[]): boolean {
  return RUNNER.test(words.join(" "));
}

/** A linter, a type checker or another runner. */
export function isCheck(words: string[]): boolean {
  const [program = ""] = words;
  if (ORCHESTRATOR.test(program) && words.some(isCheckScript)) return true;
  return program === "" || isTooling(program) || CHECK_PROGRAM.test(program) || isRunner(words);
}

export function isCheckScript(name: string): boolean {
  return CHECK_NAME.test(name) && !PREPARES.test(name) && !/^pretest\b/.test(name);
}

/** From the first step that needs a shell on, only builds are safe: it may have chosen the database that the next one empties. */
export function splitSteps(steps: Step[]): [taken: Step[], leftOut: Step[]] {
  const first = steps.findIndex(({ needsShell }) => needsShell);
  const isTaken = ({ builds }: Step, place: number): boolean => builds === true || first < 0 || place < first;
  return [steps.filter(isTaken), steps.filter((step, place) => !isTaken(step, place))];
}

export function describeStep({ script, words }: Step): string {
  return [...(script === undefined ? [] : ["run", script]), ...words].join(" ");
}

export function launchStep(root: string, { script, words, folder, env }: Step, inherited: Variables): Launch {
  const place = { root, folder };
  const own = allExpanded(env, { ...process.env, ...inherited });
  const bins = foldersFrom(folder).map((each) => join(root, each, "node_modules", ".bin"));
  const PATH = [...bins, own.PATH ?? inherited.PATH ?? process.env.PATH].join(delimiter);
  const argv =
    script === undefined
      ? words[0]!.includes("/")
        ? words
        : installed(place, words)
      : [...packageScript(place, script), ...(words.length > 0 ? ["--", ...words] : [])];
  return { argv, env: { ...own, ...inherited, PATH }, folder, isStep: true };
}
