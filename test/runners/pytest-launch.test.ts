import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { pytest } from "../../src/runners/pytest/runner";
import { settingsFrom } from "../../src/runners/pytest/settings";
import { cleanEnv, Repo, scratchFolder } from "../support/repo";
import { python } from "../support/tools";

const TEST = "def test_it():\n    pass\n";
const suiteWith = (more) => ({
  id: "pytest",
  runner: "pytest",
  root: "",
  settings: settingsFrom("", undefined),
  ...more,
});
const whole = (file) => ({ file, selected: null, skipped: [] });

function launch(repo, suite, files, extra = []) {
  const request = { suite, root: repo.root, files, extra, scratch: scratchFolder(), testFiles: [] };
  return pytest.launch(request)[0];
}

function start(repo, { argv, env }) {
  return spawnSync(argv[0], argv.slice(1), { cwd: repo.root, env: cleanEnv(env), encoding: "utf8" });
}

/** The node ids that pass when real pytest is given these runs. */
function passing(context, files, runs, { extra = [], modules = ["pytest"], suite = {} } = {}) {
  const repo = Repo.with(files);
  const command = [python(context, modules), "-m", "pytest", "-rp"];
  const { status, stdout, stderr } = start(repo, launch(repo, suiteWith({ command, ...suite }), runs, extra));
  expect(status, stdout + stderr).toBe(0);
  return [...stdout.matchAll(/^PASSED (.+)$/gm)].map(([, id]) => id).sort();
}

describe("pytest", () => {
  const FILES = {
    "tests/test_a.py": `import pytest
def test_total(): pass
def test_total_rounds(): pass
@pytest.mark.parametrize("n", ["a::b", 2])
def test_left_out(n): pass
@pytest.mark.parametrize("n", [1, 2])
def test_each(n): pass
class TestCart:
    def test_total(self): pass
    def test_empty(self): pass
globals()["test_generated"] = lambda: None
`,
    "tests/test_unselected.py": "raise SystemExit('must not be imported')\n",
  };
  const RUN = {
    file: "tests/test_a.py",
    selected: [],
    skipped: [["test_total"], ["test_left_out"], ["TestCart", "test_empty"]],
  };
  const LEFT = ["TestCart::test_total", "test_each[1]", "test_each[2]", "test_generated", "test_total_rounds"];

  test("leaves out exactly the skipped tests", (context) => {
    expect(passing(context, FILES, [RUN])).toEqual(LEFT.map((name) => `tests/test_a.py::${name}`));
  });

  test("does the same in xdist's workers", (context) => {
    const options = { extra: ["-n", "2"], modules: ["pytest", "xdist"] };
    expect(passing(context, FILES, [RUN], options)).toEqual(LEFT.map((name) => `tests/test_a.py::${name}`));
  });

  test("runs files that pytest cannot be given by name", (context) => {
    const odd = ["app/[id]/test_a.py", "a::b/test_b.py", "-x/test_c.py"];
    const files = Object.fromEntries([...odd, "app/test_d.py"].map((path) => [path, TEST]));
    expect(passing(context, files, odd.map(whole))).toHaveLength(3);
  });

  test("runs more files than a command line holds", (context) => {
    const folder = Array(4).fill("x".repeat(200)).join("/");
    const paths = Array.from({ length: 170 }, (_, index) => `${folder}/test_${index}.py`);
    const files = Object.fromEntries(paths.map((path) => [path, TEST]));
    expect(passing(context, files, paths.slice(1).map(whole))).toHaveLength(169);
  });

  test("collects as a full run would", (context) => {
    const files = {
      "pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
      "conftest.py": 'collect_ignore = ["test_windows.py"]\n',
      "test_windows.py": "import winreg_that_is_absent\n",
      "probe.py": 'def test_connection(host):\n    """\n    >>> 1\n    1\n    """\n',
    };
    expect(passing(context, files, ["probe.py", "test_windows.py"].map(whole))).toEqual([
      "probe.py::probe.test_connection",
    ]);
  });

  test("runs what `include` adds", (context) => {
    const suite = { include: ["checks/*.py"] };
    expect(passing(context, { "checks/a.py": TEST }, [whole("checks/a.py")], { suite })).toEqual([
      "checks/a.py::test_it",
    ]);
  });

  test("succeeds when the project's own marks leave nothing", (context) => {
    const files = { "pytest.ini": "[pytest]\naddopts = -m absent\n", "test_a.py": TEST };
    expect(passing(context, files, [whole("test_a.py")])).toEqual([]);
  });

  test("does not narrow a pytest that a test starts", (context) => {
    const outer = `import subprocess, sys
def test_it():
    assert b"1 passed" in subprocess.check_output([sys.executable, "-m", "pytest", "test_inner.py"])
`;
    expect(passing(context, { "test_outer.py": outer, "test_inner.py": TEST }, [whole("test_outer.py")])).toHaveLength(
      1,
    );
  });

  test("gives node ids as plain arguments", () => {
    const runs = [
      { file: "api/test_a.py", selected: [["TestA", "test_b"]], skipped: [] },
      whole("api/app/[id]/test_b.py"),
    ];
    expect(pytest.plain(suiteWith({ root: "api" }), runs)).toEqual(["test_a.py::TestA::test_b", "app"]);
  });
});

