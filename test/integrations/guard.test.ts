import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMAND, cleanEnv, Repo, scratchFolder } from "../support/repo";
import { python } from "../support/tools";

const passing = (name) => `def test_${name}():\n    assert True\n`;

function pythonRepo(files = {}) {
  return Repo.with({
    "pytest.ini": "[pytest]\n",
    "src/shop.py": "RATE = 1\n",
    "tests/unit/test_cart.py": passing("cart"),
    "tests/api/test_login.py": passing("login"),
    ...files,
  }).edit("tests/unit/test_cart.py", "True", "1 == 1");
}

/** The reason for which the guard denies a command, if it does. */
function denial(repo, command, { tool = "Bash", cwd = "" } = {}) {
  const input = JSON.stringify({ cwd: repo.path(cwd), tool_name: tool, tool_input: { command } });
  const { status, stdout, stderr } = repo.whichtests(["guard"], { input });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  if (stdout === "") return undefined;
  const { permissionDecisionReason, ...rest } = JSON.parse(stdout).hookSpecificOutput;
  expect(rest).toEqual({ hookEventName: "PreToolUse", permissionDecision: "deny" });
  return permissionDecisionReason;
}

function expectVerdicts(repo, { denied = [], allowed = [] }, options = {}) {
  expect({
    wronglyAllowed: denied.filter((line) => !denial(repo, line, options)),
    wronglyDenied: allowed.filter((line) => denial(repo, line, options)),
  }).toEqual({ wronglyAllowed: [], wronglyDenied: [] });
}

test("denies every way to run the whole pytest suite", () => {
  const repo = pythonRepo({ "package.json": '{"scripts": {"test": "npm run py", "py": "pytest -q"}}' });
  expectVerdicts(repo, {
    denied: [
      "pytest",
      "pytest .",
      "pytest tests",
      "pytest ./tests/ -x",
      "pytest -v 'tests'",
      "pytest tests/unit tests/api",
      `pytest ${repo.path("tests")}`,
      "pytest -n 14",
      "pytest -n auto --dist loadfile",
      "pytest -j 14",
      "pytest --cov src --cov-report term",
      "pytest --ignore tests/api",
      "pytest --junitxml reports/out.xml -c pytest.ini",
      "pytest -p no:cacheprovider --tb=short -ra",
      "py.test -q",
      "python -mpytest",
      "uv --quiet --directory tests run pytest",
      ".venv/bin/pytest",
      "python -m pytest",
      "python3.12 -X dev -m pytest tests",
      "python -m unittest discover -s tests",
      "python manage.py test",
      "python -m coverage run --source src -m pytest",
      "uv run pytest",
      "uv run --with pytest-xdist --frozen python -m pytest -n 4",
      "poetry run pytest",
      "conda run -n shop pytest",
      "TZ=UTC PYTHONPATH=src pytest",
      'FULL_SUITE_REASON="" pytest',
      "env -u CI A=b timeout 600 pytest",
      "time pytest 2>&1 | tail -n 20",
      "pytest > out/log.txt",
      "ruff check . && pytest",
      "pytest tests/unit; pytest",
      "source .venv/bin/activate\npytest",
      "cd tests && pytest",
      "cd src && pytest ../tests",
      "(cd tests/unit && ls) && pytest",
      "bash -lc 'cd tests; pytest -q'",
      'result=$(pytest -q); echo "$result"',
      "if pytest; then git commit -m done; fi",
      "cat > notes.txt <<EOF\nnotes\nEOF\npytest",
      "pytest \\\n  -q  # everything",
      "npm test",
    ],
  });
});

