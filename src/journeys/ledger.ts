import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { unique } from "../base/collections";
import { decodeText } from "../base/text";
import { messageOf, UserError } from "../base/user-error";
import type { Repository } from "../git/repository";

/** Raised only when a field changes its meaning. New kinds and new fields need no new version. */
const VERSION = 1;
const ROW_START = '{"version":';

/** `kind` says what the other fields are, and `repo` is from `repositoryName`. */
export interface LedgerRow {
  kind: string;
  repo: string;
  [field: string]: unknown;
}

export type StoredRow = LedgerRow & { ts: number };

/** The name of the main working tree's folder, so that linked worktrees share one history. */
export function repositoryName({ root, gitDir, commonDir }: Repository): string {
  if (gitDir === commonDir) return basename(root);
  const name = basename(commonDir);
  return name.startsWith(".") ? basename(dirname(commonDir)) : name.replace(/\.git$/, "");
}

export function ledgerPath(): string {
  return pathFor("whichtests", process.env.WHICHTESTS_STATE_DIR);
}

/** Adds a row with its version and time, in one appending write, so that concurrent writers lose nothing. */
export function appendToLedger(row: LedgerRow): StoredRow {
  const path = ledgerPath();
  const stored = { version: VERSION, ts: Math.floor(Date.now() / 1000), ...row };
  try {
    mkdirSync(dirname(path), { recursive: true });
    const file = openSync(path, "a+");
    try {
      writeFileSync(file, `${endsMidLine(file) ? "\n" : ""}${JSON.stringify(stored)}\n`);
    } finally {
      closeSync(file);
    }
  } catch (error) {
    throw new UserError(`cannot write ${path} (${messageOf(error)}). Set WHICHTESTS_STATE_DIR to a writable folder.`);
  }
  return stored;
}

/** For a row that is a side effect of an answer: a ledger that cannot be written costs a note, and not the answer. */
export function tryAppendToLedger(row: LedgerRow): void {
  try {
    appendToLedger(row);
  } catch (error) {
    process.stderr.write(`whichtests: ${messageOf(error)}\n`);
  }
}

/** A repository's rows, testgraph's included, oldest first, and how many lines of any repository could not be read. */
export function readLedger(repo: string): { rows: StoredRow[]; unread: number } {
  const paths = unique([pathFor("testgraph", process.env.TESTGRAPH_STATE_DIR), ledgerPath()]);
  const parsed = paths.flatMap(linesOf).map(parseRow);
  const rows = parsed.filter((row): row is StoredRow => row?.repo === repo).sort((one, other) => one.ts - other.ts);
  return { rows, unread: parsed.filter((row) => !row).length };
}

function pathFor(tool: string, folder: string | undefined): string {
  const data = process.env.XDG_DATA_HOME || join(homedir(), ".local", "share");
  return resolve(folder || join(data, tool), "ledger.jsonl");
}

function endsMidLine(file: number): boolean {
  const { size } = fstatSync(file);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last.toString() !== "\n";
}

function linesOf(path: string): string[] {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return [];
    throw new UserError(`cannot read ${path} (${messageOf(error)}). Make it a readable file.`);
  }
  // Line by line, since one character torn in half would make the whole file pass for Latin-1.
  const lines = bytes.toString("latin1").split(/\r(?=\{)|\n/);
  return lines.map((line) => decodeText(Buffer.from(line, "latin1")).trim()).filter(Boolean);
}

function parseRow(line: string): StoredRow | undefined {
  let row: Partial<StoredRow> | null;
  try {
    row = JSON.parse(line);
  } catch {
    // A writer that died between another's check and write leaves a whole row behind the torn one.
    const start = line.lastIndexOf(ROW_START);
    return start > 0 ? parseRow(line.slice(start)) : undefined;
  }
  if (typeof row?.kind !== "string" || typeof row.repo !== "string" || Number(row.version) > VERSION) return undefined;
  return { ...row, kind: row.kind, repo: row.repo, ts: typeof row.ts === "number" ? row.ts : 0 };
}
