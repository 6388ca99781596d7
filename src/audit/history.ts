import { ask } from "../analysis/request";
import { groupBy, sumOf, unique, uniqueBy } from "../base/collections";
import { compareText } from "../base/text";
import type { FileChange } from "../changes/files";
import { git } from "../git/command";
import type { Repository } from "../git/repository";
import type { Plugins } from "../graph/plugins";
import type { Selection } from "../selection/model";
import type { HistoryAudit, ReplayedCommit } from "./types";

export interface Replay {
  commits: number;
  suite: string | undefined;
  onProgress(done: number, total: number): void;
}

/** The upper ends of the histogram's bars, as shares of the tests. */
const BARS = [0, 0.1, 0.25, 0.5, 0.75, 1];

/** Selects for each recent commit against its first parent, so that a merge counts as its whole pull request. */
export async function replayHistory(plugins: Plugins, repository: Repository, replay: Replay): Promise<HistoryAudit> {
  const { root, head } = repository;
  const which = [`--max-count=${replay.commits}`, "--first-parent", "--min-parents=1", "--no-show-signature"];
  const log = head ? await git(root, ["log", ...which, "--format=%H%x00%P%x00%s", head, "--"]) : "";
  // Oldest first: each index is then built from the one before, and the cache ends up close to today.
  const rows = log.split("\n").filter(Boolean).reverse();
  const commits: ReplayedCommit[] = [];
  for (const [done, row] of rows.entries()) {
    replay.onProgress(done, rows.length);
    const [commit = "", parents = "", subject = ""] = row.split("\0");
    // Today's recording knows what no selection could have known then.
    const request = { cwd: root, base: parents.split(" ")[0], head: commit, recording: false, suitesOptional: true };
    const outcome = await ask(plugins, request, (selection) => outcomeOf(plugins, selection, replay.suite));
    if (outcome.total > 0) commits.unshift({ commit, subject, ...outcome });
  }
  return summarise(commits);
}

function outcomeOf(
  { languages }: Plugins,
  selection: Selection,
  only: string | undefined,
): Omit<ReplayedCommit, "commit" | "subject"> {
  const suites = selection.suites.filter(({ suite }) => only === undefined || suite.id === only);
  const isCode = ({ path, effect }: FileChange): boolean =>
    effect === "claimed" || (effect !== "ignored" && languages.some((language) => language.owns(path)));
  const causes = selection.reasons
    .filter(({ suite }) => suite === undefined || suites.some((each) => each.suite.id === suite))
    .map(({ code, file }) => ({ code, file: file ?? null }));
  return {
    touches_code: selection.changes.files.some(isCode),
    selected: suites.reduce(
      (sum, each) => sum + (each.verdict === "run_all" ? each.tests.length : each.selected.size),
      0,
    ),
    total: sumOf(suites, (each) => each.tests.length),
    causes: uniqueBy(causes, causeKey),
  };
}

function causeKey({ code, file }: ReplayedCommit["causes"][number]): string {
  return `${code} ${file}`;
}

function summarise(commits: ReplayedCommit[]): HistoryAudit {
  const shares = commits
    .filter((commit) => commit.touches_code)
    .map(({ selected, total }) => selected / total)
    .sort((one, other) => one - other);
  const middle = unique([Math.floor((shares.length - 1) / 2), Math.floor(shares.length / 2)]);
  const causes = groupBy(
    commits.flatMap((commit) => commit.causes),
    causeKey,
  );
  return {
    replayed: commits.length,
    touching_code: shares.length,
    mean_share: meanOf(shares),
    median_share: meanOf(middle.flatMap((index) => shares[index] ?? [])),
    histogram: BARS.map((top, index) => ({
      up_to: top,
      commits: shares.filter((share) => share <= top && share > (BARS[index - 1] ?? -1)).length,
    })),
    full_runs: commits.filter((commit) => commit.causes.length > 0).length,
    causes: [...causes.values()]
      .map((same) => ({ ...same[0]!, commits: same.length }))
      .sort((one, other) => other.commits - one.commits || compareText(causeKey(one), causeKey(other))),
    commits,
  };
}

function meanOf(values: number[]): number | null {
  return values.length === 0 ? null : values.reduce((sum, value) => sum + value) / values.length;
}
