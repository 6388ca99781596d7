/** Functions and classes that no code spells. Another test uses each directly, and PHPUnit runs the bystander for real. */
import { testEdits } from "../support/edits";
import { need } from "../support/tools";

const testing = (name, body) =>
  `<?php\nclass ${name}Test extends PHPUnit\\Framework\\TestCase { function testIt() { ${body} } }\n`;
const GUARD = "if (!function_exists('str_contains')) { function str_contains() {} }";
const calling = (code) => ({
  files: {
    "phpunit.xml": `<phpunit bootstrap="shop.php"><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>`,
    "shop.php": `<?php
class Writer { function write() { return 1; } }
function write_csv() { return (new Writer)->write(); }
function other() { return 5; }
function call($name) { return $name(); }
function export($verb, $type) { ${code} }
${GUARD}\n`,
    "tests/DirectTest.php": testing("Direct", "$this->assertNotNull(write_csv() + other());"),
    "tests/ExportTest.php": testing("Export", "$this->assertSame(1, export('wri' . 'te', 'csv'));"),
  },
  bystander: "tests/ExportTest.php::testIt",
  command: (context) => {
    need(context, "PHPUnit", ["phpunit", "--version"]);
    return ["phpunit", "--do-not-cache-result", "tests/ExportTest.php"];
  },
});
const WRITE = ["shop.php", "return 1", "return 2"];
const OTHER = ["shop.php", "return 5", "return 6"];

for (const code of [
  "return call('write_' . $type);",
  "return call(sprintf('write_%s', $type));",
  "$name = $verb . '_' . $type; return $name();",
  "foreach (get_declared_classes() as $each) if (fnmatch('Writ?r', $each)) return (new $each)->write();",
]) {
  testEdits(code, { ...calling(code), harmless: [OTHER], fatal: [WRITE] });
}

testEdits("The guard of a function", {
  ...calling("return 1 * 1;"),
  harmless: [
    ["shop.php", "function more() {}"],
    ["shop.php", GUARD.replaceAll("str_contains", "strlen")],
  ],
  fatal: [["shop.php", GUARD, "function str_contains() {}"]],
});
