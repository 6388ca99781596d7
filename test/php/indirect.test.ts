/** Ways in which a Laravel test gets at code without naming it. Each leads to its own probe, which another test calls too. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { EMPTY_APP, failsInPhp, php } from "../support/laravel";
import { Repo } from "../support/repo";

const featureTest = (name, body, members = "") =>
  php(`class ${name}Test extends Illuminate\\Foundation\\Testing\\TestCase {
  ${members}
  public function test_it() { $this->withoutExceptionHandling(); ${body}; $this->assertTrue(true); }
}`);
const provider = (code) => ({
  "bootstrap/providers.php": php("return [App\\Provider::class];"),
  "app/Provider.php": php(`namespace App;
class Provider extends \\Illuminate\\Support\\ServiceProvider { function boot() { ${code} } }`),
});
const appClass = (name, text) => {
  const space = name.split("/").slice(0, -1);
  return { [`app/${name}.php`]: php(`namespace ${["App", ...space].join("\\")};\nuse App\\Probe;\n${text}`) };
};

/** The `probes` are static methods of `App\Probe`. `mentions` is what the other test also does. */
function testProbes(name, { probes, files, body, members = "", mentions = "" }) {
  const all = [...probes, "spare"];
  const breaking = (probe) => ["app/Probe.php", `return '${probe}'`, "throw new \\Error"];
  testEdits(name, {
    files: {
      ...EMPTY_APP,
      "routes/web.php": php(""),
      "routes/console.php": php(""),
      "app/Probe.php": php(
        `namespace App;\nclass Probe {\n${all.map((probe) => `static function ${probe}() { return '${probe}'; }\n`).join("")}}`,
      ),
      "tests/OtherTest.php": featureTest(
        "Other",
        `fn ($any) => [${all.map((probe) => `App\\Probe::${probe}()`)}, ${mentions}]`,
      ),
      "tests/ShopTest.php": featureTest("Shop", body, members),
      ...files,
    },
    bystander: "tests/ShopTest.php::test_it",
    fails: failsInPhp,
    harmless: [breaking("spare")],
    fatal: probes.map(breaking),
  });
}

const component = (name, probe) =>
  `class ${name} extends \\Illuminate\\View\\Component { function render() { return Probe::${probe}(); } }`;
testProbes("Blade's components", {
  probes: ["merged", "classed", "spaced", "prefixed"],
  files: {
    "resources/views/components/label.blade.php": "label",
    "resources/views/components/card.blade.php": `<x-label {{ $attributes->merge(['class' => 'a']) }} :text="App\\Probe::merged()" />
<x-label @class(['wide' => 2 > 1]) :text="App\\Probe::classed()" /> <x-admin::button /> <x-ui-badge />`,
    ...appClass("View/Components/Admin/Button", component("Button", "spaced")),
    ...appClass("Ui/Pill", component("Pill", "prefixed")),
    ...provider(
      "\\Blade::componentNamespace('App\\View\\Components\\Admin', 'admin'); \\Blade::component(Ui\\Pill::class, 'badge', 'ui');",
    ),
  },
  body: "Blade::render('<x-card />')",
  mentions: "new App\\View\\Components\\Admin\\Button, new App\\Ui\\Pill",
});

for (const tag of ["<x-dynamic-component :$component />", "<x-dynamic-component :component='$component' />"]) {
  testProbes(tag, {
    probes: ["chosen"],
    files: {
      "resources/views/page.blade.php": tag,
      "resources/views/components/label.blade.php": "{{ App\\Probe::chosen() }}",
    },
    body: "view('page', ['component' => 'label'])->render()",
    mentions: "view('components.label')",
  });
}

