import { execFile } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { appendToLedger, ledgerPath, readLedger } from "../../src/journeys/ledger";
import { summarise } from "../../src/journeys/summary";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "ledger-"));
  vi.stubEnv("XDG_DATA_HOME", folder);
  vi.stubEnv("WHICHTESTS_STATE_DIR", "");
  vi.stubEnv("TESTGRAPH_STATE_DIR", "");
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

const notes = () => readLedger("shop").rows.map((row) => row.note);
const add = (note) => appendToLedger({ kind: "outcome", repo: "shop", note });

test("a row carries its version and time", () => {
  add("one");
  expect(ledgerPath()).toBe(join(folder, "whichtests/ledger.jsonl"));
  expect(JSON.parse(readFileSync(ledgerPath(), "utf8"))).toMatchObject({ version: 1, ts: expect.any(Number) });
});

test("a torn line loses only itself", () => {
  add("café");
  appendFileSync(ledgerPath(), Buffer.from('{"version":1,"note":"é').subarray(0, -1));
  add("after");
  appendFileSync(ledgerPath(), '{"vers{"version":1,"ts":9999999999,"kind":"outcome","repo":"shop","note":"glued"}\r\n');
  expect(notes()).toEqual(["café", "after", "glued"]);
  expect(readLedger("shop").unread).toBe(1);
});

test.for([
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["UTF-16 with CRLF", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
])("a ledger that was saved again as %s is read, and can be added to", ([, save]) => {
  add("café");
  add("thé");
  writeFileSync(ledgerPath(), save(readFileSync(ledgerPath(), "utf8")));
  add("after");
  expect(notes()).toEqual(["café", "thé", "after"]);
});

test("testgraph's rows are read, and those of a later version are not", () => {
  mkdirSync(join(folder, "testgraph"));
  const rows = [{ note: "theirs" }, { note: "later", version: 2 }, { note: "other", repo: "blog" }];
  const lines = rows.map((row) => JSON.stringify({ kind: "outcome", ts: 1, repo: "shop", ...row }));
  writeFileSync(join(folder, "testgraph/ledger.jsonl"), `\ufeff${lines.join("\n")}\nnull\n`);
  add("ours");
  expect(notes()).toEqual(["theirs", "ours"]);
});

test("concurrent writers lose nothing", async () => {
  const contents = `import { appendToLedger } from "./src/journeys/ledger";
    for (let n = 0; n < 200; n++) appendToLedger({ kind: "k", repo: "shop", note: process.pid + " " + n, pad: "x".repeat(9000) });`;
  const outfile = join(folder, "writer.cjs");
  buildSync({ stdin: { contents, resolveDir: process.cwd() }, bundle: true, platform: "node", outfile });
  await Promise.all([1, 2, 3, 4].map(() => promisify(execFile)(process.execPath, [outfile])));
  expect(new Set(notes()).size).toBe(800);
});

test("a failure is unasked, unbaselined, caught or missed", () => {
  const outcome = (commit, journey, verdict) => ({ kind: "outcome", commit, journey, verdict });
  const selection = (commit, journey_ids, status = "OK") => ({
    kind: "selection",
    commit,
    base_commit: "a",
    journey_ids,
    status,
  });
  const rows = [
    ...["J1", "J2", "J4"].map((journey) => outcome("a", journey, "pass")),
    selection("b", ["J10"]),
    selection("b", ["J1"]),
    selection("c", ["J4"], "BLOCKED"),
    outcome("b", "J1", "pass"),
    ...["J1", "J2", "J10"].map((journey) => outcome("b", journey, "fail")),
    outcome("c", "J4", "fail"),
  ];
  const summary = summarise(
    "shop",
    rows.map((row, ts) => ({ ...row, repo: "shop", ts })),
  );
  expect(summary).toMatchObject({ selections: 3, outcomes: 8, judged_commits: 1, observed_recall: 0.5 });
  expect(Object.entries(summary.journeys)).toMatchObject([
    ["J1", { runs: 2, passes: 1, caught: 1 }],
    ["J2", { missed: 1 }],
    ["J4", { unasked: 1 }],
    ["J10", { unbaselined: 1 }],
  ]);
});
