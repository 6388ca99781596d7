/** Helpers, macros, relations and routes that a test reaches by a name which is not written at the call. */
import { testEdits } from "../support/edits";
import { EMPTY_APP, failsInPhp, php } from "../support/laravel";

const featureTest = (name, body) =>
  php(`class ${name}Test extends Illuminate\\Foundation\\Testing\\TestCase {
  public function test_it() { $this->withoutExceptionHandling(); ${body}; $this->assertTrue(true); }
}`);

/** The other test `mentions` what is edited, so that nothing is selected for want of a user. */
const application = (files, body, mentions = "") => ({
  files: {
    ...EMPTY_APP,
    "routes/web.php": php(""),
    "routes/console.php": php(""),
    "tests/OtherTest.php": featureTest("Other", `fn ($any) => [${mentions}]`),
    "tests/ShopTest.php": featureTest("Shop", body),
    ...files,
  },
  bystander: "tests/ShopTest.php::test_it",
  fails: failsInPhp,
});
const breaking = (file, word) => [file, `'${word}!'`, "throw new \\Error"];
const WEB = "routes/web.php";

const NAMED = {
  "config/shop.php": php("return ['rate' => 'rate!'];"),
  "config/till.php": php("return ['size' => 'size!'];"),
  "config/spare.php": php("return ['key' => 'key!'];"),
  "lang/en/shop.php": php("return ['hi' => 'hi!'];"),
  "resources/views/card.blade.php": "card!",
  [WEB]: php("Route::get('/cart', fn () => 'cart!')->name('cart');"),
};
const NAMED_USES = "config('shop.rate'), config('till.size'), config('spare.key'), __('shop.hi'), view('card')";
const RATE = ["config/shop.php", "rate!", "other"];
const GREETING = ["lang/en/shop.php", "hi!", "other"];
const CARD = ["resources/views/card.blade.php", "card!", "other"];
const ADDRESS = [WEB, "/cart", "/basket"];

testEdits("Helpers as callables", {
  ...application(
    NAMED,
    `$this->assertSame([['rate' => 'rate!']], array_map('config', ['shop']));
    $this->assertSame(['size' => 'size!'], call_user_func('Config::get', 'till'));
    $this->assertSame([['hi' => 'hi!']], array_map('\\__', ['shop']));
    $this->assertSame('card!', array_map('view', ['card'])[0]->render());
    $address = 'route';
    $this->assertSame('http://localhost/cart', $address('cart'));
    collect([])->sortBy('config')`,
    NAMED_USES,
  ),
  harmless: [["config/spare.php", "key!", "other"], breaking(WEB, "cart")],
  fatal: [RATE, ["config/till.php", "size!", "other"], GREETING, CARD, ADDRESS],
});

testEdits("Helpers as a collection's callbacks", {
  ...application(
    NAMED,
    "$this->assertSame([['rate' => 'rate!']], collect(['shop'])->map('config')->all())",
    NAMED_USES,
  ),
  harmless: [["config/spare.php", "key!", "other"]],
  fatal: [RATE],
});

testEdits("Helpers as first-class callables", {
  ...application(
    NAMED,
    `$this->assertSame([['rate' => 'rate!']], array_map(config(...), ['shop']));
    $this->assertSame([['hi' => 'hi!']], array_map(trans(...), ['shop']));
    $this->assertSame('card!', array_map(view(...), ['card'])[0]->render());
    $this->assertSame(['http://localhost/cart'], array_map(route(...), ['cart']))`,
    NAMED_USES,
  ),
  harmless: [breaking(WEB, "cart")],
  fatal: [RATE, GREETING, CARD, ADDRESS],
});

const PROVIDER = "app/Provider.php";
const provider = (code) => ({
  "bootstrap/providers.php": php("return [App\\Provider::class];"),
  [PROVIDER]: php(`namespace App;
use Illuminate\\Support\\{Collection, Str};
class Provider extends \\Illuminate\\Support\\ServiceProvider { function boot() { ${code} } }`),
});

const MACROS = provider(
  ["toCsv", "csvRows", "spare"].map((name) => `Collection::macro('${name}', fn () => '${name}!');`).join("\n"),
);

testEdits("Macros that are called by a part of their names", {
  ...application(
    MACROS,
    "(fn ($kind) => [collect()->{'to' . ucfirst($kind)}(), Illuminate\\Support\\Collection::{$kind . 'Rows'}()])('csv')",
  ),
  harmless: [breaking(PROVIDER, "spare")],
  fatal: [breaking(PROVIDER, "toCsv"), breaking(PROVIDER, "csvRows")],
});

testEdits("A macro that is called by a name which is made", {
  ...application(MACROS, "(fn ($name) => collect()->$name())(Str::camel('to csv'))"),
  harmless: [],
  fatal: [breaking(PROVIDER, "toCsv")],
});

