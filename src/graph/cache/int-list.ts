/** A growable list of 32-bit integers. */
export class IntList {
  length: number;
  private items: Int32Array;

  /** `room` is how many integers after the given ones, in their buffer, the list may write over. */
  constructor(items: Int32Array = new Int32Array(0), room = 0) {
    this.items = new Int32Array(items.buffer, items.byteOffset, items.length + room);
    this.length = items.length;
  }

  push(value: number): void {
    if (this.length === this.items.length) {
      const grown = new Int32Array(Math.ceil(this.length * 1.5) + 4096);
      grown.set(this.items);
      this.items = grown;
    }
    this.items[this.length++] = value;
  }

  /** The items so far, without a copy. */
  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}

/** The items with `filler` after them up to a length: in place if that takes no more than the room after them. */
export function lengthened(items: Int32Array, room: number, length: number, filler = 0): Int32Array {
  const fits = length <= items.length + room;
  const longer = fits ? new Int32Array(items.buffer, items.byteOffset, length) : new Int32Array(length);
  if (!fits) longer.set(items);
  return fits || filler !== 0 ? longer.fill(filler, items.length) : longer;
}
