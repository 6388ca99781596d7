// Runs the benchmarks that need no repository of yours, also after one has missed its target. Name some to run just those.
import { spawnSync } from "node:child_process";
import { ROOT } from "./measure.mjs";

const BENCHMARKS = {
  select: ["select.mjs"],
  guard: ["guard.mjs"],
  unreal: ["unreal.mjs"],
  accuracy: ["accuracy.mjs"],
  "recorded-accuracy": ["accuracy.mjs", "--record"],
  recording: ["recording.mjs"],
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(BENCHMARKS)) {
  if (!BENCHMARKS[name])
    throw new Error(`There is no "${name}". The benchmarks are ${Object.keys(BENCHMARKS).join(", ")}.`);
  console.log(`\n${name}`);
  const { status } = spawnSync(process.execPath, BENCHMARKS[name], { cwd: `${ROOT}bench`, stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
