/** How a page gets at a back end's route. Model-labelled: no browser is run. */
import { describe, expect, test } from "vitest";
import { json } from "../javascript/projects";
import { EMPTY_APP, php } from "../support/laravel";
import { Repo } from "../support/repo";

const suite = (command, steps = "") => ({
  "package.json": json({ devDependencies: { "@playwright/test": "1", vite: "7" } }),
  "playwright.config.js": `export default { testDir: "e2e", webServer: { command: "${command}" } };`,
  "e2e/site.spec.js": `import { test } from "@playwright/test";
import { execSync } from "node:child_process";
test("visits", async ({ page }) => { ${steps} await page.goto("/"); await page.click("a"); });`,
});
const front = (name, code) => ({
  "index.html": '<script type="module" src="/src/main.js"></script>',
  "src/main.js": `import Page from "./${name}";\nshow(Page);`,
  [`src/${name}`]: code,
});

function isVisited(files, changed, from = "41", to = "42") {
  const { verdict, tests } = Repo.with(files).edit(changed, from, to).select();
  expect(verdict).toBe("selected");
  return tests.some(({ file }) => file === "e2e/site.spec.js");
}

describe("FastAPI", () => {
  const api = {
    ...suite("vite"),
    "api.py": `from fastapi import FastAPI
app = FastAPI()
@app.api_route("/api/v1/report", methods=["GET", "POST"])
def report(): return 41
@app.get("/api/v1/stock")
def stock(): return 7
`,
    "test_api.py": "import api\ndef test_it(): api.report(), api.stock()\n",
  };

  test.for([
    ["Page.vue", '<template><a href="/api/v1/report" /></template>'],
    ["Page.vue", '<template><form action="/api/v1/report" method="post" /></template>'],
    ["Page.vue", '<template><img :src="`/api/v1/report?at=$' + '{now}`" /></template>'],
    ["Page.vue", `<template><b @click="$http.post('/api/v1/report')" /></template>`],
    ["Page.svelte", '{#await fetch("/api/v1/report")}{/await}'],
    ["Page.astro", '<a href="/api/v1/report" />'],
    ["page.js", 'export default () => fetch("/api/report");'],
    [
      "page.js",
      'import { connect } from "sockets";\nexport default () => connect({ url: "ws://localhost/api/v1/report" });',
    ],
    ["page.js", 'export default { ajax: "/api/v1/report" };'],
    ["page.js", 'const image = new Image();\nimage.src = "/api/v1/report";\nexport default image;'],
  ])("%s with %s reaches just that route", ([name, code]) => {
    const files = { ...api, ...front(name, code) };
    expect(isVisited(files, "api.py")).toBe(true);
    expect(isVisited(files, "api.py", "7", "8")).toBe(false);
  });

  test.for([
    front("Page.vue", '<template><a :href="next" /></template>'),
    front("Page.svelte", "<a href={next}>Next</a>"),
    front("page.js", 'export { getReport as default } from "./client";'),
    front("page.js", 'export { Admin as default } from "react-admin";'),
    { "index.html": `<b x-init="fetch(next)"></b>` },
    {
      ...front(
        "page.js",
        'import { Component } from "@angular/core";\nexport default Component({ templateUrl: "./e2e/page.html" });',
      ),
      "src/e2e/page.html": '<a [href]="next"></a>',
    },
  ])("%j may reach any route", (files) => {
    expect(isVisited({ ...api, ...files }, "api.py")).toBe(true);
  });
});

describe("Django", () => {
  const site = {
    "manage.py": 'import django, os\nos.environ["DJANGO_SETTINGS_MODULE"] = "settings"\n',
    "settings.py": 'ROOT_URLCONF = "urls"\n',
    "urls.py":
      'from django.urls import path\nimport views\nurlpatterns = [path("", views.home), path("report/", views.report)]\n',
    "views.py":
      'from django.shortcuts import render\ndef home(request): return render(request, "home.html")\ndef report(request): return 41\n',
    "index.html": "",
    "static/shop/cart.js": 'fetch("/report/");',
    "shop/management/commands/fill.py": "class Command:\n    def handle(self): return 41\n",
  };

  test.for([
    [`<script src="{% static 'shop/cart.js' %}"></script>`, true],
    ["<p>Home</p>", false],
  ] as const)("a template with %s", ([markup, reaches]) => {
    expect(
      isVisited({ ...site, ...suite("python manage.py runserver"), "templates/home.html": markup }, "views.py"),
    ).toBe(reaches);
  });

  test.for([
    ["python manage.py fill && python manage.py runserver", true],
    ["python manage.py runserver", false],
  ] as const)("a server that starts with %s", ([command, reaches]) => {
    expect(isVisited({ ...site, ...suite(command) }, "shop/management/commands/fill.py")).toBe(reaches);
  });
});

describe("Laravel", () => {
  const CONTROLLER = "app/Http/Controllers/CartController.php";
  const site = {
    ...EMPTY_APP,
    ...suite("php artisan serve"),
    "composer.json": json({
      require: { "laravel/framework": "^12", "laravel/wayfinder": "*" },
      autoload: { "psr-4": { "App\\": "app/" } },
    }),
    "routes/web.php": php(
      "Route::post('/cart', [App\\Http\\Controllers\\CartController::class, 'store'])->name('cart.store');",
    ),
    [CONTROLLER]: php("namespace App\\Http\\Controllers; class CartController { function store() { return 41; } }"),
    "database/seeders/DatabaseSeeder.php": php(
      "class DatabaseSeeder extends Illuminate\\Database\\Seeder { function run() { return 41; } }",
    ),
    "routes/console.php": php(""),
    "app/Console/Commands/Fill.php": php(
      "namespace App\\Console\\Commands; class Fill extends \\Illuminate\\Console\\Command { protected $signature = 'fill'; function handle() { return 41; } }",
    ),
    "tests/OtherTest.php": php(
      "class OtherTest extends PHPUnit\\Framework\\TestCase { function test_it() { (new DatabaseSeeder)->run(); } }",
    ),
  };

  test.for([
    [`<template><form @submit="form.post(route('cart.store'))" /></template>`, true],
    ['<script setup>\nconst save = () => router.visit("/cart", { method: "post" });\n</script>', true],
    ['<script setup>\nimport { store } from "@/routes/cart";\n</script>', true],
    ['<script setup>\nimport { store } from "@/actions/App/Http/Controllers/CartController";\n</script>', true],
    ["<template><b /></template>", false],
  ] as const)("a page with %s", ([code, reaches]) => {
    expect(isVisited({ ...site, ...front("Page.vue", code) }, CONTROLLER)).toBe(reaches);
  });

  test.for([
    [
      suite("php artisan serve", 'execSync("php artisan migrate:fresh --seed");'),
      "database/seeders/DatabaseSeeder.php",
    ],
    [suite("php artisan fill && php artisan serve"), "app/Console/Commands/Fill.php"],
  ] as const)("a command prepares the data: %#", ([files, changed]) => {
    expect(isVisited({ ...site, ...files }, changed)).toBe(true);
    expect(isVisited(site, changed)).toBe(false);
  });
});
