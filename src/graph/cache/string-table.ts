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
    const known = this.ids.get(text);
    if (known !== undefined) return known;
    if (!this.packed) return -1;
    const { slots } = this.packed;
    for (let slot = hash(text) & (slots.length - 1); slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const id = slots[slot]! - 1;
      if (this.text(id) === text) {
        this.ids.set(text, id);
        return id;
      }
    }
    return -1;
  }

  intern(text: string): number {
    let id = this.find(text);
    if (id < 0) {
      id = this.size;
      this.added.push(text);
      this.ids.set(text, id);
    }
    return id;
  }

  text(id: number): string {
    if (id >= this.packedSize) return this.added[id - this.packedSize]!;
    const { bytes, offsets } = this.packed!;
    return bytes.toString("utf8", offsets[id], offsets[id + 1]);
  }

  /** The ids of the strings that start with an ASCII prefix. */
  withPrefix(prefix: string): number[] {
    const found: number[] = [];
    for (let id = 0; id < this.packedSize; id++) {
      const { bytes, offsets } = this.packed!;
      let matched = 0;
      while (matched < prefix.length && bytes[offsets[id]! + matched] === prefix.charCodeAt(matched)) matched++;
      if (matched === prefix.length && offsets[id]! + matched <= offsets[id + 1]!) found.push(id);
    }
    this.added.forEach((text, index) => {
      if (text.startsWith(prefix)) found.push(this.packedSize + index);
    });
    return found;
  }

  all(): string[] {
    return Array.from({ length: this.size }, (_, id) => this.text(id));
  }

  static pack(texts: string[]): PackedStrings {
    const joined = texts.join("");
    const ascii = Buffer.byteLength(joined) === joined.length;
    const offsets = new Int32Array(texts.length + 1);
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(texts.length * 1.5 + 2)));
    texts.forEach((text, id) => {
      offsets[id + 1] = offsets[id]! + (ascii ? text.length : Buffer.byteLength(text));
      let slot = hash(text) & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = id + 1;
    });
    if (ascii) return { bytes: Buffer.from(joined, "latin1"), offsets, slots };
    const bytes = Buffer.alloc(offsets[texts.length]!);
    for (let id = 0; id < texts.length; id++) bytes.write(texts[id]!, offsets[id]!);
    return { bytes, offsets, slots };
  }
}

/** FNV-1a. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value ^ (value >>> 16);
}
