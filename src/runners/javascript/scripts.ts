import { joinPath } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { objectIn, stringEntriesIn } from "../../languages/javascript/resolve/json";
import { jsonAt, manifestAt, packagesAround } from "../../languages/javascript/resolve/packages";
import { linesIn } from "./shell-lines";
import { isBuild, isCheck, isCheckScript, isRunner, type Step } from "./steps";
import { expanded, type Variables, withKnown } from "./variables";

/** One command of a package script or a Deno task, with the scripts that it calls written out. */
export interface Command {
  /** The script that leads to it. */
  script: string;
  /** The folder that it runs in. */
  folder: string;
  /** Its values may refer to inherited variables. */
  env: Variables;
  words: string[];
  /** What the script does before it, apart from checks. */
  steps: Step[];
}

const MANAGERS = /^(npm|pnpm|yarn|bun|deno|node)$/;
const BUILD_SCRIPT = /^(pre|test:)?(build|compile|bundle|generate|codegen)\b/;

export const commandsAt = defineQuery("package commands", (project, folder: string): Command[] =>
  commandsOf(project, new Map(scriptsAt(project, folder)), folder),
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
  return [...scripts.keys()].flatMap((script) => {
    const commands: Command[] = [];
    let steps: Step[] = [];
    /** A script whose steps need a shell is left to the package manager, unless that would run its tests too. */
    const call = (name: string, env: Variables, args: string[], callers: string[], isExact: boolean): void => {
      const [before, listed] = [steps, commands.length];
      visit(name, env, args, callers);
      const added = steps.slice(before.length);
      const runsTests = commands.slice(listed).some(({ words }) => isRunner(words));
      if (runsTests || isCheckScript(name)) steps = [...before, ...added.filter((step) => step.builds)];
      else if (!isExact || added.some((step) => step.needsShell))
        steps =
          added.length > 0
            ? [...before, { script: name, words: args, folder: home, env, needsShell: !isExact }]
            : before;
    };
    const visit = (name: string, outer: Variables, args: string[], callers: string[]): void => {
      if (!scripts.has(name) || callers.includes(name)) return;
      call(`pre${name}`, outer, [], [...callers, name], true);
      let folder = home;
      let exported = outer;
      const text = scripts.get(name)!;
      const lines = linesIn(text);
      for (const line of lines) {
        const { env, words } = unwrap(line === lines.at(-1) ? [...line.words, ...args] : line.words, exported, text);
        const [called, ...rest] = folder !== home && manifestAt(project, folder) ? [] : scriptCalled(words, scripts);
        const needsShell = !line.isLiteral || !line.isChained;
        if (words[0] === "cd") {
          folder = joinPath(folder, words[1] ?? "");
          if (needsShell || /^[/-]|^$/.test(words[1] ?? ""))
            steps = [...steps, { words, folder, env, needsShell: true }];
        } else if (words[0] === "export") exported = assigned(line.words, exported, text);
        else if (called !== undefined && BUILD_SCRIPT.test(called))
          steps = [...steps, { script: called, words: rest, folder: home, env, builds: true }];
        else if (called !== undefined) call(called, env, rest, [...callers, name], !needsShell);
        else if (isBuild(words)) steps = [...steps, { words, folder, env, builds: true }];
        else {
          const bare = withoutLauncher(words);
          commands.push({ script, folder, env, words: bare, steps });
          if (!isCheck(bare)) steps = [...steps, { words, folder, env, needsShell }];
        }
      }
    };
    visit(script, {}, [], []);
    return commands;
  });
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
function scriptCalled([program, ...args]: string[], scripts: Map<string, string>): string[] {
  if (!MANAGERS.test(program ?? "")) return [];
  const isExplicit = /^(run|run-script|task|--run)$/.test(args[0] ?? "");
  if (!isExplicit && (program === "node" || program === "deno" || (program === "bun" && args[0] === "test"))) return [];
  const words = args.slice(isExplicit ? 1 : 0).filter((word) => !/^(--|-s|--silent)$/.test(word));
  return scripts.has(words[0] ?? "") ? words : [];
}

/** Takes off what only finds a program or measures its coverage: `npx`, `pnpm exec`, `c8 --reporter lcov`. */
function withoutLauncher(words: string[]): string[] {
  if (/^(c8|nyc)$/.test(words[0] ?? "")) {
    const start = words.findIndex((word) => /^(node|tsx|_?mocha|ts-mocha|jest|vitest)$/.test(word));
    return start < 0 ? words : words.slice(start);
  }
  const launcher = /^(npx|bunx|pnpx|(npm|pnpm|yarn) exec|(yarn|bun) run|bun x|pnpm|yarn)( --?[\w-]*)* /;
  const taken = launcher.exec(words.join(" "))?.[0];
  return taken === undefined ? words : withoutLauncher(words.slice(taken.trim().split(" ").length));
}