const ROUTES = ["rooted", "inherited", "kept", "either", "labelled"];
testProbes("Requests", {
  probes: ROUTES,
  files: {
    "routes/web.php": php(
      [...ROUTES, "spare"].map((name) => `Route::get('/${name}', fn () => App\\Probe::${name}());`).join("\n"),
    ),
  },
  members: "private $api; function ask($url) { return parent::json('GET', $url); }",
  body: `$this->get(url('/').'/rooted'); $this->ask('/inherited');
    $this->api = $this->withHeaders([]); $this->api->get('kept');
    (time() ? $this : $this->withHeaders([]))->get('either');
    app()->handle(Illuminate\\Http\\Request::create(method: 'GET', uri: '/labelled'))`,
});

const command = (name, body) =>
  appClass(
    `Console/Commands/${name}`,
    `class ${name} extends \\Illuminate\\Console\\Command { use \\App\\Steps; protected $signature = '${name.toLowerCase()}'; function handle() { ${body}; } }`,
  );
testProbes("Commands that call commands", {
  probes: ["closure", "shared", "handed", "seeded"],
  files: {
    "routes/console.php": php("Artisan::command('all', function () { $this->call('sync'); });"),
    ...appClass("Steps", "trait Steps { function step() { $this->call('pack'); } }"),
    ...appClass(
      "Ship",
      "class Ship { static function by(\\Illuminate\\Console\\Command $via) { $via->call('post'); } }",
    ),
    ...command("Sync", "Probe::closure(); $this->step()"),
    ...command("Pack", "Probe::shared(); \\App\\Ship::by($this)"),
    ...command("Post", "Probe::handed()"),
    ...command("Fill", "Probe::seeded()"),
    ...command("Idle", "Probe::spare()"),
    "composer.json": JSON.stringify({
      require: { "laravel/framework": "^12" },
      autoload: { "psr-4": { "App\\": "app/", "Database\\Seeders\\": "database/seeders/" } },
    }),
    "database/seeders/DatabaseSeeder.php": php(`namespace Database\\Seeders;
class DatabaseSeeder extends \\Illuminate\\Database\\Seeder { function run() { $this->command->call('fill'); } }`),
  },
  body: "Artisan::call('all'); $this->seed('DatabaseSeeder')",
  mentions: "new Database\\Seeders\\DatabaseSeeder",
});

testProbes("The container, events and plain classes", {
  probes: ["bound", "heard", "listed", "tried"],
  files: {
    "bootstrap/app.php": EMPTY_APP["bootstrap/app.php"].replace(
      "->withMiddleware",
      "->withEvents(discover: [__DIR__.'/../app/Handlers'])->withMiddleware",
    ),
    ...provider("$this->app->bind('gateway.card', fn () => Probe::bound());"),
    ...appClass("Paid", "class Paid {}"),
    ...appClass("Handlers/Thank", "class Thank { function handle(\\App\\Paid $paid) { Probe::heard(); } }"),
    ...appClass("Summary", "class Summary { function toArray() { return [Probe::listed()]; } }"),
    ...appClass("Tidy", "class Tidy { function handle() {} function tries() { return strlen(Probe::tried()); } }"),
  },
  body: `(fn ($kind) => app("gateway.$kind"))('card'); event(new App\\Paid);
    (new Illuminate\\Http\\Resources\\Json\\JsonResource(new App\\Summary))->resolve();
    Queue::connection('sync')->push(new App\\Tidy)`,
  mentions: "app('gateway.card'), new App\\Handlers\\Thank, $any->toArray(), $any->tries(), $any->handle()",
});

for (const body of [
  "App\\Post::with('lateNotes:id,title as name')->eagerLoadRelations([new App\\Post])",
  "(new App\\Post)->load(Str::camel('late-notes'))",
  "$name = Str::plural('lateNote'); (new App\\Post)->$name",
]) {
  testProbes(body, {
    probes: ["related"],
    files: appClass(
      "Post",
      `class Post extends \\Illuminate\\Database\\Eloquent\\Model {
  function lateNotes(): \\Illuminate\\Database\\Eloquent\\Relations\\HasMany { Probe::related(); return $this->hasMany(Post::class); }
}`,
    ),
    // There are no tables.
    body: `try { ${body}; } catch (Illuminate\\Database\\QueryException) {}`,
  });
}

