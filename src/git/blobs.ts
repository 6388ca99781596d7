import { createHash } from "node:crypto";
import { gitBytes } from "./command";

/** File contents by id: from the object store, or as read from the working tree. */
export class Blobs {
  private readonly contents = new Map<string, Buffer>();

  constructor(
    private readonly root: string,
    private readonly algorithm: "sha1" | "sha256",
  ) {}

  /** Keeps a working-tree file under the id that git would give it, so that its facts still serve once it is committed. */
  add(bytes: Buffer): string {
    const id = createHash(this.algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
    this.contents.set(id, bytes);
    return id;
  }

  /** Fetches many blobs with one process. */
  prefetch(ids: string[]): void {
    const wanted = [...new Set(ids)].filter((id) => !this.contents.has(id) && /^[0-9a-f]+$/.test(id));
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
}
