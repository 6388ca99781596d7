import { existsSync, symlinkSync } from "node:fs";
import { basename, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { leavesTestsOut } from "../../src/journeys/filters";
import { Repo } from "../support/repo";
import { python } from "../support/tools";
import { JOURNEYS, journeyShop, REGISTRY, raiseTax, registry } from "./shop";

const ids = (repo, ...args) => repo.json(["journeys", ...args]).journeys.map(({ id }) => id);
const summary = (repo) => repo.json(["journeys", "summary"]).summary;

describe("ranking, with no tests", () => {
  test("journeys that reach the change come by fan-in", () => {
    const report = raiseTax(journeyShop()).json(["journeys"]);
    expect(report).toMatchObject({
      status: "OK",
      recall_degraded: false,
      changed_files: ["shop/prices.py"],
      warnings: [],
    });
    expect(report.journeys).toMatchObject([
      { id: "J2", rank: 2, entries_hit: 1, confidence: 1, verify_manually: false, origin: "shop.prices:tax" },
      { id: "J1", rank: 0 },
    ]);
  });

  test("a method reaches its own class, and every entry its module's imports", () => {
    expect(ids(journeyShop().edit("shop/flows.py", "-10", "-9"))).toEqual(["J10"]);
    expect(ids(journeyShop().edit("shop/prices.py", "def tax", "print(1)\ndef tax"))).toEqual(["J2", "J1", "J10"]);
  });

  test("a shared name is flagged, not dropped", () => {
    const payers =
      "class Card:\n    def pay(self):\n        return 1\n\nclass Cash:\n    def pay(self):\n        return 2\n";
    const repo = journeyShop({
      "shop/pay.py": `${payers}\nKINDS = [Card, Cash]\n\ndef settle(way):\n    return way.pay()\n`,
    });
    repo.write({
      [REGISTRY]: registry({ journeys: { J1: { name: "pay", entries: [{ name: "settle", file: "pay.py" }] } } }),
    });
    repo.edit("shop/pay.py", "return 1", "return 3");
    expect(repo.whichtests(["journeys"]).stdout).toMatch(
      /J1 {2}pay {2}\(conf 0.5, shop.pay:Card.pay\) {2}VERIFY MANUALLY/,
    );
  });

  test("a file that nothing accounts for lists every journey", () => {
    const repo = journeyShop().edit("shop/flows.py", "-10", "-9").write({ "rates.csv": "1" });
    const report = repo.json(["journeys"]);
    expect(report).toMatchObject({ recall_degraded: true, reasons: [{ code: "unmapped_file" }] });
    expect(report.journeys).toMatchObject([
      { id: "J10" },
      { id: "J1", confidence: 0, verify_manually: true },
      { id: "J2" },
    ]);
    expect(repo.whichtests(["journeys"]).stdout).toContain("RECALL DEGRADED");
  });

  test("a rule for its tests does not account for a file", () => {
    const repo = journeyShop({
      "test_shop.py": "def test_it(): pass\n",
      "whichtests.toml": '[[rules]]\nchanged = "*.csv"\nsuites = ["pytest"]\n',
    });
    expect(repo.write({ "rates.csv": "1" }).json(["journeys"]).recall_degraded).toBe(true);
  });

  test.for([
    ["the app of a shared task", "worker.py", '"jobs"', "", ["J1"]],
    ["the callback above a command's group", "cli.py", "return 1", "return 2", ["J2"]],
    ["not the group's other commands", "cli.py", "return 3", "return 4", []],
  ])("an entry point reaches %s", ([, file, from, to, expected]) => {
    const journeys = {
      J1: { name: "sweep", entries: [{ name: "sweep" }] },
      J2: { name: "sync", entries: [{ name: "sync" }] },
    };
    const repo = journeyShop({
      [REGISTRY]: registry({ journeys }),
      "worker.py": 'from celery import Celery\napp = Celery("shop", include=["jobs"])\n',
      "jobs.py": "from celery import shared_task\n@shared_task\ndef sweep(): pass\n",
      "stock.py": "import typer\napp = typer.Typer()\n@app.command()\ndef sync(): pass\n",
      "cli.py": `import stock, typer
app = typer.Typer()
app.add_typer(stock.app, name="stock")
@app.callback()
def main(): return 1
@app.command()
def report(): return 3
`,
    });
    expect(ids(repo.edit(file, from, to))).toEqual(expected);
  });

  test("an address finds its route under a prefix that cannot be read", () => {
    const repo = journeyShop({
      [REGISTRY]: registry({ journeys: { J1: { name: "look", entries: [{ name: "GET /api/v1/items/{id}" }] } } }),
      "web.py": `import os
from fastapi import APIRouter, FastAPI
router = APIRouter()
@router.get("/items/{id}")
def item(id): return 1
app = FastAPI()
app.include_router(router, prefix=os.environ["PREFIX"])
`,
    });
    expect(ids(repo.edit("web.py", "return 1", "return 2"))).toEqual(["J1"]);
  });

  test("a file that an entry names, and prose, do not", () => {
    const repo = journeyShop({ "rates.csv": "1" })
      .edit("shop/prices.py", "str(net)", 'open("rates.csv").read()')
      .commit();
    expect(ids(repo.write({ "rates.csv": "2", "README.md": "Shop" }))).toEqual(["J1"]);
  });

  test("a syntax error in an entry's file degrades, and does not block", () => {
    const report = journeyShop().edit("shop/flows.py", "def browse():", "def browse(:").json(["journeys"]);
    expect(report).toMatchObject({ status: "OK", recall_degraded: true, entries_unchecked: { length: 3 } });
  });
});

describe("the registry", () => {
  test("a journey with no entry left blocks, and one with some left warns", () => {
    const repo = journeyShop().edit("shop/flows.py", "def browse", "def look");
    const { status, stdout } = repo.whichtests(["journeys", "--json"]);
    expect(status).toBe(2);
    expect(JSON.parse(stdout)).toMatchObject({ status: "BLOCKED", unresolved_journeys: ["J1"] });
    expect(JSON.parse(stdout)).not.toHaveProperty("changed_files");
    const entries = [...JOURNEYS.J1.entries, { name: "reorder", file: "flows.py" }];
    repo.write({ [REGISTRY]: registry({ journeys: { J1: { name: "browse", entries } } }) });
    expect(repo.json(["journeys"])).toMatchObject({ entry_drift: [{ entry: "browse" }], journeys: [{ id: "J1" }] });
  });

  test("a spot check blocks when its symbol has too few users", () => {
    const checking = (min_caller_edges) =>
      journeyShop({
        [REGISTRY]: registry({ spot_checks: { tax: { min_caller_edges, file: "prices.py" } } }),
      }).whichtests(["journeys"]);
    expect(checking(2).status).toBe(0);
    expect(checking(50)).toMatchObject({ status: 2, stdout: expect.stringContaining("spot check: tax") });
  });

  test("testgraph's file loads from its own place, and warns until it is approved", () => {
    const repo = raiseTax(journeyShop({ [REGISTRY]: null }));
    expect(repo.whichtests(["journeys"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("journeys propose"),
    });
    const theirs = { target: basename(repo.root), codegraph_schema_version: 16, note: "", journeys: JOURNEYS };
    repo.write({
      ".testgraph/journeys/shop.json": `\ufeff${JSON.stringify(theirs, null, 1).replaceAll("\n", "\r\n")}`,
    });
    const { stdout, stderr } = repo.whichtests(["journeys", "--repo", repo.root, "--db", "unused.db"], { cwd: ".." });
    expect(stderr).toContain("UNAPPROVED REGISTRY");
    expect(stdout).toContain("check out");
  });

  test.for([".whichtests", ".testgraph/journeys"])("a file in the place of the folder %s is no registry", (path) => {
    const { status, stderr } = journeyShop({ [REGISTRY]: null, [path]: "" }).whichtests(["journeys"]);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("no journey registry") });
  });

  test.for([
    [
      registry({ journeys: { J7: { name: "a", entries: [{ file: "a.py" }] } } }),
      'journey J7: "entries[0].name" is missing',
    ],
    [registry({ journeys: { J7: { name: "a", entries: "main" } } }), 'journey J7: "entries" must be a list'],
    [registry({ journeys: [] }), '"journeys" must be an object'],
    [registry({ version: 2 }), "upgrade whichtests"],
    ['{\n"journeys": {},\n}', `${REGISTRY}:3:`],
  ])("a broken one gets an error: %#", ([text, message]) => {
    const result = journeyShop({ [REGISTRY]: text }).whichtests(["journeys"]);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message!) });
  });
});

