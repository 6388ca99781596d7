import { resolve } from "node:path";
import { launchedBy, programName } from "./launchers";
import { scriptCall } from "./scripts";
import { type Dialect, parseShell, type ShellNode, UNKNOWN } from "./shell";

/** A program that a command line starts. Each launcher on the way to it is one too. */
export interface Program {
  words: string[];
  /** Absolute. */
  folder: string;
  /** The variables that the line sets before it. */
  env: Record<string, string>;
  /** How many of its last words were typed, and not taken from a package script. */
  typed: number;
}

interface Shell {
  /** Absent after a `cd` to a place that cannot be read. */
  folder: string | undefined;
  env: Record<string, string>;
  depth: number;
  inScript: boolean;
}

/** Package scripts may call each other in a circle. */
const DEEPEST = 12;
const MOST_PROGRAMS = 500;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

export function programsOf(line: string, folder: string, dialect: Dialect): Program[] {
  const found: Program[] = [];
  walk(parseShell(line, dialect), { folder, env: {}, depth: 0, inScript: false }, found);
  return found;
}

/** `args` go to the last command, as a package manager appends them to a script. */
function walk(nodes: ShellNode[], shell: Shell, found: Program[], args: string[] = [], typed = 0): void {
  for (const node of nodes) {
    if ("subshell" in node) walk(node.subshell, { ...shell }, found);
    else if (node === nodes.at(-1) && shell.inScript) start([...node.words, ...args], shell, found, typed);
    else start(node.words, shell, found, shell.inScript ? 0 : node.words.length);
  }
}

function start(line: string[], shell: Shell, found: Program[], typed: number): void {
  let at = line[0] === "export" ? 1 : 0;
  for (; ASSIGNMENT.test(line[at] ?? ""); at++) {
    // A prefix holds for one command only. Here it lasts, so that `REASON=… cd api && pytest` is taken as it is meant.
    const [, name, value] = ASSIGNMENT.exec(line[at]!)!;
    shell.env = { ...shell.env, [name!]: value! };
  }
  const words = line.slice(at);
  if (words.length === 0 || shell.depth > DEEPEST || found.length > MOST_PROGRAMS) return;
  const program = programName(words[0]!);
  if (/^(cd|chdir|pushd|popd|set-location|push-location|pop-location)$/.test(program)) {
    const target = words.slice(1).find((word) => !/^-./.test(word));
    shell.folder = target === undefined || target === "-" ? undefined : enter(shell.folder, target);
    return;
  }
  const { folder, env } = shell;
  if (folder === undefined) return;
  found.push({ words, folder, env, typed: Math.min(typed, words.length) });

  const inner = { ...shell, depth: shell.depth + 1 };
  const code = codeGivenTo(program, words);
  const launched = launchedBy(words);
  const script = launched ? undefined : scriptCall(words, folder);
  if (code !== undefined) walk(parseShell(code), inner, found);
  else if (launched) start(launched.words, { ...inner, folder: enter(folder, launched.folder ?? ".") }, found, typed);
  else if (script?.lines.length === 0) start(script.args, { ...inner, folder: script.folder }, found, typed);
  else if (script) {
    const scripted = { ...inner, folder: script.folder, inScript: true };
    for (const each of script.lines)
      walk(parseShell(each), { ...scripted }, found, script.args, Math.min(typed, script.args.length));
  }
}

function enter(folder: string | undefined, target: string): string | undefined {
  if (target.includes(UNKNOWN) || target.startsWith("~")) return undefined;
  return folder === undefined && !target.startsWith("/") ? undefined : resolve(folder ?? "/", target);
}

/** `bash -lc 'cd api && pytest'`, `eval pytest`. */
function codeGivenTo(program: string, words: string[]): string | undefined {
  if (program === "eval") return words.slice(1).join(" ");
  const flag = /^(ba|z|da|k)?sh$/.test(program) ? words.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word)) : -1;
  return flag < 0 ? undefined : words[flag + 1];
}
