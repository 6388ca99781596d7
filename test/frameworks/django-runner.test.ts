import { delimiter, dirname } from "node:path";
import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { applyChange, layBase, loadScenario } from "../support/scenario";
import { python } from "../support/tools";

const scenario = loadScenario("frameworks/django-command");
const suitesOf = (repo) => repo.select().suites.map(({ id, total }) => `${id} ${total}`);

test("manage.py test runs the selected tests, and no others", (context) => {
  const env = { PATH: dirname(python(context, ["django", "rest_framework"])) + delimiter + process.env.PATH };
  const repo = layBase(scenario);
  applyChange(scenario, repo);
  expect(repo.whichtests(["--format", "plain"]).stdout).toBe("shelf.tests.ShelfTests.test_command\n");
  expect(repo.whichtests(["run"], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Ran 1 test "),
  });
});

test("beside pytest, it keeps the files that pytest does not collect", () => {
  const more = "from django.test import TestCase\n\nclass More(TestCase):\n    def test_more(self):\n        pass\n";
  const repo = layBase(scenario).write({ "shelf/test_more.py": more, "library/test_settings.py": "DEBUG = True\n" });
  expect(suitesOf(repo.commit())).toEqual(["django 12"]);
  expect(suitesOf(repo.write({ "pytest.ini": "[pytest]\npython_files = test_more.py\n" }).commit())).toEqual([
    "django 11",
    "pytest 1",
  ]);
});

test("apps in a folder that the settings add to the path go by their own names", (context) => {
  const env = { PATH: dirname(python(context, ["django"])) + delimiter + process.env.PATH };
  const repo = Repo.with({
    "manage.py": `import os, sys
from django.core.management import execute_from_command_line
os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
execute_from_command_line(sys.argv)
`,
    "settings.py": 'import sys\nsys.path.insert(0, "apps")\nSECRET_KEY = "for-tests"\nINSTALLED_APPS = ["shop"]\n',
    "apps/shop/__init__.py": "",
    "apps/shop/models.py": "from django.db import models\nclass Book(models.Model): pass\n",
    "apps/shop/tests.py": `from django.test import SimpleTestCase
from .models import Book
class Tests(SimpleTestCase):
    def test_book(self): Book()
`,
  }).edit("apps/shop/tests.py", "Book()", "Book(pk=1)");
  for (const args of [["run"], ["run", "--all"]])
    expect(repo.whichtests(args, { env })).toMatchObject({ status: 0, stderr: expect.stringContaining("Ran 1 test ") });
  repo.edit("settings.py", '["shop"]', '["apps.shop"]').commit().edit("apps/shop/tests.py", "pk=1", "pk=2");
  expect(repo.whichtests(["--base", "HEAD", "--format", "plain"]).stdout).toBe("apps.shop.tests\n");
});

test("run names a flag of the Makefile that it leaves out", () => {
  const repo = layBase(scenario).write({ Makefile: "test:\n\tpython manage.py test --settings=library.other\n" });
  expect(repo.commit().whichtests(["run", "--all", "--dry-run"]).stderr).toContain(
    "runs without --settings, which Makefile",
  );
});

const HELPED = `from django.test import TestCase

class Helped(TestCase):
    __test__ = False
    @classmethod
    def setUpTestData(cls): cls.size = 1
    def make_book(self): return 2
    def test_helped(self): self.make_book()
    def test_plain(self): pass
`;

test.for([
  ["return 2", ["build/tests.py::Helped::test_helped"]],
  ["size = 1", ["build/tests.py"]],
])("in an app named build, %s selects %s", ([text, selected]) => {
  const repo = layBase(scenario).write({ "build/__init__.py": "", "build/tests.py": HELPED }).commit();
  expect(repo.edit("build/tests.py", text, `${text}0`).selected("--base", "HEAD")).toEqual(selected);
});

test("a class that its module deletes is given no label", () => {
  const text = `${HELPED}\nclass Kept(Helped):\n    pass\n\ndel Helped\n`;
  const repo = layBase(scenario).write({ "build/__init__.py": "", "build/tests.py": text }).commit();
  const { stdout } = repo
    .edit("build/tests.py", "return 2", "return 3")
    .whichtests(["run", "--dry-run", "--base", "HEAD"]);
  expect(stdout).toMatch(/manage\.py test build\.tests$/m);
});
