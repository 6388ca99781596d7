import type { MessagePort } from "node:worker_threads";
import { sumOf } from "../base/collections";
import { freezeV8Flags } from "../base/v8-flags";
import { type ExtractionText, textOfExtraction } from "./extraction-text";
import type { KnownLanguage } from "./plugins";

/** What a worker is started with. File `index` is `bytes` from `ends[index - 1]` to `ends[index]`. */
export interface WorkerInput {
  paths: string[];
  bytes: Uint8Array;
  ends: number[];
  /** Shared. By file: whether it is free, taken or done. */
  states: Int32Array;
  port: MessagePort;
}

const FREE = 0;
const TAKEN = 1;
const DONE = 2;
/** A worker takes as long to start and warm up as parsing about this much. */
const BYTES_PER_WORKER = 2 ** 20;
/** With less to parse than this, V8's optimising compiler keeps one core busy throughout. */
const OUTLASTS_COMPILING = 2 * 2 ** 20;
const MOST_WORKERS = 6;
/** A worker that has died never answers, so after this long the file is parsed here. */
const PATIENCE_MS = 2000;

/**
 * Parses files ahead of linking. Workers take files from the end of the list, while the main thread parses whatever it
 * needs next, so it only ever waits for a file that a worker has begun.
 */
export class Workers {
  private readonly indexes: Map<string, number>;
  private readonly states: Int32Array;
  private readonly ports: MessagePort[] = [];
  private readonly results = new Map<number, ExtractionText>();
  private readonly threads = require("node:worker_threads") as typeof import("node:worker_threads");

  static start(files: { path: string; bytes: Buffer }[]): Workers | undefined {
    const size = sumOf(files, ({ bytes }) => bytes.length);
    if (size < BYTES_PER_WORKER || files.length < 2) return undefined;
    const cores = (require("node:os") as typeof import("node:os")).availableParallelism();
    const spare = cores - (size < OUTLASTS_COMPILING ? 2 : 1);
    const count = Math.min(MOST_WORKERS, spare, Math.floor(size / BYTES_PER_WORKER));
    return count > 0 ? new Workers(files, size, count) : undefined;
  }

  private constructor(files: { path: string; bytes: Buffer }[], size: number, count: number) {
    freezeV8Flags();
    const paths = files.map(({ path }) => path);
    const bytes = new Uint8Array(new SharedArrayBuffer(size));
    const ends: number[] = [];
    for (const file of files) {
      bytes.set(file.bytes, ends.at(-1) ?? 0);
      ends.push((ends.at(-1) ?? 0) + file.bytes.length);
    }
    this.indexes = new Map(paths.map((path, index) => [path, index]));
    this.states = new Int32Array(new SharedArrayBuffer(files.length * 4));
    for (let started = 0; started < count; started++) {
      const { port1, port2 } = new this.threads.MessageChannel();
      const workerData: WorkerInput = { paths, bytes, ends, states: this.states, port: port2 };
      const options = {
        workerData,
        transferList: [port2],
        execArgv: [],
        resourceLimits: { stackSizeMb: 8, maxYoungGenerationSizeMb: 192 },
      };
      // Whatever a worker fails at is done here instead.
      new this.threads.Worker(`${__dirname}/worker.cjs`, options).on("error", () => {}).unref();
      this.ports.push(port1);
    }
  }

  /** A file's extraction, if a worker has it. Otherwise the file is now the caller's. */
  take(path: string): ExtractionText | undefined {
    const index = this.indexes.get(path);
    if (index === undefined || Atomics.compareExchange(this.states, index, FREE, DONE) === FREE) return undefined;
    Atomics.wait(this.states, index, TAKEN, PATIENCE_MS);
    for (const port of this.ports) {
      for (let got = this.threads.receiveMessageOnPort(port); got; got = this.threads.receiveMessageOnPort(port)) {
        this.results.set(got.message[0], got.message[1]);
      }
    }
    const text = this.results.get(index);
    this.results.delete(index);
    return text;
  }
}

/** The worker's side. */
export function extractAhead({ paths, bytes, ends, states, port }: WorkerInput, languages: KnownLanguage[]): void {
  for (let index = paths.length - 1; index >= 0; index--) {
    if (Atomics.compareExchange(states, index, FREE, TAKEN) !== FREE) continue;
    try {
      const path = paths[index]!;
      const source = Buffer.from(bytes.subarray(ends[index - 1] ?? 0, ends[index]));
      const { language } = languages.find((each) => each.owns(path))!.load();
      port.postMessage([index, textOfExtraction(language.extract(path, source))]);
    } finally {
      Atomics.store(states, index, DONE);
      Atomics.notify(states, index);
    }
  }
}
