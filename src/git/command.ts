import { spawn, spawnSync } from "node:child_process";
import { UserError } from "../base/user-error";

export interface GitResult {
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs git without a shell. A non-zero status is a result, not an error. */
export function tryGit(folder: string, args: string[], input?: string): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawn("git", args, { cwd: folder, stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"] });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout!.on("data", (chunk) => stdout.push(chunk));
    child.stderr!.on("data", (chunk) => stderr.push(chunk));
    // Git may exit before it has read its input; its status then says why.
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", (error) => reject(cannotStart(error)));
    child.on("close", (status) =>
      resolve({
        status: status ?? 128,
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString(),
      }),
    );
  });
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
