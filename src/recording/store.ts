import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { replaceFile } from "../base/files";
import { messageOf } from "../base/user-error";
import type { Recording } from "./model";
import { checkShape } from "./shape";

const VERSION = 1;
const EXTENSION = ".json.gz";
/** No string can hold more, so unpacking further would only fill the memory. */
const LARGEST = 2 ** 29;

export interface Shelf {
  recordings: { file: string; recording: Recording }[];
  /** The files that cannot be used. One from a later release is not `damaged`, and is left alone. */
  rejected: { file: string; message: string; damaged: boolean }[];
}

export function recordingsFolder(store: string): string {
  return join(store, "recordings");
}

/** Every recording of a suite. There are several when those of shards or machines have been copied together. */
export function readShelf(folder: string, suite: string): Shelf {
  const shelf: Shelf = { recordings: [], rejected: [] };
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  for (const name of names.filter((each) => each.startsWith(prefixOf(suite)) && each.endsWith(EXTENSION))) {
    const file = join(folder, name);
    try {
      const stored = JSON.parse(gunzipSync(readFileSync(file), { maxOutputLength: LARGEST }).toString());
      if (typeof stored?.version !== "number") throw new Error("it has no version");
      if (stored.version !== VERSION) {
        const message = `the recording ${file} has format ${stored.version}, and this release reads ${VERSION}`;
        shelf.rejected.push({ file, message, damaged: false });
        continue;
      }
      const recording = checkShape(stored);
      if (recording.suite === suite) shelf.recordings.push({ file, recording: withLists(recording, runningSums) });
    } catch (error) {
      // Another run has just merged it into its own.
      if (!existsSync(file)) continue;
      shelf.rejected.push({ file, message: `the recording ${file} is damaged (${messageOf(error)})`, damaged: true });
    }
  }
  return shelf;
}

/** The name comes from the content, so recordings never overwrite one another, here or in a shared cache. */
export function writeRecording(folder: string, recording: Recording, replaced: string[]): void {
  const bytes = gzipSync(JSON.stringify({ version: VERSION, ...withLists(recording, gaps) }));
  const file = join(folder, prefixOf(recording.suite) + digest(bytes) + EXTENSION);
  replaceFile(file, bytes);
  for (const old of replaced) if (old !== file) rmSync(old, { force: true });
}

function prefixOf(suite: string): string {
  return `${suite.replace(/[^a-z0-9]+/gi, "_").slice(0, 80)}-`;
}

function digest(bytes: Buffer): string {
  return createHash("sha256").update(bytes).digest("hex").slice(0, 16);
}

function withLists(recording: Recording, convert: (numbers: number[]) => number[]): Recording {
  return {
    ...recording,
    traces: recording.traces.map((trace) => ({
      ...trace,
      touched: convert(trace.touched),
      borrowed: trace.borrowed && convert(trace.borrowed),
    })),
    shared: recording.shared.map(([anchor, touched]) => [anchor, convert(touched)]),
  };
}

/** Neighbouring tests touch much the same runs of functions, so the gaps are small and repeat. */
function gaps(numbers: number[]): number[] {
  return numbers.toSorted((one, other) => one - other).map((number, index, all) => number - (all[index - 1] ?? 0));
}

function runningSums(numbers: number[]): number[] {
  for (let index = 1; index < numbers.length; index++) numbers[index]! += numbers[index - 1]!;
  return numbers;
}
