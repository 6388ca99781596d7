import { extensionOf, nameOf } from "../base/paths";
import { ANY_SCRIPT, commandKey, HOLE, runKey } from "../graph/keys";
import { linkString, type Site, sourcesNamed } from "./strings";
import { isKind, optionsOf, textsOf, type Value } from "./value";

/** Programs that run whatever their arguments name. */
const INTERPRETERS =
  /^(python[\d.]*|py|pypy3?|node|nodejs|tsx|ts-node|bun|deno|php|env|uv|uvx|poetry|pipenv|npx|coverage|timeout)(\.exe)?$/;
/** Programs that run commands from a file that we do not read. */
const TASK_RUNNERS =
  /^(sh|bash|zsh|pwsh|make|just|task|tox|nox|invoke|npm|pnpm|yarn|composer|docker|docker-compose)(\.exe)?$/;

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
    if (!nameOf(word).includes(HOLE)) out.edge(from, commandKey(nameOf(word)), "starts", line, { timing: "escapes" });
    for (const path of sourcesNamed(project, word)) out.edge(from, runKey(path), "starts", line, { timing: "escapes" });
  }
  if (!understood && !isReadable(site, words))
    out.guess(from, ANY_SCRIPT, "unreadable_command", line, { timing: "escapes" });
}

function isReadable({ project }: Site, words: string[]): boolean {
  const isPassedOver = (word: string): boolean => INTERPRETERS.test(nameOf(word)) || /^-|^run$|^\w+=/.test(word);
  const program = words.find((word) => !isPassedOver(word));
  if (program === undefined) return words.length > 0;
  const name = nameOf(program);
  if (name.includes(HOLE) || TASK_RUNNERS.test(name)) return false;
  if (sourcesNamed(project, program).length > 0) return true;
  // A script in a language that we do not read may start anything.
  return !/^\.(sh|bash|bat|cmd|ps1)$/.test(extensionOf(name)) && project.named(name).length === 0;
}
