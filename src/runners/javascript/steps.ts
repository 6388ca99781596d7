/** What a package script does before it starts its runner. Checks are left out, since no test depends on them. */
import type { Launch } from "../../graph/plugins";
import { isTooling } from "../../languages/javascript/markers";
import { installed, packageScript, packageVariables, withPrograms } from "./programs";
import { allExpanded, type Variables } from "./variables";

export interface Step {
  /** The package script that it runs. Without words, the project's package manager starts it. */
  script?: string;
  words: string[];
  folder: string;
  /** Its values may refer to inherited variables. */
  env: Variables;
  /** It is known to build what the tests load, and to do nothing else. */
  builds?: boolean;
  /** For a script that does more than build. */
  innerBuilds?: Step[];
  /** It needs a shell, or may do harm apart from the rest of its script. */
  isUnsafe?: boolean;
  /** It is the workspace's. A build then serves all suites of a run, and what would undo another step is not known. */
  isShared?: boolean;
}

export const BUILD_SCRIPT = /^(pre|test:)?(build|compile|bundle|generate|codegen)\b/;
const BUILD_PROGRAM = /^(tsc|tsup|tsdown|tshy|unbuild|rollup|babel|esbuild|swc)$/;
const ORCHESTRATOR = /^(npm|pnpm|yarn|turbo|lerna|nx|vite|next|bun|deno|run-[sp]|npm-run-all|concurrently)$/;
const RUNNER =
  /(^|[ /])(vitest|jest|(_|ts-)?mocha|ava|tape?|borp|uvu|lab|karma|jasmine|wdio|pytest|c8|nyc|--test|cypress run|(bun|deno|playwright) test)(\.c?js)?( |$)/;
const CHECK_PROGRAM =
  /^(tsc|tsgo|vue-tsc|svelte-check|tsd|tstyche|attw|flow|dtslint|[jt]s[lh]int|jscs|(semi|ts-)standard|madge|depcheck|size-limit|clear|true)$/;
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

/** A package manager or a task runner, with scripts that are not followed. */
export function startsScripts(words: string[]): boolean {
  return ORCHESTRATOR.test(words[0] ?? "") && !isRunner(words);
}

/** A linter, a type checker, another runner, or a message. */
export function isCheck(words: string[], isLiteral: boolean): boolean {
  const [program = ""] = words;
  if (program === "echo" || program === "printf") return isLiteral;
  if (ORCHESTRATOR.test(program) && words.some(isCheckScript)) return true;
  return program === "" || isTooling(program) || CHECK_PROGRAM.test(program) || isRunner(words);
}

export function isCheckScript(name: string): boolean {
  return CHECK_NAME.test(name) && !PREPARES.test(name) && !/^pretest\b/.test(name);
}

/** One step may rely on another, as when one chooses the database that the next empties. So it is all of them, or just the builds. */
export function splitSteps(steps: Step[]): [taken: Step[], leftOut: Step[]] {
  const isUnsafe = steps.some((step) => step.isUnsafe && !step.builds && !step.isShared);
  const leftOut = steps.filter((step) => !step.builds && (isUnsafe || step.isShared));
  const buildsOf = ({ innerBuilds = [], isShared }: Step): Step[] =>
    innerBuilds.map((each) => (isShared ? { ...each, isShared } : each));
  return [steps.flatMap((step) => (leftOut.includes(step) ? buildsOf(step) : step)), leftOut];
}

/** An install for one package may lack the workspace's own tools. */
export function canStart(root: string, { isShared, words: [program], folder }: Step): boolean {
  if (!isShared || program === undefined || program.includes("/")) return true;
  try {
    return installed({ root, folder }, [program]).length > 0;
  } catch {
    return false;
  }
}

export function describeStep({ script, words }: Step): string {
  return words.length > 0 ? words.join(" ") : script!;
}

export function launchStep(root: string, { script, words, folder, env }: Step, inherited: Variables): Launch {
  const place = { root, folder };
  const own = allExpanded(env, { ...process.env, ...inherited });
  const PATH = withPrograms(place, own.PATH ?? inherited.PATH);
  const argv =
    words.length === 0 ? packageScript(place, script!) : words[0]!.includes("/") ? words : installed(place, words);
  return { argv, env: { ...packageVariables(place), ...own, ...inherited, PATH }, folder, isStep: true };
}
