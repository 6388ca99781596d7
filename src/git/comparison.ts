import { UserError } from "../base/user-error";
import { type Base, resolveBase, unlessInCi } from "./base";
import { Blobs } from "./blobs";
import { type Edits, editsBetween } from "./listing";
import { type Repository, resolveCommit } from "./repository";
import { type StatusRow, stagedEdits, workingTreeEdits } from "./status";

export interface ComparisonOptions {
  base?: string | undefined;
  /** A commit to compare in place of the working tree. */
  head?: string | undefined;
  /** Compare with `base` itself, a commit id, and not with its merge base: a forced push also undoes commits. */
  exactBase?: boolean | undefined;
  /** Compare the index in place of the working tree. */
  staged?: boolean | undefined;
}

/** The two sides of a change: a commit, and the edits that lead from it to the other side. */
export interface Comparison {
  base: Base;
  /** The merge base; without one, the newest commit there is, so that the suites can still be found. */
  commit: string | undefined;
  /** The commit that `--head` names. */
  head: string | undefined;
  staged: boolean;
  edits: Edits;
  blobs: Blobs;
}

export async function compare(
  repository: Repository,
  options: ComparisonOptions & { configuredBase: string | undefined },
  status: Promise<StatusRow[]>,
): Promise<Comparison> {
  const head = options.head === undefined ? undefined : await resolveCommit(repository, options.head);
  if (options.head !== undefined && !head) {
    throw new UserError(`--head "${options.head}" names no commit. Check the spelling, or fetch it.`);
  }
  const tip = head ?? repository.head;
  const base: Base =
    options.exactBase && options.base
      ? { name: options.base, mergeBase: options.base }
      : await resolveBase(repository, tip, { flag: options.base, config: options.configuredBase }, process.env);
  const commit = base.mergeBase ?? tip;
  const blobs = new Blobs(repository.root, tip?.length === 64 ? "sha256" : "sha1");
  const edits: Edits = commit && tip ? await editsBetween(repository.root, commit, tip) : new Map();
  if (!head) {
    const read = options.staged ? stagedEdits : workingTreeEdits;
    for (const [path, entry] of read(repository.root, await status, blobs)) edits.set(path, entry);
  }
  const isEmpty = options.base === undefined && base.mergeBase === tip && edits.size === 0 && !options.staged;
  return {
    base: isEmpty ? unlessInCi(base, process.env) : base,
    commit,
    head,
    staged: options.staged ?? false,
    edits,
    blobs,
  };
}
