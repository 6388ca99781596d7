/** Methods that are called by a name that no string spells, and tests that move. Each method has a direct test as well. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { Repo } from "../support/repo";
import { json } from "./projects";

const manifest = { "package.json": json({ scripts: { test: "node --test" } }) };
const HEAD = 'const { describe, it, beforeEach } = require("node:test");\nconst assert = require("node:assert");\n';
const command = () => [process.execPath, "--test", "run.test.js"];
const calling = (code, argument) => ({
  files: {
    ...manifest,
    "cart.js": `class Cart { onSave() { return 1; } "GET /cart"() { return 2; } }
exports.Cart = Cart;
exports.run = (text) => { ${code} };`,
    "run.test.js": `${HEAD}it("runs", () => assert.ok(require("./cart").run(${json(argument)}) < 3));`,
    "cart.test.js": `${HEAD}const { Cart } = require("./cart");
it("saves", () => [new Cart().onSave(), new Cart()["GET /cart"]()]);`,
  },
  bystander: "run.test.js::runs",
  command,
});
const SAVE = ["cart.js", "return 1", "return 7"];

for (const [code, argument] of [
  ['const call = (cart, name) => cart[name](); return call(new Cart(), "on" + text)', "Save"],
  ["const cart = new Cart(); const method = cart[text.trim()] ?? cart.missing; return method.call(cart)", " onSave"],
  [
    'const pick = (cart) => { const [, name] = text.split("@"); return cart[name]; }; return pick(new Cart())()',
    "a@onSave",
  ],
  ['const START = "on"; const call = (name) => new Cart()[name](); return call(START + text)', "Save"],
  ["class onSave {} return new Cart()[new onSave().constructor.name]()", ""],
  ['let name = "on"; name += text; return new Cart()[name]()', "Save"],
  ['const [verb, ...rest] = text.split(" "); return new Cart()[verb](...rest)', "onSave now"],
  ["const method = new Cart()[JSON.parse(text).method]; return method.call(null)", '{"method":"onSave"}'],
  ['const { ["on" + text]: method } = new Cart(); return method()', "Save"],
]) {
  testEdits(code, { ...calling(code, argument), harmless: [], fatal: [SAVE] });
}

testEdits("a name that is handed on whole", {
  ...calling("return new Cart()[text]()", "GET /cart"),
  harmless: [SAVE],
  fatal: [["cart.js", "return 2", "return 7"]],
});

testEdits("a call by index", {
  ...calling('const all = [new Cart(), () => 1]; return all[text.split(" ").length]()', "a"),
  harmless: [SAVE],
  fatal: [],
});

const SEED = "  beforeEach(() => rows.push(1));\n";
const READS = '  it("reads", () => assert.equal(rows.pop(), 1));\n';
const COUNTS = '  it("counts", () => rows.pop());\n';
testEdits("Tests and hooks that move", {
  files: {
    ...manifest,
    "run.test.js": `${HEAD}let rows;
function useRows() { beforeEach(() => { rows = []; }); }
describe("rows", () => {
  useRows();
${SEED}${READS}${COUNTS}});
describe("rows", () => {
  it("is empty", () => {});
});
`,
  },
  bystander: "run.test.js::rows::reads",
  command,
  harmless: [
    ["run.test.js", READS + COUNTS, COUNTS + READS],
    ["run.test.js", COUNTS, `  const size = 1;\n${COUNTS}`],
    ["run.test.js", "  useRows();\n", `${COUNTS}  useRows();\n`],
  ],
  fatal: [
    ["run.test.js", `  useRows();\n${SEED}`, `${SEED}  useRows();\n`],
    [
      ["run.test.js", READS, ""],
      ["run.test.js", '  it("is empty"', `${READS}  it("is empty"`],
    ],
  ],
});

test.for([
  "expect(new Cart()).toMatchObject({ save: expect.any(Function) })",
  'expect({ cart: new Cart() }).toHaveProperty("cart.save")',
])("%s needs the method", (code) => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "jest" } }),
    "cart.js": "exports.Cart = class Cart { save() {} };",
    "has.test.js": `const { Cart } = require("./cart");\ntest("has", () => { ${code}; });`,
    "cart.test.js": 'test("saves", () => new (require("./cart").Cart)().save());',
  });
  expect(repo.edit("cart.js", "save() {}", "").selected()).toEqual(["cart.test.js", "has.test.js"]);
});

test.for([
  [{ pnpm: { overrides: { "ms@2": "link:./packages/fork" } } }, ""],
  [{ resolutions: { "**/ms": "workspace:@shop/fork@*" } }, ""],
  [{}, "overrides:\n  ms: 'workspace:@shop/fork@*'\n"],
])("a workspace package stands in for a dependency: %j %j", ([fields, settings]) => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "jest" }, dependencies: { ms: "2" }, ...fields }),
    "pnpm-workspace.yaml": `packages: ["packages/*"]\n${settings}`,
    "packages/fork/package.json": json({ name: "@shop/fork" }),
    "packages/fork/index.js": "module.exports = () => 1;",
    "packages/fork/own.test.js": 'test("works", () => require(".")());',
    "time.test.js": 'test("works", () => require("ms")());',
  });
  expect(repo.edit("packages/fork/index.js", "1", "2").selected()).toContain("time.test.js");
});

