import { groupBy, sumOf, unique } from "../base/collections";
import { count, grouped } from "../base/text";
import { VERIFY_MANUALLY } from "./confidence";
import { shortName } from "./names";
import { recordingLines } from "./recording";
import { printable, type Style } from "./style";
import type { Report, SuiteReport, TestReport } from "./types";
import { paragraphs, wrap, wrapText } from "./wrap";

export interface TextOptions {
  style: Style;
  verbose: boolean;
  /** The columns at which to wrap. */
  width: number;
}

const MOST = { files: 8, testsInFile: 3, items: 8, via: 3 };

/** `14 of 5,410 tests, in 3 files`. */
export function summaryLine(report: Report, suites: SuiteReport[] = report.suites): string {
  const selected = sumOf(suites, (suite) => suite.selected);
  const total = sumOf(suites, (suite) => suite.total);
  const whole = suites.filter((suite) => suite.verdict === "run_all" && suite.selected === suite.total);
  if (whole.length === suites.length) return total === 1 ? "The only test" : `All ${count(total, "test")}`;
  const share = `${grouped(selected)} of ${count(total, "test")}`;
  if (whole.length > 0) return `${share}, with ${count(whole.length, "suite")} run whole`;
  const files = unique(
    report.tests.filter((test) => suites.some(({ id }) => id === test.suite)).map((test) => test.file),
  );
  return selected === 0 ? share : `${share}, in ${count(files.length, "file")}`;
}

function headline(report: Report, { style, width }: TextOptions): string[] {
  const against = report.merge_base
    ? style.dim(` (against ${printable(report.base ?? "")}, ${report.merge_base.slice(0, 7)})`)
    : "";
  const colour = report.verdict === "run_all" ? style.yellow : style.green;
  const messages = unique(
    report.reasons.map(({ code, message }) =>
      wrapText(printable(`${code}: ${message}`), width, "  ", "    ").replace(code, style.yellow(code)),
    ),
  );
  const shard = report.shard ? `Shard ${report.shard}: ` : "";
  return [style.bold(colour(shard + summaryLine(report))) + against, ...messages];
}

export function renderText(report: Report, options: TextOptions): string {
  const { style } = options;
  const [summary, ...reasons] = headline(report, options);
  const isUnchanged =
    report.verdict === "selected" && report.merge_base && report.stats.changes + report.ignored.length === 0;
  const sections = [
    [
      summary!,
      ...(isUnchanged ? ["No code that runs differs from the base. --base REF compares with another."] : []),
      ...capped(reasons, MOST.items, "reason", options),
      ...recordingLines(report).map((line) => style.dim(wrapText(line, options.width))),
    ],
    ...report.suites.map((suite) => suiteLines(report, suite, options)),
    listSection(
      "Entry points reached",
      report.entry_points.map(({ kind, name, tested }) => `${kind} ${name}${tested ? "" : " (no test visits it)"}`),
      options,
    ),
    listSection("Changed, but no test reaches it", report.untested, options),
    listSection(
      "Blind spots that widened the selection",
      report.blind_spots.map(
        ({ file, line, kind, symbol }) => `${file}:${line} ${kind.replaceAll("_", " ")} in ${shortName(symbol)}`,
      ),
      options,
    ),
    listSection("Changed, and ignored", report.ignored, options),
  ];
  return paragraphs(sections);
}

function suiteLines(report: Report, suite: SuiteReport, options: TextOptions): string[] {
  const { style, verbose } = options;
  const title =
    report.suites.length > 1
      ? [`${style.bold(printable(suite.id))}: ${summaryLine(report, [suite]).toLowerCase()}`]
      : [];
  if (suite.verdict === "run_all" && !verbose) return title;
  const files = groupBy(
    report.tests.filter((test) => test.suite === suite.id),
    // The files of a test module are selected together.
    (test) => (test.module === undefined || verbose ? test.file : test.module),
  );
  // The surest and shortest chains are the ones worth reading first.
  const nearest = (tests: TestReport[]): number =>
    tests.reduce((least, { confidence, via }) => Math.min(least, (1 - confidence) * 1000 + via.length), Infinity);
  const isLong = !verbose && files.size > MOST.files + 1;
  const ordered = isLong ? [...files].sort((one, other) => nearest(one[1]) - nearest(other[1])) : [...files];
  const blocks = ordered.map(([file, tests]) => fileLines(file, tests, options).join("\n"));
  return [...title, ...capped(blocks, MOST.files, "file", options)];
}

function fileLines(file: string, tests: TestReport[], options: TextOptions): string[] {
  const { style, verbose } = options;
  const [first] = tests;
  if (first!.module !== undefined) {
    const about = verbose ? `in ${printable(first!.module)}` : `test module, ${count(tests.length, "file")}`;
    return [`${printable(file)} ${style.dim(`(${about})`)}`, chainOf(first!, options)];
  }
  if (first!.name === null) return [`${printable(file)} ${style.dim("(whole file)")}`, chainOf(first!, options)];
  const shown = verbose || tests.length <= MOST.testsInFile + 1 ? tests : tests.slice(0, MOST.testsInFile);
  // Tests with the same chain stand together above it.
  const rows = [...groupBy(shown, (test) => chainOf(test, options))].flatMap(([chain, alike]) => [
    ...alike.map(({ name }) => `  ${printable(name!.join(" › "))}`),
    chain,
  ]);
  const rest = tests.length - shown.length;
  return [printable(file), ...rows, ...(rest > 0 ? [style.dim(`  … and ${grouped(rest)} more in this file`)] : [])];
}

/** Unless verbose, only the change keeps its module, and a long chain loses its middle. */
function chainOf({ via, origin, confidence }: TestReport, { style, verbose, width }: TextOptions): string {
  const names = verbose ? via : via.map(shortName);
  const shown = verbose || via.length <= MOST.via ? names : [names[0]!, `(${via.length - 2} more)`, names.at(-1)!];
  const doubt = confidence <= VERIFY_MANUALLY ? [`(a guess, confidence ${confidence})`] : [];
  const lines = wrap([...[...shown, origin].map((name) => `← ${printable(name)}`), ...doubt], width - 6);
  return (doubt.length > 0 ? style.yellow : style.dim)(`    ${lines.join("\n      ")}`);
}

export function listSection(title: string, items: string[], options: TextOptions): string[] {
  const lines = items.map((item) => wrapText(printable(item), options.width, "  ", "    "));
  return items.length === 0 ? [] : [options.style.bold(title), ...capped(lines, MOST.items, "", options)];
}

/** Symbols with their places. If a row would be too wide, all go without their modules, which the places tell. */
export function placedRows(rows: { symbol: string; file: string; line: number }[], width: number): string[] {
  const whole = rows.map(({ symbol, file, line }) => `${symbol}  ${file}:${line}`);
  if (whole.every((row) => row.length <= width)) return whole;
  return rows.map(({ symbol, file, line }) => `${shortName(symbol)}  ${file}:${line}`);
}

function capped(lines: string[], most: number, noun: string, { style, verbose }: TextOptions): string[] {
  if (verbose || lines.length <= most + 1) return lines;
  const rest = lines.length - most;
  const more = noun === "" ? `${grouped(rest)} more` : count(rest, `more ${noun}`);
  return [...lines.slice(0, most), style.dim(`  … and ${more} (--verbose lists all)`)];
}
