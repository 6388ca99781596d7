import { groupBy, sumOf } from "../base/collections";
import type { Fingerprint } from "../graph/fingerprint";
import type { Outline, TestResult, Touch } from "./recorder";

/** A symbol's fingerprint, its header's (0 if it has none), and one for where its names lead. */
export type Signature = [key: string, print: Fingerprint, header: Fingerprint, links: Fingerprint];

export interface FileState {
  /** The mode and the id of the content. */
  entry: string;
  /** For a config, manifest or lock file: the part that can affect tests. */
  essence?: Fingerprint | undefined;
  outline?: Outline | undefined;
}

export interface DatedResult extends TestResult {
  /** When it ran, in milliseconds since 1970. */
  at: number;
}

export interface StoredTrace {
  file: string;
  name: string[];
  at: number;
  /** False once something that it touched has changed. It then still says what the test may execute. */
  vouches: boolean;
  /** Indexes into `touches`. */
  touched: number[];
  /** `Trace.borrowed`, likewise. */
  borrowed?: number[] | undefined;
}

/** What one suite's tests did, and enough about the repository to tell what has changed since, without its commit. */
export interface Recording {
  suite: string;
  /** The interpreter, if it could be told. */
  environment: string | null;
  /** The suite's commands and variables. */
  settings: Fingerprint;
  files: [path: string, state: FileState][];
  signatures: Signature[];
  touches: Touch[];
  results: DatedResult[];
  traces: StoredTrace[];
  /** `Observation.shared`, with indexes into `touches` on the right. */
  shared: [anchor: Touch, touched: number[]][];
}

export function testKey({ file, name }: { file: string; name: string[] }): string {
  return [file, ...name].join("\0");
}

/** One result for each test, with the worst outcome and the total time of its runs. */
export function worstOfEach(results: TestResult[]): TestResult[] {
  return [...groupBy(results, testKey).values()].map((runs) => {
    const worst = (["failed", "skipped"] as const).find((outcome) => runs.some((run) => run.outcome === outcome));
    return { ...runs[0]!, outcome: worst ?? "passed", ms: sumOf(runs, ({ ms }) => ms) };
  });
}
