import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  read,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { CacheDamaged, checksum, type ReadRange } from "./values";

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
  readTail: ReadRange;
  close(): void;
}

const PREAMBLE = 12;
const PIECE = 2 ** 21;
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

/** Absent when the file is missing, damaged or from another build. */
export function readContainer<Header>(file: string): Container<Header> | undefined {
  const opened = open(file);
  return opened && unpack(opened, 0);
}

/** As `readContainer`. Filling fresh memory is most of the cost, so several threads share that. */
export async function readLargeContainer<Header>(file: string): Promise<Container<Header> | undefined> {
  const opened = open(file);
  if (!opened) return undefined;
  const { descriptor, body } = opened;
  const pieces =
    body.length < 2 * PIECE ? [] : Array.from({ length: Math.floor(body.length / PIECE) }, (_, at) => at * PIECE);
  const filled = await Promise.all(
    pieces.map(
      (start) =>
        new Promise<boolean>((resolve) =>
          read(descriptor, body, start, PIECE, PREAMBLE + start, (_, size) => resolve(size === PIECE)),
        ),
    ),
  );
  return unpack(opened, filled.every(Boolean) ? pieces.length * PIECE : 0);
}

interface Opened {
  descriptor: number;
  preamble: Buffer;
  /** Not yet filled. */
  body: Buffer;
}

function open(file: string): Opened | undefined {
  let descriptor = -1;
  try {
    descriptor = openSync(file, "r");
    const preamble = fill(Buffer.alloc(PREAMBLE), descriptor, 0);
    const size = preamble.readUInt32LE(4);
    if (PREAMBLE + size > fstatSync(descriptor).size) throw new CacheDamaged();
    return { descriptor, preamble, body: Buffer.allocUnsafeSlow(size) };
  } catch {
    if (descriptor >= 0) closeSync(descriptor);
    return undefined;
  }
}

/** The first `filled` bytes of the body have been read. */
function unpack<Header>({ descriptor, preamble, body }: Opened, filled: number): Container<Header> | undefined {
  try {
    fill(body.subarray(filled), descriptor, PREAMBLE + filled);
    if (checksum(body) !== preamble.readInt32LE(0)) throw new CacheDamaged();
    let offset = preamble.readUInt32LE(8);
    const { build, sizes, header } = JSON.parse(body.toString("utf8", 0, offset));
    if (build !== BUILD) throw new CacheDamaged();
    const sections = (sizes as number[]).map((size) => {
      const start = offset + padding(offset);
      offset = start + size;
      return body.subarray(start, offset);
    });
    const end = PREAMBLE + body.length;
    return {
      header,
      sections,
      readTail: (from, to, into = Buffer.allocUnsafeSlow(to - from)) => fill(into, descriptor, end + from),
      close: () => closeSync(descriptor),
    };
  } catch {
    closeSync(descriptor);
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

function fill(bytes: Buffer, descriptor: number, start: number): Buffer {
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
