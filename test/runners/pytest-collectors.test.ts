import { expect, test } from "vitest";
import { pytestRepo, runPytest } from "../support/pytest";
import { Repo } from "../support/repo";

const CONFTEST = `import pytest
class Example(pytest.Item):
    def runtest(self): exec(self.path.read_text())
class Page(pytest.File):
    def collect(self): yield Example.from_parent(self, name="example")
def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".rst": return Page.from_parent(parent, path=file_path)
`;
const FILES = {
  "pytest.ini": "[pytest]\npythonpath = .\n",
  "calc.py": "def double(n): return n * 2\ndef one(): return 1\n",
  "docs/guide/calc.rst": "import calc\nassert calc.double(2) == 4\n",
  "tests/test_one.py": "import calc\ndef test_one(): calc.one()\n",
};

test.for([
  ["docs/conftest.py", ["calc.py", "* 2", "* 3"]],
  ["docs/conftest.py", ["docs/guide/calc.rst", "== 4", "== 5"]],
  ["conftest.py", ["calc.py", "* 2", "* 3"]],
])("the tests that %s makes of other files run after %j", ([conftest, edit], context) => {
  const repo = pytestRepo(context, { ...FILES, [conftest]: CONFTEST }).edit(...edit);
  // The hook runs for every test below it.
  const ran = conftest === "conftest.py" ? ["example", "test_one"] : ["example"];
  expect(runPytest(repo)).toMatchObject({ status: 1, ran, failed: ["example"] });
});

test.for([
  { "conftest.py": 'pytest_plugins = ["support.pages"]\n' },
  { "conftest.py": "from support.pages import *\n" },
  { "conftest.py": "", "pytest.ini": "[pytest]\npythonpath = .\naddopts = -p support.pages\n" },
])("the tests that a plugin makes of other files run, with %j", (files, context) => {
  const repo = pytestRepo(context, { ...FILES, "support/pages.py": CONFTEST, ...files }).edit("calc.py", "* 2", "* 3");
  expect(runPytest(repo)).toMatchObject({ status: 1, failed: ["example"] });
});

test("a plugin without the hook makes no collector", () => {
  const repo = Repo.with({ ...FILES, "conftest.py": 'pytest_plugins = ["pages"]\n', "pages.py": "" });
  expect(repo.edit("calc.py", "return 1", "return 2").selected()).toEqual(["tests/test_one.py"]);
});

test("the tests that a hook makes of other definitions run", (context) => {
  const repo = pytestRepo(context, {
    ...FILES,
    "conftest.py": `import pytest
def pytest_pycollect_makeitem(collector, name):
    if name.startswith("check_"): return pytest.Function.from_parent(collector, name=name)
`,
    "tests/test_two.py": "import calc\ndef check_two(): assert calc.double(1) == 2\ndef test_idle(): pass\n",
  }).edit("calc.py", "* 2", "* 3");
  expect(runPytest(repo)).toMatchObject({ status: 1, failed: ["check_two"] });
});

test("a collector is given to pytest as its folder, and accounts for no data", () => {
  const repo = Repo.with({ ...FILES, "docs/conftest.py": CONFTEST }).edit("calc.py", "* 2", "* 3");
  expect(repo.whichtests(["--format", "plain"]).stdout).toBe("docs\n");
  repo.write({ "conftest.py": CONFTEST }).commit().write({ "rates.txt": "1" });
  expect(repo.selected("--base", "HEAD")).toEqual(["run_all:unmapped_file"]);
});

test("a collector above `testpaths` is given to pytest as those", () => {
  const files = {
    ...FILES,
    "conftest.py": CONFTEST,
    "pytest.ini": "[pytest]\ntestpaths = docs\n",
    "docs/test_a.py": "import calc\n",
  };
  expect(Repo.with(files).edit("calc.py", "* 2", "* 3").whichtests(["--format", "plain"]).stdout).toMatch(/^docs\n/);
});

test("a shadow run counts a collector's tests as selected", (context) => {
  const repo = pytestRepo(context, { ...FILES, "docs/conftest.py": CONFTEST }).edit("calc.py", "* 2", "* 3");
  expect(repo.whichtests(["run", "--shadow"]).stderr).toContain("holds every failing test");
});

const CASE =
  "import calc\nfrom unittest import TestCase as Fixture\nclass Calc(Fixture):\n    def test_it(self): calc.double(1)\n";
const tox = (command) => ({ "tox.ini": `[testenv]\ncommands = ${command}\n` });

test.for([
  tox('python -m unittest discover -p "check*.py"'),
  { ...tox('python -m unittest discover -p "*.py"'), "setup.py": "import calc\ncalc.double(1)\n" },
  {
    "pyproject.toml": `[tool.hatch.envs.test.scripts]\ntest = 'python -m unittest discover -s . --pattern=check*.py'\n`,
  },
  { ".github/workflows/ci.yml": "jobs:\n  a:\n    steps:\n      - run: python -m unittest discover -p 'check*.py'\n" },
])("unittest's pattern is read from %j", (files) => {
  const repo = Repo.with({ "calc.py": FILES["calc.py"], "check_calc.py": CASE, ...files });
  expect(repo.edit("calc.py", "* 2", "* 3").selected()).toEqual(["check_calc.py"]);
});

test.for([
  ["pytest {posargs:. --doctest-modules}", "--doctest-modules"],
  ["python -m django test", '"django test"'],
  ['pytest e2e -o "python_files=e2e_*.py"', "python_files"],
  ["coverage run --source=. runtests.py", '"runtests.py"'],
])("run says what it leaves out of `%s`", ([command, named]) => {
  const repo = Repo.with({ "calc.py": FILES["calc.py"], "test_calc.py": CASE, ...tox(command) });
  expect(repo.whichtests(["run", "--all", "--dry-run"]).stderr).toContain(`runs without ${named}, which tox.ini`);
});
