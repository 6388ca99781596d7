import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Script } from "node:vm";
import { crc32 } from "node:zlib";

declare const WHICHTESTS_BUILD: string;

/** What V8 has compiled of one bundle. It compiles a function on its first call, so each run may add to it. */
interface Bytecode {
  bytes: Buffer;
  /** How many more runs write it again. */
  rewrites: number;
}

/** A bundle that this run has loaded. */
export interface Running {
  /** That of its bytecode. */
  name: string;
  script: Script;
  /** Absent if it had none that V8 accepted. */
  stored: Bytecode | undefined;
}

/** A first run may have had no change to look at, so the next ones add to what it stored. */
const REWRITES = 2;
/** A run this long has indexed from scratch, and may have compiled more of the code than the runs before it. */
const THOROUGH_MS = 1000;
const INDEXING = ".indexing";
/** After the bytecode come the number of rewrites and a checksum. */
const TRAILER = 5;

const FOLDER = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "whichtests");
/** One set of files for each installation and Node, so that upgrades replace it rather than pile up. */
const PREFIX = `bytecode-${crc32(`${__dirname}/main.cjs ${process.execPath}`).toString(16)}`;

export function readBytecode(name: string): Bytecode | undefined {
  try {
    const file = readFileSync(fileOf(name));
    if (file.readUInt32LE(file.length - 4) !== checksumOf(file)) return undefined;
    return { bytes: file.subarray(0, -TRAILER), rewrites: file.at(-TRAILER)! };
  } catch {
    return undefined;
  }
}

/**
 * Indexing compiles much that a warm run would only have to load, so a bundle has a second file for when it is loaded
 * to index. This is its name.
 */
export function forIndexing(bundle: string): string {
  return bundle + INDEXING;
}

/** Stores the bundles' bytecode where that is likely to add to what is stored. */
export function writeBytecode(running: Running[], hasIndexed: boolean): void {
  const due = running.flatMap((each) => {
    const bytecode = nextBytecode(each, hasIndexed);
    return bytecode ? { name: each.name, bytecode } : [];
  });
  if (due.length === 0) return;
  try {
    mkdirSync(FOLDER, { recursive: true });
    removeOutdated();
    for (const { name, bytecode } of due) write(name, bytecode);
  } catch {
    // Without a writable cache folder, each run compiles for itself.
  }
}

function nextBytecode({ name, script, stored }: Running, hasIndexed: boolean): Bytecode | undefined {
  if (name.endsWith(INDEXING)) {
    const isThorough = process.cpuUsage().user > THOROUGH_MS * 1000;
    return isThorough || !stored ? { bytes: script.createCachedData(), rewrites: 0 } : undefined;
  }
  // The next runs are on a new index, and may need other functions than the last ones.
  if (hasIndexed) return stored && stored.rewrites < REWRITES ? { ...stored, rewrites: REWRITES } : undefined;
  if (stored?.rewrites === 0) return undefined;
  return { bytes: script.createCachedData(), rewrites: stored ? stored.rewrites - 1 : REWRITES };
}

function write(name: string, { bytes, rewrites }: Bytecode): void {
  const file = Buffer.concat([bytes, Buffer.alloc(TRAILER, rewrites)]);
  file.writeUInt32LE(checksumOf(file), file.length - 4);
  const draft = `${fileOf(name)}.${process.pid}`;
  try {
    writeFileSync(draft, file);
    renameSync(draft, fileOf(name));
  } finally {
    rmSync(draft, { force: true });
  }
}

function removeOutdated(): void {
  for (const file of readdirSync(FOLDER).filter((each) => each === PREFIX || each.startsWith(`${PREFIX}-`))) {
    const bundle = file.slice(PREFIX.length + 1).replace(INDEXING, "");
    if (!bundle || !existsSync(join(__dirname, bundle))) rmSync(join(FOLDER, file), { force: true });
  }
}

function fileOf(name: string): string {
  return join(FOLDER, `${PREFIX}-${name}`);
}

/** V8 checks only the source's length and its own version, so the checksum covers the build and the bytes. */
function checksumOf(file: Buffer): number {
  return crc32(file.subarray(0, -4), crc32(WHICHTESTS_BUILD));
}
