import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { foldersFrom } from "../../base/paths";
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
  const folders = foldersOf(suite, repository);
  const virtual = virtualPythons(folders, env);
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

  // A pytest from outside the project's virtualenv would not see what is installed there.
  if (virtual.length === 0 || suite.settings.configured) {
    const script = programIn(path, "pytest");
    const python = pythonsIn(script ? [dirname(script)] : path).find(hasPytest);
    if (python) return { argv: [python, "-m", "pytest"], kind: "pytest" };
    if (script) return { argv: [script], kind: "pytest" };
  }
  const python = virtual[0] ?? pythonsIn(path)[0];
  if (python && !suite.settings.configured) return { argv: [python, "-m", "unittest"], kind: "unittest" };
  throw new UserError(
    `cannot find ${python ? "pytest" : "Python"} for the suite "${suite.id}". Activate the project's virtualenv, or set "command" under [[suites]].`,
  );
}

/** The version of the Python that `findProgram` or the suite's command would most likely use, such as `Python 3.12`. */
export function pythonVersion(suite: Suite<PytestSettings>, repository: string): string | undefined {
  const env = { ...process.env, ...suite.env };
  const path = (env.PATH ?? "").split(delimiter);
  const [command = ""] = suite.command ?? [];
  const named = /[\\/]/.test(command) ? resolve(repository, suite.root, command) : programIn(path, command || "pytest");
  const isDirect = /^(python|pypy|pytest)/.test(basename(command));
  const program = isDirect
    ? named
    : (virtualPythons(foldersOf(suite, repository), env)[0] ?? programIn(path, "pytest"));
  const python = program && basename(program).startsWith("pytest") ? pythonsIn([dirname(program)])[0] : program;
  if (!python || !existsSync(python)) return undefined;
  const config = join(dirname(python), "..", "pyvenv.cfg");
  const listed = existsSync(config) ? /^version\w* *= *(\d+\.\d+)/m.exec(readFileSync(config, "utf8")) : null;
  const version = (listed ?? /(\d\.\d+t?)$/.exec(realpathSync(python)))?.[1];
  return version && `Python ${version}`;
}

function foldersOf(suite: Suite, repository: string): string[] {
  return foldersFrom(suite.root).map((folder) => join(repository, folder));
}

function virtualPythons(folders: string[], env: NodeJS.ProcessEnv): string[] {
  const locals = folders.flatMap((folder) => [".venv", "venv", "env"].map((name) => join(folder, name)));
  return [...(env.VIRTUAL_ENV ? [env.VIRTUAL_ENV] : []), ...locals]
    .map((folder) => join(folder, WINDOWS ? "Scripts/python.exe" : "bin/python"))
    .filter(existsSync);
}

function pythonsIn(folders: string[]): string[] {
  return ["python3", "python"].flatMap((name) => programIn(folders, name) ?? []);
}

function programIn(folders: string[], name: string): string | undefined {
  return folders
    .filter((folder) => folder !== "")
    .map((folder) => join(folder, WINDOWS ? `${name}.exe` : name))
    .find(existsSync);
}
