import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { keepBytecode, readBytecode } from "./bytecode";

const modules = new Map<string, { exports: unknown }>();

/**
 * A `require` that loads our bundles with the bytecode that V8 made for them last time, which saves a warm run a third of
 * its time. Node 20 has no `module.enableCompileCache`, and later ones keep only what was compiled before the first call.
 */
export function requireCompiled(specifier: string): unknown {
  if (!specifier.startsWith("./")) return require(specifier);
  const name = specifier.slice(2);
  let module = modules.get(name);
  if (!module) {
    module = { exports: {} };
    const file = join(__dirname, name);
    compile(name, file).runInThisContext()(module, requireCompiled, file, __dirname);
    modules.set(name, module);
  }
  return module.exports;
}

function compile(name: string, file: string): Script {
  const stored = readBytecode(name);
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(file, "latin1")}\n})`;
  const script = new Script(source, { filename: file, ...(stored && { cachedData: stored.bytes }) });
  keepBytecode(name, script, script.cachedDataRejected ? undefined : stored);
  return script;
}