test("lets through narrower runs, and commands that only mention a runner", () => {
  const repo = pythonRepo({ "package.json": '{"scripts": {"test": "pytest", "loop": "npm run loop"}}' });
  expectVerdicts(repo, {
    allowed: [
      "pytest tests/unit",
      "pytest -x tests/unit/",
      "pytest --verbose tests/unit",
      "pytest -n 4 tests/unit/test_cart.py",
      "pytest 'tests/unit/test_cart.py::test_cart[a b]'",
      "pytest tests/unit/test_cart.py tests/api/test_login.py",
      "pytest tests/unit/test_*.py",
      "pytest -k cart",
      "pytest tests -xk 'cart and not login'",
      "pytest -m smoke",
      "pytest --lf",
      "pytest --collect-only -q",
      "pytest --version",
      "pytest --help",
      "pytest $FILES",
      "pytest $(whichtests --format plain)",
      "git diff --name-only | xargs pytest",
      "cd tests/unit && pytest",
      "cd tests && pytest api",
      'cd "$ELSEWHERE" && pytest',
      `cd ${scratchFolder()} && pytest`,
      "uv run --directory tests/api pytest",
      "python -m unittest tests.unit.test_cart",
      "python manage.py test shop.tests",
      "npm test -- tests/unit",
      "npm run loop",
      'FULL_SUITE_REASON="certifying a release" pytest',
      "FULL_SUITE_REASON='timings' cd tests && uv run pytest",
      "export FULL_SUITE_REASON=release; npm test",
      "whichtests run",
      'git commit -m "Fix the build; pytest passes && so does npm test"',
      "git commit -m \"$(cat <<'EOF'\nDon't (ever) skip\n\npytest\nEOF\n)\"",
      "cat > run.sh <<EOF\npytest\nEOF",
      "echo pytest",
      "# pytest",
      "grep -rn pytest tests",
      "pip install pytest",
      "uv add --dev pytest",
      "python -m pip show pytest",
      "python -c 'import pytest'",
      "command -v pytest",
      "cat pytest.ini",
      "npx jest",
      "pytest 'unclosed",
    ],
  });
});

test("reads PowerShell, and a call from a subfolder", () => {
  const repo = pythonRepo();
  const denied = ["pytest .\\tests\\", "Set-Location tests; & ..\\.venv\\Scripts\\python.exe -m pytest"];
  const allowed = ["pytest tests\\unit", '$env:FULL_SUITE_REASON = "release"; pytest'];
  expectVerdicts(repo, { denied, allowed }, { tool: "PowerShell" });
  expectVerdicts(repo, { denied: ["cd ../.. && pytest", "pytest .."], allowed: ["pytest"] }, { cwd: "tests/unit" });
});

test("knows a suite's configured command", () => {
  const repo = Repo.with({
    "whichtests.toml": `[[suites]]
id = "shell"
runner = "custom"
include = ["checks/*.bats"]
command = ["./check.sh", "{files}"]
full-command = ["make", "check"]
`,
    "checks/a.bats": "a\n",
    "checks/b.bats": "b\n",
  }).write({ "checks/a.bats": "changed\n" });
  expectVerdicts(repo, {
    denied: ["./check.sh", "./check.sh checks", "make check"],
    allowed: ["./check.sh checks/a.bats", "make docs"],
  });
});

test("gives a command that runs just the selection, with the variables and flags that were typed", (context) => {
  const command = JSON.stringify([python(context), "-m", "pytest"]);
  const repo = pythonRepo({ "whichtests.toml": `[[suites]]\nrunner = "pytest"\ncommand = ${command}\n` });
  const reason = denial(repo, "TZ=UTC pytest tests -v -o 'cache_dir=a b' 2>&1 | tail");
  expect(reason).toContain("can break only 1 of its 2 tests");
  expect(reason).toContain("FULL_SUITE_REASON=");
  const instead = reason.split("\n")[1];
  expect(instead).toMatch(/^ {2}TZ=UTC .* run -- -v -o 'cache_dir=a b'$/);
  const output = execFileSync("sh", ["-c", instead], { cwd: repo.root, env: cleanEnv(repo.env), stdio: "pipe" });
  expect(String(output).match(/test_\w+ PASSED/g)).toEqual(["test_cart PASSED"]);
});

