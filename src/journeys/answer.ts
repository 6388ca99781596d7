import type { Analysis } from "../analysis/analyse";
import { clock } from "../base/clock";
import { git, splitFields } from "../git/command";
import { type Repository, resolveCommit } from "../git/repository";
import { repositoryName, tryAppendToLedger } from "./ledger";
import type { JourneyReport } from "./ranking";

/** Who asked about which commit. */
export interface Question {
  repository: Repository;
  caller: string;
  head: string;
  /** Absent for uncommitted work, about which the ledger keeps nothing. */
  commit: string | undefined;
}

export async function questionAbout(
  repository: Repository,
  caller: string,
  head: string | undefined,
): Promise<Question> {
  const commit = head === undefined ? await cleanCommit(repository) : await resolveCommit(repository, head);
  return { repository, caller, head: head ?? "HEAD", commit };
}

/** The commit that is checked out, if the working tree differs from it in nothing but registries and maps. */
export async function cleanCommit({ root, head }: Repository): Promise<string | undefined> {
  const paths = [".", ":!.whichtests", ":!.testgraph"];
  const status = await git(root, ["--no-optional-locks", "status", "--porcelain", "-z", "-unormal", "--", ...paths]);
  return splitFields(status).length === 0 ? head : undefined;
}

/** The ledger's fields for an answer. They are taken while the analysis lasts, and logged afterwards. */
export function answerFields({ comparison, startedAt }: Analysis, report: JourneyReport): Record<string, unknown> {
  const ranking = report.status === "OK" ? report : undefined;
  return {
    base: report.base,
    base_commit: comparison.base.mergeBase,
    status: report.status,
    n_journeys: ranking?.journeys.length ?? 0,
    journey_ids: ranking?.journeys.map(({ id }) => id) ?? [],
    recall_degraded: ranking?.recall_degraded ?? false,
    closure_confined: ranking?.closure_confined ?? [],
    duration_ms: Math.round(clock() - startedAt),
  };
}

export function logAnswer({ repository, caller, head, commit }: Question, fields: Record<string, unknown>): void {
  if (commit)
    tryAppendToLedger({ kind: "selection", repo: repositoryName(repository), head, commit, caller, ...fields });
}
