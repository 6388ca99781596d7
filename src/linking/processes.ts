import { nameOf } from "../base/paths";
import { ANY_CHANGE, ANY_SCRIPT, commandKey, HOLE, pathKey, runKey } from "../graph/keys";
import { HEARSAY } from "../graph/model";
import { keysInScripts, modulesServed, SHELL_SCRIPT, scriptsMeant, TASK_FILES } from "./may-start";
import { linkString, modulesRun, type Site, sourcesNamed } from "./strings";
import { isKind, optionsOf, textsOf, type Value } from "./value";

/** Programs that run whatever their arguments name. */
const INTERPRETERS =
  /^(python[\d.]*|py|pypy3?|node|nodejs|tsx|ts-node|bun|deno|php|env|uv|uvx|poetry|pipenv|npx|coverage|timeout)(\.exe)?$/;
/** Programs that run commands from a file that we do not read. */
const TASK_RUNNERS =
  /^(sh|bash|zsh|pwsh|make|just|task|tox|nox|invoke|npm|pnpm|yarn|composer|docker|docker-compose)(\.exe)?$/;

const BUILDS_IMAGE = /^(docker|podman)(-compose)? (.* )?(--)?build\b/;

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
  linkMentioned(site, scriptsMeant(project, words, programOf(words)).map(runKey));
  if (BUILDS_IMAGE.test(words.join(" "))) linkBuild(site);
  if (!isReadable(site, words)) out.guess(from, ANY_SCRIPT, "unreadable_command", line, { timing: "escapes" });
}

/** An image or a package may hold any file of the repository, and a tool that works on it may read any. */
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

/** The first word that is no interpreter, option or variable. */
export function programOf(words: string[]): string | undefined {
  return words.find((word) => !INTERPRETERS.test(nameOf(word)) && !/^-|^run$|^\w+=/.test(word));
}

export function isTaskRunner(name: string): boolean {
  return TASK_RUNNERS.test(name);
}

function isReadable({ project }: Site, words: string[]): boolean {
  const program = programOf(words);
  if (program === undefined) return words.length > 0;
  const name = nameOf(program);
  if (name.includes(HOLE) || isTaskRunner(name)) return false;
  if (sourcesNamed(project, program).length > 0) return true;
  // A script in a language that we do not read may start anything.
  return !SHELL_SCRIPT.test(name) && project.named(name).length === 0;
}
