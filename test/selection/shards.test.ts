import { expect, test } from "vitest";
import { pytestConfig } from "../support/pytest";
import { idsOf, Repo } from "../support/repo";

const tests = (names, body) => names.map((name) => `def test_${name}():\n    ${body}\n`).join("\n\n");

function project(files = {}) {
  return Repo.with({
    "pytest.ini": "[pytest]\n",
    "rates.py": "def rate():\n    return 1\n",
    "tests/test_big.py": `from rates import rate\n\n${tests([..."abcdefgh"], "assert rate()")}\n\n${tests(["other"], "pass")}`,
    "tests/test_class.py": `import pytest
from rates import rate


class TestRates:
    @pytest.mark.parametrize("factor", [1, 2])
    def test_scaled(self, factor):
        assert rate() * factor

    def test_plain(self):
        assert rate()
`,
    "tests/test_small.py": `from rates import rate\n\n${tests(["small"], "assert rate()")}`,
    "tests/test_unrelated.py": tests(["unrelated"], "pass"),
    ...files,
  });
}

const changed = (files = {}) => project(files).edit("rates.py", "1", "2");

function passed(repo, ...flags) {
  const { status, stdout, stderr } = repo.whichtests(["run", ...flags, "--", "-rp"]);
  expect(status, stdout + stderr).toBe(0);
  return [...stdout.matchAll(/^PASSED (.+)$/gm)].map(([, id]) => id).sort();
}

function outputs(repo, ...flags) {
  const { stdout } = repo.whichtests(["--format", "github", ...flags]);
  return Object.fromEntries([...stdout.matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [key, value]));
}

test("shards run by pytest add up to exactly the selection", (context) => {
  const repo = changed(pytestConfig(context));
  const shards = ["1/3", "2/3", "3/3"].map((shard) => passed(repo, "--shard", shard));
  expect(shards.flat().sort()).toEqual(passed(repo));
  expect(shards.flat()).toHaveLength(12);
  expect(["1/3", "2/3", "3/3"].map((shard) => repo.select("--shard", shard).suites[0].selected)).toEqual([4, 4, 3]);
});

test.for(["conftest.py", "rules.py"])(
  "shards of a full run add up to all that pytest finds, with what %s collects",
  (collector, context) => {
    const hook = `import pytest


class Check(pytest.Item):
    def runtest(self):
        pass


class Checks(pytest.File):
    def collect(self):
        yield Check.from_parent(self, name="check")


def pytest_collect_file(parent, file_path):
    if file_path.name[::-1] == "elur.a":
        return Checks.from_parent(parent, path=file_path)
`;
    const files = { "conftest.py": 'pytest_plugins = ["rules"]\n', [collector]: hook, "checks/a.rule": "" };
    const repo = project({ ...pytestConfig(context), ...files });
    const shards = ["1/2", "2/2"].map((shard) => passed(repo, "--all", "--shard", shard));
    expect(shards.flat().sort()).toEqual(passed(repo, "--all"));
    expect(shards.flat()).toContain("checks/a.rule::check");
    expect(shards[1].length).toBeGreaterThan(5);
  },
);

test("shards of a shadow run add up to every test", (context) => {
  const repo = changed(pytestConfig(context));
  const ran = ["1/2", "2/2"].flatMap((shard) => passed(repo, "--shadow", "--shard", shard));
  expect(ran.sort()).toEqual(passed(repo, "--all"));
});

test("recorded durations outweigh test counts", (context) => {
  const repo = project({
    ...pytestConfig(context),
    "tests/test_slow.py": `import time\n\n${tests(["slow"], "time.sleep(1)")}`,
  });
  const firstShard = () => idsOf(repo.json(["select", "--shard", "1/2"], { env: { WHICHTESTS_ALL: "1" } }));
  expect(firstShard()).not.toEqual(["tests/test_slow.py"]);
  expect(repo.whichtests(["run", "--all", "--record"]).status).toBe(0);
  expect(firstShard()).toEqual(["tests/test_slow.py"]);
});

test("the split is the same in another clone, without a cache", () => {
  const repo = changed();
  repo.commit();
  const clone = new Repo();
  clone.git("clone", "-q", repo.root, ".");
  const shard = (each, ...flags) => each.select("--base", "HEAD~1", "--shard", "2/3", ...flags).tests;
  expect(shard(clone, "--no-cache")).toEqual(shard(repo));
});

test("an empty shard starts no runner", () => {
  const config = '[[suites]]\nrunner = "pytest"\ncommand = ["false"]\n';
  const repo = project({ "whichtests.toml": config }).edit("tests/test_small.py", "assert", "assert 1 and");
  expect(["1/2", "2/2"].map((shard) => repo.whichtests(["run", "--shard", shard]).status)).toEqual([1, 0]);
});

test("a suite whose config cannot be read is not split", () => {
  const repo = project().write({ "pytest.ini": "[pytest\n" });
  expect(JSON.parse(outputs(repo, "--shards", "3").matrix).include).toEqual([{ suite: "pytest", shard: "1/1" }]);
  expect(repo.select("--shard", "2/3").suites[0].selected).toBe(0);
});

test("--format github gives the decision, and a matrix without empty shards", () => {
  const config = '[[suites]]\nid = "shell"\nrunner = "custom"\ninclude = ["*.bats"]\n';
  const repo = project({ "whichtests.toml": config, "a.bats": "", "b.bats": "" });
  const jobs = (count) =>
    JSON.parse(outputs(repo, "--shards", count).matrix).include.map((job) => `${job.suite} ${job.shard}`);
  expect(outputs(repo, "--shards", "3")).toEqual({ decision: "none", matrix: '{"include":[]}' });
  repo.edit("tests/test_small.py", "assert", "assert 1 and");
  expect(outputs(repo)).toEqual({ decision: "some" });
  expect(jobs("3")).toContain("pytest 1/1");
  repo.write({ "unknown.bin": "" });
  expect(outputs(repo)).toEqual({ decision: "all" });
  expect(jobs("3")).toEqual(["pytest 1/3", "pytest 2/3", "pytest 3/3", "shell 1/2", "shell 2/2"]);
});

test.each([
  ["--shard 0/2", '"0/2" is not a shard'],
  ["--shard 3/2", '"3/2" is not a shard'],
  ["--shard half", '"half" is not a shard'],
  ["--shards 2", "--shards needs --format github"],
  ["--shards 0 --format github", "--shards takes a number from 1 to 256"],
])("%s is refused", (flags, message) => {
  expect(project().whichtests(flags.split(" "))).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
