import { isWithin, nameOf } from "../base/paths";
import { languageOf } from "../graph/facts";
import { belowRoot, HOLE, moduleCommandKey, pathKey, ROOT, runKey, wordKey } from "../graph/keys";
import { type Fragment, HEARSAY } from "../graph/model";
import { defineQuery, type Project } from "../graph/project";

/** Where a string stands. */
export interface Site {
  project: Project;
  out: Fragment;
  /** The key of the symbol that holds it. */
  from: string;
  line: number;
}

/** `sales/year=2024`, `data/Smith, J.csv` or `year=2024.csv`. */
const UNUSUAL_PATH =
  /^[^\s?=;,:]+\/[^?]*$|^[^?;:]{0,80}\.(csv|tsv|json|ya?ml|txt|xml|pdf|xlsx|docx|png|jpe?g|parquet)$/;
const LONGEST_PATH = 260;

/** An expression with a Unicode class takes a millisecond to compile, so each has a twin for the usual text. */
const BEYOND_ASCII = /[\u0080-\uffff]/;

export function isWord(text: string): boolean {
  return (
    /^[A-Za-z_][\w-]{0,99}$/.test(text) || (BEYOND_ASCII.test(text) && /^[\p{L}_][\p{L}\p{N}_-]{0,99}$/u.test(text))
  );
}

export function hasLetter(text: string): boolean {
  return /[A-Za-z]/.test(text) || (BEYOND_ASCII.test(text) && /\p{L}/u.test(text));
}

/** Such as `shop.mail.send`, `shop.storage:Disk` or `shop.migrations.0002_tax`. */
export function isDottedName(text: string): boolean {
  return BEYOND_ASCII.test(text)
    ? /^[\p{L}_][\p{L}\p{N}_]*([.:][\p{L}_][\p{L}\p{N}_]*)+$/u.test(text)
    : /^[A-Za-z_]\w*([.:](\d+_|[A-Za-z_])\w*)+$/.test(text);
}

/**
 * Strings are references. A word may name a member, a command or a registry entry; anything shaped like a path may name
 * files, and a source file that it names may be run.
 *
 *     open("data/zones.json")
 *     subprocess.run([sys.executable, "scripts/prune.py"])
 */
export function linkString(site: Site, text: string): void {
  // A word that a module spells as it loads may be kept anywhere, until a test looks something up by it.
  if (isWord(text)) {
    site.out.edge(site.from, wordKey(text), "holds", site.line, { timing: "escapes" });
    return;
  }
  if (holdsNames(text)) linkNamesWithin(site, text);
  if (isPathLike(text)) {
    site.out.edge(site.from, pathKey(text), "names", site.line, { confidence: 0.9 });
    for (const path of sourcesNamed(site.project, text)) {
      site.out.edge(site.from, runKey(path), "may run", site.line, { timing: "stored", confidence: 0.9 });
    }
  }
}

/** Has a slash or an extension, and nothing that rules out a path: prose, markup, a URL with a host. */
export function isPathLike(text: string): boolean {
  if (text.length > LONGEST_PATH || /[\n\t<>"]|(?<![@+?*!]\([\w.|]*)\||:\/\/|\s[\s/]|^\s|\s$/.test(text)) return false;
  if (/[=;]|[,:.] /.test(text) && !UNUSUAL_PATH.test(text)) return false;
  if (text.startsWith(ROOT)) return true;
  if (/^\.([\w-]{4,}|[a-z]\w+)$/.test(text)) return true;
  return hasLetter(text) && (/[/\\]/.test(text) || /.\.[A-Za-z][\w-]*$/.test(text) || text.endsWith(`.${HOLE}`));
}

/** A line with an option, or one that starts with an interpreter. Other texts with spaces are sentences. */
const COMMAND = /(^| )--?[a-z][\w-]*([ =]|$)|^(node|npx|tsx|ts-node|bun|deno|python3?|php) /;
/** A message may quote a command. */
const SENTENCE = /^[A-Z][a-z]+:? |`|[a-z][,.] |[a-z][.!?]$/;
/** All of an address, but for the path of one on this host. */
const REMOTE = /\bhttps?:(\/\/(localhost|127\.0\.0\.1)\b[^\s/]*|\S*)/g;
const WORD_BREAK = /[\s"'=,;?]|:\/*|^@/;

/** Whether a text is a command, an option or an address that has a path or a module within it. */
export function holdsNames(text: string): boolean {
  if (!/[ =:@]/.test(text) || text.includes("\n")) return false;
  if (text.includes(" ") && (!COMMAND.test(text) || SENTENCE.test(text))) return false;
  return pathsWithin(text).length + modulesRun(text).length > 0;
}

/** `python -m shop.cli`, `python -Im shop.cli` and `python -c "from shop import cli"`. */
export function modulesRun(text: string): string[] {
  const runs = text.matchAll(/\s(?:-[A-Za-z]?m\s*|-c\s+["']?(?:from|import)\s+)([\w.]+)(?: import (\w+))?/g);
  return [...runs].flatMap(([, name, inner]) => (inner ? [name!, `${name}.${inner}`] : name!)).map(moduleCommandKey);
}

/**
 * Any library may be handed these.
 *
 *     "--require ./trace.js"
 *     "sqlite:///data/shop.db"
 */
function pathsWithin(text: string): string[] {
  const isPath = (word: string): boolean =>
    /\w\.[a-z]\w{0,6}$/.test(word) || (text.startsWith("--") && /\w\/\w/.test(word));
  const words = text.replace(REMOTE, " ").split(WORD_BREAK);
  return words.filter((word) => word !== text && word.length <= LONGEST_PATH && isPath(word));
}

/** They may be only examples, so they account for no file. A server runs the PHP script that an address names. */
export function linkNamesWithin(site: Site, text: string): void {
  const { project, out, from, line } = site;
  for (const key of modulesRun(text)) out.edge(from, key, "may start", line, { ...HEARSAY, timing: "stored" });
  for (const path of pathsWithin(text)) {
    out.edge(from, pathKey(path), "may name", line, HEARSAY);
    for (const source of COMMAND.test(text) || path.endsWith(".php") ? sourcesNamed(project, path) : [])
      out.edge(from, runKey(source), "may run", line, { ...HEARSAY, timing: "stored" });
  }
}

/** The source files that a fully known path names: itself if it starts at the root, else those that end with it. */
export function sourcesNamed(project: Project, text: string): string[] {
  const name = nameOf(text.replaceAll("\\", "/"));
  if (name.includes(HOLE)) return [];
  if (name.includes(".") && !project.plugins.languages.some((language) => language.owns(name))) return [];
  return sourcesEndingWith(project, text);
}

const sourcesEndingWith = defineQuery("sources named", (project, text: string): string[] => {
  const known = text.replaceAll("\\", "/").split(HOLE).at(-1)!;
  const tail = known.replace(/^(\.{0,2}\/)+/, "");
  const named = project.named(nameOf(tail));
  const matches = known.startsWith(ROOT)
    ? named.filter((path) => isWithin(path, belowRoot(known)))
    : named.filter((path) => `/${path}`.endsWith(`/${tail}`));
  return matches.filter((path) => languageOf(project, path));
});
