import { expect, test } from "vitest";
import { installedRepo, json, ran } from "./projects";

const log = (text) => `require("node:fs").appendFileSync(process.env.RAN, ${text} + "\\n");`;
const app = (name) => ({
  [`${name}/package.json`]: json({ name, dependencies: { core: "*" }, scripts: { test: "mocha" } }),
  [`${name}/test/a.js`]: `it("net", () => { ${log(`"${name} " + require("../../core").net()`)} });\n`,
});
const FILES = {
  ".gitignore": "node_modules\n*.log\ndist\n",
  "core/package.json": json({ name: "core", main: "dist/index.js", scripts: { build: "node copy.js" } }),
  "core/copy.js": `require("node:fs").cpSync("src", "dist", { recursive: true }); ${log('"built"')}\n`,
  "core/src/index.js": "exports.net = () => 1;\n",
  ...app("shop"),
  ...app("till"),
};

function edited(manifest, files = {}) {
  const root = json({ workspaces: ["core", "shop", "till"], ...manifest });
  return installedRepo({ ...FILES, "package.json": root, ...files }).edit("core/src/index.js", "1", "2");
}

const planned = (repo) => repo.whichtests(["run", "--dry-run"]);

test.for([
  { test: "npm run build --workspaces --if-present && npm test --workspaces --if-present" },
  { pretest: "npm run build", build: "npm run build -w core", test: "npm test -w shop -w till" },
  { build: "npm run build -w core", "test:all": "npm test -ws", test: "run-s build test:*" },
])("what %j builds is built once, before the packages' tests", (scripts) => {
  expect(ran(edited({ scripts }))).toMatchObject({ status: 0, tests: ["built", "shop 2", "till 2"] });
});

test("a workspace's other steps are left out with a warning, and its arguments are passed on", () => {
  const { stdout, stderr } = planned(edited({ scripts: { test: "docker compose up -d && npm test -ws -- --bail" } }));
  expect(stdout).not.toContain("docker");
  expect(stdout).toContain("mocha --bail");
  expect(stderr).toContain('runs without "docker compose up -d"');
});

test.for([
  [
    "turbo",
    { tasks: { test: { dependsOn: ["^build", "^test"] } } },
    ["run build '--filter=shop^...'", "run build '--filter=till^...'"],
  ],
  ["turbo", { pipeline: { "till#test": { dependsOn: ["core#build"] } } }, ["run 'core#build'"]],
  ["turbo", { tasks: { test: {} } }, []],
  [
    "nx",
    { targetDefaults: { test: { dependsOn: [{ target: "build", dependencies: true }] } } },
    ["run-many --target=build --projects=core"],
  ],
  ["nx", { targetDefaults: { test: { dependsOn: ["^build"] } } }, ["run-many --target=build --projects=core"]],
])("%s builds what %j asks for", ([tool, config, commands]) => {
  const repo = edited({ devDependencies: { [tool]: "*" } }, { [`${tool}.json`]: json(config) });
  repo.write({ [`bin/${tool}`]: "", ".git/info/exclude": "bin\n" });
  const { stdout } = repo.whichtests(["run", "--dry-run"], {
    env: { PATH: `${repo.path("bin")}:${process.env.PATH}` },
  });
  expect(stdout.split("\n").filter((line) => line.startsWith(tool))).toEqual(commands.map((each) => `${tool} ${each}`));
});

test("a build whose output a shell would redirect is not started", () => {
  const manifest = json({ name: "shop", scripts: { test: "esbuild ../core/src/index.js > made.js && mocha" } });
  const { stdout, stderr } = planned(edited({}, { "shop/package.json": manifest }));
  expect(stdout).not.toContain("esbuild");
  expect(stderr).toContain('runs without "esbuild');
});

test("a script that runs beside the tests is not waited for", () => {
  const scripts = { serve: "node serve.js", unit: "mocha", test: "run-p --race serve unit" };
  const { stdout, stderr } = planned(edited({}, { "shop/package.json": json({ name: "shop", scripts }) }));
  expect(stdout).not.toContain("serve");
  expect(stderr).toContain('runs without "serve"');
});

test("a build that watches is not waited for", () => {
  const scripts = { "build:all": "tsc --watch", unit: "mocha", test: "run-p build:all unit" };
  expect(planned(edited({}, { "shop/package.json": json({ name: "shop", scripts }) })).stdout).not.toContain("build");
});

test.for(["dotenv -- turbo run test", "npm test -w till -- --bail && npm test -w shop"])(
  "`%s` gives a package no arguments",
  (line) => {
    expect(planned(edited({ scripts: { test: line } })).stdout).toMatch(
      /^cd shop && npx --no -- mocha (?!.*(turbo|bail))/m,
    );
  },
);

test("a workspace's tool that is not installed is left out with a warning", () => {
  const config = { "turbo.json": json({ tasks: { test: { dependsOn: ["^build"] } } }) };
  const { status, stderr } = planned(edited({ devDependencies: { turbo: "*" } }, config));
  expect([status, stderr]).toEqual([0, expect.stringContaining('runs without "turbo run build')]);
});

test("a task that is no known build is named, unless it only checks or orders", () => {
  const files = {
    "turbo.json": json({ tasks: { test: { dependsOn: ["^db:push", "^lint", "transit"] } } }),
    "core/package.json": json({ name: "core", main: "dist/index.js", scripts: { "db:push": "x", lint: "y" } }),
  };
  expect(planned(edited({ devDependencies: { turbo: "*" } }, files)).stderr).toContain(
    'mocha:shop runs without "turbo run db:push --filter=shop^...", which',
  );
});

test("a build is not taken for done by a script that had no tests to run", () => {
  const scripts = { all: "npm run build -w core && npm run all -ws" };
  const files = {
    "shop/package.json": json({ name: "shop", scripts: { test: "ZONE=utc mocha test/a.js", all: "mocha" } }),
    "shop/test/b.js": 'it("other", () => {});\n',
    "till/package.json": json({ name: "till", scripts: { all: "mocha" } }),
  };
  expect(planned(edited({ scripts }, files)).stdout).toMatch(/^npm run build -w core\ncd till /m);
});
