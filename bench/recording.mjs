// What a first `run --all --record` costs, as a multiple of `run --all` in the same run.
// Usage: node bench/recording.mjs [--rounds N] [PACKAGE or REPOSITORY...]
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CORPUS, layOut, makeRunnable, readCorpus } from "./corpus.mjs";
import { race, report, run, WHICHTESTS } from "./measure.mjs";

const PYTEST_LIMIT = 1.3;
const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "3" } },
  allowPositionals: true,
});

function open(name) {
  if (!CORPUS.includes(name)) return { root: name, variables: {} };
  const corpus = readCorpus(name);
  const root = layOut(corpus);
  return { root, variables: makeRunnable(corpus, root) };
}

for (const name of positionals.length > 0 ? positionals : CORPUS) {
  const { root, variables } = open(name);
  const cache = mkdtempSync(join(tmpdir(), "whichtests-bench-"));
  process.on("exit", () => rmSync(cache, { recursive: true, force: true }));
  const env = { ...variables, WHICHTESTS_CACHE_DIR: cache };
  // This builds the index, which both kinds of run share.
  const runners = JSON.parse(run([...WHICHTESTS, "--format", "json"], root, env).stdout).suites.map(
    ({ runner }) => runner,
  );
  const forget = () => {
    for (const file of readdirSync(cache).filter((each) => /^(recordings|outlines-)/.test(each)))
      rmSync(join(cache, file), { recursive: true });
  };
  const argv = [...WHICHTESTS, "run", "--all"];
  // The first run compiles the tests.
  const { status, stdout } = run(argv, root, env, [0, 1]);
  if (status !== 0) console.log(`Some of ${name}'s own tests fail here: ${stdout.trim().split("\n").at(-1)}`);
  const codes = [status];
  const { plain, recorded } = race(root, Number(values.rounds), {
    plain: { argv, env, codes, before: forget },
    recorded: { argv: [...argv, "--record"], env, codes },
  });
  if (!readdirSync(cache).includes("recordings")) throw new Error(`Nothing was recorded in ${name}.`);
  report(
    `${name}, ${runners.join(", ")}, recorded / plain`,
    recorded,
    plain,
    runners.includes("pytest") ? PYTEST_LIMIT : undefined,
  );
}
