// Bundles the command and the library into dist/. With --types, also writes what a package needs.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { bundle } from "./bundles.mjs";
import { writeLicences, writeTypes } from "./publishable.mjs";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Names the code that wrote a cache, so that no other code reads it. */
function sourceHash() {
  const hash = createHash("sha256").update(JSON.stringify(manifest));
  const files = readdirSync(join(root, "src"), { recursive: true }).filter((name) => /\.\w+$/.test(name));
  for (const name of files.sort()) hash.update(name).update(readFileSync(join(root, "src", name)));
  return hash.digest("hex").slice(0, 16);
}

const { files, inputs } = await bundle(root, sourceHash());

const page = await build({
  absWorkingDir: root,
  entryPoints: ["src/report/html/browser/report.ts", "src/report/html/browser/report.css"],
  outdir: "dist",
  bundle: true,
  minify: true,
  target: "es2023",
  write: false,
});

/** esbuild leaves other characters in regular expressions. ASCII is read without decoding, into half the memory. */
function asAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Node guesses a CommonJS file's exports with a lexer that some minified code defeats, so `import` gets them spelled out. */
const forImport = {
  path: join(root, "dist/index.mjs"),
  text: `import { createRequire } from "node:module";
const library = createRequire(import.meta.url)("./index.cjs");
export const { select } = library;
export default library;
`,
};

const outputs = [...files, ...page.outputFiles, forImport];
mkdirSync(join(root, "dist"), { recursive: true });
for (const { path, text } of outputs) {
  const isCommand = path.endsWith("whichtests.cjs");
  // Renamed into place, because a test run may be using the last build.
  const draft = `${path}.${process.pid}`;
  const code = path.endsWith(".cjs") ? asAscii(text) : text;
  writeFileSync(draft, isCommand ? `#!/usr/bin/env node\n${code}` : code, { mode: isCommand ? 0o755 : 0o644 });
  renameSync(draft, path);
}

for (const name of readdirSync(join(root, "dist")).filter((each) => each.endsWith(".cjs"))) {
  const file = join(root, "dist", name);
  if (!outputs.some(({ path }) => path === file)) rmSync(file, { force: true });
}

if (process.argv.includes("--types")) {
  writeTypes(root);
  writeLicences(root, inputs);
}
