import { testEdits } from "../support/edits";
import { php } from "../support/laravel";
import { library } from "../support/php-library";

const PRICE = { Price: "class Price { function net() { return 1; } function gross() { return 3; } }" };
const EDITS = {
  harmless: [["src/Price.php", "return 3", "return 4"]],
  fatal: [["src/Price.php", "return 1", "throw new \\Exception"]],
};

function withFiles({ files, ...rest }, more) {
  return { ...rest, files: { ...files, ...more } };
}

testEdits("a method that hands on its own name", {
  ...library(
    {
      ...PRICE,
      Proxy:
        "class Proxy { function __construct(private $real) {} function net() { return $this->pass(__FUNCTION__); } function pass($name) { return $this->real->$name(); } }",
    },
    "(new Proxy(new Price))->net()",
  ),
  ...EDITS,
});

testEdits("scripts that a test finds by a pattern and starts", {
  ...withFiles(
    library(
      PRICE,
      "foreach (glob(__DIR__.'/../examples/*.php') as $path) { exec(PHP_BINARY.' '.$path, $out, $code); $this->assertSame(0, $code); }",
    ),
    { "examples/net.php": php("require __DIR__.'/../src/Price.php'; (new App\\Price)->net();") },
  ),
  ...EDITS,
});

testEdits("code in a page that is included by a computed name", {
  ...withFiles(library(PRICE, "$name = getenv('PAGE') ?: 'cart'; include __DIR__.\"/../views/$name.html\""), {
    "views/cart.html": "<?php App\\Price::class; (new App\\Price)->net();",
  }),
  harmless: [],
  fatal: EDITS.fatal,
});

testEdits("a stream wrapper that registers itself", {
  ...library(
    {
      Memory:
        "class Memory { public $context; static function start() { stream_wrapper_register('shop', self::class); } function url_stat() { return []; } }",
    },
    "Memory::start(); $this->assertTrue(file_exists('shop://cart'))",
  ),
  harmless: [],
  fatal: [["src/Memory.php", "return []", "return false"]],
});

testEdits("a class that a library's interface binds, used statically", {
  ...library(
    {
      Log: "class Log implements \\Psr\\Log\\LoggerAwareInterface { const LEVEL = 1; function setLogger($logger): void { 1; } }",
    },
    "Log::LEVEL",
  ),
  harmless: [["src/Log.php", "{ 1; }", "{ 2; }"]],
  fatal: [["src/Log.php", ": void", ""]],
});

const schema = library(PRICE, "$this->assertSame('a', file_get_contents($_SERVER['SCHEMA']))");

testEdits("a file that the config names in a variable", {
  ...withFiles(schema, {
    "phpunit.xml": schema.files["phpunit.xml"].replace(
      "<testsuites>",
      "<php><server name='SCHEMA' value='docs/tables.sql'/></php>$&",
    ),
    "docs/tables.sql": "a",
  }),
  harmless: EDITS.harmless,
  fatal: [["docs/tables.sql", "b"]],
});

testEdits("a class name that `Str` makes", {
  ...library(
    { ...PRICE, Order: "class Order {}", OrderTotal: "class OrderTotal { function __construct() { 1; } }" },
    "$class = \\Illuminate\\Support\\Str::of(Order::class)->append('Total')->toString(); new $class",
  ),
  harmless: EDITS.fatal,
  fatal: [["src/OrderTotal.php", "1;", "throw new \\Exception;"]],
});

const COPY = php(`namespace App;\n${PRICE.Price}`);

testEdits("a class of which the repository has copies", {
  ...withFiles(library(PRICE, "(new Price)->net()"), { "backup/Price.php": COPY, "src/Price old.php": COPY }),
  ...EDITS,
});
