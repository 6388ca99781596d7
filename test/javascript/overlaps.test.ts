import { expect, test } from "vitest";
import { installedRepo, json, ran, testFiles } from "./projects";

/** A test that notes its name and the zone that it was given. */
const spec = (name) =>
  `it("${name}", () => { require("node:fs").appendFileSync(process.env.RAN, "${name} " + (process.env.ZONE ?? "home") + "\\n"); });\n`;
const FILES = { "test/unit/a.test.js": spec("unit"), "test/live/b.test.js": spec("live") };

const repoWith = (scripts, files = {}) => installedRepo({ ...FILES, "package.json": json({ scripts }), ...files });

test.for([
  [{ test: "ZONE=utc mocha test/unit", "test:all": "mocha --recursive" }, ["live home", "unit utc"]],
  [{ test: "jest --testPathPatterns=unit" }, ["live home", "unit home"]],
  [{ test: "jest --testPathPatterns=unit && ZONE=utc jest --testPathPatterns=live" }, ["live utc", "unit home"]],
  [{ test: "mocha --recursive && ZONE=utc mocha test/live" }, ["live home", "live utc", "unit home"]],
  [{ test: "mocha test/unit", "test:snapshot": "ZONE=utc mocha test/live" }, ["live utc", "unit home"]],
  [{ test: "mocha test/unit", "test:recovery": "mocha test/live" }, ["live home", "unit home"]],
  [
    { unit: "jest --testPathPatterns=unit", live: "ZONE=utc jest --test-path-patterns live" },
    ["live utc", "unit home"],
  ],
])("each test of %j is started as its own script starts it", ([scripts, tests]) => {
  const repo = repoWith(scripts);
  for (const file of Object.keys(FILES)) repo.edit(file, "() => {", "() => { 1;");
  expect(ran(repo)).toMatchObject({ status: 0, tests });
  expect(ran(repo, "--all")).toMatchObject({ status: 0, tests });
});

test.for([
  { test: "mocha test/unit", "test:all": "mocha --recursive" },
  { test: "ZONE=utc mocha test/unit", "test:all": "mocha --recursive" },
  { test: "mocha --recursive", "test:ui": "mocha --recursive", "test:live": "ZONE=utc mocha test/live" },
])("%j is one suite", (scripts) => {
  expect(testFiles(repoWith(scripts))).toEqual({ mocha: Object.keys(FILES).sort() });
});

test("a config that chooses tests by a variable is run by each script that sets it", () => {
  const scripts = { test: "jest", "test:live": "ZONE=utc jest" };
  const choosing = 'module.exports = { testMatch: process.env.ZONE ? ["**/live/*.js"] : ["**/unit/*.js"] };\n';
  expect(ran(repoWith(scripts, { "jest.config.js": choosing }), "--all").tests).toEqual(["live utc", "unit home"]);
  const other = "module.exports = { verbose: process.env.ZONE ? true : false };\n";
  expect(Object.keys(testFiles(repoWith(scripts, { "jest.config.js": other })))).toEqual(["jest"]);
});

test.for([{ coverage: "jest --coverage" }, {}])("a workspace with %j leaves its packages their scripts", (scripts) => {
  const repo = installedRepo({
    "package.json": json({ workspaces: ["*"], scripts, devDependencies: { jest: "*" } }),
    ...Object.fromEntries(
      ["one", "two"].flatMap((name) => [
        [`${name}/package.json`, json({ name, scripts: { test: `ZONE=${name} jest` } })],
        [`${name}/a.test.js`, spec(name)],
      ]),
    ),
  });
  expect(ran(repo, "--all")).toMatchObject({ status: 0, tests: ["one one", "two two"] });
});

test("a workspace's unused runner makes no suite of its packages' tests", () => {
  const repo = installedRepo({
    "package.json": json({ workspaces: ["shop"], devDependencies: { jest: "*" } }),
    "shop/package.json": json({ name: "shop", scripts: { test: "vitest" } }),
    "shop/a.test.js": spec("shop"),
  });
  expect(Object.keys(testFiles(repo))).toEqual(["vitest:shop"]);
});

test("a script that only asserts is a test, and one that tidies up is none", () => {
  const plain = (name) => `require("node:assert").equal(require("../shop.js").${name}(), 1);\n`;
  const repo = installedRepo({
    "package.json": json({ scripts: { test: "node test/net.js && node test/tax.js && node test/tidy.js" } }),
    "shop.js": "exports.net = () => 1;\nexports.tax = () => 1;\n",
    "test/net.js": plain("net"),
    "test/tax.js": plain("tax"),
    "test/tidy.js": 'require("../shop.js").net();\n',
  }).edit("shop.js", "tax = () => 1", "tax = () => 2");
  expect(testFiles(repo)).toEqual({ "node-test": ["test/net.js", "test/tax.js"] });
  expect(repo.selected()).toEqual(["test/tax.js"]);
  expect(ran(repo).status).toBe(1);
});

test("Vitest is not given a flag twice", () => {
  const repo = repoWith({ test: "vitest --globals" }, { "vitest.config.mjs": "export default {};\n" });
  expect(ran(repo, "--all", "--", "--run", "--passWithNoTests").status).toBe(0);
});

test.for([
  [{ test: "run-s unit live", unit: "jest unit", live: "jest live" }, ["jest", "jest:live"]],
  [{ ci: "run-s unit live", unit: "jest unit", live: "jest live" }, ["jest", "jest:live"]],
  [{ unit: "vitest unit", live: "vitest live", ui: "vitest --ui" }, ["vitest", "vitest:live"]],
])("the suites of %j are named for the scripts that start the runner", ([scripts, ids]) => {
  expect(Object.keys(testFiles(repoWith(scripts)))).toEqual(ids);
});

test("a script that only asserts leaves node:test its files", () => {
  const repo = installedRepo({
    "package.json": json({ scripts: { test: "node test/smoke.js && node test/api.test.js" } }),
    "test/smoke.js": 'require("node:assert").ok(1);\n',
    "test/api.test.js": 'require("node:test")("runs", () => {});\n',
  });
  expect(testFiles(repo)["node-test"]).toContain("test/api.test.js");
});
