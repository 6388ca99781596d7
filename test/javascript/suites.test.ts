import { describe, expect, test } from "vitest";
import { Repo } from "../support/repo";
import { json, testFiles } from "./projects";

const TEST = 'test("works", () => {});\n';
const tests = (...paths) => Object.fromEntries(paths.map((path) => [path, TEST]));
const scripts = (given, rest = {}) => json({ scripts: given, ...rest });
const verdicts = (repo) =>
  Object.fromEntries(
    repo.select().suites.map(({ id, verdict, selected }) => [id, verdict === "run_all" ? "all" : selected]),
  );

describe("test files", () => {
  test("a Vitest config that merges, spreads and lists projects", () => {
    const repo = Repo.with({
      "package.json": scripts({ test: "vitest", "test:watch": "vitest --watch" }),
      "vitest.shared.ts": `import { configDefaults } from "vitest/config";
export const shared = { test: { exclude: [...configDefaults.exclude, "**/slow/**"] } };`,
      "vitest.config.ts": `import { defineConfig, mergeConfig } from "vitest/config";
import { shared } from "./vitest.shared";
export default defineConfig(({ mode }) => mergeConfig(shared, {
  test: { projects: ["packages/*", "!packages/old", { extends: true, test: { include: ["flows/**/*.flow.ts"] } }] },
}));`,
      "packages/a/package.json": scripts({ test: "vitest run" }),
      "packages/a/vitest.config.js": 'export default { test: { dir: "spec" } };',
      ...tests("flows/pay.flow.ts", "flows/slow/ship.flow.ts", "flows/other.test.ts", "packages/old/x.test.ts"),
      ...tests("packages/a/spec/a.test.ts", "packages/a/src/no.test.ts", "packages/b/b.spec.js"),
    });
    expect(testFiles(repo)).toEqual({
      vitest: ["flows/pay.flow.ts", "packages/a/spec/a.test.ts", "packages/b/b.spec.js"],
    });
  });

  test("patterns that cannot be read find every file with tests, and force no full run", () => {
    const repo = Repo.with({
      "package.json": scripts({ test: "vitest" }),
      "vitest.config.ts": 'import { preset } from "some-preset";\nexport default preset({ strict: true });',
      "src/tax.ts": "export const tax = () => 1;",
      "checks/tax.ts": 'import { tax } from "../src/tax";\ntest("tax", () => tax());',
      ...tests("src/a.test.ts"),
    });
    expect(repo.edit("src/tax.ts", "1", "2").selected()).toEqual(["checks/tax.ts"]);
  });

  test("a second Jest config is a second suite", () => {
    const jest = {
      rootDir: "src",
      testRegex: ".*\\.spec\\.ts$",
      moduleFileExtensions: ["js", "ts"],
      testPathIgnorePatterns: ["<rootDir>/old/"],
    };
    const repo = Repo.with({
      "package.json": scripts(
        { test: "jest", "test:cov": "jest --coverage", "test:e2e": "jest --config ./test/e2e.json" },
        { jest },
      ),
      "test/e2e.json": json({ rootDir: ".", testRegex: ".e2e-spec.ts$" }),
      ...tests("src/a.spec.ts", "src/old/b.spec.ts", "src/new/old/c.spec.ts", "test/app.e2e-spec.ts"),
    });
    expect(testFiles(repo)).toEqual({
      jest: ["src/a.spec.ts", "src/new/old/c.spec.ts"],
      "jest:test:e2e": ["test/app.e2e-spec.ts"],
    });
  });

  test("Next.js wraps a Jest config", () => {
    const repo = Repo.with({
      "package.json": scripts({ test: "jest" }),
      "jest.config.js": `const nextJest = require("next/jest");
const create = nextJest({ dir: "./" });
module.exports = create({ testMatch: ["<rootDir>/unit/**/*.js"] });`,
      ...tests("unit/a.js", "e2e/a.spec.js"),
    });
    expect(testFiles(repo)).toEqual({ jest: ["unit/a.js"] });
  });

  test("decoys in fixture folders make no suites, and a script that cannot be read falls back on imports", () => {
    const imported = `import test from "node:test";\n${TEST}`;
    const repo = Repo.with({
      "package.json": scripts({ test: "node scripts/run.js" }),
      "test/a.test.ts": imported,
      "test/support.ts": "export const one = 1;",
      "fixtures/jest/package.json": scripts({ test: "jest" }),
      "fixtures/node/b.test.js": imported,
      "test/cases/one/vitest.config.ts": "export default {};",
      "templates/starter/package.json": scripts({ test: "vitest" }),
      ...tests("fixtures/jest/a.test.js", "test/cases/one/a.test.ts", "templates/starter/a.test.ts"),
    });
    expect(testFiles(repo)).toEqual({ "node-test": ["test/a.test.ts"] });
  });

  test("a runner's name in a string makes no suite", () => {
    const repo = Repo.with({
      "package.json": scripts({ test: "vitest" }),
      "writer.test.ts": `const samples = ['import "node:test"', 'import "bun:test"', "Deno.test()"];\n${TEST}`,
      "edge/a_test.ts": 'Deno.test("works", () => {});',
      "cli/b_test.js": 'require("node:test")("works", () => {});',
    });
    expect(testFiles(repo)).toEqual({
      deno: ["edge/a_test.ts"],
      "node-test": ["cli/b_test.js"],
      vitest: ["writer.test.ts"],
    });
  });

  test("Mocha's flags, Bun's filters and Deno's folders", () => {
    const repo = Repo.with({
      "package.json": scripts({
        test: "nyc --reporter lcov mocha --timeout 500 --recursive --exit spec --exclude 'spec/slow/**' 2>&1",
        "test:bun": "bun test runtimes/bun",
        "test:deno": "deno test --allow-read runtimes/deno",
      }),
      ...tests("spec/a.js", "spec/deep/b.js", "spec/slow/c.js", "runtimes/bun/a.test.ts", "runtimes/deno/a_test.ts"),
    });
    expect(testFiles(repo)).toEqual({
      bun: ["runtimes/bun/a.test.ts"],
      deno: ["runtimes/deno/a_test.ts"],
      mocha: ["spec/a.js", "spec/deep/b.js"],
    });
  });
});

