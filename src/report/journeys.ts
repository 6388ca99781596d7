import { count } from "../base/text";
import type { JourneyReport, RankedJourney } from "../journeys/ranking";
import type { Summary, Tally } from "../journeys/summary";
import { printable, type Style } from "./style";

/** The ranked list, of which at most `most` lines are shown. */
export function renderJourneys(report: JourneyReport, style: Style, most = Number.POSITIVE_INFINITY): string {
  if (report.status === "BLOCKED") {
    const problems = report.blocking.slice(0, most).map((problem) => `  ${printable(problem)}\n`);
    return `${style.red("BLOCKED")}: the registry does not fit the code, so there is no answer.\n${problems.join("")}`;
  }
  const { journeys, reasons, closure_confined: confined } = report;
  const lines = reasons
    .slice(0, most)
    .map(({ message }) => `${style.yellow("RECALL DEGRADED")}, so every journey is listed: ${printable(message)}`);
  const title =
    journeys.length > 0 ? `${count(journeys.length, "journey")} to test, ranked:` : "Journeys to test: NONE";
  const shown = journeys.slice(0, most);
  const width = Math.max(...shown.map(({ id }) => id.length));
  lines.push(style.bold(title), ...shown.map((journey) => journeyLine(journey, width, style)));
  if (journeys.length > most) lines.push(`  and ${journeys.length - most} more`);
  if (confined.length > 0 && reasons.length === 0) {
    lines.push(
      style.dim(
        `Effect unknown, as nothing else uses what changed in: ${printable(confined.slice(0, most).join(", "))}`,
      ),
    );
  }
  return `${lines.join("\n")}\n`;
}

function journeyLine(journey: RankedJourney, width: number, style: Style): string {
  const { id, name, rank, confidence, origin } = journey;
  const why = origin === undefined ? "" : style.dim(`  (conf ${confidence.toFixed(1)}, ${printable(origin)})`);
  const flag = journey.verify_manually ? `  ${style.yellow("VERIFY MANUALLY")}` : "";
  return `  [${String(rank).padStart(3)}] ${printable(id.padEnd(width))}  ${printable(name)}${why}${flag}`;
}

const COLUMNS: (keyof Tally)[] = ["runs", "passes", "failures", "caught", "missed", "unasked", "unbaselined"];

export function renderSummary(summary: Summary, style: Style): string {
  const { repo, selections, outcomes, judged_commits: judged, caught, missed, observed_recall: recall } = summary;
  const tallies = Object.entries(summary.journeys);
  const width = Math.max("journey".length, ...tallies.map(([id]) => id.length));
  const row = (first: string, cells: (string | number)[]): string =>
    [first.padEnd(width), ...cells.map((cell, index) => String(cell).padStart(COLUMNS[index]!.length))].join("  ");
  const lines = [
    style.bold(
      `${printable(repo)}: ${count(selections, "selection")}, ${count(outcomes, "outcome")}, ${count(judged, "commit")} with both`,
    ),
    ...(tallies.length > 0 ? [style.dim(row("journey", COLUMNS))] : []),
    ...tallies.map(([id, tally]) =>
      row(
        printable(id),
        COLUMNS.map((column) => tally[column]),
      ),
    ),
    recall === null
      ? "Observed recall: unknown, until a journey fails on a commit that was asked about, after passing at its base."
      : `Observed recall: ${recall.toFixed(2)} (${caught} caught, ${missed} missed)`,
    ...tallies
      .filter(([, tally]) => tally.missed > 0)
      .map(
        ([id, tally]) =>
          `${style.red("MISSED")}: ${printable(id)} failed on ${count(tally.missed, "commit")} for which it was not selected.`,
      ),
  ];
  return `${lines.join("\n")}\n`;
}
