import { testEdits } from "../support/edits";
import { EMPTY_APP, failsInPhp, php } from "../support/laravel";
import { runPhpTests, sharedVendor } from "../support/php";

const COMMAND = "app/Console/Commands/Prune.php";
const TICK = "app/Tick.php";
const LISTENER = "app/Listeners/Thank.php";
const ONCE = "app/Http/Controllers/Once.php";

const files = {
  ...EMPTY_APP,
  "bootstrap/providers.php": php("return [App\\Providers\\AppServiceProvider::class];"),
  "routes/web.php": php(`use App\\Http\\Controllers\\{Once, Shop};
use Illuminate\\Support\\Facades\\Route;
Route::get('/once', Once::class);
Route::get('/shop', [Shop::class, 'index'])->defaults('size', App\\Tick::USED);`),
  "routes/console.php": php(`use Illuminate\\Support\\Facades\\{Artisan, Schedule};
Artisan::command('greet', function () {});
Schedule::call(new App\\Tick)->daily();`),
  [ONCE]: php("namespace App\\Http\\Controllers;\nclass Once { public function __invoke() { return 1; } }"),
  "app/Http/Controllers/Shop.php": php("namespace App\\Http\\Controllers;\nclass Shop { public function index() {} }"),
  [COMMAND]: php(`namespace App\\Console\\Commands;
class Prune extends \\Illuminate\\Console\\Command { protected $signature = 'shop:prune {days?}'; public function handle() {} }`),
  [TICK]: php(
    "namespace App;\nclass Tick { const SIZE = 1; const USED = 2; public function __invoke() { return 1; } public function tock() {} }",
  ),
  [LISTENER]: php(`namespace App\\Listeners;
class Thank extends \\App\\Mailer { public function subject() { return 'Thanks'; } public function handle(\\App\\Tick $tick) {} }`),
  "app/Mailer.php": php("namespace App;\nclass Mailer { public function subject() { return 'Hello'; } }"),
  "app/Sale.php": php("namespace App;\nclass Sale extends \\Illuminate\\Database\\Eloquent\\Model {}"),
  "app/Providers/AppServiceProvider.php": php(`namespace App\\Providers;
class AppServiceProvider extends \\Illuminate\\Support\\ServiceProvider { public function boot() { /* BOOT */ } }`),
  "tests/GreetTest.php": php(`class GreetTest extends Illuminate\\Foundation\\Testing\\TestCase {
    public function test_greet() { $this->artisan('greet')->assertOk(); }
}`),
};

const route = (code) => ["routes/web.php", `Route::${code};`];
const scheduled = (code) => ["routes/console.php", `Schedule::${code};`];
const booted = (code) => ["app/Providers/AppServiceProvider.php", "/* BOOT */", `${code};`];

