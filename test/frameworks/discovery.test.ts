/** Model-labelled: each case follows its library's documentation, and none of the libraries is run. */
import { describe, expect, test } from "vitest";
import { json } from "../javascript/projects";
import { Repo } from "../support/repo";

/** The changed function has a test of its own, so nothing falls back on a full run. */
function selectedAfter(files, changed) {
  return Repo.with(files).edit(changed, "1", "2").selected();
}

describe("Python", () => {
  const USER = "from shop.rate import rate\n";
  const common = {
    "shop/__init__.py": "",
    "shop/rate.py": "def rate(): return 1\n",
    "tests/test_other.py": "import shop\ndef test_other(): pass\n",
    "tests/test_unit.py": `${USER}def test_unit(): rate()\n`,
  };
  const target = (head, body) => ({ "tests/test_target.py": `${head}\ndef test_target(): ${body}\n` });
  const plugin = (group) => ({
    "pyproject.toml": `[project.entry-points."${group}"]\nshop = "shop.plugin:Plugin"\n`,
    "shop/plugin.py": `${USER}class Plugin:\n    def connect(self): rate()\n`,
    "tests/test_unit.py": "from shop.plugin import Plugin\ndef test_unit(): Plugin().connect()\n",
  });
  const readsVariable = target("import os, loader", 'loader.load(os.environ["RATE"])');

  test.for([
    [
      "Pyramid's scan",
      {
        "shop/web.py":
          "from pyramid.config import Configurator\ndef main():\n    config = Configurator()\n    config.scan()\n",
        "shop/views.py": `from pyramid.view import view_config\n${USER}@view_config()\ndef home(request): rate()\n`,
        "tests/test_unit.py": "from shop.views import home\ndef test_unit(): home(None)\n",
        ...target("from shop.web import main", "main()"),
      },
    ],
    [
      "Airflow's folder of workflows",
      { "dags/daily.py": `${USER}rate()\n`, ...target("from airflow.models import DagBag", "DagBag()") },
    ],
    [
      "a plugin that nothing imports",
      {
        "plugins/prices.py": `from chat import Plugin\n${USER}class Prices(Plugin):\n    def answer(self): rate()\n`,
        ...target("import chat", "chat.start()"),
      },
    ],
    [
      "Cython that imports more Cython",
      {
        "shop/fast.pyx": "from .inner cimport total\n",
        "shop/inner.pyx": "from . import (\n    other,\n    rate,\n)\n",
        ...target("from shop import fast", "fast.total()"),
      },
    ],
    [
      "a notebook",
      {
        "notes/tour.ipynb": json({ cells: [{ source: [USER, "rate()"] }] }),
        ...target("import papermill", 'papermill.execute_notebook("notes/tour.ipynb")'),
      },
    ],
    [
      "the examples of a README",
      {
        "README.md": "```python\r\nimport os, shop.rate as r\r\n```\r\n",
        ...target("import docs", 'docs.check("README.md")'),
      },
    ],
    [
      "an entry point, for a test that imports its host",
      { ...plugin("sqlalchemy.dialects"), ...target("import sqlalchemy", 'sqlalchemy.create_engine("shop://")') },
    ],
    [
      "an entry point, for a test that starts its host",
      { ...plugin("flake8.extension"), ...target("import subprocess", 'subprocess.run(["flake8"])') },
    ],
    [
      "an entry point of the project's own group",
      { ...plugin("shop.rates"), ...target("import stevedore", 'stevedore.load("shop.rates")') },
    ],
    ["a test that Sphinx runs", target("import pytest\n@pytest.mark.sphinx('html')", "pass")],
    [
      "an extension by the name of its package",
      {
        "prices.py": `${USER}def setup(): rate()\n`,
        ...target("import markdown", 'markdown.markdown("", extensions=["prices"])'),
      },
    ],
    [
      "an image that a test builds",
      target("import subprocess", 'subprocess.run(["docker", "compose", "up", "--build"])'),
    ],
    [
      "a module that Fire reads",
      {
        "shop/cli.py": `import fire\n${USER}def price(): rate()\ndef main(): fire.Fire()\n`,
        ...target("from shop.cli import main", "main()"),
      },
    ],
    [
      "an object that hands itself over",
      {
        "shop/order.py": `import states\n${USER}class Order:\n    def __init__(self): states.Machine(model=self)\n    def paid(self): rate()\n`,
        "tests/test_unit.py": "from shop.order import Order\ndef test_unit(): Order().paid()\n",
        ...target("from shop.order import Order", "Order()"),
      },
    ],
    [
      "a model that a string relates to another",
      {
        "shop/models.py": `from tortoise import Model, fields\n${USER}class Price(Model):\n    async def save(self): rate()\nclass Book(Model):\n    price = fields.ForeignKeyField("models.Price")\n`,
        ...target("from shop.models import Book", "Book.first().price.save()"),
      },
    ],
    ["a variable in .env", { ".env": 'export RATE="shop.rate.rate"\r\n', ...readsVariable }],
    ["a variable in pytest's config", { "pytest.ini": "[pytest]\nenv =\n  D:RATE=shop.rate:rate\n", ...readsVariable }],
  ])("%s", ([, files]) => {
    expect(selectedAfter({ ...common, ...files }, "shop/rate.py")).toEqual([
      "tests/test_target.py",
      "tests/test_unit.py",
    ]);
  });

  test.for([
    ["a variable", { ".env": "RATE=shop.plugin.Plugin\n", ...readsVariable }],
    ["an entry point", target("import fsspec", "pass")],
  ])("a module that only %s names stays unmapped", ([, files]) => {
    const { "tests/test_unit.py": _, ...declared } = plugin("fsspec.specs");
    const repo = Repo.with({ ...common, ...declared, ...files }).edit("shop/plugin.py", "rate()", "pass");
    expect(repo.select().reasons).toMatchObject([{ code: "unmapped_file" }]);
  });

  test("an example or a script is no plugin, and an unused plugin is still unmapped", () => {
    const plugin = `from chat import Plugin\n${USER}class Prices(Plugin):\n    def answer(self): rate()\n`;
    const files = {
      ...common,
      ...target("import chat", "chat.start()"),
      "examples/prices.py": plugin,
      "start.py": `${plugin}if __name__ == "__main__": Prices()\n`,
      "plugins/other.py": "from chat import Plugin\nclass Other(Plugin):\n    size = 1\n",
    };
    expect(selectedAfter(files, "shop/rate.py")).toEqual(["tests/test_unit.py"]);
    expect(Repo.with(files).edit("plugins/other.py", "1", "2").select().verdict).toBe("run_all");
  });
});

