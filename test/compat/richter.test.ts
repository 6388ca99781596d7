import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, test } from "vitest";
import { COMMAND, cleanEnv, Repo } from "../support/repo";
import { need } from "../support/tools";

const php = (namespace, code) => `<?php\nnamespace ${namespace};\n${code}\n`;
const testCase = (name, body) => ({
  [`tests/Feature/${name}.php`]: php(
    "Tests\\Feature",
    `class ${name} extends \\Tests\\TestCase { function test_it() { ${body} } }`,
  ),
});
const job = (name, body) => ({
  [`app/Jobs/${name}.php`]: php(
    "App\\Jobs",
    `class ${name} implements \\Illuminate\\Contracts\\Queue\\ShouldQueue { function handle() { ${body} } }`,
  ),
});
/** Its statements start on line 7. */
const importer = (statements, members = "") => ({
  "app/Importer.php": php(
    "App",
    `use App\\Jobs\\Send;\nuse Illuminate\\Support\\Facades\\Bus;\nclass Importer extends Base {\nfunction run($given, $items) {\n${statements}\n}\n${members}\n}`,
  ),
});

const PRICE = "app/Price.php";
const APP = {
  "composer.json": JSON.stringify({
    require: { "laravel/framework": "^11.0" },
    "require-dev": { "phpunit/phpunit": "^11.0" },
    autoload: { "psr-4": { "App\\": "app/" } },
    "autoload-dev": { "psr-4": { "Tests\\": "tests/" } },
  }),
  "phpunit.xml":
    '<phpunit><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>',
  artisan: "#!/usr/bin/env php\n<?php\n",
  "bootstrap/app.php":
    "<?php\nreturn Illuminate\\Foundation\\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();\n",
  "routes/web.php": `<?php
use Illuminate\\Support\\Facades\\Route;
Route::get('/cart', [App\\Http\\Controllers\\Shop::class, 'cart']);
Route::get('/offers', [App\\Http\\Controllers\\Shop::class, 'offers']);
`,
  "app/Http/Controllers/Shop.php": php(
    "App\\Http\\Controllers",
    "class Shop { function cart() { return \\App\\Price::net(); } function offers() { return \\App\\Price::net(); } }",
  ),
  [PRICE]: php("App", "class Price { static function net() { return 1; } }"),
  "app/Stock.php": php("App", "class Stock { static function left() { return 1; } }"),
  "app/Base.php": php("App", "class Base { const INHERITED = 'inherited'; }"),
  "tests/TestCase.php": php("Tests", "abstract class TestCase extends \\Illuminate\\Foundation\\Testing\\TestCase {}"),
  ...testCase("CartTest", "$this->get('/cart');"),
  ...testCase("PriceTest", "\\App\\Price::net();"),
  ...testCase("StockTest", "\\App\\Stock::left();"),
};
const TESTS = ["tests/Feature/CartTest.php", "tests/Feature/PriceTest.php"];

const edited = (files = {}) => Repo.with({ ...APP, ...files }).edit(PRICE, "1", "2");
const run = (repo, ...args) => repo.whichtests(["affected-tests", ...args]);

function affected(repo, ...args) {
  const { status, stdout } = run(repo, "--json", ...args);
  return { status, ...JSON.parse(stdout) };
}

test("a determined selection exits with 0, in each form", () => {
  const repo = edited();
  expect(affected(repo)).toEqual({
    status: 0,
    base: "main",
    determinable: true,
    reasons: [],
    tests: TESTS,
    frontendTests: [],
    unreferencedEntryPoints: 1,
    unresolvedDispatchSites: [],
  });
  expect(run(repo, "--plain")).toEqual({ status: 0, stdout: `${TESTS.join("\n")}\n`, stderr: "" });
  expect(run(repo).stdout).toBe(
    `Affected tests (2):\n  ${TESTS.join("\n  ")}\n\nThe change reaches 1 entry point that no test references.\n`,
  );
});

test("a file that does not parse exits with 2, and the tests found are a floor", () => {
  const repo = edited().write({ "app/Stock.php": "<?php class {" });
  expect(affected(repo)).toMatchObject({
    status: 2,
    determinable: false,
    reasons: [expect.stringContaining("app/Stock.php:1")],
    tests: expect.arrayContaining(TESTS),
  });
  expect(run(repo).stdout).toMatch(/full suite.*app\/Stock\.php.*floor.*CartTest/s);
  expect(run(repo, "--plain")).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining("app/Stock.php") });
});

test.for([["--base=nowhere"], ["--head=nowhere"], ["--json", "--plain"], ["--unknown"]])("%s exits with 1", (args) => {
  expect(run(edited(), ...args)).toMatchObject({ status: 1, stdout: "" });
});

test("--base and config/richter.php name the base, and --head leaves the working tree out", () => {
  const repo = Repo.with({
    ...APP,
    "config/richter.php": "<?php\nreturn [\n  'default_base' => 'origin/develop',\n];\n",
  });
  repo.git("update-ref", "refs/remotes/origin/develop", "HEAD");
  repo.edit(PRICE, "1", "2").commit().edit("app/Stock.php", "1", "2");
  expect(affected(repo, "--head=HEAD")).toMatchObject({ base: "origin/develop", tests: TESTS });
  expect(affected(repo, "--base=HEAD").tests).toEqual(["tests/Feature/StockTest.php"]);
});

