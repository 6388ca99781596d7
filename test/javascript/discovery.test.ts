import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { describe, expect, test } from "vitest";
import { cleanEnv, Repo } from "../support/repo";
import { need } from "../support/tools";
import { installedRepo, json, testFiles } from "./projects";

const DECLARATIONS = {
  vitest: 'import { test } from "vitest";\ntest',
  jest: "test",
  mocha: "it",
  node: 'const test = require("node:test");\ntest',
  playwright: 'const { test } = require("@playwright/test");\ntest',
  bun: 'import { test } from "bun:test";\ntest',
  deno: "Deno.test",
};

const playwright = (config) => ({ "playwright.config.js": `module.exports = ${config};` });

/** A script, the files with tests, and any configs. The runner itself says which of the files it runs. */
const CASES = {
  vitest: [
    ["vitest run Cart", "src/cart.test.js src/tax.test.js"],
    ["vitest run --environment node", "node/a.test.js src/b.test.js"],
    [
      "vitest --config own.mjs --mode dev run",
      "checks/a.js",
      { "own.mjs": 'export default { test: { dir: "checks", include: ["*.js"] } };' },
    ],
    ["vitest run src/a.test.js:2", "src/a.test.js src/b.test.js"],
    [
      "vitest run",
      "unit/a.test.js src/b.test.js",
      { "vitest.config.mjs": 'export default { test: { dir: process.env.NO ? "live" : "unit" } };' },
    ],
  ],
  jest: [
    ["jest Cart", "src/cart.test.js src/tax.test.js"],
    ["jest --testPathIgnorePatterns slow live", "a.test.js slow/b.test.js live/c.test.js"],
    ["jest --env node -t src", "node/a.test.js src/b.test.js"],
    ["jest --roots live", "live/a.test.js src/b.test.js", { "jest.config.json": json({ roots: ["src"] }) }],
    [
      "jest --projects apps/a apps/b",
      "apps/a/x.check.js apps/b/y.test.js z.test.js",
      { "apps/a/jest.config.json": json({ testRegex: "check" }), "apps/b/package.json": "{}" },
    ],
    ...[
      { projects: [{ rootDir: "src" }] },
      { projects: [{ rootDir: ".", roots: ["<rootDir>/src"] }] },
      { projects: [{ rootDir: "<rootDir>/../src" }], rootDir: "../src" },
      { projects: [{ roots: ["../src"] }], rootDir: ".." },
      { projects: ["sr*"] },
    ].map((config) => [
      "jest -c tools/jest.json",
      "src/a.test.js",
      { "tools/jest.json": json(config), "src/package.json": "{}" },
    ]),
    [
      "jest -c tools/jest.config.js",
      "src/a.test.js",
      { "tools/jest.config.js": `module.exports = { projects: JSON.parse('[{"rootDir": "src"}]') };` },
    ],
    [
      "jest --rootDir src",
      "src/a.test.js src/b.check.js",
      {
        "jest.config.json": json({ projects: [{ displayName: "unit" }, "app"] }),
        "app/jest.config.json": json({ displayName: "app", testRegex: "check" }),
      },
    ],
    [`jest --config '{"testRegex":"check"}'`, "a.check.js b.test.js"],
    [
      "jest",
      "a.test.js old/b.test.js old/keep.test.js",
      { "jest.config.json": json({ testMatch: ["**/*.test.js", "!**/old/**", "**/keep.test.js"] }) },
    ],
    ["jest", "a/b.js old/c.js", { "jest.config.json": json({ roots: ["a", "old"], testMatch: ["!**/old/**"] }) }],
    ["jest", "a.check.js", { manifest: { jest: "./own.json" }, "own.json": json({ testRegex: "check" }) }],
  ],
  mocha: [
    ["mocha spec/cart", "spec/cart.js spec/tax.js"],
    ["mocha spec/*", "spec/a.js spec/unit/b.js"],
    ["mocha -g api", "test/a.js api/b.js"],
    ["mocha $(find src -name '*.js')", "src/a.js"],
    ["SUITE=unit; mocha spec/$SUITE/*.js", "spec/unit/a.js"],
    ["MOCHA_OPTIONS=--recursive mocha", "test/a.js test/deep/b.js"],
    ["cd app && mocha", "app/test/a.js app/test/deep/b.js", { ".mocharc.json": json({ recursive: true }) }],
    ["cd app && mocha", "app/test/a.js app/test/deep/b.js", { manifest: { mocha: { recursive: true } } }],
    ["mocha --no-config", "test/a.js spec/b.js", { ".mocharc.json": json({ spec: "spec" }) }],
  ],
  node: [
    ["node --test", "a.test.js b-test.js c_test.js test-d.js test.js test/deep/e.js f.spec.js"],
    ["node --test --test-name-pattern src", "a.test.js src/b.test.js"],
    ["node --test $(find src -name '*.check.js')", "src/a.check.js"],
  ],
  playwright: [
    ["playwright test", "a.spec.js B.Spec.js c.js", playwright("{}")],
    [
      "playwright test 'CART|tax' ship.spec.js:2",
      "cart.spec.js tax.spec.js ship.spec.js pay.spec.js",
      playwright("{}"),
    ],
    ["playwright test --grep-invert slow", "a.spec.js slow/b.js", playwright("{}")],
    ["playwright test", "A.E2E.js b.js", playwright("{ testMatch: /e2e/i }")],
    ["playwright test", "e2e/a.spec.js b.spec.js", playwright('{ testDir: process.env.NO ? "live" : "e2e" }')],
    [
      "playwright test cart",
      "auth.setup.js cart.spec.js tax.spec.js",
      playwright('{ projects: [{ name: "auth", testMatch: /setup/ }, { name: "web", dependencies: ["auth"] }] }'),
    ],
  ],
  bun: [
    ["bun test", "a.test.js b_test.ts c.spec.tsx d_spec.js E.Test.js f.js"],
    ["bun test ./checks/a.js", "checks/a.js b.test.js"],
    ["bun --bun test -t src", "a.test.js src/b.test.js"],
    ["bun test ./live", "live/a.test.js src/b.test.js", { "bunfig.toml": '[test]\nroot = "src"\n' }],
  ],
  deno: [
    ["deno test -A --no-check", "a_test.ts b.test.js test.ts __tests__/c.js d.spec.ts"],
    ["deno test -A --no-check --filter src", "a_test.ts src/b_test.ts"],
    ["deno test -A --no-check checks/*", "checks/a.ts checks/deep/b_test.ts"],
    [
      "deno test -A --no-check",
      "src/a_test.ts lib/checks/b.ts",
      {
        "deno.json": json({ workspace: ["./lib"], test: { include: ["src"] } }),
        "lib/deno.json": json({ test: { include: ["checks/b.ts"] } }),
      },
    ],
  ],
};

