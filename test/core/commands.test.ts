import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { demoShop, editLabel, editNet, LABEL_TESTS, NET_TESTS } from "../support/demo-shop";
import { idsOf, Repo } from "../support/repo";

test("select gives each test its chain, and lists what no test reaches", () => {
  const repo = editNet(demoShop()).edit("shop/price.py", "def label", "def unused():\n    pass\n\n\ndef label");
  const report = repo.write({ "README.md": "Shop" }).select();
  expect(report).toMatchObject({
    schema: 1,
    verdict: "selected",
    base: "main",
    untested: ["shop.price:unused"],
    ignored: ["README.md"],
  });
  expect(report.suites).toEqual([
    { id: "pytest", runner: "pytest", root: ".", verdict: "selected", selected: 2, total: 5 },
  ]);
  expect(report.tests[0]).toEqual({
    suite: "pytest",
    file: "tests/test_cart.py",
    name: ["test_total"],
    origin: "shop.price:net",
    via: ["tests.conftest:cart", "shop.cart:Cart.add"],
    confidence: 0.9,
  });
  expect(repo.whichtests().stdout).toMatch(/^2 of 5 tests, in 2 files/);
  expect(repo.whichtests(["--format", "plain"]).stdout).toBe(`${NET_TESTS.join("\n")}\n`);
});

test("a full run prints no arguments, and exits with 3 on request", () => {
  const env = { WHICHTESTS_ALL: "1" };
  const repo = editNet(demoShop());
  expect(repo.whichtests(["--format", "plain"], { env })).toMatchObject({ status: 0, stdout: "" });
  expect(repo.whichtests(["--exit-code"], { env }).status).toBe(3);
  expect(repo.whichtests(["--exit-code"]).status).toBe(0);
});

test("a guess that widens the selection is a blind spot", () => {
  const repo = demoShop({
    "shop/plugins/__init__.py": "",
    "shop/plugins/gift.py": "def apply():\n    return 1\n",
    "tests/test_plugins.py":
      'import importlib\n\ndef test_load(name="x"):\n    importlib.import_module(f"shop.plugins.{name.lower()}")\n',
  });
  const report = repo.edit("shop/plugins/gift.py", "1", "2").select();
  expect(report.tests).toMatchObject([{ file: "tests/test_plugins.py", confidence: 0.3 }]);
  expect(report.blind_spots).toEqual([
    { kind: "computed_import", file: "tests/test_plugins.py", line: 4, symbol: "tests.test_plugins:test_load" },
  ]);
});

test("a tripped limit runs everything and keeps what was found", () => {
  const report = editNet(demoShop()).select("--max-symbols", "1");
  expect(report.reasons).toMatchObject([{ code: "max_symbols" }]);
  expect(idsOf(report)).toEqual(NET_TESTS);
});

test("--files takes files as wholly changed, whatever the diff is", () => {
  const repo = editLabel(demoShop());
  expect(idsOf(repo.json(["select", "--files", "cart.py"], { cwd: "shop" }))).toEqual([
    "tests/test_cart.py",
    "tests/test_price.py",
  ]);
  expect(repo.selected("--files", "tests/test_cart.py")).toEqual(["tests/test_cart.py"]);
});

test("a source file that is given by name and is on neither side runs everything", () => {
  const repo = demoShop().write({ "shop/price.py": null });
  const saved = repo.json(["changes"]);
  expect(repo.selected("--files", "shop/price.py")).toEqual(["tests/test_cart.py", "tests/test_price.py"]);
  expect(repo.commit().selected("--files", "shop/price.py")).toEqual(["run_all:unmapped_file"]);
  const replay = (report) => repo.json(["select", "--changed", "-"], { input: JSON.stringify(report) }).verdict;
  expect([replay(saved), replay({ ...saved, merge_base: "0".repeat(40) })]).toEqual(["selected", "run_all"]);
});

test("a saved change report replays after the edit is gone, however it was saved", () => {
  const repo = editNet(demoShop());
  const saved = repo.json(["changes"]);
  expect(saved.symbols).toEqual([
    { symbol: "shop.price:net", file: "shop/price.py", kind: "function", line: 4, change: "modified" },
  ]);
  repo.git("checkout", ".");
  repo.write({
    ".git/change.json": Buffer.from(`\ufeff${JSON.stringify(saved, null, 2).replaceAll("\n", "\r\n")}`, "utf16le"),
  });
  expect(repo.selected("--changed", ".git/change.json")).toEqual(NET_TESTS);
});

