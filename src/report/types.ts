import type { Reason } from "../changes/reason";

/** The answer of `select`, as `--format json` prints it. Paths are relative to the repository root. */
export interface Report {
  schema: 1;
  /** `run_all` if any suite's verdict is. */
  verdict: "selected" | "run_all";
  reasons: Reason[];
  base: string | null;
  merge_base: string | null;
  /** With `--shard`, such as `1/3`. `tests` and the suites' `selected` are then that shard's. */
  shard?: string;
  suites: SuiteReport[];
  /** For a suite that runs whole, only a floor. */
  tests: TestReport[];
  /** Unreal test modules, sorted. */
  modules: string[];
  entry_points: EntryPointReport[];
  /** Changed symbols that no test reaches. */
  untested: string[];
  blind_spots: BlindSpotReport[];
  ignored: string[];
  warnings: string[];
  stats: { files: number; parsed: number; changes: number; visited: number; duration_ms: number };
}

export interface SuiteReport {
  id: string;
  runner: string;
  root: string;
  verdict: "selected" | "run_all";
  /** How many tests will run, of `total`. A parametrised test counts once. */
  selected: number;
  total: number;
  /** Present if the suite has a recording. */
  recording?: RecordingReport;
}

export interface RecordingReport {
  /** The latest recorded run, in ISO 8601. */
  recorded_at: string;
  /** How many tests reach the change in the code, and were left out on the recording's word. */
  ruled_out: number;
  /** The recorded durations of all the suite's tests, and of those that are not selected. */
  total_ms: number;
  saved_ms: number;
}

export interface TestReport {
  suite: string;
  file: string;
  /** The path to a test or a group of tests, or `null` for the whole file. */
  name: string[] | null;
  /** The test module that the file belongs to, if any. */
  module?: string;
  /** The changed symbol or file that the test reaches. */
  origin: string;
  /** The symbols strictly between the test and the origin, test side first. */
  via: string[];
  /** The weakest edge of the best chain. At 0.6 and below, the link is a guess. */
  confidence: number;
}

export interface EntryPointReport {
  kind: string;
  name: string;
  symbol: string;
  tested: boolean;
}

export interface BlindSpotReport {
  kind: string;
  file: string;
  line: number;
  symbol: string;
}