const requiring = (...packages) => ({
  "composer.json": JSON.stringify({
    require: Object.fromEntries(["laravel/framework", ...packages].map((name) => [name, "*"])),
    autoload: { "psr-4": { "App\\": "app/" } },
  }),
});

testProbes("Livewire's components", {
  probes: ["formed", "spaced"],
  files: {
    ...requiring("livewire/livewire"),
    ...appClass("LoginForm", "class LoginForm extends \\Livewire\\Form { function check() { Probe::formed(); } }"),
    "resources/views/livewire/login.blade.php": `<?php
new class extends Livewire\\Component { public App\\LoginForm $form; function enter() { $this->form->check(); } }; ?>
<div></div>`,
    ...appClass(
      "Livewire/Admin/Row",
      "class Row extends \\Livewire\\Component { function render() { Probe::spaced(); return '<div></div>'; } }",
    ),
    ...provider("\\Livewire\\Livewire::addNamespace('admin', classNamespace: 'App\\Livewire\\Admin');"),
  },
  body: "Livewire\\Livewire::test('login')->call('enter'); Livewire\\Livewire::test('admin::row')",
  mentions: "new App\\Livewire\\Admin\\Row, new App\\LoginForm, $any->check()",
});

/** Model-labelled: Pest finds a namespace through Composer's own class loader. */
testEdits("Pest's rules for architecture", {
  files: {
    ...EMPTY_APP,
    ...requiring("pestphp/pest"),
    "routes/web.php": php(""),
    "routes/console.php": php(""),
    "tests/Pest.php": php(""),
    ...appClass(
      "Support/Base",
      "abstract class Base implements \\Stringable { function __toString() { return ''; } function __invoke() {} }",
    ),
    ...appClass("Jobs/Pay", "class Pay extends \\App\\Support\\Base {}"),
    "tests/RulesTest.php": php("arch('jobs')->expect('App\\Jobs')->toBeInvokable();"),
    "tests/PayTest.php": php("it('pays', fn () => expect(new App\\Jobs\\Pay)->toBeObject());"),
  },
  bystander: "tests/RulesTest.php::jobs",
  harmless: [],
  fatal: [["app/Support/Base.php", "__invoke", "run"]],
});

/** Model-labelled: the shared packages have no Inertia, Volt or laravel-data. */
const PAGES = {
  ...EMPTY_APP,
  ...requiring("inertiajs/inertia-laravel", "livewire/volt"),
  "routes/web.php": php("Route::get('/posts', fn () => Inertia\\Inertia::render('Posts'));"),
  "config/inertia.php": php("return ['testing' => ['page_paths' => [resource_path('js/pages')]]];"),
  "config/livewire.php": php("return ['view_path' => resource_path('views/livewire')];"),
  ...provider("\\Livewire\\Volt\\Volt::mount([resource_path('views/livewire')]);"),
  "resources/js/pages/Posts.tsx": "export default () => <p>posts</p>;",
  "resources/views/pages/home.blade.php": "@volt('clock') <div>time</div> @endvolt",
  "tests/ClockTest.php": featureTest("Clock", "Livewire\\Volt\\Volt::test('clock')"),
  "resources/views/livewire/counter.blade.php": "<div>count</div>",
  ...appClass("Song", "class Song extends \\Spatie\\LaravelData\\Data { public int $plays = 1; }"),
  ...appClass(
    "Album",
    "class Album extends \\Spatie\\LaravelData\\Data { /** @param Song[] $songs */ function __construct(public array $songs) {} }",
  ),
  "tests/PostsTest.php": featureTest("Posts", "$this->get('/posts')"),
  "tests/CounterTest.php": featureTest("Counter", "Livewire\\Volt\\Volt::test('counter')"),
  "tests/AlbumTest.php": featureTest("Album", "App\\Album::from([])"),
  "tests/SongTest.php": featureTest("Song", "new App\\Song"),
};

