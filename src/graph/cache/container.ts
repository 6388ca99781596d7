import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { CacheDamaged, checksum } from "./values";

/** Set by the build to a hash of the source, so that a cache is only ever read by the code that wrote it. */
declare const WHICHTESTS_BUILD: string | undefined;
const BUILD = typeof WHICHTESTS_BUILD === "string" ? WHICHTESTS_BUILD : "unbuilt";

/**
 * A cache file: a checksum, the size of the checked part, the size of a JSON header, the header, sections aligned for
 * typed arrays, and then a tail that is read piece by piece.
 */
export interface Container<Header> {
  header: Header;
  sections: Buffer[];
  readTail(start: number, end: number): Buffer;
  close(): void;
}

const PREAMBLE = 12;
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

/** Absent when the file is missing, damaged or from another build. */
export function readContainer<Header>(file: string): Container<Header> | undefined {
  let descriptor = -1;
  try {
    descriptor = openSync(file, "r");
    const preamble = readRange(descriptor, 0, PREAMBLE);
    const end = PREAMBLE + preamble.readUInt32LE(4);
    if (end > fstatSync(descriptor).size) throw new CacheDamaged();
    const body = readRange(descriptor, PREAMBLE, end);
    if (checksum(body) !== preamble.readInt32LE(0)) throw new CacheDamaged();
    let offset = preamble.readUInt32LE(8);
    const { build, sizes, header } = JSON.parse(body.toString("utf8", 0, offset));
    if (build !== BUILD) throw new CacheDamaged();
    const sections = (sizes as number[]).map((size) => {
      const start = offset + padding(offset);
      offset = start + size;
      return body.subarray(start, offset);
    });
    return {
      header,
      sections,
      readTail: (from, to) => readRange(descriptor, end + from, end + to),
      close: () => closeSync(descriptor),
    };
  } catch {
    if (descriptor >= 0) closeSync(descriptor);
    return undefined;
  }
}

/** Replaces the file in one step. A cache that cannot be written only costs time, so failure is silent. */
export function writeContainer(file: string, header: unknown, sections: ArrayBufferView[], tail?: Buffer): void {
  const sizes = sections.map((section) => section.byteLength);
  const json = Buffer.from(JSON.stringify({ build: BUILD, sizes, header }));
  const parts: Buffer[] = [json];
  let size = json.length;
  for (const section of sections) {
    parts.push(Buffer.alloc(padding(size)), Buffer.from(section.buffer, section.byteOffset, section.byteLength));
    size += padding(size) + section.byteLength;
  }
  const preamble = Buffer.alloc(PREAMBLE);
  preamble.writeInt32LE(parts.reduce((sum, part) => checksum(part, sum), 0));
  preamble.writeUInt32LE(size, 4);
  preamble.writeUInt32LE(json.length, 8);

  const draft = `${file}.${process.pid}-${Math.random().toString(36).slice(2)}.draft`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    removeAbandonedDrafts(dirname(file));
    const descriptor = openSync(draft, "wx");
    try {
      for (const part of [preamble, ...parts, ...(tail ? [tail] : [])]) writeFileSync(descriptor, part);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, file);
  } catch {
    discard(draft);
  }
}

export function integers(section: Buffer): Int32Array {
  return new Int32Array(section.buffer, section.byteOffset, section.length / 4);
}

function readRange(descriptor: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(end - start);
  if (bytes.length > 0 && readSync(descriptor, bytes, 0, bytes.length, start) !== bytes.length)
    throw new CacheDamaged();
  return bytes;
}

function padding(size: number): number {
  return -size & 3;
}

/** A process that is killed while writing leaves its draft behind. */
function removeAbandonedDrafts(folder: string): void {
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".draft"))) {
    const written = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs;
    if (written !== undefined && Date.now() - written > ABANDONED_AFTER_MS) discard(join(folder, name));
  }
}

function discard(file: string): void {
  try {
    rmSync(file, { force: true });
  } catch {
    // The folder is read-only, or is not a folder.
  }
}
