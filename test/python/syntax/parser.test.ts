import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SourceError } from "../../../src/graph/source-error";
import { bodyPrint } from "../../../src/languages/python/syntax/fingerprint";
import { parsePython } from "../../../src/languages/python/syntax/parser";
import { BROKEN, VALID } from "./snippets";

/** The line on which the source is rejected, or `null`. Any other exception fails the test. */
function errorLine(source: string) {
  try {
    bodyPrint(parsePython(source).body);
    return null;
  } catch (error) {
    if (error instanceof SourceError) return error.line;
    throw error;
  }
}

test("accepts the syntax of every version", () => {
  expect(VALID.filter(([source]) => errorLine(source) !== null)).toEqual([]);
});

test("rejects broken code on the line that is broken", () => {
  expect(BROKEN.filter((source) => errorLine(source) !== source.split("\n").length)).toEqual([]);
});

test.each([
  ["a = 1\nb = (\nc = 2\n", 2, "'(' is never closed"],
  ["a = 1\nb = '''\n\n", 2, "the string is never closed"],
  ["if a\n  b\n", 1, "expected ':' but found the end of the line"],
  ["try: a\nexcept: b\nexcept C: d\n", 2, "a bare 'except' must come last"],
  ["match a:\n case b: c\n case 1: d\n", 2, "a case that matches anything must come last"],
])("says what is wrong with %j", (source, line, message) => {
  expect(() => parsePython(source)).toThrow(expect.objectContaining({ line, message }));
});

test("places a definition at its name, and each clause at its keyword", () => {
  const { body } = parsePython("@a\nasync def \\\n  f():\n  if b: c\n\n  else:\n    d\n# end\n");
  expect(body).toMatchObject([{ line: 3, column: 3, endLine: 7, body: [{ clauses: [{ line: 4 }, { line: 6 }] }] }]);
});

describe("depth", () => {
  test.each([
    ["brackets", (n) => `${"[".repeat(n)}${"]".repeat(n)}`, 200],
    ["f-strings", (n) => `${"f'{".repeat(n)}a${"}'".repeat(n)}`, 149],
    ["signs", (n) => `${"-".repeat(n)}a`, 900],
    ["powers", (n) => `${"a ** ".repeat(n)}a`, 450],
    ["conditionals", (n) => `${"a if b else ".repeat(n)}c`, 900],
    ["lambda defaults", (n) => `${"lambda a=".repeat(n)}1${": 1".repeat(n)}`, 900],
    ["method calls", (n) => `a${".b()".repeat(n)}`, 450],
    ["alternating operators", (n) => `a${" + b - c".repeat(n)}`, 450],
    ["chains within chains", (n) => `${"(".repeat(100)}a${`${".b".repeat(n)})`.repeat(100)}`, 5],
    ["a dotted pattern", (n) => `match a:\n case a${".b".repeat(n)}: pass`, 900],
  ])("%s may go deep, but not as deep as the stack", (_, build, allowed) => {
    expect(errorLine(build(allowed))).toBeNull();
    expect(errorLine(build(allowed * 100))).not.toBeNull();
  });

  test("blocks may nest as deep as in CPython", () => {
    const nested = (n) => `${Array.from({ length: n }, (_, i) => `${" ".repeat(i)}if a:\n`).join("")}${" ".repeat(n)}b`;
    expect([errorLine(nested(99)), errorLine(nested(100))]).toEqual([null, 101]);
  });

  test("a chain of one operator, or of elif, is flat", () => {
    const [sum, choice] = parsePython(`a${" + a".repeat(50_000)}\nif a: b\n${"elif a: b\n".repeat(50_000)}`).body;
    expect([sum.values[0].operands.length, choice.clauses.length]).toEqual([50_001, 50_001]);
  });
});

test("damaged code is parsed or rejected on one of its lines, and leaves nothing behind for the next file", () => {
  const snippet = fc.constantFrom(...VALID.map(([source]) => source), ...BROKEN);
  const splice = fc.tuple(snippet, fc.nat(60), fc.string({ maxLength: 2 }), snippet, fc.nat(60));
  const clean = parsePython("def f(a):\n  return a\n");
  const property = fc.property(splice, ([left, end, middle, right, start]) => {
    const source = left.slice(0, end) + middle + right.slice(start);
    const line = errorLine(source) ?? 1;
    expect(line).toBeGreaterThan(0);
    expect(line).toBeLessThanOrEqual(source.split(/\r\n?|\n/).length);
    expect(parsePython("def f(a):\n  return a\n")).toEqual(clean);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
