/** Paths that only some systems accept. */
import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { json } from "./projects";

const shop = (files) =>
  Repo.with({
    "package.json": json({ scripts: { test: "jest" } }),
    "lib/tax rate.ts": "export const rate = () => 41;\n",
    "lib/cart/index.ts": "export const rate = () => 41;\n",
    "other.test.ts": 'import "./lib/tax rate";\nimport "./lib/cart";\ntest("other", () => {});\n',
    ...files,
  });

test.for([
  ["./Lib/Tax Rate", "lib/tax rate.ts"],
  ["./lib/tax%20rate.js", "lib/tax rate.ts"],
  [".\\\\lib\\\\tax rate", "lib/tax rate.ts"],
  ["./lib/Cart", "lib/cart/index.ts"],
])("%s reaches %s", ([specifier, file]) => {
  const repo = shop({ "shop.test.ts": `import { rate } from "${specifier}";\ntest("rate", () => rate());\n` });
  expect(repo.edit(file, "41", "42").selected()).toEqual(["shop.test.ts"]);
});

test.for([
  'import { rate } from "./lib/cart";\nexport const total = () => rate();',
  'export * from "./lib/cart";',
  'export { rate } from "./lib/cart";',
  'const { rate } = require("./lib/cart");\nexport const total = () => rate();',
])("a path that loses its case fails the load on other systems: %s", (code) => {
  const repo = shop({ "shop.ts": `${code}\n`, "shop.test.ts": 'import "./shop";\ntest("loads", () => {});\n' });
  expect(repo.edit("shop.ts", "/cart", "/Cart").selected()).toEqual(["shop.test.ts"]);
});
