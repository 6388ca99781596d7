import { extensionOf, nameOf, stemOf } from "../base/paths";
import { ANY_CHANGE, ANY_SCRIPT, commandKey, HOLE, moduleCommandKey, pathKey, runKey } from "../graph/keys";
import { HEARSAY } from "../graph/model";
import { defineQuery, type Project } from "../graph/project";
import { linkString, modulesRun, type Site, sourcesNamed } from "./strings";
import { isKind, optionsOf, textsOf, type Value } from "./value";

/** Programs that run whatever their arguments name. */
const INTERPRETERS =
  /^(python[\d.]*|py|pypy3?|node|nodejs|tsx|ts-node|bun|deno|php|env|uv|uvx|poetry|pipenv|npx|coverage|timeout)(\.exe)?$/;
/** Programs that run commands from a file that we do not read. */
const TASK_RUNNERS =
  /^(sh|bash|zsh|pwsh|make|just|task|tox|nox|invoke|npm|pnpm|yarn|composer|docker|docker-compose)(\.exe)?$/;

const SERVERS =
  /(?:^|[\s/])(\w*corn|daphne|granian|uwsgi|waitress-serve|flask|quart|sanic|celery|dramatiq|faust|arq)\s/;
const MODULE_WORD = /(?<=[\s="'])([A-Za-z_]\w*(?:\.\w+)*)(?::[A-Za-z_]\w*)?(?![\w./:=-])/g;
/** The first word of each command in a script. */
const PROGRAM = /(?:^|[;&|(`]|\b(?:run|exec|then|do|npx|commands ?=))[ \t@]*([a-z][\w-]*)(?![\w./=:-])/gm;
const BUILDS_IMAGE = /^(docker|podman)(-compose)? (.* )?(--)?build\b/;
const SHELL_SCRIPT = /\.(sh|bash|bat|cmd|ps1)$/;
const COMPOSE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
const TASK_FILES = new Map([
  ["make", ["Makefile", "makefile", "GNUmakefile"]],
  ["just", ["justfile", "Justfile"]],
  ["task", ["Taskfile.yml", "Taskfile.yaml"]],
  ["tox", ["tox.ini"]],
  ...["compose", "docker-compose"].map((name): [string, string[]] => [name, COMPOSE_FILES]),
  ["composer", ["composer.json"]],
  ...["npm", "pnpm", "yarn", "bun"].map((name): [string, string[]] => [name, ["package.json"]]),
  ["deno", ["deno.json", "deno.jsonc"]],
]);

/** The possible words of a command, given as a list or as one line for a shell. An unknown word is a hole. */
export function wordsOf(command: Value): string[][] {
  return optionsOf(command).flatMap((option) => {
    if (!isKind(option, "list")) return textsOf(option).map((line) => line.match(/[^\s"';&|<>]+/g) ?? []);
    const choices = option.items.map(textsOf);
    const longest = Math.max(1, ...choices.map((texts) => texts.length));
    return Array.from({ length: longest }, (_, pick) => choices.map((texts) => texts[pick] ?? texts[0]!));
  });
}

/**
 * A process reaches the script or installed command that it names; one whose command cannot be read reaches every script.
 * `understood` says that the language has linked the command already, as with `python -m module`.
 *
 *     subprocess.run(["disk-summary", "2048"])
 *     execFileSync(process.execPath, [script])
 */
export function linkProcess(site: Site, words: string[], understood = false): void {
  const { project, out, from, line } = site;
  for (const word of words) {
    if (word.startsWith("-") || word === HOLE) continue;
    linkString(site, word);
    if (!nameOf(word).includes(HOLE))
      out.edge(from, commandKey(nameOf(word).replace(/\.(exe|cmd)$/, "")), "starts", line, { timing: "escapes" });
    for (const path of sourcesNamed(project, word)) out.edge(from, runKey(path), "starts", line, { timing: "escapes" });
  }
  linkMentioned(site, modulesServed(words.join(" ")));
  if (understood) return;
  const settings = words
    .flatMap((word) => TASK_FILES.get(nameOf(word)) ?? [])
    .filter((name) => !name.endsWith(".json"));
  linkMentioned(site, settings.map(pathKey));
  linkMentioned(site, [...modulesRun(words.join(" ")), ...words.flatMap((word) => keysInScripts(project, word))]);
  if (BUILDS_IMAGE.test(words.join(" "))) linkBuild(site);
  if (!isReadable(site, words)) out.guess(from, ANY_SCRIPT, "unreadable_command", line, { timing: "escapes" });
}

/** An image or a package may hold any file of the repository. */
export function linkBuild({ out, from, line }: Omit<Site, "project">): void {
  out.guess(from, ANY_CHANGE, "unreadable_command", line, { timing: "escapes" });
}

/** What a text only mentions does not account for a file. */
export function linkMentioned({ out, from, line }: Site, keys: string[]): void {
  for (const key of keys) {
    out.edge(from, `${key}#mentioned`, "may start", line, { timing: "escapes" });
    out.edge(`${key}#mentioned`, key, "may start", line, HEARSAY);
  }
}

/**
 * Any program may be given a Python module by a dotted name, or with the name of an object in it. One that is known to
 * load a module may be given a plain word, and Flask has defaults.
 *
 *     gunicorn --bind :80 shop.wsgi:application
 *     celery -A tasks worker
 */
function modulesServed(text: string): string[] {
  return text.split("\n").flatMap((command) => {
    const program = SERVERS.exec(command)?.[1];
    const names = Array.from(command.matchAll(MODULE_WORD))
      .filter(([word]) => program !== undefined || /[.:]/.test(word))
      .map(([, name]) => name!);
    // In `celery -A shop.celery.app`, the last part is no module.
    const holders = program === undefined ? [] : names.filter((name) => name.includes(".")).map(stemOf);
    return [...names, ...holders, ...(program === "flask" ? ["app", "wsgi"] : [])].map(moduleCommandKey);
  });
}

/** The sources, modules and programs that a shell script or a task file mentions, and the scripts that it mentions in turn. */
function keysInScripts(project: Project, word: string): string[] {
  const name = nameOf(word);
  return (SHELL_SCRIPT.test(name) && !name.includes(HOLE) ? [name] : (TASK_FILES.get(name) ?? [])).flatMap((each) =>
    keysInScriptsNamed(project, each),
  );
}

const keysInScriptsNamed = defineQuery("mentioned in scripts", (project, name: string): string[] => {
  const scripts = new Set(project.named(name));
  const keys = new Set<string>();
  for (const script of scripts) {
    const text = project.text(script) ?? "";
    for (const key of [...modulesRun(text), ...modulesServed(text)]) keys.add(key);
    for (const [, program] of text.matchAll(PROGRAM)) keys.add(commandKey(program!));
    for (const [word] of text.matchAll(/(?<![\w./-])[\w./-]+/g)) {
      if (SHELL_SCRIPT.test(word)) for (const other of project.named(nameOf(word))) scripts.add(other);
      else if (extensionOf(word) !== "") for (const path of sourcesNamed(project, word)) keys.add(runKey(path));
    }
  }
  return [...keys].sort();
});

function isReadable({ project }: Site, words: string[]): boolean {
  const isPassedOver = (word: string): boolean => INTERPRETERS.test(nameOf(word)) || /^-|^run$|^\w+=/.test(word);
  const program = words.find((word) => !isPassedOver(word));
  if (program === undefined) return words.length > 0;
  const name = nameOf(program);
  if (name.includes(HOLE) || TASK_RUNNERS.test(name)) return false;
  if (sourcesNamed(project, program).length > 0) return true;
  // A script in a language that we do not read may start anything.
  return !SHELL_SCRIPT.test(name) && project.named(name).length === 0;
}
