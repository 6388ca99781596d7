/** Model-labelled: each case follows its library's documentation, and none of the libraries is run. */
import { describe, expect, test } from "vitest";
import { json } from "../javascript/projects";
import { Repo } from "../support/repo";

const php = (code) => `<?php namespace App; ${code}`;
const testCase = (name, body, base = "\\PHPUnit\\Framework\\TestCase") => ({
  [`tests/${name}Test.php`]: php(`class ${name}Test extends ${base} { function testIt() { ${body} } }`),
});
const WEB = "\\Symfony\\Bundle\\FrameworkBundle\\Test\\WebTestCase";
const MAPPER = "(new \\CuyZ\\Valinor\\MapperBuilder)->mapper()->map(Order::class, []);";
/** The changed method has a test of its own, so nothing falls back on a full run. */
const common = {
  "composer.json": json({ "require-dev": { "phpunit/phpunit": "*" } }),
  "src/Rate.php": php("class Rate { function value() { return 1; } }"),
  ...testCase("Other", "new Rate;"),
  ...testCase("Unit", "(new Rate)->value();"),
};
const BOTH = ["tests/TargetTest.php", "tests/UnitTest.php"];
const selectedAfter = (files, path = "src/Rate.php", from = "1", to = "2") =>
  Repo.with({ ...common, ...files })
    .edit(path, from, to)
    .selected();
const own = (name, code) => ({ [`src/${name}.php`]: php(code) });

test.for([
  ["(new Kernel)->boot();", own("Kernel", "class Kernel extends \\Symfony\\Component\\HttpKernel\\Kernel {}")],
  ["new \\Symfony\\Component\\DependencyInjection\\Loader\\XmlFileLoader($this->container);"],
  ["(new \\Symfony\\Component\\Serializer\\Serializer)->normalize(new Rate);"],
  ["\\Slim\\Views\\Twig::create('views')->render(new Rate);"],
  ["new \\League\\Plates\\Engine('views');", { "views/home.php": "<?= (new App\\Rate)->value() ?>" }],
  ["exec('php -S localhost:8000 -t web');", { "web/index.php": "<?= (new App\\Rate)->value() ?>" }],
  [MAPPER, own("Order", "class Order { private Rate $rate; }")],
  [MAPPER, own("Order", "class Order { /** @var list<Rate> */ public array $rates; }")],
  ["$events = new \\Events\\Manager; $events->addListener('paid', new Rate);"],
  ["stream_wrapper_register('rates', Rate::class);"],
  [
    "\\Doctrine\\ORM\\ORMSetup::create();",
    own("Order", "#[\\Doctrine\\ORM\\Mapping\\Entity] class Order { function __construct() { (new Rate)->value(); } }"),
  ],
  [
    "new Cheap;",
    {
      ...own("Cheap", "class Cheap extends \\Symfony\\Component\\Validator\\Constraint {}"),
      ...own("CheapValidator", "class CheapValidator { function validate() { (new Rate)->value(); } }"),
    },
  ],
  ...["get_class($this) . 'Handler'", "str_replace('Test', 'TestHandler', $this::class)"].map((name) => [
    `$class = ${name}; new $class;`,
    own("TargetTestHandler", "class TargetTestHandler { function __construct() { (new Rate)->value(); } }"),
  ]),
  [
    "$this->manager->find(Order::class, 1)->rate->value();",
    own("Order", "#[\\Doctrine\\ORM\\Mapping\\Entity] class Order { private Rate $rate; }"),
  ],
  ["(new Old)->value();", own("aliases", "class_alias(Rate::class, 'App\\Old');")],
  [
    "(new Rates)->value();",
    { ...own("Rates", "class Rates extends Old {}"), ...own("Old", "class_alias('\\App\\Rate', Old::class);") },
  ],
  ["unserialize(file_get_contents(__DIR__.'/rate.bin'))->value();"],
  ["$app = \\Slim\\Factory\\AppFactory::create(null, ['rates' => new Rate]); $app->get('/', 'rates:value');"],
  ["include __DIR__.'/../rates.php.stub';", { "rates.php.stub": "<?php (new App\\Rate)->value();" }],
])("%s", ([body, files]) => {
  expect(selectedAfter({ ...testCase("Target", body), ...files })).toEqual(BOTH);
});

test("a class that only a stored object may have stays unmapped", () => {
  const files = {
    ...own("Cart", "class Cart { function __wakeup() { return 1; } }"),
    ...testCase("Target", "unserialize(file_get_contents('cart.bin'));"),
  };
  expect(selectedAfter(files, "src/Cart.php")).toEqual([expect.stringMatching(/^run_all/)]);
});

