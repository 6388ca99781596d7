export type ReasonCode =
  | "unmapped_file"
  | "config_changed"
  | "parse_error"
  | "rule_target_missing"
  | "no_base"
  | "forced"
  | "max_depth"
  | "max_symbols"
  | "budget"
  | "index_failed";

/** Why a suite runs whole. Without `suite`, it holds for every suite. */
export interface Reason {
  code: ReasonCode;
  message: string;
  suite?: string;
  file?: string;
  line?: number;
}
