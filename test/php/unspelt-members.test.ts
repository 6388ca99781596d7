/** Methods, constants and functions that run although no call or string spells their names. */
import { testEdits } from "../support/edits";
import { library } from "../support/php-library";

const RATE = ["src/Cart.php", "'rate!'", "throw new \\Error"];
const MOST = ["src/Cart.php", "MOST = 5", "MOST = 6"];
const CLASSES = {
  Cart: "class Cart { const MOST = 5; function rate() { return 'rate!'; } }",
  Spare: "class Spare { const MOST = 5; function rate() { return 'rate!'; } }",
};
const SPARE = [RATE, MOST].map(([, ...edit]) => ["src/Spare.php", ...edit]);
const withProxy = (members, body) =>
  library(
    { ...CLASSES, Proxy: `enum Step { case rate; } class Proxy { function __construct(public $to) {} ${members} }` },
    `$proxy = new Proxy(new Cart); ${body}`,
  );

for (const [members, body = "$proxy->run()"] of [
  ["function run() { foreach (get_class_methods($this->to) as $each) $this->to->$each(); }"],
  ["function run() { (new \\ReflectionObject($this->to))->getMethods()[0]->invokeArgs($this->to, []); }"],
  ["function rate() { $this->to->{__FUNCTION__}(); }", "$proxy->rate()"],
  [
    "function rate() { $this->on(); } function on() { $this->to->{debug_backtrace()[1]['function']}(); }",
    "$proxy->rate()",
  ],
  ["function __get($key) { return $this->to->$key(); }", "$proxy->rate"],
  ["function run($step) { $this->to->{$step->name}(); }", "$proxy->run(Step::rate)"],
  ["function run(...$steps) { foreach ($steps as $key => $_) $this->to->$key(); }", "$proxy->run(rate: 1)"],
  ["function pair($step) { return [$this->to, lcfirst($step)]; }", "$proxy->pair('Rate')()"],
])
  testEdits(members, { ...withProxy(members, body), harmless: SPARE, fatal: [RATE] });

testEdits("A callable text with a relative class", {
  ...library(
    {
      ...CLASSES,
      Cart: "class Cart { static function rate() { return 'rate!'; } static function run($key) { @call_user_func(\"static::$key\"); } }",
    },
    "Cart::run('rate')",
  ),
  harmless: SPARE,
  fatal: [RATE],
});

testEdits("A reflection class of the project's own", {
  ...library(
    { ...CLASSES, Mirror: "class Mirror extends \\ReflectionClass {}" },
    "(new Mirror(Cart::class))->getMethods()[0]->invoke(new Cart)",
  ),
  harmless: SPARE,
  fatal: [RATE],
});

for (const read of [
  "constant(get_class($this->to) . '::' . strtoupper($key))",
  "(new \\ReflectionClass($this->to))->getConstant(strtoupper($key))",
])
  testEdits(read, {
    ...withProxy(`function read($key) { return ${read}; }`, "$this->assertSame(5, $proxy->read('most'))"),
    harmless: SPARE,
    fatal: [MOST],
  });

testEdits("Functions and constants without their names", {
  ...library(
    {},
    "(fn ($key) => strtr($key, '-', '_')())('cart-rate'); $this->assertContains(5005, get_defined_constants(true)['user'])",
    {
      "src/helpers.php": "<?php const CART_MOST = 5005; function cart_rate() { return 'rate!'; }",
    },
  ),
  harmless: [],
  fatal: [
    ["src/helpers.php", "'rate!'", "throw new \\Error"],
    ["src/helpers.php", "5005", "5006"],
  ],
});