test("is silent when everything must run, and on any error of its own", () => {
  const repo = pythonRepo();
  expect(denial(repo.write({ "prices.csv": "1\n" }), "pytest")).toBeUndefined();
  expect(denial(repo.write({ "prices.csv": null, "whichtests.toml": "= broken" }), "pytest")).toBeUndefined();
  repo.write({ "whichtests.toml": null });
  const inputs = ["", "{", "null", '{"tool_input": {}}', '{"tool_name": "Read", "tool_input": {"command": "pytest"}}'];
  for (const input of inputs)
    expect(repo.whichtests(["guard"], { input })).toEqual({ status: 0, stdout: "", stderr: "" });
  const input = '{"tool_input": {"command": "pytest"}}';
  expect(repo.whichtests(["guard", "-C", ".."], { input, cwd: "src" }).stdout).toContain('"deny"');
});

test("writes the stated reason for a full run into the ledger", () => {
  const repo = pythonRepo();
  denial(repo, 'FULL_SUITE_REASON="not a full run" pytest -k cart');
  denial(repo, 'TOKEN=secret FULL_SUITE_REASON="it\'s a \\"release\\"" uv run pytest -q');
  const rows = readFileSync(join(repo.env.WHICHTESTS_STATE_DIR, "ledger.jsonl"), "utf8").trim().split("\n");
  expect(rows.map((row) => JSON.parse(row))).toMatchObject([
    { kind: "full_suite", reason: 'it\'s a "release"', command: "pytest -q", commit: repo.git("rev-parse", "HEAD") },
  ]);
});

test("rules out other commands without reading the main bundle", () => {
  const repo = pythonRepo({ "package.json": '{"scripts": {"build": "tsc", "test": "pytest"}}' });
  const folder = scratchFolder();
  copyFileSync(COMMAND, join(folder, "entry.cjs"));
  new Repo(folder).write({ "main.cjs": 'console.log("read");' });
  const output = (command) => {
    const input = JSON.stringify({ cwd: repo.root, tool_input: { command } });
    return spawnSync(process.execPath, [join(folder, "entry.cjs"), "guard"], { input, encoding: "utf8" }).stdout;
  };
  expect(["ls tests", "npm run build", "git commit -m pytest", "npm test"].map(output)).toEqual(["", "", "", "read\n"]);
});

function javascriptRepo(manifest, header) {
  const test = (name) => `${header}\ntest("${name}", () => 1);\n`;
  return Repo.with({
    "package.json": JSON.stringify(manifest),
    "src/cart/cart.test.js": test("cart"),
    "src/login.test.js": test("login"),
  }).edit("src/login.test.js", "1", "2");
}

test.each([
  {
    runner: "vitest",
    header: 'import { test } from "vitest";',
    script: "tsc --noEmit && cross-env CI=1 vitest run --reporter dot",
    denied: ["npm t", "pnpm run test", "yarn test --run", "bun run test", "pnpm vitest", "npx -y vitest@4 run src"],
    allowed: ["npm test -- cart", "yarn test -t login", "npx vitest --run login", "vitest list", "pnpm -F web test"],
  },
  {
    runner: "jest",
    header: "",
    script: "jest --config package.json",
    denied: ["cd src/cart && npm test --silent", "yarn jest -w 2 --ci", "node node_modules/jest/bin/jest.js"],
    allowed: ["npx jest src/cart", "npx jest --verbose login", "npm test -- -o", "npm run lint", "npm i -D jest"],
  },
  {
    runner: "mocha",
    header: "",
    script: "c8 --reporter lcov mocha -r ./setup.js 'src/**/*.test.js'",
    denied: ["npm test", "npx mocha --timeout 5000 --recursive src"],
    allowed: ["npm test -- --grep cart", "npx mocha src/login.test.js"],
  },
  {
    runner: "node-test",
    header: 'import { test } from "node:test";',
    script: "node --test",
    denied: ["node --run test", "node --import tsx --test 'src/**/*.test.js'"],
    allowed: ["node --test src/login.test.js", "node --test --test-name-pattern=cart", "node src/login.test.js"],
  },
  {
    runner: "playwright",
    header: 'import { test } from "@playwright/test";',
    script: "playwright test",
    denied: ["npx playwright test --workers 4", "pnpm exec playwright test --project chromium"],
    allowed: ["npx playwright install", "npx playwright test login", "npx playwright test -g cart"],
  },
  {
    runner: "bun",
    header: 'import { test } from "bun:test";',
    script: "bun test",
    denied: ["bun test", "bun test --timeout 20 ./src"],
    allowed: ["bun test cart", "bun install"],
  },
  { runner: "deno", header: "", script: "deno test", denied: ["deno test -A"], allowed: ["deno test --filter cart"] },
])("knows $runner and the scripts that start it", ({ runner, header, script, ...lines }) => {
  const whichtests = { suites: [{ runner, include: ["src/**/*.test.js"] }] };
  expectVerdicts(javascriptRepo({ scripts: { test: script, lint: "eslint ." }, whichtests }, header), lines);
});

