import { delimiter, dirname } from "node:path";
import { expect, test } from "vitest";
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
