/** Test files that load other test files. Jest runs each for real. */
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

for (const own of ["", 'test("own", () => {});\n']) {
  testEdits(`Tests that another file runs again, ${own ? "beside its own" : "and no others"}`, {
    files: {
      ...SHOP,
      "__tests__/cart.js":
        'describe("cart", () => {\n  test("size", () => expect(require("../store").size()).toBe(1));\n});\n',
      "__tests__/disk.js": `process.env.STORE = "disk";\nrequire("./cart");\n${own}`,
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
