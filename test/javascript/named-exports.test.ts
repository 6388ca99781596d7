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

for (const exporting of [
  "exports.rate = rate; exports.free = free;",
  "module.exports = { rate, free };",
  "if (sep) module.exports = { rate };",
  "Object.assign(exports, { rate });",
]) {
  testEdits(`the default import of a file with an import and ${exporting}`, {
    files: {
      "package.json": json({ scripts: { test: "vitest run" } }),
      "tax.js": `import { sep } from "node:path";\nfunction rate() { return 1; }\nfunction free() { return 0; }\n${exporting}\n`,
      "other.test.js":
        'import { test } from "vitest";\nimport { rate, free } from "./tax.js";\ntest("other", () => [rate, free]);\n',
      "tax.test.js":
        'import { expect, test } from "vitest";\nimport tax from "./tax.js";\ntest("works", () => expect(tax.rate()).toBe(1));\n',
    },
    bystander: "tax.test.js::works",
    harmless: [["tax.js", "return 0", "return 2"]],
    fatal: [["tax.js", "return 1", "return 2"]],
    command: () => [process.execPath, "node_modules/vitest/vitest.mjs", "run", "tax.test.js"],
  });
}