test("export maps symbols to journeys, and writes nothing when blocked", () => {
  const repo = journeyShop();
  expect(repo.whichtests(["journeys", "export", "--into-target", "--json", ".whichtests/map.json"]).status).toBe(0);
  expect(repo.read(".testgraph/journey-map.md")).toContain("| `tax` | J1 J2 | 1-2 |");
  const map = JSON.parse(repo.read(".whichtests/map.json"));
  expect(map.meta).toMatchObject({ commit: repo.git("rev-parse", "HEAD"), registry_approval: "approved" });
  expect(map.files["shop/prices.py"]).toContainEqual(
    expect.objectContaining({ symbol: "label", confidence: { J1: 1 } }),
  );
  expect(raiseTax(repo).json(["journeys", "export"]).meta.commit).toMatch(/-dirty$/);
  repo.edit("shop/flows.py", "def browse", "def look");
  expect(repo.whichtests(["journeys", "export", "--out", "map.md"]).status).toBe(2);
  expect(existsSync(repo.path("map.md"))).toBe(false);
});

test("answers about commits meet recorded outcomes in the summary", () => {
  const repo = journeyShop();
  const record = (journey, outcome) =>
    repo.whichtests(["journeys", "record", "--journey", journey, "--outcome", outcome]);
  for (const journey of ["J2", "J10"]) record(journey, "pass");
  ids(raiseTax(repo));
  expect(summary(repo).selections, "uncommitted work").toBe(0);
  ids(repo.commit(), "--base", "HEAD~1");
  for (const journey of ["J1", "J2", "J10"]) record(journey, "fail");
  expect(record("J3", "fail")).toMatchObject({ status: 2, stderr: expect.stringContaining("J1, J2, J10") });
  expect(summary(repo)).toMatchObject({ outcomes: 5, caught: 1, missed: 1, journeys: { J1: { unbaselined: 1 } } });
  expect(repo.whichtests(["journeys", "record", "--summary"]).stdout).toContain("MISSED: J10");
});

