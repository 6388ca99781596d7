/** Programs that only start another one: `uv run`, `npx`, `timeout 60`. */
interface Launcher {
  /** Matches the program's name, or that and its subcommand. */
  name: RegExp;
  /** Its flags that take the next word. */
  values?: RegExp;
  /** Its flags that name the folder to work in. */
  folder?: RegExp;
  /** How many words of its own stand before the command. */
  operands?: number;
}

const LAUNCHERS: Launcher[] = [
  { name: /^(exec|nohup|builtin|caffeinate|winpty|cross-env|corepack)$/ },
  { name: /^command$/, values: /^-[vV]$/ },
  { name: /^(time|nice|ionice|stdbuf)$/, values: /^-[fonc]$/ },
  { name: /^env$/, values: /^(-u|--unset)$/, folder: /^(-C|--chdir)$/ },
  { name: /^g?timeout$/, values: /^(-[sk]|--signal|--kill-after)$/, operands: 1 },
  { name: /^xvfb-run$/, values: /^-[nsef]$/ },
  { name: /^dotenv( run)?$/, values: /^-[efv]$/ },
  {
    name: /^(uv run|uvx|pipx run)$/,
    values:
      /^(-[pw]|--(with(-editable|-requirements)?|from|extra|(no-|only-)?group|python|package|project|env-file|index))$/,
    folder: /^--directory$/,
  },
  { name: /^(poetry|pdm|pipenv|hatch|rye|pixi) run$/, values: /^(-e|--environment|--venv)$/, folder: /^-C$/ },
  { name: /^(conda|mamba|micromamba) run$/, values: /^(-[np]|--name|--prefix)$/, folder: /^--cwd$/ },
  { name: /^coverage run$/, values: /^--(source|rcfile|omit|include|data-file|context|concurrency)$/ },
  // `-m` needs no rule: the module's name is then the program's. What follows `-c` is code.
  { name: /^(python|pypy)[\d.]*$|^py$/, values: /^-[WXc]$/ },
  { name: /^php[\d.]*$/, values: /^-[dcr]$/ },
  { name: /^(sail|herd|composer exec)$/ },
  { name: /^(npx|pnpx|bunx|bun x|(npm|pnpm|yarn) (exec|dlx))$/, values: /^(-p|--package)$/ },
  { name: /^(c8|nyc)$/, values: /^(-[rxno]|--(reporter|exclude|include|reports?-dir|lines|branches|functions))$/ },
];

/** `.venv/bin/pytest`, `C:\tools\Pytest.exe` and `vitest@4` go by their bare names. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).toLowerCase();
  return name.replace(/\.(exe|cmd|bat|ps1|phar|[cm]?js)$|(?<=.)@.*$/, "");
}

/** The command that a launcher starts, and the folder that it is told to start it in. */
export function launchedBy(words: string[]): { words: string[]; folder?: string | undefined } | undefined {
  const program = programName(words[0]!);
  // `node node_modules/jest/bin/jest.js` starts Jest, while `node --test` is a runner itself.
  const script = program === "node" ? words.findIndex((word) => /node_modules[\\/]/.test(word)) : -1;
  if (script > 0 && !words.slice(0, script).includes("--test")) return { words: words.slice(script) };
  const args =
    /^(python|py$)/.test(program) && /^-m\w/.test(words[1] ?? "")
      ? [words[1]!.slice(2), ...words.slice(2)]
      : words.slice(1);
  for (const launcher of LAUNCHERS) {
    // Flags may stand on either side of a subcommand: `uv --quiet run --frozen pytest`.
    const outer = skipFlags(args, launcher);
    const hasSubcommand = launcher.name.test(`${program} ${outer.rest[0]}`);
    if (!hasSubcommand && !launcher.name.test(program)) continue;
    const { rest, folder = outer.folder } = hasSubcommand ? skipFlags(outer.rest.slice(1), launcher) : outer;
    return { words: rest.slice(launcher.operands ?? 0), folder };
  }
  return undefined;
}

/** The words after a program's own flags. */
export function skipFlags(
  words: string[],
  { values, folder: folderFlag }: Pick<Launcher, "values" | "folder">,
): { rest: string[]; folder: string | undefined } {
  let folder: string | undefined;
  let at = 0;
  while (words[at]?.startsWith("-")) {
    const [name = "", attached] = words[at++]!.split(/=(.*)/s);
    if (name === "--") break;
    if (folderFlag?.test(name)) folder = attached ?? words[at++];
    else if (attached === undefined && values?.test(name)) at++;
  }
  return { rest: words.slice(at), folder };
}
