import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { demoShop, editLabel, editNet, LABEL_TESTS, NET_TESTS } from "../support/demo-shop";
import { otherRelease } from "../support/release";
import { COMMAND, cleanEnv, idsOf, scratchFolder } from "../support/repo";
import { need } from "../support/tools";

const INDEX = ".git/whichtests/index.bin";
const REGISTRY = {
  ".whichtests/journeys.json": '{"approved": true, "journeys": {"J1": {"name": "pay", "entries": [{"name": "net"}]}}}',
};
const record = (note) => ["journeys", "record", "--journey", "J1", "--outcome", "fail", "--note", note];
const notesIn = (repo) => repo.json(["journeys", "summary", "--export-kb"]).failures.map(({ note }) => note);

test("a warm run parses only what was edited since the last one", () => {
  const repo = demoShop();
  expect(repo.select().stats.parsed).toBe(6);
  expect(editNet(repo).select().stats.parsed).toBe(1);
  expect(repo.select().stats.parsed).toBe(0);
  expect(repo.commit().select().stats.parsed).toBe(0);
  expect(repo.edit("shop/price.py", "def net", "def gross").select().stats.parsed).toBe(1);
});

test("a damaged cache changes no answer", () => {
  const repo = editNet(demoShop());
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

test("a warm run loads only the language that changed", () => {
  const repo = demoShop().write({ "web/cart.js": "export const total = 1;\n", "api/cart.php": "<?php\n" }).commit();
  repo.select();
  repo.env.XDG_CACHE_HOME = scratchFolder();
  expect(editNet(repo).selected()).toEqual(NET_TESTS);
  const loaded = readdirSync(`${repo.env.XDG_CACHE_HOME}/whichtests`).join();
  expect(loaded.match(/python|javascript|php|unreal/g)).toEqual(["python"]);
});

test("stored bytecode settles, and is then left alone", () => {
  const repo = editNet(demoShop());
  repo.env.XDG_CACHE_HOME = scratchFolder();
  const folder = `${repo.env.XDG_CACHE_HOME}/whichtests`;
  const versions = () => readdirSync(folder).map((name) => statSync(`${folder}/${name}`).mtimeMs);
  for (let run = 0; run < 3; run++) repo.select();
  const settled = versions();
  expect(repo.edit("shop/price.py", "def net", "def  net").selected()).toEqual(NET_TESTS);
  expect(versions()).toEqual(settled);
});

test("damaged bytecode changes no answer", () => {
  const repo = editNet(demoShop());
  repo.env.XDG_CACHE_HOME = scratchFolder();
  repo.select();
  const folder = `${repo.env.XDG_CACHE_HOME}/whichtests`;
  for (const name of readdirSync(folder)) {
    const bytes = readFileSync(`${folder}/${name}`);
    writeFileSync(`${folder}/${name}`, bytes.fill(7, bytes.length >> 2, bytes.length >> 1));
  }
  expect(repo.selected()).toEqual(NET_TESTS);
});

test("a cache that cannot be written only costs time", () => {
  const repo = editNet(demoShop());
  const blocked = repo.path("pyproject.toml/cache");
  expect(idsOf(repo.json(["select"], { env: { WHICHTESTS_CACHE_DIR: blocked, XDG_CACHE_HOME: blocked } }))).toEqual(
    NET_TESTS,
  );
});

/** Runs the command through a program that takes something away from it. */
function limited(repo, wrapper, args) {
  const [program, ...words] = [...wrapper, process.execPath, COMMAND, ...args];
  return spawnSync(program, words, { cwd: repo.root, env: cleanEnv(repo.env), encoding: "utf8" });
}

/** No file can grow past this many blocks of 512 bytes, as on a full disk. */
const withRoom = (blocks, redirection = "") => ["sh", "-c", `ulimit -f ${blocks}; exec "$@" ${redirection}`, "sh"];

describe.skipIf(process.platform === "win32")("a full disk", () => {
  test("leaves no cache behind, and the answer is right", () => {
    const repo = editNet(demoShop());
    expect(idsOf(JSON.parse(limited(repo, withRoom(4), ["--format", "json"]).stdout))).toEqual(NET_TESTS);
    expect(readdirSync(repo.path(".git/whichtests")).filter((name) => name.startsWith("index"))).toEqual([]);
  });

  test("under the output is an error, since half a selection would pass for a whole one", () => {
    expect(
      limited(editNet(demoShop()).commit(), withRoom(1, "> .git/out"), [
        "--base=HEAD~1",
        "--head=HEAD",
        "--format=json",
      ]),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("cannot write the output"),
    });
  });

  test("loses no row of the ledger, and none of the user's settings", () => {
    const settings = JSON.stringify({ theirs: "x".repeat(600) });
    const repo = demoShop({ ...REGISTRY, ".claude/settings.json": settings });
    repo.whichtests(record("before"));
    for (const args of [record("x".repeat(600)), ["hooks", "install", "guard"]]) {
      expect(limited(repo, withRoom(1), args)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("cannot write"),
      });
    }
    repo.whichtests(record("after"));
    expect(notesIn(repo)).toEqual(["before", "after"]);
    expect(readdirSync(repo.path(".claude"))).toEqual(["settings.json"]);
    expect(repo.read(".claude/settings.json")).toBe(settings);
  });
});