describe("set-up", () => {
  test("a setup file reaches the tests of its own project", () => {
    const repo = Repo.with({
      "package.json": scripts({ test: "vitest" }),
      "vitest.config.ts": `export default { test: { projects: [
  { test: { include: ["dom/*.test.ts"], setupFiles: "./dom/setup" } },
  { test: { include: ["api/*.test.ts"] } },
] } };`,
      "dom/setup.ts": 'import { width } from "./screen";\nglobalThis.measure = () => width();',
      "dom/screen.ts": "export const width = () => 1;",
      ...tests("dom/a.test.ts", "api/b.test.ts"),
    });
    expect(repo.edit("dom/screen.ts", "1", "2").selected()).toEqual(["dom/a.test.ts"]);
  });

  test("a Playwright project reaches the setup project that it depends on", () => {
    const spec = `import { test } from "@playwright/test";\n${TEST}`;
    const repo = Repo.with({
      "package.json": json({}),
      "playwright.config.ts": `import { defineConfig, devices } from "@playwright/test";
export default defineConfig({ testDir: "./e2e", projects: [
  { name: "setup", testMatch: /.*\\.setup\\.ts/ },
  { name: "member", testMatch: "member/*.spec.ts", use: { ...devices["Desktop Chrome"] }, dependencies: ["setup"] },
  { name: "guest", testIgnore: "member/**" },
] });`,
      "e2e/auth.setup.ts":
        'import { test as setup } from "@playwright/test";\nimport { user } from "./user";\nsetup("signs in", () => user());',
      "e2e/user.ts": "export const user = () => 1;",
      "e2e/member/cart.spec.ts": spec,
      "e2e/home.spec.ts": spec,
    });
    expect(repo.edit("e2e/user.ts", "1", "2").selected()).toEqual(["e2e/auth.setup.ts", "e2e/member/cart.spec.ts"]);
    repo.commit().write({ "e2e/home.spec.ts-snapshots/top-linux.png": "picture" });
    expect(repo.selected()).toEqual(["e2e/home.spec.ts"]);
  });
});

describe("many suites", () => {
  test("a Python back end and a TypeScript front end each get a verdict", () => {
    const repo = Repo.with({
      "backend/pyproject.toml": '[project]\nname = "api"\n[tool.pytest.ini_options]\n',
      "backend/requirements.txt": "flask==3.0.0\n",
      "backend/tests/test_api.py": "def test_api():\n    assert True\n",
      "frontend/package.json": scripts({ test: "vitest" }, { dependencies: { react: "19.0.0" } }),
      ...tests("frontend/src/a.test.ts"),
    });
    expect(verdicts(repo.edit("backend/requirements.txt", "3.0", "3.1"))).toEqual({
      "pytest:backend": "all",
      "vitest:frontend": 0,
    });
    repo.commit().edit("frontend/package.json", "19.0", "19.1");
    expect(verdicts(repo)).toEqual({ "pytest:backend": 0, "vitest:frontend": "all" });
  });

  test("a browser suite runs for what the apps that it drives are built from", () => {
    const repo = Repo.with({
      "backend/pyproject.toml": '[project]\nname = "api"\n[tool.pytest.ini_options]\n',
      "backend/requirements.txt": "flask==3.0.0\n",
      "backend/tests/test_api.py": "def test_api():\n    assert True\n",
      "web/package.json": scripts({ test: "vitest" }),
      "web/vite.config.ts": "export default { base: '/a/' };",
      "e2e/playwright.config.ts": "export default {};",
      ...tests("web/a.test.ts", "e2e/a.spec.ts"),
    });
    repo.edit("backend/requirements.txt", "3.0", "3.1");
    expect(verdicts(repo)).toEqual({ "playwright:e2e": "all", "pytest:backend": "all", "vitest:web": 0 });
    repo.commit().edit("web/vite.config.ts", "/a/", "/b/");
    expect(verdicts(repo)).toEqual({ "playwright:e2e": "all", "pytest:backend": 0, "vitest:web": "all" });
  });

  test("a package's manifest runs its own suite and those that depend on it", () => {
    const member = (name, dependencies) => ({
      [`packages/${name}/package.json`]: scripts({ test: "jest" }, { name, dependencies }),
      ...tests(`packages/${name}/a.test.js`),
    });
    const repo = Repo.with({
      "package.json": json({ workspaces: ["packages/*"] }),
      ...member("core", { dayjs: "1.0.0" }),
      ...member("app", { core: "*" }),
      ...member("other", {}),
    });
    repo.edit("packages/core/package.json", "1.0.0", "2.0.0");
    expect(verdicts(repo)).toEqual({
      "jest:packages/app": "all",
      "jest:packages/core": "all",
      "jest:packages/other": 0,
    });
  });
});

