/** Edits that leave a module's meaning as it was, and break a test whose mock has not kept up. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { Repo } from "../support/repo";
import { json } from "./projects";

const mocked = (mock, files = {}) => ({
  files: {
    "package.json": json({ scripts: { test: "jest" } }),
    "api.js": "export const get = () => 1;\nexport const Status = { open: 1 };\nexport default get;\n",
    "cart.js":
      'import { get, Status } from "./api";\nexport const load = () => get();\nexport const isOpen = (s) => s === Status.open;\n',
    "cart.test.js": `import { load } from "./cart";\n${mock}\ntest("loads", () => expect(load()).toBe(2));\n`,
    ...files,
  },
  bystander: "cart.test.js::loads",
  harmless: [["cart.js", "export const isShut = (s) => s !== Status.open;"]],
  fatal: [
    ["cart.js", "{ get, Status }", "get, { Status }"],
    ["cart.js", "export const FIRST = { status: Status.open };"],
  ],
});
const inVitest = ({ files, ...rest }) => ({
  ...rest,
  files: { ...files, "package.json": json({ scripts: { test: "vitest --globals" } }) },
  command: () => [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--globals"],
});
const MANUAL = { "__mocks__/api.js": "export const get = () => 2;\n" };

testEdits("Vitest's factory", inVitest(mocked('vi.mock("./api", () => ({ get: () => 2 }));')));
testEdits("Vitest's manual mock", inVitest(mocked('vi.mock("./api");', MANUAL)));
/** Model-labelled: Jest would need Babel's presets for these modules. */
testEdits("Jest's factory", mocked('jest.mock("./api", () => ({ __esModule: true, get: () => 2 }));'));

test("a repository's first mock changes nothing else", () => {
  const repo = Repo.with(mocked("").files).write({ "new.test.js": 'jest.mock("./api");\ntest("starts", () => {});' });
  expect(repo.selected()).toEqual(["new.test.js"]);
});

testEdits(
  "A factory that offers the real exports as a default one",
  inVitest({
    files: {
      "api.js": "export const get = () => 1;\n",
      "cart.js": 'import api from "./api";\nexport const load = () => api.get();\n',
      "cart.test.js": `import { load } from "./cart";
vi.mock("./api", async (original) => { const real = await original(); return { ...real, default: { ...real } }; });
test("loads", () => expect(load()).toBe(1));`,
    },
    bystander: "cart.test.js::loads",
    harmless: [],
    fatal: [["api.js", "1", "2"]],
  }),
);

testEdits("Jest's chained calls and serializers", {
  files: {
    "package.json": json({ scripts: { test: "jest" } }),
    "tax.js": "exports.tax = () => 0;\n",
    "rate.js": "exports.rate = () => 0;\n",
    "__mocks__/rate.js": "exports.rate = () => 1;\n",
    "words.js": 'module.exports = class { test() { return true; } serialize() { return "one"; } };\n',
    "cart.test.js": `jest.mock("./tax").mock("./rate");
const Words = require("./words");
expect.addSnapshotSerializer(new Words());
test("loads", () => { expect(require("./rate").rate()).toBe(1); expect(1).toMatchInlineSnapshot(\`one\`); });`,
    "other.test.js":
      'jest.mock("./rate");\ntest("mentions", () => void (() => [require("./rate").rate().serialize()]));',
  },
  bystander: "cart.test.js::loads",
  command: () => [process.execPath, "node_modules/jest/bin/jest.js", "--ci"],
  harmless: [],
  fatal: [
    ["__mocks__/rate.js", "1", "2"],
    ["words.js", '"one"', '"two"'],
  ],
});
