import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { lstatSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { installedRepo } from "../javascript/projects";
import { pytestRepo } from "../support/pytest";
import { COMMAND, cleanEnv, Repo, scratchFolder } from "../support/repo";
import { need, python } from "../support/tools";

const AUDIT = ["audit", "--commits", "0"];

function outcomesOf({ faults }) {
  return Object.fromEntries(faults.seeded.map((each) => [each.function, [each.outcome, each.selected, each.broken]]));
}

/** Every file with the time of its last change, but for whichtests' store, and what git renews as it reads. */
function stampsOf(repo) {
  const paths = readdirSync(repo.root, { recursive: true }).filter(
    (path) => !/^\.git($|.whichtests|.objects|.index)/.test(path),
  );
  return [repo.git("ls-files", "--stage"), ...paths.map((path) => [path, lstatSync(repo.path(path)).ctimeMs])];
}

const SHOP = `def price():
    return 1

def unused():
    return 2
`;
const TESTS = `import shop

def test_price():
    open("left-behind.out", "w").close()
    assert shop.price() == 1

def test_lazy(ask=False):
    assert not ask or shop.price()

def test_always_fails():
    assert shop.price() == 0

def test_other():
    pass
`;

test("measures recall and precision on uncommitted work, and leaves the repository alone", (context) => {
  const repo = pytestRepo(context, { "pytest.ini": "[pytest]\naddopts = -x\n" });
  repo.write({ "shop.py": SHOP, "test_shop.py": TESTS });
  const before = stampsOf(repo);
  const TMPDIR = scratchFolder();
  const audit = repo.json(AUDIT, { env: { TMPDIR, GIT_DIR: repo.path(".git"), GIT_WORK_TREE: repo.root } });
  expect(outcomesOf(audit)).toEqual({ price: ["caught", 2, 1], unused: ["unnoticed", 0, 0] });
  expect(audit.faults).toMatchObject({ passing: 3, recall: 1, precision: 0.5 });
  expect(stampsOf(repo)).toEqual(before);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test("names a miss and exits 1, but sets apart a test that only fails after another", (context) => {
  const repo = pytestRepo(context, {
    "shop.py": "def price():\n    return 1\n",
    "test_shop.py": `import shop
busy = []

def test_price():
    busy.append(1)
    shop.price()
    busy.pop()

def test_idle():
    assert not busy
`,
  });
  repo.write({ "whichtests.toml": `ignore-decorators = ["hidden"]\n${repo.read("whichtests.toml")}` });
  repo.write({
    "tests/support.py":
      "import shop\n\ndef hidden(f):\n    return f\n\n@hidden\ndef total():\n    return shop.price()\n",
    "test_total.py": "from tests.support import total\n\ndef test_total():\n    assert total()\n",
  });
  const { status, stdout } = repo.whichtests([...AUDIT, "--", "-x"]);
  expect(status).toBe(1);
  expect(stdout).toContain("Recall 50%: 1 of 2 broken tests selected");
  expect(stdout).toContain("shop.py:1 price: 1 selected, 2 broken\n    test_total.py::test_total\n");
  expect(stdout).toContain("test_shop.py::test_idle (flaky, or depends on other tests");
});

test("does not blame the fault for a failure that ends by itself", (context) => {
  const runs = JSON.stringify(join(scratchFolder(), "runs"));
  const repo = pytestRepo(context, {
    "shop.py": "def price():\n    return 1\n",
    "test_shop.py": "import shop\n\ndef test_price():\n    assert shop.price()\n",
    "test_limit.py": `def test_limit():\n    with open(${runs}, "a") as runs:\n        runs.write(".")\n        assert runs.tell() not in (2, 3)\n`,
  });
  const audit = repo.json(AUDIT);
  expect(outcomesOf(audit)).toEqual({ price: ["caught", 1, 1] });
  expect(audit.faults.seeded[0].unsteady).toMatchObject([{ name: ["test_limit"] }]);
});

const EDITABLE = {
  path: (source) => source,
  finder: (source) =>
    `import sys, importlib.util as u; sys.meta_path.append(type("F", (), {"find_spec": staticmethod(lambda name, *_, u=u: u.spec_from_file_location(name, ${JSON.stringify(join(source, "shop/__init__.py"))}) if name == "shop" else None)}))`,
};

test.for(Object.keys(EDITABLE))("imports the copy where the virtualenv has the original by a %s", (kind, context) => {
  const repo = Repo.with({
    ".gitignore": ".venv/\n",
    "src/shop/__init__.py": "from .prices import price\n",
    "src/shop/prices.py": "def price():\n    return 1\n",
    "tests/test_shop.py": "import shop\n\ndef test_price():\n    assert shop.price()\n\ndef test_other():\n    pass\n",
  });
  const printed = (program, code) => execFileSync(program, ["-c", code], { encoding: "utf8" }).trim();
  execFileSync(python(context), ["-m", "venv", "--without-pip", repo.path(".venv")]);
  const site = printed(repo.path(".venv/bin/python"), "import site; print(site.getsitepackages()[0])");
  const tools = printed(python(context), "import pytest; print(pytest.__path__[0] + '/..')");
  writeFileSync(join(site, "shop.pth"), `${tools}\n${EDITABLE[kind](repo.path("src"))}\n`);
  expect(outcomesOf(repo.json(AUDIT))).toEqual({ price: ["caught", 1, 1] });
});

test("counts the tests of a file that no longer loads, and a suite that cannot start", (context) => {
  const repo = pytestRepo(context, {
    "shop.py": "def rate():\n    return 1\n\ndef boot():\n    return 2\n",
    "conftest.py": "import shop\nshop.boot()\n",
    "test_rate.py": "import shop\nRATE = shop.rate()\n\ndef test_a():\n    pass\n\ndef test_b():\n    pass\n",
    "test_other.py": "def test_other():\n    pass\n",
  });
  const audit = repo.json(AUDIT);
  expect(outcomesOf(audit)).toEqual({ rate: ["caught", 2, 2], boot: ["caught", 3, 0] });
  expect(audit.faults.seeded.flatMap(({ crashed }) => crashed)).toEqual([{ suite: "pytest", selected: true }]);
});

test("shows the runner's words when no test passes", (context) => {
  const repo = pytestRepo(context, { "shop.py": SHOP, "test_shop.py": TESTS, "conftest.py": "import absent_module\n" });
  const { status, stdout } = repo.whichtests(AUDIT);
  expect(status).toBe(2);
  expect(stdout).toContain("No module named 'absent_module'");
});

test("removes the copy and still reports when it is stopped", async (context) => {
  const slow =
    "import shop, time\n\ndef test_slow():\n    try:\n        shop.price(), shop.unused()\n    finally:\n        time.sleep(1)\n";
  const repo = pytestRepo(context, { "shop.py": SHOP, "test_shop.py": slow });
  const TMPDIR = scratchFolder();
  const child = spawn(process.execPath, [COMMAND, ...AUDIT], {
    cwd: repo.root,
    env: cleanEnv({ ...repo.env, TMPDIR }),
  });
  let stdout = "";
  child.stdout.on("data", (chunk) => (stdout += chunk));
  child.stderr.on("data", (chunk) => String(chunk).includes("caught") && child.kill("SIGTERM"));
  expect((await once(child, "close"))[0]).toBe(143);
  expect(stdout).toContain("1 caught, 0 missed");
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test("lists what a recording saw and the graph does not", (context) => {
  const repo = pytestRepo(context, {
    "shop.py": `${SHOP}\nimport functools\n\n@functools.lru_cache\ndef once(make):\n    return make()\n`,
    // Each of these two takes over what the other ran through the cache, which is no fault of the graph.
    "test_cached.py": "import shop\n\ndef test_a():\n    shop.once(shop.price)\n\ndef test_b():\n    shop.once(int)\n",
    "test_shop.py": "import os, shop\n\ndef test_hidden():\n    os.sys.hook()\n\ndef test_price():\n    shop.price()\n",
  });
  // From outside the repository, where no analysis could see it.
  const outside = scratchFolder();
  writeFileSync(join(outside, "hook.py"), "import sys, shop\nsys.hook = shop.unused\n");
  const env = { PYTHONPATH: outside };
  expect(repo.whichtests(["run", "--all", "--record", "--", "-p", "hook"], { env }).status).toBe(0);
  const tests = [{ suite: "pytest", file: "test_shop.py", name: ["test_hidden"] }];
  expect(repo.json([...AUDIT, "--faults", "0"]).recording).toEqual({
    compared: 4,
    missed: [{ symbol: "shop:unused", file: "shop.py", line: 4, tests }],
  });
});

test("does not list a config that the runner calls", () => {
  const repo = installedRepo({
    "package.json": JSON.stringify({ scripts: { test: "jest --no-cache" } }),
    "babel.config.js": "module.exports = function (api) {\n  api.cache(true);\n  return {};\n};\n",
    "a.test.js": 'test("works", () => {});\n',
  });
  expect(repo.whichtests(["run", "--all", "--record"]).status).toBe(0);
  expect(repo.json([...AUDIT, "--faults", "0"]).recording).toEqual({ compared: 1, missed: [] });
});

test("tells a recording that is missing from one that has nothing to compare", () => {
  const repo = installedRepo({
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "a.test.js": 'require("node:test")("works", () => {});\n',
  });
  const audit = () => repo.whichtests(["audit", "--commits", "0", "--faults", "0"]).stdout;
  expect(audit()).toContain("No recording");
  expect(repo.whichtests(["run", "--all", "--record"]).status).toBe(0);
  repo.edit("a.test.js", "works", "still works");
  expect(audit()).toContain("the recording vouches for no test");
});

test("runs Vitest on the copy of a workspace package", () => {
  const repo = Repo.with({
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify({
      workspaces: ["shop"],
      scripts: { test: "vitest run" },
      devDependencies: { vitest: "*" },
    }),
    "shop/package.json": JSON.stringify({ name: "shop", main: "index.ts" }),
    "shop/index.ts": "\ufeff// Prices\r\nexport const price = (): object => ({ net: 1 });\r\n",
    "shop.test.ts": `import { describe, test } from "vitest";
import { price } from "shop";
describe("shop", () => {
  test("price", () => void price());
  test("other", () => {});
});
`,
  });
  mkdirSync(repo.path("node_modules"));
  symlinkSync(resolve(import.meta.dirname, "../../node_modules/vitest"), repo.path("node_modules/vitest"), "junction");
  symlinkSync(repo.path("shop"), repo.path("node_modules/shop"), "junction");
  expect(outcomesOf(repo.json(AUDIT))).toEqual({ price: ["caught", 1, 1] });
});

test("reads PHPUnit's report, with data sets and inherited tests", (context) => {
  need(context, "PHPUnit", ["phpunit", "--version"]);
  const repo = Repo.with({
    "phpunit.xml":
      '<phpunit bootstrap="vendor/autoload.php"><testsuite name="all"><directory>tests</directory></testsuite></phpunit>',
    ".gitignore": "vendor\n",
    "vendor/autoload.php": "<?php require __DIR__ . '/../src/Cart.php'; require __DIR__ . '/../tests/Base.php';",
    "src/Cart.php": "<?php\nfunction total(): int\n{\n    return 1;\n}\n",
    "tests/Base.php":
      "<?php\nabstract class Base extends PHPUnit\\Framework\\TestCase {\n  function testInherited() { $this->assertSame(1, total()); }\n}\n",
    "tests/CartTest.php": `<?php
class CartTest extends Base {
  static function amounts() { return [[1], 'named' => [1]]; }
  /** @dataProvider amounts */
  #[PHPUnit\\Framework\\Attributes\\DataProvider('amounts')]
  function testTotal($amount) { $this->assertSame($amount, total()); }
  function testOther() { $this->assertTrue(true); }
}
`,
  });
  const audit = repo.json(AUDIT);
  expect(outcomesOf(audit)).toEqual({ total: ["caught", 2, 2] });
  expect(audit.faults.passing).toBe(3);
});

test("sees what a data provider breaks, and what a run that stops at a failure never comes to", (context) => {
  need(context, "PHPUnit", ["phpunit", "--version"]);
  const testCase = (name, members) => `<?php class ${name}Test extends PHPUnit\\Framework\\TestCase { ${members} }`;
  const repo = Repo.with({
    "phpunit.xml":
      '<phpunit bootstrap="src/cart.php" stopOnError="true" cacheResult="false"><testsuite name="all"><directory>tests</directory></testsuite></phpunit>',
    "src/cart.php": "<?php function total() { return 1; } function size() { return 2; }",
    "tests/CartTest.php": testCase(
      "Cart",
      `function testTotal() { $this->assertSame(1, total()); }
      /** @dataProvider sizes */ function testSize($size) { $this->assertSame(2, $size); }
      static function sizes() { return [[size()]]; }`,
    ),
    "tests/TillTest.php": testCase("Till", "function testHidden() { $this->assertSame(1, getenv('NAME')()); }"),
  });
  const { stdout } = repo.whichtests([...AUDIT, "--format", "json"], { env: { NAME: "total" } });
  expect(outcomesOf(JSON.parse(stdout))).toEqual({ total: ["missed", 1, 2], size: ["caught", 1, 1] });
});

test("names a path that is not there", () => {
  expect(Repo.with({ "test_shop.py": "" }).whichtests([...AUDIT, "--files", "shpo.py"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("there is no file or folder shpo.py"),
  });
});
