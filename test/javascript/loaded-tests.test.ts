/** Test files that load other test files. Jest or Vitest runs each for real. */
import { testEdits } from "../support/edits";
import { json } from "./projects";

const jestOn = (file) => () => [process.execPath, "node_modules/jest/bin/jest.js", file];
const SHOP = {
  "package.json": json({ scripts: { test: "jest" } }),
  "store.js": `exports.size = () => (process.env.STORE ? 1 + 0 : 1);
exports.reset = () => {};
exports.spare = () => 5;
`,
  "__tests__/spare.js": 'test("spare", () => { require("../store").spare(); });\n',
};
const SPARE = ["store.js", "5", "6"];

testEdits("A hook in a helper that lies among the tests", {
  files: {
    ...SHOP,
    "__tests__/helpers.js": 'const { reset } = require("../store");\nafterEach(() => reset());\n',
    "__tests__/cart.js": 'require("./helpers");\ntest("works", () => {});\n',
  },
  bystander: "__tests__/cart.js::works",
  command: jestOn("cart"),
  harmless: [SPARE],
  fatal: [
    ["store.js", "() => {}", "() => null.size"],
    ["__tests__/helpers.js", "reset())", "reset().size)"],
    ["__tests__/helpers.js", "beforeEach(() => null.size);"],
  ],
});

for (const [name, code] of [
  ["and no others", 'require("./cart");'],
  ["beside its own", 'require("./cart");\ntest("own", () => {});'],
  ["by a computed name", 'for (const name of ["cart"]) require("./" + name);\ntest("own", () => {});'],
  ["through a helper", 'require("../again");\ntest("own", () => {});'],
]) {
  testEdits(`Tests that another file runs again, ${name}`, {
    files: {
      ...SHOP,
      "__tests__/cart.js":
        'describe("cart", () => {\n  test("size", () => expect(require("../store").size()).toBe(1));\n});\n',
      "__tests__/disk.js": `process.env.STORE = "disk";\n${code}\n`,
      "again.js": 'require("./__tests__/cart");\n',
    },
    bystander: "__tests__/disk.js::cart::size",
    command: jestOn("disk"),
    harmless: [SPARE],
    fatal: [
      ["store.js", "+ 0", "+ 1"],
      ["__tests__/cart.js", 'test("new", () => expect(process.env.STORE).toBeUndefined());'],
    ],
  });
}

testEdits("Tests in the source", {
  files: {
    "package.json": json({ type: "module", scripts: { test: "vitest" } }),
    "vitest.config.js": 'export default { test: { includeSource: ["tax.js"] } };\n',
    "tax.js": `export const rate = () => 1;
if (import.meta.vitest) {
  const { beforeEach, test } = import.meta.vitest;
  beforeEach(() => Math.min(2));
  test("own", () => Math.max(3));
}
`,
    "cart.test.js": 'import { test } from "vitest";\nimport { rate } from "./tax.js";\ntest("works", () => rate());\n',
  },
  bystander: "cart.test.js::works",
  command: () => [process.execPath, "node_modules/vitest/vitest.mjs", "run", "cart"],
  harmless: ["min(2)", "max(3)"].map((call) => ["tax.js", call, `${call}.a.b`]),
  fatal: [["tax.js", "=> 1", "=> null.a"]],
});

for (const given of ["__tests__/inner/cart.js", "__tests__/inner"]) {
  testEdits(`A test that starts Jest on ${given}`, {
    files: {
      ...SHOP,
      "__tests__/inner/cart.js": 'test("size", () => expect(require("../../store").size()).toBe(1));\n',
      "__tests__/outer.js": `test("disk", () => {
  const env = { ...process.env, STORE: "disk" };
  require("child_process").execFileSync("node", ["node_modules/jest/bin/jest.js", "${given}"], { env });
}, 100000);
`,
    },
    bystander: "__tests__/outer.js::disk",
    command: jestOn("outer"),
    harmless: [SPARE],
    fatal: [["store.js", "+ 0", "+ 1"]],
  });
}
