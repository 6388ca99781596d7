import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { demoShop, editNet, NET_TESTS } from "./support/demo-shop";
import { cleanEnv, scratchFolder } from "./support/repo";

const run = (cwd, program, ...args) =>
  execFileSync(program, args, {
    cwd,
    env: cleanEnv({ NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? "" }),
    encoding: "utf8",
    stdio: "pipe",
  });

test("the packed command and library work outside the checkout", { timeout: 300_000 }, () => {
  const home = scratchFolder();
  run(".", process.execPath, "scripts/build.mjs", "--types");
  run(".", "npm", "pack", "--ignore-scripts", "--pack-destination", home);
  run(home, "npm", "install", "--prefer-offline", "--ignore-scripts", "--prefix", home, `./${readdirSync(home)[0]}`);
  const installed = join(home, "node_modules/whichtests");
  expect(readdirSync(installed)).toEqual(["LICENSE", "README.md", "dist", "package.json", "skills"]);
  expect(readdirSync(join(installed, "dist/types"), { recursive: true }).length).toBeLessThan(10);
  expect(readFileSync(join(installed, "dist/LICENSES.txt"), "utf8")).toContain("smol-toml");

  const typed =
    'import { select } from "whichtests";\nexport const total: Promise<number> = select().then((it) => it.suites[0].total);\n';
  const users = ["use.mts", "use.cts"];
  for (const name of users) writeFileSync(join(home, name), typed);
  const tsc = resolve("node_modules/typescript/bin/tsc");
  expect(run(home, process.execPath, tsc, "--noEmit", "--strict", "--module", "nodenext", ...users)).toBe("");

  const repo = editNet(
    demoShop({
      "package.json": '{"scripts": {"test": "node --test"}}',
      "a.test.js": "require('node:test')('a', () => {})",
    }),
  );
  expect(run(repo.root, join(home, "node_modules/.bin/whichtests"), "--suite", "pytest", "--format", "plain")).toBe(
    `${NET_TESTS.join("\n")}\n`,
  );
  const script =
    'import { select } from "whichtests"; console.log((await select({ cwd: process.argv[1], cache: false })).suites.map((each) => each.selected).join())';
  expect(run(home, process.execPath, "--input-type=module", "-e", script, repo.root)).toBe("0,2\n");
  const bothWays = `import("whichtests").then(({ default: whole, ...named }) => {
    const required = require("whichtests");
    console.log(whole === required, Object.keys(named).join(), Object.keys(required).join());
  })`;
  expect(run(home, process.execPath, "-e", bothWays)).toBe("true select select\n");
});

test("the demo prints a selection", () => {
  expect(run(".", process.execPath, "scripts/demo.mjs")).toContain("2 of 5 tests, in 2 files");
});
