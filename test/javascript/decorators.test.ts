import { testEdits } from "../support/edits";
import { json } from "./projects";

testEdits("The decorators of parameters", {
  files: {
    "package.json": json({ type: "module", scripts: { test: "vitest run" } }),
    "tsconfig.json": json({ compilerOptions: { experimentalDecorators: true } }),
    "marks.ts": `export const Inject = (token) => () => { return 1; };
export function Checked() { return 2; }
export function tokenOf() { return 3; }
`,
    "till.ts": `import { Checked, Inject, tokenOf } from "./marks";
export class Till {
  constructor(@Inject(tokenOf()) private drawer) {}
  open(@Checked code, @Inject("clerk") clerk) { return 4; }
}
export function one() {}
`,
    "till.test.ts": 'import { test } from "vitest";\nimport { one } from "./till";\ntest("one", () => one());\n',
  },
  bystander: "till.test.ts::one",
  command: () => [process.execPath, "node_modules/vitest/vitest.mjs", "run"],
  harmless: [
    ["till.ts", "return 4", "throw 4"],
    ["till.ts", '"clerk"', '"owner"'],
    ["till.ts", "clerk) {", "clerk, @Checked more) {"],
  ],
  fatal: [
    ["marks.ts", "return 1", "throw 1"],
    ["marks.ts", "return 2", "throw 2"],
    ["marks.ts", "return 3", "throw 3"],
    ["till.ts", "@Checked code", "@Chekced code"],
  ],
});