test("the base of the only application counts from the folder above it", () => {
  const files = { ...APP, "config/richter.php": "<?php return ['default_base' => 'develop'];" };
  const repo = Repo.with(Object.fromEntries(Object.entries(files).map(([path, text]) => [`api/${path}`, text])));
  repo.git("branch", "develop");
  expect(affected(repo.edit(`api/${PRICE}`, "1", "2").commit()).tests).toEqual(TESTS.map((path) => `api/${path}`));
});

test("an untracked test is analysed, and a changed helper selects its tests but is no argument", () => {
  const repo = Repo.with(APP).write(testCase("NewTest", ""));
  expect(affected(repo)).toMatchObject({ status: 0, tests: ["tests/Feature/NewTest.php"] });
  repo.edit("tests/TestCase.php", "{}", "{ protected function setUp(): void {} }");
  expect(affected(repo).tests).toEqual([...TESTS, "tests/Feature/NewTest.php", "tests/Feature/StockTest.php"].sort());
});

test("a test that names a Livewire component by string reaches its class", () => {
  const component = "class Dashboard extends \\Livewire\\Component { function mount() { \\App\\Price::net(); } }";
  const repo = edited({
    "app/Livewire/Admin/Dashboard.php": php("App\\Livewire\\Admin", component),
    ...testCase("WireTest", "\\Livewire\\Livewire::test('admin.dashboard');"),
  });
  expect(affected(repo).tests).toEqual([...TESTS, "tests/Feature/WireTest.php"]);
});

test("paths are relative to an application in a subfolder", () => {
  const repo = Repo.with(Object.fromEntries(Object.entries(APP).map(([path, text]) => [`api/${path}`, text])));
  expect(affected(repo.edit(`api/${PRICE}`, "1", "2"), "-C", "api").tests).toEqual(TESTS);
});

test.for([
  ["a known runner", { "package.json": '{ "devDependencies": { "vitest": "4" } }' }],
  ["no known runner", {}],
])("frontend tests of %s are advice, and never in --plain", ([, files]) => {
  const spec = (url) => `import { test } from "vitest";\ntest("loads", async () => { await fetch("${url}"); });\n`;
  const repo = edited({
    ...files,
    "resources/js/cart.test.js": spec("/cart"),
    "resources/js/help.test.js": spec("/help"),
  });
  expect(affected(repo)).toMatchObject({ status: 0, tests: TESTS, frontendTests: ["resources/js/cart.test.js"] });
  expect(run(repo, "--plain").stdout).toBe(`${TESTS.join("\n")}\n`);
});

describe("job dispatches", () => {
  const SEND = job("Send", "\\App\\Price::net();");

  test("one that cannot be followed blocks only a change that a job reaches", () => {
    const repo = edited({ ...SEND, ...importer("Bus::chain([$given,\n$items]);") });
    expect(affected(repo)).toMatchObject({
      status: 2,
      reasons: [
        "the graph contains job dispatches that could not be followed: app/Importer.php:7 (App\\Importer::run)",
      ],
      tests: TESTS,
      unresolvedDispatchSites: [{ file: "app/Importer.php", line: 7, dispatcher: "App\\Importer::run" }],
    });
    repo.edit(PRICE, "2", "1").edit("app/Stock.php", "1", "2");
    expect(affected(repo)).toMatchObject({ status: 0, unresolvedDispatchSites: [] });
  });

  test("the reason names 15 sites, and the JSON all", () => {
    const { reasons, unresolvedDispatchSites } = affected(
      edited({ ...SEND, ...importer("dispatch($given);\n".repeat(17)) }),
    );
    expect(reasons[0]).toMatch(/:21 \(App\\Importer::run\), … and 2 more$/);
    expect(unresolvedDispatchSites).toHaveLength(17);
  });

  const MAP = "$items->map(fn ($i) => new Send($i))";
  const FOLLOWED = [
    "Send::dispatch();",
    "dispatch(new Send);",
    "dispatch(function () { return 1; });",
    "Bus::chain([new Send, function () {}]);",
    "$job = new Send(1); dispatch($job);",
    `Bus::batch(${MAP}->filter()->values()->all());`,
    "Bus::batch($items->map(function ($i) { return new Send($i); })->all());",
    `$jobs = ${MAP}; Bus::batch($jobs->all());`,
    "$chain = []; $chain[] = new Send; if ($given) { $chain[] = function () {}; } Bus::chain($chain)->dispatch();",
    "$chain = ['first' => new Send]; $chain[] = new Send; Bus::chain($chain);",
    "$given->then(function () { $chain = []; $chain[] = new Send; Bus::chain($chain); });",
    "$this->dispatch('some-event');",
    "$this->dispatch(self::DELETED);",
  ];
  const LISTED = [
    "dispatch($given);",
    "dispatch(Send::forOrder($given));",
    "if ($given) { $job = new Send; } dispatch($job);",
    "$job = new Send; $job = $given; dispatch($job);",
    "foreach ($items as $job) { dispatch($job); }",
    "$job = new Send; $alias = &$job; dispatch($job);",
    "$job = new Send; $swap = function () use (&$job) {}; dispatch($job);",
    "$given = new Send; dispatch($given);",
    "$job = new Send; $$given = 1; dispatch($job);",
    `Bus::batch(${MAP}->pluck('next')->all());`,
    `Bus::batch(${MAP}->toArray());`,
    "Bus::batch($items->map($given)->all());",
    "Bus::batch($items->map(function ($i) { if ($i) { return new Send($i); } })->all());",
    `$jobs = ${MAP}; $jobs->push($given); Bus::batch($jobs->all());`,
    `$jobs = ${MAP}; compact('jobs'); Bus::batch($jobs->all());`,
    `$jobs = ${MAP}; extract($given); Bus::batch($jobs->all());`,
    "$chain = [...$items]; Bus::chain($chain);",
    "$chain = []; array_push($chain, $given); Bus::chain($chain);",
    "$chain = []; $chain[0] = new Send; Bus::chain($chain);",
    "if ($given) { $chain = []; } $chain[] = new Send; Bus::chain($chain);",
    "$chain = []; $chain[] = new Send; count($chain); Bus::chain($chain);",
    "$chain = []; $given->then(function () use ($chain) { $chain[] = new Send; Bus::chain($chain); });",
    "$this->dispatch(self::INHERITED);",
    "$this->dispatch(Base::INHERITED);",
    "$this->dispatch(static::DELETED);",
  ];

  test("only the shapes that can hide a job are sites", () => {
    const shapes = [...FOLLOWED, ...LISTED];
    const methods = shapes.map((shape, index) => `function shape${index}($given, $items) { ${shape} }`);
    const members = ["public const string CHANGED = 'changed', DELETED = 'deleted';", ...methods].join("\n");
    const sites = affected(edited({ ...SEND, ...importer("", members) })).unresolvedDispatchSites;
    expect(sites.map(({ dispatcher }) => shapes[Number(/\d+$/.exec(dispatcher)?.[0])])).toEqual(LISTED);
  });
});

