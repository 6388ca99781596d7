/** Strings are equal only if their bytes are. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { Repo } from "../support/repo";
import { need } from "../support/tools";

const editing = (from, to) => ["shop.php", from, to];

function command(context) {
  need(context, "PHPUnit", ["phpunit", "--version"]);
  return ["phpunit", "--do-not-cache-result"];
}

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
  command,
  harmless: [
    editing("\\xe9", "\\351"),
    editing("\\x41", "A"),
    editing("\\u{e7}", "ç"),
    editing('"say \\""', `'say "'`),
  ],
  fatal: [editing("\\xe9", "\\u{e9}"), editing("\\xe9", "é"), editing("\\350", "è"), editing('a\\"b', 'a"b')],
});

for (const pieces of ["'$tax = new Tax;', 'return $tax->rate();'", "'return Tax::rate(', ');'"]) {
  testEdits(`Code that is written as ${pieces}`, {
    files: {
      "phpunit.xml":
        '<phpunit bootstrap="shop.php"><testsuite name="all"><directory>tests</directory></testsuite></phpunit>',
      "shop.php": `<?php
class Tax { static function rate() { return 41; } static function spare() { return 0; } }
class Fee { static function amount() { return 7; } }
function render() { return eval(implode(array_map('trim', [${pieces}]))); }
function advice() { return 'Use Fee::amount() instead.'; }
`,
      "tests/OtherTest.php":
        "<?php class OtherTest extends PHPUnit\\Framework\\TestCase { function test_it() { $this->assertTrue(Tax::rate() + Fee::amount() > 0); } }",
      "tests/ShopTest.php":
        "<?php class ShopTest extends PHPUnit\\Framework\\TestCase { function test_it() { $this->assertSame(41, render(), advice()); } }",
    },
    bystander: "tests/ShopTest.php::test_it",
    command,
    harmless: [editing("7", "8")],
    fatal: [editing("41", "42")],
  });
}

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
