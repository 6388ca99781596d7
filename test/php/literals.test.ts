/** Strings are equal only if their bytes are. */
import { testEdits } from "../support/edits";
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
