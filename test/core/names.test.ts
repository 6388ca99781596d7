import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { install, json, ran } from "../javascript/projects";
import { demoShop, editLabel, LABEL_TESTS } from "../support/demo-shop";
import { Repo, scratchFolder } from "../support/repo";
import { need, python } from "../support/tools";

const NAMES = ["-dash", "two words", "[id]", "(group)", "{a,b}", "$HOME", "it's", "é世+"];
const FOLDER = "-app [v2]";

/** A repository whose own folder, and whose project's folder, have awkward names too. */
function awkward(files, folder = FOLDER) {
  const repo = new Repo(join(scratchFolder(), "my repo (old)"));
  mkdirSync(repo.root);
  repo.git("init", "-q", "-b", "main");
  const placed = Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]);
  return repo.write({ ".gitignore": "node_modules\n*.log\ntest-results\n", ...Object.fromEntries(placed) }).commit();
}

test.for([
  ["vitest run --globals", "test"],
  ["jest", "test"],
  ["mocha '*.test.js'", "it"],
  ["node --test", 'require("node:test")'],
  ["playwright test", 'require("@playwright/test").test'],
  ["bun test", 'require("bun:test").test'],
  ["deno test -A --no-check", "Deno.test"],
])("%s runs files of any name", ([script, declare], context) => {
  const [program] = script.split(" ");
  if (program === "bun" || program === "deno") need(context, program, [program, "--version"]);
  const source = (name, used) =>
    `${declare}("works", () => { require("./shop.js").${used}(); require("node:fs").appendFileSync(process.env.RAN, ${json(`${name}\n`)}); });\n`;
  const repo = awkward({
    "package.json": json({ type: "commonjs", scripts: { test: script }, dependencies: { express: "*" } }),
    "shop.js": "exports.net = () => 1;\nexports.gross = () => 2;\n",
    "other.test.js": source("other", "gross"),
    ...Object.fromEntries(NAMES.map((name) => [`${name}.test.js`, source(name, "net")])),
  });
  install(repo).edit(`${FOLDER}/shop.js`, "1", "3");
  const { tests, output } = ran(repo);
  expect(tests, output).toEqual(NAMES.toSorted());
});

test("pytest runs files of any name", (context) => {
  // pytest itself does not start in a folder with brackets.
  const folder = "-app (v2)";
  const source = (used) => `from shop import ${used}\n\ndef test_it():\n    ${used}()\n`;
  const repo = awkward(
    {
      "pytest.ini": "[pytest]\npython_files = *_test.py\n",
      "shop.py": "def net():\n    return 1\n\ndef gross():\n    return 2\n",
      "other_test.py": source("gross"),
      ...Object.fromEntries(NAMES.map((name) => [`${name}_test.py`, source("net")])),
    },
    folder,
  );
  const command = json([python(context), "-m", "pytest"]);
  repo.write({ "whichtests.toml": `[[suites]]\nrunner = "pytest"\nroot = "${folder}"\ncommand = ${command}\n` });
  repo.commit().edit(`${folder}/shop.py`, "1", "3");
  const { stdout, stderr } = repo.whichtests(["run"], { env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" } });
  expect(stdout, stderr).toContain(`${NAMES.length} passed`);
});

test.for(["data/[id]/**", "data/[id]", String.raw`data\**\*.csv`, String.raw`data/\[id\]/*.csv`])(
  "a rule for %s holds",
  (changed) => {
    const rule = `[[rules]]\nchanged = '${changed}'\ntests = 'tests\\test_cart.py'\n`;
    const repo = demoShop({ "whichtests.toml": rule }).write({ "data/[id]/-a b.csv": "1" });
    expect(repo.selected()).toEqual(["tests/test_cart.py"]);
  },
);

test("a pattern with ! is an exception to the others", () => {
  const repo = demoShop({ "whichtests.toml": 'ignore = ["!data/rates.bin", "data"]\n' });
  expect(repo.write({ "data/logo.bin": "1" }).selected()).toEqual([]);
  expect(repo.write({ "data/rates.bin": "1" }).selected()).toEqual(["run_all:unmapped_file"]);
});

test("under core.autocrlf, configs and manifests are read and compared as anywhere", () => {
  const origin = demoShop({
    "whichtests.toml": 'ignore = [\n  "notes/**",\n]\n',
    "pytest.ini": "[pytest]\ntestpaths =\n  tests\n",
    "requirements.txt": "# Pinned\nflask==3.0 \\\n  --hash=sha256:1\n",
  });
  const clone = new Repo();
  clone.git("clone", "-q", "--config", "core.autocrlf=true", pathToFileURL(origin.root).href, ".");
  clone.edit("requirements.txt", "Pinned", "Locked").edit("pytest.ini", "]\r\n", "]\r\n; Ours\r\n");
  editLabel(clone).edit("whichtests.toml", "notes", "drafts").write({ "drafts/a.csv": "1\r\n" });
  expect(clone.selected()).toEqual(LABEL_TESTS);
});
