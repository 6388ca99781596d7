import { spawnSync } from "node:child_process";

const probed = new Map();

/** Skips the test, saying what it needs. With WHICHTESTS_TEST_STRICT set, as in CI, it fails instead. */
export function lacks(context, what) {
  if (process.env.WHICHTESTS_TEST_STRICT) throw new Error(`this test needs ${what}, and may not be skipped`);
  context.skip(`needs ${what}`);
}

/** What a test needs is there if the command succeeds. */
export function need(context, what, argv) {
  const key = argv.join("\0");
  if (!probed.has(key)) probed.set(key, spawnSync(argv[0], argv.slice(1)).status === 0);
  if (!probed.get(key)) lacks(context, what);
}

/** The Python of WHICHTESTS_TEST_PYTHON, else python3, if it has these modules. */
export function python(context, modules = ["pytest"]) {
  const program = process.env.WHICHTESTS_TEST_PYTHON ?? "python3";
  const imports = ["sys", ...modules].join(", ");
  need(context, `Python with ${imports} (set WHICHTESTS_TEST_PYTHON)`, [program, "-c", `import ${imports}`]);
  return program;
}
