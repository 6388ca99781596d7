/** Tests that go through the source's folders, in Python and PHP. Each edited file has a test of its own as well. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";
import { Repo } from "../support/repo";
import { need } from "../support/tools";

const pythonRule = (name) => [
  [`shop/rules/${name}.py`, "def check(): return 1"],
  [`tests/test_${name}.py`, `from shop.rules.${name} import check\ndef test_check(): check()`],
];
const python = (body, parameter = "") => ({
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop/__init__.py": "",
    "shop/rules/__init__.py": "",
    ...Object.fromEntries(pythonRule("age").map(([path, text]) => [path, `${text}\n`])),
    "tests/test_all.py": `import inspect, os, shop\nfrom pathlib import Path\nROOT = Path(__file__).parent.parent
def sources(folder): return folder.rglob("*.py")
def test_all(${parameter}): ${body}\n`,
  },
  bystander: "tests/test_all.py::test_all",
  command: (context) => pytestCommand(context),
});
const NOTED = ["shop/rules/age.py", "# TODO"];

for (const names of ['os.listdir("shop/rules")', '[each.name for each in (ROOT / "shop" / "rules").iterdir()]']) {
  testEdits(names, {
    ...python(`assert len([name for name in ${names} if name[0] != "_"]) == 1`),
    harmless: [NOTED],
    fatal: [pythonRule("size")],
  });
}

for (const paths of [
  'sources(ROOT / "shop")',
  '(ROOT / "shop/rules").glob("[!_]*.py")',
  'Path(inspect.getfile(shop)).parent.rglob("*.py")',
]) {
  testEdits(paths, {
    ...python(`assert not any("TODO" in path.read_text() for path in ${paths})`),
    harmless: [],
    fatal: [NOTED],
  });
}

testEdits("grep from Python", {
  ...python(`assert os.system("grep -rq --include=*.py TODO shop") != 0`),
  harmless: [],
  fatal: [NOTED],
});

test("a test's own scratch folder is not the project", () => {
  const { files } = python('assert not [path.read_text() for path in tmp_path.rglob("*.py")] and "shop"', "tmp_path");
  expect(Repo.with(files).edit("shop/rules/age.py", "return 1", "return 1 # TODO").selected()).toEqual([]);
});

test("neither is the folder that a fixture empties", () => {
  const conftest = `import os, pytest
@pytest.fixture(autouse=True)
def tidy(uploads): [open(name) for name in os.listdir(uploads) if name != "shop"]
`;
  const repo = Repo.with({ ...python("pass").files, "tests/conftest.py": conftest });
  expect(repo.edit("shop/rules/age.py", "return 1", "return 1 # TODO").selected()).toEqual([]);
});

const testCase = (name, body) =>
  `<?php class ${name}Test extends PHPUnit\\Framework\\TestCase { function testIt() { ${body} } }`;
const phpRule = (name) => [
  [`src/${name}.php`, `<?php class ${name} {}\n`],
  [`tests/Unit/${name}Test.php`, testCase(name, `require 'src/${name}.php'; $this->assertNotNull(new ${name});`)],
];
const php = (body) => ({
  files: {
    "phpunit.xml":
      '<phpunit cacheResult="false"><testsuite name="all"><directory>tests/Unit</directory><directory>tests/All</directory></testsuite></phpunit>',
    ...Object.fromEntries(phpRule("Age")),
    "tests/All/SourceTest.php": testCase("Source", body),
  },
  bystander: "tests/All/SourceTest.php::testIt",
  command(context) {
    need(context, "PHPUnit", ["phpunit", "--version"]);
    return ["phpunit"];
  },
});

testEdits("scandir", {
  ...php("$this->assertCount(3, scandir(__DIR__.'/../../src'));"),
  harmless: [["src/Age.php", "// TODO"]],
  fatal: [phpRule("Size")],
});

testEdits("RecursiveDirectoryIterator", {
  ...php(`foreach (new RecursiveIteratorIterator(new RecursiveDirectoryIterator('src', FilesystemIterator::SKIP_DOTS)) as $file)
    $this->assertStringNotContainsString('TODO', file_get_contents($file));`),
  harmless: [["tests/Unit/AgeTest.php", "// TODO"]],
  fatal: [["src/Age.php", "// TODO"]],
});

test("the loss of a folder that phpunit.xml names selects every test", () => {
  const repo = Repo.with(php("").files);
  repo.git("rm", "-q", "tests/Unit/AgeTest.php");
  expect(repo.selected()).toEqual(["tests/All/SourceTest.php"]);
});
