import { objectIn } from "../../base/objects";
import { joinPath } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { stringEntriesIn } from "../../languages/javascript/resolve/json";
import { jsonAt, manifestAt, packagesAround } from "../../languages/javascript/resolve/packages";
import { type Listed, scriptsListed } from "./run-all";
import { type Line, linesIn } from "./shell-lines";
import { BUILD_SCRIPT, isBuild, isCheck, isCheckScript, isRunner, type Step, startsScripts } from "./steps";
import { expanded, type Variables, withKnown } from "./variables";

/** One command of a package script or a Deno task, with the scripts that it calls written out. */
export interface Command {
  /** The script that leads to it. */
  script: string;
  /** The name under which `run-s` or its like starts it. */
  listedAs?: string;
  /** The folder that it runs in. */
  folder: string;
  /** Its values may refer to inherited variables. */
  env: Variables;
  words: string[];
  /** What the script does before it, apart from checks. */
  steps: Step[];
}

const MANAGERS = /^(npm|pnpm|yarn|bun|deno|node)$/;
const IN_WORKSPACES = /^(-ws|--workspaces?(=.*)?)$/;

export const commandsAt = defineQuery("package commands", (project, folder: string): Command[] =>
  // JSON has no comments, so a script is set aside by its name: `"// test:old"`.
  commandsOf(project, new Map(scriptsAt(project, folder).filter(([name]) => !name.startsWith("//"))), folder),
);

/** The commands of a line that is no script itself, but may call the scripts of the package around it. */
export const commandsOfLine = defineQuery("line commands", (project, folder: string, line: string): Command[] => {
  const home = packagesAround(project, folder)[0]?.folder ?? folder;
  const commands = [folder, home].flatMap((each) =>
    commandsOf(project, new Map([...scriptsAt(project, each), [" ", line]]), each),
  );
  return commands.filter(({ script }) => script === " ");
});

function scriptsAt(project: Project, folder: string): [name: string, line: string][] {
  const tasks = ["deno.json", "deno.jsonc"]
    .flatMap((name) => Object.entries(objectIn(jsonAt(project, joinPath(folder, name))?.tasks)))
    .map(([name, task]) => [name, objectIn(task).command ?? task]);
  return [Object.fromEntries(tasks), manifestAt(project, folder)?.scripts].flatMap(stringEntriesIn);
}

function commandsOf(project: Project, scripts: Map<string, string>, home: string): Command[] {
  return [...scripts.keys()].flatMap((script) => new ScriptReader(project, scripts, home, script).read());
}

/** Follows one script through those that it calls. */
class ScriptReader {
  private readonly commands: Command[] = [];
  private readonly steps: Step[] = [];
  private readonly open = new Set<string>();
  /** Whether the script does more than check after its first tests, which may undo or repeat what came before them. */
  private hasAftermath = false;

  constructor(
    private readonly project: Project,
    private readonly scripts: Map<string, string>,
    private readonly home: string,
    private readonly script: string,
  ) {}

  /** Any script but `test` may do more than test, or be meant to run under another's wrapper. */
  read(): Command[] {
    this.visit(this.script, {}, []);
    if (this.script === "test" && !this.hasAftermath) return this.commands;
    return this.commands.map((command) => ({
      ...command,
      steps: command.steps.map((step) => ({ ...step, isUnsafe: true })),
    }));
  }

  private visit(name: string, outer: Variables, args: string[]): void {
    const text = this.scripts.get(name);
    if (text === undefined || this.open.has(name)) return;
    this.open.add(name);
    const hook = (when: string): Step & { script: string } => ({
      script: when + name,
      words: [],
      folder: this.home,
      env: outer,
    });
    this.call(hook("pre"), []);
    let folder = this.home;
    let exported = outer;
    const lines = linesIn(text);
    for (const line of lines) {
      const { env, words } = unwrap(line === lines.at(-1) ? [...line.words, ...args] : line.words, exported, text);
      const step = { words, folder, env, isUnsafe: !line.isLiteral || !line.isChained };
      if (words[0] === "export") exported = assigned(line.words, exported, text);
      else if (line.words.every((word) => /^\w+=/.test(word))) this.steps.push({ ...step, isUnsafe: true });
      else if (words[0] !== "cd") this.command(step, line);
      else {
        folder = joinPath(folder, words[1] ?? "");
        if (step.isUnsafe || /^[/-]|^$/.test(words[1] ?? "")) this.steps.push({ ...step, isUnsafe: true });
      }
    }
    const listed = this.commands.length;
    this.call(hook("post"), []);
    this.commands.length = listed;
    this.open.delete(name);
  }

