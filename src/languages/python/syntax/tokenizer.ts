import { SourceError } from "../../../graph/source-error";
import { closeBlocks, resetIndentation, scanIndentation, skipContinuation } from "./scan-indentation";
import { scanString } from "./scan-strings";
import {
  addLines,
  bracketDepth,
  Char,
  closeBracket,
  codes,
  emit,
  emitUnicodeName,
  failUnclosed,
  finishScanning,
  line,
  openBracket,
  source,
  startScanning,
} from "./scanner";
import { SPELLINGS, Token, type Tokens } from "./tokens";

const UNICODE_NAME = /[\p{XID_Start}_]\p{XID_Continue}*/uy;
const DIGITS = String.raw`\d+(?:_\d+)*`;
const NUMBER = new RegExp(
  String.raw`0x_?[\da-f]+(?:_[\da-f]+)*|0o_?[0-7]+(?:_[0-7]+)*|0b_?[01]+(?:_[01]+)*|` +
    String.raw`(?!0[xob])(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[-+]?${DIGITS})?j?`,
  "iy",
);
/** `1if x else 2` is allowed; other words may not touch a number. */
const AFTER_NUMBER = /(?!\w)|(?:and|else|for|if|in|is|not|or)\b/y;
const LEADING_ZERO = /^0[0_]*[1-9][\d_]*$/;

const IS_WORD = new Uint8Array(1 << 16);
for (let code = 0; code < Char.FirstNonAscii; code++) IS_WORD[code] = Number(/\w/.test(String.fromCharCode(code)));

/** No two keywords share a first letter, a last letter and a length. */
function keywordSlot(first: number, last: number, length: number): number {
  return ((first & 31) << 8) | ((last & 31) << 3) | (length & 7);
}

const KEYWORDS = new Uint8Array(1 << 13);
for (let kind = Token.And; kind <= Token.Yield; kind++) {
  const word = SPELLINGS[kind]!;
  KEYWORDS[keywordSlot(word.charCodeAt(0), word.charCodeAt(word.length - 1), word.length)] = kind;
}

/** The operator that one more character makes of an operator, at `kind * 128 + character`. Kind 0 is none yet. */
const OPERATORS = new Uint8Array(Token.And << 7);
for (let kind = Token.LeftParen; kind < Token.And; kind++) {
  if (kind === Token.Ellipsis) continue;
  const text = SPELLINGS[kind]!;
  const shorter = text.length === 1 ? 0 : SPELLINGS.indexOf(text.slice(0, -1));
  OPERATORS[(shorter << 7) | text.charCodeAt(text.length - 1)] = kind;
}

/** Splits text with `\n` line ends into tokens. The next call reuses the arrays. */
export function tokenize(text: string): Tokens {
  startScanning(text);
  resetIndentation();
  let at = 0;
  for (;;) {
    at = scanIndentation(at);
    if (at > text.length) break;
    at = scanCode(at, 0);
    emit(Token.Newline, at, at);
    addLines(1);
    at++;
  }
  addLines(-1);
  closeBlocks();
  return finishScanning();
}

/**
 * Scans up to the newline that ends a logical line or, in a template's field that opened at the bracket depth
 * `fieldDepth`, up to its `:` or `}`. Returns the position of that character.
 */
