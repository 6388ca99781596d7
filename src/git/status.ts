import { type BigIntStats, fstatSync, lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { textOf } from "../base/files";
import { folderOf, foldersAbove, nameOf } from "../base/paths";
import { type Blobs, LARGEST_READ } from "./blobs";
import { git, splitFields } from "./command";
import { convertLineEnds } from "./line-ends";
import { type Edits, MODES } from "./listing";
import { STATUS } from "./questions";

/** A file that differs from HEAD in the index or the working tree. */
export interface StatusRow {
  path: string;
  /** What the index holds; absent for an untracked file, and for one in conflict. */
  staged?: { mode: string; id: string };
  /** Git's view of the mode on disk, which respects `core.fileMode` and `core.symlinks`. */
  mode?: string;
  /** Whether the working tree differs from the index. */
  dirty: boolean;
  /** Git lists an untracked repository as one folder. */
  isFolder?: boolean;
}

const ABSENT = "000000";

export async function readStatus(folder: string): Promise<StatusRow[]> {
  const rows: StatusRow[] = [];
  for (const line of splitFields(await git(folder, STATUS))) {
    const fields = line.split(" ");
    if (fields[0] === "?")
      rows.push({ path: line.slice(2).replace(/\/$/, ""), dirty: true, isFolder: line.endsWith("/") });
    else if (fields[0] === "u") rows.push({ path: fields.slice(10).join(" "), mode: fields[6], dirty: true });
    else if (fields[0] === "1") {
      const staged = { mode: fields[4]!, id: fields[7]! };
      rows.push({ path: fields.slice(8).join(" "), staged, mode: fields[5], dirty: fields[1]![1] !== "." });
    }
  }
  return withoutByProducts(rows);
}

const BY_PRODUCT =
  /(^|\/)(__pycache__|node_modules|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.tox|\.nox|\.phpunit\.cache|[^/]+\.egg-info)(\/|$)|(^|\/)(\.DS_Store|\.coverage|\.phpunit\.result\.cache)$/;

/** What running tests or installing packages leaves behind is no change, even where no `.gitignore` says so. */
function withoutByProducts(rows: StatusRow[]): StatusRow[] {
  const isUntracked = (row: StatusRow): boolean => row.mode === undefined;
  const environments = new Set(
    rows.filter((row) => isUntracked(row) && nameOf(row.path) === "pyvenv.cfg").map((row) => folderOf(row.path)),
  );
  environments.delete("");
  const isByProduct = (path: string): boolean =>
    BY_PRODUCT.test(path) || (environments.size > 0 && foldersAbove(path).some((folder) => environments.has(folder)));
  return rows.filter((row) => !isUntracked(row) || !isByProduct(row.path));
}

/** How the index differs from HEAD. A file in conflict counts as it is on disk. */
export function stagedEdits(root: string, rows: StatusRow[], blobs: Blobs): Edits {
  const tracked = rows.filter((row) => row.mode !== undefined);
  const asStaged = tracked.map((row) => ({ ...row, dirty: !row.staged }));
  return workingTreeEdits(root, asStaged, blobs);
}

/** How the working tree differs from HEAD. */
export function workingTreeEdits(root: string, rows: StatusRow[], blobs: Blobs): Edits {
  const edits: Edits = new Map();
  for (const { path, staged, mode, dirty, isFolder } of rows) {
    if (mode === undefined && isOwnOutput(join(root, path))) continue;
    if (isFolder && isWorktree(join(root, path))) continue;
    if (dirty || !staged) edits.set(path, entryOnDisk(join(root, path), mode, blobs));
    else edits.set(path, staged.mode === ABSENT ? null : `${staged.mode} ${staged.id}`);
  }
  const modified = rows.filter(({ staged, dirty }) => staged && dirty).map(({ path }) => path);
  convertLineEnds(root, modified, edits, blobs);
  return edits;
}

/** `git worktree add .worktrees/fix` holds another branch, which is no part of this one. */
function isWorktree(folder: string): boolean {
  const link = join(folder, ".git");
  const isLinked = lstatSync(link, { throwIfNoEntry: false })?.isFile() === true;
  return isLinked && /^gitdir: .*\/worktrees\/[^/]+\s*$/.test(textOf(link));
}

/** In `whichtests > selection.txt`, the shell has made that file before we look. */
function isOwnOutput(file: string): boolean {
  outputs ??= [1, 2].flatMap((descriptor) => {
    try {
      return [fstatSync(descriptor, { bigint: true })].filter((stats) => stats.isFile());
    } catch {
      return [];
    }
  });
  const stats = outputs.length > 0 ? lstatSync(file, { bigint: true, throwIfNoEntry: false }) : undefined;
  return outputs.some(({ dev, ino }) => stats?.dev === dev && stats.ino === ino);
}

let outputs: BigIntStats[] | undefined;

function entryOnDisk(file: string, knownMode: string | undefined, blobs: Blobs): string | null {
  const stats = knownMode === ABSENT ? undefined : lstatSync(file, { throwIfNoEntry: false });
  // A name that is not UTF-8 is garbled by now, so the file cannot be opened.
  if (!stats) return knownMode !== ABSENT && file.includes("\ufffd") ? `${knownMode ?? MODES.file} unread-name` : null;
  const mode = knownMode ?? modeOnDisk(stats);
  if (stats.isSymbolicLink()) return `${mode} ${blobs.add(readlinkSync(file, "buffer"))}`;
  if (!stats.isFile() || stats.size > LARGEST_READ) return `${mode} unread-${stats.size}-${stats.mtimeMs}`;
  try {
    return `${mode} ${blobs.add(readFileSync(file))}`;
  } catch {
    return `${mode} unread-${stats.size}-${stats.mtimeMs}`;
  }
}

function modeOnDisk(stats: Stats): string {
  if (stats.isSymbolicLink()) return MODES.symlink;
  if (stats.isDirectory()) return MODES.submodule;
  return stats.mode & 0o100 ? MODES.executable : MODES.file;
}
