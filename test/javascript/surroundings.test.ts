/** Edits that break a test which imports none of the edited code. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { Repo } from "../support/repo";
import { json } from "./projects";

const node =
  (...args) =>
  () => [process.execPath, ...args];
const JEST = node("node_modules/jest/bin/jest.js");
const VITEST = node("node_modules/vitest/vitest.mjs", "run");

/** Each module has a test of its own, so nothing falls back on a full run. */
const withUnit = (name) => [
  [`src/commands/${name}.js`, "exports.run = () => 1;"],
  [`test/${name}.test.js`, `require("node:test")("runs", () => require("../src/commands/${name}.js").run());`],
];
const listing = (body) => ({
  files: {
    "package.json": json({ scripts: { test: "node --test" } }),
    ...Object.fromEntries(withUnit("add")),
    "test/all.test.js": `const fs = require("fs"), path = require("path"), assert = require("assert");
const walk = (folder) => fs.readdirSync(folder, { withFileTypes: true })
  .flatMap((each) => (each.isDirectory() ? walk(path.join(folder, each.name)) : path.join(folder, each.name)));
require("node:test")("lists", () => { ${body} });`,
  },
  bystander: "test/all.test.js::lists",
  command: node("--test"),
});
const COMMENTED = ["src/commands/add.js", "// TODO"];

for (const found of [
  'fs.readdirSync("src/commands")',
  'walk(path.join(process.cwd(), "src"))',
  'require("tinyglobby").globSync("*/*.js", { cwd: "src" })',
]) {
  testEdits(found, {
    ...listing(`assert.equal(${found}.length, 1);`),
    harmless: [COMMENTED, ["src/commands/add.js", "1", "2"]],
    fatal: [withUnit("list")],
  });
}

testEdits("A test that reads the source", {
  ...listing('for (const file of walk("src")) assert.doesNotMatch(fs.readFileSync(file, "utf8"), /TODO/);'),
  harmless: [["test/add.test.js", "// TODO"]],
  fatal: [COMMENTED],
});

test.for([
  'walk(fs.mkdtempSync("out")), fs.readFileSync(path.join(__dirname, "..", "src"))',
  'fs.readdirSync("src").map((name) => fs.readFileSync(name))',
])("%s does not read the source below", (code) => {
  expect(Repo.with(listing(code).files).edit(COMMENTED[0], "1;", "1; // TODO").selected()).toEqual([]);
});

test("a lock file that does not parse leaves the mocks to their importers", () => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "jest" } }),
    "pnpm-lock.yaml": "importers: {}\nimporters: {}\n",
    "__mocks__/ms.js": "module.exports = 1;",
    "time.test.js": 'it("loads", () => void require("ms"));',
  });
  expect(repo.edit("__mocks__/ms.js", "1", "2").selected()).toEqual(["time.test.js"]);
});

testEdits("A platform's module, and the mock of a package's dependency", {
  files: {
    "package.json": json({ scripts: { test: "jest" }, jest: { moduleFileExtensions: ["web.js", "js"] } }),
    "package-lock.json": json({
      packages: { "node_modules/debug": { dependencies: { ms: "*" } }, "node_modules/chai": {} },
    }),
    "size.js": "exports.size = () => 1;",
    "size.web.js": "exports.size = () => 2;",
    "__mocks__/ms.js": "module.exports = () => 3;",
    "__mocks__/chai.js": "module.exports = () => 4;",
    "unit.test.js": 'it("calls", () => void [require("./size.web.js").size(), require("ms")(), require("chai")()]);',
    "page.test.js": 'it("adds", () => expect(require("./size").size() + require("debug").humanize(0)).toBe(5));',
  },
  bystander: "page.test.js::adds",
  command: JEST,
  harmless: [["__mocks__/chai.js", "4", "5"]],
  fatal: [
    ["size.web.js", "2", "0"],
    ["__mocks__/ms.js", "3", "0"],
  ],
});