testEdits("Macros that are registered in a loop", {
  ...application(
    {
      ...provider(`foreach (['shout'] as $name) Str::macro($name, fn () => 'shout!');
      foreach (['whisper' => Whisper::class] as $name => $class) Str::macro($name, (new $class)());
      foreach (get_class_methods(Tones::class) as $name) Str::macro($name, (new Tones)->$name());`),
      "app/Whisper.php": php("namespace App; class Whisper { function __invoke() { return fn () => 'whisper!'; } }"),
      "app/Tones.php": php("namespace App; class Tones { function sing() { return fn () => 'sing!'; } }"),
    },
    "Str::shout(); Str::whisper(); Str::sing()",
    "(new App\\Whisper)(), (new App\\Tones)->sing()",
  ),
  harmless: [],
  fatal: [
    breaking(PROVIDER, "shout"),
    [PROVIDER, "['shout']", "['yell']"],
    breaking("app/Whisper.php", "whisper"),
    breaking("app/Tones.php", "sing"),
  ],
});

const POST = "app/Post.php";
const relation = (name) =>
  `function ${name}(): \\Illuminate\\Database\\Eloquent\\Relations\\HasMany { '${name}!'; return $this->hasMany(Post::class, 'id'); }`;
const withPosts = (route, body) =>
  application(
    {
      [POST]: php(`namespace App;
class Post extends \\Illuminate\\Database\\Eloquent\\Model { ${relation("notes")} ${relation("drafts")} }`),
      "app/Notes.php": php("namespace App; class Notes { function show(Post $post, Post $note) {} }"),
      [WEB]: php(route),
    },
    `Schema::create('posts', fn ($table) => $table->id()); DB::table('posts')->insert(['id' => 1]); ${body}`,
    "(new App\\Post)->notes(), (new App\\Post)->drafts()",
  );

for (const use of ["$post->$relation", "$post->load($relation)"]) {
  testEdits(`A relation in a URL, for ${use}`, {
    ...withPosts(
      `Route::get('/posts/{post}/{relation}', fn (App\\Post $post, $relation) => ${use});`,
      '$id = 1; $this->get("/posts/$id/notes")',
    ),
    harmless: [breaking(POST, "drafts")],
    fatal: [breaking(POST, "notes")],
  });
}

testEdits("A word in a URL where no relation is looked up", {
  ...withPosts("Route::get('/posts/{post}/notes', fn (App\\Post $post) => $post->id);", "$this->get('/posts/1/notes')"),
  harmless: [breaking(POST, "notes")],
  fatal: [],
});

for (const route of [
  "Route::get('/posts/{post}/notes/{note:id}', [App\\Notes::class, 'show']);",
  "Route::resource('posts.notes', App\\Notes::class)->scoped();",
  "$child = function () { Route::get('notes/{note:id}', [App\\Notes::class, 'show']); }; Route::prefix('posts/{post}')->group($child);",
]) {
  testEdits(route, {
    ...withPosts(route, "$this->get('/posts/1/notes/1')"),
    harmless: [],
    fatal: [breaking(POST, "notes")],
  });
}

testEdits("The values of whereIn", {
  ...application(
    {
      "app/Page.php": php("namespace App; enum Page: string { case Terms = 'legal/terms'; }"),
      "app/Size.php": php("namespace App; enum Size: string { case Small = 'small'; }"),
      [WEB]: php(`Route::get('/docs/{page}', fn () => 'list!')->whereIn('page', ['api/intro']);
      Route::whereIn(['page'], App\\Page::cases())->group(function () { Route::get('/site/{page}', fn () => 'enum!'); });
      Route::get('/{word}', fn () => 'word!')->whereIn('word', ['about']);
      Route::get('/{size}', fn () => 'size!')->whereIn('size', array_column(App\\Size::cases(), 'value'));
      Route::get('/last', fn () => 'last!');`),
    },
    "$this->get('/docs/api/intro'); $this->get('/site/legal/terms')",
    "$this->get('/docs/any'), $this->get('/site/any'), $this->get('/about')",
  ),
  harmless: [breaking(WEB, "word"), breaking(WEB, "size")],
  fatal: [breaking(WEB, "list"), breaking(WEB, "enum")],
});

const routes = (...words) => ({
  [WEB]: php(words.map((word) => `Route::any('/${word}', fn () => '${word}!');`).join("\n")),
});

for (const body of [
  "$arguments = ['GET', '/cart']; $this->call(...$arguments)",
  "array_map($this->json(...), ['GET'], ['/cart'])",
  "Route::dispatch(Request::create(...['/cart', 'PUT']))",
]) {
  testEdits(body, {
    ...application(routes("cart"), body, "$this->get('/cart')"),
    harmless: [],
    fatal: [breaking(WEB, "cart")],
  });
}