test("verify runs the tagged tests and records what they found", (context) => {
  const command = JSON.stringify([python(context, ["pytest", "xdist"]), "-m", "pytest", "--strict-markers"]);
  const marked = (id, name, check) => `@pytest.mark.tg_${id}\ndef test_${name}():\n    assert ${check}\n\n`;
  const repo = journeyShop({
    ".gitignore": ".pytest_cache\n",
    "whichtests.toml": `[[suites]]\nrunner = "pytest"\ncommand = ${command}\n`,
    "test_flows.py": `import pytest\nfrom shop.flows import *\n\n${marked("J2", "pay", "check_out() == 12")}${marked("J10", "other", "False")}`,
  });
  const verify = (...extra) => {
    const { status, stdout } = repo.commit().whichtests(["journeys", "verify", "--base", "HEAD~1", "--json", ...extra]);
    return [status, ...JSON.parse(stdout).journeys.map(({ id, outcome }) => `${id} ${outcome}`)];
  };
  repo.edit("shop/flows.py", "10 + tax(10)", "tax(10) + 10");
  expect(verify()).toEqual([0, "J2 pass"]);
  raiseTax(repo);
  expect(verify()).toEqual([3, "J2 pass", "J1 no_test"]);
  repo.edit("shop/flows.py", "tax(10) + 10", "tax(10)");
  expect(verify("--", "-n", "1")).toEqual([1, "J2 fail"]);
  expect(summary(repo)).toMatchObject({ outcomes: 3, caught: 1 });
  expect(repo.whichtests(["journeys", "verify", "--head", "HEAD~1"]).status).toBe(2);
});

test.for([[[]], [["-n", "1"]]])(
  "verify gives no pass to a journey whose tests pytest did not all reach: %j",
  ([extra], context) => {
    const command = JSON.stringify([python(context, ["pytest", "xdist"]), "-m", "pytest"]);
    const marked = (id, name, check) => `@pytest.mark.tg_${id}\ndef test_${name}():\n    assert ${check}\n\n`;
    const tests = [marked("J1", "first", "True"), marked("J2", "pay", "False"), marked("J1", "last", "True")];
    const repo = journeyShop({
      ".gitignore": ".pytest_cache\n",
      "whichtests.toml": `[[suites]]\nrunner = "pytest"\ncommand = ${command}\n`,
      "test_flows.py": `import pytest\n\n${tests.join("")}`,
    });
    const { status, stdout } = raiseTax(repo)
      .commit()
      .whichtests(["journeys", "verify", "--base", "HEAD~1", "--", "-x", ...extra!]);
    expect([status, stdout]).toEqual([1, "J2: fail (1 result)\nJ1: unfinished (1 result)\n"]);
    expect(Object.keys(summary(repo).journeys)).toEqual(["J2"]);
  },
);

