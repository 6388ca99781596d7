import { escapeRegExp } from "../../base/text";
import type { FileRun } from "../../graph/plugins";

/** Files for one process, and a pattern for the names of the tests that it must run. */
export interface Narrowed {
  files: string[];
  pattern?: string;
}

/** How a runner's name filter sees tests. */
export interface Naming {
  /** Tells whether leaving out a test might also leave out one of these tests or groups, or a test in one. */
  clashesWith(kept: string[][]): (skipped: string[]) => boolean;
  /** A pattern that matches every test but these. */
  allBut(skipped: { file: string; name: string[] }[]): string;
}

/** Leaves room on the command line for the files. */
const LONGEST_PATTERN = process.platform === "win32" ? 3_000 : 60_000;

/**
 * A name filter applies to every file of a process, so a test is left out only if no file has a test to run that the
 * filter could take for it. Files with tests of unknown names get a process without a filter.
 */
export function narrow(files: FileRun[], naming: Naming): Narrowed[] {
  const keptIn = (run: FileRun): string[][] => run.selected ?? run.seen ?? [[]];
  const isOpen = (run: FileRun): boolean => keptIn(run).some((name) => name.length === 0);
  const named = files.filter((run) => !isOpen(run));
  const clashes = naming.clashesWith(named.flatMap(keptIn));
  let room = LONGEST_PATTERN;
  const skipped = named
    .flatMap(({ file, skipped }) => skipped.map((name) => ({ file, name })))
    .filter(({ name }) => name.length > 0 && !name.some((title) => title.includes("\0")))
    .filter((test) => {
      if (room <= 0 || clashes(test.name)) return false;
      room -= Buffer.byteLength(naming.allBut([test]));
      return room > 0;
    });
  const pathsOf = (runs: FileRun[]): string[] => runs.map(({ file }) => file);
  if (skipped.length === 0) return [{ files: pathsOf(files) }];
  const open = pathsOf(files.filter(isOpen));
  return [{ files: pathsOf(named), pattern: naming.allBut(skipped) }, ...(open.length > 0 ? [{ files: open }] : [])];
}

/** A title inside a pattern. No shell on the way minds the line breaks, and no runner takes a slash for a delimiter. */
export function titlePattern(title: string): string {
  return escapeRegExp(title).replace(
    /[\p{Cc}/]/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** For filters that see the titles of a test and its groups joined. Jest's ignores case, and Vitest 5 joins with `>`. */
export const FULL_NAMES: Naming = {
  clashesWith(kept) {
    const wordsOf = (name: string[]): string[] => name.join(" ").replaceAll(" > ", " ").toLowerCase().split(" ");
    // Playwright's tags may follow any title.
    const keyOf = (words: string[]): string => words.filter((word) => !word.startsWith("@")).join(" ");
    const names = new Set(kept.map((name) => keyOf(wordsOf(name))));
    return (skipped) => wordsOf(skipped).some((_, place, words) => names.has(keyOf(words.slice(0, place + 1))));
  },
  allBut: (skipped) => `^(?! ?(?:${skipped.map(({ name }) => name.map(titlePattern).join(" (?:> )?")).join("|")})$)`,
};