testEdits("Requests that are built by hand", {
  ...application(
    routes("cart", "till", "shelf", "door", "", "spare"),
    `app()->handle(new Illuminate\\Http\\Request(server: ['REQUEST_URI' => '/cart']));
    $request = new Illuminate\\Http\\Request;
    $request->server->set('REQUEST_URI', '/till');
    app()->handle($request);
    app()->handle(request()->create('/shelf'));
    array_map([$this, 'get'], ['/door']);
    app()->handle(new Illuminate\\Http\\Request)`,
    "$this->get($any)",
  ),
  harmless: [breaking(WEB, "spare")],
  fatal: ["cart", "till", "shelf", "door", ""].map((word) => breaking(WEB, word)),
});

const MAILER = "app/Mailer.php";
const hiding = (name) => [MAILER, `public function ${name}`, `protected function ${name}`];

testEdits("The methods that Mockery is told of", {
  ...application(
    {
      [MAILER]: php(
        `namespace App; class Mailer { ${["send", "queue", "retry", "open", "spare"].map((name) => `public function ${name}() {}`).join(" ")} }`,
      ),
    },
    `$mailer = Mockery::mock(App\\Mailer::class);
    $mailer->shouldNotReceive('send', 'queue');
    $mailer->shouldReceive(['retry' => 'spare']);
    $mailer->allows('open')`,
    "$mailer = new App\\Mailer, $mailer->send(), $mailer->queue(), $mailer->retry(), $mailer->open(), $mailer->spare()",
  ),
  harmless: [hiding("spare")],
  fatal: [...["send", "queue", "retry", "open"].map(hiding), [MAILER, "class Mailer", "final class Mailer"]],
});

const REPORT = "app/Report.php";
const REPORTS = {
  [REPORT]: php(`namespace App; class Report extends \\Illuminate\\Routing\\Controller {
    use \\Illuminate\\Support\\Traits\\ForwardsCalls;
    function onBuild() { return 'build!'; }
    function forward() { return $this->forwardCallTo($this, 'onBuild', []); }
  }`),
  "app/Steps.php": php(
    "namespace App; class Steps extends \\Illuminate\\Pipeline\\Pipeline { protected $method = 'onBuild'; }",
  ),
};

for (const body of [
  "(fn ($given) => app()->call($given . '@onBuild'))(App\\Report::class)",
  "(fn ($kind) => app()->call(\"App\\\\{$kind}@onBuild\"))('Report')",
  "(fn ($step) => app()->call('App\\Report@on' . $step))('Build')",
  "(fn ($given, $step) => app()->call(\"$given@$step\"))(App\\Report::class, 'onBuild')",
  "(fn ($kind) => app(app()->getNamespace() . $kind))('Report')->onBuild()",
  "(new App\\Report)->forward()",
  "(new App\\Report)->callAction('onBuild', [])",
  "(new App\\Steps(app()))->through([App\\Report::class])->thenReturn()",
  "fake()->addProvider(new App\\Report); @fake()->onBuild",
]) {
  testEdits(body, {
    ...application(REPORTS, body, "(new App\\Report)->onBuild(), new App\\Steps"),
    harmless: [],
    fatal: [breaking(REPORT, "build")],
  });
}

testEdits("Classes that Laravel is given by the names of models", {
  ...application(
    {
      ...provider(`\\Gate::guessPolicyNamesUsing(fn ($model) => str_replace('App', 'App\\Rules', $model));
      \\Illuminate\\Database\\Eloquent\\Factories\\Factory::guessFactoryNamesUsing(fn ($model) => $model . 'Maker');`),
      [POST]: php(`namespace App; class Post extends \\Illuminate\\Database\\Eloquent\\Model {
        function getTable() { return 'table!'; }
      }`),
      "app/PostText.php": php(`namespace App; class PostText extends \\Illuminate\\Database\\Eloquent\\Model {
        use \\Illuminate\\Database\\Eloquent\\Factories\\HasFactory;
        function owner() { return $this->belongsTo(substr(static::class, 0, -4)); }
      }`),
      "app/PostTextMaker.php":
        php(`namespace App; class PostTextMaker extends \\Illuminate\\Database\\Eloquent\\Factories\\Factory {
        protected $model = PostText::class;
        function definition() { return ['title' => 'title!']; }
      }`),
      "app/Rules/PostText.php": php(
        "namespace App\\Rules; class PostText { function see($user = null) { return 'see!'; } }",
      ),
    },
    "$text = App\\PostText::factory()->make(); $text->owner(); Gate::allows('see', $text)",
    "new App\\Post, new App\\PostTextMaker, (new App\\Rules\\PostText)->see()",
  ),
  harmless: [],
  fatal: [
    breaking(POST, "table"),
    breaking("app/PostTextMaker.php", "title"),
    breaking("app/Rules/PostText.php", "see"),
  ],
});
