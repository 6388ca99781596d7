import { describe, expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse";
import { suitesOwning } from "../../src/graph/suites";
import { PLUGINS } from "../../src/plugins";
import { essenceWithout, isManifest } from "../../src/runners/pytest/manifests";
import { isTool } from "../../src/runners/pytest/tools";
import { Repo } from "../support/repo";

const TEST = "def test_it():\n    pass\n";
const tests = (...paths) => Object.fromEntries(paths.map((path) => [path, TEST]));

function suitesOf(files) {
  return analyse(PLUGINS, { cwd: Repo.with(files).root, cache: false }, ({ suites, project, after }) =>
    suites.map((suite) => ({
      ...suite,
      files: after.paths().filter((path) => suitesOwning(project, path).includes(suite)),
    })),
  );
}

const owned = async (files) => Object.fromEntries((await suitesOf(files)).map(({ id, files }) => [id, files]));

describe("configs", () => {
  const CONFIGS = {
    "pytest.toml": '[pytest]\ntestpaths = ["t0"]\n',
    ".pytest.toml": '[pytest]\ntestpaths = ["t1"]\n',
    "pytest.ini": "[pytest]\ntestpaths = t2\n",
    ".pytest.ini": "\ufeff[pytest] ; ours\r\ntestpaths =\r\n  t3\r\n",
    "pyproject.toml": '[tool.pytest]\ntestpaths = ["t4"]\n',
    "tox.ini": "[tox]\nenvlist = py\n[pytest]\ntestpaths: t5\n",
    "setup.cfg": "[tool:pytest]\ntestpaths = t6\n",
  };
  const names = Object.keys(CONFIGS);

  test.each(names.map((name, index) => [name, index]))("%s comes before the later ones", async (_, index) => {
    const configs = Object.fromEntries(Object.entries(CONFIGS).slice(index));
    const files = tests(...names.map((_, each) => `t${each}/test_a.py`));
    expect(await owned({ ...configs, ...files })).toEqual({ pytest: [`t${index}/test_a.py`] });
  });

  test("a pyproject.toml without pytest's table is passed over", async () => {
    const files = { "pyproject.toml": '[project]\nname = "a"\n', "setup.cfg": CONFIGS["setup.cfg"] };
    expect(await owned({ ...files, ...tests("t6/test_a.py", "test_b.py") })).toEqual({ pytest: ["t6/test_a.py"] });
  });

  test("addopts ignore files, override options and load plugins", async () => {
    const addopts = `-ra --cov src --ignore old --ignore-glob='*_slow.py' -pshop.plugin -p no:warnings -o "python_files=check_*.py" --import-mode importlib`;
    const [suite] = await suitesOf({
      "pytest.ini": `[pytest]\naddopts = ${addopts}\npythonpath = "my src" ../outside\nDJANGO_SETTINGS_MODULE = site.settings\n`,
      ...tests("a/check_a.py", "a/check_slow.py", "a/test_a.py", "old/check_b.py", "build/check_c.py", "src/x.py"),
    });
    expect(suite.files).toEqual(["a/check_a.py"]);
    expect(suite.settings).toMatchObject({
      plugins: ["shop.plugin"],
      pythonpath: ["my src", "../outside"],
      options: [["DJANGO_SETTINGS_MODULE", "site.settings"]],
    });
  });

  test.each([
    ["testpaths = libs/*/tests", ["libs/a/tests/test_a.py"]],
    ["testpaths = gone", ["libs/a/tests/test_a.py", "libs/a/test_b.py"].sort()],
    ["testpaths = build libs/a/checks.py", ["build/test_c.py", "libs/a/checks.py"]],
    ["testpaths = libs\naddopts = -q build", ["build/test_c.py"]],
    ["norecursedirs = a/tests", ["build/test_c.py", "libs/a/test_b.py"]],
  ])("%j decides where pytest looks", async (options, expected) => {
    const files = tests("libs/a/tests/test_a.py", "libs/a/test_b.py", "libs/a/checks.py", "build/test_c.py");
    expect(await owned({ "pytest.ini": `[pytest]\n${options}\n`, ...files })).toEqual({ pytest: expected });
  });

  test("text files with examples are doctests", async () => {
    const files = { "guide.md": ">>> 1\n1\n", "plain.md": "Words.\n", "test_old.txt": ">>> 1\n1\n" };
    expect(await owned({ ...files, "test-requirements.txt": "pytest\n" })).toEqual({ pytest: ["test_old.txt"] });
    expect(await owned({ ...files, "pytest.ini": "[pytest]\naddopts = --doctest-glob=*.md\n" })).toEqual({
      pytest: ["guide.md"],
    });
  });

  test.each([
    ["pytest.ini", "[pytest]\ntestpaths = t\nnonsense\n", 3],
    ["pytest.ini", '[pytest]\naddopts = -m "slow\n', 1],
    ["pyproject.toml", "[tool.pytest]\nx = 1\n[tool.pytest.ini_options]\ny = 2\n", 1],
    ["pytest.toml", "[pytest]\ntestpaths = [\n\n= 3", 4],
  ])("a broken %s runs the suite whole", (file, text, line) => {
    const { reasons } = Repo.with({ [file]: text, ...tests("test_a.py") }).select();
    expect(reasons).toMatchObject([{ code: "parse_error", file, line }]);
  });
});

describe("projects", () => {
  const PROJECT = '[project]\nname = "a"\n';

  test("there is no suite without test files", async () => {
    expect(await owned({ "pyproject.toml": PROJECT, "a.py": "" })).toEqual({});
  });

  test("each project is a suite, and the root has the rest", async () => {
    const files = tests("api/tests/test_a.py", "jobs/test_b.py", "test_c.py");
    expect(await owned({ "api/pyproject.toml": PROJECT, "jobs/pytest.ini": "", ...files })).toEqual({
      pytest: ["test_c.py"],
      "pytest:api": ["api/tests/test_a.py"],
      "pytest:jobs": ["jobs/test_b.py"],
    });
  });

  test("members of a workspace belong to the config that collects them", async () => {
    const manifests = { "libs/a/pyproject.toml": PROJECT, "demo/pyproject.toml": PROJECT };
    const files = { ...manifests, "pytest.ini": "[pytest]\ntestpaths = libs\n" };
    expect(await owned({ ...files, ...tests("libs/a/test_a.py", "demo/test_b.py") })).toEqual({
      pytest: ["libs/a/test_a.py"],
      "pytest:demo": ["demo/test_b.py"],
    });
  });

  test("a project keeps what it collects, and leaves the outer one the rest", async () => {
    const configs = { "pytest.ini": "", "api/pytest.ini": "[pytest]\npython_files = check_*.py\n" };
    expect(await owned({ ...configs, ...tests("api/check_a.py", "api/test_b.py") })).toEqual({
      pytest: ["api/test_b.py"],
      "pytest:api": ["api/check_a.py"],
    });
  });

  test("a project among the fixtures of another language's tests makes no suite", async () => {
    const sample = { "test/fixtures/shop/pyproject.toml": PROJECT, ...tests("test/fixtures/shop/test_a.py") };
    expect(await owned(sample)).toEqual({});
    expect(await owned({ ...sample, ...tests("tools/test_b.py") })).toHaveProperty("pytest");
  });

  test("configs among fixtures make no suite", async () => {
    const decoys = { "tests/fixtures/a/pytest.ini": "broken", "tests/apps/b/pyproject.toml": PROJECT };
    const files = tests("tests/test_a.py", "tests/fixtures/a/test_x.py", "tests/apps/b/test_y.py");
    const config = { "pytest.ini": "[pytest]\nnorecursedirs = fixtures\n" };
    expect(await owned({ ...decoys, ...files, ...config })).toEqual({
      pytest: ["tests/apps/b/test_y.py", "tests/test_a.py"],
    });
  });
});

describe("manifests", () => {
  const essence = (path, text) => essenceWithout(isTool, path, text);
  const uv = (click, ruff, pathspec) => `version = 1
[[package]]
name = "shop"
source = { editable = "." }
dependencies = [{ name = "click" }]
[package.dev-dependencies]
dev = [{ name = "ruff" }, { name = "black" }]
[[package]]
name = "black"
dependencies = [{ name = "click" }, { name = "pathspec" }]
${Object.entries({ click, ruff, pathspec })
  .map(([name, version]) => `[[package]]\nname = "${name}"\nversion = "${version}"\n`)
  .join("")}`;
  const poetry = (name, group) => (version) =>
    `[[package]]\nname = "${name}"\nversion = "${version}"\ngroups = ["${group}"]\n[metadata]\ncontent-hash = "${version}"\n`;

  test.each([
    ["pyproject.toml", (n) => `[project]\nname = "a" # ${n}\n[tool.ruff]\nline-length = ${n}\n`],
    ["pyproject.toml", (n) => `[tool.whichtests]\nmax-depth = ${n}\n`],
    ["pyproject.toml", (n) => `[dependency-groups]\ndev = ["pytest", "mypy>=${n}"]\n`],
    ["setup.cfg", (n) => `[flake8]\nmax-line-length = ${n}\n[mypy-a.*]\nx = ${n}\n[metadata]\nname = a\n`],
    ["tox.ini", (n) => `[testenv:lint]\ndeps = x==${n}\n`],
    ["tox.ini", (n) => `[testenv:docs-{html,links}]\ndeps = x==${n}\ncommands = sphinx-build docs out\n`],
    ["requirements-dev.txt", (n) => `pytest == 8  # ${n}\nBlack==${n} \\\n  --hash=sha256:${n}\n`],
    ["uv.lock", (n) => uv(1, n, n)],
    ["poetry.lock", poetry("sphinx", "docs")],
  ])("a change for tools alone does not count in %s", (path, text) => {
    expect(isManifest(path)).toBe(true);
    expect(essence(path, text(1))).toBe(essence(path, text(2)));
  });

  test.each([
    ["pyproject.toml", (n) => `[project]\ndependencies = ["sphinx>=${n}"]\n`],
    ["pyproject.toml", (n) => `[dependency-groups]\ntest = ["black>=${n}"]\n`],
    ["pyproject.toml", (n) => `[tool.pytest.ini_options]\naddopts = "--ruff"\n[tool.ruff]\nline-length = ${n}\n`],
    ["pyproject.toml", (n) => (n === 1 ? "" : "[tool.pytest.ini_options]\n")],
    ["setup.cfg", (n) => `[tool:pytest]\ntimeout = ${n}\n`],
    ["tox.ini", (n) => `[testenv:typing-extensions]\ndeps = x==${n}\n`],
    ["tox.ini", (n) => `[testenv:format-xml]\ndeps = x==${n}\ncommands = pytest\n`],
    ["requirements.txt", (n) => `black==${n}\n`],
    ["requirements/base.in", (n) => `-r common${n}.in\n`],
    ["uv.lock", (n) => uv(n, 1, 1)],
    ["poetry.lock", poetry("sphinx", "main")],
    ["Pipfile.lock", (n) => `{"develop": {"pytest": {"version": "==${n}"}}}`],
  ])("a change that tests can notice counts in %s", (path, text) => {
    expect(isManifest(path)).toBe(true);
    expect(essence(path, text(1))).not.toBe(essence(path, text(2)));
  });
});