test("verify gives no pass to a journey whose tests Playwright did not all reach", () => {
  const repo = journeyShop({
    [REGISTRY]: registry({ e2e: { runner: "playwright", cwd: "web" } }),
    ".gitignore": "node_modules\ntest-results\n",
    "web/flows.spec.js": `const { test, expect } = require("@playwright/test");
test("browses @tg:J1", () => {});
test("is put off @tg:J1", () => test.skip());
test("pays @tg:J2", () => expect(1).toBe(2));
test("searches @tg:J1", () => {});`,
  });
  symlinkSync(resolve("node_modules"), repo.path("web/node_modules"));
  const { status, stdout, stderr } = raiseTax(repo)
    .commit()
    .whichtests(["journeys", "verify", "--base", "HEAD~1", "--", "-x"]);
  expect([status, stdout], stderr).toEqual([1, "J2: fail (1 result)\nJ1: unfinished (2 results)\n"]);
  expect(Object.keys(summary(repo).journeys)).toEqual(["J2"]);
});

test("verify runs Playwright's tagged tests after their build step, and a pass on retry is not a pass", () => {
  const repo = journeyShop({
    [REGISTRY]: registry({ e2e: { runner: "playwright", cwd: "web", config: "browsers.config.js" } }),
    ".gitignore": "node_modules\ntest-results\n",
    "web/package.json": JSON.stringify({ scripts: { build: "node -v", test: "npm run build && playwright test" } }),
    "web/browsers.config.js": "module.exports = { retries: 1 };",
    "web/flows.spec.js": `const { test, expect } = require("@playwright/test");
test("browses", { tag: "@tg:J1" }, () => {});
test("pays @tg:J2", ({}, { retry }) => expect(retry).toBe(1));
test("refunds", { tag: "@tg:J10" }, () => expect(1).toBe(2));`,
  });
  symlinkSync(resolve("node_modules"), repo.path("web/node_modules"));
  const { status, stdout, stderr } = raiseTax(repo).commit().whichtests(["journeys", "verify", "--base", "HEAD~1"]);
  expect([status, stdout], stderr).toEqual([3, "J2: flaky (1 result)\nJ1: pass (1 result)\n"]);
  expect(Object.keys(summary(repo).journeys)).toEqual(["J1"]);
});

test("verify gives no pass to a journey whose tests were filtered", (context) => {
  const command = JSON.stringify([python(context, ["pytest"]), "-m", "pytest"]);
  const marked = (name, check) => `@pytest.mark.tg_J2\ndef test_${name}():\n    assert ${check}\n`;
  const repo = journeyShop({
    "whichtests.toml": `[[suites]]\nrunner = "pytest"\ncommand = ${command}\n`,
    "test_flows.py": `import pytest\n${marked("browse", "True")}${marked("pay", "False")}`,
  });
  const { status, stdout } = raiseTax(repo)
    .commit()
    .whichtests(["journeys", "verify", "--base", "HEAD~1", "--", "-k", "browse"]);
  expect([status, stdout]).toEqual([3, expect.stringContaining("J2: unfinished (1 result)")]);
  const byVariable = repo.whichtests(["journeys", "verify", "--base", "HEAD~1"], {
    env: { PYTEST_ADDOPTS: "-k browse" },
  });
  expect(byVariable.stdout).toContain("J2: unfinished (1 result)");
  expect(summary(repo)).toMatchObject({ outcomes: 0 });
});

test.for([
  ["test_flows.py", true],
  ["-x test_flows.py::test_pay", true],
  ["--strict-markers test_flows.py", true],
  ["--headed checkout", true],
  ["--workers=2 checkout", true],
  ["-vk browse", true],
  ["--project=firefox", true],
  ["-n 4 --base-url http://localhost:8000", false],
  ["-c whichtests.toml -x", false],
])("the arguments %s leave tests out: %s", ([args, expected]) => {
  const repo = Repo.with({ "test_flows.py": "", "whichtests.toml": "" });
  expect(leavesTestsOut(args.split(" "), repo.root)).toBe(expected);
});

test("verify names the registry when its runner has no tags", () => {
  const repo = raiseTax(journeyShop({ [REGISTRY]: registry({ e2e: { runner: "cypress" } }) }));
  expect(repo.whichtests(["journeys", "verify"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${REGISTRY}: \`e2e.runner\` is "cypress"`),
  });
});

test.for(["--json", "--out"])("export %s does not replace the registry", (flag) => {
  const repo = journeyShop();
  expect(repo.whichtests(["journeys", "export", flag, REGISTRY]).status).toBe(2);
  expect(repo.read(REGISTRY)).toBe(registry());
});

test("an id that stands twice in the registry is warned of", () => {
  const repo = journeyShop({ [REGISTRY]: registry().replace('"J2"', '"J1"') });
  expect(repo.json(["journeys"]).warnings).toEqual([expect.stringContaining("journey J1 stands twice")]);
});