test("why shows each hop's place, or the reason for a skip", () => {
  const repo = editNet(demoShop());
  const [selected, skipped] = repo.json(["why", "tests/test_cart.py"]).tests;
  expect(selected.chain.map(({ symbol, file, line }) => `${symbol} ${file}:${line}`)).toEqual([
    "tests.test_cart:test_total tests/test_cart.py:4",
    "tests.conftest:cart tests/conftest.py:9",
    "shop.cart:Cart.add shop/cart.py:9",
    "shop.price:net shop/price.py:4",
  ]);
  expect(skipped).toMatchObject({ name: ["test_new_cart_is_empty"], selected: false });
});

test("impact lists callers or importers, and tests", () => {
  const repo = demoShop();
  const impact = repo.json(["impact", "net"]);
  expect(impact.callers.map(({ symbol }) => symbol)).toEqual(["shop.cart:Cart.add", "tests.test_price:test_net"]);
  expect(idsOf(impact.selection)).toEqual(NET_TESTS);
  expect(repo.json(["impact", "shop/price.py", "--imports"]).importers.map(({ file }) => file)).toEqual([
    "shop/cart.py",
    "tests/test_price.py",
  ]);
});

test("impact does not take exporting for using", () => {
  const repo = Repo.with({
    "package.json": '{"scripts": {"test": "vitest"}}',
    "price.js": "export function net() {}\n",
    "price.test.js": 'import { net } from "./price";\ntest("works", () => net());\n',
  });
  expect(repo.json(["impact", "net"]).callers.map(({ file }) => file)).toEqual(["price.test.js"]);
});

test("the library gives the command's answer", async () => {
  const { select } = createRequire(import.meta.url)("../../dist/index.cjs");
  const repo = editLabel(demoShop());
  const report = await select({ cwd: repo.root, base: "main" });
  expect({ ...report, stats: null }).toEqual({ ...repo.select(), stats: null });
  expect(idsOf(report)).toEqual(LABEL_TESTS);
  await expect(select({ cwd: repo.root, base: "nowhere" })).rejects.toThrow("names no commit");
  await expect(select({ cwd: repo.root, files: "shop" })).rejects.toThrow(
    '`files` must be a list of paths, not "shop"',
  );
  await expect(select(repo.root)).rejects.toThrow("the options must be an object");
});

test("the custom runner gets whole files, no arguments for a full run, and no process for no tests", () => {
  const script =
    "console.log(JSON.stringify([process.argv.slice(1), process.env.GIT_INDEX_FILE, process.env.MODE])); process.exit(7)";
  const command = JSON.stringify([process.execPath, "-e", script, "{files}"]);
  const repo = demoShop({
    "whichtests.toml": `[[suites]]\nrunner = "custom"\ninclude = "tests/test_*.py"\nenv = { MODE = "on" }\ncommand = ${command}\n`,
  });
  expect(repo.whichtests(["run"])).toMatchObject({ status: 0, stdout: "" });
  const env = { GIT_INDEX_FILE: repo.path(".git/index") };
  expect(editLabel(repo).whichtests(["run", "--", "more"], { env })).toMatchObject({
    stderr: expect.stringMatching(/, with more\n$/),
    status: 7,
    stdout: '[["tests/test_price.py","more"],null,"on"]\n',
  });
  expect(repo.whichtests(["run", "--all"]).stdout).toBe('[[],null,"on"]\n');
});

test.for([
  ["pyproject.toml", '[tool.whichtests]\nalways = ["tests/test_cart.py::test_total"]\n'],
  ["package.json", '\ufeff{"whichtests": {"always": "tests/test_cart.py::test_total"}}'],
  ["whichtests.toml", Buffer.from('\ufeffalways = ["tests/test_cart.py::test_total"]\r\n', "utf16le")],
])("settings are read from %s", ([file, text]) => {
  expect(editLabel(demoShop({ [file]: text })).selected()).toEqual(["tests/test_cart.py::test_total", ...LABEL_TESTS]);
});

const WITH_VITEST = { "web/package.json": '{"scripts": {"test": "vitest"}}', "web/a.test.js": "" };

