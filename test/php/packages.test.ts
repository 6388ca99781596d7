/** What well-known packages use by name. Model-labelled: the packages are not installed. */
import { expect, test } from "vitest";
import { EMPTY_APP, php } from "../support/laravel";
import { Repo } from "../support/repo";

const featureTest = (name, body) =>
  php(`class ${name}Test extends Illuminate\\Foundation\\Testing\\TestCase { function test_it() { ${body}; } }`);
const POST = "app/Post.php";
const post = (member) => ({
  [POST]: php(`namespace App; class Post extends \\Illuminate\\Database\\Eloquent\\Model { ${member} }`),
});

test.for([
  [
    "a scope in snake case",
    post("function scopeStartsBefore($query) { return 41; }"),
    "QueryBuilder::for(App\\Post::class)->allowedFilters(AllowedFilter::scope('starts_before'))",
    "App\\Post::startsBefore()",
  ],
  [
    "the count of a relation",
    post("function notes(): \\Illuminate\\Database\\Eloquent\\Relations\\HasMany { return 41; }"),
    "QueryBuilder::for(App\\Post::class)->allowedIncludes('notesCount')",
    "(new App\\Post)->notes()",
  ],
  [
    "a config file with a hyphen",
    { "config/media-library.php": php("return ['most' => 41];") },
    "upload()",
    "config('media-library.most')",
  ],
  [
    "middleware in a Folio page",
    {
      "app/Gate.php": php("namespace App; class Gate { function handle() { return 41; } }"),
      "bootstrap/app.php": EMPTY_APP["bootstrap/app.php"].replace(
        "withMiddleware()",
        "withMiddleware(function ($middleware) { $middleware->alias(['gate' => App\\Gate::class]); })",
      ),
      "resources/views/about.blade.php": "<?php use function Laravel\\Folio\\middleware; middleware(['gate']); ?>",
    },
    "view('about')",
    "(new App\\Gate)->handle()",
  ],
  [
    "a migration among the tests",
    {
      ...post("static function fill() { return 41; }"),
      "tests/db/2020_posts.php": php("return new class { function up() { App\\Post::fill(); } };"),
    },
    "$this->loadMigrationsFrom(__DIR__ . '/db')",
    "App\\Post::fill()",
  ],
] as const)("%s", ([, files, use, otherUse]) => {
  const repo = Repo.with({
    ...EMPTY_APP,
    "composer.json": EMPTY_APP["composer.json"].replace('"^12"', '"^12","spatie/laravel-medialibrary":"^11"'),
    "tests/ShopTest.php": featureTest("Shop", use),
    "tests/OtherTest.php": featureTest("Other", otherUse),
    ...files,
  });
  expect(repo.edit(Object.keys(files)[0], "41", "42").selected()).toEqual([
    "tests/OtherTest.php",
    "tests/ShopTest.php",
  ]);
});
