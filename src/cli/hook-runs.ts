import { isatty } from "node:tty";
import { messageOf } from "../base/user-error";
import { loadConfig } from "../config/load";
import { tryGit } from "../git/command";
import { openRepository, type Repository } from "../git/repository";
import { isEnabled } from "../integrations/git-hooks";
import { adviseOnPush } from "../integrations/pre-push";
import { pushedRefs } from "../integrations/pushed-refs";
import { PLUGINS } from "../plugins";
import { printable, styleFor } from "../report/style";
import { readInput } from "./asking";
import { Arguments } from "./command";
import { note, print, warn } from "./output";
import { run } from "./run";

/** Advice that can stop a push gets uninstalled, so nothing here fails. */
export async function adviseBeforePush(args: Arguments): Promise<number> {
  try {
    const repository = await openRepository(args.cwd);
    const push = pushOf(args, repository);
    if (!(await isEnabled(repository))) return 0;
    await adviseOnPush({ repository, ...push, plugins: PLUGINS, style: styleFor(process.stdout), print });
  } catch (error) {
    note(`whichtests: no advice: ${printable(messageOf(error))}`);
  }
  return 0;
}

export async function runBeforeCommit(args: Arguments): Promise<number> {
  const repository = await openRepository(args.cwd);
  if (!(await isEnabled(repository))) return 0;
  if (await differs(repository, [])) warn("the tests see your unstaged edits too, which this commit leaves out.");
  return runTests(repository, ["--staged", "--base", "HEAD"], "commit");
}

export async function runBeforePush(args: Arguments): Promise<number> {
  const repository = await openRepository(args.cwd);
  const { input, remote } = pushOf(args, repository);
  if (!(await isEnabled(repository))) return 0;
  const configuredBase = loadConfig(repository.root).base;
  for (const { ref, base, head } of await pushedRefs(repository, input, { remote, configuredBase })) {
    if (head !== repository.head) {
      warn(`${ref} is pushed untested, as it is not what is checked out.`);
      continue;
    }
    if (await differs(repository, [head]))
      warn("the tests see your uncommitted edits too, which this push leaves out.");
    const code = await runTests(repository, ["--head", head, ...(base ? ["--base", base] : ["--all"])], "push");
    if (code !== 0) return code;
  }
  return 0;
}

async function runTests({ root }: Repository, flags: string[], action: "commit" | "push"): Promise<number> {
  const code = await run.run(new Arguments(run, ["-C", root, ...flags]));
  if (code !== 0) note(`whichtests: the ${action} is stopped. \`git ${action} --no-verify\` skips the tests.`);
  return code;
}

/** Whether the working tree's tracked files differ from a commit, or from the index. */
async function differs({ root }: Repository, commit: string[]): Promise<boolean> {
  return (await tryGit(root, ["diff", "--quiet", ...commit, "--"])).status === 1;
}

/**
 * Git's lines about the refs. The pre-commit framework reads them itself and sets variables, and other hook managers
 * may pass on nothing. The push is then taken to be that of the current commit to a new branch.
 */
function pushOf(args: Arguments, { head }: Repository): { input: string; remote: string } {
  const { env } = process;
  const [, , remote] = args.operands;
  const input = isatty(0) ? "" : readInput(args, "-");
  if (input !== "" || remote !== undefined || !head) return { input, remote: remote ?? "origin" };
  const [from, to] = [env.PRE_COMMIT_FROM_REF || "0".repeat(head.length), env.PRE_COMMIT_TO_REF || head];
  return {
    input: `HEAD ${to} ${env.PRE_COMMIT_REMOTE_BRANCH || "refs/heads/HEAD"} ${from}\n`,
    remote: env.PRE_COMMIT_REMOTE_NAME || "origin",
  };
}