  private command(step: Step, { isLiteral, writesFile }: Line): void {
    const { words, folder, env } = step;
    const isInOtherPackage = folder !== this.home && manifestAt(this.project, folder) !== undefined;
    const [script, ...args] = isInOtherPackage ? [] : scriptCalled(words, this.scripts);
    const bare = withoutLauncher(words);
    const listed = isInOtherPackage || this.script !== "test" ? [] : scriptsListed(bare, this.scripts);
    if (script !== undefined) this.start({ ...step, script, words: args.length > 0 ? words : [] }, args);
    else if (listed.length > 0) for (const each of listed) this.startListed(step, each);
    else if (!writesFile && (isBuild(words) || isBuild(bare))) this.steps.push({ ...step, builds: true });
    else {
      const isStep = !isCheck(bare, isLiteral);
      this.hasAftermath ||= (isStep || startsScripts(words)) && this.hasTests(0);
      this.commands.push({ script: this.script, folder, env, words: bare, steps: [...this.steps] });
      if (isStep) this.steps.push(step);
    }
  }

  private start(step: Step & { script: string }, args: string[]): void {
    if (BUILD_SCRIPT.test(step.script)) this.steps.push({ ...step, builds: true });
    else this.call(step, args);
  }

  private startListed(step: Step, { name, args, isParallel, mayNotEnd }: Listed): void {
    const called = { ...step, script: name, words: [], isUnsafe: step.isUnsafe || isParallel || args.length > 0 };
    const first = this.commands.length;
    if (mayNotEnd && BUILD_SCRIPT.test(name)) this.steps.push(called);
    else this.start(called, args);
    for (const command of this.commands.slice(first)) command.listedAs ??= name;
  }

  /** A script that only prepares is left to the package manager. */
  private call(step: Step & { script: string }, args: string[]): void {
    const [stepsBefore, commandsBefore] = [this.steps.length, this.commands.length];
    this.visit(step.script, step.env, args);
    const added = this.steps.splice(stepsBefore);
    const builds = added.filter((each) => each.builds);
    const prepares = builds.length < added.length && !this.hasTests(commandsBefore) && !isCheckScript(step.script);
    this.steps.push(...(prepares ? [{ ...step, innerBuilds: builds }] : builds));
  }

  private hasTests(first: number): boolean {
    return this.commands.slice(first).some(({ words }) => isRunner(words));
  }
}

/** Takes `TZ=UTC` and `cross-env TZ=UTC` off the front. */
function unwrap(line: string[], outer: Variables, script: string): Pick<Command, "env" | "words"> {
  const start = line.findIndex((word) => !/^(\w+=|(cross-)?env$)/.test(word));
  return { env: assigned(line.slice(0, start), outer, script), words: line.slice(start).map((word) => expanded(word)) };
}

/** The variables after words such as `PATH=$PATH:bin`. One that takes a command's output is left as it is inherited. */
function assigned(words: string[], outer: Variables, script: string): Variables {
  const printed = Array.from(script.matchAll(/\b(\w+)=(?:"[^"]*|[^\s;&|]*)(?:\$\(|`)/g), ([, name]) => name);
  const env = { ...outer };
  for (const word of words) {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    if (name !== undefined && !printed.includes(name)) env[name] = withKnown(value!, env);
  }
  return env;
}

/** The script that `npm run unit -- --bail` or `yarn unit --bail` calls, and its arguments. */
function scriptCalled([program, ...given]: string[], scripts: Map<string, string>): string[] {
  const args = given.filter((word) => !/^(-s|--silent)$/.test(word));
  if (!MANAGERS.test(program ?? "")) return [];
  const isExplicit = /^(run|run-script|task|--run)$/.test(args[0] ?? "");
  if (!isExplicit && (program === "node" || program === "deno" || (program === "bun" && args[0] === "test"))) return [];
  const own = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  if (own.some((word) => IN_WORKSPACES.test(word) || (program === "npm" && /^(-w|--prefix)(=|$)/.test(word))))
    return [];
  const words = args.slice(isExplicit ? 1 : 0).filter((word) => word !== "--");
  return scripts.has(words[0] ?? "") ? words : [];
}

/** Takes off what only finds a program or measures its coverage: `npx`, `pnpm exec`, `c8 --reporter lcov`. */
export function withoutLauncher(words: string[]): string[] {
  if (/^(c8|nyc)$/.test(words[0] ?? "")) {
    const start = words.findIndex((word) => /^(node|tsx|_?mocha|ts-mocha|jest|vitest)$/.test(word));
    return start < 0 ? words : words.slice(start);
  }
  const launcher = /^(npx|bunx|pnpx|(npm|pnpm|yarn) exec|(yarn|bun) run|bun x|pnpm|yarn)( --?[\w-]*)* /;
  const taken = launcher.exec(words.join(" "))?.[0];
  return taken === undefined ? words : withoutLauncher(words.slice(taken.trim().split(" ").length));
}
