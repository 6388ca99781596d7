import {
  constants,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { storeFolder } from "../analysis/analyse";
import { messageOf, UserError } from "../base/user-error";
import { git, splitFields } from "../git/command";
import { openRepository, type Repository } from "../git/repository";
import type { Suite } from "../graph/plugins";
import redirect from "./sitecustomize.py";

/** A repository whose `HEAD` is the user's working tree, with the ignored files that its tests need. */
export interface Copy {
  root: string;
  /** The suite with the variables that keep its processes out of the original. */
  confine(suite: Suite): Suite;
  /** Takes back what tests did to tracked files, and hides the files that they left, so that nothing counts as changed. */
  settle(): Promise<void>;
}

/** Caches that hold the original's absolute paths. Laravel would write to its `storage` through a cached config. */
const STALE = /(^|\/)(\.git|__pycache__|bootstrap\/cache\/[^/]+\.php)$/;

/**
 * `node_modules` and `vendor` are copied, since Node and PHP resolve a link and would then load the original's code
 * through workspace links and the autoloader. A virtualenv cannot be moved, so it is linked and its imports redirected.
 */
export async function copyRepository(
  repository: Repository,
  scratch: string,
  onProgress: (done: number, total: number) => void,
  stop: AbortSignal,
): Promise<Copy> {
  const root = join(scratch, "copy", basename(repository.root));
  await git(scratch, [
    "clone",
    "-q",
    "--shared",
    "--no-checkout",
    "--template=",
    "-o",
    "origin",
    "--",
    repository.root,
    root,
  ]);
  const linked = await copyFiles(repository.root, root, scratch, onProgress, stop);
  stop.throwIfAborted();
  await commitEverything(repository, root, linked);
  const [store, copied] = [storeFolder(repository), storeFolder(await openRepository(root))];
  if (store !== copied && existsSync(store)) cpSync(store, copied, { recursive: true });

  const python = join(scratch, "python");
  mkdirSync(python);
  writeFileSync(join(python, "sitecustomize.py"), redirect);
  writeFileSync(join(python, "roots.txt"), [repository.root, root].join("\0"));
  const confine = (suite: Suite): Suite => {
    const PYTHONPATH = [python, suite.env?.PYTHONPATH ?? process.env.PYTHONPATH].filter(Boolean).join(delimiter);
    // `uv run` would install the copy into the user's virtualenv, and Python would write its bytecode there.
    const env = { ...suite.env, PYTHONPATH, PYTHONPYCACHEPREFIX: join(scratch, "bytecode"), UV_NO_SYNC: "1" };
    return { ...suite, env };
  };
  return { root, confine, settle: () => settle(root) };
}

/** Returns the folders that it linked in place of copying. */
async function copyFiles(
  original: string,
  copy: string,
  scratch: string,
  onProgress: (done: number, total: number) => void,
  stop: AbortSignal,
): Promise<string[]> {
  const linked: string[] = [];
  const folders = [""];
  for (const [done, folder] of folders.entries()) {
    onProgress(done, folders.length);
    // Lets a signal through.
    await setImmediate();
    stop.throwIfAborted();
    try {
      for (const entry of readdirSync(join(original, folder), { withFileTypes: true })) {
        const path = folder ? `${folder}/${entry.name}` : entry.name;
        const [from, to] = [join(original, path), join(copy, path)];
        if (STALE.test(path) || from === scratch) continue;
        if (entry.isFile()) copyFileSync(from, to, constants.COPYFILE_FICLONE);
        else if (entry.isSymbolicLink()) symlinkSync(targetInCopy(from, original, copy), to);
        else if (entry.isDirectory() && isVirtualenv(from)) {
          symlinkSync(from, to, "junction");
          linked.push(path);
        } else if (entry.isDirectory()) {
          mkdirSync(to);
          folders.push(path);
        }
      }
    } catch (error) {
      // Such as a database's volume, which belongs to a container's user.
      if ((error as NodeJS.ErrnoException).syscall === "scandir") continue;
      throw new UserError(
        `cannot copy the repository (${messageOf(error)}). Make that readable, or set TMPDIR to a disk with room.`,
      );
    }
  }
  return linked;
}

function isVirtualenv(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg")) || existsSync(join(folder, "conda-meta"));
}

/** A link within the repository stays within the copy, and one that leaves it leads where it did. */
function targetInCopy(link: string, original: string, copy: string): string {
  const text = readlinkSync(link);
  const target = resolve(dirname(link), text);
  const inner = relative(original, target);
  if (inner.split(sep)[0] === ".." || isAbsolute(inner)) return target;
  return isAbsolute(text) ? join(copy, inner) : text;
}

async function settle(root: string): Promise<void> {
  await git(root, ["reset", "-q", "--hard", "--no-recurse-submodules"]);
  hideFromGit(root, splitFields(await git(root, ["ls-files", "-z", "--others", "--exclude-standard"])));
}

function hideFromGit(root: string, paths: string[]): void {
  const patterns = paths.map((path) => `\n/${path.replace(/[\\*?[ ]/g, "\\$&")}`);
  writeFileSync(join(root, ".git", "info", "exclude"), patterns.join(""), { flag: "a" });
}

/** With plumbing and no hooks, so that the user's git settings neither run nor ask for anything. */
async function commitEverything({ head, commonDir }: Repository, root: string, linked: string[]): Promise<void> {
  const info = join(root, ".git", "info");
  mkdirSync(info, { recursive: true });
  if (existsSync(join(commonDir, "info", "exclude")))
    copyFileSync(join(commonDir, "info", "exclude"), join(info, "exclude"));
  hideFromGit(root, linked);
  const settings = ["user.name=whichtests", "user.email=audit@whichtests.invalid", `core.hooksPath=${info}`];
  const inCopy = async (...args: string[]): Promise<string> =>
    (await git(root, [...settings.flatMap((setting) => ["-c", setting]), ...args])).trim();
  await inCopy("remote", "remove", "origin");
  if (head) await inCopy("read-tree", head);
  await inCopy("add", "-A");
  const parent = head ? ["-p", head] : [];
  const commit = await inCopy(
    "commit-tree",
    "--no-gpg-sign",
    ...parent,
    "-m",
    "Working tree",
    await inCopy("write-tree"),
  );
  await inCopy("update-ref", "HEAD", commit);
}
