// A warm selection after a new edit to one PHP method, as a multiple of `node -e 0` in the same run.
// Usage: node bench/php.mjs REPOSITORY FILE. It edits the file's last public method, and then puts it back.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BARE_NODE, race, report, run, WHICHTESTS } from "./measure.mjs";

const [root, file] = process.argv.slice(2);
if (!file) throw new Error("Name a repository, and a PHP class in it.");
const path = join(root, file);
const original = readFileSync(path, "utf8");
const method = [...original.matchAll(/public (static )?function[^{;]*\{/g)].at(-1);
if (!method) throw new Error(`${file} has no public method.`);
const start = method.index + method[0].length;
let edits = 0;
const edit = () => writeFileSync(path, `${original.slice(0, start)} $edit = ${edits++};${original.slice(start)}`);

try {
  const argv = [...WHICHTESTS, "select", "--base", "HEAD", "--format", "json"];
  edit();
  run(argv, root);
  const { ours, node } = race(root, 15, { ours: { argv, before: edit }, node: { argv: BARE_NODE } });
  report(`${file}, warm / node -e 0`, ours, node, 12);
} finally {
  writeFileSync(path, original);
}