describe("JavaScript", () => {
  const spec = (head, body) => `import { test } from "vitest";\n${head}\ntest("works", () => { ${body} });\n`;
  const common = {
    "package.json": json({ scripts: { test: "vitest" } }),
    "src/rate.js": "export const rate = () => 1;",
    "src/main.js": 'import { rate } from "./rate.js";\nrate();',
    "index.html": '<script type="module" src="src/main.js"></script>',
    "other.test.js": spec('import { defineConfig } from "vite";', "defineConfig({})"),
    "unit.test.js": spec('import { rate } from "./src/rate.js";', "rate()"),
  };

  test.for([
    ['import { setup } from "@nuxt/test-utils/e2e";', "setup()"],
    ['import { SELF } from "cloudflare:test";', "SELF.scheduled()"],
    ['import { build } from "vite";', "build()"],
    ...["yeoman-test", "hardhat", "@loopback/testlab", "electron-playwright-helpers", "serverless"].map((host) => [
      `import host from "${host}";`,
      "host.run()",
    ]),
    ['import { JSDOM } from "jsdom";', 'JSDOM.fromFile("index.html", { runScripts: "dangerously" })'],
    ['import page from "./index.html";', "Bun.serve({ routes: { '/': page } })"],
  ])("%s", ([head, body]) => {
    const files = { ...common, "target.test.js": spec(head, body) };
    expect(selectedAfter(files, "src/rate.js")).toEqual(["target.test.js", "unit.test.js"]);
  });

  test.for([
    [
      "a script of the package",
      'execSync("npm run build")',
      { scripts: { test: "vitest", build: "node src/main.js" } },
    ],
    ["the tool that the package is a plugin for", "new ESLint().lintText('')", { name: "eslint-plugin-shop" }],
    ["a class in a file that is named", 'start({ reporter: "./src/reporter.js" })', {}],
  ])("%s", ([, body, manifest]) => {
    const head = 'import { execSync } from "node:child_process";\nimport { ESLint } from "eslint";';
    const files = {
      ...common,
      "package.json": json({ scripts: { test: "vitest" }, ...manifest }),
      "src/reporter.js": 'import { rate } from "./rate.js";\nexport default class { onEnd() { rate(); } }',
      "unit.test.js": spec('import Reporter from "./src/reporter.js";', "new Reporter().onEnd()"),
      "other.test.js": spec('import { RuleTester } from "eslint";', "new RuleTester().run()"),
      "target.test.js": spec(head, body),
    };
    expect(selectedAfter(files, "src/rate.js")).toEqual(["target.test.js", "unit.test.js"]);
  });

  test.for([
    ["db/migrations", ["other.test.js", "unit.test.js"]],
    ["test/fixtures/migrations", ["unit.test.js"]],
  ])("what a file in %s uses", ([folder, selected]) => {
    const up = "../".repeat(folder.split("/").length);
    const files = {
      ...common,
      "package.json": json({ scripts: { test: "vitest" }, dependencies: { knex: "3" } }),
      [`${folder}/first.js`]: `import { rate } from "${up}src/rate.js";\nexport const up = () => rate();`,
    };
    expect(selectedAfter(files, "src/rate.js")).toEqual(selected);
  });

  test.for([
    ["config", "config/default.json"],
    ["@prisma/client", "prisma/schema.prisma"],
    ["@prisma/client", "prisma/migrations/first/migration.sql"],
    ["i18next-http-backend", "public/locales/en/common.json"],
  ])("%s reads %s", ([library, path]) => {
    const files = {
      ...common,
      [path]: "1",
      "unit.test.js": spec("", `"${path}".length`),
      "target.test.js": spec(`import library from "${library}";`, "library.get()"),
    };
    expect(selectedAfter(files, path)).toEqual(["target.test.js", "unit.test.js"]);
  });

  test.for([
    ["@graphql-tools/load-files", "load.loadFilesSync(__dirname)", "tool/prices.js"],
    ["require-directory", "load(module)", "tool/prices.js"],
    ["yargs", 'load().commandDir("commands")', "tool/commands/prices.js"],
    ["yargs", 'load.commandDir("commands")', "tool/commands/prices.js"],
    ["commander", 'load.program.command("prices", "Shows them")', "tool/shop-prices.js"],
  ])("%s loads by itself", ([library, call, path]) => {
    const up = "../".repeat(path.split("/").length - 1);
    const files = {
      ...common,
      "tool/shop.js": `const load = require("${library}");\nmodule.exports = ${call};`,
      [path]: `exports.handler = () => require("${up}src/rate.js").rate();`,
      "target.test.js": spec('import shop from "./tool/shop.js";', "shop.parse()"),
    };
    expect(selectedAfter(files, "src/rate.js")).toEqual(["target.test.js", "unit.test.js"]);
  });

  test.for([
    ['{ dir: path.join(process.cwd(), "src/jobs") }', true],
    ['{ jobs: "./src/jobs" }', true],
    ['{ queue: { directory: "jobs" } }', true],
    ['{ root: "./src" }', false],
    ['{ url: base + "/src/jobs" }', false],
  ] as const)("a library that is given %s loads a module with a test of its own: %s", ([options, loads]) => {
    const files = {
      "package.json": common["package.json"],
      "src/jobs/daily.js": "export default () => 1;",
      "src/app.js": `import path from "node:path";\nimport { serve } from "served";\nexport const start = (base) => serve(${options});`,
      "unit.test.js": spec('import daily from "./src/jobs/daily.js";', "daily()"),
      "target.test.js": spec('import { start } from "./src/app.js";', "start()"),
    };
    expect(selectedAfter(files, "src/jobs/daily.js").includes("target.test.js")).toBe(loads);
  });

  test("a seed is run for every test, though one imports it", () => {
    const files = {
      ...common,
      "package.json": json({ scripts: { test: "vitest" }, dependencies: { knex: "3" } }),
      "seeds/users.js": "export const users = () => [1];",
      "unit.test.js": spec('import { users } from "./seeds/users.js";', "users()"),
    };
    expect(selectedAfter(files, "seeds/users.js")).toEqual(["other.test.js", "unit.test.js"]);
  });

  describe("a module that nothing imports", () => {
    const RATE = 'import { rate } from "../src/rate.js";\n';
    const served = (handler, path = "handlers/prices.ts", options = "") => ({
      ...common,
      [path]: RATE + handler,
      "target.test.js": spec('import { start } from "@served/testing";', `start(${options})`),
    });
    const DEFINED = 'import { define } from "@served/core";\nexport default define(() => rate());';

    test.for([
      DEFINED,
      'import { Base } from "@served/core";\nexport default class extends Base { show() { rate(); } }',
      'import type { Request } from "@served/core";\nexport const GET = (request: Request) => rate();',
    ])("is found by the library that it builds on: %j", (handler) => {
      expect(selectedAfter(served(handler), "src/rate.js")).toEqual(["target.test.js", "unit.test.js"]);
    });

    test("is found in a folder that a library is told of", () => {
      const files = served("export default () => rate();", undefined, '{ routesDir: "handlers" }');
      expect(selectedAfter(files, "src/rate.js")).toEqual(["target.test.js", "unit.test.js"]);
    });

    test.for([
      ["an example", served(DEFINED, "examples/prices.ts")],
      [
        "an entry file with the library's types",
        served('import type { Options } from "@served/core";\nexport const make = (options: Options) => rate();'),
      ],
      ["built on another library", served(DEFINED.replace("@served", "@other"))],
      ["imported after all", { ...served(DEFINED), "all.js": 'import "./handlers/prices.ts";' }],
    ])("is not when it is %s", ([, files]) => {
      expect(selectedAfter(files, "src/rate.js")).toEqual(["unit.test.js"]);
    });

    test("stays unmapped", () => {
      const repo = Repo.with(served(DEFINED)).edit("handlers/prices.ts", "rate());", "0);");
      expect(repo.select().reasons).toMatchObject([{ code: "unmapped_file" }]);
    });
  });

  test.for(["styles/_colors.scss", "styles/colors/_index.scss"])("Sass finds %s by a shorter name", (path) => {
    const files = {
      ...common,
      [path]: "$gap: 1;",
      "styles/button.scss": '@use "colors";',
      "unit.test.js": spec("", `"${path}".length`),
      "target.test.js": spec('import "./styles/button.scss";', ""),
    };
    expect(selectedAfter(files, path)).toEqual(["target.test.js", "unit.test.js"]);
  });

  test("another package of the workspace, by its name in a string", () => {
    const files = {
      ...common,
      "package.json": json({ name: "@shop/app", scripts: { test: "vitest" }, workspaces: ["src"] }),
      "src/package.json": json({ name: "@shop/logs", main: "main.js" }),
      "other.test.js": spec("", '"@shop/app".length'),
      "target.test.js": spec('import pino from "pino";', 'pino({ transport: { target: "@shop/logs" } })'),
    };
    expect(selectedAfter(files, "src/rate.js")).toEqual(["target.test.js", "unit.test.js"]);
  });

  test("data that the config names counts for every test", () => {
    const repo = Repo.with({
      ...common,
      "vitest.config.js": 'export default { test: { pools: { settings: "./pool.toml" }, exclude: ["notes.txt"] } };',
      "other.test.js": spec("", '["pool.toml", "notes.txt"]'),
      "pool.toml": "size = 1",
      "notes.txt": "1",
    });
    expect(repo.edit("notes.txt", "1", "2").selected()).toEqual(["other.test.js"]);
    expect(repo.edit("pool.toml", "1", "2").select().reasons).toMatchObject([{ code: "config_changed" }]);
  });
});

