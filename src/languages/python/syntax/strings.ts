import {
  accept,
  advance,
  current,
  currentEnd,
  currentLine,
  currentStart,
  expect,
  fail,
  source,
  takeName,
  takeText,
} from "./cursor";
import { decodeEscapes } from "./escapes";
import { parseValue } from "./expressions";
import { textNode } from "./nodes";
import { Char } from "./scanner";
import { Token } from "./tokens";
import type { Field, Template, Text } from "./tree";

type Parts = (string | Field)[];

/** One literal, or several in a row that Python joins. */
export function parseStrings(): Text | Template {
  const line = currentLine();
  const family = familyOf(currentPrefix());
  const first = current() === Token.String ? takeLiteral() : "";
  if (!atString()) return textNode(line, first, family === "b");
  const parts: Parts = [];
  addText(parts, first);
  while (atString()) {
    const prefix = currentPrefix();
    if (familyOf(prefix) !== family) fail("bytes and t-strings cannot be joined to other kinds of string");
    if (accept(Token.TemplateStart)) {
      parseParts(parts, prefix.includes("r"));
      expect(Token.TemplateEnd);
    } else addText(parts, takeLiteral());
  }
  if (family !== "t" && parts.every((part) => typeof part === "string")) {
    return textNode(line, parts.join(""), family === "b");
  }
  return { kind: "template", line, prefix: family === "t" ? "t" : "f", parts };
}

function atString(): boolean {
  return current() === Token.String || current() === Token.TemplateStart;
}

function currentPrefix(): string {
  const start = currentStart();
  let end = start;
  // Both quotes come before the letters.
  while (source.charCodeAt(end) > Char.Quote) end++;
  return end === start ? "" : source.slice(start, end).toLowerCase();
}

function familyOf(prefix: string): "b" | "t" | "" {
  if (prefix === "") return "";
  if (prefix.includes("b")) return "b";
  return prefix.includes("t") ? "t" : "";
}

function takeLiteral(): string {
  const line = currentLine();
  const prefix = currentPrefix();
  const start = currentStart() + prefix.length;
  const end = currentEnd();
  const quotes = end - start >= 6 && source.charCodeAt(start + 1) === source.charCodeAt(start) ? 3 : 1;
  const text = source.slice(start + quotes, end - quotes);
  advance();
  if (prefix === "") return decodeEscapes(text, false, line);
  const bytes = prefix.includes("b");
  if (bytes && /[\u0080-\uffff]/.test(text)) fail("a bytes literal can hold only ASCII characters", line);
  return prefix.includes("r") ? text : decodeEscapes(text, bytes, line);
}

function addText(parts: Parts, text: string): void {
  if (text === "") return;
  const last = parts.at(-1);
  if (typeof last === "string") parts[parts.length - 1] = last + text;
  else parts.push(text);
}

function parseParts(parts: Parts, raw: boolean): void {
  for (;;) {
    const line = currentLine();
    if (current() === Token.LeftBrace) parseField(parts, raw);
    else if (current() === Token.TemplateText)
      addText(parts, raw ? takeText() : decodeEscapes(takeText(), false, line));
    else return;
  }
}

function parseField(parts: Parts, raw: boolean): void {
  const start = currentEnd();
  advance();
  const value = parseValue();
  // `{a = }` prints its own text and then, unless it says otherwise, the repr.
  const showsItself = accept(Token.Equal);
  if (showsItself) addText(parts, source.slice(start, currentStart()));
  let conversion = current() === Token.Bang ? parseConversion() : "";
  const format: Parts = [];
  if (accept(Token.FormatColon)) parseParts(format, raw);
  else if (showsItself) conversion ||= "r";
  expect(Token.RightBrace);
  parts.push({ value, conversion, format });
}

function parseConversion(): string {
  const afterBang = currentEnd();
  advance();
  const letter = currentStart() === afterBang && current() === Token.Name ? takeName() : "";
  if (letter !== "r" && letter !== "s" && letter !== "a") fail("expected 'r', 's' or 'a' straight after '!'");
  return letter;
}
