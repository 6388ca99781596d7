/** Scripts that leave it to another program to start their runner. */
import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { installedRepo, json, ran, testFiles } from "./projects";

const manifest = (script, name = "jest", more = {}) => ({
  "package.json": json({ scripts: { test: script }, devDependencies: { [name]: "1" }, ...more }),
});
const SPEC = 'test("works", () => require("fs").appendFileSync(process.env.RAN, "works\\n"));';
const flows = { "flows.json": json({ testMatch: ["**/*.flow.js"] }), "pay.flow.js": SPEC };

test.for([
  "doppler run -- jest -c flows.json",
  "time jest -c flows.json",
  'firebase emulators:exec "jest -c flows.json"',
  "start-test 3000 'npx jest -c flows.json'",
])("%s is read", (script) => {
  expect(testFiles(Repo.with({ ...manifest(script), ...flows }))).toEqual({ jest: ["pay.flow.js"] });
});

test("a workspace's script may start the runner anywhere", () => {
  const files = { ...manifest("lerna exec -- jest -c flows.json", "jest", { workspaces: ["tax"] }), ...flows };
  const repo = Repo.with({ ...files, "tax/package.json": json({ scripts: { test: "jest" } }), "tax/a.test.js": SPEC });
  expect(testFiles(repo)).toEqual({ "jest:tax": ["tax/a.test.js"] });
});

test("run leaves out a program that is not known, and says so", () => {
  const { tests, output } = ran(installedRepo({ ...manifest('emulate "jest -c flows.json"'), ...flows }), "--all");
  expect(tests).toEqual(["works"]);
  expect(output).toContain('does not run as "emulate');
});

test.for([
  ["tsdx test", "tsdx", ["test/tax.test.ts"]],
  ["jest", "jest", []],
])("a change of types under %s", ([script, name, selected]) => {
  const repo = Repo.with({
    ...manifest(script, name),
    "src/tax.ts": "export const tax = (price: number) => price;",
    "test/tax.test.ts": 'import { tax } from "../src/tax";\ntest("works", () => tax(1));',
  });
  expect(repo.edit("src/tax.ts", "number", "string").selected()).toEqual(selected);
});

test.for([
  ["kcd-scripts test", null, ["a.test.js", "clock.test.js"]],
  ["kcd-scripts test", "{}", ["a.test.js", "clock.test.js"]],
  ["jest", '{ ...require("kcd-scripts/jest") }', ["a.test.js", "clock.test.js"]],
  ["jest", "{ verbose: true }", ["clock.test.js"]],
  ["jest", null, ["clock.test.js"]],
])("what looks like a set-up file under %s, with the config %s", ([script, config, selected]) => {
  const repo = Repo.with({
    ...manifest(script),
    "jest.config.js": config && `module.exports = ${config};`,
    "clock.js": "exports.freeze = () => 1;",
    "tests/setup-env.js": 'require("../clock").freeze();',
    "clock.test.js": 'test("works", () => require("./clock").freeze());',
    "a.test.js": SPEC,
  });
  expect(repo.edit("clock.js", "1", "2").selected()).toEqual(selected);
});

test("a hidden runner has the config's tests, though another script runs a few of them", () => {
  const scripts = { test: "kcd-scripts test", "test:build": "jest built" };
  const repo = Repo.with({
    "package.json": json({ scripts }),
    "jest.config.js": "module.exports = { verbose: true };",
    "tax.js": "exports.rate = () => 1;",
    "built/tax.test.js": 'test("loads", () => require("../tax").rate());',
    "tax.test.js": 'test("works", () => require("./tax").rate());',
  });
  expect(testFiles(repo)).toEqual({
    jest: ["built/tax.test.js", "tax.test.js"],
    "jest:test:build": ["built/tax.test.js"],
  });
});

test("a script that is commented out makes no suite", () => {
  const scripts = { test: "jest", "// test:old": "jest -c flows.json" };
  expect(testFiles(Repo.with({ "package.json": json({ scripts }), "a.test.js": SPEC, ...flows }))).toEqual({
    jest: ["a.test.js"],
  });
});
