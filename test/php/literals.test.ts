/** Strings are equal only if their bytes are. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { Repo } from "../support/repo";
import { need } from "../support/tools";

const editing = (from, to) => ["shop.php", from, to];

testEdits("Escapes in strings", {
  files: {
    "phpunit.xml": `<phpunit bootstrap="shop.php"><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>`,
    "shop.php": String.raw`<?php
function texts($n) { return ["\xe9", "$n\350", "\x41", "\u{e7}", "say \"", <<<TEXT
  a\"b
  TEXT]; }
`,
    "tests/ShopTest.php": `<?php class ShopTest extends PHPUnit\\Framework\\TestCase {
  function testIt() { $this->assertSame('e931e841c3a77361792022615c2262', bin2hex(implode(texts(1)))); }
}`,
  },
  bystander: "tests/ShopTest.php::testIt",
  command: (context) => {
    need(context, "PHPUnit", ["phpunit", "--version"]);
    return ["phpunit", "--do-not-cache-result"];
  },
  harmless: [
    editing("\\xe9", "\\351"),
    editing("\\x41", "A"),
    editing("\\u{e7}", "ç"),
    editing('"say \\""', `'say "'`),
  ],
  fatal: [editing("\\xe9", "\\u{e9}"), editing("\\xe9", "é"), editing("\\350", "è"), editing('a\\"b', 'a"b')],
});

const TEXTS = {
  Accent: "'café'",
  Lines: "<<<TEXT\n    one\n\n    two\n    TEXT",
  Plain: '"one\\ntwo" /* café */',
};

const SOURCE = `<?php\n${Object.entries(TEXTS)
  .map(([name, text]) => `function text${name}() {\n  return ${text};\n}\n`)
  .join("")}`;
const TESTS = Object.keys(TEXTS).map((name) => `function test${name}() { text${name}(); }`);
const shop = () =>
  Repo.with({
    "phpunit.xml": "<phpunit><testsuite name='all'><directory>tests</directory></testsuite></phpunit>",
    "my shöp.php": SOURCE,
    "tests/ShopTest.php": `<?php class ShopTest extends PHPUnit\\Framework\\TestCase { ${TESTS.join("\n")} function testNone() {} }`,
  });

test.for([
  ["Latin-1", (text) => Buffer.from(text, "latin1"), ["Accent"]],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n"), ["Lines"]],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le"), ["Accent", "Lines", "Plain"]],
])("saving a file in %s changes the strings whose bytes differ", ([, save, changed]) => {
  expect(
    shop()
      .write({ "my shöp.php": save(SOURCE) })
      .selected(),
  ).toEqual(changed.map((name) => `tests/ShopTest.php::test${name}`));
});

test("line ends that git converts change no string", () => {
  const repo = shop();
  repo.git("config", "core.autocrlf", "true");
  repo.write({ "my shöp.php": SOURCE.replace("café", "tea").replaceAll("\n", "\r\n") });
  expect(repo.selected()).toEqual(["tests/ShopTest.php::testAccent"]);
});
