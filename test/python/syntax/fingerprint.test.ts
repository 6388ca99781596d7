import { expect, test } from "vitest";
import {
  bodyPrint,
  expressionPrint,
  headerPrint,
  statementPrint,
} from "../../../src/languages/python/syntax/fingerprint";
import { parsePython } from "../../../src/languages/python/syntax/parser";

const first = (source: string) => parsePython(source).body[0];
const print = (source: string) => bodyPrint(parsePython(source).body);

test.each([
  ["a = f(b, c)", "\n# note\na = (f(\n  b,  # why\n  c,\n))"],
  ["a = 'it\\'s \\x41'", 'a = ("it\'s " """A""")'],
  ["a = f'{b!r} c'", 'a = f"{ b !r}" " c"'],
  ["a = 'b'", "a = f'b'"],
  ["a = 16, 10.0", "a = (0x1_0, 1e1)"],
  ["a + b + c", "(a + b) + \\\n c"],
  ["if a: b; c", "if (a):\r\n\tb\r\n\tc\r\n"],
  ["with a as b, c: d", "with (\n  a as b,\n  c,\n):\n  d"],
  ["from a import b, c", "from a import (\n  b,\n  c,\n)"],
  ["if a: b", "if a:\n  'note'\n  pass\n  b"],
  ["if a:\n  def f(): b", "if a:\n  def f():\n    'doc'\n    c"],
])("%j and %j agree", (before, after) => {
  expect(print(after)).toBe(print(before));
});

test("every edit that changes the meaning changes the fingerprint", () => {
  const values = [
    ...[
      "a",
      "b",
      "'a'",
      "b'a'",
      "1",
      "1.0",
      "1j",
      "'1'",
      "None",
      "a.b",
      "a.c",
      "b.b",
      "a[b]",
      "a[b,]",
      "a[b:]",
      "a[:b]",
    ],
    ...["'\\N{DASH}'", "r'\\N{DASH}'", "'\\N{BELL}'", "f'{a}'", "t'{a}'", "f'{a!r}'", "f'{a=}'", "f'{a:b}'", "f'{a}b'"],
    ...["a()", "a(b)", "a(*b)", "a(**b)", "a(b=b)", "a(c=b)", "a(b(c), d)", "a(b(c, d))", "[a]", "(a,)", "{a}"],
    ...["{a: b}", "{b: a}", "{**a}", "a - b - c", "a - (b - c)", "a - b + c", "a ** b ** c", "(a ** b) ** c", "-a"],
    ...["a < b < c", "(a < b) < c", "a is not b", "a is (not b)", "(a := b)", "(c := b)", "lambda: a", "lambda a: a"],
    ...["[a for a in b]", "(a for a in b)", "[a for c in b]", "[a for a in c]", "[a for a in b if c]"],
    ...["(a async for a in b)", "[c for a in b]", "lambda: b"],
  ];
  const parameters = ["", "a", "b", "a, /", "*, a", "*a", "**a", "a=b", "a: b"];
  const statements = [
    ...["a", "del a", "raise a", "assert a", "global a", "global b", "a = b", "a += b", "a: b", "type a = b", "c = b"],
    ...["type a[T] = b", "type a[T: c] = b", "type a[T = c] = b", "import a", "import a as b", "from a import a"],
    ...["from .a import a", "from b import a", "if a: b\nc", "if a: b; c", "if a: b\nelse: c", "while a: b\nc"],
    ...["with a as b: c", "with a, b: c", "with a as c: c", "class f: a", "class f(a): a", "class f(a=a): a"],
    ...["async def f(): a", "def g(): a", "@a\ndef f(): a", "def f() -> a: a", "def f[T](): a"],
  ];
  const sources = [...values.map((v) => `x = ${v}`), ...parameters.map((p) => `def f(${p}): a`), ...statements];
  const byPrint = new Map(sources.map((source) => [print(source), source]));
  expect([...byPrint.values()]).toEqual(sources);
});

test("a header leaves out the docstring and the body", () => {
  expect(headerPrint(first("def f(a): 'x'; b"))).toBe(headerPrint(first("def f(a): 'y'; c")));
  expect(headerPrint(first("def f(a): b"))).not.toBe(headerPrint(first("def f(a=1): b")));
});

test("statements and expressions have fingerprints of their own", () => {
  const [one, other] = parsePython("a = f(1)\nb = f( 1 )").body;
  expect(statementPrint(one)).not.toBe(statementPrint(other));
  expect(expressionPrint(one.value)).toBe(expressionPrint(other.value));
  expect(expressionPrint(one.targets[0])).not.toBe(expressionPrint(other.targets[0]));
});
