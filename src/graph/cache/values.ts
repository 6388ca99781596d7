import { crc32 } from "node:zlib";

/** The cache does not hold what was written to it. The run starts again without it. */
export class CacheDamaged extends Error {}

/** Gives a range of bytes, in a buffer of just that size if one is given. */
export type ReadRange = (start: number, end: number, into?: Buffer) => Buffer;

/** Texts by number. They are most of the cache and a warm run needs few, so each is read and checked on its own. */
export class Values {
  constructor(
    readonly offsets: Int32Array,
    readonly checksums: Int32Array,
    readonly read: ReadRange,
  ) {}

  text(id: number): string {
    const bytes = this.read(this.offsets[id]!, this.offsets[id + 1]!);
    if (checksum(bytes) !== this.checksums[id]) throw new CacheDamaged();
    return bytes.toString();
  }
}

/**
 * Packs texts, where a number stands for that text of `stored`. Neighbours among those are read in one piece and keep
 * their checksums, so damage still shows when the text is needed.
 */
export function packValues(items: (string | number)[], stored: Values | undefined): Values {
  const offsets = new Int32Array(items.length + 1);
  const checksums = new Int32Array(items.length);
  items.forEach((item, id) => {
    const size =
      typeof item === "string" ? Buffer.byteLength(item) : stored!.offsets[item + 1]! - stored!.offsets[item]!;
    offsets[id + 1] = offsets[id]! + size;
  });
  const buffer = Buffer.allocUnsafeSlow(offsets[items.length]!);
  let unread = 0;
  items.forEach((item, id) => {
    if (typeof item === "string") {
      if (item !== "") {
        buffer.write(item, offsets[id]!);
        checksums[id] = checksum(buffer.subarray(offsets[id], offsets[id + 1]));
      }
      unread = id + 1;
      return;
    }
    checksums[id] = stored!.checksums[item]!;
    if (items[id + 1] === item + 1) return;
    const start = stored!.offsets[items[unread] as number]!;
    stored!.read(start, stored!.offsets[item + 1]!, buffer.subarray(offsets[unread], offsets[id + 1]));
    unread = id + 1;
  });
  return new Values(offsets, checksums, (start, end, into) => {
    if (into) buffer.copy(into, 0, start, end);
    return into ?? buffer.subarray(start, end);
  });
}

export function checksum(bytes: Uint8Array, previous = 0): number {
  return bytes.length === 0 ? previous : crc32(bytes, previous >>> 0) | 0;
}
