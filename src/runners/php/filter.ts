/**
 * A selection as `--filter` patterns. PHPUnit 9 and ParaTest take one path at most, so the filter picks the files too.
 * It names the tests to leave out of each, so that a test that we did not see still runs.
 */
import { unique } from "../../base/collections";
import { escapeRegExp } from "../../base/text";

export interface FilteredFile {
  /** Relative to the suite's root. */
  path: string;
  text: string;
  skipped: string[][];
}

/** PCRE refuses a pattern that compiles to 64 kB, and the runner then quietly runs nothing. */
const LONGEST_FILTER = process.platform === "win32" ? 6_000 : 20_000;

const COMMENT = /\/\*[\s\S]*?\*\/|(\/\/|#).*/g;
/** Only `declare` may stand before a file's namespace. Anywhere else, the word is in a string. */
const FIRST_NAMESPACE = /^\s*<\?php\s+(?:declare\s*\([^()]*\)\s*;\s*)*namespace\s+([^\s;{]+)/;

export function filtersFor(files: FilteredFile[], isPest: boolean): string[] {
  const groups: string[][] = [];
  let length = Number.POSITIVE_INFINITY;
  for (const file of files) {
    const owners = `(?:${[...classesIn(file.text), ...(isPest ? [pestClassOf(file.path)] : [])].join("|")})::`;
    const narrowed = file.skipped.length > 0 ? `${owners}(?!${file.skipped.map(skipPattern).join("|")})` : owners;
    const pattern = Buffer.byteLength(narrowed) > LONGEST_FILTER ? owners : narrowed;
    length += Buffer.byteLength(pattern) + 1;
    if (length > LONGEST_FILTER) {
      groups.push([]);
      length = Buffer.byteLength(pattern);
    }
    groups.at(-1)!.push(pattern);
  }
  // Not anchored: PHPUnit 9 matches a broken data provider's test by its error message.
  return groups.map((group) => `/${group.join("|")}/`);
}

/** A class without its namespace also matches its namesakes, while one with the wrong namespace matches nothing. */
function classesIn(text: string): string[] {
  const spaces = [...text.matchAll(/(?:^|[;{}]|<\?php)\s*namespace(?:\s+[^\s;{]+)?\s*[;{]/gm)];
  const space = spaces.length === 1 ? FIRST_NAMESPACE.exec(text.replace(COMMENT, " "))?.[1] : undefined;
  const prefix = space === undefined ? "" : `${space}\\`;
  // What looks like a comment may stand in a string, so both readings count.
  const names = [text, text.replace(COMMENT, " ")].flatMap((code) => [
    ...code.matchAll(/\bclass\s+([^\s{(]+)\s+extends\b/gi),
  ]);
  return unique(names.map(([, name]) => literal(prefix + name)));
}

/** Pest makes a class of a file's path, and drops from it the characters that its version cannot use. */
function pestClassOf(path: string): string {
  const segments = path
    .replace(/\.php$/, "")
    .replace(/(\.[^/]*)$/, ".")
    .split("/");
  return `(?i:${segments.map((segment) => segment.replace(/(%[\da-fA-F]{2}|[^A-Za-z0-9])+/g, "[^:]*")).join("\\\\")})`;
}

/** Pest spells a test in a group as `` `group` → test ``. A name may be that of a test or of a whole group. */
function skipPattern(name: string[]): string {
  const groups = name.map((part) => `\`${part}\` → `);
  const test = `${literal(groups.slice(0, -1).join("") + name.at(-1))}(?:$| with data set ["#])`;
  return name.length === 1 && /^\w+$/.test(name[0]!) ? test : `${test}|${literal(groups.join(""))}`;
}

function literal(text: string): string {
  return escapeRegExp(text).replaceAll("/", "\\/").replaceAll("\n", "\\n").replaceAll("\0", "\\x00");
}
