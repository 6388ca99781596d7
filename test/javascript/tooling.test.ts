import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { cleanEnv, Repo } from "../support/repo";
import { json, testFiles } from "./projects";

/** Each tool has a test of its own, so that no change to it is unmapped. */
const NAMES = ["used", "unused"];
const JEST = "node node_modules/jest/bin/jest.js --no-cache -i";
const TOOLS = {
  babel: "module.exports = () => { 'start'; return { visitor: {} }; };",
  preset: "module.exports = () => { 'start'; return {}; };",
  postcss: "module.exports = Object.assign(() => ({ postcssPlugin: 'own', Once() { 'start'; } }), { postcss: true });",
  preload: "'start';",
  ui: "module.exports = (suite) => { 'start'; require('mocha').interfaces.bdd(suite); };",
};

function testTool(name, { tool, script = JEST, manifest = {}, files = {}, bystander = "", head = "" }) {
  const spec = (title, body) => `${head}it("${title}", () => { ${body} });\n`;
  const failure = (each) => [`tools/${each}.cjs`, "'start'", "if (!process.env.NONE) throw new Error('no')"];
  testEdits(name, {
    files: {
      "package.json": json({ scripts: { test: script }, ...manifest }),
      ...Object.fromEntries(NAMES.map((each) => [`tools/${each}.cjs`, TOOLS[tool]])),
      "tools/tools.test.js": spec("tools", NAMES.map((each) => `[require("./${each}.cjs")];`).join(" ")),
      "shop.test.js": bystander + spec("sells", ""),
      ...files,
    },
    bystander: "shop.test.js::sells",
    fails: (repo) => spawnSync("npm", ["test", "--", "shop.test.js"], { cwd: repo.root, env: cleanEnv() }).status !== 0,
    harmless: [failure("unused")],
    fatal: [failure("used")],
  });
}

testTool("a plugin in .babelrc", {
  tool: "babel",
  files: { ".babelrc": json({ env: { test: { plugins: [["./tools/used.cjs", {}]] } } }) },
});

testTool("a preset in package.json", { tool: "preset", manifest: { babel: { presets: ["./tools/used.cjs"] } } });

testTool("a plugin that a preset's code lists", {
  tool: "babel",
  files: {
    "babel.config.js": 'module.exports = { presets: ["./tools/preset"] };',
    "tools/preset.js": `module.exports = (api) => {
  const plugins = [];
  if (api.env("test")) plugins.push(require.resolve("./used.cjs"));
  return { plugins };
};`,
  },
});

testTool("a plugin in the config that a transformer is given", {
  tool: "babel",
  manifest: { jest: { transform: { "\\.js$": ["babel-jest", { configFile: "./settings/babel.js" }] } } },
  files: { "settings/babel.js": 'module.exports = { plugins: [__dirname + "/../tools/used.cjs"] };' },
});

testTool("a module that Node loads before Jest", {
  tool: "preload",
  script: JEST.replace("node ", "node -r ./tools/used.cjs "),
});

testTool("a module in the node-options of .npmrc", {
  tool: "preload",
  files: { ".npmrc": 'fund=false\r\nnode-options = "--require ./tools/used.cjs"\r\n' },
});

testTool("what a build script imports", {
  tool: "preload",
  manifest: { scripts: { pretest: "npm run build", build: "node tools/build.js", test: JEST } },
  files: { "tools/build.js": 'require("./used.cjs");' },
});

const vitest = { script: "vitest run", head: 'import { it } from "vitest";\n' };

testTool("a PostCSS plugin", {
  ...vitest,
  tool: "postcss",
  bystander: 'import "./shop.css";\n',
  files: {
    "vitest.config.mjs": "export default { test: { css: true } };",
    ".postcssrc.json": json({ plugins: { "./tools/used.cjs": {} } }),
    "shop.css": "a { color: red }",
  },
});

testTool("a module in Vitest's execArgv", {
  ...vitest,
  tool: "preload",
  files: { "vitest.config.mjs": 'export default { test: { execArgv: ["--require", "./tools/used.cjs"] } };' },
});

const mocha = { script: "mocha shop.test.js" };
const withTools = (options) => ({ scripts: { test: "mocha", tools: "mocha '**/*.test.js'" }, mocha: options });

testTool("Mocha's interface", { ...mocha, tool: "ui", manifest: withTools({ ui: "./tools/used.cjs" }) });

testTool("Mocha's options for Node", {
  ...mocha,
  tool: "preload",
  manifest: withTools({ "node-option": ["require=./tools/used.cjs"] }),
});

