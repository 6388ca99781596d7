/** Numbers in order of arrival. It has room for each number once. */
export class Ring {
  private readonly items: Int32Array;
  head = 0;
  tail = 0;

  constructor(most: number) {
    this.items = new Int32Array(2 ** Math.ceil(Math.log2(most + 1)));
  }

  push(item: number): void {
    this.items[this.tail] = item;
    this.tail = (this.tail + 1) & (this.items.length - 1);
  }

  shift(): number {
    const item = this.items[this.head]!;
    this.head = (this.head + 1) & (this.items.length - 1);
    return item;
  }
}
