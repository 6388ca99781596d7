import type { ReasonCode } from "../changes/reason";

/** The JSON of `audit`. A part that was not asked for is `null`, and so is a share of nothing. Shares go from 0 to 1. */
export interface Audit {
  schema: 1;
  history: HistoryAudit | null;
  faults: FaultAudit | null;
  /** `null` without a recording. */
  recording: RecordingAudit | null;
}

export interface HistoryAudit {
  replayed: number;
  touching_code: number;
  /** These three are over the commits that touch code. */
  mean_share: number | null;
  median_share: number | null;
  histogram: { up_to: number; commits: number }[];
  /** The commits, of all that were replayed, for which some suite runs whole. */
  full_runs: number;
  causes: (FullRunCause & { commits: number })[];
  /** Newest first. */
  commits: ReplayedCommit[];
}

interface FullRunCause {
  code: ReasonCode;
  file: string | null;
}

export interface ReplayedCommit {
  commit: string;
  subject: string;
  touches_code: boolean;
  selected: number;
  total: number;
  causes: FullRunCause[];
}

export interface FaultAudit {
  seed: number;
  /** The tests that pass without a fault. Only they are counted. */
  passing: number;
  /** The suites that could not take part. */
  left_out: { suite: string; reason: string }[];
  /** Of the tests that a fault broke, the share that was selected. */
  recall: number | null;
  /** Of the tests that were selected for a fault that broke some, the share that broke. */
  precision: number | null;
  mean_share: number | null;
  seeded: SeededFault[];
}

export interface AuditedTest {
  suite: string;
  file: string;
  /** Empty for a whole file. */
  name: string[];
}

export interface SeededFault {
  file: string;
  line: number;
  function: string;
  /** `unnoticed`: no test failed. */
  outcome: "caught" | "missed" | "unnoticed";
  selected: number;
  broken: number;
  missed: AuditedTest[];
  /** Not selected, and failed in the full run, but not because of the fault when run apart. */
  unsteady: AuditedTest[];
  /** Suites that crashed or hung before they reported. That is a miss if nothing in them was selected. */
  crashed: { suite: string; selected: boolean }[];
}

export interface RecordingAudit {
  /** The traces, of a test or of a test file, that still describe the code. */
  compared: number;
  missed: { symbol: string; file: string; line: number; tests: AuditedTest[] }[];
}
