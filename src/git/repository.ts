import { statSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../base/user-error";
import { firstLine, tryGit } from "./command";
import { WHEREABOUTS } from "./questions";

export interface Repository {
  /** The absolute path of the working tree's top. */
  root: string;
  /** The git directory of this working tree, and the one that linked worktrees share. */
  gitDir: string;
  commonDir: string;
  /** The folder that the user is in, as a repository path. */
  prefix: string;
  shallow: boolean;
  /** The commit that is checked out; absent before the first commit. */
  head: string | undefined;
}

export async function openRepository(cwd: string): Promise<Repository> {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${cwd} is not a folder. Give a folder inside a git repository.`);
  }
  const result = await tryGit(cwd, WHEREABOUTS);
  const [root, gitDir, commonDir, prefix, shallow, head] = result.stdout.split("\n");
  if (!root || !gitDir || !commonDir || prefix === undefined || !shallow) {
    throw new UserError(`${cwd}: ${firstLine(result.stderr)}. Run whichtests in a git working tree, or pass -C DIR.`);
  }
  return {
    root: resolve(root),
    gitDir: resolve(gitDir),
    commonDir: resolve(root, prefix, commonDir),
    prefix: prefix.replace(/\/$/, ""),
    shallow: shallow === "true",
    head: head || undefined,
  };
}

/** The commit that a name stands for, if any. */
export async function resolveCommit(repository: Repository, name: string): Promise<string | undefined> {
  const result = await tryGit(repository.root, ["rev-parse", "-q", "--verify", "--end-of-options", `${name}^{commit}`]);
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/** What `git rev-parse --local-env-vars` lists. A hook inherits these, and they would point a test's git at our repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(ALTERNATE_OBJECT_DIRECTORIES|CONFIG|CONFIG_PARAMETERS|CONFIG_COUNT|OBJECT_DIRECTORY|DIR|WORK_TREE|IMPLICIT_WORK_TREE|GRAFT_FILE|INDEX_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|PREFIX|INTERNAL_SUPER_PREFIX|SHALLOW_FILE|COMMON_DIR)$/;

export function withoutRepositoryVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.test(name)));
}