test("knows PHPUnit, Artisan and Composer's scripts", () => {
  const test = (name) =>
    `<?php\nclass ${name}Test extends PHPUnit\\Framework\\TestCase { function testIt() { $this->assertTrue(true); } }\n`;
  const scripts = { test: ["@php artisan config:clear", "@php artisan test"], unit: "phpunit tests/Unit" };
  const repo = Repo.with({
    "composer.json": JSON.stringify({ "require-dev": { "phpunit/phpunit": "^11" }, scripts }),
    "phpunit.xml":
      '<phpunit><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>',
    "tests/Unit/CartTest.php": test("Cart"),
    "tests/Feature/LoginTest.php": test("Login"),
  }).edit("tests/Unit/CartTest.php", "true", "!false");
  expectVerdicts(repo, {
    denied: [
      "vendor/bin/phpunit -c phpunit.xml --coverage-html tests/report",
      "php -d memory_limit=-1 ./vendor/bin/pest tests",
      "php artisan test --parallel",
      "./vendor/bin/sail test",
      "composer test",
    ],
    allowed: [
      "vendor/bin/phpunit --filter testIt",
      "php artisan test tests/Feature",
      "php artisan make:test OtherTest",
      "composer unit",
      "composer test -- --testsuite=Unit",
    ],
  });
});

test("knows a Django project's own runner", () => {
  const tests = "from django.test import TestCase\n\nclass Tests(TestCase):\n    def test_it(self):\n        pass\n";
  const repo = Repo.with({
    "manage.py":
      'import os\nfrom django.core.management import execute_from_command_line\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")\n',
    "settings.py": 'INSTALLED_APPS = ["cart", "login"]\n',
    "cart/__init__.py": "",
    "cart/tests.py": tests,
    "login/__init__.py": "",
    "login/tests.py": tests,
  }).edit("cart/tests.py", "pass", "assert True");
  expect(repo.select().suites).toMatchObject([{ runner: "django" }]);
  expectVerdicts(repo, {
    denied: ["./manage.py test --settings site.ci --parallel auto"],
    allowed: ["python manage.py test cart", "python manage.py migrate"],
  });
});

test("a run that is told to look for other tests is let through, and `run` widens for it", () => {
  const repo = pythonRepo({ "live.ini": "[pytest]\npython_files = live_*.py\n" });
  expectVerdicts(repo, {
    denied: ["pytest -c pytest.ini", "pytest -o log_cli=true"],
    allowed: ["pytest -c live.ini", "pytest --doctest-modules", "pytest -o python_files=live_*.py"],
  });
  const { stderr } = repo.whichtests(["run", "--dry-run", "--", "--config-file=live.ini"]);
  expect(stderr).toContain("forced: --config-file=live.ini may change which tests there are");
});
