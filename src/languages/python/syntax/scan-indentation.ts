import { SourceError } from "../../../graph/source-error";
import { addLines, Char, codes, emit, line, source } from "./scanner";
import { Token } from "./tokens";

/** CPython's own limit. */
const MAX_BLOCKS = 100;

/** Each open block's indentation with tabs of eight and with tabs of one. The two must order lines alike. */
const wideColumns = new Int32Array(MAX_BLOCKS);
const narrowColumns = new Int32Array(MAX_BLOCKS);
let level = 0;

export function resetIndentation(): void {
  level = 0;
}

/** Skips blank and comment lines, opens or closes blocks, and returns the position of the next line's first token. */
export function scanIndentation(from: number): number {
  const text = codes;
  let at = from;
  let wide = 0;
  let narrow = 0;
  let beforeBackslash = 0;
  for (;;) {
    const start = at;
    let code = text[at]!;
    while (code === Char.Space) code = text[++at]!;
    wide += at - start;
    narrow += at - start;
    if (code === Char.Newline) {
      addLines(1);
      wide = narrow = beforeBackslash = 0;
      at++;
    } else if (code === Char.Hash) {
      const end = source.indexOf("\n", at);
      at = end < 0 ? source.length : end;
    } else if (code === Char.Tab) {
      wide = (wide | 7) + 1;
      narrow++;
      at++;
    } else if (code === Char.FormFeed) {
      wide = narrow = 0;
      at++;
    } else if (code === Char.Backslash) {
      beforeBackslash ||= wide;
      at = skipContinuation(at);
    } else {
      if (at <= source.length) indentTo(beforeBackslash || wide, beforeBackslash || narrow, at);
      return at;
    }
  }
}

function indentTo(wide: number, narrow: number, at: number): void {
  if (wide > wideColumns[level]!) {
    if (narrow <= narrowColumns[level]!) failOnTabs();
    if (++level === MAX_BLOCKS) throw new SourceError("too many levels of indentation", line);
    wideColumns[level] = wide;
    narrowColumns[level] = narrow;
    emit(Token.Indent, at, at);
    return;
  }
  for (; wide < wideColumns[level]!; level--) emit(Token.Dedent, at, at);
  if (wide !== wideColumns[level]) throw new SourceError("the indentation matches no enclosing block", line);
  if (narrow !== narrowColumns[level]) failOnTabs();
}

function failOnTabs(): never {
  throw new SourceError("the indentation mixes tabs and spaces inconsistently", line);
}

export function closeBlocks(): void {
  indentTo(0, 0, source.length);
}

/** Steps over a backslash that joins two lines. */
export function skipContinuation(at: number): number {
  if (codes[at + 1] !== Char.Newline) throw new SourceError("a backslash outside a string must end its line", line);
  if (at + 2 >= source.length) throw new SourceError("the file ends after a backslash", line);
  addLines(1);
  return at + 2;
}