test.for([
  [["--bsae", "main"], {}, "unknown flag --bsae. Did you mean --base?"],
  [["selct"], {}, 'Did you mean "select"?'],
  [["main"], {}, "A branch goes after --base"],
  [["--json"], {}, "Use --format json"],
  [["--base", "main...HEAD"], {}, "Give --base main,"],
  [["--suite", "vitest"], WITH_VITEST, 'Did you mean "vitest:web"?'],
  [[], { "whichtests.toml": '[rules]\nchanged = "a"' }, 'written [[rules]], not {"changed":"a"}'],
  [[], { "whichtests.toml": '[[suites]]\nrunner = "unittest"' }, "The runners are pytest"],
  [["--base"], {}, "--base needs a value"],
  [["--base", "nowhere"], {}, '"nowhere" names no commit'],
  [["--base=--output=x"], {}, "names no commit"],
  [["--head", "nowhere"], {}, '"nowhere" names no commit'],
  [["--max-depth", "two"], {}, "takes a whole number"],
  [["--suite", "pytset"], {}, 'Did you mean "pytest"?'],
  [["why", "test_totl"], {}, 'Did you mean "test_total"?'],
  [["--changed", "x.json"], { "x.json": '{"schema": 1}' }, "x.json is not a change report"],
  [["--changed", "x.json"], { "x.json": '{"schema": 2}' }, "Upgrade whichtests"],
  [[], { "whichtests.toml": "ignroe = []" }, 'unknown key "ignroe". Did you mean "ignore"?'],
  [[], { "whichtests.toml": "\nignore = [" }, "whichtests.toml:2"],
  [[], { "whichtests.toml": "max-depth = -1" }, '"max-depth" must be a whole number'],
  [[], { "whichtests.toml": '[[suites]]\nrunner = "pytset"' }, 'Did you mean "pytest"?'],
  [["-C", "nowhere"], {}, "is not a folder"],
])("%j with %j is one line and exit 2", ([args, files, message]) => {
  const { status, stdout, stderr } = demoShop().write(files).whichtests(args);
  expect({ status, stdout, lines: stderr.split("\n").length }).toEqual({ status: 2, stdout: "", lines: 2 });
  expect(stderr).toContain(message);
});

test.for([
  ['command = ["node --test"]', 'Make each word of "command" an item of its own'],
  ['command = ["node"]\nroot = "bakend"', 'has no folder bakend to start in. Correct its "root"'],
])("a suite with %s says why it cannot start", ([setting, message]) => {
  const repo = demoShop({ "whichtests.toml": `[[suites]]\nrunner = "custom"\ninclude = "tests"\n${setting}\n` });
  const { status, stderr } = repo.whichtests(["run", "--all"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("there is no answer outside a repository, or without a suite", () => {
  expect(new Repo().whichtests()).toMatchObject({ status: 2, stderr: expect.stringContaining("git working tree") });
  expect(Repo.with({ "a.txt": "" }).whichtests()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no test suite"),
  });
});

test.for(["server/cart_test.go", "server/CartCest.php", "server/cart.phpt", "api/test_cart.tavern.yaml"])(
  "%s, which no suite owns, is named",
  (path) => {
    expect(demoShop({ [path]: "" }).select().warnings).toEqual([expect.stringContaining(path)]);
  },
);

test("so are the files with tests in a folder that no suite runs, and not its helpers", () => {
  const files = { "cli/test/flags.js": 'test("parses", () => {});\n', "cli/test/helpers.js": "exports.a = 1;\n" };
  expect(demoShop(files).select().warnings).toEqual([expect.stringContaining("1 test file (cli/test/flags.js)")]);
});

test("a suite whose `include` matches nothing is named", () => {
  const config =
    '[[suites]]\nid = "go"\nrunner = "custom"\ninclude = ["sever/**"]\ncommand = ["go", "test", "{files}"]\n';
  expect(demoShop({ "whichtests.toml": config }).select().warnings).toEqual([
    expect.stringContaining('the suite "go" has no tests'),
  ]);
});

test("a flag that does nothing where it stands gets a warning", () => {
  const repo = demoShop();
  for (const args of [["-z"], ["run", "--format", "json"]])
    expect(repo.whichtests(args)).toMatchObject({ status: 0, stderr: expect.stringContaining("does nothing without") });
});
