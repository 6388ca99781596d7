import { describe, expect, test } from "vitest";
import { Repo } from "../support/repo";

const ALL = ["run_all:config_changed"];

describe("Python", () => {
  const project = (files) =>
    Repo.with({
      "pyproject.toml": '[dependency-groups]\ndev = ["pytest", "black==1.0", "furo==1.0"]\n',
      "tests/test_a.py": "def test_a():\n    pass\n",
      ...files,
    });
  const afterBump = (files) => project(files).edit("pyproject.toml", "black==1", "black==2").selected();

  test.for([
    { "shop/codegen.py": "def render():\n    import os, black as formatter\n" },
    { "tests/test_docs.py": "from sphinx.application import Sphinx\n" },
    { "tests/conftest.py": 'pytest_plugins = ["sphinx.testing.fixtures"]\n' },
    { "tests/test_b.py": 'import pytest\nformatter = pytest.importorskip("black")\n' },
    { "tests/test_b.py": 'import subprocess, sys\nsubprocess.run([sys.executable, "-m", "black", "."])\n' },
    { "tests/test_b.py": 'from .shell import sh\nsh(f"{PYTHON} -m black .")\n' },
    { "tests/test_b.py": 'from .shell import sh\nsh("cd out && .venv/bin/ruff check")\n' },
    { "tests/test_b.py": 'from .shell import sh\nsh("make", "docs")\n' },
    { "tests/test_b.py": "import roles\n", "docs/_ext/roles.py": "import sphinx\n" },
    { "requirements-test.txt": "pytest-black\n" },
  ])("a tool's bump runs everything with %j", (files) => {
    expect(afterBump(files)).toEqual(ALL);
  });

  test("the docs' config, a task runner, a comment and a colour use no tool", () => {
    expect(
      afterBump({
        "docs/conf.py": "import sphinx\n",
        "noxfile.py": 'def lint(session):\n    session.run("black", ".")\n',
        "tests/test_hair.py": 'from unittest.mock import patch\nwith patch("shop.plot.INK", "black hair"):\n    pass\n',
        "shop/plot.py":
          '# Formatted by "ruff".\nfrom django.conf import settings\nINK = "black"  # pylint: disable=all\n',
      }),
    ).toEqual([]);
  });

  test.for([
    [
      "uv.lock",
      '[[package]]\nname = "mypy"\nversion = "1.0"\n[[package]]\nname = "ruff"\nversion = "1.0"\ndependencies = [{ name = "mypy" }]\n',
    ],
    ["poetry.lock", '[[package]]\nname = "mypy"\nversion = "1.0"\ngroups = ["dev"]\n'],
    ["requirements-dev.txt", "mypy==1.0\n"],
    ["setup.cfg", "[mypy]\npython_version = 1.0\n"],
    ["mypy.ini", "[mypy]\npython_version = 1.0\n"],
  ])("%s counts only once a test uses a tool", ([file, text]) => {
    const repo = project({ [file]: text }).edit(file, "1.0", "2.0");
    expect(repo.selected()).toEqual([]);
    repo.write({ "tests/test_types.py": "from mypy import api\n" }).commit();
    expect(repo.edit(file, "2.0", "3.0").selected()).toEqual(ALL);
  });

  test("pre-commit's config counts only once a test starts pre-commit", () => {
    const file = ".pre-commit-config.yaml";
    const repo = project({ [file]: "rev: 1.0\n", "tests/test_types.py": "from mypy import api\n" });
    expect(repo.edit(file, "1.0", "2.0").selected()).toEqual([]);
    repo.write({ "tests/test_hooks.py": 'import os\nos.system("pre-commit run")\n' }).commit();
    expect(repo.edit(file, "2.0", "3.0").selected()).toEqual(ALL);
  });
});

describe("JavaScript", () => {
  const manifest = { scripts: { test: "jest", lint: "eslint src" }, devDependencies: { eslint: "9.0.0" } };
  const project = (code, files = {}) =>
    Repo.with({ "package.json": JSON.stringify(manifest), "a.test.js": `${code};\ntest("a", () => {});\n`, ...files });

  test.for([
    ['spawnSync("npx", ["eslint", "."])'],
    ['sh("pnpm exec eslint .")'],
    ['fork("../node_modules/eslint/bin/eslint.js")'],
    ['jest.requireActual("eslint/use-at-your-own-risk")'],
    ["$`npm run lint`"],
    ['require("./docs/plugin")', { "docs/plugin.js": 'require("prettier");\n' }],
  ])("a tool's bump runs everything with %s", ([code, files]) => {
    expect(project(code, files).edit("package.json", "9.0", "9.1").selected()).toEqual(ALL);
  });

  test("a linter's settings and script count only once a test uses it", () => {
    const configs = { "eslint.config.js": 'require("@eslint/js");\n' };
    const idle = project('const shipping = "standard"; // eslint-disable-line', configs);
    idle.write({ ".prettierrc": "{}" }).edit("eslint.config.js", "/js", "/json").edit("package.json", " src", " lib");
    expect(idle.selected()).toEqual([]);
    expect(idle.selected("--files", ".prettierrc")).toEqual([]);
    const used = project('require("eslint")', configs);
    expect(used.write({ ".prettierrc": "{}" }).selected()).toEqual(ALL);
    expect(used.commit().edit("package.json", " src", " lib").selected()).toEqual(ALL);
  });
});
