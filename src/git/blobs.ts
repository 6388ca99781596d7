import { createHash } from "node:crypto";
import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { unique } from "../base/collections";
import { gitBytes } from "./command";

/** Larger working-tree files are never read. */
export const LARGEST_READ = 32 * 2 ** 20;

/** File contents by id: from the object store, or as read from the working tree. */
export class Blobs {
  private readonly contents = new Map<string, Buffer>();

  constructor(
    private readonly root: string,
    private readonly algorithm: "sha1" | "sha256",
  ) {}

  /** Keeps a working-tree file under the id that git would give it, so that its facts still serve once it is committed. */
  add(bytes: Buffer): string {
    const id = this.idOf(bytes);
    this.contents.set(id, bytes);
    return id;
  }

  /** Takes a blob from the working tree if the file there still has its id, which is several times faster than git. */
  findOnDisk(id: string, path: string): void {
    if (this.contents.has(id)) return;
    const bytes = readPlainFile(`${this.root}/${path}`);
    if (bytes && this.idOf(bytes) === id) this.contents.set(id, bytes);
  }

  /** Fetches many blobs with one process. */
  prefetch(ids: string[]): void {
    const wanted = unique(ids).filter((id) => !this.contents.has(id) && /^[0-9a-f]+$/.test(id));
    if (wanted.length === 0) return;
    const output = gitBytes(this.root, ["cat-file", "--batch", "--buffer"], `${wanted.join("\n")}\n`);
    let offset = 0;
    for (const id of wanted) {
      const start = output.indexOf(10, offset) + 1;
      const size = Number(output.toString("latin1", offset, start - 1).split(" ")[2]);
      if (Number.isNaN(size)) throw new Error(`git has no object ${id}`);
      this.contents.set(id, output.subarray(start, start + size));
      offset = start + size + 1;
    }
  }

  /** Absent for a working-tree file that was too large to read. */
  read(id: string): Buffer | undefined {
    this.prefetch([id]);
    return this.contents.get(id);
  }

  private idOf(bytes: Buffer): string {
    return createHash(this.algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
  }
}

function readPlainFile(file: string): Buffer | undefined {
  let descriptor = -1;
  try {
    // Opening a named pipe would otherwise wait for a writer.
    descriptor = openSync(file, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    const stats = fstatSync(descriptor);
    return stats.isFile() && stats.size <= LARGEST_READ ? readFileSync(descriptor) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor >= 0) closeSync(descriptor);
  }
}
