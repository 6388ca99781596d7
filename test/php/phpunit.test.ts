import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { need } from "../support/tools";

const CONFIG = `<phpunit bootstrap="bootstrap.php" cacheResult="false">
  <testsuites><testsuite name="all"><directory>tests</directory><exclude>tests/Old</exclude></testsuite></testsuites>
</phpunit>`;

const testCase = (space, name, members) =>
  `<?php namespace ${space}; class ${name} extends \\PHPUnit\\Framework\\TestCase {
    protected function setUp(): void { file_put_contents("ran.log", static::class."::".$this->getName(false)."\\n", FILE_APPEND); }
    protected function assertPostConditions(): void { $this->assertTrue(true); }
    ${members}
  }`;

function phpShop(context, files = {}) {
  need(context, "PHPUnit 9", ["phpunit", "--atleast-version", "9"]);
  return Repo.with({
    ".gitignore": "ran.log\n",
    "phpunit.xml": CONFIG,
    "bootstrap.php": "<?php require __DIR__.'/src/Price.php';",
    "src/Price.php": "<?php class Price { static function net() { return 1; } static function tax() { return 0; } }",
    "tests/Unit/PriceTest.php": testCase(
      "Unit",
      "PriceTest",
      `function test_net_free() { \\Price::tax(); }
       /** @dataProvider amounts */
       function test_net($amount) { $this->assertSame($amount, \\Price::net()); }
       /** @dataProvider amounts */
       function test_tax($amount) { \\Price::tax(); }
       static function amounts() { return ["one" => [1], [1]]; }`,
    ),
    "tests/Feature/PriceTest.php": testCase(
      "Feature",
      "PriceTest",
      `function test_net() { \\Price::tax(); }
       function test_basket() { return 1; }
       /** @depends test_basket */
       function test_total($basket) { \\Price::net(); }`,
    ),
    "tests/TaxTest.php": testCase("Other", "TaxTest", "function test_tax() { \\Price::tax(); }"),
    "tests/Old/NetTest.php": testCase("Old", "NetTest", "function test_net() { \\Price::net(); }"),
    ...files,
  });
}

function run(repo, ...args) {
  const { status } = repo.whichtests(["run", "--base", "main", ...args]);
  return { status, ran: existsSync(repo.path("ran.log")) ? repo.read("ran.log").trim().split("\n").sort() : [] };
}

const NET_TESTS = [
  "Feature\\PriceTest::test_basket",
  "Feature\\PriceTest::test_total",
  "Unit\\PriceTest::test_net",
  "Unit\\PriceTest::test_net",
];

test("runs the selected tests with their data sets and producers, and no namesake", (context) => {
  const repo = phpShop(context).edit("src/Price.php", "return 1", "return 0 + 1");
  expect(run(repo)).toEqual({ status: 0, ran: NET_TESTS });
});

test("exits with PHPUnit's code when a test fails", (context) => {
  const repo = phpShop(context).edit("src/Price.php", "return 1", "return 2");
  expect(run(repo)).toEqual({ status: 1, ran: NET_TESTS });
});

test("fails when a selected test's data provider throws", (context) => {
  const repo = phpShop(context).edit("tests/Unit/PriceTest.php", 'return ["one"', 'throw new \\Error; return ["one"');
  expect(run(repo)).toEqual({ status: 2, ran: [] });
});

test("starts nothing when nothing is selected, and everything when the config changes", (context) => {
  const repo = phpShop(context).edit("phpunit.xml", "<testsuites>", "<!-- ours -->\n<testsuites>");
  expect(run(repo)).toEqual({ status: 0, ran: [] });
  expect(run(repo.edit("phpunit.xml", "<phpunit ", '<phpunit colors="false" ')).ran).toHaveLength(9);
});

test("runs a selection whose names do not fit in one pattern", (context) => {
  const long = "x".repeat(150);
  const skipped = Array.from({ length: 50 }, (_, place) => `function test_${long}${place}() {}`).join("\n");
  const names = ["A", "B", "C", "D", "E"];
  const files = names.map((name) => [
    `tests/${name}Test.php`,
    testCase("Many", `${name}Test`, `${skipped} function test_net() { \\Price::net(); }`),
  ]);
  const repo = phpShop(context, Object.fromEntries(files)).edit("src/Price.php", "return 1", "return 0 + 1");
  const ran = [...NET_TESTS, ...names.map((name) => `Many\\${name}Test::test_net`)].sort();
  expect(run(repo)).toEqual({ status: 0, ran });
});

test("runs a test class without a namespace whose strings declare one", (context) => {
  const text = testCase("None", "StubTest", "function test_stub() { $stub = '<?php namespace App;'; \\Price::net(); }");
  const repo = phpShop(context, { "tests/StubTest.php": text.replace("namespace None;", "") });
  expect(run(repo.edit("src/Price.php", "return 1", "return 0 + 1")).ran).toContain("StubTest::test_stub");
});

test("runs the whole suite when its config is not XML", (context) => {
  const repo = phpShop(context, { "phpunit.xml": "<phpunit>" }).edit("src/Price.php", "return 1", "return 2");
  expect(repo.select("--base", "main").reasons).toMatchObject([{ file: "phpunit.xml" }]);
});