describe.for(["mocha -r ts-node/register test/a.test.ts", "node -r ts-node/register --test"])("%s", (command) => {
  test.for([
    ["false", ["test/a.test.ts"]],
    ["true", []],
  ])("checks types or not with TS_NODE_TRANSPILE_ONLY=%s", ([value, expected]) => {
    const repo = Repo.with({
      "package.json": scripts({ test: `TS_NODE_TRANSPILE_ONLY=${value} ${command}` }),
      "tax.ts": "export const rate: number = 1;",
      "test/a.test.ts": `import "../tax";\n${TEST}`,
    });
    expect(repo.edit("tax.ts", "number", "string").selected()).toEqual(expected);
  });
});

describe("manifests", () => {
  const manifest = scripts(
    { test: "jest", lint: "eslint src" },
    { version: "1.0.0", dependencies: { ms: "*" }, devDependencies: { eslint: "^9.0.0" } },
  );
  /** The linter needs `espree` and `ms`, and the project needs `ms` too. */
  const LOCKS = {
    "package-lock.json": json({
      packages: {
        "": { dependencies: { ms: "*" }, devDependencies: { eslint: "^9.0.0" } },
        "node_modules/eslint": { version: "9.0.0", dependencies: { espree: "*", ms: "*" } },
        "node_modules/espree": { version: "7.7.7" },
        "node_modules/ms": { version: "2.2.2" },
      },
    }),
    "pnpm-lock.yaml": `lockfileVersion: '6.1'
importers:
  .:
    dependencies:
      ms: {specifier: '*', version: 2.2.2}
    devDependencies:
      eslint: {specifier: ^9.0.0, version: 9.0.0}
snapshots:
  eslint@9.0.0:
    dependencies: {espree: 7.7.7, ms: 2.2.2}
  espree@7.7.7: {}
  ms@2.2.2: {}
`,
    "yarn.lock": `# yarn lockfile v1

eslint@^9.0.0:
  version "9.0.0"
  dependencies:
    espree "*"
    ms "*"

espree@*:
  version "7.7.7"

ms@*:
  version "2.2.2"
`,
    "bun.lock": `{ "packages": {
  "eslint": ["eslint@9.0.0", "", { "dependencies": { "espree": "*", "ms": "*" } }],
  "espree": ["espree@7.7.7", "", {}],
  "ms": ["ms@2.2.2", "", {}],
} }`,
  };

  test.for(Object.entries(LOCKS))("%s counts, but not for what only a linter needs", ([name, lock]) => {
    const repo = Repo.with({ "package.json": manifest, [name]: lock, ...tests("a.test.js") });
    repo.write({ [name]: lock.replaceAll("9.0.0", "9.1.0").replaceAll("7.7.7", "8.0.0") });
    expect(repo.edit("package.json", "9.0.0", "9.1.0").selected()).toEqual([]);
    expect(repo.write({ [name]: lock.replaceAll("2.2.2", "3.0.0") }).selected()).toEqual(["run_all:config_changed"]);
  });

  test("a linter counts once a test uses it", () => {
    const repo = Repo.with({ "package.json": manifest, "a.test.js": `const { Linter } = require("eslint");\n${TEST}` });
    expect(repo.edit("package.json", "9.0.0", "9.1.0").selected()).toEqual(["run_all:config_changed"]);
  });

  test("versions, lint scripts, checking options and a docs site run nothing; Babel and emit options run all", () => {
    const repo = Repo.with({
      "package.json": manifest,
      "docs/package.json": json({ dependencies: { astro: "5.0.0" } }),
      "tsconfig.json": json({ compilerOptions: { noUnusedLocals: false, target: "ES2020" } }),
      "babel.config.js": 'module.exports = { presets: [require("./tools/preset")] };',
      "tools/preset.js": "module.exports = { loose: false };",
      ...tests("a.test.js"),
    });
    repo.edit("package.json", "1.0.0", "1.1.0").edit("package.json", "eslint src", "eslint .");
    expect(repo.edit("docs/package.json", "5.0", "6.0").edit("tsconfig.json", "false", "true").selected()).toEqual([]);
    expect(repo.commit().edit("tsconfig.json", "2020", "2022").selected()).toEqual(["run_all:config_changed"]);
    expect(repo.commit().edit("tools/preset.js", "false", "true").selected()).toEqual(["run_all:config_changed"]);
  });
});