test.for([
  ["resources/js/pages/Posts.tsx", "posts", ["Posts"]],
  ["resources/views/pages/home.blade.php", "time", ["Clock"]],
  ["resources/views/livewire/counter.blade.php", "count", ["Counter"]],
  ["app/Song.php", "1", ["Album", "Song"]],
])("an edit to %s selects just its users", ([path, text, users]) => {
  expect(Repo.with(PAGES).edit(path, text, "2").selected()).toEqual(users.map((name) => `tests/${name}Test.php`));
});

const GROUPS = ["loaded", "injected", "listed", "applied"];
const SETTINGS = ["handed", "dug", "kept", "rooted", "many"];
const groupFiles = (folder, names) => names.map((name) => `${folder}/${name}.php`);
const KEYED = [...groupFiles("lang/en", GROUPS), ...groupFiles("config", SETTINGS)];
const UNREAD = ["lang/en/spare.php", "config/spare.php"];
const rewording = (path) => [path, "'old'", "'new'"];
const keyedApp = (body) => ({
  ...EMPTY_APP,
  "routes/web.php": php(""),
  "routes/console.php": php(""),
  ...Object.fromEntries([...KEYED, ...UNREAD].map((path) => [path, php("return ['text' => 'old'];")])),
  ...appClass(
    "Texts",
    `class Texts {
      function __construct(private \\Illuminate\\Translation\\FileLoader $source) {}
      function all() { return $this->source->load('en', 'injected'); }
      static function apply($read, $key) { return $read($key); }
      static function label($word, $key) { return ['text' => 'old']; }
    }`,
  ),
  "tests/OtherTest.php": featureTest(
    "Other",
    [...GROUPS, ...SETTINGS, "spare"].map((name) => `__('${name}.text'); config('${name}.text')`).join(";"),
  ),
  "tests/ShopTest.php": featureTest(
    "Shop",
    `$settings = config(); foreach ([${body}] as $each) $this->assertSame('old', $each['text'])`,
  ),
});

testEdits("Config and translations that are read in roundabout ways", {
  files: keyedApp(`Lang::getLoader()->load('en', 'loaded'), (new App\\Texts(app('translation.loader')))->all(),
    File::getRequire(app()->langPath('en/listed.php')), data_get(config(), 'dug'), $settings['kept'],
    Config::getFacadeRoot()['rooted'], Config::get(['many' => []])['many'], App\\Texts::label('config', 'none')`),
  bystander: "tests/ShopTest.php::test_it",
  fails: failsInPhp,
  harmless: UNREAD.map(rewording),
  fatal: KEYED.filter((path) => !/applied|handed/.test(path)).map(rewording),
});

testEdits("A helper that is handed to a function which calls it", {
  files: keyedApp("App\\Texts::apply('config', 'handed')"),
  bystander: "tests/ShopTest.php::test_it",
  fails: failsInPhp,
  harmless: [rewording("lang/en/applied.php")],
  fatal: [rewording("config/handed.php")],
});

