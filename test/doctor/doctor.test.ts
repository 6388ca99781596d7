import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { shop } from "../support/shop";

test("counts the tests, names the files that do not parse, and ranks the blind spots", () => {
  const repo = shop({
    "shop/broken.py": "def f(:\n",
    "shop/themes.py": 'import importlib\n\n\ndef theme(name):\n    return importlib.import_module(f"extras.{name}")\n',
    "tests/test_themes.py": `from shop.themes import theme\n${Array.from({ length: 40 }, (_, index) => `\n\ndef test_${index}():\n    theme("gift")\n`).join("")}`,
  });
  const found = repo.json(["doctor"]);
  expect(found.suites).toEqual([{ id: "pytest", runner: "pytest", root: ".", tests: 45, files: 4 }]);
  expect(found.unparsed).toMatchObject([{ file: "shop/broken.py", line: 1 }]);
  expect(found.blind_spots.filter(({ kind }) => kind === "computed_import")).toMatchObject([
    { file: "shop/themes.py", line: 5, tests: 40 },
    { file: "shop/plugins.py", line: 5, tests: 1 },
  ]);
  expect(repo.whichtests(["doctor"]).stdout).toContain("40  shop/themes.py:5 computed import");
});

test("shows a blind spot once, though several symbols share its line", () => {
  const repo = Repo.with({
    "package.json": JSON.stringify({ scripts: { test: "vitest" } }),
    "all.test.js": `import { describe, it } from "vitest";
describe("all", () => describe(process.env.KIND, async () => it((await import(process.env.NAME)).title, () => {})));
`,
  });
  expect(repo.json(["doctor"]).blind_spots.length).toBeGreaterThan(1);
  expect(repo.whichtests(["doctor"]).stdout.match(/computed import/g)).toHaveLength(1);
});

test("names dead rules, and no live one", () => {
  const config = `ignore = ["design/**", "README.md"]
always = ["tests/test_smoke.py"]

[[rules]]
changed = "gone/*.sql"
tests = "tests"

[[rules]]
changed = "shop/p*.py"
tests = "tests/test_{stem}.py"

[[rules]]
changed = "shop/web.py"
tests = "tests/test_{stem}.py"
`;
  expect(shop({ "whichtests.toml": config }).json(["doctor"]).dead_rules).toEqual([
    "the rule for gone/*.sql matches no file",
    "the rule for shop/web.py names tests/test_web.py, where there is no test",
    "`always` names tests/test_smoke.py, where there is no test",
    "`ignore` lists design/**, which matches no file",
  ]);
});

test.each([
  ["whichtests.toml", {}],
  ["pyproject.toml", { "pyproject.toml": "[tool.whichtests]\n" }],
  ["package.json", { "package.json": '{"whichtests": {}}' }],
])("says what forced full runs, and its settings for %s put that right", (file, files) => {
  const repo = shop(files);
  repo.write({ "art/a.sketch": "1", "art/b.sketch": "1" }).commit();
  repo.write({ "art/a.sketch": "2", "data/price.dat": "1" }).commit();
  repo.write({ "README.md": "More\n" }).commit();
  expect(repo.json(["doctor"]).history).toMatchObject({
    commits: 3,
    full_runs: 2,
    causes: [
      { file: "art/a.sketch", code: "unmapped_file", commits: 2 },
      { file: "art/b.sketch", commits: 1 },
      { file: "data/price.dat", commits: 1 },
    ],
  });
  const [, settings] = repo.whichtests(["doctor"]).stdout.split(new RegExp(`^Settings for ${file}.*$`, "m"));
  repo.write({ [file]: settings }).commit();
  repo.write({ "art/a.sketch": "3", "data/price.dat": "2" });
  expect(repo.selected()).toEqual(["tests/test_price.py"]);
});

test("an edit to a linter's section of a manifest is not counted as a full run", () => {
  const repo = shop({ "pyproject.toml": '[project]\ndependencies = ["a"]\n\n[tool.ruff]\nline-length = 80\n' });
  repo.edit("pyproject.toml", "80", "100").commit();
  repo.edit("pyproject.toml", '"a"', '"b"').commit();
  expect(repo.json(["doctor"]).history.causes).toEqual([
    { file: "pyproject.toml", code: "config_changed", commits: 1 },
  ]);
});

test("answers in a repository with no suite and no commit", () => {
  const repo = new Repo();
  repo.git("init", "-q");
  expect(repo.whichtests(["doctor"])).toMatchObject({ status: 0, stderr: expect.stringContaining("no test suite") });
});
