/** Modules that are imported or started by names which their paths do not show. Another test accounts for each. */
import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { json } from "./projects";

const selected = (module, code, { manifest = {}, ...more } = {}) =>
  Repo.with({
    [module]: "export const rate = () => 41;\n",
    "package.json": json({ name: "shop", ...manifest, scripts: { test: "jest", ...manifest.scripts } }),
    "unit.test.js": `import { rate } from "./${module}";\ntest("unit", () => rate());\n`,
    "shop.test.js": `import { execSync, fork } from "child_process";\nimport lib from "lib";\ntest("it", () => ${code});\n`,
    ...more,
  })
    .edit(module, "41", "42")
    .selected();
const BOTH = ["shop.test.js", "unit.test.js"];
const imported = (specifier) => `require("${specifier}").rate()`;
const needs = (dependencies) => ({ manifest: { dependencies } });

test.for([
  ["tax", "src/deep/tax.js"],
  ["Money/tax", "src/billing/tax.js"],
  ["@app/billing", "src/billing/index.js"],
  ["/opt/nodejs/tax", "layers/nodejs/tax.js"],
  ["app/tax", "code/tax.js", needs({ app: "link:./code" })],
  [
    "rates",
    "packages/a/index.js",
    { ...needs({ rates: "^1" }), "lerna.json": "{}", "packages/a/package.json": json({ name: "rates" }) },
  ],
  ["./target/tax.js", "src/tax.js", { ".gitignore": "/target/\r\n" }],
  ["./tax", "src/tax.js", { ".gitignore": "/tax.js\n" }],
  ["./shop.min.js", "src/index.js", { ".gitignore": "*.min.js\n", manifest: { main: "shop.min.js" } }],
])("an import of %s reaches %s", ([specifier, module, more]) => {
  expect(selected(module, imported(specifier), more)).toEqual(BOTH);
});

test.for([
  ["a dependency", "tax", needs({ tax: "^1" })],
  ["installed for another", "tax", { "yarn.lock": '# yarn lockfile v1\n\ntax@^1.0.0:\n  version "1.0.0"\n' }],
  ["part of a framework", "next/tax"],
  ["in a folder that git does not ignore", "./target/tax.js"],
])("a module is not taken for what is %s", ([, specifier, more]) => {
  expect(selected("src/tax.js", imported(specifier), more)).toEqual(["unit.test.js"]);
});

test.for([
  ['execSync("npm run go")', "src/tax.js", { go: "node src/tax" }],
  ['execSync("yarn go")', "src/tax.js", { go: "npm run inner", inner: "node dist/tax.js" }],
  ['execSync("npm start")', "server.js"],
  ['execSync("node --no-warnings tax")', "tax.js"],
  ['execSync("npm pack")', "src/tax.js"],
  ['require("testcontainers").GenericContainer.fromDockerfile(".")', "src/tax.js"],
  ['fork("tax")', "tax/index.js"],
  ['lib({ env: { NODE_OPTIONS: "--import=./tax.js" } })', "tax.js"],
  ['lib("node src/tax.js --all")', "src/tax.js"],
  ['lib({ command: "node", args: ["dist/tax.js"] })', "src/tax.ts"],
  ['lib({ entities: ["dist/entity/*.js"] })', "src/entity/tax.ts"],
])("%s reaches %s", ([code, module, scripts]) => {
  expect(selected(module, code, { manifest: { scripts } })).toEqual(BOTH);
});

test.for(['execSync("npm run other")', 'execSync("git go")', 'execSync("echo tax")'])("%s starts no module", (code) => {
  const scripts = { go: "node tax", other: "true" };
  expect(selected("tax.js", code, { manifest: { scripts } })).toEqual(["unit.test.js"]);
});