const LAYERS = ["pushed", "appended", "broadcast", "tabled", "kept"];
const layerName = (name) => name[0].toUpperCase() + name.slice(1);
testProbes("Middleware that is named outside a route", {
  probes: LAYERS,
  files: {
    "bootstrap/app.php": EMPTY_APP["bootstrap/app.php"].replace(
      "withMiddleware()",
      `withMiddleware(function ($middleware) {
        $middleware->alias([${[...LAYERS, "spare"].map((name) => `'${name}' => App\\${layerName(name)}::class`)}]);
        $more = ['kept']; $middleware->web(append: $more);
      })`,
    ),
    ...Object.assign(
      {},
      ...[...LAYERS, "spare"].map((name) =>
        appClass(
          layerName(name),
          `class ${layerName(name)} { function handle($request, $next) { Probe::${name}(); return $next($request); } }`,
        ),
      ),
    ),
    ...appClass("Posts", "class Posts { function index() {} }"),
    ...provider(`app(\\Illuminate\\Contracts\\Http\\Kernel::class)->appendMiddlewareToGroup('web', 'appended');
      \\Route::pushMiddlewareToGroup('web', 'pushed'); \\Route::pushMiddlewareToGroup('api', 'spare');
      \\Broadcast::routes(['middleware' => ['broadcast']]);`),
    "routes/web.php": php(`Route::softDeletableResources(['posts' => App\\Posts::class], ['middleware' => 'tabled']);
Route::get('/spare', fn () => 1)->middleware('spare');`),
  },
  body: "$this->get('/posts'); $this->post('/broadcasting/auth')",
});

testEdits("Laravel's middleware, run by hand", {
  files: {
    ...EMPTY_APP,
    "bootstrap/app.php": EMPTY_APP["bootstrap/app.php"].replace(
      "withMiddleware()",
      "withMiddleware(function ($middleware) { $middleware->validateCsrfTokens(except: ['hooks']); $middleware->alias(['a' => 'b']); })",
    ),
    "routes/web.php": php(""),
    "routes/console.php": php(""),
    "tests/ShopTest.php": featureTest(
      "Shop",
      `app(Illuminate\\Contracts\\Http\\Kernel::class);
      $this->assertSame(['hooks'], app(Illuminate\\Foundation\\Http\\Middleware\\ValidateCsrfToken::class)->getExcludedPaths())`,
    ),
  },
  bystander: "tests/ShopTest.php::test_it",
  fails: failsInPhp,
  harmless: [["bootstrap/app.php", "'b'", "'c'"]],
  fatal: [["bootstrap/app.php", "'hooks'", "'calls'"]],
});

const HANDLING = {
  "composer.json": EMPTY_APP["composer.json"].replace('"require":{', '"require":{"livewire/livewire":"^4",'),
  "bootstrap/app.php": EMPTY_APP["bootstrap/app.php"].replace(
    "withExceptions()",
    `withExceptions(function ($exceptions) {
      $exceptions->report(function (App\\Late $late) { App\\Probe::reported(); })->stop();
      $exceptions->render(fn (App\\Lost $lost) => App\\Probe::spare());
      $exceptions->render(function (Throwable $any) { App\\Probe::rendered(); });
    })`,
  ),
  ...appClass("Late", "class Late extends \\Exception {}"),
  ...appClass("Later", "class Later extends Late {}"),
  ...appClass("Lost", "class Lost extends \\Exception {}"),
  ...appClass("Livewire/Shut", "class Shut extends \\Livewire\\Component { function mount() { abort(403); } }"),
  "resources/views/errors/403.blade.php": "{{ App\\Probe::shown() }}",
  "routes/web.php": php("Route::get('/shut', fn () => abort(403));"),
};
for (const [name, body] of Object.entries({
  "a request": "$this->get('/shut')->assertForbidden()",
  "a component": "Livewire\\Livewire::test('shut')",
  "a component in a variable": "$as = Livewire\\Livewire::withQueryParams([]); $as->test('shut')",
  "the handler in a closure": `(fn () => app(Illuminate\\Contracts\\Debug\\ExceptionHandler::class))()
    ->render(request(), new Illuminate\\Auth\\Access\\AuthorizationException)`,
  "the handler": `app(Illuminate\\Contracts\\Debug\\ExceptionHandler::class)
    ->render(request(), new Illuminate\\Auth\\Access\\AuthorizationException)`,
})) {
  testProbes(`An exception that ${name} renders`, {
    probes: ["reported", "rendered", "shown"],
    files: HANDLING,
    body: `$this->withExceptionHandling(); config(['app.debug' => true]); report(new App\\Later); ${body}->getStatusCode()`,
    mentions: "view('errors.403')",
  });
}

