import { describe, expect, test } from "vitest";
import { Repo, scratchFolder } from "../support/repo";

const SERVICE = "src/pets/service.py";
const PROJECT = {
  "pyproject.toml": '[project]\nname = "pets"\n[tool.pytest.ini_options]\npythonpath = ["src"]\n',
  "src/pets/__init__.py": "",
  [SERVICE]: `from pets.jobs import task

LIMIT = 3


def describe(animal):
    def quote(text):
        return repr(text)

    return "a " + quote(animal)


def capacity():
    return LIMIT


@task
def nightly():
    return describe("owl")


class Shelter:
    rooms = 2

    @staticmethod
    def is_open():
        return True
`,
  "src/pets/jobs.py": "def task(function):\n    return function\n",
  "src/pets/pipelines.py":
    "from pets.service import describe\n\n\nclass Enricher:\n    def run(self, animal):\n        return describe(animal)\n",
  "src/pets/cli.py": 'from pets.service import describe\n\n\ndef main():\n    return describe("cat")\n\n\nmain()\n',
  "tests/test_api.py": "import pets.cli\n\n\ndef test_one():\n    pass\n\n\ndef test_two():\n    pass\n",
  "tests/test_pipelines.py":
    'from pets.pipelines import Enricher\n\n\nclass TestRun:\n    def test_cat(self):\n        assert Enricher().run("cat")\n',
  "tests/test_service.py": `from pets.service import capacity, describe, nightly


def test_describe():
    assert describe("dog")


def test_capacity():
    assert capacity() == 3


def test_nightly():
    assert nightly()
`,
};
const ORIGIN = "pets.service:describe";

const project = (settings = "") =>
  Repo.with({ ...PROJECT, "pyproject.toml": `${PROJECT["pyproject.toml"]}[tool.gerenuk]\n${settings}\n` });
const edited = (settings = "") => project(settings).edit(SERVICE, '"a "', '"one "');
const impacted = (repo, ...args) => repo.json(["impacted-tests", ...args]);
const names = (report) => report.impacted_tests.map(({ file, symbol }) => symbol ?? file);

function saved(text) {
  return new Repo().write({ "changed.json": text }).path("changed.json");
}

