/** A copy of an export means the same as the export, until something replaces that. */
import { testEdits } from "../support/edits";
import { json } from "./projects";

const barrel = (files, checks) => ({
  files: {
    "package.json": json({ scripts: { test: "node --test" } }),
    "shop.test.js": `const assert = require("node:assert");
const { test } = require("node:test");
const shop = require("./index");
test("works", () => { ${checks} });`,
    ...files,
  },
  bystander: "shop.test.js::works",
  command: () => [process.execPath, "--test"],
});

testEdits("A barrel that is another module", {
  ...barrel(
    {
      "pool.js": "exports.pool = null;\nexports.connect = () => { exports.pool = 1; };\n",
      "index.js": 'module.exports = require("./pool");\n',
    },
    "shop.connect(); assert.equal(shop.pool, 1);",
  ),
  harmless: [["pool.js", "exports.close = () => {};"]],
  fatal: [["index.js", 'require("./pool")', '{ ...require("./pool") }']],
});

testEdits("A barrel that merges modules", {
  ...barrel(
    {
      "totals.js": `exports.total = function () { return this.rate() + this.fee() + this.tip(); };
exports.rate = () => 0;
exports.fee = () => 0;
exports.tip = () => 0;
`,
      "rates.js": "exports.rate = () => 1;\nexports.other = () => 5;\n",
      "index.js": 'module.exports = { ...require("./totals"), ...require("./rates"), tip: () => 2 };\n',
    },
    "assert.equal(shop.total(), 3);",
  ),
  harmless: [
    ["rates.js", "5", "6"],
    ["rates.js", "exports.more = () => 7;"],
  ],
  fatal: [
    ["rates.js", "1", "2"],
    ["rates.js", "exports.fee = () => 1;"],
    ["rates.js", "exports.total = () => 1;"],
    ["rates.js", "exports.rate = () => 1;", ""],
    ["index.js", "=> 2", "=> 3"],
  ],
});

testEdits("A spy on a module", {
  files: {
    "package.json": json({ type: "module", scripts: { test: "vitest run" } }),
    "rates.js": "export const rate = () => 1;\nexport const fee = () => 1;\n",
    "cart.js": 'import { rate } from "./rates.js";\nexport const total = () => rate();\n',
    "cart.test.js": `import { expect, test, vi } from "vitest";
import * as rates from "./rates.js";
import { total } from "./cart.js";
test("totals", () => { vi.spyOn(rates, "rate").mockReturnValue(5); expect(total()).toBe(5); });`,
  },
  bystander: "cart.test.js::totals",
  command: () => [process.execPath, "node_modules/vitest/vitest.mjs", "run"],
  harmless: [["cart.js", "export const extra = () => rate();"]],
  fatal: [
    ["cart.js", 'import { rate } from "./rates.js";', 'import * as rates from "./rates.js";\nconst { rate } = rates;'],
    ["cart.js", '{ rate } from "./rates.js";', '{ rate as given } from "./rates.js";\nconst rate = given;'],
    ["rates.js", "export const rate = () => 1;", ""],
  ],
});