testEdits("Laravel", {
  files,
  bystander: "tests/GreetTest.php::test_greet",
  fails: failsInPhp,
  harmless: [
    route("get('/new/{id}', [Shop::class, 'index'])->name('new')->middleware('auth')->where('id', '[0-9]+')"),
    route("post('/new', Once::class)"),
    route("get('/new', [Missing::class, 'index'])"),
    route("resource('books', Shop::class)->only(['index'])"),
    route("prefix('a')->controller(Shop::class)->group(function () { Route::get('/new', 'index'); })"),
    scheduled("command('shop:prune')->dailyAt('3:00')->withoutOverlapping()"),
    booted("\\Illuminate\\Support\\Facades\\Gate::define('edit', fn () => true)"),
    booted("\\Illuminate\\Support\\Str::macro('shout', fn () => 1)"),
    [COMMAND, "{days?}", "{days?} {--force : Do not ask} {--Q|queue=default}"],
    [ONCE, "return 1", "return 2"],
    [LISTENER, "'Thanks'", "'Thank you'"],
    [LISTENER, "Mailer {", "Mailer { const DAY = \\Carbon\\Carbon::MONDAY; public string $connection = 'sync';"],
    [LISTENER, "subject()", "subject(): string"],
    [LISTENER, "Mailer {", "Mailer implements \\Illuminate\\Contracts\\Queue\\ShouldQueue {"],
    [TICK, "return 1", "return 2"],
    [COMMAND, "public function handle", "private function tidy() {} public function handle"],
    route("get('/new', Once::class)->defaults('size', App\\Tick::SIZE)"),
    booted("\\Illuminate\\Support\\Facades\\Blade::directive('shout', fn () => 1)"),
    scheduled("call([App\\Tick::class, 'tock'])->daily()"),
    booted("\\App\\Sale::observe(\\App\\Tick::class)"),
  ],
  fatal: [
    route("get('/new', Shop::class)"),
    route("get('/new', Missing::class)"),
    route("get('/new', 'index')"),
    route("get('/new', Once::class)->nmae('new')"),
    route("get('/new', Once::class)->name()"),
    route("resource('books')"),
    route("resource('books', Shop::class)->name('books')"),
    route("view('/new')"),
    route("prefx('a')->group(function () { Route::get('/new', Once::class); })"),
    scheduled("command('shop:prune')->dayly()"),
    scheduled("command('shop:prune')->dailyAt()"),
    scheduled("call(fn () => 1)->daily()->withoutOverlapping()"),
    ["routes/console.php", "Artisan::command('send {first?} {second}', function () {});"],
    booted("Gate::define('edit', fn () => true)"),
    booted("\\Illuminate\\Support\\Facades\\Gate::define('edit')"),
    booted("\\Illuminate\\Support\\Facades\\Gate::define('edit', 1)"),
    booted("\\Illuminate\\Suport\\Str::macro('shout', fn () => 1)"),
    booted("\\App\\Sale::observe(Missing::class)"),
    scheduled("call([App\\Tick::class, 'missing'])->daily()"),
    ["routes/console.php", "Illuminate\\Facades\\Schedule::command('shop:prune')->daily();"],
    [TICK, "__invoke", "run"],
    [TICK, "USED", "GONE"],
    [COMMAND, "public function handle", "private function fail(string $why) {} public function handle"],
    route("get('/new', Once::class)->middleware($guards)"),
    route("get('/new', Once::class)->defaults('size', SIZE)"),
    route("get('/new', function () use ($missing) {})"),
    scheduled("command('shop:prune', '--force')->daily()"),
    scheduled("command(App\\Tick::class)->daily()"),
    ["routes/console.php", "Artisan::command('send', [App\\Tick::class, 'tock']);"],
    booted("\\Illuminate\\Support\\Facades\\Blade::directive('shout-out', fn () => 1)"),
    booted("\\Illuminate\\Support\\Facades\\RateLimiter::for('api', 'sixty')"),
    booted("$this->app->singleton(\\App\\Tick::class, new \\App\\Tick)"),
    [
      "app/Console/Commands/Fresh.php",
      php(
        "namespace App\\Console\\Commands;\n#[AsCommand('new')] class Fresh extends \\Illuminate\\Console\\Command {}",
      ),
    ],
    [ONCE, "__invoke", "show"],
    [LISTENER, "Mailer {", "Mailer { use InteractsWithQueue;"],
    ["app/Mailer.php", "subject()", "subject(): string"],
    ["app/Mailer.php", "public", "final public"],
    [ONCE, "class Once", "class Once implements \\Countable"],
    [COMMAND, "{days?}", "{days?} {more}"],
    [COMMAND, "{days?}", "{--force} {--force=}"],
    [COMMAND, "protected $", "private $"],
    [COMMAND, "protected $", "protected string $"],
    [COMMAND, "Command { ", "Command { use Missing; "],
  ],
});

const PLAN = "app/Plan.php";
const SALE = "app/Sale.php";
testEdits("The classes that Laravel loads as it starts", {
  files: {
    ...files,
    "config/shop.php": php("return ['plan' => App\\Plan::Free->value, 'size' => 1];"),
    [PLAN]: php("namespace App;\nenum Plan: string { case Free = 'free'; }"),
    "app/Limits.php": php("namespace App;\nclass Limits { const MOST = 5; }"),
    "app/Priced.php": php("namespace App;\ninterface Priced {}"),
    "app/Stamps.php": php("namespace App;\ntrait Stamps { function stamp() {} }"),
    "app/Money.php": php("namespace App;\nclass Money { use \\Illuminate\\Support\\Traits\\Macroable; }"),
    [SALE]: php(`namespace App;
class Sale extends \\Illuminate\\Database\\Eloquent\\Model implements Priced {
  use Stamps { stamp as protected; }
  protected $fillable = ['total'];
  protected $attributes = ['total' => Limits::MOST];
}`),
    "app/Providers/AppServiceProvider.php": files["app/Providers/AppServiceProvider.php"].replace(
      "/* BOOT */",
      "\\App\\Sale::observe(\\App\\Tick::class); \\App\\Money::macro('half', fn () => 1);",
    ),
    "tests/ShopTest.php": php(`class ShopTest extends Illuminate\\Foundation\\Testing\\TestCase {
    public function test_shop() { $this->assertNotNull([config('shop'), new App\\Sale, new App\\Money]); }
}`),
  },
  bystander: "tests/GreetTest.php::test_greet",
  fails: (repo, context) => runPhpTests(repo, sharedVendor(context), ["--filter", "test_greet"]).status !== 0,
  harmless: [
    [PLAN, "'free';", "'basic'; case Paid = 'paid';"],
    ["config/shop.php", "=> 1", "=> App\\Limits::MOST"],
    ["app/Limits.php", "5", "6"],
    [SALE, "['total']", "['total', 'note']"],
  ],
  fatal: [
    [PLAN, "Free", "Basic"],
    ["config/shop.php", "=> 1", "=> App\\Limits::LEAST"],
    ["app/Limits.php", "MOST", "TOP"],
    ["app/Priced.php", "{}", "{ function price(); }"],
    ["app/Stamps.php", "stamp()", "mark()"],
    [SALE, "protected $fillable", "protected array $fillable"],
    ["app/Money.php", "use \\Illuminate\\Support\\Traits\\Macroable;", ""],
  ],
});
