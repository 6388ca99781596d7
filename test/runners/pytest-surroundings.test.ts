import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";
import { Repo } from "../support/repo";

const OTHER = { "pytest.ini": "[pytest]\npythonpath = .\n", "tests/test_other.py": "def test_other(): pass\n" };

testEdits("tests that pytest starts to collect", {
  files: {
    ...OTHER,
    "flags.py": "IS_OLD = True\nIS_NEW = True\n",
    "tests/conftest.py": 'import flags\ncollect_ignore = ["test_old.py"] if flags.IS_OLD else []\n',
    "tests/test_old.py": "def test_old(): assert False\n",
  },
  bystander: "tests/test_old.py::test_old",
  command: pytestCommand,
  harmless: [["flags.py", "IS_NEW = True", "IS_NEW = False"]],
  fatal: [["flags.py", "IS_OLD = True", "IS_OLD = False"]],
});

testEdits("a list of files that pytest leaves out", {
  files: {
    ...OTHER,
    "conftest.py":
      'needs_more = ["extra.py", "tests/test_old.py"]\ncollect_ignore = []\ncollect_ignore += needs_more\n',
    "extra.py": "def more(): return 1\n",
    "tests/test_extra.py": "import extra\ndef test_more(): extra.more()\n",
    "tests/test_old.py": "def test_old(): assert False\n",
  },
  bystander: "tests/test_old.py::test_old",
  command: pytestCommand,
  harmless: [["extra.py", "1", "2"]],
  fatal: [["conftest.py", ', "tests/test_old.py"', ""]],
});

testEdits("a module that says that it is no test", {
  files: { ...OTHER, "tests/test_old.py": "__test__ = False\nSIZE = 1\ndef test_old(): assert False\n" },
  bystander: "tests/test_old.py::test_old",
  command: pytestCommand,
  harmless: [["tests/test_old.py", "1", "2"]],
  fatal: [
    ["tests/test_old.py", "__test__ = False", "__test__ = True"],
    ["tests/test_old.py", "__test__ = False", ""],
  ],
});

testEdits("a test case with runTest alone", {
  files: {
    ...OTHER,
    "shop.py": "def total(): return 1\ndef other(): return 3\n",
    "tests/test_shop.py":
      "import unittest, shop\nclass Case(unittest.TestCase):\n    def runTest(self): assert shop.total() == 1\n",
  },
  bystander: "tests/test_shop.py::Case::runTest",
  command: pytestCommand,
  harmless: [["shop.py", "3", "4"]],
  fatal: [["shop.py", "1", "2"]],
});

test.for([
  ["plugin", 'PYTEST_PLUGINS = "other, plugin"'],
  ["plugin", "PYTEST_ADDOPTS = \"-m 'not slow' -p plugin\""],
  ["sitecustomize", 'PYTHONPATH = "."'],
])("every test loads %s where the suite has %s", ([name, variable]) => {
  const repo = Repo.with({
    ...OTHER,
    "whichtests.toml": `[[suites]]\nrunner = "pytest"\nenv = { ${variable} }\n`,
    [`${name}.py`]: "print(1)\n",
    "tests/test_own.py": `def test_own(): import ${name}\n`,
  });
  expect(repo.edit(`${name}.py`, "1", "2").selected()).toEqual(["tests/test_other.py", "tests/test_own.py"]);
});

test.for([
  "addopts = --variables=data/values.json",
  "addopts = --variables data/values.json",
  "env_files =\n  data/values.json",
])("the data in %j counts for every test", (option) => {
  const repo = Repo.with({
    ...OTHER,
    "pytest.ini": `[pytest]\n${option}\n`,
    "data/values.json": "[1]\n",
    "tests/test_own.py": 'def test_own(): open("data/values.json")\n',
  });
  expect(repo.edit("data/values.json", "1", "2").select().reasons).toMatchObject([{ code: "config_changed" }]);
});

test.for(["test_own.ambr", "test_own/test_page.svg"])("the snapshot %s belongs to its module", (name) => {
  const path = `tests/__snapshots__/${name}`;
  const repo = Repo.with({ ...OTHER, [path]: "1\n", "tests/test_own.py": "def test_page(snapshot): pass\n" });
  expect(repo.edit(path, "1", "2").selected()).toEqual(["tests/test_own.py"]);
});

const usedHelper = (path, name) => [
  [path, "SIZE = 1"],
  ["tests/test_own.py", `def test_own(): from ${name} import SIZE`],
];

testEdits("a module that hides another", {
  files: {
    ...OTHER,
    "contest.py": "RATE = 1\n",
    "shop/__init__.py": "from contest import RATE\nimport statistics\n",
    "tests/test_shop.py": "def test_rate(): import shop\n",
  },
  bystander: "tests/test_shop.py::test_rate",
  command: (context) => [...pytestCommand(context), "-k", "test_rate"],
  harmless: [usedHelper("tests/sizes.py", "sizes")],
  // `statistics` imports `fractions`.
  fatal: [
    usedHelper("tests/fractions.py", "fractions"),
    usedHelper("fractions/__init__.py", "fractions"),
    usedHelper("tests/contest.py", "contest"),
  ],
});