describe("changed-symbols", () => {
  test("sorts a change into its lists", () => {
    const repo = project('ignore-decorators = ["task"]\nignore-paths = ["data/**", "**/*.py"]\nunknown = 1')
      .edit(SERVICE, "repr(text)", "str(text)")
      .edit(SERVICE, "LIMIT = 3", "LIMIT = 4")
      .edit(SERVICE, "rooms = 2", "rooms = 5")
      .edit(SERVICE, "@staticmethod", "@classmethod")
      .edit(SERVICE, '"owl"', '"bat"')
      .edit("tests/test_api.py", "pass", "return")
      .write({ "prices.csv": "1\n", "data/a/b.csv": "1\n", "README.md": "Pets\n", "tests/cases.json": "[]" });
    const row = (name, kind, line, column) => {
      return { symbol: `pets.service:${name}`, file: SERVICE, kind, line, column, change: "modified" };
    };
    expect(repo.json(["changed-symbols"])).toEqual({
      base: "main",
      merge_base: repo.git("rev-parse", "HEAD"),
      changed_symbols: [
        row("Shelter", "class", 22, 7),
        row("Shelter.is_open", "method", 26, 9),
        row("describe", "function", 6, 5),
      ],
      ignored_symbols: [{ ...row("nightly", "function", 18, 5), ignored_by: "task" }],
      module_level_changes: [{ module: "pets.service", file: SERVICE }],
      non_python_changes: ["prices.csv", "tests/cases.json"],
      ignored_paths: ["README.md", "data/a/b.csv"],
      test_files_changed: ["tests/test_api.py"],
      errors: [],
    });
    expect(repo.whichtests(["changed-symbols"]).stdout).toContain(
      `changed symbols (3)\n  modified  class     pets.service:Shelter  ${SERVICE}:22\n`,
    );
  });

  test("a renamed file is deleted and added", () => {
    const repo = project().write({
      "src/pets/pipelines.py": null,
      "src/pets/flow.py": PROJECT["src/pets/pipelines.py"],
    });
    expect(repo.json(["changed-symbols"]).changed_symbols.map(({ change, symbol }) => `${change} ${symbol}`)).toEqual([
      "added pets.flow:Enricher",
      "added pets.flow:Enricher.run",
      "deleted pets.pipelines:Enricher",
      "deleted pets.pipelines:Enricher.run",
    ]);
  });

  test("a file that does not parse is an error and a module-level change", () => {
    expect(
      project()
        .write({ [SERVICE]: "def (:\n" })
        .json(["changed-symbols"]),
    ).toMatchObject({
      changed_symbols: [],
      module_level_changes: [{ module: "pets.service" }],
      errors: [expect.stringContaining(`${SERVICE}:1`)],
    });
  });

  test.for([
    ["", ["--base", "nowhere"], "nowhere"],
    ['ignore-paths = ["*.{md,rst}"]', [], "*.{md,rst}"],
    ['max-depth = "ten"', [], "tool.gerenuk.max-depth"],
  ])("exits with 2 for %j %j", ([settings, args, cause]) => {
    const { status, stderr } = project(settings).whichtests(["changed-symbols", ...args]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  });
});

describe("impacted-tests", () => {
  test("prints each test with its chain, as text and as JSON", () => {
    const repo = edited();
    const commit = repo.git("rev-parse", "HEAD");
    expect(repo.whichtests(["impacted-tests"]).stdout.replace(/\d+( symbol| ms)/g, "N$1")).toBe(
      `base main (merge-base ${commit.slice(0, 7)})
verdict selected

impacted tests (4)
  tests/test_api.py  (whole file)
    ← pets.cli ← pets.cli:main ← ${ORIGIN}
  tests/test_pipelines.py::TestRun::test_cat
    ← pets.pipelines:Enricher.run ← ${ORIGIN}
  tests/test_service.py::test_describe
    ← ${ORIGIN}
  tests/test_service.py::test_nightly
    ← pets.service:nightly ← ${ORIGIN}

N symbol(s) visited, 0 tyf call(s), N ms
`,
    );
    const row = (file, name, ...via) => {
      return {
        file: `tests/${file}.py`,
        symbol: name && expect.stringMatching(`${file}:${name}$`),
        via,
        origin: ORIGIN,
      };
    };
    expect(impacted(repo)).toEqual({
      verdict: "selected",
      reason: null,
      base: "main",
      merge_base: commit,
      impacted_tests: [
        row("test_api", null, "pets.cli", "pets.cli:main"),
        row("test_pipelines", "TestRun.test_cat", "pets.pipelines:Enricher.run"),
        row("test_service", "test_describe"),
        row("test_service", "test_nightly", "pets.service:nightly"),
      ],
      test_files_changed: [],
      ignored_symbols: [],
      stats: {
        seeds: 1,
        visited: expect.any(Number),
        max_depth_reached: 2,
        tyf_calls: 0,
        duration_ms: expect.any(Number),
      },
      errors: [],
    });
  });

  test("a changed test file passes through, and a changed fixture reaches its tests", () => {
    const conftest = "import pytest\n\n\n@pytest.fixture\ndef dog():\n    return 1\n";
    const repo = project().write({
      "tests/conftest.py": conftest,
      "tests/test_dog.py": "def test_dog(dog):\n    pass\n",
    });
    repo.commit().edit("tests/conftest.py", "1", "2").edit("tests/test_api.py", "pass", "return");
    expect(impacted(repo)).toMatchObject({
      impacted_tests: [{ file: "tests/test_dog.py" }],
      test_files_changed: ["tests/conftest.py", "tests/test_api.py"],
    });
  });

  test("a deleted symbol reaches those that still use it", () => {
    const report = impacted(project().edit("src/pets/pipelines.py", "def run", "def walk"));
    expect(names(report)).toEqual([expect.stringContaining("TestRun.test_cat")]);
  });

  test("stops at an ignored decorator, and lists the symbol", () => {
    const report = impacted(edited('ignore-decorators = ["task"]'));
    expect(report.ignored_symbols).toMatchObject([{ symbol: "pets.service:nightly", ignored_by: "task" }]);
    expect(names(report).join()).not.toContain("test_nightly");
  });

  test.for([
    ["non_python_changes", { "prices.csv": "1\n" }, []],
    ["non_python_changes", { "pyproject.toml": '[project]\nname = "pets"\ndependencies = ["attrs"]\n' }, []],
    ["parse_errors", { "src/pets/cli.py": "def (:\n" }, []],
    ["max_depth", {}, ["--max-depth", "0"]],
    ["max_symbols", {}, ["--max-symbols", "1"]],
  ])("answers run_all for %s with exit 0, and still lists what it found", ([reason, files, args]) => {
    const repo = edited().write(files);
    const report = impacted(repo, ...args);
    expect(report).toMatchObject({ verdict: "run_all", reason });
    expect(names(report).join()).toContain("test_describe");
    expect(repo.whichtests(["impacted-tests", ...args]).stdout).toContain(`verdict run_all (${reason})`);
  });

  test("answers run_all when the clock runs out, unless the budget is 0", () => {
    const calls = Array.from({ length: 2000 }, (_, number) => `def f${number + 1}():\n    return f${number}()\n`);
    const repo = project("budget-ms = 1").write({
      "src/pets/deep.py": `def f0():\n    return 1\n${calls.join("")}`,
      "tests/test_deep.py": "from pets.deep import f2000\n\n\ndef test_deep():\n    f2000()\n",
    });
    repo.commit().edit("src/pets/deep.py", "return 1", "return 2");
    expect(impacted(repo).reason).toBe("budget");
    expect(impacted(repo, "--budget-ms", "0").reason).toBe(null);
  });

  test("answers run_all when git has lost a file that the index needs", () => {
    const repo = project();
    const id = repo.git("rev-parse", "HEAD:src/pets/jobs.py");
    repo.write({ [`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`]: null, "src/pets/jobs.py": "" });
    const report = repo.json(["impacted-tests"], { env: { WHICHTESTS_DEBUG: "" } });
    expect(report).toMatchObject({ verdict: "run_all", reason: "index_failed", errors: [expect.stringContaining(id)] });
  });

  test("a symbol under an unknown decorator selects the tests that load it, in place of a full run", () => {
    const repo = project().write({
      "src/pets/hooks.py": "from elsewhere import hook\n\n\n@hook\ndef on_adopt():\n    return 1\n",
      "tests/test_hooks.py": "import pets.hooks\n\n\ndef test_hooks():\n    pass\n",
    });
    const report = impacted(repo.commit().edit("src/pets/hooks.py", "1", "2"));
    expect(report).toMatchObject({ verdict: "selected", impacted_tests: [{ file: "tests/test_hooks.py" }] });
  });

  test("a flag beats [tool.gerenuk], and depth 0 still finds a symbol's own users", () => {
    const repo = edited("max-depth = 0");
    expect(impacted(repo).reason).toBe("max_depth");
    expect(impacted(repo, "--max-depth", "2").reason).toBe(null);
    expect(impacted(project("max-depth = 0").edit(SERVICE, "return LIMIT", "return 3")).reason).toBe(null);
  });

  test("ignore-paths keeps a file from forcing a full run", () => {
    expect(impacted(project('ignore-paths = ["*.csv"]').write({ "prices.csv": "1\n" })).verdict).toBe("selected");
  });

  test("the scope last-commit compares with HEAD~1", () => {
    const repo = edited('scope = "last-commit"').commit();
    expect(impacted(repo)).toMatchObject({ base: "HEAD~1", stats: { seeds: 1 } });
    expect(impacted(repo, "--scope", "branch")).toMatchObject({ base: "main", impacted_tests: [] });
  });

  test("before the first commit, it answers run_all and changed-symbols has no answer", () => {
    const repo = new Repo().write(PROJECT);
    repo.git("init", "-q");
    expect(impacted(repo)).toMatchObject({ verdict: "run_all", reason: "unborn_head" });
    expect(repo.whichtests(["changed-symbols"]).status).toBe(2);
  });

  test("replays a saved report, with the change in the tree and without", () => {
    const repo = edited();
    const live = { ...impacted(repo), stats: null };
    repo.write({ "changed.json": repo.whichtests(["changed-symbols", "--format", "json"]).stdout });
    expect({ ...impacted(repo, "--changed", "changed.json"), stats: null }).toEqual(live);
    repo.git("checkout", "src");
    expect({ ...impacted(repo, "--changed", "changed.json"), stats: null }).toEqual(live);
  });

  test("a replayed constant selects its users while the tree has it, and its module's tests later", () => {
    const repo = project().edit(SERVICE, "LIMIT = 3", "LIMIT = 4");
    const file = saved(JSON.stringify(repo.json(["changed-symbols"])));
    expect(names(impacted(repo, "--changed", file))).toEqual([expect.stringContaining("test_capacity")]);
    repo.git("checkout", "src");
    expect(impacted(repo, "--changed", file).impacted_tests.map((each) => each.file)).toContain("tests/test_api.py");
  });

  test("exits with 2 where there is no verdict", () => {
    const repo = edited();
    const report = JSON.stringify(repo.json(["changed-symbols"]));
    const failure = (...args) => {
      const { status, stdout, stderr } = repo.whichtests(["impacted-tests", ...args]);
      expect([status, stdout]).toEqual([2, ""]);
      return stderr;
    };
    expect(failure("-C", scratchFolder())).toContain("not a git repository");
    expect(failure("--changed", "missing.json")).toContain("cannot read missing.json");
    expect(failure("--changed", saved("{"))).toContain("is not JSON");
    expect(failure("--changed", saved(report.replace('"column"', '"other"')))).toContain("changed_symbols.0.column");
    expect(failure("--changed", saved(report), "--base", "main")).toContain("cannot be used together");
  });
});
