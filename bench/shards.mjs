// How even four shards of a full pytest run are: the longest, as a multiple of the best split that there could be.
// Usage: node bench/shards.mjs REPOSITORY, after `whichtests run --all --record` there.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseXml } from "@rgrove/parse-xml";

const SHARDS = ["1/4", "2/4", "3/4", "4/4"];
const LIMIT = 1.15;
const command = fileURLToPath(new URL("../dist/whichtests.cjs", import.meta.url));
const options = { cwd: process.argv[2], env: { ...process.env, WHICHTESTS_ALL: "1" }, maxBuffer: 2 ** 28 };
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

function report(title, seconds, slowestTest) {
  const ratio = Math.max(...seconds) / Math.max(sum(seconds) / seconds.length, slowestTest);
  console.log(`${ratio.toFixed(3)}x  ${title}: ${seconds.map((each) => each.toFixed(1)).join(", ")} s`);
  if (ratio > LIMIT) process.exitCode = 1;
}

function recordedSeconds(shard) {
  const output = execFileSync(process.execPath, [command, "--shard", shard, "--format", "json"], options);
  const { recording } = JSON.parse(output).suites[0];
  if (!recording) throw new Error("There is no recording. Run `whichtests run --all --record` in the repository.");
  return (recording.total_ms - recording.saved_ms) / 1000;
}

/** By test, over its parameters, which stay in one shard. */
function measuredSeconds(shard) {
  const folder = mkdtempSync(join(tmpdir(), "whichtests-bench-"));
  const file = join(folder, "junit.xml");
  spawnSync(process.execPath, [command, "run", "--shard", shard, "--", "-q", `--junitxml=${file}`], options);
  const cases = parseXml(readFileSync(file, "utf8")).root.children.flatMap(({ children }) => children ?? []);
  rmSync(folder, { recursive: true });
  const seconds = new Map();
  for (const { attributes } of cases.filter(({ name }) => name === "testcase")) {
    const id = `${attributes.classname} ${attributes.name.split("[")[0]}`;
    seconds.set(id, (seconds.get(id) ?? 0) + Number(attributes.time));
  }
  return seconds;
}

report("as recorded, against an even split", SHARDS.map(recordedSeconds), 0);
const runs = SHARDS.map(measuredSeconds);
const times = runs.map((run) => [...run.values()]);
report("as run, against what the slowest test allows", times.map(sum), Math.max(...times.flat()));
console.log(
  `${times.flat().length} tests ran, ${new Set(runs.flatMap((run) => [...run.keys()])).size} of them different`,
);