test("a kill in the middle of any write changes no answer, and loses no row", () => {
  const repo = demoShop(REGISTRY);
  const preload = join(scratchFolder(), "kill.cjs");
  writeFileSync(
    preload,
    `const fs = require("node:fs"), { writeFileSync } = fs;
let left = Number(process.env.WRITES);
fs.writeFileSync = (file, data, ...rest) => {
  writeFileSync(file, left > 0 ? data : data.slice(0, data.length / 2), ...rest);
  if (left-- <= 0) process.kill(process.pid, "SIGKILL");
};`,
  );
  const isKilled = (args, writes) =>
    repo.whichtests(args, { env: { NODE_OPTIONS: `--require=${preload}`, WRITES: writes } }).status === null;
  repo.whichtests(record("before"));
  expect(isKilled(record("torn"), 0)).toBe(true);
  repo.whichtests(record("after"));
  expect(notesIn(repo)).toEqual(["before", "after"]);

  // Each new base makes the run replace the index that the last one left, and then the file of edits.
  let writes = 0;
  for (let killed = true; killed; writes += 7) {
    repo.git("commit", "-q", "--allow-empty", "-m", "next");
    repo.edit("shop/price.py", "cents * quantity", "cents * quantity * 2");
    killed = isKilled([], writes);
    expect(repo.selected()).toEqual(NET_TESTS);
  }
  expect(writes).toBeGreaterThan(14);
});

test("a read-only git directory only costs time", (context) => {
  // Root may write anywhere until it gives that up.
  const wrapper = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : ["env"];
  need(context, "file permissions that hold", [...wrapper, "chmod", "--version"]);
  const repo = editNet(demoShop());
  execFileSync("chmod", ["-R", "a-w", repo.path(".git")]);
  const { stdout } = limited(repo, wrapper, ["--format", "json"]);
  const install = limited(repo, wrapper, ["hooks", "install"]);
  execFileSync("chmod", ["-R", "u+w", repo.path(".git")]);
  expect(idsOf(JSON.parse(stdout))).toEqual(NET_TESTS);
  expect(existsSync(repo.path(INDEX))).toBe(false);
  expect(install).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot write") });
});

test("a cache from another version is not read, and the cache does not pile up", () => {
  const repo = editNet(demoShop());
  repo.select();
  const other = otherRelease(repo);
  const options = { cwd: repo.root, env: cleanEnv({ XDG_CACHE_HOME: other }) };
  const report = JSON.parse(
    execFileSync(process.execPath, [join(other, "whichtests.cjs"), "--format", "json"], options),
  );
  expect([idsOf(report), report.stats.parsed]).toEqual([NET_TESTS, 7]);
  expect(editLabel(repo.commit()).selected()).toEqual(LABEL_TESTS);
  expect(readdirSync(repo.path(".git/whichtests"))).toEqual(["edits.bin", "index.bin"]);
});

test("six processes that record at once lose no row", async () => {
  const repo = demoShop(REGISTRY);
  const notes = [..."abcdef"];
  const options = { cwd: repo.root, env: cleanEnv(repo.env) };
  await Promise.all(notes.map((note) => promisify(execFile)(process.execPath, [COMMAND, ...record(note)], options)));
  expect(notesIn(repo).sort()).toEqual(notes);
});

test("six processes with two bases share one cache", async () => {
  const repo = editLabel(demoShop()).commit();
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
  expect(demoShop().whichtests([], { env: { PATH: scratchFolder() } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Install git"),
  });
});

test("a closed pipe is no error", async () => {
  const child = spawn(process.execPath, [COMMAND], { cwd: editNet(demoShop()).root, env: cleanEnv() });
  child.stdout.destroy();
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  expect([(await once(child, "close"))[0], stderr]).toEqual([0, ""]);
});

test("a closed pipe for the notes does not cut a run short", async () => {
  const command = JSON.stringify([process.execPath, "-e", "process.exit(7)"]);
  const repo = demoShop({
    "whichtests.toml": `[[suites]]\nrunner = "custom"\ninclude = "tests/test_*.py"\ncommand = ${command}\n`,
  });
  const child = spawn(process.execPath, [COMMAND, "run", "--all"], { cwd: repo.root, env: cleanEnv(repo.env) });
  child.stderr.destroy();
  expect((await once(child, "close"))[0]).toBe(7);
});

test("Ctrl-C stops the runner too", async () => {
  const command = JSON.stringify([process.execPath, "-e", "console.log(process.pid); setTimeout(() => {}, 100000)"]);
  const repo = demoShop({
    "whichtests.toml": `[[suites]]\nrunner = "custom"\ninclude = "tests/test_*.py"\ncommand = ${command}\n`,
  });
  const child = spawn(process.execPath, [COMMAND, "run", "--all"], { cwd: repo.root, env: cleanEnv(repo.env) });
  const runner = Number(String((await once(child.stdout, "data"))[0]));
  child.kill("SIGINT");
  expect((await once(child, "close"))[0]).toBe(130);
  expect(() => process.kill(runner, 0)).toThrow("ESRCH");
});