describe("PHP", () => {
  const testCase = (name, body) => ({
    [`tests/${name}Test.php`]: `<?php class ${name}Test extends PHPUnit\\Framework\\TestCase { function testIt() { ${body} } }`,
  });
  const suites = '<testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>';
  const common = {
    "phpunit.xml": `<phpunit><php><env name="RATE" value="App\\Rate"/></php>${suites}</phpunit>`,
    "src/Rate.php": "<?php namespace App; class Rate { function value() { return 1; } }",
    ...testCase("Other", "new App\\Rate;"),
    ...testCase("Unit", "(new App\\Rate)->value();"),
  };

  test.for([
    "(new Twig\\Environment($this->loader))->render('page', ['rate' => new App\\Rate]);",
    "$this->app->get('/', App\\Rate::class . ':value');",
    "$this->container->get(getenv('RATE'))->value();",
  ])("%s", (body) => {
    expect(selectedAfter({ ...common, ...testCase("Target", body) }, "src/Rate.php")).toEqual([
      "tests/TargetTest.php",
      "tests/UnitTest.php",
    ]);
  });
});

describe("Laravel's packages", () => {
  const feature = (name, body) =>
    `<?php class ${name}Test extends Illuminate\\Foundation\\Testing\\TestCase { function testIt() { ${body} } }`;
  const resolver = {
    "app/Queries/Price.php":
      "<?php namespace App\\Queries; class Price { function __invoke() { return \\App\\Rate::value(); } }",
  };

  test.for([
    ["nuwave/lighthouse", "$this->postJson('/graphql');", resolver],
    ["nuwave/lighthouse", "$this->graphQL('{ price }');", resolver],
    [
      "laravel/pennant",
      "Laravel\\Pennant\\Feature::active(App\\Features\\Sale::class);",
      {
        "app/Features/Sale.php":
          "<?php namespace App\\Features; class Sale { function resolve() { return \\App\\Rate::value(); } }",
        "tests/UnitTest.php": feature("Unit", "(new App\\Features\\Sale)->resolve();"),
      },
    ],
    ["laravel/folio", "$this->get('/price');", { "resources/views/pages/price.blade.php": "{{ App\\Rate::value() }}" }],
  ])("%s: %s", ([name, body, files]) => {
    const app = {
      "composer.json": json({
        require: { "laravel/framework": "^12", [name]: "*" },
        "require-dev": { "phpunit/phpunit": "*" },
      }),
      "bootstrap/app.php":
        "<?php return Illuminate\\Foundation\\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();",
      "routes/web.php": "<?php Route::get('/other', fn () => 'other');",
      "app/Rate.php": "<?php namespace App; class Rate { static function value() { return 1; } }",
      "tests/OtherTest.php": feature("Other", "$this->get('/other');"),
      "tests/TargetTest.php": feature("Target", body),
      "tests/UnitTest.php": feature("Unit", "App\\Rate::value();"),
    };
    expect(selectedAfter({ ...app, ...files }, "app/Rate.php")).toEqual(["tests/TargetTest.php", "tests/UnitTest.php"]);
  });
});

