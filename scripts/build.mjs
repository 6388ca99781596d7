// Bundles the command and the library into dist/. With --types, also writes the library's declarations.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Names the code that wrote a cache, so that no other code reads it. */
function sourceHash() {
  const hash = createHash("sha256").update(JSON.stringify(manifest));
  const files = readdirSync(join(root, "src"), { recursive: true }).filter((name) => /\.\w+$/.test(name));
  for (const name of files.sort()) hash.update(name).update(readFileSync(join(root, "src", name)));
  return hash.digest("hex").slice(0, 16);
}

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: { whichtests: "src/cli/main.ts", index: "src/index.ts" },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  // CommonJS starts about 6 ms sooner than an ES module.
  format: "cjs",
  target: "node20.19",
  external: Object.keys(manifest.dependencies),
  loader: { ".py": "text" },
  define: { WHICHTESTS_BUILD: JSON.stringify(sourceHash()) },
  write: false,
});

mkdirSync(join(root, "dist"), { recursive: true });
for (const { path, text } of outputFiles) {
  const isCommand = path.endsWith("whichtests.cjs");
  // Renamed into place, because a test run may be using the last build.
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, isCommand ? `#!/usr/bin/env node\n${text}` : text, { mode: isCommand ? 0o755 : 0o644 });
  renameSync(draft, path);
}

if (process.argv.includes("--types")) {
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "-p", "tsconfig.types.json"], { cwd: root, stdio: "inherit" });
}
