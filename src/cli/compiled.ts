import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

declare const WHICHTESTS_BUILD: string;

/** A run this long has indexed a repository, and so has compiled more of the code than the run that left the bytecode. */
const THOROUGH_MS = 1000;

/**
 * Loads a bundle with the bytecode that V8 made for it last time, which saves a warm run a third of its time. Node 20
 * has no `module.enableCompileCache`, and later ones keep only what was compiled before the first call.
 */
export function requireCompiled<Exports>(bundle: string): Exports {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "whichtests");
  // One file for each installation and Node, so that upgrades replace it rather than pile up.
  const file = join(folder, `bytecode-${crc32(`${bundle} ${process.execPath}`).toString(16)}`);
  const cachedData = readBytecode(file);
  const source = `(function (module, exports, require, __filename, __dirname) {${readFileSync(bundle, "latin1")}\n})`;
  const script = new Script(source, { filename: bundle, ...(cachedData && { cachedData }) });
  process.once("exit", () => {
    const isThorough = process.cpuUsage().user > THOROUGH_MS * 1000;
    if (!cachedData || script.cachedDataRejected || isThorough) writeBytecode(file, script.createCachedData());
  });
  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, require, bundle, dirname(bundle));
  return module.exports as Exports;
}

/** V8 checks only the source's length and its own version, so the checksum covers the build and the bytes. */
function checksumOf(bytecode: Buffer): number {
  return crc32(bytecode, crc32(WHICHTESTS_BUILD));
}

function readBytecode(file: string): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    const bytecode = bytes.subarray(0, -4);
    return bytes.readUInt32LE(bytecode.length) === checksumOf(bytecode) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

function writeBytecode(file: string, bytecode: Buffer): void {
  const draft = `${file}.${process.pid}`;
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32LE(checksumOf(bytecode));
  try {
    mkdirSync(dirname(file), { recursive: true });
    try {
      writeFileSync(draft, Buffer.concat([bytecode, checksum]));
      renameSync(draft, file);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // Without a writable cache folder, each run compiles for itself.
  }
}