test.for([
  ["shop/search_indexes.py", "haystack", ["test_page.py", "test_plain.py", "test_unit.py"]],
  ["parts/price.py", "django_components", ["test_page.py", "test_unit.py"]],
])("Django's libraries use %s", ([path, library, selected]) => {
  const files = {
    "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\n",
    "settings.py": 'INSTALLED_APPS = ["shop"]\n',
    "shop/models.py": "from django.db import models\n",
    [path]: `from ${library} import Base\nclass Price(Base):\n    def prepare(self): return 1\n`,
    "test_page.py":
      'from django.template.loader import render_to_string\ndef test_page(): render_to_string("page.html")\n',
    "test_plain.py": "def test_plain(): pass\n",
    "test_unit.py": `import ${path.slice(0, -3).replace("/", ".")} as own\ndef test_unit(): own.Price()\n`,
  };
  expect(selectedAfter(files, path)).toEqual(selected);
});

test("a scenario of pytest-bdd gets the fixtures of its steps", () => {
  const files = {
    "rate.py": "def rate(): return 1\n",
    "test_unit.py": "from rate import rate\ndef test_unit(): rate()\n",
    "conftest.py": "import pytest\nfrom rate import rate\n@pytest.fixture\ndef tax(): return rate()\n",
    "test_steps.py": `from pytest_bdd import given, scenario
@scenario("cart.feature", "Pays")
def test_pays(): pass
@given("a cart")
def cart(tax): pass
`,
  };
  expect(selectedAfter(files, "rate.py")).toEqual(["test_steps.py", "test_unit.py"]);
});

test("a communicator of Channels requests its path", () => {
  const files = {
    "consumers.py":
      "from channels.generic import websocket\nclass Chat(websocket.AsyncWebsocketConsumer):\n    async def connect(self): return 1\n",
    "settings.py": 'ROOT_URLCONF = "urls"\n',
    "asgi.py": `from channels.routing import URLRouter
from django.urls import path
from consumers import Chat
application = URLRouter([path("ws/chat/", Chat.as_asgi())])
`,
    "test_unit.py": "from consumers import Chat\ndef test_unit(): Chat().connect()\n",
    "test_chat.py": `from channels.testing import WebsocketCommunicator
from asgi import application
def test_chat(): WebsocketCommunicator(application, "/ws/chat/")
`,
  };
  expect(selectedAfter(files, "consumers.py")).toEqual(["test_chat.py", "test_unit.py"]);
});
