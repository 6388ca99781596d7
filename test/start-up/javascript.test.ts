import { testEdits } from "../support/edits";

const manifest = (test, rest = {}) => JSON.stringify({ scripts: { test }, ...rest });
const nodeTest = () => [process.execPath, "--test"];

testEdits("Express", {
  files: {
    "package.json": manifest("node --test", { dependencies: { express: "*" } }),
    "cart.js":
      'exports.show = (request, response) => response.send("cart");\nexports.guards = [(a, b, next) => next()];\n',
    "shelf.js": 'module.exports = { list(request, response) { response.send("shelf"); } };\n',
    "till.js": 'exports.Till = class Till { static open(request, response) { response.send("till"); } };\n',
    "desk.js": 'exports.help = (request, response) => response.send("help");\nexports.hours = Object.freeze({});\n',
    "app.js": `const express = require("express");
const cart = require("./cart");
const shelf = require("./shelf");
const desk = require("./desk");
const ACTION = "help";
const { Till } = require("./till");
const app = express();
app.get("/ping", (request, response) => response.send("pong"));
app.get("/cart", cart.guards, cart.show);
app.get("/shelf", shelf.list);
app.get("/till", Till.open);
app.get("/help", desk[ACTION]);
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
    ["desk.js", "exports.help", "exports.aid"],
    ["app.js", "cart.show", "desk.hours"],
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

testEdits("A mock's factory", {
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
  fatal: [
    importing("high", "export const HIGH = high;"),
    importing("convert", "export const TABLE = { convert };"),
    importing("convert", "export class Exact extends convert {}"),
    importing("convert", "export class Exact { static label = convert.name; }"),
  ],
});

testEdits("Node's own ES modules", {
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

testEdits("Spreads, bases and computed keys", {
  files: {
    "package.json": manifest("node --test", { type: "module" }),
    "kinds.js": 'export const ROLES = ["a"];\nexport const KEYS = { open: "open" };\nexport class Base {}\n',
    "lib.js": `import * as events from "node:events";
import * as kinds from "./kinds.js";
export const ALL = [...kinds.ROLES];
export class Part extends kinds.Base {}
export class Door extends events.EventEmitter { [kinds.KEYS.open]() { return 1; } }
export function one() {}
`,
    "lib.test.js":
      'import { test } from "node:test";\nimport { one } from "./lib.js";\ntest("one", () => { one(); });\n',
  },
  bystander: "lib.test.js::one",
  command: nodeTest,
  harmless: [
    ["kinds.js", '["a"]', '["a", "b"]'],
    ["kinds.js", '"open"', '"push"'],
    ["lib.js", "return 1", "return 2"],
    ["lib.js", "export class Gate extends events.EventEmitter {}"],
  ],
  fatal: [
    ["kinds.js", '["a"]', "{ a: 1 }"],
    ["kinds.js", '{ open: "open" }', "undefined"],
    ["lib.js", "kinds.Base", "kinds.Basis"],
    ["lib.js", "events.EventEmitter", "events.Emitter"],
  ],
});

testEdits("An import cycle", {
  files: {
    "package.json": manifest("node --test", { type: "module" }),
    "rates.js": "export const low = 1;\nexport const high = 2;\n",
    "cart.js": `import "./line.js";
export const LIMIT = 1;
export function total() { return 1; }
export function count() { return 2; }
export function one() {}
`,
    "line.js": `import { LIMIT, count, total } from "./cart.js";
import { high, low } from "./rates.js";
export const STEPS = { total, low };
export function fits() { return [LIMIT, count, high]; }
`,
    "cart.test.js":
      'import { test } from "node:test";\nimport { one } from "./cart.js";\ntest("one", () => { one(); });\n',
  },
  bystander: "cart.test.js::one",
  command: nodeTest,
  harmless: [
    ["line.js", "{ total, low }", "{ total, count, low, high }"],
    ["cart.js", "function count()", "const count = () =>"],
    ["cart.js", "return 1", "return 3"],
  ],
  fatal: [
    ["line.js", "export const MOST = LIMIT;"],
    ["cart.js", "function total()", "const total = () =>"],
  ],
});

testEdits("What CommonJS modules take as they load", {
  files: {
    "package.json": manifest("node --test"),
    "cart.js": 'exports.Cart = class Cart {};\nrequire("./line");\nexports.one = () => {};\n',
    "line.js":
      'const { Cart } = require("./cart");\nexports.Line = class Line extends Cart {};\nrequire("./routes");\n',
    "till.js":
      "class Desk { close() { return 1; } }\nclass Till extends Desk { open() { return 2; } }\nexports.till = new Till();\n",
    "routes.js": `const { till } = require("./till");
exports.open = till.open.bind(till);
exports.close = till.close.bind(till);
`,
    "cart.test.js":
      'const { test } = require("node:test");\nconst { one } = require("./cart");\ntest("one", () => { one(); });\n',
  },
  bystander: "cart.test.js::one",
  command: nodeTest,
  harmless: [["cart.js", "exports.two = () => {};"]],
  fatal: [
    [
      "cart.js",
      'exports.Cart = class Cart {};\nrequire("./line");',
      'require("./line");\nexports.Cart = class Cart {};',
    ],
    [
      "cart.js",
      'exports.Cart = class Cart {};\nrequire("./line");',
      'exports.line = require("./line");\nexports.Cart = class Cart {};',
    ],
    ["till.js", "open()", "start()"],
    ["till.js", "close()", "stop()"],
  ],
});

testEdits("Vitest's collection", {
  files: {
    "package.json": manifest("vitest run", { type: "module", devDependencies: { vitest: "*" } }),
    "cases.js": "export const ROWS = [[1]];\nexport const CASES = { sums: [[2]] };\nexport function check() {}\n",
    "rows.test.js": `import { test } from "vitest";
import { CASES, ROWS, check } from "./cases.js";
test("plain", () => {});
test.each(ROWS)("rows", check);
test.each(CASES.sums)("sums", check);
`,
  },
  bystander: "rows.test.js::plain",
  command: () => [process.execPath, "node_modules/vitest/vitest.mjs", "run"],
  harmless: [
    ["cases.js", "[[1]]", "[[1], [3]]"],
    ["cases.js", "[[2]]", "[[4]]"],
    ["rows.test.js", 'test.each([1, 2])("new", check, 500);'],
  ],
  fatal: [
    ["cases.js", "[[1]]", "null"],
    ["cases.js", "sums", "totals"],
    ["rows.test.js", 'test.each(null)("new", check);'],
    ["rows.test.js", 'test("new", chekc);'],
    ["rows.test.js", 'test("new", () => {}, { timeout: 500 });'],
  ],
});

testEdits("Collections of literals", {
  files: {
    "package.json": manifest("node --test", { type: "module" }),
    "lib.js": `export const ROLES = new Set(["admin"]);
export const RATES = new Map([["net", 1]]);
export const LIMITS = Object.freeze({ retries: 3 });
const seen = new Set();
seen.add("a");
export const SIZES = new Set([1]);
if (SIZES.size !== 1) throw new Error("one size");
export function one() {}
`,
    "lib.test.js": 'import { test } from "node:test";\nimport { one } from "./lib.js";\ntest("one", () => one());\n',
  },
  bystander: "lib.test.js::one",
  command: () => [process.execPath, "--test"],
  harmless: [
    ["lib.js", '["admin"]', '["admin", "guest"]'],
    ["lib.js", '["net", 1]', '["net", 2]'],
    ["lib.js", "retries: 3", "retries: 4"],
  ],
  fatal: [
    ["lib.js", '["admin"]', "{ admin: 1 }"],
    ["lib.js", '[["net", 1]]', '["net", 1]'],
    ["lib.js", "new Map", "Map"],
    ["lib.js", "new Set()", "new WeakSet()"],
    ["lib.js", "const weak = new WeakSet([1]);"],
    ["lib.js", 'const MARK = new Symbol("mark");'],
    ["lib.js", "new Set([1])", "new Set([1, 2])"],
  ],
});

testEdits("What a module takes from others as Vitest loads it", {
  files: {
    "package.json": manifest("vitest run", { type: "module", devDependencies: { vitest: "*" } }),
    "cart.js": `import "./line.js";
export class Cart {}
export const SIZES = { most: 1 };
export const config = { level: 1 };
export const FIXED = Object.freeze({ ...config });
export function one() { config.level = 2; }
`,
    "line.js": 'import { Cart, SIZES } from "./cart.js";\nexport function both() { return [Cart, SIZES]; }\n',
    "pool.js": "export let pool;\nexport function connect() { pool = 1; }\n",
    "index.js": `import { promisify } from "node:util";
export { connect, pool } from "./pool.js";
const disk = { read() { return 1; } };
export const read = promisify(disk.read);
`,
    "cart.test.js": `import { expect, test } from "vitest";
import { one } from "./cart.js";
import { connect, pool } from "./index.js";
test("one", () => { one(); connect(); expect(pool).toBe(1); });
`,
  },
  bystander: "cart.test.js::one",
  command: () => [process.execPath, "node_modules/vitest/vitest.mjs", "run"],
  harmless: [
    ["line.js", "export const ALL = [Cart];"],
    ["index.js", "return 1", "return 2"],
  ],
  fatal: [
    ["line.js", "export class Line extends Cart {}"],
    ["line.js", "export const MOST = SIZES.most;"],
    ["cart.js", "{ ...config }", "config"],
    ["index.js", "read() {", "load() {"],
    [
      "index.js",
      'pool } from "./pool.js";',
      '} from "./pool.js";\nimport { pool as own } from "./pool.js";\nexport const pool = own;',
    ],
  ],
});

testEdits("Getters and conversions", {
  files: {
    "package.json": manifest("node --test", { type: "module" }),
    "values.js": `export const NAME = "shop";
export const PLAIN = { size: 1, show() { return "plain"; } };
export const version = { toString() { return "text"; } };
export const units = { price: { valueOf: () => 10 } };
export const weight = Object.freeze({ [Symbol.toPrimitive]() { return 20; } });
export const defaults = { get port() { return 30; } };
export const late = {};
Object.defineProperty(late, "host", { get() { return 40; } });
export const brand = { toString() { return "brand"; } };
export const stored = { toString() { return "stored"; } };
`,
    "lib.js": `import * as values from "./values.js";
const title = () => "by " + values.brand;
export const LABEL = \`\${values.NAME} \${values.PLAIN.size} \${values.version}\`;
export const DOUBLE = values.units.price * 2;
export const LESS = -values.weight;
export const OPTIONS = { ...values.PLAIN, ...values.defaults };
export const HOST = values.late.host;
export const TITLE = title();
export const ALL = [values.stored, values.stored === null];
export function one() {}
`,
    "lib.test.js": 'import { test } from "node:test";\nimport { one } from "./lib.js";\ntest("one", () => one());\n',
  },
  bystander: "lib.test.js::one",
  command: nodeTest,
  harmless: [
    ["values.js", '"shop"', '"store"'],
    ["values.js", 'return "plain"', "throw 1"],
    ["values.js", 'return "stored"', "throw 1"],
    ["lib.js", "export const MORE = values.PLAIN.size * 2;"],
  ],
  fatal: [
    ["values.js", 'return "text"', "throw 1"],
    ["values.js", "=> 10", "=> null.price"],
    ["values.js", "return 20", "throw 1"],
    ["values.js", "return 30", "throw 1"],
    ["values.js", "return 40", "throw 1"],
    ["values.js", 'return "brand"', "throw 1"],
    ["values.js", "size: 1,", "get size() { throw 1; },"],
    ["lib.js", "export const SUM = { toString() { throw 1; } } + 1;"],
  ],
});
