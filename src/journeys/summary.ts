import { addTo, sumOf } from "../base/collections";
import type { StoredRow } from "./ledger";
import { compareIds } from "./registry";

export const VERDICTS = ["pass", "fail", "skip"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Tally {
  runs: number;
  passes: number;
  failures: number;
  caught: number;
  missed: number;
  unasked: number;
  unbaselined: number;
  last_ts: number;
}

export interface Summary {
  repo: string;
  selections: number;
  outcomes: number;
  /** Commits that have both an answer and an outcome. */
  judged_commits: number;
  min_judged_commits: number;
  ready_for_ranking: boolean;
  caught: number;
  missed: number;
  observed_recall: number | null;
  journeys: Record<string, Tally>;
}

type Outcome = StoredRow & { commit: string; journey: string; verdict: Verdict };

const MIN_JUDGED_COMMITS = 20;

/** Joins what was selected for each commit with what running the journeys then found. */
export function summarise(repo: string, rows: StoredRow[]): Summary {
  const selections = rows.filter((row) => row.kind === "selection");
  const answers = new Map<unknown, StoredRow[]>();
  for (const row of selections) if (row.status === "OK") addTo(answers, row.commit, row);
  const outcomes = rows.filter(isOutcome);
  const latest = new Map(outcomes.map((row) => [`${row.commit} ${row.journey}`, row]));

  const classOf = ({ commit, journey }: Outcome): "unasked" | "unbaselined" | "caught" | "missed" => {
    const given = answers.get(commit);
    if (!given) return "unasked";
    if (!given.some((row) => latest.get(`${row.base_commit} ${journey}`)?.verdict === "pass")) return "unbaselined";
    return given.some((row) => Array.isArray(row.journey_ids) && row.journey_ids.includes(journey))
      ? "caught"
      : "missed";
  };

  const tallies = new Map<string, Tally>();
  for (const outcome of latest.values()) {
    const tally = tallies.get(outcome.journey) ?? emptyTally();
    tallies.set(outcome.journey, tally);
    tally.runs++;
    tally.last_ts = Math.max(tally.last_ts, outcome.ts);
    if (outcome.verdict === "pass") tally.passes++;
    if (outcome.verdict !== "fail") continue;
    tally.failures++;
    tally[classOf(outcome)]++;
  }

  const total = (field: keyof Tally): number => sumOf([...tallies.values()], (tally) => tally[field]);
  const [caught, missed] = [total("caught"), total("missed")];
  const judged = new Set(outcomes.map((row) => row.commit).filter((commit) => answers.has(commit))).size;
  return {
    repo,
    selections: selections.length,
    outcomes: outcomes.length,
    judged_commits: judged,
    min_judged_commits: MIN_JUDGED_COMMITS,
    ready_for_ranking: judged >= MIN_JUDGED_COMMITS,
    caught,
    missed,
    observed_recall: caught + missed === 0 ? null : Math.round((caught / (caught + missed)) * 1000) / 1000,
    journeys: Object.fromEntries([...tallies].sort(([one], [other]) => compareIds(one, other))),
  };
}

function isOutcome(row: StoredRow): row is Outcome {
  const { kind, commit, journey, verdict } = row;
  return kind === "outcome" && typeof commit === "string" && typeof journey === "string" && isVerdict(verdict);
}

export function isVerdict(value: unknown): value is Verdict {
  return VERDICTS.includes(value as Verdict);
}

function emptyTally(): Tally {
  return { runs: 0, passes: 0, failures: 0, caught: 0, missed: 0, unasked: 0, unbaselined: 0, last_ts: 0 };
}
