import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { installedRepo, json, ran } from "./projects";

const LOG = 'require("node:fs").appendFileSync(process.env.RAN, ';
const FILES = {
  ".gitignore": "node_modules\n*.log\nmade.js\ndist\n",
  "make.js":
    'require("node:fs").writeFileSync(__dirname + "/made.js", "exports.zone = " + JSON.stringify(process.env.ZONE ?? "home"));\n',
  "tools/make.sh": "node ../make.js\n",
  "shop.js": "exports.net = () => 1;\n",
  "test/net.js": `it("net", () => { require("../shop.js").net(); ${LOG}require("../made.js").zone + "\\n"); });\n`,
};

function edited(scripts, files = {}) {
  return installedRepo({ ...FILES, "package.json": json({ scripts }), ...files }).edit("shop.js", "1", "2");
}

test.for([
  [{ pretest: "node make.js", test: "mocha" }, "home"],
  [{ test: "eslint src/*.js && tsc --noEmit && ZONE=utc node make.js && mocha" }, "utc"],
  [{ test: "cd tools && sh make.sh && cd .. && mocha" }, "home"],
  [
    { setup: "node make.js > make.log", lint: "exit 1", test: "npm run lint && ZONE=utc npm run setup && mocha" },
    "utc",
  ],
  [{ "test:browser": "exit 1", unit: "node make.js && mocha", test: "npm run test:browser && npm run unit" }, "home"],
])("of %j, the steps run and the checks do not", ([scripts, zone]) => {
  expect(ran(edited(scripts))).toMatchObject({ status: 0, tests: [zone] });
});

test("a step that fails stops the suite", () => {
  const repo = edited({ test: "node guard.js && node make.js && mocha" }, { "guard.js": "process.exit(3);\n" });
  expect(ran(repo)).toMatchObject({ status: 3, tests: [] });
  expect(existsSync(repo.path("made.js"))).toBe(false);
});

test.for([
  { test: ". ./zone.sh && node make.js && mocha" },
  { test: "node make.js $ZONE && mocha" },
  { test: "node make.js && echo 1 > make.log && mocha" },
  { test: "node make.js & mocha" },
  { test: "node make.js || true; mocha" },
  { test: "cd $PLACE && node make.js && mocha" },
  { test: "ZONE=$(cat zone.txt) node make.js && mocha" },
  { test: "node make.js && mocha && node undo.js" },
  { test: "node make.js && mocha", posttest: "node undo.js" },
  { test: "node make.js && mocha", posttest: "npm -s run test:restore", "test:restore": "node undo.js" },
  { test: "node make.js && mocha && run-s test:restore" },
  { test: "ZONE=utc && node make.js && mocha" },
  { test: "sh with-database.sh npm run unit", unit: "node make.js && mocha" },
  { test: "mocha test/none.js", release: "node make.js && mocha" },
])("the steps of %j cannot run by themselves, and are left out with a warning", (scripts) => {
  const { stdout, stderr } = edited(scripts).whichtests(["run", "--all", "--dry-run"]);
  expect(stdout).not.toContain("make.js");
  expect(stderr).toMatch(/runs without .*"node make\.js"/);
});

test.for([
  [{ test: "rm -rf dist && npx tsc && mocha" }, ["rm -rf dist", "npx tsc"]],
  [{ build: "tsc", test: "npm run build --if-present && mocha" }, ["npm run build --if-present"]],
  [{ pretest: "rm -rf dist && tsc", test: "mocha" }, ["npm run pretest"]],
  [{ pretest: "rm -rf dist && tsc", test: "mocha", posttest: "node upload.js" }, ["npx --no -- tsc"]],
])("%j builds first", ([scripts, commands]) => {
  expect(edited(scripts).whichtests(["run", "--dry-run"]).stdout.trim().split("\n").slice(0, -1)).toEqual(commands);
});

test("a step is told its package's version", () => {
  const manifest = json({ version: "1.2.3", scripts: { test: "node make.js && mocha" } });
  const make = FILES["make.js"].replace("ZONE", "npm_package_version");
  expect(ran(edited({}, { "package.json": manifest, "make.js": make })).tests).toEqual(["1.2.3"]);
});

test("a script that starts its tests twice has them run twice", () => {
  const scripts = {
    "test:utc": "ZONE=utc mocha",
    "test:cet": "ZONE=cet mocha",
    test: "npm run test:utc && npm run test:cet",
  };
  const spec = `it("net", () => { require("../shop.js").net(); ${LOG}process.env.ZONE + "\\n"); });\n`;
  expect(ran(edited(scripts, { "test/net.js": spec }))).toMatchObject({ status: 0, tests: ["cet", "utc"] });
  const second = edited(
    { test: "mocha test/net.js && mocha test/more.js && ZONE=cet mocha test/more.js" },
    { "test/net.js": spec.replace("ZONE", "ZONE + 1"), "test/more.js": spec },
  );
  expect(ran(second).tests).toEqual(["NaN", "cet", "undefined"]);
});

