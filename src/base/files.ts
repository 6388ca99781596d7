import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { decodeText } from "./text";
import { messageOf, UserError } from "./user-error";

/** A file's text, however it was saved. A missing file has none. */
export function textOf(file: string): string {
  return existsSync(file) ? decodeText(readFileSync(file)) : "";
}

/**
 * Writes a file in one step, so that a full disk or a kill leaves the old one whole. It keeps the old one's mode unless
 * another is given, and a symlink to it stays a symlink.
 */
export function replaceFile(path: string, content: string | Uint8Array, mode?: number): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // A device or a pipe, such as /dev/stdout, is written to and must not be replaced.
  if (old && !old.isFile()) {
    writeFileSync(path, content);
    return;
  }
  const file = old ? realpathSync(path) : path;
  const draft = `${file}.${process.pid}.draft`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(draft, content, { mode: mode ?? old?.mode ?? 0o666 });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A new folder for temporary files, which the caller removes. */
export function scratchFolder(prefix = "whichtests-"): string {
  try {
    return mkdtempSync(join(tmpdir(), prefix));
  } catch (error) {
    throw new UserError(
      `cannot make a folder in ${tmpdir()} (${messageOf(error)}). Set TMPDIR to one that can be written.`,
    );
  }
}
