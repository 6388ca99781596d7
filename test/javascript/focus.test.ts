import { testEdits } from "../support/edits";
import { json } from "./projects";

const FAILING = 'it("held back", () => { throw new Error("no"); });\n';
const node =
  (...args) =>
  () => [process.execPath, ...args];

testEdits("a focus in Jest", {
  files: {
    "package.json": json({ scripts: { test: "jest" } }),
    "a.test.js": `describe("cart", () => {\n  fit("adds", () => { 1; });\n});\n${FAILING}`,
    "b.test.js": 'describe.only("tax", () => { it("rounds", () => {}); });\n',
  },
  bystander: "a.test.js::held back",
  command: node("node_modules/jest/bin/jest.js"),
  harmless: [
    ["a.test.js", "1;", "2;"],
    ["b.test.js", ".only", ""],
  ],
  fatal: [
    ["a.test.js", "fit", "it"],
    ["a.test.js", 'fit("adds", () => { 1; });', ""],
  ],
});

testEdits("a focus among Vitest's options", {
  files: {
    "package.json": json({ scripts: { test: "vitest" } }),
    "a.test.js": `import { it } from "vitest";\nit("adds", { only: true }, () => { 1; });\n${FAILING}`,
  },
  bystander: "a.test.js::held back",
  command: node("node_modules/vitest/vitest.mjs", "run", "--allowOnly"),
  harmless: [["a.test.js", "1;", "2;"]],
  fatal: [["a.test.js", "only: true", "only: false"]],
});

testEdits("a focus in another file of Mocha's", {
  files: {
    "package.json": json({ scripts: { test: "mocha" } }),
    "test/a.js": 'it.only("adds", () => { 1; });\n',
    "test/b.js": FAILING,
  },
  bystander: "test/b.js::held back",
  command: node("node_modules/mocha/bin/mocha.js", "--no-forbid-only"),
  harmless: [["test/a.js", "1;", "2;"]],
  fatal: [["test/a.js", ".only", ""]],
});
