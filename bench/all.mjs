// Runs the benchmarks that need no repository of yours, also after one has missed its target.
import { spawnSync } from "node:child_process";
import { ROOT } from "./measure.mjs";

for (const name of ["select", "guard", "unreal"]) {
  console.log(`\n${name}`);
  if (spawnSync(process.execPath, [`${ROOT}bench/${name}.mjs`], { cwd: ROOT, stdio: "inherit" }).status !== 0)
    process.exitCode = 1;
}
