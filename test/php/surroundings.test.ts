/** Edits that break a test which runs none of the edited code. PHPUnit runs each for real. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { EMPTY_APP, failsInPhp, php } from "../support/laravel";
import { Repo } from "../support/repo";

const WEB = "routes/web.php";
const featureTest = (name, body) =>
  php(`class ${name}Test extends Illuminate\\Foundation\\Testing\\TestCase { public function test_it() { ${body} } }`);
const app = (routes, body, files = {}) => ({
  files: {
    ...EMPTY_APP,
    [WEB]: php(routes),
    "routes/console.php": php("Schedule::command('inspire')->daily();"),
    "app/Shelf.php": php("namespace App;\nclass Shelf { public function index() { return 1; } }"),
    "tests/LinkTest.php": featureTest("Link", body),
    ...files,
  },
  bystander: "tests/LinkTest.php::test_it",
  fails: failsInPhp,
});

testEdits("The URL that a route's name gives", {
  ...app(
    `Route::get('/old', fn () => 0)->name('page');
Route::get('/books/{book}', fn () => 1)->name('book');
Route::get('/new', fn () => 0)->name('page');
Route::resource('rooms.shelves', App\\Shelf::class);`,
    `$book = new class (['id' => 7, 'slug' => 'emma']) extends Illuminate\\Database\\Eloquent\\Model { protected $guarded = []; };
    $this->assertSame('http://localhost/books/7', route('book', $book));
    $this->assertSame('/rooms/1/shelves/7', route('rooms.shelves.show', ['room' => 1, 'shelf' => $book], false));
    $this->assertSame('/old', route('page', [], false));`,
  ),
  harmless: [
    [WEB, "fn () => 1", "fn () => 2"],
    [WEB, "->name('book')", "->name('book')->middleware('auth')->whereNumber('book')"],
    [WEB, "Route::post('/books/{book}', fn () => 3);"],
    [WEB, "Route::get('/books', fn () => 3)->name('books');"],
  ],
  fatal: [
    [WEB, "{book}", "{book:slug}"],
    [WEB, "->name('book')", "->name('book')->domain('shop.test')"],
    [WEB, "Shelf::class)", "Shelf::class)->shallow()"],
    [WEB, "Shelf::class)", "Shelf::class)->scoped(['shelf' => 'slug'])"],
    [WEB, "Shelf::class)", "Shelf::class)->parameters(['shelves' => 'board'])"],
    [WEB, "Route::resource('books', App\\Shelf::class);"],
    [
      [WEB, "Route::get('/old', fn () => 0)->name('page');", ""],
      [WEB, "Route::get('/old', fn () => 0)->name('page');"],
    ],
  ],
});

testEdits("What a test asks of Laravel by name", {
  ...app(
    `Route::pattern('id', '[0-9]+');
Route::get('/orders/{id}', fn () => 0);
Route::get('/cart', fn () => 1)->name('cart');
Route::get('/help', fn () => 2)->name('help');
Route::post('/back', fn () => back());
Route::get('/welcome', fn () => 3)->middleware('guest');`,
    `$this->get('/orders/new')->assertNotFound();
    $this->fromRoute('cart')->post('/back')->assertRedirect('/cart');
    $this->assertTrue(app('router')->has('help'));
    $this->assertSame('0 0 * * *', Schedule::events()[0]->expression);
    $this->assertSame('Hello', __('shop.greeting'));
    $this->actingAs(new Illuminate\\Auth\\GenericUser(['id' => 1]))->get('/welcome')->assertRedirect('/');`,
    {
      "lang/en/shop.php": php("return ['greeting' => 'Hello'];"),
    },
  ),
  harmless: [[WEB, "fn () => 2", "fn () => 4"]],
  fatal: [
    [WEB, "'/cart'", "'/basket'"],
    [WEB, "name('help')", "name('support')"],
    [WEB, "Route::get('/dashboard', fn () => 5);"],
    ["routes/console.php", "daily", "hourly"],
    ["resources/lang/de/mail.php", php("return [];")],
    [
      [WEB, "Route::pattern('id', '[0-9]+');", ""],
      [WEB, "Route::pattern('id', '[0-9]+');"],
    ],
  ],
});

testEdits("A name that two test files declare", {
  ...app("", "$this->assertTrue(true);", {
    "tests/CartTest.php": `${featureTest("Cart", "$this->assertSame(1, payload());")}function payload() { return 1; }\nclass FakeTill {}\n`,
    "tests/TillTest.php": featureTest("Till", "$this->assertTrue(true);"),
  }),
  harmless: [["tests/TillTest.php", "function receipt() {}"]],
  fatal: [
    ["tests/TillTest.php", "function payload() {}"],
    ["tests/TillTest.php", "class FakeTill {}"],
  ],
});

const PAGES = "app/Pages.php";
const pages = ["form", "signIn", "index", "store", "show", "create", "other"];

testEdits("The route that a name's URL leads to", {
  ...app(
    `Route::get('login', [App\\Pages::class, 'form'])->name('login');
Route::post('login', [App\\Pages::class, 'signIn']);
Route::resource('books', App\\Pages::class, ['as' => 'admin', 'only' => ['index', 'create'], 'names' => ['create' => 'new']]);
Route::prefix('maps')->name('maps.')->group(function () { Route::resource('/', App\\Pages::class)->only('store'); });
Route::get('rooms/{room}', [App\\Pages::class, 'show']);
Route::get('other', [App\\Pages::class, 'other']);`,
    `$this->post(route('login'))->assertContent('signIn');
    $this->get(route('admin.books.index'))->assertContent('index');
    $this->post(route('maps.store'))->assertContent('store');
    $this->get(route('new'))->assertContent('create');
    $this->get(url('rooms', 1))->assertContent('show');`,
    {
      [PAGES]: php(
        `namespace App;\nclass Pages { ${pages.map((name) => `function ${name}() { return '${name}'; }`).join("\n")} }`,
      ),
    },
  ),
  harmless: ["form", "other"].map((name) => [PAGES, `'${name}'`, "''"]),
  fatal: ["signIn", "index", "store", "show", "create"].map((name) => [PAGES, `'${name}'`, "''"]),
});

const POST = "app/Post.php";
const POLICY = "app/Policies/PostPolicy.php";

testEdits("What Laravel finds by a name that is spelt otherwise", {
  ...app(
    "Illuminate\\Support\\Facades\\RateLimiter::for('mail', fn () => 5);",
    `$this->actingAs($user = new Illuminate\\Foundation\\Auth\\User);
    $this->assertSame('Edit', trim(view('/posts/menu', ['post' => new App\\Post])->render()));
    $this->assertTrue(policy(new App\\Post)->delete($user));
    $this->assertStringContainsString('2020', App\\Post::query()->{Str::camel('created_after')}()->toRawSql());
    $this->assertSame(['size' => 3], (new App\\SizeResource(new App\\Size))->resolve());
    $this->assertSame(5, RateLimiter::limiter('mail')());`,
    {
      "resources/views/posts/menu.blade.php": "@canAny(['update'], $post) Edit @endcanAny",
      [POST]: php(`namespace App;
class Post extends \\Illuminate\\Database\\Eloquent\\Model { function scopeCreatedAfter($query) { $query->where('year', '>', 2020); } }`),
      [POLICY]: php(`namespace App\\Policies;
class PostPolicy { function update() { return 1 == 1; } function delete() { return 2 == 2; } }`),
      "app/Size.php": php("namespace App;\nclass Size { function toArray() { return ['size' => 3]; } }"),
      "app/SizeResource.php": php(
        "namespace App;\nclass SizeResource extends \\Illuminate\\Http\\Resources\\Json\\JsonResource {}",
      ),
      "tests/UnitTest.php": featureTest(
        "Unit",
        "view('posts.menu'); App\\Post::createdAfter(); $this->assertNotEmpty((new App\\Size)->toArray());",
      ),
    },
  ),
  harmless: [["app/Shelf.php", "// Shelves"]],
  fatal: [
    ["resources/views/posts/menu.blade.php", "Edit", "Change"],
    [POLICY, "1 == 1", "false"],
    [POLICY, "2 == 2", "false"],
    [POST, "2020", "2021"],
    ["app/Size.php", "3", "4"],
    [WEB, "5", "6"],
  ],
});

const SHELF = ["app/Shelf.php", "return 1", "return 2"];
const INDEXED = { "tests/ShelfTest.php": featureTest("Shelf", "$this->assertIsInt((new App\\Shelf)->index());") };

for (const [routes, body] of [
  [
    "Route::get('/do/{action}', fn ($action) => app(App\\Shelf::class)->$action());",
    "$this->get('/do/index')->assertSee(1);",
  ],
  [
    "",
    "$run = fn ($on, $name) => $on->$name(); $this->assertSame(1, $run(new App\\Shelf, explode(' ', 'index now')[0]));",
  ],
]) {
  testEdits(body, { ...app(routes, body, INDEXED), harmless: [], fatal: [SHELF] });
}

testEdits("A partial mock", {
  ...app("", "$this->assertNotNull($this->createPartialMock(App\\Shelf::class, ['index']));", {
    "tests/ShelfTest.php": featureTest("Shelf", "$this->assertNotNull(fn ($shelf) => $shelf->index());"),
  }),
  harmless: [],
  fatal: [["app/Shelf.php", "public function index() { return 1; }", ""]],
});

const hook = (name, size) =>
  `#[PHPUnit\\Framework\\Attributes\\Before] function ${name}() { $this->size = ${size}; }\n`;
testEdits("Hooks that swap places", {
  ...app("", "", {
    "tests/LinkTest.php": php(`class LinkTest extends PHPUnit\\Framework\\TestCase { public $size;
${hook("late", 1)}${hook("early", 2)}function test_it() { $this->assertSame(1, $this->size); } }`),
  }),
  harmless: [],
  fatal: [["tests/LinkTest.php", hook("late", 1) + hook("early", 2), hook("early", 2) + hook("late", 1)]],
});

const FITS = "it('fits', fn () => expect($size)->toBe(1));\n";
const OTHER = "it('is another', fn () => expect(1)->toBe(1));\n";
test.for([
  ["another test", OTHER, []],
  ["a variable", `${OTHER}$size = 2;\n`, ["tests/SizeTest.php"]],
])("a Pest test that moves past %s", ([, passed, selected]) => {
  const repo = Repo.with({
    ...EMPTY_APP,
    "composer.json": JSON.stringify({ "require-dev": { "pestphp/pest": "^3" } }),
    "tests/SizeTest.php": php(`$size = 1;\n${FITS}${OTHER}$size = 2;\n`),
  });
  expect(repo.edit("tests/SizeTest.php", FITS + passed, passed + FITS).selected()).toEqual(selected);
});

testEdits("A view, beside a URL and a setting that name its folders", {
  ...app(
    "Route::get('/books', fn () => view('books.index'));\nRoute::get('/done', fn () => view('books.done'));",
    "$this->get('/books')->assertSee('all');",
    {
      "config/view.php": php("return ['paths' => [resource_path('views')], 'compiled' => sys_get_temp_dir()];"),
      "resources/views/books/index.blade.php": "all\n",
      "resources/views/books/done.blade.php": "done\n",
    },
  ),
  fails: undefined,
  harmless: [["resources/views/books/done.blade.php", "done", "over"]],
  fatal: [["resources/views/books/index.blade.php", "all", "none"]],
});

test.for([
  ["shop/sign-in", "'/login'"],
  ["shop/sign-in", "route('login')"],
])("with %s, a request for %s may render a view that no route names", ([required, url]) => {
  const { files } = app("Route::get('/books', fn () => 1);", `$this->get(${url});`, {
    "composer.json": JSON.stringify({ require: { "laravel/framework": "^12", [required]: "*" } }),
    "resources/views/auth/login.blade.php": "@extends('layout')",
    "resources/views/layout.blade.php": "old",
    "tests/LayoutTest.php": featureTest("Layout", "view('layout');"),
    "tests/UnitTest.php": featureTest("Unit", ""),
  });
  expect(Repo.with(files).edit("resources/views/layout.blade.php", "old", "new").selected()).toEqual([
    "tests/LayoutTest.php",
    "tests/LinkTest.php",
  ]);
});

const FORWARDS = "$proxy = new App\\Proxy(new App\\Shelf);";
const PROXY = {
  ...INDEXED,
  "app/Proxy.php": php(
    "namespace App;\nclass Proxy { function __construct(public $on) {} function __call($name, $rest) { return $this->on->$name(); } }",
  ),
};

testEdits("A proxy that is asked for nothing", {
  ...app("", `${FORWARDS} $this->assertNotNull($proxy);`, PROXY),
  harmless: [SHELF],
  fatal: [],
});

testEdits("A proxy that is asked for a made name", {
  ...app(
    "",
    `${FORWARDS} $name = strtolower('INDEX now'); $this->assertSame(1, $proxy->{strtok($name, ' ')}());`,
    PROXY,
  ),
  harmless: [],
  fatal: [SHELF],
});

test("every test is selected when a folder is gone that Composer scans", () => {
  const { files } = app("", "", { "legacy/Old.php": php("class Old {}") });
  const manifest = JSON.parse(files["composer.json"]);
  manifest.autoload.classmap = ["legacy"];
  const repo = Repo.with({
    ...files,
    "composer.json": JSON.stringify(manifest),
    "tests/OldTest.php": featureTest("Old", "new Old();"),
  });
  repo.git("rm", "-rq", "legacy");
  expect(repo.selected()).toEqual(["tests/LinkTest.php", "tests/OldTest.php"]);
});
