import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { json } from "./projects";

const workspace = (manifest) => ({
  "package.json": json({ workspaces: { packages: ["libs/*"] }, scripts: { test: "vitest" } }),
  "libs/tax/package.json": json({ name: "@shop/tax", ...manifest }),
});
const jest = (config) => ({ "package.json": json({ scripts: { test: "jest" }, jest: config }) });

/** What it is about, the specifier in `app/a.test.ts`, the file that it means, and the rest of the repository. */
const CASES = [
  ["a query string", "../lib/rate.ts?inline", "lib/rate.ts", {}],
  ["a fragment", "../lib/rate.js#fresh", "lib/rate.js", {}],
  ["NODE_PATH", "rate", "x/rate.js", { "package.json": json({ scripts: { test: "NODE_PATH=y:x jest" } }) }],
  [
    "module-alias",
    "@tax",
    "x/rate.js",
    { "package.json": json({ scripts: { test: "jest" }, _moduleAliases: { "@tax": "x/rate" } }) },
  ],
  ...[{ alias: { tax: "./x" } }, { alias: { "^tax/(.+)": "./x/\\1" } }, { root: ["./x"] }].map((options) => [
    `Babel's ${JSON.stringify(options)}`,
    options.root ? "rate" : "tax/rate",
    "x/rate.js",
    { ...jest({}), ".babelrc": json({ env: { test: { plugins: [["module-resolver", options]] } } }) },
  ]),
  ["a double extension in Jest", "./rate", "app/rate.cloud.js", jest({ moduleFileExtensions: ["cloud.js", "ts"] })],
  [
    "a double extension in Vite",
    "../x",
    "x/index.cloud.ts",
    { "vite.config.js": 'export default { resolve: { extensions: [".cloud.ts", ".ts"] } };' },
  ],
  [
    "a project of Rush",
    "tax",
    "libs/tax/index.js",
    {
      "rush.json": json({ projects: [{ projectFolder: "libs/tax" }] }),
      "libs/tax/package.json": json({ name: "tax" }),
    },
  ],
  ["a folder with a main file", "../lib", "lib/start.js", { "lib/package.json": json({ main: "start" }) }],
  [
    "paths in a referenced tsconfig",
    "#/rate",
    "x/rate.ts",
    {
      "tsconfig.json": json({ references: [{ path: "./configs/web.json" }] }),
      "configs/web.json": json({ compilerOptions: { paths: { "#/*": ["../missing/*", "../x/*"] } } }),
    },
  ],
  [
    "a tsconfig from a workspace package, with a byte order mark",
    "rates/vat",
    "x/vat.ts",
    {
      ...workspace({}),
      "tsconfig.json": `\ufeff${json({ extends: ["@shop/tax/base"] })}`,
      "libs/tax/base.json": json({ compilerOptions: { paths: { "rates/*": ["${configDir}/x/*"] } } }),
    },
  ],
  ["baseUrl", "rate", "x/rate.ts", { "jsconfig.json": json({ compilerOptions: { baseUrl: "x" } }) }],
  ["rootDirs", "./rate", "made/rate.ts", { "tsconfig.json": json({ compilerOptions: { rootDirs: ["app", "made"] } }) }],
  [
    "an exports pattern into an unbuilt folder",
    "@shop/tax/rates/vat",
    "libs/tax/src/tables/vat.ts",
    workspace({ exports: { "./*": null, "./rates/*": { types: "./dist/*.d.ts", import: "./dist/esm/tables/*.mjs" } } }),
  ],
  ["a bundle with another name", "@shop/tax", "libs/tax/src/index.ts", workspace({ main: "dist/shop-tax.umd.js" })],
  ["a bundle of unknown sources", "@shop/tax", "libs/tax/src/core.ts", workspace({ main: "dist/shop-tax.js" })],
  [
    "a pnpm workspace in flow style",
    "tax",
    "libs/tax/index.js",
    { "pnpm-workspace.yaml": "packages: [libs/*] # all\n", "libs/tax/package.json": json({ name: "tax" }) },
  ],
  [
    "a linked folder",
    "tax",
    "third/index.js",
    {
      "package.json": json({ scripts: { test: "vitest" }, dependencies: { tax: "file:./third" } }),
      "third/package.json": json({ name: "other" }),
    },
  ],
  [
    "the package's own name",
    "shop/rate",
    "src/rate.ts",
    { "package.json": json({ name: "shop", scripts: { test: "vitest" }, exports: { "./rate": "./lib/rate.js" } }) },
  ],
  [
    "a regex alias",
    "ui:rate",
    "x/rate/index.ts",
    {
      "vite.config.ts": `import path from "node:path";
export default { resolve: { alias: [{ find: /^ui:(.*)/, replacement: path.resolve(__dirname, "x/$1") }] } };`,
    },
  ],
  [
    "a mapped relative import",
    "./logo.svg",
    "x/stub.js",
    jest({ moduleNameMapper: { "\\.svg$": "<rootDir>/x/stub.js" } }),
  ],
  ["modulePaths", "rate", "x/rate.js", jest({ modulePaths: ["<rootDir>/x"] })],
  ["the mock of a package", "axios", "__mocks__/axios.js", jest({})],
  [
    "SvelteKit's alias",
    "$db",
    "src/rate.ts",
    { "svelte.config.js": 'export default { kit: { alias: { $db: "src/rate.ts" } } };' },
  ],
  [
    "a bundler's entry beside an index",
    "@shop/tax",
    "libs/tax/src/main.ts",
    {
      ...workspace({ main: "dist/index.js" }),
      "libs/tax/src/index.ts": "export {};",
      "libs/tax/tsup.config.ts": 'export default { entry: { index: "src/main.ts" } };',
    },
  ],
  ["a package that no workspace lists", "tax", "libs/tax/index.js", { "libs/tax/package.json": json({ name: "tax" }) }],
  ["an alias from a config that is not read", "$lib/rate", "src/lib/rate.ts", {}],
];

test.for(CASES)("%s", ([, specifier, target, files]) => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "vitest" } }),
    "app/a.test.ts": `import { rate } from "${specifier}";\ntest("a", () => rate());`,
    "app/b.test.ts": 'test("b", () => {});',
    [target]: "export function rate() { return 1; }",
    ...files,
  });
  const report = repo.edit(target, "1", "2").select();
  expect(report).toMatchObject({ verdict: "selected", tests: [{ file: "app/a.test.ts", confidence: 1 }] });
});

test("a member of a Deno workspace", () => {
  const repo = Repo.with({
    "deno.json": json({ workspace: ["tax", "app"] }),
    "tax/deno.json": json({ name: "@shop/tax", exports: { "./rate": "./x/vat.ts" } }),
    "tax/x/vat.ts": "export function rate() { return 1; }",
    "app/deno.json": json({}),
    "app/a_test.ts": 'import { rate } from "@shop/tax/rate";\nDeno.test("a", () => rate());',
  });
  expect(repo.edit("tax/x/vat.ts", "1", "2").select()).toMatchObject({
    verdict: "selected",
    tests: [{ file: "app/a_test.ts" }],
  });
});