const reads = (path) => `test("reads", () => require("fs").readFileSync("${path}"));`;

test.for([
  ["dotenv -e settings/values.txt -- jest", {}],
  ["npm run client && jest", { client: "openapi-typescript --input=settings/values.txt" }],
])("the data that `%s` is given counts for every test", ([script, others]) => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: script, ...others } }),
    "settings/values.txt": "A=1\n",
    "a.test.js": reads("settings/values.txt"),
    "b.test.js": 'test("other", () => {});',
  });
  expect(repo.edit("settings/values.txt", "1", "2").select().reasons).toMatchObject([{ code: "config_changed" }]);
});

test("what one suite is given is still unmapped for the others", () => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "dotenv -e values.txt -- jest" } }),
    "values.txt": "A=1\n",
    "a.test.js": 'test("other", () => {});',
    "test_a.py": "def test_other(): pass\n",
  });
  const whole = () => repo.select().suites.map(({ verdict }) => verdict);
  repo.edit("values.txt", "1", "2");
  expect(whole()).toEqual(["run_all", "run_all"]);
  repo.write({ "values.txt": null });
  expect(whole()).toEqual(["run_all", "run_all"]);
});

test("a command without targets keeps the script's files", () => {
  const repo = Repo.with({
    "whichtests.toml": '[[suites]]\nrunner = "mocha"\ncommand = ["npx", "mocha"]\n',
    "package.json": json({ scripts: { test: "mocha 'src/**/*.spec.js'" } }),
    "src/a.spec.js": 'it("works", () => 1);',
    "test/helper.js": "",
  });
  expect(testFiles(repo)).toEqual({ mocha: ["src/a.spec.js"] });
});

test("a source file in any option of a transformer counts for every test", () => {
  const transform = { "\\.js$": ["some-jest", { visitors: ["./visitor.js"] }] };
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "jest" }, jest: { transform } }),
    "visitor.js": "module.exports = () => 1;",
    "a.test.js": 'test("visits", () => require("./visitor")());',
    "b.test.js": 'test("other", () => {});',
  });
  expect(repo.edit("visitor.js", "1", "2").select().reasons).toMatchObject([{ code: "config_changed" }]);
});

test("an alias to the source, in a Babel config that code builds, is no plugin", () => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "jest" } }),
    "babel.config.js": `module.exports = {
  plugins: [require("other"), ["module-resolver", { root: ["./src"], alias: { tax: "./src/tax.js" } }]],
};`,
    "src/index.js": 'module.exports = require("./tax");',
    "src/tax.js": "exports.tax = () => 1;",
    "a.test.js": 'test("tax", () => require("./src").tax());',
    "b.test.js": 'test("other", () => {});',
  });
  expect(repo.edit("src/tax.js", "1", "2").selected()).toEqual(["a.test.js"]);
});

test("a program that hides the runner counts for every test", () => {
  const nodeTest = (body) => `require("node:test")("works", () => { ${body} });`;
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "node tools/start.js" } }),
    "tools/start.js": 'require("./zone");',
    "tools/zone.js": 'process.env.TZ = "UTC";',
    "a.test.js": nodeTest('require("./tools/zone");'),
    "b.test.js": nodeTest(""),
  });
  expect(repo.edit("tools/zone.js", "UTC", "CET").select().verdict).toBe("run_all");
});

test.for([
  'command = ["npx", "jest", "--config", "settings/jest.json"]',
  'env = { NODE_OPTIONS = "--require ./settings/zone.js" }',
])("a suite is read with its own %s", (line) => {
  const repo = Repo.with({
    "whichtests.toml": `[[suites]]\nrunner = "jest"\n${line}\n`,
    "package.json": json({ scripts: { test: "jest" } }),
    "settings/jest.json": json({ rootDir: "..", setupFiles: ["./settings/zone.js"] }),
    "settings/zone.js": 'process.env.TZ = "UTC";',
    "a.test.js": 'test("zone", () => require("./settings/zone"));',
    "b.test.js": 'test("other", () => {});',
  });
  expect(repo.edit("settings/zone.js", "UTC", "CET").selected()).toEqual(["a.test.js", "b.test.js"]);
});

test("run gives node:test the node-options of .npmrc", () => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "node --test" } }),
    ".npmrc": "node-options=--require ./zone.js\n",
    "zone.js": 'globalThis.zone = "UTC";',
    "a.test.js": 'require("node:test")("zone", () => require("node:assert").equal(globalThis.zone, "UTC"));',
  });
  expect(repo.whichtests(["run", "--all"]).status).toBe(0);
});
