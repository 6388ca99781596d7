import { expect, test } from "vitest";
import { decodePython } from "../../../src/languages/python/syntax/decode";
import { askCPython, disagreement, requireCPython } from "./cpython";

const bytes = (text: string) => Buffer.from(text, "latin1");
const declaring = (encoding: string, literal: string) => bytes(`# -*- coding: ${encoding} -*-\na = '${literal}'\n`);

const ENCODED = [
  ["UTF8", "\xc3\xa9", "é"],
  ["utf-8-unix", "\xc3\xa9", "é"],
  ["latin-1", "\xe9\x80", "é\x80"],
  ["ISO_8859-1", "\xe9\x80", "é\x80"],
  ["cp1252", "\xe9\x80\x9f", "é€Ÿ"],
  ["iso-8859-15", "\xa4", "€"],
  ["latin2", "\xb1", "ą"],
  ["windows-1251", "\xff", "я"],
  ["koi8-r", "\xd1", "я"],
  ["mac-roman", "\x8e", "é"],
  ["shift_jis", "\x95\x5c", "表"],
  ["euc-jp", "\xc9\xbd", "表"],
  ["gbk", "\xd6\xd0", "中"],
  ["big5", "\xa4\xa4", "中"],
  ["euc-kr", "\xc7\xd1", "한"],
];

test.each(ENCODED)("reads %s", (encoding, literal, text) => {
  expect(decodePython(declaring(encoding, literal))).toContain(`a = '${text}'\n`);
});

test("CPython reads those encodings the same way", (context) => {
  requireCPython(context);
  const files = ENCODED.map(([encoding, literal]) => declaring(encoding, literal));
  expect(askCPython(files).map((verdict, index) => disagreement(files[index], verdict))).toEqual(files.map(() => null));
});

test("drops a byte order mark and reads every line end as LF", () => {
  expect(decodePython(bytes("\xef\xbb\xbfa\r\nb\rc\n"))).toBe("a\nb\nc\n");
});

test("finds a declaration on the second line, and prefers one on the first", () => {
  expect(decodePython(bytes("#!/bin/python\r\n# vim: fileencoding=latin-1\r\n\xe9"))).toMatch(/é$/);
  expect(decodePython(bytes("# coding: latin-1\n# coding: koi8-r\n\xe9"))).toMatch(/é$/);
});

test.each([
  ["invalid UTF-8", "a\nb = '\xe9'\n", 2, "not valid utf-8"],
  ["a declaration after code", "a\n# coding: latin-1\n'\xe9'", 3, "not valid utf-8"],
  ["a declaration on the third line", "\n\n# coding: latin-1\n'\xe9'", 4, "not valid utf-8"],
  ["bytes outside the declared encoding", "# coding: ascii\n'\xe9'", 2, "not valid ascii"],
  ["a gap in cp1252", "# coding: cp1252\n'\x81'", 2, "not valid cp1252"],
  ["an unknown encoding", "#\n# coding: klingon\n", 2, "klingon"],
  ["a mark that contradicts the declaration", "\xef\xbb\xbf# coding: latin-1\n", 1, "byte order mark"],
  ["UTF-16", "\xff\xfea\0", 1, "not valid utf-8"],
  ["NUL", "a\n\0", 2, "NUL"],
])("rejects %s", (_, content, line, message) => {
  const error = expect.objectContaining({ line, message: expect.stringContaining(message) });
  expect(() => decodePython(bytes(content))).toThrow(error);
});
