import { type StdioOptions, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { UserError } from "../base/user-error";
import { withoutRepositoryVariables } from "../git/repository";
import type { Launch, Suite } from "../graph/plugins";

export interface Exit {
  code: number;
  /** Whether we were told to stop, so that nothing more should start. */
  interrupted: boolean;
}

export interface ProcessOptions {
  stdio?: StdioOptions;
  /** The milliseconds after which the runner is stopped. */
  timeout?: number | undefined;
}

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Starts a runner in its suite's root and waits for it. A signal that stops us stops the runner first. */
export function startRunner(
  root: string,
  suite: Suite,
  launch: Launch,
  { stdio = "inherit", timeout }: ProcessOptions = {},
): Promise<Exit> {
  const [program = "", ...args] = launch.argv;
  const env = { ...withoutRepositoryVariables(process.env), ...suite.env, ...launch.env };
  const cwd = join(root, launch.folder ?? suite.root);
  return new Promise((resolve, reject) => {
    let stoppedBy: NodeJS.Signals | undefined;
    const child = spawn(program, args, { cwd, env, stdio, timeout });
    const forward = (signal: NodeJS.Signals): void => {
      stoppedBy = signal;
      // A terminal sends Ctrl-C to the runner too, and a second one would cut its clean-up short.
      if (signal !== "SIGINT" || !process.stdin.isTTY) child.kill(signal);
    };
    for (const signal of STOP_SIGNALS) process.on(signal, forward);
    const finish = (): void => {
      for (const signal of STOP_SIGNALS) process.off(signal, forward);
    };
    child.on("error", (error) => {
      finish();
      reject(cannotStart(program, error, suite, cwd));
    });
    child.on("close", (code, signal) => {
      finish();
      const cause = signal ?? stoppedBy;
      resolve({ code: code || (cause ? 128 + constants.signals[cause] : 0), interrupted: stoppedBy !== undefined });
    });
  });
}

/** Node gives the same error for a missing program and a missing folder. */
function cannotStart(program: string, error: Error, { id, root }: Suite, cwd: string): UserError {
  if (!existsSync(cwd))
    return new UserError(`the suite "${id}" has no folder ${root} to start in. Correct its "root".`);
  const remedy = /^[\w.-]+ /.test(program)
    ? 'Make each word of "command" an item of its own'
    : 'Install it, or set "command"';
  return new UserError(`cannot start ${program} (${error.message}). ${remedy} for the suite "${id}".`);
}
