import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { SourceError } from "../../../src/graph/source-error";
import { decodePython } from "../../../src/languages/python/syntax/decode";
import { parsePython } from "../../../src/languages/python/syntax/parser";
import { lacks } from "../../support/tools";

const command = process.env.WHICHTESTS_TEST_PYTHON ?? "python3";
const probe = spawnSync(
  command,
  ["-c", "import os, sys; print(sys.version_info[1]); print(os.path.dirname(os.__file__))"],
  {
    encoding: "utf8",
  },
);
const [minor, library] = probe.status === 0 ? probe.stdout.trim().split(/\r?\n/) : [];

/** The interpreter's minor version and standard library. Skips the test without one: 3.8's `ast` has another shape. */
export function requireCPython(context) {
  if (Number(minor) >= 9) return { minor: Number(minor), library };
  return lacks(context, "Python 3.9 or later (set WHICHTESTS_TEST_PYTHON)");
}

/** For each file, `{ tree }` or `{ error }` from CPython. */
export function askCPython(files: (Buffer | string)[]) {
  const input = JSON.stringify(files.map((file) => Buffer.from(file).toString("base64")));
  const output = execFileSync(command, [join(import.meta.dirname, "dump_tree.py")], { input, maxBuffer: 2 ** 29 });
  return output
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** The first way in which our reading of a file differs from CPython's verdict, or `null`. */
export function disagreement(file: Buffer | string, verdict): string | null {
  try {
    const source = decodePython(Buffer.from(file));
    const tree = parsePython(source);
    if (verdict.error) return `accepted, but CPython says: ${verdict.error}`;
    return difference(tree, verdict.tree, true);
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    return verdict.error ? null : `rejected on line ${error.line}: ${error.message}`;
  }
}

function difference(ours, theirs, hasLines: boolean): string | null {
  if (ours === theirs) return null;
  if (typeof ours === "string" && typeof theirs === "string" && matchesWithNamedEscapes(ours, theirs)) return null;
  if (!ours || !theirs || typeof ours !== "object" || typeof theirs !== "object") {
    return `: ${JSON.stringify(ours)} is not ${JSON.stringify(theirs)}`.slice(0, 300);
  }
  // `ast` has no place for a definition's name, a clause's keyword or a name that a pattern or `except` binds.
  // Before 3.12 it also misplaces what is inside an f-string.
  const unplaced = ours.keyword?.startsWith("except") ? "targets" : ours.keyword === "case" ? "values" : "";
  const linesInside = hasLines && !(ours.kind === "template" && Number(minor) < 12);
  for (const key in { ...ours, ...theirs }) {
    if (key === "column" || (key === "line" && (!hasLines || ours.keyword))) continue;
    const found = difference(ours[key], theirs[key], linesInside && key !== unplaced);
    if (found) return key === "body" && ours.line ? `[line ${ours.line}].body${found}` : `.${key}${found}`;
  }
  return null;
}

/** We keep the name of `\N{DASH}` where CPython has the character. */
function matchesWithNamedEscapes(ours: string, theirs: string) {
  const pieces = ours.split(/\uFDD0\{[^}]*\}/).map((piece) => piece.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return pieces.length > 1 && new RegExp(`^${pieces.join(".")}$`, "su").test(theirs);
}
