import { SourceError } from "../../../graph/source-error";
import { decoderFor, decodeUtf8 } from "./codecs";

/** A comment on the first line, or on the second when the first has no code (PEP 263). */
const COOKIE = /^(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)/;

/** The text of a Python file as the interpreter reads it, with `\n` line ends. */
export function decodePython(bytes: Uint8Array): string {
  const hasBom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).subarray(hasBom ? 3 : 0);
  const cookie = COOKIE.exec(firstTwoLines(content));
  const encoding = cookie?.[1] ?? "utf-8";
  const cookieLine = cookie && /[\r\n]/.test(cookie[0]) ? 2 : 1;
  if (hasBom && !/^utf[-_]8(?:[-_]|$)/i.test(encoding)) {
    throw new SourceError(`the file starts with a UTF-8 byte order mark but declares ${encoding}`, cookieLine);
  }
  const decode = cookie ? decoderFor(encoding) : decodeUtf8;
  if (!decode) throw new SourceError(`cannot read the encoding ${encoding}; save the file as UTF-8`, cookieLine);
  const text = decode(content);
  if (text !== null) return cleanSource(text);
  const lines = content.toString("latin1").split(/\r\n?|\n/);
  const broken = lines.findIndex((line) => decode(Buffer.from(line, "latin1")) === null);
  throw new SourceError(`the file is not valid ${encoding}; save it as UTF-8 or declare its encoding`, broken + 1 || 1);
}

function firstTwoLines(content: Buffer): string {
  const end = content.indexOf(0x0a, content.indexOf(0x0a) + 1);
  return content.toString("latin1", 0, end < 0 ? content.length : end);
}

/** Makes every line end `\n`, and rejects NUL, which Python allows nowhere. */
export function cleanSource(source: string): string {
  const text = source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source;
  const nul = text.indexOf("\0");
  if (nul >= 0) throw new SourceError("the file contains a NUL character", text.slice(0, nul).split("\n").length);
  return text;
}
