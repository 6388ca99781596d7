import { SourceError } from "../../../graph/source-error";
import { addLines, bracketDepth, Char, closeBracket, codes, emit, line, openBracket, source } from "./scanner";
import { scanCode } from "./tokenizer";
import { Token } from "./tokens";

/** `f"{a:{b:{c}}}"` is as deep as CPython lets formats go. */
const MAX_FORMAT_DEPTH = 2;
const NAMED_ESCAPE = /\\N\{[\w -]*\}/y;

interface OpenTemplate {
  quotes: string;
  raw: boolean;
  line: number;
}

/** Scans the literal whose prefix is at `start` and whose first quote is at `quoteAt`, and returns its end. */
export function scanString(start: number, quoteAt: number): number {
  const text = codes;
  const quote = text[quoteAt]!;
  const triple = text[quoteAt + 1] === quote && text[quoteAt + 2] === quote;
  if (quoteAt > start) {
    const prefix = source.slice(start, quoteAt).toLowerCase();
    if (prefix.includes("f") || prefix.includes("t")) return scanTemplate(start, quoteAt, triple, prefix.includes("r"));
  }
  if (triple) return scanTripleQuoted(start, quoteAt + 3, quote === Char.Quote ? "'''" : '"""');
  let at = quoteAt + 1;
  let lineEnds = 0;
  for (let code = text[at]!; code !== quote; code = text[++at]!) {
    if (code === Char.Backslash) {
      if (text[++at] === Char.Newline) lineEnds++;
    } else if (code === Char.Newline || code === Char.Nul) failUnterminated(line);
  }
  emit(Token.String, start, at + 1);
  addLines(lineEnds);
  return at + 1;
}

function scanTripleQuoted(start: number, from: number, quotes: string): number {
  const text = source;
  let close = text.indexOf(quotes, from);
  while (close >= 0 && isEscaped(close)) close = text.indexOf(quotes, close + 1);
  if (close < 0) failUnterminated(line);
  emit(Token.String, start, close + 3);
  let lineEnds = 0;
  for (let at = text.indexOf("\n", from); at >= 0 && at < close; at = text.indexOf("\n", at + 1)) lineEnds++;
  addLines(lineEnds);
  return close + 3;
}

function isEscaped(at: number): boolean {
  let before = at;
  while (codes[before - 1] === Char.Backslash) before--;
  return (at - before) % 2 === 1;
}

function failUnterminated(firstLine: number): never {
  throw new SourceError("the string is never closed", firstLine);
}

function scanTemplate(start: number, quoteAt: number, triple: boolean, raw: boolean): number {
  const quotes = source.slice(quoteAt, quoteAt + (triple ? 3 : 1));
  emit(Token.TemplateStart, start, quoteAt);
  const close = scanParts(quoteAt + quotes.length, { quotes, raw, line }, 0);
  emit(Token.TemplateEnd, close, close + quotes.length);
  return close + quotes.length;
}

/** Scans text and fields up to the closing quotes or, inside a format, up to its `}`. Returns that position. */
function scanParts(from: number, template: OpenTemplate, formatDepth: number): number {
  const text = codes;
  const quote = template.quotes.charCodeAt(0);
  let start = from;
  let at = from;
  for (;;) {
    const code = text[at]!;
    if (code === quote && source.startsWith(template.quotes, at)) {
      if (formatDepth > 0) throw new SourceError("expected '}' before the end of the string", line);
      emitText(start, at);
      return at;
    }
    if (code === Char.LeftBrace || code === Char.RightBrace) {
      const doubled = formatDepth === 0 && text[at + 1] === code;
      emitText(start, doubled ? at + 1 : at);
      if (doubled) at += 2;
      else if (code === Char.LeftBrace) at = scanField(at, template, formatDepth);
      else if (formatDepth > 0) return at;
      else throw new SourceError("a single '}' in a template must be doubled", line);
      start = at;
    } else if (code === Char.Backslash) {
      at = skipEscape(at, template.raw);
    } else {
      if (code === Char.Nul || (code === Char.Newline && template.quotes.length === 1)) failUnterminated(template.line);
      if (code === Char.Newline) addLines(1);
      at++;
    }
  }
}

function emitText(start: number, end: number): void {
  if (end > start) emit(Token.TemplateText, start, end);
}

/** A backslash never hides a brace, but the braces of `\N{DASH}` are no field. */
function skipEscape(at: number, raw: boolean): number {
  const next = codes[at + 1];
  if (next === Char.LeftBrace || next === Char.RightBrace) return at + 1;
  if (next === Char.Newline) addLines(1);
  NAMED_ESCAPE.lastIndex = at;
  return !raw && NAMED_ESCAPE.test(source) ? NAMED_ESCAPE.lastIndex : at + 2;
}

function scanField(open: number, template: OpenTemplate, formatDepth: number): number {
  if (formatDepth > MAX_FORMAT_DEPTH) throw new SourceError("formats are nested too deeply", line);
  openBracket(Token.LeftBrace, open);
  let at = scanCode(open + 1, bracketDepth);
  if (codes[at] === Char.Colon) {
    emit(Token.FormatColon, at, at + 1);
    at = scanParts(at + 1, template, formatDepth + 1);
  }
  closeBracket(Token.RightBrace, at);
  return at + 1;
}
