// Adds to dist/ what only a package needs: the library's declarations, and the licences of the code that is bundled.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Keeps only the declarations that `index.d.ts` leads to. The others describe internals, and name our own dev tools. */
export function writeTypes(root) {
  const all = mkdtempSync(join(tmpdir(), "whichtests-types-"));
  try {
    const tsc = [join(root, "node_modules/typescript/bin/tsc"), "-p", "tsconfig.types.json", "--outDir", all];
    execFileSync(process.execPath, tsc, { cwd: root, stdio: "inherit" });
    rmSync(join(root, "dist/types"), { recursive: true, force: true });
    const needed = new Set(["index.d.ts"]);
    for (const file of needed) {
      cpSync(join(all, file), join(root, "dist/types", file));
      for (const [, path] of readFileSync(join(all, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g))
        needed.add(join(dirname(file), `${path}.d.ts`));
    }
  } finally {
    rmSync(all, { recursive: true, force: true });
  }
}

/** `inputs` are the paths of the files that went into the bundles. */
export function writeLicences(root, inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (name) => readFileSync(join(root, folder, name), "utf8").trim();
    const { name, version, license } = JSON.parse(read("package.json"));
    const texts = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
  });
  writeFileSync(join(root, "dist/LICENSES.txt"), `${notices.join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
}
