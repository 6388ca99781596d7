import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { forIndexing, type Running, readBytecode, writeBytecode } from "./bytecode";

type Main = typeof import("../main");

const modules = new Map<string, unknown>();
const running: Running[] = [];
/** Until the main bundle is loaded, nothing has set a flag. */
let withDefaultFlags: Main["withDefaultFlags"] = (work) => work();
let hasIndexedMany: Main["hasIndexedMany"] = () => false;

/**
 * Loads the command's bundles with the bytecode that V8 made for them last time, which saves a warm run a third of its
 * time. Node 20 has no `module.enableCompileCache`, and later ones keep only what was compiled before the first call.
 */
export function loadMain(): Main {
  const main = requireCompiled("./main.cjs") as Main;
  ({ withDefaultFlags, hasIndexedMany } = main);
  process.once("exit", () => withBytecodeFlags(() => writeBytecode(running, hasIndexedMany())));
  return main;
}

function requireCompiled(specifier: string): unknown {
  if (!specifier.startsWith("./")) return require(specifier);
  const name = specifier.slice(2);
  if (!modules.has(name)) {
    const module = { exports: {} };
    const file = join(__dirname, name);
    withBytecodeFlags(() => compile(hasIndexedMany() ? forIndexing(name) : name, file)).runInThisContext()(
      module,
      requireCompiled,
      file,
      __dirname,
    );
    modules.set(name, module.exports);
  }
  return modules.get(name);
}

/** Once indexing has begun the flags stay as they are, so its bytecode is read and written under those. */
function withBytecodeFlags<Result>(work: () => Result): Result {
  return hasIndexedMany() ? work() : withDefaultFlags(work);
}

function compile(name: string, file: string): Script {
  const stored = readBytecode(name);
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(file, "latin1")}\n})`;
  const script = new Script(source, { filename: file, ...(stored && { cachedData: stored.bytes }) });
  running.push({ name, script, stored: script.cachedDataRejected ? undefined : stored });
  return script;
}