testEdits("What one of Mocha's specs does to the others", {
  files: {
    "package.json": json({ scripts: { test: "mocha" } }),
    "test/a.js": 'global.currency = "EUR";\nit("adds", () => 1);\n',
    "test/b.js": 'it("formats", () => require("assert").equal(global.currency + (process.env.MARK ?? ""), "EUR"));\n',
  },
  bystander: "test/b.js::formats",
  command: node("node_modules/mocha/bin/mocha.js"),
  harmless: [
    ["test/a.js", '"EUR";', "\n  'EUR' // for all"],
    ["test/a.js", '/*\nprocess.env.MARK = "!";\n*/'],
    ["test/c.js", 'global.currency = "EUR";\nit("pays", () => 1);'],
  ],
  fatal: [
    ["test/a.js", 'global.currency = "EUR";', ""],
    ["test/a.js", 'process.env.MARK = "!";'],
    ["test/a.js", 'require("vm").runInThisContext("currency = 0");'],
    ["test/a.js", 'require("vm").runInThisContext("currency = 0").toFixed(2);'],
  ],
});

const spec = (code = "") => `import { it } from "vitest";\n${code}\nit("works", () => {});`;

testEdits("What keeps Vitest from starting or loading", {
  files: {
    "package.json": json({ type: "module", scripts: { test: "vitest" } }),
    "vitest.config.js": 'export default { test: { projects: ["packages/*", "apps/*"] } };',
    "packages/cart/cart.test.js": spec('import "./cart.js";'),
    "packages/cart/cart.js": `import { createRequire } from "node:module";
export const worker = createRequire(import.meta.url).resolve("./worker.cjs");
export const rates = import.meta.glob("./rates/*.json", { eager: true });`,
    "packages/cart/worker.cjs": "",
    "packages/cart/rates/eur.json": "1",
    "packages/cart/rates.test.js":
      'import { it } from "vitest";\nimport { rates } from "./cart.js";\nit("has", () => rates);',
  },
  bystander: "packages/cart/cart.test.js::works",
  command: VITEST,
  harmless: [
    ["packages/cart/README.md", "Cart"],
    ["apps/shop/shop.test.js", spec()],
    ["packages/cart/rates/eur.json", "1", "2"],
  ],
  fatal: [
    ["packages/README.md", "Packages"],
    ["apps/cart/shop.test.js", spec()],
    ["packages/cart/rates/eur.json", "1", "1,"],
    ["packages/cart/cart.js", "./worker.cjs", "./helper.cjs"],
  ],
});

test.for([
  [{ scripts: { test: "node --test prüfung test" } }],
  [{ scripts: { test: "jest" }, jest: { roots: ["prüfung", "test"] } }],
])("the loss of a folder that %j names selects every test", ([manifest]) => {
  const repo = Repo.with({
    "package.json": json(manifest),
    "prüfung/a.test.js": 'it("a");',
    "test/b.test.js": 'it("b");',
  });
  repo.git("rm", "-q", "prüfung/a.test.js");
  expect(repo.selected()).toEqual(["test/b.test.js"]);
});

/** Model-labelled: jsdom is not installed here. */
test.for([
  [{ jsdom: "*" }, ["menu.test.js"]],
  [{}, []],
])("with %j, a dynamic import that leads nowhere selects %j", ([more, selected]) => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "vitest" }, devDependencies: { vitest: "*", ...more } }),
    "menu.js": 'export const title = "Menu";\nexport const open = () => import("./about.js");',
    "about.js": "",
    "menu.test.js": spec('import "./menu.js";'),
  });
  expect(repo.edit("menu.js", "./about.js", "./abuot.js").selected()).toEqual(selected);
});

testEdits("a Vitest environment that a comment names", {
  files: {
    "package.json": json({ type: "module", scripts: { test: "vitest run" } }),
    "vitest.config.js":
      'export default { test: { globals: true, alias: { "vitest-environment-shop": import.meta.dirname + "/shop.js" } } };',
    "shop.js": `import { port } from "./ports.js";
export default { name: "shop", viteEnvironment: "ssr", setup(global) { global.PORT = port(); return { teardown() {} }; } };`,
    "ports.js": "export const port = () => 80;\nexport const other = () => 90;",
    "ports.test.js": 'import { other, port } from "./ports.js";\ntest("has", () => port() + other());',
    // Spelt out, it would count for this file too.
    "shop.test.js": `// @${"vitest"}-environment shop\ntest("listens", () => expect(PORT).toBe(80));`,
  },
  bystander: "shop.test.js::listens",
  command: VITEST,
  harmless: [["ports.js", "90", "91"]],
  fatal: [["ports.js", "80", "81"]],
});

