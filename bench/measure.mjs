// Times whole processes side by side, and reports ratios within one run.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const WHICHTESTS = [process.execPath, `${ROOT}dist/whichtests.cjs`];
export const BARE_NODE = [process.execPath, "-e", "0"];

// Extra certificates make every start of Node much slower, which would flatter the ratios.
const { NODE_EXTRA_CA_CERTS: _, CI: __, ...env } = process.env;

export function run([program, ...args], cwd, extraEnv = {}, codes = [0]) {
  const result = spawnSync(program, args, { cwd, env: { ...env, ...extraEnv }, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (!codes.includes(result.status))
    throw new Error(`${program} ${args.join(" ")} failed: ${result.error ?? result.stderr}`);
  return result;
}

/** The median wall time of each command, in ms. They take turns, so that a busy moment slows them all. */
export function race(cwd, rounds, commands) {
  const times = Object.fromEntries(Object.keys(commands).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, { argv, before, env: extraEnv, codes }] of Object.entries(commands)) {
      before?.();
      const start = performance.now();
      run(argv, cwd, extraEnv, codes);
      times[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(
    Object.entries(times).map(([name, list]) => [name, list.sort((a, b) => a - b)[rounds >> 1]]),
  );
}

/** Prints a ratio against its target, if it has one. A missed target makes the benchmark exit with 1. */
export function report(work, ours, theirs, most) {
  const ratio = ours / theirs;
  const verdict = ratio > most ? "MISSED" : "ok    ";
  const target = most === undefined ? "" : ` (at most ${most.toFixed(2)})`;
  console.log(
    `${verdict} ${ratio.toFixed(2).padStart(6)}x${target}  ${work}: ${Math.round(ours)} / ${Math.round(theirs)}`,
  );
  if (ratio > most) process.exitCode = 1;
}
