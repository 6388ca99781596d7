import type { Analysis } from "../analysis/analyse";
import type { Changes } from "../changes/changes";
import type { Reason } from "../changes/reason";
import type { GraphSymbol } from "../graph/graph";
import type { Suite } from "../graph/plugins";
import type { Hop } from "../graph/reach/chains";
import type { Testimony } from "../recording/using/consult";

type Verdict = "selected" | "run_all";

/** Why a test is selected: a chain to a change, or the word of the config, a snapshot or a recording. */
export type Cause =
  { chain: Hop } | { origin: string; because: "rule" | "always" | "snapshot" | "recording" | "run_all" };

export interface SuiteSelection {
  suite: Suite;
  verdict: Verdict;
  /** Every test of the suite, file by file. */
  tests: number[];
  /** Under `run_all`, only a floor. */
  selected: Map<number, Cause>;
  /** What the suite's recording says, if it has one, and the tests that it took out of the selection. */
  recorded?: Testimony & { ruledOut: Set<number> };
  /** Set where `selected` is one shard's share, and so exact under `run_all` too. */
  isShare?: boolean;
}

/** Whether the runner is to find and run the suite's tests by itself. */
export function isWhole({ verdict, isShare }: SuiteSelection): boolean {
  return verdict === "run_all" && !isShare;
}

export function hasWork(suite: SuiteSelection): boolean {
  return isWhole(suite) || suite.selected.size > 0;
}

/** The `index`th of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** The answer, in terms of the graph's nodes. `report/` turns it into what users see. */
export interface Selection {
  analysis: Analysis;
  changes: Changes;
  verdict: Verdict;
  reasons: Reason[];
  suites: SuiteSelection[];
  /** The changed nodes, each with the id that chains end in. */
  origins: Map<number, string>;
  /** The entry points that reach a change, with their chains. */
  entryPoints: { entry: GraphSymbol; chain: Hop; tested: boolean }[];
  untested: GraphSymbol[];
  visited: number;
  /** Set where the suites hold one shard's work only. */
  shard?: Shard;
}

export interface Limits {
  maxDepth?: number | undefined;
  maxSymbols?: number | undefined;
  budgetMs?: number | undefined;
}