describe("through a shell", () => {
  const SIMPLE = "php artisan test $(whichtests affected-tests --plain)";
  const PRECISE = `tests=$(whichtests affected-tests --plain); status=$?
if [ "$status" -eq 0 ] && [ -z "$tests" ]; then echo "No affected tests."
elif [ "$status" -eq 0 ]; then php artisan test $tests
else php artisan test; fi`;

  test.for([
    ["a selection", { [PRICE]: APP[PRICE].replace("1", "2") }, `test ${TESTS.join(" ")}`, `test ${TESTS.join(" ")}`],
    ["nothing", { "README.md": "Shop\n" }, "test", "No affected tests."],
    ["everything", { [PRICE]: "<?php class {" }, "test", "test"],
  ])("a change that needs %s", ([, files, simple, precise], context) => {
    need(context, "a POSIX shell", ["sh", "-c", ":"]);
    const repo = Repo.with(APP).write(files);
    const programs = {
      whichtests: `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`,
      php: '#!/bin/sh\nshift\necho "$@"\n',
    };
    const bin = new Repo().write(programs);
    for (const name of Object.keys(programs)) chmodSync(bin.path(name), 0o755);
    const env = cleanEnv({ ...repo.env, PATH: bin.root + delimiter + process.env.PATH });
    const shell = (script) => spawnSync("sh", ["-c", script], { cwd: repo.root, env, encoding: "utf8" }).stdout;
    expect([shell(SIMPLE), shell(PRECISE)]).toEqual([`${simple}\n`, `${precise}\n`]);
  });
});

test("a request in a support trait selects the test that uses the trait, and never the trait", () => {
  const repo = edited({
    "tests/VisitsOffers.php": php("Tests", "trait VisitsOffers { function visitOffers() { $this->get('/offers'); } }"),
    "tests/Feature/OffersTest.php": php(
      "Tests\\Feature",
      "class OffersTest extends \\Tests\\TestCase { use \\Tests\\VisitsOffers; function test_it() { $this->visitOffers(); } }",
    ),
  });
  expect(affected(repo)).toMatchObject({
    status: 0,
    tests: [...TESTS, "tests/Feature/OffersTest.php"].sort(),
    unreferencedEntryPoints: 0,
  });
});

test("a scheduled command selects the test that runs the command", () => {
  const repo = edited({
    "app/Console/Commands/Digest.php": php(
      "App\\Console\\Commands",
      "class Digest extends \\Illuminate\\Console\\Command { protected $signature = 'digest:send'; function handle() { \\App\\Price::net(); } }",
    ),
    "routes/console.php": "<?php\nIlluminate\\Support\\Facades\\Schedule::command('digest:send')->daily();\n",
    ...testCase("DigestTest", "$this->artisan('digest:send');"),
  });
  expect(affected(repo)).toMatchObject({ status: 0, tests: [...TESTS, "tests/Feature/DigestTest.php"].sort() });
});
