import { compareText } from "../base/text";
import { git, splitFields } from "./command";

/** A file's mode and content id, as `100644 <id>`. */
export type Entry = string;

/** The files of a commit, sorted by path. */
export interface Listing {
  paths: string[];
  entries: Entry[];
}

/** Files that differ from a listing; `null` is a deletion. */
export type Edits = Map<string, Entry | null>;

export const MODES = { file: "100644", executable: "100755", symlink: "120000", submodule: "160000" } as const;

export function modeOf(entry: Entry): string {
  return entry.slice(0, 6);
}

export function idOf(entry: Entry): string {
  return entry.slice(7);
}

export async function listCommit(root: string, commit: string | undefined): Promise<Listing> {
  if (!commit) return { paths: [], entries: [] };
  const rows = splitFields(await git(root, ["ls-tree", "-r", "-z", "--full-tree", commit])).map((row) => {
    const tab = row.indexOf("\t");
    return { path: row.slice(tab + 1), entry: row.slice(0, 7) + row.slice(row.indexOf(" ", 7) + 1, tab) };
  });
  rows.sort((left, right) => compareText(left.path, right.path));
  return { paths: rows.map((row) => row.path), entries: rows.map((row) => row.entry) };
}

export async function editsBetween(root: string, from: string, to: string): Promise<Edits> {
  const edits: Edits = new Map();
  if (from === to) return edits;
  const options = ["-r", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none"];
  const fields = splitFields(await git(root, ["diff-tree", ...options, from, to, "--"]));
  for (let index = 0; index < fields.length; index += 2) {
    const [, mode, , id, status] = fields[index]!.split(" ");
    edits.set(fields[index + 1]!, status === "D" ? null : `${mode} ${id}`);
  }
  return edits;
}

/** The index of the first path that is not before the given one. */
export function lowerBound(paths: string[], path: string): number {
  let low = 0;
  for (let high = paths.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (paths[middle]! < path) low = middle + 1;
    else high = middle;
  }
  return low;
}
