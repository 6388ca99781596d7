import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { foldersAbove } from "../../base/paths";
import { UserError } from "../../base/user-error";
import type { Suite } from "../../graph/plugins";
import type { PytestSettings } from "./settings";

/** How to start a suite's tests. */
export interface Program {
  argv: string[];
  kind: "pytest" | "unittest";
}

const WINDOWS = process.platform === "win32";
const MANAGERS = ["uv", "poetry", "pdm"];

/**
 * The project's own pytest: that of the active virtualenv, of a local one, of uv, Poetry or PDM, or of `PATH`.
 * It is started as `python -m pytest`, so that the code beside the tests is importable without being installed.
 */
export function findProgram(suite: Suite<PytestSettings>, repository: string): Program {
  const env = { ...process.env, ...suite.env };
  const folders = [suite.root, ...foldersAbove(suite.root)].map((folder) => join(repository, folder));
  const locals = folders.flatMap((folder) => [".venv", "venv", "env"].map((name) => join(folder, name)));
  const virtual = [...(env.VIRTUAL_ENV ? [env.VIRTUAL_ENV] : []), ...locals]
    .map((folder) => join(folder, WINDOWS ? "Scripts/python.exe" : "bin/python"))
    .filter(existsSync);
  const hasPytest = (python: string): boolean => {
    const probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('pytest'))";
    return spawnSync(python, ["-c", probe], { env, stdio: "ignore" }).status === 0;
  };
  const ready = virtual.find(hasPytest);
  if (ready) return { argv: [ready, "-m", "pytest"], kind: "pytest" };

  const path = (env.PATH ?? "").split(delimiter);
  for (const folder of folders) {
    for (const manager of MANAGERS) {
      const lock = join(folder, `${manager}.lock`);
      if (!existsSync(lock) || !programIn(path, manager)) continue;
      const kind = suite.settings.configured || readFileSync(lock, "utf8").includes('"pytest"') ? "pytest" : "unittest";
      return { argv: [manager, "run", "python", "-m", kind], kind };
    }
  }

  const pythons = (where: string[]): string[] => ["python3", "python"].flatMap((name) => programIn(where, name) ?? []);
  // A pytest from outside the project's virtualenv would not see what is installed there.
  if (virtual.length === 0 || suite.settings.configured) {
    const script = programIn(path, "pytest");
    const python = pythons(script ? [dirname(script)] : path).find(hasPytest);
    if (python) return { argv: [python, "-m", "pytest"], kind: "pytest" };
    if (script) return { argv: [script], kind: "pytest" };
  }
  const python = virtual[0] ?? pythons(path)[0];
  if (python && !suite.settings.configured) return { argv: [python, "-m", "unittest"], kind: "unittest" };
  throw new UserError(
    `cannot find ${python ? "pytest" : "Python"} for the suite "${suite.id}". Activate the project's virtualenv, or set "command" under [[suites]].`,
  );
}

function programIn(folders: string[], name: string): string | undefined {
  return folders
    .filter((folder) => folder !== "")
    .map((folder) => join(folder, WINDOWS ? `${name}.exe` : name))
    .find(existsSync);
}
