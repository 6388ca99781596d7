import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pytestRepo, runPytest } from "../support/pytest";
import { Repo } from "../support/repo";

const FILES = {
  "shop.py": "def price():\n    return 1\n\ndef name():\n    return 'shop'\n",
  "test_shop.py": `import os, shop

def test_price():
    assert shop.price() == 1

def test_name():
    assert shop.name()

def test_service():
    assert not os.environ.get("OUTAGE")
`,
};

function ledgerOf(repo) {
  const lines = readFileSync(join(repo.env.WHICHTESTS_STATE_DIR, "ledger.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

test("runs everything, and names the failure that the selection would have skipped", (context) => {
  const repo = pytestRepo(context, FILES);
  const first = runPytest(repo, ["--shadow"]);
  expect([first.status, first.ran.length]).toEqual([0, 3]);

  repo.edit("shop.py", "return 1", "return 2");
  repo.env.OUTAGE = "1";
  const { status, stderr } = runPytest(repo, ["--shadow"]);
  expect(status).toBe(1);
  expect(stderr).toContain("would have skipped 1 of 2 failing tests:\n  test_shop.py::test_service\n");
  expect(stderr).toContain("So far: 2 shadow runs, 1 with failures, 1 with a skipped failure.");
  expect(ledgerOf(repo)[1]).toMatchObject({
    kind: "shadow",
    commit: repo.git("rev-parse", "HEAD"),
    suites: [
      { id: "pytest", selected: 1, total: 3, failed: 2, missed: [{ file: "test_shop.py", name: ["test_service"] }] },
    ],
  });
});

test("does not vouch for the tests that a run never came to", (context) => {
  const repo = pytestRepo(context, FILES).edit("shop.py", "return 1", "return 2");
  const { stderr } = repo.whichtests(["run", "--shadow", "--", "-x"]);
  expect(stderr).toContain("2 tests that it skips did not run");
  expect(ledgerOf(repo)[0].suites).toMatchObject([{ failed: 1, missed: [], unrun: 2 }]);
});

test("can record the same run", (context) => {
  const repo = pytestRepo(context, FILES).edit("shop.py", "return 1", "return 2");
  const { status, stderr } = runPytest(repo, ["--shadow", "--record"]);
  expect(status).toBe(1);
  expect(stderr).toContain("Recorded 3 tests.");
  expect(stderr).toContain("the selection holds every failing test (1)");
});

test("claims nothing for a runner that names no tests, and keeps its exit code", () => {
  const command = JSON.stringify([process.execPath, "-e", "process.exit(7)", "{files}"]);
  const repo = Repo.with({
    "whichtests.toml": `[[suites]]\nrunner = "custom"\ninclude = ["*.check"]\ncommand = ${command}\n`,
    "a.check": "",
  });
  const { status, stderr } = repo.whichtests(["run", "--shadow"]);
  expect(status).toBe(7);
  expect(stderr).toContain("cannot be judged");
  expect(ledgerOf(repo)[0].suites).toMatchObject([{ exit: 7, failed: null, missed: null }]);
});
