/** Python's names for encodings, and how Node reads each. */
import { isAscii, isUtf8 } from "node:buffer";

/** Returns `null` for bytes that are not valid in the encoding. */
type Decoder = (bytes: Buffer) => string | null;

export function decodeUtf8(bytes: Buffer): string | null {
  return decodeAscii(bytes) ?? (isUtf8(bytes) ? bytes.toString("utf8") : null);
}

function decodeAscii(bytes: Buffer): string | null {
  return isAscii(bytes) ? decodeLatin1(bytes) : null;
}

/** `TextDecoder` takes "latin1" to mean windows-1252. */
function decodeLatin1(bytes: Buffer): string {
  return bytes.toString("latin1");
}

/** What windows-1252 has at 0x80 to 0x9F, with `?` for a gap. Some Node versions decode it as Latin-1. */
const WINDOWS_1252 = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";

function decodeWindows1252(bytes: Buffer): string | null {
  const text = decodeLatin1(bytes);
  if (/[\x81\x8d\x8f\x90\x9d]/.test(text)) return null;
  return text.replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252[character.charCodeAt(0) - 0x80]!);
}

/** Patterns for a name in lower case with `_` for punctuation, each with a decoder or a `TextDecoder` label. */
const CODECS: [RegExp, Decoder | string][] = [
  [/^(?:utf_8(?:_.*)?|utf8|utf|u8|cp65001)$/, decodeUtf8],
  [/^(?:(?:latin_1|iso_8859_1|iso_latin_1)(?:_.*)?|latin1?|l1|iso8859(?:_1)?|8859|cp819|ibm819)$/, decodeLatin1],
  [/^(?:ascii|us_ascii|us|646|cp367|ansi_x3_4_1968)$/, decodeAscii],
  [/^(?:cp|windows_)?1252$/, decodeWindows1252],
  [/^(?:cp|windows_)?(125[0-8])$/, "windows-$1"],
  [/^iso_?8859_([2-8]|1[03-6])$/, "iso-8859-$1"],
  [/^(?:latin|l)([2-4])$/, "iso-8859-$1"],
  [/^(?:latin9|l9)$/, "iso-8859-15"],
  [/^(cyrillic|arabic|greek|hebrew)$/, "$1"],
  [/^koi8_([ru])$/, "koi8-$1"],
  [/^(?:cp|ibm)?866$/, "ibm866"],
  [/^(?:cp874|tis_?620)$/, "windows-874"],
  [/^(?:mac_?roman|macintosh)$/, "macintosh"],
  [/^mac_?cyrillic$/, "x-mac-cyrillic"],
  [/^(?:shift_?jis|s_?jis|(?:cp|ms)?932|ms_?kanji|windows_31j)$/, "shift_jis"],
  [/^(?:euc_?jp|u_?jis)$/, "euc-jp"],
  [/^iso_?2022_?jp$/, "iso-2022-jp"],
  [/^(?:euc_?kr|korean|ksc5601|(?:cp|ms)?949|uhc)$/, "euc-kr"],
  [/^(?:gbk|gb2312|euc_?cn|chinese|(?:cp|ms)?936)$/, "gbk"],
  [/^gb18030(?:_2000)?$/, "gb18030"],
  [/^(?:big5(?:_tw)?|(?:cp|ms)?950)$/, "big5"],
];

/** The decoder for the name in a coding comment, or `null` when Python or this build of Node has none. */
export function decoderFor(encoding: string): Decoder | null {
  const name = encoding.toLowerCase().replace(/[-_.]+/g, "_");
  for (const [pattern, codec] of CODECS) {
    if (pattern.test(name)) return typeof codec === "string" ? builtInDecoder(name.replace(pattern, codec)) : codec;
  }
  return null;
}

function builtInDecoder(label: string): Decoder | null {
  try {
    const decoder = new TextDecoder(label, { fatal: true });
    return (bytes) => {
      try {
        return decoder.decode(bytes);
      } catch {
        return null;
      }
    };
  } catch {
    return null;
  }
}
