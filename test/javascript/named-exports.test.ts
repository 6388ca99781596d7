import { testEdits } from "../support/edits";
import { json } from "./projects";

testEdits("the names that Node finds in module.exports", {
  files: {
    "package.json": json({ type: "module", scripts: { test: "node --test" } }),
    "tax.cjs": "const rate = 1;\nconst free = 0;\nmodule.exports = { free, rate };\n",
    "tax.test.js": 'import test from "node:test";\nimport { rate } from "./tax.cjs";\ntest("works", () => rate);\n',
  },
  bystander: "tax.test.js::works",
  harmless: [
    ["tax.cjs", "rate }", "rate, limit: 5 }"],
    ["tax.cjs", "{ free,", "{ free, zero: free, on: true,"],
  ],
  fatal: [
    ["tax.cjs", "{ free,", "{ free, limit: 5,"],
    ["tax.cjs", "{ free,", "{ free, round() {},"],
    ["tax.cjs", "{ free,", "{ free: Math.PI,"],
  ],
  command: () => [process.execPath, "--test"],
});
