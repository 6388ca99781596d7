import { expect, test } from "vitest";
import { hasLetter, isDottedName, isWord } from "../../src/linking/strings";

test.for([
  "a",
  "_",
  "a1",
  "a-b",
  "1a",
  "-a",
  "a b",
  "",
  "a.b",
  "a:b.c",
  "a.1",
  "a..b",
  "a.b-c",
  "1/2",
  "a".repeat(101),
])("%j reads the same with a letter beyond ASCII", (text) => {
  const read = (each) => [isWord(each), isDottedName(each), hasLetter(each)];
  expect(read(text.replaceAll("a", "é"))).toEqual(read(text));
});

test("a sign beyond ASCII is no letter", () => {
  expect(["größe", "a→b", "→"].map((text) => [isWord(text), hasLetter(text)])).toEqual([
    [true, true],
    [false, true],
    [false, false],
  ]);
});
