import { groupBy, unique } from "../base/collections";
import { count, grouped } from "../base/text";
import { recordingLines } from "./recording";
import { printable, type Style } from "./style";
import type { Report, SuiteReport, TestReport } from "./types";

export interface TextOptions {
  style: Style;
  verbose: boolean;
}

const MOST = { files: 15, testsInFile: 5, items: 8, via: 4 };
/** At this confidence and below, a chain rests on a guess. */
export const VERIFY_MANUALLY = 0.6;

/** `14 of 5,410 tests, in 3 files`. */
export function summaryLine(report: Report, suites: SuiteReport[] = report.suites): string {
  const selected = suites.reduce((sum, suite) => sum + suite.selected, 0);
  const total = suites.reduce((sum, suite) => sum + suite.total, 0);
  const whole = suites.filter((suite) => suite.verdict === "run_all" && suite.selected === suite.total);
  if (whole.length === suites.length) return total === 1 ? "The only test" : `All ${count(total, "test")}`;
  const share = `${grouped(selected)} of ${count(total, "test")}`;
  if (whole.length > 0) return `${share}, with ${count(whole.length, "suite")} run whole`;
  const files = unique(
    report.tests.filter((test) => suites.some(({ id }) => id === test.suite)).map((test) => test.file),
  );
  return selected === 0 ? share : `${share}, in ${count(files.length, "file")}`;
}

export function headline(report: Report, style: Style): string[] {
  const against = report.merge_base
    ? style.dim(` (against ${printable(report.base ?? "")}, ${report.merge_base.slice(0, 7)})`)
    : "";
  const colour = report.verdict === "run_all" ? style.yellow : style.green;
  const messages = unique(report.reasons.map(({ code, message }) => `  ${style.yellow(code)}: ${printable(message)}`));
  const shard = report.shard ? `Shard ${report.shard}: ` : "";
  return [style.bold(colour(shard + summaryLine(report))) + against, ...messages];
}

export function renderText(report: Report, options: TextOptions): string {
  const { style } = options;
  const [summary, ...reasons] = headline(report, style);
  const sections = [
    [summary!, ...capped(reasons, MOST.items, "reason", options), ...recordingLines(report).map(style.dim)],
    ...report.suites.map((suite) => suiteLines(report, suite, options)),
    listSection(
      "Entry points reached",
      report.entry_points.map(({ kind, name, tested }) => `${kind} ${name}${tested ? "" : "  (no test visits it)"}`),
      options,
    ),
    listSection("Changed, but no test reaches it", report.untested, options),
    listSection(
      "Blind spots that widened the selection",
      report.blind_spots.map(
        ({ file, line, kind, symbol }) => `${file}:${line} (${symbol}) ${kind.replaceAll("_", " ")}`,
      ),
      options,
    ),
    listSection("Ignored", report.ignored, options),
  ];
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}

function suiteLines(report: Report, suite: SuiteReport, options: TextOptions): string[] {
  const { style, verbose } = options;
  const title =
    report.suites.length > 1
      ? [`${style.bold(printable(suite.id))}: ${summaryLine(report, [suite]).toLowerCase()}`]
      : [];
  if (suite.verdict === "run_all" && !verbose) return title;
  const files = [
    ...groupBy(
      report.tests.filter((test) => test.suite === suite.id),
      // The files of a test module are selected together.
      (test) => (test.module === undefined || verbose ? test.file : test.module),
    ),
  ];
  const blocks = files.map(([file, tests]) => fileLines(file, tests, options).join("\n"));
  return [...title, ...capped(blocks, MOST.files, "file", options)];
}

function fileLines(file: string, tests: TestReport[], options: TextOptions): string[] {
  const { style } = options;
  const [first] = tests;
  if (first!.module !== undefined) {
    const about = options.verbose ? `in ${printable(first!.module)}` : `test module, ${count(tests.length, "file")}`;
    return [`${printable(file)} ${style.dim(`(${about})`)}`, chainLine(first!, options)];
  }
  if (first!.name === null) return [`${printable(file)} ${style.dim("(whole file)")}`, chainLine(first!, options)];
  const rows = tests.map((test) => `  ${printable(test.name!.join(" › "))}\n${chainLine(test, options)}`);
  return [printable(file), ...capped(rows, MOST.testsInFile, "test", options)];
}

function chainLine({ via, origin, confidence }: TestReport, { style, verbose }: TextOptions): string {
  const shown = verbose || via.length <= MOST.via ? via : [...via.slice(0, 2), `(${via.length - 3} more)`, via.at(-1)!];
  const doubt = confidence <= VERIFY_MANUALLY ? style.yellow(` (confidence ${confidence})`) : "";
  return style.dim(`    ← ${[...shown, origin].map(printable).join(" ← ")}`) + doubt;
}

export function listSection(title: string, items: string[], options: TextOptions): string[] {
  const lines = items.map((item) => `  ${printable(item)}`);
  return items.length === 0 ? [] : [options.style.bold(title), ...capped(lines, MOST.items, "", options)];
}

function capped(lines: string[], most: number, noun: string, { style, verbose }: TextOptions): string[] {
  if (verbose || lines.length <= most + 1) return lines;
  const rest = lines.length - most;
  const more = noun === "" ? `${grouped(rest)} more` : count(rest, `more ${noun}`);
  return [...lines.slice(0, most), style.dim(`  … and ${more} (--verbose lists all)`)];
}
