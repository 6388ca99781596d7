import { readFileSync } from "node:fs";
import { UserError } from "../base/user-error";
import { git, tryGit } from "./command";
import { type Repository, resolveCommit } from "./repository";

/** What the change is measured from: a merge base, or the reason why there is none and how to get one. */
export type Base = { name: string; mergeBase: string } | { name: string | null; mergeBase: null; problem: string };

export const USUAL_BASES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];
const FETCH_HISTORY = "Fetch more history (`git fetch --unshallow`; in GitHub Actions, `fetch-depth: 0`)";

export async function resolveBase(
  repository: Repository,
  head: string | undefined,
  given: { flag: string | undefined; config: string | undefined },
  env: NodeJS.ProcessEnv,
): Promise<Base> {
  const chosen = given.flag ?? given.config;
  if (!head) return noBase(chosen, "The repository has no commit yet. Commit once to get a base.");
  if (given.flag !== undefined) return chosenBase(repository, head, given.flag, false);
  const announced = basesFromCi(env);
  // A pull request may lead from the configured base to another branch.
  const source = env.GITHUB_HEAD_REF || env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME;
  const isSource = announced.length > 0 && given.config?.replace(/^origin\//, "") === source;
  if (given.config !== undefined && !isSource) return chosenBase(repository, head, given.config, true);
  const found = await firstExisting(repository, announced.length > 0 ? announced : USUAL_BASES);
  if (found === undefined) {
    return announced.length > 0
      ? noBase(
          announced[0],
          `The pull request's base, ${announced[0]}, is not in this clone. ${fetchAdvice(announced[0]!)}.`,
        )
      : noBase(undefined, `None of ${USUAL_BASES.join(", ")} exists. Pass --base REF, or set \`base\` in the config.`);
  }
  const { name, commit } = found;
  const mergeBase = await mergeBaseOf(repository, commit, head);
  if (!mergeBase) return unrelated(repository, name);
  return mergeBase === head && announced.length === 0 ? unlessInCi({ name, mergeBase }, env) : { name, mergeBase };
}

/** For a base that holds the commit itself. A job that tested nothing would pass. */
export function unlessInCi(base: Base, env: NodeJS.ProcessEnv): Base {
  const problem = `${base.name} already holds this commit, so CI has nothing to compare. Pass --base REF.`;
  return isCi(env) ? noBase(base.name ?? undefined, problem) : base;
}

/** A clone of one branch does not get another by deepening. */
function fetchAdvice(name: string): string {
  const branch = /^origin\/(.+)/.exec(name)?.[1];
  return branch
    ? `${FETCH_HISTORY}, and the branch (\`git fetch origin ${branch}:refs/remotes/${name}\`)`
    : FETCH_HISTORY;
}

async function chosenBase(repository: Repository, head: string, name: string, fromConfig: boolean): Promise<Base> {
  const mergeBase = await mergeBaseOf(repository, name, head);
  if (mergeBase) return { name, mergeBase };
  if (await resolveCommit(repository, name)) return unrelated(repository, name);
  if (fromConfig && repository.shallow)
    return noBase(name, `${name} is not in this shallow clone. ${fetchAdvice(name)}.`);
  const start = /^(.+?)\.\./.exec(name)?.[1];
  if (start && !fromConfig)
    throw new UserError(
      `--base takes one commit, not the range "${name}". Give --base ${start}, and any end as --head.`,
    );
  const remedy = repository.shallow ? FETCH_HISTORY : "Check the spelling, or fetch it";
  throw new UserError(`${fromConfig ? "the config's base" : "--base"} "${name}" names no commit. ${remedy}.`);
}

async function mergeBaseOf(repository: Repository, name: string, head: string): Promise<string | undefined> {
  // A commit is its own merge base, which spares a git process when only uncommitted work is in question.
  if ((name === "HEAD" ? repository.head : name) === head) return head;
  const result = await tryGit(repository.root, ["merge-base", "--end-of-options", name, head]);
  return result.status === 0 ? result.stdout.trim() : undefined;
}

async function firstExisting(
  repository: Repository,
  names: string[],
): Promise<{ name: string; commit: string } | undefined> {
  const input = names.map((name) => `${name}^{commit}\n`).join("");
  const answers = (await git(repository.root, ["cat-file", "--batch-check=%(objectname)"], input)).split("\n");
  const index = answers.findIndex((answer) => /^[0-9a-f]+$/.test(answer));
  return index < 0 ? undefined : { name: names[index]!, commit: answers[index]! };
}

function unrelated(repository: Repository, name: string): Base {
  return repository.shallow
    ? noBase(name, `This shallow clone does not reach back to the merge base with ${name}. ${FETCH_HISTORY}.`)
    : noBase(name, `${name} shares no history with this commit. Pass another --base.`);
}

function noBase(name: string | undefined, problem: string): Base {
  return { name: name ?? null, mergeBase: null, problem };
}

function isCi(env: NodeJS.ProcessEnv): boolean {
  const signs = [env.CI, env.GITHUB_ACTIONS, env.GITLAB_CI, env.TF_BUILD, env.TEAMCITY_VERSION, env.CODEBUILD_BUILD_ID];
  return [...signs, env.JENKINS_URL && env.BUILD_NUMBER].some((value) => value && !/^(0|false)$/i.test(value));
}

/** The base of the pull request or merge queue that a CI job is for, best first. */
function basesFromCi(env: NodeJS.ProcessEnv): string[] {
  const event = githubEvent(env.GITHUB_EVENT_PATH);
  const branch = env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  return [
    event.merge_group?.base_sha,
    env.CI_MERGE_REQUEST_DIFF_BASE_SHA,
    branch && `origin/${branch}`,
    event.pull_request?.base?.sha,
    branch,
  ].filter((name): name is string => typeof name === "string" && /^\S+$/.test(name));
}

interface GithubEvent {
  merge_group?: { base_sha?: unknown };
  pull_request?: { base?: { sha?: unknown } };
}

function githubEvent(file: string | undefined): GithubEvent {
  try {
    return (file && JSON.parse(readFileSync(file, "utf8"))) || {};
  } catch {
    return {};
  }
}
