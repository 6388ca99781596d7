import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { demoShop, editLabel, editNet, LABEL_TESTS, NET_TESTS } from "../support/demo-shop";
import { idsOf, Repo, scratchFolder } from "../support/repo";

function onBranch(repo) {
  repo.git("switch", "-q", "-c", "work");
  return repo;
}

function cloneOf(repo, ...options) {
  const clone = new Repo();
  clone.git("clone", "-q", ...options, pathToFileURL(repo.root).href, ".");
  return clone;
}

test("what the base gained after the branch left it is no change", () => {
  const repo = editNet(onBranch(demoShop())).commit();
  repo.git("switch", "-q", "main");
  editLabel(repo).commit();
  repo.git("switch", "-q", "work");
  expect(repo.selected()).toEqual(NET_TESTS);
});

test("the working tree, the index and a commit are each compared on their own", () => {
  const repo = editNet(onBranch(demoShop())).commit();
  repo.git("checkout", "main", "--", "shop/price.py");
  editLabel(repo).git("add", "-A");
  repo.edit("shop/price.py", ":.3f", ":.2f");
  expect(repo.selected("--head", "HEAD")).toEqual(NET_TESTS);
  expect(repo.selected("--staged")).toEqual(LABEL_TESTS);
  expect(repo.selected()).toEqual([]);
});

test("a subfolder and a linked worktree give the same paths", () => {
  const repo = demoShop();
  const linked = new Repo();
  repo.git("worktree", "add", "-q", "-b", "linked", linked.root);
  editNet(linked);
  expect(idsOf(linked.json(["select"], { cwd: "tests" }))).toEqual(NET_TESTS);
  expect(idsOf(repo.json(["-C", join(linked.root, "shop"), "select"]))).toEqual(NET_TESTS);
  expect(repo.selected()).toEqual([]);
});

test("before the first commit everything runs", () => {
  const repo = new Repo();
  repo.git("init", "-q");
  const report = repo.write({ "test_a.py": "def test_a():\n    pass\n" }).select();
  expect(report.reasons).toMatchObject([{ code: "no_base" }]);
  expect(report.suites).toMatchObject([{ verdict: "run_all", total: 1 }]);
});

test("a shallow clone that misses the merge base runs everything and says how to fetch", () => {
  const origin = editNet(onBranch(demoShop())).commit();
  const clone = cloneOf(origin, "--depth", "1", "--no-single-branch");
  expect(clone.select("--base", "origin/main").reasons).toMatchObject([
    { code: "no_base", message: expect.stringContaining("--unshallow") },
  ]);
  clone.git("fetch", "-q", "--unshallow");
  expect(clone.selected("--base", "origin/main")).toEqual(NET_TESTS);
});

test("CI compares with the pull request's base, and never a commit with itself", () => {
  const origin = demoShop();
  origin.git("switch", "-q", "-c", "release");
  const release = editLabel(origin).commit().git("rev-parse", "HEAD");
  editNet(onBranch(origin)).commit();
  const clone = cloneOf(origin);
  const event = join(scratchFolder(), "event.json");
  writeFileSync(event, JSON.stringify({ merge_group: { base_sha: release } }));
  for (const env of [
    { GITHUB_BASE_REF: "release" },
    { GITHUB_EVENT_PATH: event },
    { CI_MERGE_REQUEST_DIFF_BASE_SHA: release },
  ]) {
    expect(idsOf(clone.json(["select"], { env: { CI: "true", ...env } }))).toEqual(NET_TESTS);
  }
  expect(clone.json(["select"], { env: { CI: "true" } }).reasons).toMatchObject([{ code: "no_base" }]);
});

test("CI does not pass for want of a difference from the config's base", () => {
  const repo = demoShop();
  repo.git("switch", "-q", "-c", "develop");
  repo.write({ "whichtests.toml": 'base = "develop"\n' }).commit();
  editNet(repo).commit();
  const answer = (env) => repo.json(["select"], { env });
  expect(answer({})).toMatchObject({ verdict: "selected", tests: [] });
  for (const env of [{ CI: "true" }, { TF_BUILD: "True" }])
    expect(answer(env).reasons).toMatchObject([{ code: "no_base" }]);
  expect(idsOf(answer({ CI: "true", GITHUB_BASE_REF: "main", GITHUB_HEAD_REF: "develop" }))).toEqual(NET_TESTS);
});

test("a worktree inside the repository is no change, and another repository is one", () => {
  const repo = demoShop();
  repo.git("worktree", "add", "-q", ".worktrees/fix");
  expect(repo.select()).toMatchObject({ verdict: "selected", tests: [] });
  repo.git("init", "-q", "plugin");
  expect(repo.select().reasons).toMatchObject([{ code: "unmapped_file", file: "plugin" }]);
});

test.for([" ", ",", "\n"])("--files takes a list that is joined by %j", (glue) => {
  const repo = demoShop();
  expect(repo.selected("--files", `shop/price.py${glue}README.md`)).toEqual(repo.selected("--files", "shop/price.py"));
});

test("a suite whose root is misspelt is named", () => {
  const repo = demoShop().write({ "whichtests.toml": '[[suites]]\nrunner = "pytest"\nroot = "backend"\n' });
  expect(repo.select().warnings).toEqual([expect.stringContaining("has no files in backend")]);
});

test("a changed submodule is unmapped", () => {
  const library = Repo.with({ "data.txt": "1" });
  const repo = demoShop();
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "docs/library");
  expect(repo.commit().selected()).toEqual([]);
  repo.write({ "docs/library/data.txt": "2" });
  expect(repo.select().reasons).toMatchObject([{ code: "unmapped_file", file: "docs/library" }]);
});

test("line ends that git converts are no change", () => {
  const clone = cloneOf(demoShop(), "--config", "core.autocrlf=true");
  expect(clone.read("shop/price.py")).toContain("\r\n");
  expect(editNet(clone).selected()).toEqual(NET_TESTS);
});

test("leftovers of a test run are no change without a .gitignore", () => {
  const repo = demoShop().write({
    "shop/__pycache__/price.pyc": "x",
    ".pytest_cache/v": "x",
    "env/pyvenv.cfg": "",
    "env/lib/test_x.py": "(",
  });
  expect(repo.selected()).toEqual([]);
});

test("a file with conflict markers does not parse", () => {
  const repo = editNet(onBranch(demoShop())).commit();
  repo.git("switch", "-q", "main");
  repo.edit("shop/price.py", "cents * quantity", "quantity * cents").commit();
  expect(() => repo.git("merge", "work")).toThrow();
  expect(repo.select().reasons).toMatchObject([{ code: "parse_error", file: "shop/price.py", line: 5 }]);
});

test("names with spaces, shell syntax and a leading dash stay text", () => {
  const test = "from shop.price import net\n\ndef test_it():\n    assert net(1, 1)\n";
  const repo = editNet(demoShop({ "-odd/test_$(a) b.py": test }));
  expect(repo.whichtests(["--format", "plain", "-z"]).stdout.split("\0")[0]).toBe("./-odd/test_$(a) b.py");
});

test("HEAD as the base of another branch gives that branch's own commits", () => {
  const repo = demoShop();
  repo.git("checkout", "-q", "-b", "other");
  editNet(repo);
  repo.git("commit", "-qam", "net");
  repo.git("checkout", "-q", "-");
  expect(repo.selected("--base", "HEAD", "--head", "other")).toEqual(NET_TESTS);
  expect(repo.selected("--base", "HEAD")).toEqual([]);
});
