/** Strings with a hash table over them, in a form that is ready for look-ups as soon as its bytes are read. */
export interface PackedStrings {
  bytes: Buffer;
  offsets: Int32Array;
  /** Open addressing; a slot holds an id plus one. */
  slots: Int32Array;
}

/** Numbers strings in order of arrival, after those of a packed table. */
export class StringTable {
  private readonly packedSize: number;
  private readonly ids = new Map<string, number>();
  private readonly added: string[] = [];

  constructor(private readonly packed?: PackedStrings) {
    this.packedSize = packed ? packed.offsets.length - 1 : 0;
  }

  get size(): number {
    return this.packedSize + this.added.length;
  }

  /** The id, or -1. */
  find(text: string): number {
    return this.ids.get(text) ?? (this.packed ? this.findPacked(this.packed, text) : -1);
  }

  intern(text: string): number {
    const known = this.find(text);
    if (known >= 0) return known;
    const id = this.packedSize + this.added.push(text) - 1;
    this.ids.set(text, id);
    return id;
  }

  text(id: number): string {
    if (id >= this.packedSize) return this.added[id - this.packedSize]!;
    const { bytes, offsets } = this.packed!;
    return bytes.toString("utf8", offsets[id], offsets[id + 1]);
  }

  /** The ids, from `first` on, of the strings that start with a prefix. */
  withPrefix(prefix: string, first = 0): number[] {
    const found = this.packed && first < this.packedSize ? packedWithPrefix(this.packed, prefix, first) : [];
    for (let index = Math.max(0, first - this.packedSize); index < this.added.length; index++)
      if (this.added[index]!.startsWith(prefix)) found.push(this.packedSize + index);
    return found;
  }

  pack(): PackedStrings {
    return StringTable.pack(this.packed ? Array.from({ length: this.size }, (_, id) => this.text(id)) : this.added);
  }

  static pack(texts: string[]): PackedStrings {
    const joined = texts.join("");
    const ascii = Buffer.byteLength(joined) === joined.length;
    const offsets = new Int32Array(texts.length + 1);
    for (let id = 0; id < texts.length; id++)
      offsets[id + 1] = offsets[id]! + (ascii ? texts[id]!.length : Buffer.byteLength(texts[id]!));
    const bytes = ascii ? Buffer.from(joined, "latin1") : Buffer.alloc(offsets[texts.length]!);
    if (!ascii) for (let id = 0; id < texts.length; id++) bytes.write(texts[id]!, offsets[id]!);
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(texts.length * 1.5 + 2)));
    for (let id = 0; id < texts.length; id++) {
      let slot = hash(bytes, offsets[id]!, offsets[id + 1]!) & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = id + 1;
    }
    return { bytes, offsets, slots };
  }

  private findPacked({ bytes, offsets, slots }: PackedStrings, text: string): number {
    const wanted = Buffer.from(text);
    const mask = slots.length - 1;
    for (let slot = hash(wanted, 0, wanted.length) & mask; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const id = slots[slot]! - 1;
      const start = offsets[id]!;
      if (offsets[id + 1]! - start !== wanted.length || wanted.compare(bytes, start, offsets[id + 1]) !== 0) continue;
      this.ids.set(text, id);
      return id;
    }
    return -1;
  }
}

/** Searching all the bytes at once is native code, and many times faster than looking at each string. */
function packedWithPrefix({ bytes, offsets }: PackedStrings, prefix: string, first: number): number[] {
  const wanted = Buffer.from(prefix);
  const found: number[] = [];
  let id = first;
  for (
    let at = bytes.indexOf(wanted, offsets[id]);
    at >= 0 && at < bytes.length;
    at = bytes.indexOf(wanted, offsets[++id])
  ) {
    for (let high = offsets.length - 2; id < high; ) {
      const middle = (id + high + 1) >>> 1;
      if (offsets[middle]! <= at) id = middle;
      else high = middle - 1;
    }
    if (offsets[id] === at && at + wanted.length <= offsets[id + 1]!) found.push(id);
  }
  return found;
}

/** FNV-1a. */
function hash(bytes: Uint8Array, start: number, end: number): number {
  let value = 0x811c9dc5 | 0;
  for (let index = start; index < end; index++) value = Math.imul(value ^ bytes[index]!, 0x01000193);
  return value ^ (value >>> 16);
}