export function scanCode(from: number, fieldDepth: number): number {
  const text = codes;
  let at = from;
  for (;;) {
    let code = text[at]!;
    while (code === Char.Space) code = text[++at]!;
    const start = at;
    if (IS_WORD[code] === 1) {
      if (code <= Char.Nine) {
        at = scanNumber(start);
        continue;
      }
      do code = text[++at]!;
      while (IS_WORD[code] === 1);
      if (code >= Char.FirstNonAscii) at = scanUnicodeName(start);
      else if ((code === Char.Quote || code === Char.DoubleQuote) && isPrefix(start, at)) at = scanString(start, at);
      else emit(wordKind(start, at), start, at);
    } else if (code === Char.Newline) {
      if (bracketDepth === 0) return at;
      addLines(1);
      at++;
    } else if (code === Char.Quote || code === Char.DoubleQuote) {
      at = scanString(start, start);
    } else if (bracketDepth === fieldDepth && fieldDepth > 0 && (code === Char.Colon || code === Char.RightBrace)) {
      return at;
    } else {
      const kind = code < Char.FirstNonAscii ? OPERATORS[code]! : 0;
      if (kind === 0) at = scanOther(start);
      else if (kind <= Token.LeftBrace) openBracket(kind, at++);
      else if (kind <= Token.RightBrace) closeBracket(kind, at++);
      else at = scanOperator(kind, start);
    }
  }
}

function wordKind(start: number, end: number): Token {
  const text = codes;
  const kind = KEYWORDS[keywordSlot(text[start]!, text[end - 1]!, end - start)]!;
  if (kind === 0) return Token.Name;
  const word = SPELLINGS[kind]!;
  return word.length === end - start && source.startsWith(word, start) ? kind : Token.Name;
}

function isPrefix(start: number, end: number): boolean {
  return /^(?:[rubft]|r[bft]|[bft]r)$/i.test(source.slice(start, end));
}

function isDigit(code: number): boolean {
  return code >= Char.Zero && code <= Char.Nine;
}

function scanOperator(first: Token, start: number): number {
  const text = codes;
  let kind = first;
  let at = start + 1;
  if (kind === Token.Dot) {
    if (isDigit(text[at]!)) return scanAnyNumber(start);
    if (text[at] === Char.Dot && text[at + 1] === Char.Dot) {
      kind = Token.Ellipsis;
      at += 2;
    }
  } else {
    while (text[at]! < Char.FirstNonAscii) {
      const longer: Token = OPERATORS[(kind << 7) | text[at]!]!;
      if (longer === Token.End) break;
      kind = longer;
      at++;
    }
  }
  emit(kind, start, at);
  return at;
}

function scanNumber(start: number): number {
  const text = codes;
  let at = start + 1;
  if (text[start] !== Char.Zero) while (isDigit(text[at]!)) at++;
  if (IS_WORD[text[at]!] === 1 || text[at] === Char.Dot) return scanAnyNumber(start);
  emit(Token.Integer, start, at);
  return at;
}

function scanAnyNumber(start: number): number {
  NUMBER.lastIndex = start;
  const text = NUMBER.exec(source)?.[0];
  if (text === undefined) throw new SourceError("invalid number", line);
  const end = start + text.length;
  AFTER_NUMBER.lastIndex = end;
  if (!AFTER_NUMBER.test(source)) throw new SourceError("invalid number", line);
  if (LEADING_ZERO.test(text)) throw new SourceError("a decimal integer cannot start with 0", line);
  emit(Token.Number, start, end);
  return end;
}

function scanUnicodeName(start: number): number {
  UNICODE_NAME.lastIndex = start;
  if (!UNICODE_NAME.test(source)) failAtCharacter(start);
  emitUnicodeName(start, UNICODE_NAME.lastIndex);
  return UNICODE_NAME.lastIndex;
}

function scanOther(at: number): number {
  const code = codes[at]!;
  if (code === Char.Hash) {
    const end = source.indexOf("\n", at);
    return end < 0 ? source.length : end;
  }
  if (code === Char.Tab || code === Char.FormFeed) return at + 1;
  if (code === Char.Backslash) return skipContinuation(at);
  if (code >= Char.FirstNonAscii) return scanUnicodeName(at);
  return at > source.length ? failUnclosed() : failAtCharacter(at);
}

function failAtCharacter(at: number): never {
  const point = source.codePointAt(at)!.toString(16).toUpperCase().padStart(4, "0");
  throw new SourceError(`invalid character U+${point}`, line);
}