test.for([
  ["tsc && node --test dist/test/*.js", 'const { it } = require("node:test");'],
  ["tsc && mocha dist/test", ""],
  ["tsc && jest --roots dist", ""],
])("`%s` runs what the compiler made of the selected tests", ([script, api]) => {
  const spec = (used) =>
    `import { ${used} } from "../shop";\n${api}\nit("${used}", () => { ${LOG}"${used} " + ${used}() + "\\n"); });\n`;
  const repo = installedRepo({
    ".gitignore": FILES[".gitignore"],
    "package.json": json({ scripts: { test: script } }),
    "tsconfig.json": json({
      compilerOptions: { outDir: "dist", rootDir: "src", module: "nodenext", noCheck: true },
      include: ["src"],
    }),
    "src/shop.ts": "export const net = (): number => 1;\nexport const gross = (): number => 2;\n",
    "src/test/net.test.ts": spec("net"),
    "src/test/gross.test.ts": spec("gross"),
  });
  expect(ran(repo.edit("src/shop.ts", "1", "3"))).toMatchObject({ status: 0, tests: ["net 3"] });
  if (script.includes("mocha")) return;
  repo.edit("src/shop.ts", "=> 3", "=> missing()");
  expect(ran(repo, "--shadow").output).toContain("the selection holds every failing test");
});

test("Vitest fails on a group without tests, unless the project allows that or may have excluded the file", () => {
  const emptied = (script, files = {}) =>
    installedRepo({
      "package.json": json({ type: "module", scripts: { test: script } }),
      "net.test.js": 'import { describe, test } from "vitest";\ndescribe("net", () => { test("one", () => {}); });\n',
      ...files,
    }).edit("net.test.js", 'test("one", () => {});', "");
  expect(ran(emptied("vitest run")).status).toBe(1);
  expect(ran(emptied("vitest run"), "--all").status).toBe(1);
  expect(ran(emptied("vitest run --passWithNoTests")).status).toBe(0);
  const config = 'export default { test: { exclude: ["NET.TEST.JS".toLowerCase()] } };\n';
  const optional =
    'const include = []; if (process.env.SLOW) include.push("*.test.js"); export default { test: { include } };';
  for (const text of [config, optional])
    expect(ran(emptied("vitest run", { "vitest.config.js": text })).status).toBe(0);
});

test("a package gets the variables that its workspace's test script sets", () => {
  const repo = installedRepo({
    "package.json": json({
      workspaces: ["shop"],
      scripts: { test: "ZONE=cet mocha test && ZONE=utc npm test --workspaces" },
    }),
    "shop/package.json": json({ name: "shop", scripts: { test: "mocha" } }),
    "shop/test/zone.js": `it("zone", () => { ${LOG}process.env.ZONE + "\\n"); });\n`,
  });
  expect(ran(repo, "--all")).toMatchObject({ status: 0, tests: ["utc"] });
});

test("a second start that follows another build is not repeated", () => {
  const scripts = {
    "build:a": "tsc",
    "build:b": "tsc -p b",
    test: "npm run build:a && mocha && npm run build:b && ZONE=utc mocha",
  };
  expect(edited(scripts).whichtests(["run", "--dry-run"]).stdout.match(/mocha/g)).toHaveLength(1);
});

test.for([
  [
    "ZONE=utc node --max-old-space-size=512 --expose-gc test.js && node size.js",
    'gc(); require("node:assert").equal(process.env.ZONE, "utc");',
  ],
  ["borp --expose-gc", "gc();"],
])("node:test is given what `%s` gives it", ([script, body]) => {
  const repo = installedRepo({
    "package.json": json({ scripts: { test: script } }),
    "test.js": `require("node:test")("runs", () => { ${body} });\n`,
  });
  const { status, stderr } = repo.whichtests(["run", "--all"]);
  expect(status, stderr).toBe(0);
  expect(stderr).not.toContain("warning");
});

test.for(["borp -c 1", "borp --concurrency=1 --coverage"])("node:test runs one file at a time for `%s`", (script) => {
  const repo = installedRepo({
    "package.json": json({ scripts: { test: script } }),
    "one.test.js": 'require("node:test")("runs", () => {});\n',
  });
  expect(repo.whichtests(["run", "--all", "--dry-run"]).stdout).toContain("--test-concurrency=1");
  expect(repo.whichtests(["run", "--all"]).status).toBe(0);
});

test.for([
  "node --disable-warning ExperimentalWarning test/a.js && node test/b.js",
  "MODE=a node test/a.js && node test/b.js",
  "node run.js --bail test/a.js",
])("node:test is given nothing of `%s`, and `run` says so", (script) => {
  const spec = 'require("node:test")("runs", () => {});\n';
  const repo = installedRepo({
    "package.json": json({ scripts: { test: script } }),
    "test/a.js": spec,
    "test/b.js": spec,
  });
  const { stdout, stderr } = repo.whichtests(["run", "--all", "--dry-run"]);
  expect(stdout).toMatch(/^node --test test\/a.js test\/b.js$/m);
  expect(stderr).toContain("does not run as");
});

test("a `test` script that hides its runner is named, and no debugger is waited for", () => {
  const scripts = { test: "house-scripts test", "test:debug": "node --inspect-brk node_modules/.bin/mocha" };
  const { stdout, stderr } = edited(scripts).whichtests(["run", "--all", "--dry-run"]);
  expect(stderr).toContain('does not run as "house-scripts test"');
  expect(stdout).toContain("node node_modules/.bin/mocha");
});