test("an override for one dependent leaves the workspace's own package to the others", () => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "jest" }, workspaces: ["*"], resolutions: { "other/lib": "link:./fork" } }),
    "fork/package.json": json({ name: "fork" }),
    "fork/index.js": "",
    "lib/package.json": json({ name: "lib" }),
    "lib/index.js": "module.exports = () => 1;",
    "lib/own.test.js": 'test("works", () => require(".")());',
    "user.test.js": 'test("works", () => require("lib")());',
  });
  expect(repo.edit("lib/index.js", "1", "2").selected()).toContain("user.test.js");
});

testEdits("An export that follows its variable", {
  files: {
    ...manifest,
    "pool.mjs": "let pool;\nexport function open() { pool = 1; }\nexport { pool as default };\n",
    "run.test.mjs": `import { it } from "node:test";\nimport pool, { open } from "./pool.mjs";
it("runs", () => { open(); pool.toFixed(); });`,
  },
  bystander: "run.test.mjs::runs",
  command: () => [process.execPath, "--test", "run.test.mjs"],
  harmless: [["pool.mjs", "export const size = 2;"]],
  fatal: [["pool.mjs", "export { pool as default }", "export default pool"]],
});

for (const wire of [
  'bus.on("save", note)',
  'const [, action] = "cart onSave".split(" "); const route = { action }; bus.on("save", (cart) => require("node:assert").equal(cart[route.action](), 1))',
  'function wire() { bus.on("save", (cart) => note(cart)); } wire()',
  '[{ action: "onSave" }].forEach((route) => bus.on("save", (cart) => require("node:assert").equal(cart[route.action](), 1)))',
]) {
  testEdits(wire, {
    files: {
      ...calling("", "").files,
      "wire.js": `const bus = new (require("node:events"))();
function note(cart) { require("node:assert").equal(cart.onSave(), 1); }
${wire};\nexports.bus = bus;`,
      "run.test.js": `${HEAD}const { Cart } = require("./cart");\nconst { bus } = require("./wire");
it("runs", () => { bus.emit("save", new Cart()); });`,
    },
    bystander: "run.test.js::runs",
    command,
    harmless: [],
    fatal: [SAVE],
  });
}

testEdits("A method whose name is asked after", {
  ...calling('return ["onSave"].every((name) => name in new Cart()) ? 1 : 7', ""),
  harmless: [],
  fatal: [["cart.js", "class Cart { onSave() { return 1; }", "class Box { onSave() {} }\nclass Cart {"]],
});

test.for(["export const limit = rates.MOST", "export const { MOST } = rates", "export import limit = rates.MOST"])(
  "a namespace reaches what it passes on: %s",
  (declaration) => {
    const testing = (head, body) => `import { test } from "vitest";\n${head};\ntest("works", () => { ${body}; });`;
    const files = {
      "package.json": json({ scripts: { test: "vitest" } }),
      "rates.ts": "export const MOST = 1;",
      "shop.ts": `import * as rates from "./rates";\nexport namespace Shop { ${declaration}; }`,
      "rates.test.ts": testing('import { MOST } from "./rates"', "MOST"),
      "shop.test.ts": testing('import { Shop } from "./shop"', "Object.values(Shop)"),
    };
    expect(Repo.with(files).edit("rates.ts", "1", "2").selected()).toEqual(["rates.test.ts", "shop.test.ts"]);
  },
);

testEdits("A default with the name of a local", {
  files: {
    ...manifest,
    "cart.js": `const size = () => 1;
const rate = () => 3;
exports.run = (rate = () => 1, count = size() * rate()) => { const size = 0; return count + size; };
exports.rest = () => [size(), rate()];`,
    "run.test.js": `${HEAD}it("runs", () => assert.equal(require("./cart").run(), 1));`,
    "cart.test.js": `${HEAD}it("rests", () => require("./cart").rest());`,
  },
  bystander: "run.test.js::runs",
  command,
  harmless: [["cart.js", "=> 3", "=> 4"]],
  fatal: [["cart.js", "size = () => 1", "size = () => 2"]],
});

testEdits("Members that a string or a proxy names", {
  files: {
    ...manifest,
    "cart.js": `class Cart { $save() { return 1; } clear() {} spare() { return 4; } }
class Defaults { get() { return 2; } }
exports.Cart = Cart;
exports.handler = new Defaults();
exports.call = (object, name) => object[name]();
exports.owner = (cart) => cart?.owner.name;`,
    "run.test.js": `${HEAD}const { Cart, call, handler, owner } = require("./cart");
it("runs", () => {
  assert.equal(new Proxy({}, handler).size, 2);
  assert.ok(Object.hasOwn(Object.getPrototypeOf(new Cart()), "clear"));
  assert.equal(call(new Cart(), "$save"), 1);
  owner();
});`,
    "cart.test.js": `${HEAD}it("mentions", () => (any) => [any.$save(), any.clear(), any.empty(), any.get(), any.spare()]);`,
  },
  bystander: "run.test.js::runs",
  command,
  harmless: [["cart.js", "return 4", "return 7"]],
  fatal: [
    SAVE,
    ["cart.js", "return 2", "return 7"],
    ["cart.js", "clear()", "empty()"],
    ["cart.js", "cart?.owner.name", "(cart?.owner).name"],
  ],
});