describe.for(Object.entries(CASES))("%s", ([runner, cases]) => {
  test.for(cases)(
    "finds the files that `%s` runs, of %s",
    ([script, paths, { manifest, ...configs } = {}], context) => {
      if (runner === "bun" || runner === "deno") need(context, runner, [runner, "--version"]);
      const source = (path) => `${DECLARATIONS[runner]}("src api", () => {
  process.getBuiltinModule("node:fs").appendFileSync(process.env.RAN, ${json(`${path}\n`)});
});\n`;
      const repo = installedRepo({
        "package.json": json({ scripts: { test: script }, ...manifest }),
        ...Object.fromEntries(paths.split(" ").map((path) => [path, source(path)])),
        ...configs,
      });
      const env = cleanEnv({
        RAN: repo.path("ran.log"),
        PATH: repo.path("node_modules/.bin") + delimiter + process.env.PATH,
      });
      const { status, stdout, stderr } = spawnSync("sh", ["-c", script], { cwd: repo.root, env, encoding: "utf8" });
      expect(status, stdout + stderr).toBe(0);
      const ran = repo.read("ran.log").trim().split("\n");
      expect(Object.values(testFiles(repo)).flat()).toEqual(expect.arrayContaining(ran));
    },
  );
});

test("older Mocha's `extends` and `mocha.opts`, an installed Jest preset and Deno's long tasks count too", () => {
  const tests = ["one/test/deep/a.js", "two/test/deep/b.js", "three/checks/c.js", "four/d_test.ts"];
  const repo = Repo.with({
    "one/package.json": json({ scripts: { test: "mocha" } }),
    "one/.mocharc.json": json({ extends: "./base.json" }),
    "one/base.json": json({ recursive: true }),
    "two/package.json": json({ scripts: { test: "mocha" } }),
    "two/test/mocha.opts": "# All of them\n--recursive\n--timeout 500\n",
    "three/package.json": json({ scripts: { test: "jest" }, jest: { preset: "@house/jest-preset" } }),
    "four/deno.json": json({ tasks: { test: { description: "Tests", command: "deno test -A" } } }),
    ...Object.fromEntries(tests.map((path) => [path, 'it("works", () => {});\n'])),
  });
  expect(Object.values(testFiles(repo)).flat().sort()).toEqual(tests.sort());
});

test.for(["vitest run src/*.test.js", "jest src/*.test.js", "mocha src/*"])(
  "a full run of `%s` has the files that the shell would have found",
  (script) => {
    const repo = installedRepo({
      "package.json": json({ scripts: { test: script } }),
      "src/a.test.js": 'it("works", () => {});\n',
    });
    expect(repo.json(["run", "--all", "--dry-run"]).commands[0].argv).toContain("src/a.test.js");
  },
);
