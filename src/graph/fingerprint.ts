/** A 53-bit hash of code, so it fits a JSON number. Equal ones mean "did not change". Recordings store them. */
export type Fingerprint = number;

/** Accumulates a fingerprint. It is fed once per token, where a call into `node:crypto` would cost more than parsing. */
export class Hasher {
  private low = 0x2545f491;
  private high = 0x1b873593;

  /** Adds a 32-bit integer. */
  integer(value: number): this {
    const low = Math.imul(this.low ^ value, 0x9e3779b1);
    const high = Math.imul(this.high ^ value, 0x5f356495);
    this.low = low ^ (low >>> 15);
    this.high = ((high ^ (high >>> 13)) + this.low) | 0;
    return this;
  }

  text(value: string): this {
    // The steps of `integer`, on locals: this loop sees every character of every file.
    let { low, high } = this.integer(value.length);
    const last = value.length - 1;
    for (let index = 0; index <= last; index += 2) {
      const pair = value.charCodeAt(index) | (index < last ? value.charCodeAt(index + 1) << 16 : 0);
      low = Math.imul(low ^ pair, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high ^ pair, 0x5f356495);
      high = ((high ^ (high >>> 13)) + low) | 0;
    }
    this.low = low;
    this.high = high;
    return this;
  }

  fingerprint(value: Fingerprint): this {
    return this.integer(value >>> 0).integer(Math.floor(value / 2 ** 32));
  }

  finish(): Fingerprint {
    return (this.high >>> 11) * 2 ** 32 + (this.low >>> 0);
  }
}

/** One fingerprint for several parts, in order. */
export function fingerprintOf(...parts: (string | Fingerprint)[]): Fingerprint {
  const hasher = new Hasher();
  for (const part of parts) {
    if (typeof part === "string") hasher.text(part);
    else hasher.fingerprint(part);
  }
  return hasher.finish();
}
