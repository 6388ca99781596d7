import { symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { Repo } from "../support/repo";

function installedRepo(files) {
  const repo = Repo.with({ ".gitignore": "node_modules\n", ...files });
  symlinkSync(resolve(import.meta.dirname, "../../node_modules"), repo.path("node_modules"), "junction");
  return repo;
}

const SHOP = `const RATE = 2;

function createShop() {
  const small = (n) => n + 1;
  function large(n) {
    return n * RATE;
  }
  return { price: (n) => (n === 0 ? 0 : n < 10 ? small(n) : large(n)) };
}
`;
const CASES = { free: [0, 0], small: [1, 2], large: [10, 20] };

const RUNNERS = {
  vitest: {
    script: "vitest run",
    extension: "ts",
    shop: `interface Unused {\r\n  a: 1;\r\n}\r\n${SHOP.replace("function c", "export function c")}`,
    head: 'import assert from "node:assert";\nimport * as child from "node:child_process";\nimport { test } from "vitest";\nimport { createShop } from "./shop";',
  },
  jest: {
    script: "jest",
    extension: "js",
    shop: `${SHOP}module.exports = { createShop };\n`,
    head: 'const assert = require("node:assert");\nconst child = require("node:child_process");\nconst { createShop } = require("./shop");',
  },
  "node-test": {
    script: "node --test",
    extension: "js",
    shop: `\ufeff${SHOP.replaceAll("\n", "\r\n")}module.exports = { createShop };\n`,
    head: 'const assert = require("node:assert");\nconst child = require("node:child_process");\nconst { test } = require("node:test");\nconst { createShop } = require("./shop");',
  },
};

describe.each(Object.entries(RUNNERS))("%s", (id, { script, extension, shop, head }) => {
  const testFile = (name, body) => [
    `${name}.test.${extension}`,
    `${head}\n\ntest("${name}", () => {\n  ${body};\n});\n`,
  ];
  const priced = Object.entries(CASES).map(([name, [n, price]]) =>
    testFile(name, `assert.equal(createShop().price(${n}), ${price})`),
  );
  const repoWith = (more = [], files = {}) =>
    installedRepo({
      "package.json": JSON.stringify({
        scripts: { test: script },
        devDependencies: id === "node-test" ? {} : { [id]: "*" },
      }),
      [`shop.${extension}`]: shop,
      ...Object.fromEntries([...priced, ...more]),
      ...files,
    });
  const chosen = (repo, ...flags) => repo.select(...flags).tests.map(({ file }) => file.split(".")[0]);

  test("rules out the files that did not enter a nested function, and no others", () => {
    const free = "createShop().price(0)";
    const repo = repoWith(
      [
        testFile("failing", `assert.equal(${free}, 1)`),
        testFile("git", `${free}; child.execFileSync("git", ["--version"])`),
        testFile("child", `${free}; child.execFileSync(process.execPath, ["tool.cjs"])`),
      ],
      { "tool.cjs": 'function greet() {\n  return "hi";\n}\ngreet();\n' },
    );
    const { status, stderr, stdout } = repo.whichtests(["run", "--all", "--record"]);
    expect(stderr, stdout).toMatch(/Recorded 6 tests/);
    expect(status).toBe(1);

    repo.edit(`shop.${extension}`, "n + 1", "n + 2");
    expect(chosen(repo)).toEqual(["failing", "git", "small"]);
    expect(chosen(repo, "--no-recording")).toHaveLength(6);
    repo.git("checkout", ".");
    expect(chosen(repo.edit(`shop.${extension}`, "RATE = 2", "RATE = 3"))).toContain("large");
    repo.git("checkout", ".");
    expect(chosen(repo.edit("tool.cjs", "hi", "ho"))).toContain("child");
  });

  test("a run that is filtered by name vouches for nothing", () => {
    const repo = repoWith();
    const filter = id === "node-test" ? "--test-name-pattern=free" : "--testNamePattern=free";
    expect(repo.whichtests(["run", "--record", "--files", `free.test.${extension}`, "--", filter]).stderr).toContain(
      "vouches for no test",
    );
    expect(chosen(repo.edit(`shop.${extension}`, "n + 1", "n + 2"))).toHaveLength(3);
  });

  test.each(id === "vitest" ? ["--no-isolate", "--pool=threads"] : [])(
    "what a worker has cached counts for each file under %s",
    (flag) => {
      const cached =
        "let kept;\nfunction build() {\n  return 1;\n}\nexport function get() {\n  return (kept ??= build());\n}\n";
      const user = (name) => [
        `${name}.test.ts`,
        'import { test } from "vitest";\nimport { get } from "./cached";\ntest("it", () => void get());\n',
      ];
      const repo = repoWith([user("one"), user("two")], { "cached.ts": cached });
      expect(repo.whichtests(["run", "--all", "--record", "--", flag, "--maxWorkers=1"]).stderr).toContain(
        "Recorded 5 tests",
      );
      expect(chosen(repo.edit("cached.ts", "return 1", "return 2"))).toEqual(["one", "two"]);
      repo.git("checkout", ".");
      expect(chosen(repo.edit("shop.ts", "n + 1", "n + 2"))).toContain("small");
    },
  );
});

test("Vitest records in an environment that loads modules as a browser would", () => {
  const { shop, head } = RUNNERS.vitest;
  const repo = installedRepo({
    "package.json": JSON.stringify({ type: "module", scripts: { test: "vitest run --environment ./dom.js" } }),
    "dom.js": 'export default { name: "dom", viteEnvironment: "client", setup: () => ({ teardown() {} }) };\n',
    "shop.ts": `${shop}export function empty() {}\n`,
    "small.test.ts": `${head}\ntest("small", () => assert.equal(createShop().price(1), 2));\n`,
    "large.test.ts": `${head}\ntest("large", () => assert.equal(createShop().price(10), 20));\n`,
  });
  const { status, stdout, stderr } = repo.whichtests(["run", "--all", "--record"]);
  expect(status, stdout + stderr).toBe(0);
  // An empty function leaves no mark in a source map. It counts as entered, which is no gap in the graph.
  expect(repo.whichtests(["audit", "--faults", "0", "--commits", "0"]).stdout).toContain("Recording: 0 functions");
  expect(repo.edit("shop.ts", "n + 1", "n + 2").select().tests).toMatchObject([{ file: "small.test.ts" }]);
});

test.each([[[]], [["--sequence.hooks=list"]], [["--pool=threads"]]])(
  "what a Vitest file runs after its last test counts for it, with %j",
  (flags) => {
    const endings = {
      hook: "afterAll(() => close());",
      cleanup: "beforeAll(() => () => close());",
      fixture: `const it = test.extend({ db: [async ({}, use) => { await use(1); close(); }, { scope: "file" }] });
it("uses it", ({ db }) => {});`,
      unused: 'test("never", () => void (Math.PI < 0 && close()));',
    };
    const head = 'import { afterAll, beforeAll, test } from "vitest";\nimport { close } from "./db";';
    const repo = installedRepo({
      "package.json": JSON.stringify({ scripts: { test: "vitest run" }, devDependencies: { vitest: "*" } }),
      "db.ts": "export function close() {\n  return 1;\n}\n",
      ...Object.fromEntries(
        Object.entries(endings).map(([name, code]) => [`${name}.test.ts`, `${head}\n${code}\ntest("it", () => {});\n`]),
      ),
    });
    const { status, stdout, stderr } = repo.whichtests(["run", "--all", "--record", "--", ...flags]);
    expect(status, stdout + stderr).toBe(0);
    const { tests } = repo.edit("db.ts", "return 1", "throw new Error()").select();
    expect(tests.map(({ file }) => file)).toEqual(["cleanup.test.ts", "fixture.test.ts", "hook.test.ts"]);
  },
);

test("a Vitest file with a fixture that lasts as long as its worker is not ruled out", () => {
  const repo = installedRepo({
    "package.json": JSON.stringify({ scripts: { test: "vitest run" }, devDependencies: { vitest: "*" } }),
    "db.ts": "export function close() {\n  return 1;\n}\n",
    "fixtures.ts": `import { test } from "vitest";
import { close } from "./db";
export const it = test.extend({ db: [async ({}, use) => { await use(1); close(); }, { scope: "worker" }] });`,
    "worker.test.ts": 'import { it } from "./fixtures";\nit("uses it", ({ db }) => {});\n',
    "unused.test.ts": `import { test } from "vitest";
import { close } from "./db";
test("never", () => void (Math.PI < 0 && close()));`,
  });
  const { status, stdout, stderr } = repo.whichtests(["run", "--all", "--record"]);
  expect(status, stdout + stderr).toBe(0);
  expect(repo.edit("db.ts", "return 1", "throw new Error()").select().tests).toMatchObject([
    { file: "worker.test.ts" },
  ]);
});

test.for([
  ["a function's property", "size: 1", "size: 2"],
  ["the last use of an import", "return zone;", "return 0;"],
])("%s counts for a file that enters no function", ([, from, to]) => {
  const repo = installedRepo({
    "package.json": JSON.stringify({ scripts: { test: "vitest run" }, devDependencies: { vitest: "*" } }),
    "zone.ts": "globalThis.zone = 1;\nexport const zone = 1;\n",
    "menu.ts":
      'import { zone } from "./zone";\nexport function Menu() {\n  return zone;\n}\nMenu.defaults = { size: 1 };\n',
    "menu.test.ts": `import { expect, test } from "vitest";
import { Menu } from "./menu";
test("reads", () => expect(Menu.defaults.size + globalThis.zone).toBe(2));`,
  });
  expect(repo.whichtests(["run", "--all", "--record"]).stderr).toContain("Recorded 1 test");
  expect(repo.edit("menu.ts", from, to).whichtests(["run"]).status).toBe(1);
});

test.for([
  ["a wrapper's argument", "guards.js", '["ann"]', '["bo"]'],
  ["a name that leads elsewhere", "app.js", "deny as", "allow as"],
])("%s counts for a request that never enters the handler", ([, file, from, to]) => {
  const repo = installedRepo({
    "package.json": JSON.stringify({ scripts: { test: "vitest run" }, devDependencies: { vitest: "*" } }),
    "guards.js": `export const EDITORS = ["ann"];
export const only = (names, page) => (c) => (names.includes("bo") ? page(c) : c.text("", 403));
export const deny = (c) => c.text("", 403);
export const allow = (c, next) => next();`,
    "app.js": `import { Hono } from "hono";
import { EDITORS, only, deny as guard } from "./guards";
export const app = new Hono();
app.get("/edit", only(EDITORS, (c) => {
  return c.text("edit");
}));
app.get("/admin", guard, (c) => c.text("admin"));`,
    "app.test.js": `import { expect, test } from "vitest";
import { app } from "./app";
test("edit", async () => expect((await app.request("/edit")).status).toBe(403));
test("admin", async () => expect((await app.request("/admin")).status).toBe(403));`,
  });
  expect(repo.whichtests(["run", "--all", "--record"]).stderr).toContain("Recorded 2 tests");
  if (file === "app.js") repo.edit(file, 'text("admin")', 'text("Admin")');
  expect(repo.edit(file, from, to).whichtests(["run"]).status).toBe(1);
});
