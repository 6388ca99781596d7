import { testStartUp } from "../support/start-up";

const manifest = (test, rest = {}) => JSON.stringify({ scripts: { test }, ...rest });
const nodeTest = () => [process.execPath, "--test"];

testStartUp("Express", {
  files: {
    "package.json": manifest("node --test", { dependencies: { express: "*" } }),
    "cart.js":
      'exports.show = (request, response) => response.send("cart");\nexports.guards = [(a, b, next) => next()];\n',
    "shelf.js": 'module.exports = { list(request, response) { response.send("shelf"); } };\n',
    "till.js": 'exports.Till = class Till { static open(request, response) { response.send("till"); } };\n',
    "app.js": `const express = require("express");
const cart = require("./cart");
const shelf = require("./shelf");
const { Till } = require("./till");
const app = express();
app.get("/ping", (request, response) => response.send("pong"));
app.get("/cart", cart.guards, cart.show);
app.get("/shelf", shelf.list);
app.get("/till", Till.open);
module.exports = app;
`,
    "app.test.js": `const { test } = require("node:test");
const request = require("supertest");
const app = require("./app");
test("ping", () => request(app).get("/ping").expect(200));
`,
  },
  bystander: "app.test.js::ping",
  command: nodeTest,
  harmless: [
    ["cart.js", '"cart"', '"basket"'],
    ["shelf.js", '"shelf"', '"rack"'],
    ["app.js", "cart.show", "shelf.list"],
  ],
  fatal: [
    ["cart.js", "exports.show", "exports.shown"],
    ["cart.js", "(a, b, next) => next()", "null"],
    ["shelf.js", "list(", "index("],
    ["till.js", "static open", "open"],
    ["app.js", "cart.show", "cart.shwo"],
    ["app.js", "shelf.list", "shelf.lst"],
    ["app.js", "cart.show", "cart"],
    ["app.js", "cart.guards", "guards"],
  ],
});

const library = {
  "rates.js": "export const low = 1;\nexport const high = 2;\nexport function convert() {}\n",
  "lib.js": `import { low } from "./rates.js";
import { join } from "node:path";
export const LOW = low;
export function one() { return 1; }
export function two() { return join("a"); }
`,
};
const importing = (name, code) => [
  ["lib.js", "{ low }", `{ low, ${name} }`],
  ["lib.js", code],
];
const fromPath = (name) => [
  ["lib.js", "{ join }", `{ join, ${name} }`],
  ["lib.js", 'join("a")', `${name}(join)`],
];

testStartUp("A mock's factory", {
  files: {
    ...library,
    "package.json": manifest("vitest run", { type: "module", devDependencies: { vitest: "*" } }),
    "lib.test.js": `import { test, vi } from "vitest";
import { one } from "./lib.js";
vi.mock("./rates.js", () => ({ low: 5 }));
test("one", () => { one(); });
`,
  },
  bystander: "lib.test.js::one",
  command: () => [process.execPath, "node_modules/vitest/vitest.mjs", "run"],
  harmless: [importing("convert", "export function three() { return convert(); }"), fromPath("missing")],
  fatal: [importing("high", "export const HIGH = high;"), importing("convert", "export const TABLE = { convert };")],
});

testStartUp("Node's own ES modules", {
  files: {
    ...library,
    "package.json": manifest("node --test", { type: "module" }),
    "old.cjs": "const made = {};\nmade.size = 1;\nmodule.exports = made;\n",
    "zones.json": '{ "home": 1 }',
    "more.js": `import old from "./old.cjs";
import zones from "./zones.json" with { type: "json" };
export function both() { return [old, zones]; }
`,
    "lib.test.js":
      'import { test } from "node:test";\nimport { one } from "./lib.js";\nimport "./more.js";\ntest("one", () => { one(); });\n',
  },
  bystander: "lib.test.js::one",
  command: nodeTest,
  harmless: [importing("high", "export const HIGH = high;"), fromPath("resolve")],
  fatal: [
    fromPath("missing"),
    ["more.js", "import old from", "import { size as old } from"],
    ["more.js", "import zones from", "import { home as zones } from"],
    ["lib.js", 'join("a")', "<a />"],
  ],
});