test("a constant is reached by a name that is built", () => {
  const files = {
    "src/levels.php": "<?php const LEVEL_WARN = 1;",
    ...testCase("Target", "constant('LEVEL_' . strtoupper($this->level));"),
    ...testCase("Other", "constant('SIZE_' . $this->size);"),
    ...testCase("Unit", "return LEVEL_WARN;"),
  };
  expect(selectedAfter(files, "src/levels.php")).toEqual(BOTH);
});

test("Testbench runs the seeders that its settings name", () => {
  const files = {
    "composer.json": json({ "require-dev": { "orchestra/testbench": "*", "phpunit/phpunit": "*" } }),
    "testbench.yaml": "seeders:\n  - App\\Demo\n",
    ...own("Demo", "class Demo extends \\Illuminate\\Database\\Seeder { function run() { (new Rate)->value(); } }"),
    ...testCase("Target", "", "\\Orchestra\\Testbench\\TestCase"),
  };
  expect(selectedAfter(files)).toEqual(BOTH);
});

test("a property's documented type counts only where a library reads it", () => {
  const files = {
    ...own("Order", "class Order { /** @var int[] */ public array $ids; }"),
    ...testCase("Target", MAPPER),
    ...testCase("Unit", "new Order;"),
  };
  expect(selectedAfter(files, "src/Order.php", "int[]", "string[]")).toEqual(["tests/TargetTest.php"]);
});

describe("an application that is not followed", () => {
  test.for([
    ["config/services.yaml", "size: 1", "file_get_contents(__DIR__.'/../config/services.yaml');"],
    ["translations/messages.en.yaml", "size: 1", "glob(__DIR__.'/../translations/*.yaml');"],
    ["tests/Fake.php", php("class Fake { function send() { return 1; } }"), "(new Fake)->send();"],
  ])("may use %s", ([path, text, use]) => {
    expect(selectedAfter({ [path]: text, ...testCase("Target", "", WEB), ...testCase("Unit", use) }, path)).toEqual(
      BOTH,
    );
  });

  test("is started by Pest's uses()", () => {
    const files = {
      "composer.json": json({ "require-dev": { "pestphp/pest": "*" } }),
      "tests/TargetTest.php": `<?php uses(${WEB}::class); it('works', fn () => true);`,
    };
    expect(selectedAfter(files)).toEqual(BOTH);
    const withTrait = files["tests/TargetTest.php"].replace(WEB, "Extra\\Testing\\Assertions");
    expect(selectedAfter({ ...files, "tests/TargetTest.php": withTrait })).toEqual(["tests/UnitTest.php"]);
  });
});

test.for([
  '/** @testWith ["App\\\\Rate"] */ function testIt($class) { (new $class)->value(); }',
  "function prepare() { (new Rate)->value(); } /** @define-env prepare */ function testIt() {}",
  "function prepare() { (new Rate)->value(); } #[\\Orchestra\\Testbench\\Attributes\\DefineRoute('prepare')] function testIt() {}",
])("%s", (members) => {
  const files = {
    "tests/TargetTest.php": php(`class TargetTest extends \\PHPUnit\\Framework\\TestCase { ${members} }`),
    ...testCase("Other", "$this->app->prepare();"),
  };
  expect(selectedAfter(files)).toEqual(BOTH);
});

test("a custom expectation of Pest may be used as a property", () => {
  const files = {
    "composer.json": json({ "require-dev": { "pestphp/pest": "*" } }),
    "tests/Pest.php": "<?php expect()->extend('toBeOne', fn () => $this->toBe(1));",
    "tests/TargetTest.php": "<?php it('works', fn () => expect(1)->toBeOne);",
  };
  expect(selectedAfter(files, "tests/Pest.php")).toEqual(["tests/TargetTest.php"]);
});

describe("a Laravel package", () => {
  const bench = (body) => ({
    "composer.json": json({ "require-dev": { "phpunit/phpunit": "*", "orchestra/testbench": "*" } }),
    ...testCase("Target", body, "\\Orchestra\\Testbench\\TestCase"),
  });

  test("loads migrations that lie among its tests", () => {
    const migration = {
      "tests/migrations/first.php": "<?php return new class { function up() { (new App\\Rate)->value(); } };",
    };
    expect(selectedAfter({ ...migration, ...bench("$this->loadMigrationsFrom(__DIR__.'/migrations');") })).toEqual(
      BOTH,
    );
  });

  test("loads translations from a folder of any name", () => {
    const files = {
      ...bench("__('shop::cart.size');"),
      ...own(
        "Provider",
        "class Provider extends \\Illuminate\\Support\\ServiceProvider { function boot() { $this->loadTranslationsFrom(__DIR__.'/../texts', 'shop'); } }",
      ),
      "texts/en/cart.php": "<?php return ['size' => '1'];",
      ...testCase("Unit", "require __DIR__.'/../texts/en/cart.php';"),
    };
    expect(selectedAfter(files, "texts/en/cart.php")).toEqual(BOTH);
  });
});
