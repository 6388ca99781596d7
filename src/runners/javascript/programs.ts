import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { textOf } from "../../base/files";
import { objectIn } from "../../base/objects";
import { foldersFrom } from "../../base/paths";
import { UserError } from "../../base/user-error";
import type { Launch } from "../../graph/plugins";
import { parseObject, stringsIn } from "../../languages/javascript/resolve/json";

/** How each package manager starts an installed program without fetching one, and the lock files that tell it. */
const MANAGERS: Record<string, { exec: string[]; locks: string[] }> = {
  pnpm: { exec: ["pnpm", "exec"], locks: ["pnpm-lock.yaml", "pnpm-workspace.yaml"] },
  yarn: { exec: ["yarn", "run"], locks: ["yarn.lock"] },
  bun: { exec: ["bun", "run"], locks: ["bun.lock", "bun.lockb"] },
  npm: { exec: ["npx", "--no", "--"], locks: ["package-lock.json", "npm-shrinkwrap.json"] },
};
const PACKAGES_OF_PROGRAMS: Record<string, string> = { playwright: "@playwright/test", tsc: "typescript" };

/** Where a suite's processes start: the repository's absolute path, and the folder in it. */
export interface Place {
  root: string;
  folder: string;
}

/** The command that starts a program of the project, through its package manager if that can be started. */
export function installed(place: Place, [program = "", ...args]: string[]): string[] {
  if (program === "npm") return [...npm(), ...args];
  const folders = foldersFrom(place.folder).map((folder) => join(place.root, folder));
  const isPlugAndPlay = folders.some((folder) => existsSync(join(folder, ".pnp.cjs")));
  // Without Yarn's loader, Node finds no package there.
  if (program === "node" && isPlugAndPlay && process.platform !== "win32" && isOnPath("yarn"))
    return ["yarn", program, ...args];
  if (program === "node" || program in MANAGERS || program === "deno") return [program, ...args];
  const isLinked = folders.some((folder) => existsSync(join(folder, "node_modules", ".bin", program)));
  const manager = managerOf(place);
  // Yarn and npm leave a folder that is not a package, and on Windows every manager needs a shell.
  const isUsable = process.platform !== "win32" && existsSync(join(folders[0]!, "package.json")) && isOnPath(manager);
  const isHoisted = !existsSync(join(folders[0]!, "node_modules", ".bin", program));
  const exec = manager === "yarn" && isHoisted && !isPlugAndPlay ? MANAGERS.npm!.exec : MANAGERS[manager]!.exec;
  if (isUsable && (isLinked || isPlugAndPlay)) return [...exec, program, ...args];
  const script = folders.map((folder) => binScript(folder, program)).find((path) => path !== undefined);
  if (script !== undefined) return [process.execPath, script, ...args];
  if (isOnPath(program)) return [program, ...args];
  throw new UserError(`${program} is not installed in ${place.folder || "the repository"}. Run "${manager} install".`);
}

/** npm hands its arguments to a shell, and quotes only those with certain characters. Brackets and braces are not among them. */
export function isShellPattern(argument: string): boolean {
  return /[[{]/.test(argument) && !/[\s"#$&'()*;<>?\\`|~]/.test(argument);
}

/** Starts a program without `npx` if that would let a shell expand an argument. */
export function withoutShell(place: Place, launch: Launch, inherited: Record<string, string> = {}): Launch {
  const { exec } = MANAGERS.npm!;
  const { argv, env } = launch;
  if (argv.slice(0, exec.length).join() !== exec.join() || !argv.some(isShellPattern)) return launch;
  const PATH = withPrograms(place, env?.PATH ?? inherited.PATH);
  const [program, ...args] = argv.slice(exec.length);
  const linked = programFolders(place)
    .map((folder) => join(folder, program!))
    .find((path) => existsSync(path));
  return { ...launch, argv: [linked ?? program!, ...args], env: { ...packageVariables(place), ...env, PATH } };
}

/** A `PATH` that starts with the project's programs, as a script's does. */
export function withPrograms(place: Place, path = process.env.PATH): string {
  return [...programFolders(place), path].join(delimiter);
}

function programFolders({ root, folder }: Place): string[] {
  return foldersFrom(folder).map((each) => join(root, each, "node_modules", ".bin"));
}

export function packageScript(place: Place, script: string): string[] {
  const manager = managerOf(place);
  const isUsable = manager !== "npm" && process.platform !== "win32" && isOnPath(manager);
  return [...(isUsable ? [manager] : npm()), "run", script];
}

/** What a package manager tells a script about its package. */
export function packageVariables({ root, folder }: Place): Record<string, string> {
  const manifest = foldersFrom(folder)
    .map((each) => manifestOnDisk(join(root, each)))
    .find(({ name, version }) => name ?? version);
  const fields = ["name", "version"].flatMap((field) =>
    stringsIn(manifest?.[field]).map((text) => [`npm_package_${field}`, text]),
  );
  return Object.fromEntries(fields);
}

/** On Windows `npm` is a batch file, which only a shell can start, for a script that lies beside Node. */
function npm(): string[] {
  const script = join(dirname(process.execPath), "node_modules", "npm", "bin", "npm-cli.js");
  return process.platform === "win32" && existsSync(script) ? [process.execPath, script] : ["npm"];
}

function managerOf({ root, folder }: Place): string {
  for (const each of foldersFrom(folder)) {
    const declared = stringsIn(manifestOnDisk(join(root, each)).packageManager)[0]?.split("@")[0];
    if (declared !== undefined && declared in MANAGERS) return declared;
    const locked = Object.entries(MANAGERS).find(([, { locks }]) => locks.some((l) => existsSync(join(root, each, l))));
    if (locked) return locked[0];
  }
  return "npm";
}

function binScript(folder: string, program: string): string | undefined {
  for (const name of [PACKAGES_OF_PROGRAMS[program] ?? program, program]) {
    const home = join(folder, "node_modules", name);
    const { bin } = manifestOnDisk(home);
    const [script] = stringsIn(objectIn(bin)[program] ?? bin);
    if (script !== undefined) return join(home, script);
  }
  return undefined;
}

function manifestOnDisk(folder: string): Record<string, unknown> {
  return parseObject(textOf(join(folder, "package.json"))) ?? {};
}

function isOnPath(program: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}
