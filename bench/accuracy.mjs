// How much of each corpus package is selected when one function is made to throw, and whether a test is missed.
// Usage: node bench/accuracy.mjs [--record] [PACKAGE...]
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CORPUS, layOut, makeRunnable, readCorpus } from "./corpus.mjs";
import { run, WHICHTESTS } from "./measure.mjs";

const { values, positionals } = parseArgs({ options: { record: { type: "boolean" } }, allowPositionals: true });

/** The corpus names a test as `file::group::test`, or by its file where it knows no finer. */
function isSelectedBy(report) {
  if (report.verdict === "run_all") return () => true;
  const ids = new Set(report.tests.map(({ file, name }) => [file, ...(name ?? [])].join("::")));
  const files = new Set(report.tests.map(({ file }) => file));
  return (test) =>
    files.has(test) || test.split("::").some((_, end, parts) => ids.has(parts.slice(0, end + 1).join("::")));
}

function selectionFor(root, env, { file, sha256, offset, insert }) {
  const original = readFileSync(join(root, file));
  if (createHash("sha256").update(original).digest("hex") !== sha256) throw new Error(`${file} is of another release`);
  writeFileSync(
    join(root, file),
    Buffer.concat([original.subarray(0, offset), Buffer.from(insert), original.subarray(offset)]),
  );
  const { stdout } = run([...WHICHTESTS, "select", "--base", "main", "--format", "json"], root, env);
  writeFileSync(join(root, file), original);
  return JSON.parse(stdout);
}

for (const name of positionals.length > 0 ? positionals : CORPUS) {
  const corpus = readCorpus(name);
  const { tests, cases } = corpus;
  const root = layOut(corpus);
  const env = values.record ? makeRunnable(corpus, root) : {};
  if (values.record) run([...WHICHTESTS, "run", "--all", "--record"], root, env);
  const rows = cases.map((each) => {
    const isSelected = isSelectedBy(selectionFor(root, env, each));
    const missed = each.executed.map((index) => tests[index]).filter((test) => !isSelected(test));
    if (missed.length > 0)
      console.log(`MISSED ${each.file} ${each.symbol}: ${missed[0]} and ${missed.length - 1} more`);
    const selected = tests.filter(isSelected).length;
    return { unsafe: missed.length > 0, selected, floor: each.executed.length, files: each.peer.selected };
  });
  const total = (key) => rows.reduce((sum, row) => sum + row[key], 0);
  const share = (key) => `${((total(key) / rows.length / tests.length) * 100).toFixed(1)}%`;
  console.log(
    `${name}: ${total("unsafe")} of ${rows.length} cases unsafe, ${share("selected")} selected (floor ${share("floor")}, by files ${share("files")})`,
  );
  if (total("unsafe") > 0) process.exitCode = 1;
}
