/** Statements that move, with no change to their text. The bystander only loads their module. Each runs for real. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";
import { scratchFolder } from "../support/repo";
import { need } from "../support/tools";

const swap = (file, one, other) => [file, one + other, other + one];

const [SIZE, HELPER, MAKE, SHOP, LATE] = [
  "SIZE = 1\n",
  "def helper(): return SIZE\n",
  "def make(): return helper()\n",
  "shop = make()\n",
  "def late(): return 2\n",
];
const [STAR, DEBUG] = ["from base import *\n", "DEBUG = True\n"];
const [FIELD, METHOD] = ["    LIMIT = 3\n", "    def fill(self, limit=LIMIT): pass\n"];

testEdits("Python statements that move", {
  files: {
    "base.py": "DEBUG = False\n",
    "shop.py": `import os\n${STAR}${DEBUG}${SIZE}${HELPER}${MAKE}${SHOP}${LATE}assert DEBUG
class Cart:\n${FIELD}${METHOD}if os.getenv("NO_SUCH_SHOP"):\n    URL = os.environ["NO_SUCH_SHOP"]\n    PORT = 1\ndef named(): pass\n`,
    "test_loads.py": "from shop import named\ndef test_loads(): pass\n",
    "test_uses.py": "import shop\ndef test_uses(): shop.named(), shop.helper(), shop.Cart().fill()\n",
  },
  bystander: "test_loads.py::test_loads",
  command: (context) => [...pytestCommand(context), "test_loads.py"],
  harmless: [
    swap("shop.py", HELPER, MAKE),
    swap("shop.py", SIZE, HELPER),
    ["shop.py", SHOP, `def more(): pass\n${SHOP}`],
  ],
  fatal: [
    swap("shop.py", HELPER, MAKE + SHOP),
    swap("shop.py", SIZE, HELPER + MAKE + SHOP),
    swap("shop.py", STAR, DEBUG),
    swap("shop.py", FIELD, METHOD),
    ["shop.py", "def named", "    def named"],
  ],
});

const ROUTE = '@app.get("/")\ndef home(): return helper()\n';

testEdits("A helper that moves past a route", {
  files: {
    "shop.py": `import flask\napp = flask.Flask(__name__)\n${SIZE}${HELPER}${ROUTE}`,
    "test_loads.py": "import shop\ndef test_loads(): pass\n",
  },
  bystander: "test_loads.py::test_loads",
  harmless: [swap("shop.py", HELPER, ROUTE)],
  fatal: [],
});

const [TIMEOUT, CLIENT, MADE, HOISTED] = [
  "const TIMEOUT = 30;\n",
  "class Client { timeout = TIMEOUT; size = measure(); }\n",
  "exports.client = new Client();\n",
  "function measure() { return 1; }\n",
];

testEdits("JavaScript statements that move", {
  files: {
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "client.js": TIMEOUT + CLIENT + HOISTED + MADE,
    "loads.test.js": 'require("./client");\nrequire("node:test")("loads", () => {});\n',
  },
  bystander: "loads.test.js::loads",
  command: () => [process.execPath, "--test"],
  harmless: [swap("client.js", TIMEOUT, CLIENT), swap("client.js", HOISTED, MADE)],
  fatal: [swap("client.js", TIMEOUT, CLIENT + HOISTED + MADE)],
});

const [STRICT, SPACE] = ["declare(strict_types=1);\n", "namespace App;\n"];
const [RATE, TOTAL] = ["const RATE = 1;\n", "const TOTAL = RATE + 1;\n"];
const AUTOLOAD = `<?php require 'src/helpers.php'; require 'src/more.php';
spl_autoload_register(fn ($name) => str_starts_with($name, 'App') && require 'src/' . substr($name, 4) . '.php');`;
const ROUND = "function round() {}";

testEdits("PHP code that moves", {
  files: {
    "phpunit.xml":
      '<phpunit cacheResult="false"><testsuite name="all"><directory>tests</directory></testsuite></phpunit>',
    "composer.json": JSON.stringify({
      autoload: { "psr-4": { "App\\": "src/" }, files: ["src/helpers.php", "src/more.php"] },
    }),
    "src/helpers.php": `<?php\n${RATE}${TOTAL}function money() {}\n`,
    "src/more.php": "<?php\nfunction other() {}\n",
    "src/Sums.php": `<?php namespace App; trait Sums { ${ROUND} }`,
    "src/Taxes.php": "<?php namespace App; trait Taxes { /* methods */ }",
    "src/Item.php": "<?php namespace App; class Item {}",
    "src/Book.php": "<?php namespace App; class Book extends Item {}",
    "src/Shelf.php": "<?php namespace App; class Shelf { function first(): Item {} }",
    "src/Cart.php": `<?php\n${STRICT}${SPACE}class Cart extends Shelf implements \\Countable {
  use Sums, Taxes; ${ROUND}
  function count(): int { return 1; }
  function first(): Book {}
  static function size() { return 1; }
}`,
    "tests/CartTest.php":
      "<?php class CartTest extends PHPUnit\\Framework\\TestCase { function testIt() { $this->assertSame(1, App\\Cart::size()); } }",
    "tests/UsesTest.php": `<?php class UsesTest extends PHPUnit\\Framework\\TestCase {
  function testIt() { $this->assertNotNull(fn ($on) => [new App\\Book, new App\\Cart, $on->round(), $on->count(), money(), other()]); }
}`,
  },
  bystander: "tests/CartTest.php::testIt",
  command(context) {
    need(context, "PHPUnit", ["phpunit", "--version"]);
    const loader = join(scratchFolder(), "autoload.php");
    writeFileSync(loader, AUTOLOAD);
    return ["phpunit", "--bootstrap", loader, "tests/CartTest.php"];
  },
  harmless: [
    ["src/Cart.php", "int { return 1;", "int { return 2;"],
    ["src/more.php", "function third() {}"],
  ],
  fatal: [
    swap("src/Cart.php", STRICT, SPACE),
    swap("src/helpers.php", RATE, TOTAL),
    ["src/more.php", "function money() {}"],
    ["src/Cart.php", "function count(): int { return 1; }", ""],
    ["src/Book.php", " extends Item", ""],
    [
      ["src/Cart.php", ROUND, ""],
      ["src/Taxes.php", "/* methods */", ROUND],
    ],
  ],
});