for (const [runner, config] of [
  [
    "vitest",
    { "vitest.config.js": 'export default { resolve: { alias: { "ui-core": "/core.js", own: "/own.js" } } };' },
  ],
  [
    "jest",
    {
      "jest.config.json": json({ moduleNameMapper: { "^ui-core$": "<rootDir>/core.js", "^own$": "<rootDir>/own.js" } }),
    },
  ],
]) {
  testEdits(`${runner}'s alias that no source imports is for installed packages`, {
    files: {
      "package.json": json({ scripts: { test: runner } }),
      ...config,
      "core.js": "export const memo = () => 1;",
      "own.js": "export const own = () => 1;",
      "core.test.js":
        'import { memo } from "./core.js";\nimport { own } from "own";\ntest("has", () => memo() + own());',
      "page.test.js": 'import { render } from "renderer";\ntest("renders", () => render());',
    },
    bystander: "page.test.js::renders",
    harmless: [["own.js", "1", "2"]],
    fatal: [["core.js", "1", "2"]],
  });
}

for (const config of [
  'module.exports = require("wrapper")(own);',
  'module.exports = async () => ({ ...(await require("next/jest")()(own)()) });',
]) {
  testEdits(`the setup files of \`${config}\``, {
    files: {
      "package.json": json({ scripts: { test: "jest" } }),
      "jest.config.js": `const own = { roots: ["<rootDir>/src"], setupFiles: ["<rootDir>/src/setup"] };\n${config}`,
      "src/setup.js": "globalThis.PORT = 80;",
      "src/index.js": "exports.other = () => 90;",
      "src/setup.test.js": 'require("./setup");\ntest("has", () => require("./index").other());',
      "src/shop.test.js": 'test("listens", () => expect(PORT).toBe(80));',
    },
    bystander: "src/shop.test.js::listens",
    harmless: [["src/index.js", "90", "91"]],
    fatal: [["src/setup.js", "80", "81"]],
  });
}

testEdits("A root hook in another of Mocha's specs", {
  files: {
    "package.json": json({ scripts: { test: "mocha" } }),
    "seed.js": "exports.first = () => 1;\nexports.second = () => 3;\n",
    "test/seeds.js": `const seed = require("../seed");
beforeEach(function () { this.rows = seed.first() + 10; });
describe("seeds", () => { beforeEach(() => seed.second()); it("runs", () => {}); });`,
    "test/rows.js": 'it("counts", function () { require("node:assert").equal(this.rows, 11); });',
  },
  bystander: "test/rows.js::counts",
  command: () => [process.execPath, "node_modules/mocha/bin/mocha.js"],
  harmless: [["seed.js", "3", "4"]],
  fatal: [
    ["seed.js", "1", "2"],
    ["test/seeds.js", "10", "20"],
  ],
});

/** Model-labelled: Vue's and Svelte's compilers are not installed here. */
testEdits("What a component's compiler imports or refuses", {
  files: {
    "package.json": json({ scripts: { test: "vitest --globals" } }),
    "tsconfig.json": json({ compilerOptions: { paths: { "@/*": ["./src/*"] } } }),
    "src/logo.svg": "<svg/>",
    "src/focus.js": "export const vFocus = { mounted: () => 1 };\n",
    "src/Card.vue": '<template><img v-focus src="@/logo.svg"/></template>',
    "src/count.svelte.js": "export let count = $state(1);\nconst double = $derived(2);\nexport const zero = () => 0;\n",
    "src/card.test.js":
      'import Card from "./Card.vue";\nimport { zero } from "./count.svelte.js";\ntest("shows", () => mount(Card, zero()));',
    "src/other.test.js":
      'import logo from "./logo.svg";\nimport { vFocus } from "./focus";\ntest("uses", () => [logo, vFocus]);',
  },
  bystander: "src/card.test.js::shows",
  harmless: [["src/count.svelte.js", "export const one = () => 1;"]],
  fatal: [
    ["src/logo.svg", "<svg/>", "<svg></svg>"],
    ["src/focus.js", "1", "2"],
    ["src/count.svelte.js", "export function add() { count++; }"],
    ["src/count.svelte.js", "const double", "export const double"],
  ],
});
