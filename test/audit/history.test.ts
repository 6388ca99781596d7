import { expect, test } from "vitest";
import { Repo } from "../support/repo";

const NAMES = ["a", "b", "c", "d"];

function repoWithHistory() {
  const repo = Repo.with({
    "pytest.ini": "[pytest]\n",
    "shop.py": NAMES.map((name) => `def ${name}():\n    return "${name}"\n`).join("\n"),
    "test_shop.py": `import shop\n${NAMES.map((name) => `\ndef test_${name}():\n    assert shop.${name}()\n`).join("")}`,
  });
  repo.edit("shop.py", '"a"', '"A"').commit("one function");
  repo.write({ "README.md": "Shop\n" }).commit("prose");
  repo.git("checkout", "-q", "-b", "topic");
  repo.edit("shop.py", '"b"', '"B"').commit().edit("shop.py", '"c"', '"C"').commit();
  repo.git("checkout", "-q", "main");
  repo.git("merge", "-q", "--no-ff", "-m", "two functions", "topic");
  return repo.write({ "pytest.ini": "[pytest]\naddopts = -q\n" }).commit("config");
}

test("replays each commit against its first parent, whatever the working tree holds", () => {
  const repo = repoWithHistory().write({ "shop.py": "def broken(:\n" });
  const { history, faults, recording } = repo.json(["audit", "--faults", "0"]);
  expect(history.commits.map(({ subject, selected, touches_code }) => [subject, selected, touches_code])).toEqual([
    ["config", 4, false],
    ["two functions", 2, true],
    ["prose", 0, false],
    ["one function", 1, true],
  ]);
  expect(history).toMatchObject({
    replayed: 4,
    touching_code: 2,
    mean_share: 0.375,
    median_share: 0.375,
    full_runs: 1,
  });
  expect(history.histogram.map(({ commits }) => commits)).toEqual([0, 0, 1, 1, 0, 0]);
  expect(history.causes).toEqual([{ code: "config_changed", file: "pytest.ini", commits: 1 }]);
  expect([faults, recording]).toEqual([null, null]);
  expect(repo.read("shop.py")).toBe("def broken(:\n");
});

test("prints the shares, a histogram and the causes of full runs", () => {
  const { stdout } = repoWithHistory().whichtests(["audit", "--faults", "0", "--commits", "2"]);
  expect(stdout).toContain("History: 2 commits, 1 with changed code");
  expect(stdout).toMatch(/up to 50% +#{24} 1\n/);
  expect(stdout).toContain("Full runs: 1 of 2 commits (50%)\n    1 commit: config_changed pytest.ini");
});

test("says what a shallow clone lacks", () => {
  const clone = new Repo();
  clone.git("clone", "-q", "--depth=1", `file://${repoWithHistory().root}`, ".");
  expect(clone.whichtests(["audit", "--faults", "0"]).stdout).toContain("fetch more history");
});
