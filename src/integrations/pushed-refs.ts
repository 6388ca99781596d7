import { USUAL_BASES } from "../git/base";
import { tryGit } from "../git/command";
import { type Repository, resolveCommit } from "../git/repository";

/** What a push changes on one ref of the remote. */
export interface PushedRef {
  ref: string;
  head: string;
  /** The remote's commit, or for a new ref the merge base. Absent if the remote has nothing of this history. */
  base: string | undefined;
}

/** The local ref is whatever was typed, spaces too, so a line is read from the right. */
const LINE = / ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})\r?$/gm;

/** Reads git's input to a pre-push hook. Deletions, and refs that bring the remote nothing, are left out. */
export async function pushedRefs(
  repository: Repository,
  input: string,
  { remote, configuredBase }: { remote: string; configuredBase: string | undefined },
): Promise<PushedRef[]> {
  const pushed: PushedRef[] = [];
  for (const [, local, ref, theirs] of input.matchAll(LINE)) {
    const head = /^refs\/(heads|tags|for)\//.test(ref!) ? await resolveCommit(repository, local!) : undefined;
    if (!head) continue;
    const base =
      (await resolveCommit(repository, theirs!)) ?? (await forkPoint(repository, head, remote, configuredBase));
    const isRepeat = pushed.some((each) => each.head === head && each.base === base);
    if (base !== head && !isRepeat) pushed.push({ ref: ref!.replace(/^refs\/\w+\//, ""), head, base });
  }
  return pushed;
}

async function forkPoint(
  { root }: Repository,
  head: string,
  remote: string,
  configuredBase: string | undefined,
): Promise<string | undefined> {
  const theirs = ["HEAD", "main", "master"].map((name) => `refs/remotes/${remote}/${name}`);
  for (const name of [configuredBase ?? [], theirs, USUAL_BASES].flat()) {
    const { status, stdout } = await tryGit(root, ["merge-base", "--end-of-options", name, head]);
    // That a local branch holds the commit says nothing of what the remote has.
    if (status === 0 && (stdout.trim() !== head || theirs.includes(name))) return stdout.trim();
  }
  return undefined;
}
