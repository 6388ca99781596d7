// A warm selection after an edit to one PHP method, as a multiple of `node -e 0` in the same run.
// Usage: node bench/php.mjs REPOSITORY, where the repository has an uncommitted edit.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const ROUNDS = 15;
const LIMIT = 12;
const cwd = process.argv[2];
if (!cwd) throw new Error("Name a repository with an uncommitted edit to a PHP file.");
const command = fileURLToPath(new URL("../dist/whichtests.cjs", import.meta.url));
// Extra certificates make every start of Node much slower, which would flatter the ratio.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

function time(...args) {
  const start = performance.now();
  const { status } = spawnSync(process.execPath, args, { cwd, env, stdio: "ignore" });
  if (status !== 0) throw new Error("The selection failed. Run `npm run build` first.");
  return performance.now() - start;
}

const select = () => time(command, "--base", "HEAD", "--format", "json");
select();
const rounds = Array.from({ length: ROUNDS }, () => [time("-e", "0"), select()]);
const median = (column) => rounds.map((round) => round[column]).sort((one, other) => one - other)[ROUNDS >> 1];
const ratio = median(1) / median(0);
console.log(`${ratio.toFixed(1)}x  ${median(1).toFixed(0)} ms against ${median(0).toFixed(0)} ms`);
if (ratio > LIMIT) process.exitCode = 1;
