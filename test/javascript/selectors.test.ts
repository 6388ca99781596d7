import { testEdits } from "../support/edits";
import { json } from "./projects";

/** Model-labelled: Reselect is not installed for these tests. It checks the kind of its inputs, and calls none. */
testEdits("The inputs of a selector", {
  files: {
    "package.json": json({ scripts: { test: "vitest" } }),
    "inputs.js": `export const items = (state) => state.items;
export const rate = (state) => state.rate;
export const BOTH = [items, rate];
export const sum = (all) => all.length;
`,
    "cart.js": `import { createSelector } from "reselect";
import { BOTH, items, sum } from "./inputs";
export const count = createSelector([items], sum);
export const total = createSelector(BOTH, (all) => all);
export function one() {}
`,
    "cart.test.js": 'import { one } from "./cart";\ntest("one", () => one());\n',
  },
  bystander: "cart.test.js::one",
  harmless: [
    ["inputs.js", "state.items", "state.lines"],
    ["inputs.js", "[items, rate]", "[rate]"],
  ],
  fatal: [
    ["inputs.js", "(state) => state.items", "[]"],
    ["inputs.js", "(state) => state.rate", "[items]"],
    ["inputs.js", "(all) => all.length", "[]"],
    ["inputs.js", "const items", "const lines"],
  ],
});
