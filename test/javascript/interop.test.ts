/** Names that a module does not export, and that a compiler or a loader supplies. The first list is model-labelled. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { Repo } from "../support/repo";
import { json } from "./projects";

const RATE = "function rate() { return 1; }\n";
const shop = (module, use) => ({
  "package.json": json({ scripts: { test: "node --test" } }),
  "tax.js": module,
  "spare.js": "exports.spare = () => 1;\n",
  "other.test.js": 'require("./tax"); require("node:test")("other", () => require("./spare").spare());\n',
  "tax.test.js": `const { equal } = require("node:assert"), fs = require("node:fs"), vm = require("node:vm");
require("node:test")("works", async () => { ${use} });\n`,
});

test.for([
  ["export default { rate };", 'require("./tax").rate()'],
  ["export default class { static twice() { return rate(); } }", 'require("./tax").twice()'],
  ["export { rate };", '(await import("./tax")).default.rate()'],
  ['const api = { rate };\nexport { api as "module.exports" };', 'require("./tax").rate()'],
  ["export const free = 0;", 'require("./tax").__get__("rate")()'],
  ["export default 0;", 'require("./tax").default.__GetDependency__("rate")()'],
  ["export const free = 0;", 'require("./tax").__RewireAPI__.__get__("rate")()'],
])("after %s, a test reaches a function by %s", ([exporting, use]) => {
  expect(
    Repo.with(shop(RATE + exporting, use))
      .edit("tax.js", "1", "2")
      .selected(),
  ).toEqual(["tax.test.js"]);
});

test("a property of this is no missing export", () => {
  const module = `export ${RATE}export function cached() { return this?.cache; }`;
  expect(Repo.with(shop(module, 'require("./tax").cached()')).edit("tax.js", "1", "2").selected()).toEqual([]);
});

const SOURCE = 'fs.readFileSync(require.resolve("./tax"), "utf8")';
for (const [name, use, fatal] of [
  ["run in a context", `const box = {}; vm.runInNewContext(${SOURCE}, box); equal(box.rate(), 1);`, ["1", "2"]],
  ["read as text", `equal(${SOURCE}.includes("//"), false);`, ["}", "} // Flat"]],
] as const) {
  testEdits(`a script that is found without its extension and ${name}`, {
    files: shop(RATE, use),
    bystander: "tax.test.js::works",
    harmless: [["spare.js", "1", "2"]],
    fatal: [["tax.js", ...fatal]],
    command: () => [process.execPath, "--test"],
  });
}

for (const code of ['"return rates.full()"', '["return rates.", "full()"].map((piece) => piece.trim()).join("")']) {
  testEdits(`a method that is called by the code ${code}`, {
    files: shop(
      `class Rates { full() { return 1; } }
exports.full = () => new Rates().full();
exports.compile = () => new Function("rates", ${code})(new Rates());\n`,
      'equal(require("./tax").compile(), 1);',
    ),
    bystander: "tax.test.js::works",
    harmless: [["spare.js", "1", "2"]],
    fatal: [["tax.js", "1", "2"]],
    command: () => [process.execPath, "--test"],
  });
}

const FAMILY = "class Base { rate() { return 1; } }\nexports.Tax = class Tax extends Base { rate() { return 0; } };\n";
for (const [use, module] of [
  ['Object.getPrototypeOf(require("./tax").Tax).prototype.rate()', FAMILY],
  ['new (require("./tax").Tax)().__proto__.__proto__.rate()', FAMILY],
  ['require("./tax").twice()', `exports.rate = ${RATE}exports.twice = require("./child").twice;\n`],
])
  testEdits(use, {
    files: {
      ...shop(module, `equal(${use}, 1);`),
      "child.js": "exports.twice = () => module.parent.exports.rate();\n",
    },
    bystander: "tax.test.js::works",
    command: () => [process.execPath, "--test", "tax.test.js"],
    harmless: [],
    fatal: [["tax.js", "1", "2"]],
  });