test("starts Pest, or Artisan for a parallel run of PHPUnit, and leaves out Pest's tests by their full titles", () => {
  const files = { "phpunit.xml": CONFIG, artisan: "", "tests/NetTest.php": testCase("Unit", "NetTest", "") };
  const dryRun = (repo) => repo.whichtests(["run", "--base", "main", "--dry-run", "--", "--parallel"]).stdout;
  expect(dryRun(Repo.with(files).edit("tests/NetTest.php", "true", "1"))).toContain("php artisan test --parallel");

  const repo = Repo.with({
    ...files,
    "vendor/bin/pest": "",
    "tests/Pest.php": "<?php",
    "tests/NetTest.php": "<?php it('nets', fn () => 1); describe('tax', function () { it('is (0)', fn () => 0); });",
  });
  const command = dryRun(repo.edit("tests/NetTest.php", "1", "2"));
  expect(command).toContain("php vendor/bin/pest --parallel");
  expect(command).toContain('::(?!`tax` → it is \\(0\\)(?:$| with data set ["#])');
});

test("the flags by which Composer's test script judges a test apply", (context) => {
  const scripts = { test: ["@php -v", "phpunit --coverage-text --fail-on-risky --disallow-test-output --filter none"] };
  const repo = phpShop(context, { "composer.json": JSON.stringify({ scripts }) });
  expect(run(repo.edit("src/Price.php", "return 0", "return 5")).status).toBe(0);
  expect(run(repo.edit("src/Price.php", "return 5", "echo 1; return 0")).status).toBe(1);
  expect(run(repo.edit("composer.json", "--filter none", "--testsuite other")).status).toBe(0);
});

test("Laravel is kept from a cached config, which names the development database", (context) => {
  const check =
    'function test_cache() { $this->assertFileDoesNotExist(getenv("APP_CONFIG_CACHE") ?: "bootstrap/cache/config.php"); }';
  const repo = phpShop(context, {
    "bootstrap/cache/config.php": "<?php return [];",
    "tests/CacheTest.php": testCase("Other", "CacheTest", check),
  });
  expect(run(repo, "--all")).toMatchObject({
    status: 0,
    ran: expect.arrayContaining(["Other\\CacheTest::test_cache"]),
  });
});

test("a test and its producer go to one shard", (context) => {
  const repo = phpShop(context, {
    "tests/SumTest.php": testCase(
      "Other",
      "SumTest",
      "/** @depends Feature\\PriceTest::test_basket */ function test_sum() { \\Price::net(); }",
    ),
  }).edit("src/Price.php", "return 1", "return 1 + 0");
  for (const shard of ["1/4", "2/4", "3/4"]) run(repo, "--shard", shard);
  expect(run(repo, "--shard", "4/4")).toEqual({ status: 0, ran: [...NET_TESTS, "Other\\SumTest::test_sum"].sort() });
});

test("a class is found past a comment in its head", (context) => {
  const text = testCase("Other", "NotedTest", "function test_net() { \\Price::net(); } function test_none() {}");
  const repo = phpShop(context, { "tests/NotedTest.php": text.replace(" extends", " // unchecked\n extends") });
  expect(run(repo.edit("src/Price.php", "return 1", "return 1 + 0")).ran).toContain("Other\\NotedTest::test_net");
});

test("a shadow does not vouch for a run that a test ended", (context) => {
  const { stderr } = phpShop(context).edit("src/Price.php", "return 1", "exit(0)").whichtests(["run", "--shadow"]);
  expect(stderr).toContain("the runner gave no results, so the selection cannot be judged");
});

test("a test file that is selected alone still has the helpers of the others", (context) => {
  const repo = phpShop(context, {
    "tests/AaTest.php": `${testCase("Aa", "AaTest", "function test_none() {}")}\nfunction cart() { return 1; }\n`,
    "tests/CartTest.php": testCase("Aa", "CartTest", "function test_cart() { cart(); }"),
  }).edit("tests/CartTest.php", "cart();", "cart(); cart();");
  expect(run(repo)).toEqual({ status: 0, ran: ["Aa\\CartTest::test_cart"] });
});

test("a package whose tests the monorepo runs is started only if it is installed apart", () => {
  const repo = Repo.with({
    ".gitignore": "vendor\n",
    "phpunit.xml": CONFIG.replace(">tests<", ">packages/*/tests<"),
    "packages/cart/phpunit.xml": CONFIG,
    "packages/cart/composer.json": "{}",
    "packages/cart/tests/CartTest.php": testCase("Cart", "CartTest", "function test_cart() { 1; }"),
  }).edit("packages/cart/tests/CartTest.php", "1;", "2;");
  const started = (...args) => repo.json(["run", "--dry-run", ...args]).commands.map(({ suite }) => suite);
  expect([started(), started("--all")]).toEqual([["phpunit"], ["phpunit"]]);
  expect(started("--suite", "phpunit:packages/cart")).toEqual(["phpunit:packages/cart"]);
  repo.write({ "packages/cart/vendor/bin/phpunit": "" });
  expect(started()).toEqual(["phpunit", "phpunit:packages/cart"]);
});
