import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { editLabel, editNet, NET_TESTS, shop } from "../support/demo-shop";
import { COMMAND, cleanEnv, idsOf, scratchFolder } from "../support/repo";

const INDEX = ".git/whichtests/index.bin";

test("a warm run parses only what was edited since the last one", () => {
  const repo = shop();
  expect(repo.select().stats.parsed).toBe(6);
  expect(editNet(repo).select().stats.parsed).toBe(1);
  expect(repo.select().stats.parsed).toBe(0);
  expect(repo.commit().select().stats.parsed).toBe(0);
  expect(repo.edit("shop/price.py", "def net", "def gross").select().stats.parsed).toBe(1);
});

test("a damaged cache changes no answer", () => {
  const repo = editNet(shop());
  repo.select();
  const good = readFileSync(repo.path(INDEX));
  const flipped = (at) => Buffer.from(good).fill(good[at] ^ 1, at, at + 1);
  const places = Array.from({ length: 8 }, (_, step) => Math.floor((good.length * (step + 0.5)) / 8));
  const zeroedTail = Buffer.from(good).fill(0, 12 + good.readUInt32LE(4));
  for (const bytes of [
    Buffer.alloc(0),
    Buffer.alloc(good.length),
    good.subarray(0, 100),
    good.subarray(0, -200),
    zeroedTail,
    ...places.map(flipped),
  ]) {
    repo.write({ [INDEX]: bytes, ".git/whichtests/edits.bin": bytes.subarray(0, 50) });
    expect(repo.selected()).toEqual(NET_TESTS);
  }
});

test("damaged bytecode changes no answer", () => {
  const repo = editNet(shop());
  repo.env.XDG_CACHE_HOME = scratchFolder();
  repo.select();
  const folder = `${repo.env.XDG_CACHE_HOME}/whichtests`;
  const file = `${folder}/${readdirSync(folder)[0]}`;
  writeFileSync(file, readFileSync(file).fill(7, 1000, 9000));
  expect(repo.selected()).toEqual(NET_TESTS);
});

test("a cache that cannot be written only costs time", () => {
  const repo = editNet(shop());
  const blocked = repo.path("pyproject.toml/cache");
  expect(idsOf(repo.json(["select"], { env: { WHICHTESTS_CACHE_DIR: blocked, XDG_CACHE_HOME: blocked } }))).toEqual(
    NET_TESTS,
  );
});

test("a write that runs out of room leaves no cache behind, and the answer is right", async (context) => {
  context.skip(process.platform === "win32", "needs ulimit");
  const repo = editNet(shop());
  const script = 'trap "" XFSZ; ulimit -f 4; exec "$@"';
  const { stdout } = await promisify(execFile)(
    "sh",
    ["-c", script, "sh", process.execPath, COMMAND, "--format", "json"],
    { cwd: repo.root, env: cleanEnv() },
  );
  expect(idsOf(JSON.parse(stdout))).toEqual(NET_TESTS);
  expect(readdirSync(repo.path(".git/whichtests")).filter((name) => name.startsWith("index"))).toEqual([]);
});

test("six processes with two bases share one cache", async () => {
  const repo = editLabel(shop()).commit();
  editNet(repo);
  const ask = (base) =>
    promisify(execFile)(process.execPath, [COMMAND, "--base", base, "--format", "json"], {
      cwd: repo.root,
      env: cleanEnv(),
    });
  const bases = ["HEAD", "HEAD~1", "HEAD", "HEAD~1", "HEAD", "HEAD~1"];
  const answers = await Promise.all(bases.map(ask));
  expect(answers.map(({ stdout }) => idsOf(JSON.parse(stdout)).length)).toEqual([2, 3, 2, 3, 2, 3]);
  expect(repo.selected("--base", "HEAD")).toEqual(NET_TESTS);
});

test("without git there is a clear error", () => {
  expect(shop().whichtests([], { env: { PATH: scratchFolder() } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Install git"),
  });
});

test("a closed pipe is no error", async () => {
  const child = spawn(process.execPath, [COMMAND], { cwd: editNet(shop()).root, env: cleanEnv() });
  child.stdout.destroy();
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  expect([(await once(child, "close"))[0], stderr]).toEqual([0, ""]);
});

test("Ctrl-C stops the runner too", async () => {
  const command = JSON.stringify([process.execPath, "-e", "console.log(process.pid); setTimeout(() => {}, 100000)"]);
  const repo = shop({
    "whichtests.toml": `[[suites]]\nrunner = "custom"\ninclude = "tests/test_*.py"\ncommand = ${command}\n`,
  });
  const child = spawn(process.execPath, [COMMAND, "run", "--all"], { cwd: repo.root, env: cleanEnv(repo.env) });
  const runner = Number(String((await once(child.stdout, "data"))[0]));
  child.kill("SIGINT");
  expect((await once(child, "close"))[0]).toBe(130);
  expect(() => process.kill(runner, 0)).toThrow("ESRCH");
});

test("source past the limits on size and nesting gives a full run", () => {
  for (const text of [`x = ${"(".repeat(5000)}1${")".repeat(5000)}\n`, `x = 1\n${"#".repeat(17 * 2 ** 20)}\n`]) {
    expect(shop().write({ "shop/price.py": text }).selected()).toEqual(["run_all:parse_error"]);
  }
});