describe("finding the runner", () => {
  const venv = (context, folder) => execFileSync(python(context, ["venv"]), ["-m", "venv", "--without-pip", folder]);
  const alone = { VIRTUAL_ENV: "", PATH: "" };

  test("takes the active virtualenv before a local one", (context) => {
    const repo = Repo.with({});
    const site = execFileSync(python(context), ["-c", "import pytest; print(pytest.__path__[0] + '/..', end='')"]);
    for (const name of ["active", ".venv"]) venv(context, repo.path(name));
    const argvWith = (env) => launch(repo, suiteWith({ env: { ...alone, PYTHONPATH: `${site}`, ...env } }), null).argv;
    expect(argvWith({})).toEqual([repo.path(".venv/bin/python"), "-m", "pytest"]);
    expect(argvWith({ VIRTUAL_ENV: repo.path("active") })[0]).toBe(repo.path("active/bin/python"));
  });

  test.each(["uv", "poetry"])("goes through %s where it has locked the project", (manager) => {
    const repo = Repo.with({ [`${manager}.lock`]: 'name = "pytest"\n', [`bin/${manager}`]: "" });
    chmodSync(repo.path(`bin/${manager}`), 0o755);
    const suite = suiteWith({ env: { ...alone, PATH: repo.path("bin") } });
    expect(launch(repo, suite, null).argv).toEqual([manager, "run", "python", "-m", "pytest"]);
  });

  test("says what to do without Python", () => {
    expect(() => launch(Repo.with({}), suiteWith({ env: alone }), null)).toThrow(/cannot find Python.*"command"/);
  });

  test("falls back on unittest, and fails on tests that only pytest can run", (context) => {
    const cases =
      "import unittest\nclass TestA(unittest.TestCase):\n    def test_a(self): pass\n    def test_b(self): self.fail()\n";
    const repo = Repo.with({ "tests/test_a.py": cases, "tests/test_plain.py": TEST });
    venv(context, repo.path(".venv"));
    const run = (files) => start(repo, launch(repo, suiteWith({ env: alone }), files));
    expect(run([{ ...whole("tests/test_a.py"), skipped: [["TestA", "test_b"]] }]).stderr).toMatch(/Ran 1 test.*OK/s);
    expect(run([whole("tests/test_a.py")]).status).toBe(1);
    expect(run([whole("tests/test_plain.py")]).stderr).toContain("only pytest can run");
  });
});

test("files that only unittest would find are selected and run, whichever program runs them", (context) => {
  const cases = (name) =>
    `import unittest\nfrom price import net\nclass Cases(unittest.TestCase):\n    def test_${name}(self): net()\n`;
  const repo = Repo.with({
    "price.py": "def net():\n    return 1\n",
    "tests.py": cases("plain"),
    "test/__init__.py": cases("package"),
    "test/testcart.py": cases("joined"),
    "test/testing.py": "import unittest\nclass Base(unittest.TestCase):\n    pass\n",
  });
  repo.edit("price.py", "1", "2");
  expect(repo.selected()).toEqual(["test/__init__.py", "test/testcart.py", "tests.py"]);
  const env = { PATH: dirname(python(context)) + delimiter + process.env.PATH, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" };
  for (const flags of [[], ["--all"]]) expect(repo.whichtests(["run", ...flags], { env }).stdout).toContain("3 passed");
  execFileSync(python(context), ["-m", "venv", "--without-pip", repo.path(".venv")]);
  expect(repo.whichtests(["run"], { env }).stderr).toContain("Ran 3 tests");
});

test("pytest-cov's threshold does not apply to a selection, unless the user gives one", (context) => {
  const repo = Repo.with({
    "pytest.ini": "[pytest]\npythonpath = .\naddopts = --cov=shop --cov-fail-under=95\n",
    "shop.py": "def unused():\n    pass\n",
    "test_shop.py": `import shop\n${TEST}`,
  });
  const suite = suiteWith({ command: [python(context, ["pytest", "pytest_cov"]), "-m", "pytest"] });
  const statusWith = (...extra) => start(repo, launch(repo, suite, [whole("test_shop.py")], extra)).status;
  expect([statusWith(), statusWith("--cov-fail-under=90")]).toEqual([0, 1]);
});

test("a project that has not chosen pytest has its load_tests run by unittest", (context) => {
  const env = { PATH: dirname(python(context)) + delimiter + process.env.PATH };
  const repo = Repo.with({
    "shop.py": 'def total():\n    """\n    >>> total()\n    1\n    """\n    return 1\n',
    "test_docs.py":
      "import doctest, shop\ndef load_tests(loader, tests, pattern): return pattern and doctest.DocTestSuite(shop)\n",
  });
  expect(repo.edit("shop.py", "return 1", "return 0 + 1").whichtests(["run"], { env }).status).toBe(0);
  expect(repo.edit("shop.py", "0 + 1", "2").whichtests(["run"], { env }).status).toBe(1);
});

describe("a config inside another's tests", () => {
  const FILES = {
    "pytest.ini": "[pytest]\ntestpaths = packages\npythonpath = lib\n",
    "lib/rates.py": "def rate():\n    return 1\n",
    "conftest.py": "import pytest\n@pytest.fixture(autouse=True)\ndef ready():\n    assert True\n",
    "packages/cart/pytest.ini": "[pytest]\ntestpaths = tests\n",
    "packages/cart/tests/test_cart.py": TEST,
    "packages/cart/live/test_rate.py": "from rates import rate\ndef test_rate():\n    assert rate()\n",
  };
  const run = (context, repo, ...args) => {
    const PATH = dirname(python(context, ["pytest"])) + delimiter + process.env.PATH;
    return repo.whichtests(["run", ...args], { env: { PATH, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" } });
  };

  test("keeps the outer conftest.py", (context) => {
    const repo = Repo.with(FILES).edit("conftest.py", "assert True", "assert False");
    expect(run(context, repo, "--suite", "pytest:packages/cart").stdout).toContain("1 error");
  });

  test("does not replace the outer one for the tests that it leaves out", (context) => {
    const repo = Repo.with(FILES).edit("lib/rates.py", "1", "2");
    expect(run(context, repo).stdout).toContain("1 passed");
  });
});
