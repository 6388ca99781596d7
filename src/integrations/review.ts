import { sumOf } from "../base/collections";
import { messageOf, UserError } from "../base/user-error";
import { type RankedJourney, rankJourneys } from "../journeys/ranking";
import { loadRegistry, NoRegistry } from "../journeys/registry";
import { span } from "../report/recording";
import { summaryLine } from "../report/text";
import type { Report } from "../report/types";
import type { Selection } from "../selection/model";

/** What the Markdown and HTML reports tell a reviewer. */
export interface Review {
  report: Report;
  /** `14 of 5,410 tests, in 3 files`. */
  summary: string;
  /** `Skips 99% of the tests`; absent where nothing is skipped. */
  savings: string | undefined;
  journeys: RankedJourney[];
  warnings: string[];
}

/** `withJourneys` is for a selection made from a diff, since journeys are always ranked from one. */
export async function toReview(selection: Selection, report: Report, withJourneys: boolean): Promise<Review> {
  const { journeys, warnings } = withJourneys ? await journeysOf(selection) : { journeys: [], warnings: [] };
  return {
    report,
    summary: summaryLine(report),
    savings: selection.shard ? undefined : savingsOf(report),
    journeys,
    warnings: [...report.warnings, ...warnings],
  };
}

function savingsOf({ suites }: Report): string | undefined {
  const total = sumOf(suites, (suite) => suite.total);
  const skipped = sumOf(suites, (suite) => suite.total - suite.selected);
  if (skipped === 0) return undefined;
  const saved = sumOf(suites, ({ recording }) => recording?.saved_ms ?? 0);
  // Rounded down, so that 100% means all.
  const percent = Math.floor((100 * skipped) / total) || "under 1";
  return `Skips ${percent}% of the tests${saved > 0 ? `, which took ${span(saved)} when recorded` : ""}`;
}

/** A fault in the registry is worth a warning, and not the whole report. */
async function journeysOf({ analysis }: Selection): Promise<Pick<Review, "journeys" | "warnings">> {
  try {
    const ranked = await rankJourneys(analysis, loadRegistry(analysis.repository));
    return ranked.status === "OK" ? ranked : { journeys: [], warnings: ranked.blocking };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { journeys: [], warnings: error instanceof NoRegistry ? [] : [messageOf(error)] };
  }
}
