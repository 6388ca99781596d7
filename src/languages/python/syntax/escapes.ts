import { SourceError } from "../../../graph/source-error";
import { noteWarning } from "./scope";

const TEXT_ESCAPE = /\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|N\{[\w -]+\}|.)/gs;
const BYTES_ESCAPE = /\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|[^uUN])/g;

const SIMPLE_ESCAPES: Record<string, string> = {
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/**
 * Node has no table of Unicode names, so `\N{dash}` is read as this noncharacter and `{DASH}`. That keeps it apart
 * from every other name and from the raw string `r"\N{dash}"`.
 */
const NAMED_CHARACTER = "\uFDD0";

/** The value of the inside of a literal that is not raw. */
export function decodeEscapes(text: string, bytes: boolean, line: number): string {
  if (!text.includes("\\")) return text;
  return text.replace(bytes ? BYTES_ESCAPE : TEXT_ESCAPE, (written) => decodeEscape(written, bytes, line));
}

function decodeEscape(written: string, bytes: boolean, line: number): string {
  const letter = written[1]!;
  if (letter >= "0" && letter <= "7") {
    const code = Number.parseInt(written.slice(1), 8);
    return String.fromCharCode(bytes ? code & 0xff : code);
  }
  if (!"xuUN".includes(letter)) {
    if (SIMPLE_ESCAPES[letter] === undefined) noteWarning();
    return SIMPLE_ESCAPES[letter] ?? written;
  }
  if (written.length === 2) throw new SourceError(`incomplete ${written} escape`, line);
  if (letter === "N") return NAMED_CHARACTER + written.slice(2).toUpperCase();
  const point = Number.parseInt(written.slice(2), 16);
  if (point > 0x10ffff) throw new SourceError(`${written} is beyond Unicode`, line);
  return String.fromCodePoint(point);
}
