import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { repositoryPath } from "../../analysis/request";
import { matchesGlob } from "../../base/globs";
import { isWithin, relativeTo } from "../../base/paths";
import type { Repository } from "../../git/repository";
import type { Suite } from "../../graph/plugins";
import type { Program } from "./programs";
import { UNKNOWN } from "./shell";
import { argumentsAfter } from "./tool-call";
import { configuredTool, type Tool, toolStartedBy } from "./tools";

/** A run that no flag narrows. */
export interface Scope {
  tool: Tool;
  /** The files, folders and patterns that it names. */
  targets: string[];
  /** The flags that were typed, with their values. */
  flags: string[];
}

const TEST_ROOT = /^(tests?|specs?|__tests__)$/;

/** What a program is told to run, if it is the runner of this suite. */
export function scopeIn(suite: Suite, program: Program): Scope | undefined {
  const known = toolStartedBy(program.words);
  if (known?.tool.runner.test(suite.runner)) return readScope(known.tool, known.args, program);
  for (const command of [suite.fullCommand, suite.command]) {
    const args = command && argumentsAfter(command, program.words);
    if (!args) continue;
    const last = command.findLastIndex((word) => toolStartedBy([word]));
    return readScope(
      known?.tool ?? (last < 0 ? configuredTool() : toolStartedBy([command[last]!])!.tool),
      args,
      program,
    );
  }
  return undefined;
}

/** Absent where a flag narrows the run, or a word that cannot be read may. */
export function readScope(tool: Tool, args: string[], { folder, typed }: Program): Scope | undefined {
  const scope: Scope = { tool, targets: [], flags: [] };
  for (let at = tool.verbs?.test(args[0] ?? "") ? 1 : 0; at < args.length; at++) {
    const word = args[at]!;
    if (word === "--" || word === "") continue;
    if (!word.startsWith("-")) {
      if (word.includes(UNKNOWN)) return undefined;
      if (!tool.verbs?.test(word) || scope.targets.length > 0) scope.targets.push(word);
      continue;
    }
    const [name = "", attached] = word.split("=");
    if (tool.narrows.test(name)) return undefined;
    const next = attached === undefined ? args[at + 1] : undefined;
    const flag = next !== undefined && isValue(tool, name, next, folder) ? [word, next] : [word];
    if (at >= args.length - typed && !flag.join().includes(UNKNOWN)) scope.flags.push(...flag);
    at += flag.length - 1;
  }
  return scope;
}

/**
 * In `--cov src` and `--maxfail 3` the second word is a value, and in `-x tests/unit` it is not. Plugins add flags, so
 * after an unknown one a word counts as a target if it could be one: a doubt lets the command through.
 */
function isValue(tool: Tool, flag: string, word: string, folder: string): boolean {
  if (word.startsWith("-")) return false;
  if (tool.values.test(flag) || /^([\d.]+%?|true|false)$/.test(word)) return true;
  if (tool.takesPatterns || !flag.startsWith("--") || flag === "--pyargs") return false;
  return !/[\\/.*:\0]/.test(word) && !existsSync(resolve(folder, word));
}

/** Whether a run takes in the whole suite: it names nothing, the test root, or folders that hold every test file. */
export function coversSuite(
  repository: Repository,
  suite: Suite,
  testFiles: string[],
  { folder }: Program,
  { tool, targets }: Scope,
): boolean {
  const pathOf = (target: string): string => repositoryPath(repository, resolve(folder, target.replaceAll("\\", "/")));
  if (targets.length === 0 && tool.findsRoot) return isWithin(pathOf("."), suite.root);
  const paths = (targets.length > 0 ? targets : ["."]).map(pathOf);
  if (paths.some((path) => isWithin(path, suite.root) && TEST_ROOT.test(relativeTo(suite.root, path)))) return true;
  const holds = (path: string, file: string): boolean =>
    path !== file && (isWithin(file, path) || (path.includes("*") && matchesGlob(file, path)));
  return testFiles.length > 0 && testFiles.every((file) => paths.some((path) => holds(path, file)));
}
