import { lstatSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { replaceFile } from "../base/files";
import { messageOf, UserError } from "../base/user-error";
import { git, tryGit } from "../git/command";
import type { Repository } from "../git/repository";
import { quoteWord } from "./quote";

export interface GitHook {
  /** Git's name for it. */
  name: string;
  /** What follows `whichtests` in the script, before git's own arguments. */
  args: string[];
  /** Whether a failure stops git. Otherwise the hook exits 0 whatever happens. */
  blocks: boolean;
}

/** The second line of a script that we wrote. One that only calls whichtests belongs to whoever wrote it. */
const MARK = "# whichtests hook, version 1.";
const OURS = /^#!\/bin\/sh\r?\n# whichtests hook, version \d+\./;

/** Writes the hook, in place of an earlier one of ours, and returns its path. */
export async function installHook(repository: Repository, hook: GitHook): Promise<string> {
  const file = await hookFile(repository, hook.name);
  if (ownerOf(file) === "other") {
    const line = `whichtests ${hook.args.join(" ")} "$@"${hook.blocks ? "" : " || true"}`;
    throw new UserError(`${file} belongs to another tool, and was left alone. To have both, add this to it: ${line}`);
  }
  try {
    replaceFile(file, scriptFor(hook), 0o755);
  } catch (error) {
    throw new UserError(`cannot write ${file} (${messageOf(error)}). Check \`git config core.hooksPath\`.`);
  }
  return file;
}

/** Removes the hook if it is ours, and says whose it was. */
export async function uninstallHook(repository: Repository, name: string): Promise<{ file: string; owner: Owner }> {
  const file = await hookFile(repository, name);
  const owner = ownerOf(file);
  if (owner === "us") rmSync(file);
  return { file, owner };
}

/** `git config whichtests.enabled false` switches off every git hook. */
export async function isEnabled({ root }: Repository): Promise<boolean> {
  const { stdout } = await tryGit(root, ["config", "--type=bool", "whichtests.enabled"]);
  return stdout.trim() !== "false";
}

type Owner = "nobody" | "us" | "other";

/** Git applies `core.hooksPath`, and knows that linked worktrees share their hooks. */
async function hookFile({ root }: Repository, name: string): Promise<string> {
  return resolve(root, (await git(root, ["rev-parse", "--git-path", "hooks"])).replace(/\n$/, ""), name);
}

function ownerOf(file: string): Owner {
  try {
    return lstatSync(file).isFile() && OURS.test(readFileSync(file, "utf8")) ? "us" : "other";
  } catch (error) {
    return ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "") ? "nobody" : "other";
  }
}

/** It names the program that installed it, since editors start git with a short PATH, and looks further if that has gone. */
function scriptFor({ name, args, blocks }: GitHook): string {
  const [node, program] = [process.execPath, process.argv[1]!].map(quoteWord);
  const call = `${args.join(" ")} "$@"`;
  return `#!/bin/sh
${MARK} Remove it with: whichtests hooks uninstall ${name}
node=${node}
program=${program}
PATH="$PWD/node_modules/.bin:$PATH"
if [ -x "$node" ] && [ -f "$program" ]; then
  "$node" "$program" ${call}
elif command -v whichtests >/dev/null; then
  whichtests ${call}
else
  echo "whichtests is no longer installed. Install it again, or delete $0" >&2
fi
${blocks ? "" : "exit 0\n"}`;
}