testEdits("Exception callbacks, for a test that renders none", {
  files: {
    ...EMPTY_APP,
    ...HANDLING,
    "routes/console.php": php(""),
    "tests/OtherTest.php": featureTest("Other", "$this->get('/shut'); fn () => [new App\\Later, new App\\Lost]"),
    "tests/ShopTest.php": featureTest("Shop", "$this->withExceptionHandling(); report(new Exception)"),
  },
  bystander: "tests/ShopTest.php::test_it",
  harmless: ["reported", "rendered"].map((name) => ["bootstrap/app.php", `App\\Probe::${name}()`, "throw new Error"]),
  fatal: [
    ["bootstrap/app.php", "App\\Late $late", "Exception $late"],
    ["bootstrap/app.php", "->stop()", "->halt()"],
  ],
});

const singleFile = (probe) => `<?php new class extends Livewire\\Component {}; ?>\n<p>{{ App\\Probe::${probe}() }}</p>`;
const PUBLISHED = {
  "composer.json": HANDLING["composer.json"],
  "config/livewire.php": php(`return [
    'component_locations' => [resource_path('views/components'), resource_path('views/livewire')],
    'component_namespaces' => ['layouts' => resource_path('views/layouts')],
    'component_layout' => 'layouts::shell',
  ];`),
  "routes/web.php": php("Route::livewire('/cart', 'cart');"),
  "resources/views/components/cart.blade.php": singleFile("mounted"),
  "resources/views/components/note.blade.php": "{{ App\\Probe::viewed() }}",
  "resources/views/components/idle.blade.php": "{{ App\\Probe::spare() }}",
  "resources/views/livewire/badge.blade.php": "{{ App\\Probe::tagged() }}",
  "resources/views/layouts/shell.blade.php": "{{ App\\Probe::framed() }} {{ $slot }}",
};
const SEEN_ELSEWHERE = ["components.cart", "components.note", "components.idle", "livewire.badge", "layouts.shell"];
for (const [name, probes, body] of [
  ["by name", ["viewed", "tagged"], "view('note')->render(); Blade::render('<x-badge />')"],
  ["as a page", ["mounted", "framed"], "$this->get('/cart')"],
  ["by a computed name", ["mounted"], "Livewire\\Livewire::test(strrev('trac'))"],
]) {
  testProbes(`Livewire's published folders, ${name}`, {
    probes,
    files: PUBLISHED,
    body,
    mentions: SEEN_ELSEWHERE.map((each) => `view('${each}')`).join(),
  });
}

testProbes("Views and commands that are named in passing", {
  probes: ["mailed", "described"],
  files: {
    "resources/views/note.blade.php": "{{ App\\Probe::mailed() }}",
    ...appClass(
      "Console/Commands/Sync",
      "class Sync extends \\Illuminate\\Console\\Command { protected $signature = 'sync'; function getHelp(): string { return Probe::described(); } }",
    ),
  },
  body: `Mail::mailer('array')->plain('note', [], fn ($mail) => $mail->to('a@example.com'));
    Artisan::call('help', ['command_name' => 'sync'])`,
  mentions: "view('note'), (new App\\Console\\Commands\\Sync)->getHelp()",
});

for (const [name, body] of Object.entries({
  "an error page":
    "$this->withExceptionHandling(); config(['app.debug' => true]); $this->get('/none')->assertNotFound()",
  "a paginator": "(string) (new Illuminate\\Pagination\\LengthAwarePaginator([1], 9, 1))->links()",
  "a notification": "(new Illuminate\\Notifications\\Messages\\MailMessage)->render()",
})) {
  testProbes(`A composer of every view, for ${name}`, {
    probes: ["composed"],
    files: provider(
      "\\View::composer('*', fn () => Probe::composed()); \\View::composer('home', fn () => Probe::spare());",
    ),
    body,
  });
}
