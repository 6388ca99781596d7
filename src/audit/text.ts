import { sumOf } from "../base/collections";
import { count, grouped } from "../base/text";
import { testId } from "../report/names";
import { printable, type Style } from "../report/style";
import type { TextOptions } from "../report/text";
import { paragraphs } from "../report/wrap";
import type { Audit, AuditedTest, FaultAudit, HistoryAudit, RecordingAudit, SeededFault } from "./types";

const BAR = 24;
const MOST = 5;

export function renderAudit({ history, faults, recording }: Audit, options: TextOptions): string {
  return paragraphs([
    history ? historyLines(history, options) : [],
    faults ? faultLines(faults, options) : [],
    recordingLines(recording, options),
  ]);
}

function historyLines(history: HistoryAudit, options: TextOptions): string[] {
  const { replayed, touching_code, histogram, full_runs } = history;
  const title = options.style.bold(
    `History: ${count(replayed, "commit")}, ${grouped(touching_code)} with changed code`,
  );
  if (replayed === 0)
    return [title, "  No commit has both a parent and tests. In a shallow clone, fetch more history."];
  const tallest = Math.max(...histogram.map(({ commits }) => commits));
  const bars = histogram.map(({ up_to, commits }) => {
    const label = up_to === 0 ? "none" : `up to ${percent(up_to)}`;
    return `    ${label.padStart(10)}  ${"#".repeat(Math.ceil((BAR * commits) / (tallest || 1))).padEnd(BAR)} ${grouped(commits)}`;
  });
  const share = `  Tests selected for those: ${percent(history.mean_share)} on average, median ${percent(history.median_share)}`;
  const causes = history.causes.map(({ code, file, commits }) =>
    `${count(commits, "commit")}: ${code} ${file ?? ""}`.trim(),
  );
  return [
    title,
    ...(touching_code > 0 ? [share, ...bars] : []),
    `  Full runs: ${grouped(full_runs)} of ${count(replayed, "commit")} (${percent(full_runs / replayed)})`,
    ...listed(causes, options),
  ];
}

function faultLines(faults: FaultAudit, options: TextOptions): string[] {
  const { style } = options;
  const { seeded } = faults;
  const total = (outcome: SeededFault["outcome"]): string =>
    grouped(seeded.filter((each) => each.outcome === outcome).length);
  const lines = [
    style.bold(
      `Seeded faults: ${total("caught")} caught, ${total("missed")} missed, ${total("unnoticed")} that no test notices`,
    ) + style.dim(` (seed ${faults.seed})`),
    ...faults.left_out.flatMap(({ suite, reason }) =>
      `${suite} was left out: ${reason}`.split("\n").map((line, index) => `${index ? "    " : "  "}${printable(line)}`),
    ),
  ];
  if (seeded.length === 0) return lines;
  if (seeded.every(({ outcome }) => outcome === "unnoticed")) {
    const advice =
      "Try more --faults, and check that the tests load this source rather than an installed or built copy.";
    return [...lines, style.yellow(`  No fault broke a test, so this shows nothing. ${advice}`)];
  }
  const broken = sumOf(seeded, (fault) => fault.broken);
  const missed = sumOf(seeded, (fault) => fault.missed.length);
  return [
    ...lines,
    `  Recall ${percent(faults.recall)}: ${grouped(broken - missed)} of ${count(broken, "broken test")} selected`,
    `  Precision ${percent(faults.precision)}: the share of the selected tests that broke`,
    `  Selected for a fault: ${percent(faults.mean_share)} of ${count(faults.passing, "passing test")} on average`,
    ...seeded.flatMap((fault) => {
      const unsteady = fault.unsteady.map((test) => `${testId(test)} (flaky, or depends on other tests; not counted)`);
      const details = [...fault.missed.map(testId), ...unsteady];
      const isShown = options.verbose || fault.outcome === "missed" || details.length > 0;
      return isShown ? [`  ${faultLine(fault, style)}`, ...listed(details, options)] : [];
    }),
  ];
}

export function faultLine(fault: SeededFault, style: Style): string {
  const paint = { caught: style.green, missed: style.red, unnoticed: style.dim }[fault.outcome];
  const crashes = fault.crashed.map(({ suite }) => `, ${suite} crashed or hung`).join("");
  const counts = `${grouped(fault.selected)} selected, ${grouped(fault.broken)} broken${crashes}`;
  return `${paint(fault.outcome.padEnd(9))} ${printable(`${fault.file}:${fault.line} ${fault.function}: ${counts}`)}`;
}

function recordingLines(recording: RecordingAudit | null, options: TextOptions): string[] {
  const { style } = options;
  if (!recording)
    return [style.dim("No recording to compare the graph with. `whichtests run --all --record` makes one.")];
  if (recording.compared === 0)
    return [style.dim("Nothing to compare the graph with: the recording vouches for no test of an unchanged file.")];
  const { compared, missed } = recording;
  const example = (tests: AuditedTest[]): string =>
    testId(tests[0]!) + (tests.length > 1 ? ` and ${grouped(tests.length - 1)} more` : "");
  return [
    style.bold(`Recording: ${count(missed.length, "function")} ran where the graph sees no way to them`) +
      style.dim(` (${count(compared, "trace")})`),
    ...listed(
      missed.map(({ symbol, file, line, tests }) => `${symbol} (${file}:${line}), in ${example(tests)}`),
      options,
    ),
  ];
}

function listed(items: string[], { style, verbose }: TextOptions): string[] {
  const shown = (verbose ? items : items.slice(0, MOST)).map(printable);
  const rest = items.length - shown.length;
  return [...shown, ...(rest > 0 ? [style.dim(`and ${grouped(rest)} more (--verbose)`)] : [])].map(
    (line) => `    ${line}`,
  );
}

/** Never rounds to all or nothing: a recall of 99.96% is not 100%. */
function percent(share: number | null): string {
  if (share === null) return "unknown";
  const tenths = share > 0 && share < 1 ? Math.min(999, Math.max(1, Math.round(share * 1000))) : share * 1000;
  return `${tenths / 10}%`;
}
