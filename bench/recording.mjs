// What `run --all --record` costs in a repository, as a multiple of `run --all` in the same run.
// Usage: node bench/recording.mjs REPOSITORY [ROUNDS] [-- RUNNER ARGUMENTS]
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PYTEST_LIMIT = 1.3;
const command = fileURLToPath(new URL("../dist/whichtests.cjs", import.meta.url));
const words = process.argv.slice(2);
const extra = words.includes("--") ? words.splice(words.indexOf("--")) : [];
const [cwd, rounds = "3"] = words;
if (!cwd) throw new Error("Name a repository whose tests run here.");

const cache = mkdtempSync(join(tmpdir(), "whichtests-bench-"));
const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env;
const env = { ...inherited, WHICHTESTS_CACHE_DIR: cache };

/** CPU time of the whole process tree, which other work on the machine disturbs less than it does the clock. */
function cpuSeconds(...flags) {
  const argv = ["-c", '"$@" >&2; times', "sh", process.execPath, command, "run", "--all", ...flags, ...extra];
  const { stdout, stderr } = spawnSync("sh", argv, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (flags.length > 0 && !/Recorded \d|vouches for no test/.test(stderr)) throw new Error(stderr.slice(-2000));
  // Each is a first recording, which has to outline every file.
  for (const name of readdirSync(cache).filter((each) => /^(recordings|outlines-)/.test(each)))
    rmSync(join(cache, name), { recursive: true });
  return [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + minutes * 60 + Number(seconds),
    0,
  );
}

try {
  // This also builds the index, which both kinds of run share.
  const report = spawnSync(process.execPath, [command, "--format", "json"], { cwd, env, maxBuffer: 2 ** 30 });
  const runners = JSON.parse(report.stdout).suites.map(({ runner }) => runner);
  const pairs = Array.from({ length: Number(rounds) }, () => [cpuSeconds(), cpuSeconds("--record")]);
  const [plain, recorded] = [0, 1].map((side) => Math.min(...pairs.map((pair) => pair[side])));
  const ratio = recorded / plain;
  console.log(
    `${ratio.toFixed(2)}x  ${recorded.toFixed(1)} s recorded, ${plain.toFixed(1)} s plain  ${runners.join(", ")}`,
  );
  if (runners.includes("pytest") && ratio > PYTEST_LIMIT) process.exitCode = 1;
} finally {
  rmSync(cache, { recursive: true, force: true });
}
