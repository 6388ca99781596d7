/** Code that Laravel, Pest or PHPUnit calls for a test. Another test names it too, and each runs for real. */
import { testEdits } from "../support/edits";
import { EMPTY_APP, failsInPhp, php } from "../support/laravel";

const featureTest = (name, body) =>
  php(`class ${name}Test extends Illuminate\\Foundation\\Testing\\TestCase { public function test_it() { ${body} } }`);
const TILL = "app/Till.php";
const SHARED = {
  ...EMPTY_APP,
  "routes/web.php": php("Route::get('/help', fn () => 0)->name('help');"),
  "routes/console.php": php(""),
  "resources/views/price.blade.php": "{{ App\\Till::total() }}",
  [TILL]: php(`namespace App;
class Till {
  static function total() { return 1; }
  function toArray() { return ['total' => self::total()]; }
  function equals(self $other): bool { return self::total() === 1; }
}`),
  "app/Other.php": php("namespace App;\nclass Other { static function size() { return 5; } }"),
  "tests/DirectTest.php": featureTest(
    "Direct",
    "$till = new App\\Till; view('price'); $this->assertNotNull([$till->toArray(), $till->equals($till), App\\Other::size()]);",
  ),
};
const EDITS = { harmless: [["app/Other.php", "5", "6"]], fatal: [[TILL, "return 1", "return 2"]], fails: failsInPhp };
const booting = (code) => ({
  "bootstrap/providers.php": php("return [App\\Provider::class];"),
  "app/Provider.php": php(`namespace App;
class Provider extends \\Illuminate\\Support\\ServiceProvider { function boot() { ${code} } }`),
});
const directive = (compiled) => booting(`\\Blade::directive('price', fn ($name) => ${compiled});`);
const FACADE = {
  "app/TillFacade.php": php(`namespace App;
class TillFacade extends \\Illuminate\\Support\\Facades\\Facade { static function getFacadeAccessor() { return Till::class; } }`),
};

for (const [name, result, files] of [
  [
    "An alias in the config",
    "Cash::total()",
    {
      "config/app.php": php(
        "return ['aliases' => ['Cash' => App\\Till::class, ...Illuminate\\Support\\Facades\\Facade::defaultAliases()]];",
      ),
    },
  ],
  [
    "An alias of a facade",
    "Cash::toArray()['total']",
    {
      ...FACADE,
      ...booting("\\Illuminate\\Foundation\\AliasLoader::getInstance()->alias('Cash', TillFacade::class);"),
    },
  ],
  ["A directive that names a view", "Blade::render('@price')", directive(`"<?php echo view('price'); ?>"`)],
  ["A directive that is given a view", `Blade::render("@price('price')")`, directive('"<?php echo view($name); ?>"')],
  [
    "A macro that Carbon reads",
    "now()->price",
    booting("\\Carbon\\Carbon::macro('getPrice', fn () => Till::total());"),
  ],
  [
    "A command that inherits its name",
    "Artisan::call('cache:clear')",
    {
      "app/Console/Commands/Clear.php": php(`namespace App\\Console\\Commands;
class Clear extends \\Illuminate\\Cache\\Console\\ClearCommand { function handle() { return \\App\\Till::total(); } }`),
      "tests/ClearTest.php": featureTest("Clear", "$this->assertNotNull(App\\Console\\Commands\\Clear::class);"),
    },
  ],
  [
    "A command that puts its name together",
    "Artisan::call('till:sum')",
    {
      "app/Console/Commands/Sum.php": php(`namespace App\\Console\\Commands;
class Sum extends \\Illuminate\\Console\\Command {
  function __construct() { $this->signature = 'till'; $this->signature .= ':sum'; parent::__construct(); }
  function handle() { return \\App\\Till::total(); }
}`),
    },
  ],
  ["assertObjectEquals", "$this->assertObjectEquals(new App\\Till, new App\\Till) ?? 1", {}],
]) {
  const tests = { "tests/ShopTest.php": featureTest("Shop", `$this->assertEquals(1, ${result});`) };
  testEdits(name, { files: { ...SHARED, ...files, ...tests }, bystander: "tests/ShopTest.php::test_it", ...EDITS });
}

for (const declaration of [
  "it('adds', fn () => expect(new App\\Till)->toMatchArray(['total' => 1]));",
  "it('adds')->checkTill();",
]) {
  const manifest = JSON.parse(EMPTY_APP["composer.json"]);
  const files = {
    ...SHARED,
    "composer.json": JSON.stringify({ ...manifest, "require-dev": { "pestphp/pest": "^3" } }),
    "tests/Pest.php": php("function checkTill() { expect(App\\Till::total())->toBe(1); return test(); }"),
    "tests/ShopTest.php": php(declaration),
  };
  testEdits(declaration, { files, bystander: "tests/ShopTest.php::it adds", ...EDITS });
}

for (const declaration of ["itShows('/till');", "require __DIR__ . '/shared.php';"])
  testEdits(declaration, {
    files: {
      ...SHARED,
      "composer.json": JSON.stringify({
        ...JSON.parse(EMPTY_APP["composer.json"]),
        "require-dev": { "pestphp/pest": "^3" },
      }),
      "routes/web.php": php("Route::get('/till', fn () => App\\Till::total());"),
      "tests/Pest.php": php(`uses(Illuminate\\Foundation\\Testing\\TestCase::class)->in('ShopTest.php');
function itShows($path) { it('shows', fn () => $this->get($path)->assertContent('1')); }`),
      "tests/shared.php": php("itShows('/till');"),
      "tests/ShopTest.php": php(declaration),
    },
    bystander: "tests/ShopTest.php",
    ...EDITS,
  });
