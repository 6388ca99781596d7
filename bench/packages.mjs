// Pinned packages from the registries, laid out as git repositories.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT, run } from "./measure.mjs";

const DOWNLOADS = join(ROOT, ".tools/bench");

export function git(root, ...args) {
  run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0", ...args], root);
}

export function repositoryOf(fill) {
  const root = mkdtempSync(join(tmpdir(), "whichtests-bench-"));
  process.on("exit", () => rmSync(root, { recursive: true, force: true }));
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  fill(root, write);
  git(root, "init", "-q", "-b", "main");
  git(root, "add", "-A");
  git(root, "commit", "-q", "-m", "base");
  // Git re-reads files that are as new as its index, until the index is written again a second later.
  execFileSync(process.execPath, ["-e", "setTimeout(() => {}, 1100)"]);
  git(root, "status");
  return root;
}

export function condaEnvironment(name, request) {
  const folder = join(DOWNLOADS, name);
  if (!existsSync(folder))
    execFileSync("micromamba", ["create", "-q", "-y", "-p", folder, "-c", "conda-forge", ...request]);
  return folder;
}

/** The folder from which a Python package is imported. */
export function condaPackage(name, version) {
  const folder = condaEnvironment(`${name}-${version}`, ["--no-deps", `${name}==${version}`]);
  return join(folder, readdirSync(folder, { recursive: true }).find((path) => path.endsWith("site-packages")) ?? "");
}

export function npmPackage(name, version) {
  const folder = join(DOWNLOADS, `${name}-${version}`);
  if (!existsSync(folder))
    execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", folder, `${name}@${version}`]);
  return join(folder, "node_modules", name);
}

/** Copies of networkx, each importing itself under its own name. */
export function networkx(names = ["networkx"]) {
  const source = join(condaPackage("networkx", "3.7"), "networkx");
  const files = readdirSync(source, { recursive: true }).filter(
    (path) => /\.\w+$/.test(path) && !path.includes("__pycache__"),
  );
  return repositoryOf((_, write) => {
    write("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["."]\n');
    for (const name of names) {
      for (const path of files) {
        const bytes = readFileSync(join(source, path));
        write(`${name}/${path}`, path.endsWith(".py") ? bytes.toString().replaceAll("networkx", name) : bytes);
      }
    }
  });
}

export function zod() {
  const entries = {
    zod: "",
    "zod/mini": "mini/",
    "zod/v3": "v3/",
    "zod/v4": "v4/",
    "zod/v4/mini": "v4/mini/",
    "zod/v4/core": "v4/core/",
  };
  const paths = Object.fromEntries(Object.entries(entries).map(([name, below]) => [name, [`./src/${below}index.ts`]]));
  const mapped = Object.fromEntries(
    Object.entries(entries).map(([name, below]) => [`^${name}$`, `<rootDir>/src/${below}index.ts`]),
  );
  return repositoryOf((root, write) => {
    cpSync(join(npmPackage("zod", "4.6.7"), "src"), join(root, "src"), { recursive: true });
    symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"));
    write(".gitignore", "node_modules\n*.peer.json\n");
    write(
      "package.json",
      JSON.stringify({
        name: "zod",
        type: "module",
        scripts: { test: "vitest run" },
        devDependencies: { vitest: "*" },
      }),
    );
    write("tsconfig.json", JSON.stringify({ compilerOptions: { paths }, include: ["src"] }));
    write(
      "vitest.config.ts",
      'export default { resolve: { tsconfigPaths: true }, test: { include: ["src/**/*.test.ts"] } };\n',
    );
    write(
      "jest.peer.json",
      JSON.stringify({ testMatch: ["**/*.test.ts"], moduleNameMapper: { ...mapped, "^(\\..*)\\.js$": "$1" } }),
    );
  });
}

/** Returns a function that makes a new edit to one function each time, so that no run finds it parsed already. */
export function editor(root, path, marker, statement) {
  const text = readFileSync(join(root, path), "utf8");
  if (!text.includes(marker)) throw new Error(`${path} does not contain ${marker}`);
  let edits = 0;
  return () => writeFileSync(join(root, path), text.replace(marker, `${statement(edits++)}${marker}`));
}
