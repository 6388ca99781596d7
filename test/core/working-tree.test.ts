/** Where what is on disk is not what git, or the selection, speaks of. */
import { spawnSync } from "node:child_process";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pytestCommand, pytestRepo, runPytest } from "../support/pytest";
import { COMMAND, cleanEnv, Repo } from "../support/repo";

const SHOP = {
  "shop.py": "def net(): return 1\n",
  "tests/test_net.py": "import shop\ndef test_net(): shop.net()\n",
  "more/test_more.py": "import shop\ndef test_more(): shop.net()\n",
  "tests/test_other.py": "def test_other(): pass\n",
};

test("a selected file outside a sparse checkout is named, and the run does not pass", (context) => {
  const repo = pytestRepo(context, SHOP);
  repo.git("sparse-checkout", "set", "tests");
  const { status, stderr, ran } = runPytest(repo.edit("shop.py", "1", "2"));
  expect({ status, ran }).toEqual({ status: 2, ran: ["test_net"] });
  expect(stderr).toContain("could not run what is not on disk: more/test_more.py");
});

test("the file that the output goes to is no change", () => {
  const repo = Repo.with(SHOP).edit("shop.py", "1", "2");
  const output = openSync(repo.path("selection.json"), "w");
  spawnSync(process.execPath, [COMMAND, "--format", "json"], {
    cwd: repo.root,
    env: cleanEnv(repo.env),
    stdio: [0, output, 2],
  });
  closeSync(output);
  expect(JSON.parse(repo.read("selection.json")).verdict).toBe("selected");
  expect(repo.select().verdict).toBe("run_all");
});

test.runIf(process.platform === "linux")("a new test file whose name is not UTF-8 is not passed over", () => {
  const repo = Repo.with(SHOP);
  writeFileSync(Buffer.from(repo.path("tests/test_caf\xe9.py"), "latin1"), "def test_it(): pass\n");
  expect(repo.select().verdict).toBe("run_all");
});

test("a wrapper that replaces PYTHONPATH runs the selected files", (context) => {
  const repo = Repo.with({
    ...SHOP,
    "test.sh": `PYTHONPATH=. exec ${pytestCommand(context).join(" ")} "$@"\n`,
    "whichtests.toml": '[[suites]]\nrunner = "pytest"\ncommand = ["sh", "test.sh"]\n',
  });
  const { status, ran } = runPytest(repo.edit("shop.py", "1", "2"));
  expect({ status, ran: ran.sort() }).toEqual({ status: 0, ran: ["test_more", "test_net"] });
});

test.for([
  [{ "whichtests.toml": '[[suites]]\nrunner = "pytest"\ncommand = [""]\n' }, {}, "a list of arguments"],
  [{}, { TMPDIR: "/no/such/folder" }, "Set TMPDIR"],
])("run names the cause: %j %j", ([files, env, remedy]) => {
  const { status, stderr } = Repo.with({ ...SHOP, ...files }).whichtests(["run", "--all"], { env });
  expect([status, stderr]).toEqual([2, expect.stringContaining(remedy)]);
});
