import { describe, expect, test } from "vitest";
import { need } from "../support/tools";
import { installedRepo, json, ran } from "./projects";

const TITLES = ["says \"hi\" and 'bye'", "matches (a|b)+ [x]? $1 ^.* \\d /", "grüßt 世界", "`ls` $HOME; a & b"];
const SHOP = "exports.net = () => 1;\nexports.gross = () => 2;\n";

const RUNNERS = {
  vitest: { script: "vitest --globals", api: "", extension: "test.js" },
  jest: { script: "jest", api: "", extension: "test.js" },
  mocha: { script: "mocha", api: "const test = it;", extension: "js" },
  "node-test": {
    script: "node --test test/*.js",
    api: 'const { describe, test } = require("node:test");',
    extension: "js",
  },
  playwright: {
    script: "playwright test",
    api: 'const { test } = require("@playwright/test");',
    group: "test.describe",
    extension: "spec.js",
  },
  bun: { script: "bun test", api: 'const { describe, test } = require("bun:test");', extension: "test.js" },
};

/** Each case is a path of titles and the function that it uses. A test that runs writes its file and titles to a log. */
function testFile({ api, group = "describe" }, id, cases) {
  const lines = cases.map(([path, used]) => {
    const [title, ...groups] = path.toReversed().map((each) => JSON.stringify(each));
    const body = `log(${JSON.stringify([id, ...path].join(" > "))}); if (shop.${used}() > 5) throw new Error("wrong");`;
    return groups.reduce(
      (inner, name) => `${group}(${name}, () => { ${inner} });`,
      `test(${title}, () => { ${body} });`,
    );
  });
  return [
    api.replace("const test = it;", ""),
    'const shop = require("../shop.js");',
    'const log = (line) => require("node:fs").appendFileSync(process.env.RAN, line + "\\n");',
    ...lines.map((line) => (api === "const test = it;" ? line.replace("test(", "it(") : line)),
  ].join("\n");
}

describe.for(Object.entries(RUNNERS))("%s", ([id, runner]) => {
  const project = (context, files) => {
    if (id === "bun") need(context, "Bun", ["bun", "--version"]);
    const tests = Object.entries(files).map(([name, cases]) => [
      `test/${name}.${runner.extension}`,
      testFile(runner, name, cases),
    ]);
    // Browser tests reach all of an app whose framework is not known, so this one names a framework that is followed.
    const manifest = json({ scripts: { test: runner.script }, dependencies: { express: "*" } });
    return installedRepo({ "package.json": manifest, "shop.js": SHOP, ...Object.fromEntries(tests) });
  };

  test("runs the selected tests and no others, whatever their titles hold", (context) => {
    const repo = project(context, {
      mixed: TITLES.flatMap((title) => [
        [[`net ${title}`], "net"],
        [[`gross ${title}`], "gross"],
        [[`in ${title}`, "net"], "net"],
        [[`in ${title}`, "gross"], "gross"],
      ]),
      whole: [[["only net"], "net"]],
      untouched: [[["only gross"], "gross"]],
    });
    repo.edit("shop.js", "1", "3");
    const expected = TITLES.flatMap((title) => [`mixed > net ${title}`, `mixed > in ${title} > net`]);
    expect(ran(repo)).toMatchObject({ status: 0, tests: [...expected, "whole > only net"].sort() });
  });

  test("runs a test whose name is ruled out in another file, and fails with it", (context) => {
    const repo = project(context, {
      one: [
        [["adds"], "gross"],
        [["other"], "net"],
        [["left out"], "gross"],
      ],
      "two (b)": [[["adds"], "net"]],
    });
    repo.edit("shop.js", "1", "9");
    const { status, tests } = ran(repo);
    expect(tests).toEqual(expect.arrayContaining(["one > other", "two (b) > adds"]));
    expect(tests).not.toContain("one > left out");
    expect(status).not.toBe(0);
    expect(ran(repo, "--all").tests).toHaveLength(4);
  });
});

test("Mocha runs the selected files although its config lists all, with the root hooks of another file", () => {
  const spec = (id, used) => testFile(RUNNERS.mocha, id, [[[id], used]]);
  const repo = installedRepo({
    "package.json": json({ scripts: { test: "mocha" } }),
    ".mocharc.yml": "spec: './checks/**/*.js'\n",
    "shop.js": SHOP,
    "checks/hooks.js": 'before(() => require("node:fs").appendFileSync(process.env.RAN, "hook\\n"));',
    "checks/net [1].js": spec("net", "net"),
    "checks/gross.js": spec("gross", "gross"),
  });
  repo.edit("shop.js", "1", "3");
  expect(ran(repo)).toMatchObject({ status: 0, tests: ["hook", "net > net"] });
});

