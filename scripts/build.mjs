// Bundles the command and the library into dist/. With --types, also writes what a package needs.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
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

/** Bundles that are read only when a dynamic import asks for them. Each has its own copy of the modules that it uses. */
const lazyBundles = { main: "src/cli/main.ts", mcp: "src/integrations/mcp/server.ts" };

const loadLazily = {
  name: "lazy-bundles",
  setup({ onResolve }) {
    onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      const file = join(resolveDir, `${path}.ts`);
      const name = Object.keys(lazyBundles).find((each) => join(root, lazyBundles[each]) === file);
      return kind === "dynamic-import" && name ? { path: `./${name}.cjs`, external: true } : undefined;
    });
  },
};

const { outputFiles, metafile } = await build({
  metafile: process.argv.includes("--types"),
  absWorkingDir: root,
  entryPoints: { whichtests: "src/cli/entry.ts", index: "src/index.ts", worker: "src/worker.ts", ...lazyBundles },
  plugins: [loadLazily],
  // A real `import()` would start Node's ES module loader.
  supported: { "dynamic-import": false },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  // CommonJS starts about 6 ms sooner than an ES module.
  format: "cjs",
  target: "node20.19",
  external: Object.keys(manifest.dependencies),
  loader: { ".py": "text", ".embedded.cjs": "text", ".embedded.mjs": "text" },
  minifyWhitespace: true,
  minifySyntax: true,
  define: { WHICHTESTS_BUILD: JSON.stringify(sourceHash()) },
  write: false,
});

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

mkdirSync(join(root, "dist"), { recursive: true });
for (const { path, text } of [...outputFiles, ...page.outputFiles, forImport]) {
  const isCommand = path.endsWith("whichtests.cjs");
  // Renamed into place, because a test run may be using the last build.
  const draft = `${path}.${process.pid}`;
  const code = path.endsWith(".cjs") ? asAscii(text) : text;
  writeFileSync(draft, isCommand ? `#!/usr/bin/env node\n${code}` : code, { mode: isCommand ? 0o755 : 0o644 });
  renameSync(draft, path);
}

if (process.argv.includes("--types")) {
  writeTypes(root);
  writeLicences(root, Object.keys(metafile.inputs));
}
