import { crc32 } from "node:zlib";
import { IntList } from "./int-list";

/** The cache does not hold what was written to it. The run starts again without it. */
export class CacheDamaged extends Error {}

/** Texts by number. They are most of the cache and a warm run needs few, so each is read and checked on its own. */
export class Values {
  constructor(
    readonly offsets: Int32Array,
    readonly checksums: Int32Array,
    readonly read: (start: number, end: number) => Buffer,
  ) {}

  bytes(id: number): Buffer {
    const bytes = this.read(this.offsets[id]!, this.offsets[id + 1]!);
    if (checksum(bytes) !== this.checksums[id]) throw new CacheDamaged();
    return bytes;
  }

  text(id: number): string {
    return this.bytes(id).toString();
  }
}

export class ValuesWriter {
  private buffer = Buffer.allocUnsafe(2 ** 20);
  private size = 0;
  private readonly offsets = new IntList(new Int32Array(1));
  private readonly checksums = new IntList();

  add(value: string | Buffer): void {
    const most = this.size + value.length * 3;
    if (most > this.buffer.length) {
      const grown = Buffer.allocUnsafe(Math.max(most, this.size * 2));
      this.buffer.copy(grown, 0, 0, this.size);
      this.buffer = grown;
    }
    const start = this.size;
    this.size += typeof value === "string" ? this.buffer.write(value, start) : value.copy(this.buffer, start);
    this.offsets.push(this.size);
    this.checksums.push(checksum(this.buffer.subarray(start, this.size)));
  }

  finish(): Values {
    return new Values(this.offsets.view(), this.checksums.view(), (start, end) => this.buffer.subarray(start, end));
  }
}

export function checksum(bytes: Uint8Array, previous = 0): number {
  return bytes.length === 0 ? previous : crc32(bytes, previous >>> 0) | 0;
}
