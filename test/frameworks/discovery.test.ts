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
    ["a variable in .env", { ".env": 'export RATE="shop.rate.rate"\r\n', ...readsVariable }],
    ["a variable in pytest's config", { "pytest.ini": "[pytest]\nenv =\n  D:RATE=shop.rate:rate\n", ...readsVariable }],
  ])("%s", ([, files]) => {
    expect(selectedAfter({ ...common, ...files }, "shop/rate.py")).toEqual([
      "tests/test_target.py",
      "tests/test_unit.py",
    ]);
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
    ['import { JSDOM } from "jsdom";', 'JSDOM.fromFile("index.html", { runScripts: "dangerously" })'],
  ])("%s", ([head, body]) => {
    const files = { ...common, "target.test.js": spec(head, body) };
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
    "$this->container->get(getenv('RATE'))->value();",
  ])("%s", (body) => {
    expect(selectedAfter({ ...common, ...testCase("Target", body) }, "src/Rate.php")).toEqual([
      "tests/TargetTest.php",
      "tests/UnitTest.php",
    ]);
  });
});
