// How long the guard takes on commands that run no tests, as a multiple of `node -e 0` in the same run.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const ROUNDS = 60;
const LIMIT = 1.6;
const cwd = fileURLToPath(new URL("..", import.meta.url));
// Extra certificates make every start of Node much slower, which would flatter the ratio.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

const commands = ["git status", "npm run build 2>&1 | tail", "git commit -m \"$(cat <<'EOF'\nFix pytest\nEOF\n)\""];
const cases = [
  { name: "node -e 0", args: ["-e", "0"], input: "", times: [] },
  ...commands.map((command) => ({
    name: JSON.stringify(command),
    args: ["dist/whichtests.cjs", "guard"],
    input: JSON.stringify({ cwd, tool_name: "Bash", tool_input: { command } }),
    times: [],
  })),
];

for (let round = 0; round < ROUNDS; round++) {
  for (const { args, input, times } of cases) {
    const start = performance.now();
    const { status } = spawnSync(process.execPath, args, { cwd, env, input });
    if (status !== 0) throw new Error("The guard failed. Run `npm run build` first.");
    times.push(performance.now() - start);
  }
}

const median = ({ times }) => times.toSorted((one, other) => one - other)[ROUNDS / 2];
for (const each of cases) {
  const ratio = median(each) / median(cases[0]);
  console.log(`${ratio.toFixed(2)}x  ${median(each).toFixed(1).padStart(6)} ms  ${each.name}`);
  if (ratio > LIMIT) process.exitCode = 1;
}
