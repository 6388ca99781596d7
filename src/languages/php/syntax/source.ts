/** PHP decodes nothing: a string holds the bytes that were saved, line ends included. */
import { isUtf8 } from "node:buffer";
import { decodeText } from "../../../base/text";
import { characterOf } from "./escapes";

/** PHP finds no opening tag in UTF-16, and prints the whole file. */
export function isUtf16(bytes: Buffer): boolean {
  return /^(\xff\xfe|\xfe\xff|\0[^\0]|[^\0]\0)/.test(bytes.toString("latin1", 0, 2));
}

/** A text that is the same for two files only if their bytes are, but for a byte order mark and UTF-16. */
export function sourceOf(bytes: Buffer): string {
  if (isUtf16(bytes)) return decodeText(bytes);
  const bare = bytes.subarray(hasMark(bytes) ? 3 : 0);
  if (isUtf8(bare)) return bare.toString();
  return bare.toString("latin1").replace(/[\x80-\xff]/g, (byte) => characterOf(byte.charCodeAt(0)));
}

export function hasMark(bytes: Buffer): boolean {
  return bytes.toString("latin1", 0, 3) === "\xef\xbb\xbf";
}
