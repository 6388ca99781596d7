import { groupBy, unique } from "../base/collections";
import { compareText, count, grouped } from "../base/text";
import type { Review } from "../integrations/review";
import { VERIFY_MANUALLY } from "./confidence";
import { testId } from "./names";
import { printable } from "./style";
import type { Report, TestReport } from "./types";

/** GitHub refuses a comment of over 65,536 characters. The rest is room for what a workflow puts around the report. */
const MOST_BYTES = 60_000;
const LONGEST_NAME = 300;
/** Lists longer than this start folded. */
const OPEN_LINES = 15;

/** Shortens every list alike until the report fits in a comment. */
export function renderMarkdown(review: Review): string {
  for (let most = 64; ; most = Math.floor(most * 0.7)) {
    const text = render(review, most);
    if (Buffer.byteLength(text) <= MOST_BYTES || most <= 1) return text;
  }
}

function render({ report, summary, savings, journeys, warnings }: Review, most: number): string {
  const section = (title: string, items: string[]): string[] => {
    const lines = list(items, most);
    if (items.length === 0) return [];
    if (lines.split("\n").length <= OPEN_LINES) return [`**${title}**`, lines];
    return [`<details><summary><b>${title}</b> (${grouped(items.length)})</summary>`, lines, "</details>"];
  };
  const compared = report.merge_base && `Compared with ${code(report.base ?? "")} at ${report.merge_base.slice(0, 7)}`;
  const suites = report.suites.map(
    ({ id, selected, total }) => `${code(id)}: ${grouped(selected)} of ${count(total, "test")}`,
  );
  const isAll = report.verdict === "run_all";
  const blocks = [
    `### whichtests: ${summary}`,
    [savings, compared].flatMap((sentence) => (sentence ? `${sentence}.` : [])).join(" "),
    ...section("Why a suite runs whole", unique(report.reasons.map(({ message }) => code(message)))),
    ...section("Warnings", warnings.map(code)),
    ...section("Suites", suites.length > 1 ? suites : []),
    ...section("Changed, but no test reaches it", report.untested.map(code)),
    ...section(
      "Journeys to check",
      journeys.map(({ id, name, origin, verify_manually: isGuess }) =>
        [code(id), code(name), origin && `reaches ${code(origin)}`, isGuess && "(verify manually)"]
          .filter(Boolean)
          .join(" "),
      ),
    ),
    ...section(isAll ? "Tests known to reach a change" : "Tests by change", testsByChange(report, most)),
    ...section(
      "Entry points reached",
      report.entry_points.map(
        ({ kind, name, tested }) => code(`${kind} ${name}`) + (tested ? "" : " (no test visits it)"),
      ),
    ),
    ...section(
      "Blind spots that widened the selection",
      report.blind_spots.map(({ file, line, kind }) => `${code(`${file}:${line}`)} ${kind.replaceAll("_", " ")}`),
    ),
    ...section("Changed, and ignored", report.ignored.map(code)),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** The changes with the most tests come first. */
function testsByChange({ tests }: Report, most: number): string[] {
  return [...groupBy(tests, ({ origin }) => origin)]
    .sort(([one, ofOne], [other, ofOther]) => ofOther.length - ofOne.length || compareText(one, other))
    .map(([origin, reaching]) => `${code(origin)}\n${list(reaching.map(testLine), most, "  ")}`);
}

function testLine({ file, name, via, confidence }: TestReport): string {
  const test = name ? code(testId({ file, name })) : `${code(file)} (whole file)`;
  const way = via.length === 0 ? "" : ` via ${code(via[0]!)}${via.length > 1 ? ` and ${via.length - 1} more` : ""}`;
  return test + way + (confidence <= VERIFY_MANUALLY ? " (a guess)" : "");
}

function list(items: string[], most: number, indent = ""): string {
  const rest = items.length > most ? [`and ${grouped(items.length - most)} more`] : [];
  return [...items.slice(0, most), ...rest].map((item) => `${indent}- ${item}`).join("\n");
}

/** Only in a code span does GitHub leave mentions, issue numbers and links alone, besides Markdown and HTML. */
function code(name: string): string {
  const letters = [...printable(name)];
  return codeSpan(letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME).join("")}…` : letters.join(""));
}

export function codeSpan(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const pad = /^$|^[` ]|[` ]$/.test(text) ? " " : "";
  return fence + pad + text + pad + fence;
}
