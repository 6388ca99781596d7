import { spawnSync } from "node:child_process";
import { UserError } from "../base/user-error";
import { type GitResult, type Started, startGit } from "./start";

const ahead: Started[] = [];

/** Each of these processes answers the first call that asks the same in the same folder. */
export function adopt(started: Started[]): void {
  ahead.push(...started);
}

/** Runs git without a shell. A non-zero status is a result, not an error. */
export function tryGit(folder: string, args: string[], input?: string): Promise<GitResult> {
  const index = ahead.findIndex((each) => each.folder === folder && each.args.join() === args.join());
  const { result } = index < 0 ? startGit(folder, args, input) : ahead.splice(index, 1)[0]!;
  return result.catch((error) => Promise.reject(cannotStart(error)));
}

export async function git(folder: string, args: string[], input?: string): Promise<string> {
  const result = await tryGit(folder, args, input);
  if (result.status !== 0) throw failed(args, result.stderr);
  return result.stdout;
}

/** For reads in the middle of linking, which is synchronous. */
export function gitBytes(folder: string, args: string[], input: string): Buffer {
  const result = spawnSync("git", args, { cwd: folder, input, maxBuffer: Number.POSITIVE_INFINITY });
  if (result.error) throw cannotStart(result.error);
  if (result.status !== 0) throw failed(args, result.stderr.toString());
  return result.stdout;
}

/** The fields of `-z` output. */
export function splitFields(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

export function firstLine(stderr: string): string {
  return stderr
    .trim()
    .split("\n")[0]!
    .replace(/^(fatal|error): /, "");
}

function cannotStart(error: Error): UserError {
  return new UserError(`cannot start git (${error.message}). Install git and put it on the PATH.`);
}

function failed(args: string[], stderr: string): UserError {
  return new UserError(`git ${args[0]} failed: ${firstLine(stderr)}. Check the repository with \`git status\`.`);
}
