import { spawn } from "node:child_process";

export interface GitResult {
  status: number;
  stdout: string;
  stderr: string;
}

export interface Started {
  folder: string;
  args: string[];
  /** Rejected if git could not be started. */
  result: Promise<GitResult>;
}

export function startGit(folder: string, args: string[], input?: string): Started {
  const result = new Promise<GitResult>((resolve, reject) => {
    const child = spawn("git", args, { cwd: folder, stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"] });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.on("error", reject);
    child.stdout!.on("data", (chunk) => stdout.push(chunk));
    child.stderr!.on("data", (chunk) => stderr.push(chunk));
    // Git may exit before it has read its input; its status then says why.
    child.stdin?.on("error", () => {}).end(input);
    child.on("close", (status) =>
      resolve({
        status: status ?? 128,
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString(),
      }),
    );
  });
  // A process that was started ahead may never be asked for.
  result.catch(() => {});
  return { folder, args, result };
}
