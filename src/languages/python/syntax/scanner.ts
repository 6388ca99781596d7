/** The state that the parts of the tokenizer share: the text, the current line, open brackets and the output. */
import { endianness } from "node:os";
import { SourceError } from "../../../graph/source-error";
import { SPELLINGS, Token, type Tokens } from "./tokens";

export enum Char {
  Nul = 0,
  Tab = 9,
  Newline = 10,
  FormFeed = 12,
  Space = 32,
  DoubleQuote = 34,
  Hash = 35,
  Quote = 39,
  Dot = 46,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  Backslash = 92,
  LeftBrace = 123,
  RightBrace = 125,
  FirstNonAscii = 128,
}

/** CPython's own limit. */
const MAX_BRACKETS = 200;
const IS_BIG_ENDIAN = endianness() === "BE";

export let source = "";
/** `source` and then a newline and NULs, so that no loop needs a bounds check. Reads faster than `charCodeAt`. */
export let codes = new Uint16Array(0);
export let line = 1;
export let bracketDepth = 0;

let count = 0;
let kinds = new Uint8Array(0);
let starts = new Int32Array(0);
let ends = new Int32Array(0);
let lines = new Int32Array(0);
let hasUnicodeNames = false;
const openTokens = new Int32Array(MAX_BRACKETS);

export function startScanning(text: string): void {
  if (codes.length < text.length + 4) {
    const capacity = Math.max(text.length + 4, 1 << 18);
    codes = new Uint16Array(capacity);
    // Only a dedent takes up no character, and each one needs an indented line first.
    const most = Math.ceil(capacity * 1.5);
    kinds = new Uint8Array(most);
    starts = new Int32Array(most);
    ends = new Int32Array(most);
    lines = new Int32Array(most);
  }
  const bytes = Buffer.from(codes.buffer, 0, text.length * 2);
  bytes.write(text, "utf16le");
  if (IS_BIG_ENDIAN) bytes.swap16();
  codes.fill(Char.Nul, text.length, text.length + 4);
  codes[text.length] = Char.Newline;
  source = text;
  line = 1;
  count = 0;
  bracketDepth = 0;
  hasUnicodeNames = false;
}

export function finishScanning(): Tokens {
  if (bracketDepth > 0) failUnclosed();
  emit(Token.End, source.length, source.length);
  return { kinds, starts, ends, lines, hasUnicodeNames };
}

export function emit(kind: Token, start: number, end: number): void {
  const index = count++;
  kinds[index] = kind;
  starts[index] = start;
  ends[index] = end;
  lines[index] = line;
}

export function emitUnicodeName(start: number, end: number): void {
  hasUnicodeNames = true;
  emit(Token.Name, start, end);
}

export function addLines(lineEnds: number): void {
  line += lineEnds;
}

export function openBracket(kind: Token, at: number): void {
  if (bracketDepth === MAX_BRACKETS) throw new SourceError("too many nested brackets", line);
  openTokens[bracketDepth++] = count;
  emit(kind, at, at + 1);
}

export function closeBracket(kind: Token, at: number): void {
  if (bracketDepth === 0) throw new SourceError(`'${SPELLINGS[kind]}' closes nothing`, line);
  const opening = kinds[openTokens[--bracketDepth]!]!;
  if (kind - opening !== Token.RightParen - Token.LeftParen) {
    throw new SourceError(`'${SPELLINGS[kind]}' does not close '${SPELLINGS[opening]}'`, line);
  }
  emit(kind, at, at + 1);
}

export function failUnclosed(): never {
  const opening = openTokens[bracketDepth - 1]!;
  throw new SourceError(`'${SPELLINGS[kinds[opening]!]}' is never closed`, lines[opening]!);
}
