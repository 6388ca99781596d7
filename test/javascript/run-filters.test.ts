/** What else has a say in which tests a runner runs: a shell behind npm, and the project's own filters by name. */
import { expect, test } from "vitest";
import { installedRepo, json, ran } from "./projects";

const spec = (shop, ...names) =>
  names
    .map(
      (name) =>
        `it("${name}", () => { require("node:fs").appendFileSync(process.env.RAN, "${name}\\n"); ${name.startsWith("net") ? `require("${shop}").net();` : ""} });`,
    )
    .join("\n");
const project = (scripts, files) =>
  installedRepo({ "package.json": json({ scripts }), "shop.js": "exports.net = () => 1;", ...files }).edit(
    "shop.js",
    "1",
    "2",
  );
const command = (runner) => ({
  "whichtests.toml": `[[suites]]\nrunner = "${runner}"\ncommand = ["npm", "test", "--"]\n`,
});

test.for([
  ["jest", {}, ["net"]],
  ["mocha --recursive", {}, ["net"]],
  ["jest", command("jest"), ["net", "other"]],
])("%s is given a path with brackets as it is: %j", ([script, files, tests]) => {
  const specs = { "test/[id]/page.test.js": spec("../../shop.js", "net"), "test/i/page.test.js": spec("", "other") };
  expect(ran(project({ test: script }, { ...specs, ...files }))).toMatchObject({ status: 0, tests });
});

const SPECS = { "test/shop.test.js": spec("../shop.js", "net", "net @live", "other") };

test.for([
  ["mocha --grep @live --invert", {}],
  ["mocha --grep @live --invert", command("mocha")],
  ['MOCHA_OPTIONS="--grep @live --invert" mocha', {}],
  ["mocha", { ".mocharc.json": json({ g: "@live", i: true }) }],
  ["jest -t '^(?!.*@live)'", {}],
])("%s keeps its filter: %j", ([script, files]) => {
  expect(ran(project({ test: script }, { ...SPECS, ...files }))).toMatchObject({ status: 0, tests: ["net", "other"] });
});

test.for([
  { test: "mocha --grep @live --invert", "test:live": "mocha --grep @live" },
  { test: "mocha --grep @live --invert", coverage: "mocha" },
  { test: "mocha --grep other" },
  { fast: "mocha --grep @live --invert" },
])("the filter goes where the other tests may be run some other way: %j", (scripts) => {
  expect(ran(project(scripts, SPECS))).toMatchObject({ status: 0, tests: ["net", "net @live"] });
});

test("the user's filter replaces the script's", () => {
  const repo = project({ test: "mocha --grep @live --invert" }, SPECS);
  expect(ran(repo, "--", "--grep", "@live")).toMatchObject({ status: 0, tests: ["net @live"] });
});