test("Mocha loads the spec that brings in a helper's root hook, and hooks keep their order", () => {
  const hook = (name) => `before(() => require("node:fs").appendFileSync(process.env.RAN, "${name}\\n"));\n`;
  const repo = installedRepo({
    "package.json": json({ scripts: { test: "mocha" } }),
    "shop.js": SHOP,
    "support/hooks.js": hook("helper"),
    "test/a.js": 'require("../support/hooks.js");\nit("loads it", () => {});',
    "test/b.js": `${hook("spec")}it("has one", () => {});`,
    "test/net.js": testFile(RUNNERS.mocha, "net", [[["net"], "net"]]),
  });
  repo.edit("shop.js", "1", "3");
  expect(ran(repo).status).toBe(0);
  expect(repo.read("ran.log")).toBe("helper\nspec\nnet > net\n");
});

test("Deno runs the selected files", (context) => {
  need(context, "Deno", ["deno", "--version"]);
  const spec = (used) => `import { ${used} } from "shop";
Deno.test("${used}", () => Deno.writeTextFileSync(Deno.env.get("RAN")!, "${used} " + ${used}() + "\\n", { append: true }));`;
  const repo = installedRepo({
    "deno.json": json({ tasks: { test: "deno test -A --no-check" }, imports: { shop: "./lib/mod.ts" } }),
    "lib/mod.ts": "export const net = () => 1;\nexport const gross = () => 2;\n",
    "net_test.ts": spec("net"),
    "gross_test.ts": spec("gross"),
  });
  repo.edit("lib/mod.ts", "1", "3");
  expect(ran(repo)).toMatchObject({ status: 0, tests: ["net 3"] });
});

test("the script's build step, environment and config apply, and coverage thresholds do not", () => {
  const spec = (used) => `test("${used}", () => {
  require("node:fs").appendFileSync(process.env.RAN, process.env.ZONE + " " + require("../dist/shop.js").${used}() + "\\n");
});`;
  const repo = installedRepo({
    ".gitignore": "node_modules\ndist\n*.log\n",
    "package.json": json({
      scripts: {
        build: "esbuild src/shop.js --outdir=dist",
        unit: "jest --config config/jest.json --watch",
        test: "npm run build && cross-env ZONE=utc npm run unit",
      },
    }),
    "config/jest.json": json({
      rootDir: "..",
      testRegex: "checks/.*\\.js$",
      collectCoverage: true,
      coverageThreshold: { global: { functions: 100 } },
    }),
    "src/shop.js": SHOP,
    "checks/net.js": spec("net"),
    "checks/gross.js": spec("gross"),
  });
  repo.edit("src/shop.js", "1", "3");
  const { status, tests } = ran(repo);
  expect(tests).toContain("utc 3");
  expect(status).toBe(0);
});

test.for([
  "export ZONE=utc PATH=$PATH:bin && jest",
  "ZONE=utc PATH=$PATH:bin jest",
  "export AREA=ut && ZONE=${AREA}c RAN=${RAN:-lost.log} jest",
  'ZONE=${NO_SUCH_VARIABLE:-utc} RAN="$(echo $RAN)" jest',
])("the variables of `%s` build on those that are inherited", (script) => {
  const repo = installedRepo({
    "package.json": json({ scripts: { test: script } }),
    "src/shop.js": SHOP,
    "net.test.js": `test("net", () => {
  require("node:fs").appendFileSync(process.env.RAN, process.env.ZONE + " " + require("./src/shop.js").net() + "\\n");
});`,
  });
  const { status, tests } = ran(repo.edit("src/shop.js", "1", "3"));
  expect(tests).toContain("utc 3");
  expect(status).toBe(0);
});

test.for([
  ["pnpm-lock.yaml", ["pnpm", "exec", "jest"]],
  ["package-lock.json", ["npx", "--no", "--", "jest"]],
])("%s picks the package manager", ([lock, start]) => {
  const repo = installedRepo({
    "package.json": json({ scripts: { test: "jest" } }),
    [lock]: "",
    "a.test.js": "",
    "bin/pnpm": "",
  });
  const env = { PATH: `${repo.path("bin")}:${process.env.PATH}` };
  const [{ argv }] = repo.json(["run", "--all", "--dry-run"], { env }).commands;
  expect(argv.slice(0, start.length)).toEqual(start);
});

test("under Plug'n'Play, Yarn starts Node", () => {
  const files = { "package.json": json({ scripts: { test: "node --test" } }), "a.test.js": "" };
  const repo = installedRepo({ ...files, "yarn.lock": "", ".pnp.cjs": "", "bin/yarn": "" });
  const env = { PATH: `${repo.path("bin")}:${process.env.PATH}` };
  const [{ argv }] = repo.json(["run", "--all", "--dry-run"], { env }).commands;
  expect(argv.slice(0, 3)).toEqual(["yarn", "node", "--test"]);
});

test("a runner that is not installed is named", () => {
  const repo = installedRepo({ "package.json": json({ scripts: { test: "craco test" } }), "src/a.test.js": "" });
  const { status, output } = ran(repo, "--all");
  expect(output).toContain('craco is not installed in the repository. Run "npm install".');
  expect(status).toBe(2);
});
