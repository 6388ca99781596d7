import { groupBy } from "../base/collections";
import { count, grouped } from "../base/text";
import type { Advice } from "../doctor/advice";
import type { History } from "../doctor/history";
import type { Survey } from "../doctor/survey";
import { printable } from "./style";
import { listSection, type TextOptions } from "./text";
import { paragraphs } from "./wrap";

/** What `doctor --format json` prints. */
export interface Diagnosis extends Survey {
  schema: 1;
  dead_rules: string[];
  history: History;
  advice: Advice;
}

const MOST_RULES = 3;
const CAUSES: Record<string, string> = {
  unmapped_file: "no test is known to use it",
  config_changed: "it configures a suite",
};

export function renderDiagnosis(diagnosis: Diagnosis, options: TextOptions): string {
  const { files, source_files: sources, symbols, suites, unparsed, dead_rules: deadRules, history } = diagnosis;
  // Several symbols may share a line.
  const spots = [...groupBy(diagnosis.blind_spots, ({ file, line, kind }) => `${file}:${line} ${kind}`).values()]
    .map(([widest]) => widest!)
    .filter(({ tests }) => tests > 0 || options.verbose);
  const section = (title: string, items: string[], otherwise: string): string[] =>
    items.length > 0 ? listSection(title, items, options) : [options.style.green(otherwise)];
  const sections = [
    [options.style.bold(`${count(symbols, "symbol")} in ${count(sources, "source file")}, of ${count(files, "file")}`)],
    listSection(
      "Suites",
      suites.map(
        ({ id, root, tests, files }) =>
          `${id}: ${count(tests, "test")} in ${count(files, "file")}${root === "." ? "" : `, under ${root}`}`,
      ),
      { ...options, verbose: true },
    ),
    section(
      "Files that do not parse",
      unparsed.map(({ file, line, message }) => `${file}:${line} ${message}`),
      "Every source file parses.",
    ),
    section(
      "Blind spots, by the tests that pass through them",
      aligned(spots.map(({ tests, file, line, kind }) => [tests, `${file}:${line} ${kind.replaceAll("_", " ")}`])),
      "No test passes through a blind spot.",
    ),
    section("Dead rules", deadRules, "The config has no dead rule."),
    section(
      `Files that force a full run in ${history.full_runs} of the last ${count(history.commits, "commit")}`,
      aligned(history.causes.map(({ commits, file, code }) => [commits, `${file}: ${CAUSES[code]}`])),
      history.commits === 0
        ? "There are no earlier commits to look at."
        : `No file of the last ${count(history.commits, "commit")} forces a full run.`,
    ),
    adviceLines(diagnosis.advice, options),
  ];
  return paragraphs(sections);
}

function aligned(rows: [amount: number, text: string][]): string[] {
  const width = grouped(rows[0]?.[0] ?? 0).length;
  return rows.map(([amount, text]) => `${grouped(amount).padStart(width)}  ${text}`);
}

function adviceLines({ file, ignore, rules }: Advice, { style, verbose }: TextOptions): string[] {
  if (ignore.length + rules.length === 0) return [];
  const shown = verbose ? rules : rules.slice(0, MOST_RULES);
  const settings = { ...(ignore.length > 0 && { ignore }), ...(shown.length > 0 && { rules: shown }) };
  const lines = file === "package.json" ? JSON.stringify({ whichtests: settings }, null, 2) : toml(file, ignore, shown);
  return [
    style.bold(`Settings for ${file} that would avoid some. Check each before you use it`),
    ...lines.split("\n").map((line) => `  ${printable(line)}`),
    ...(shown.length < rules.length
      ? [style.dim(`  # and ${count(rules.length - shown.length, "more rule")} (--verbose lists all)`)]
      : []),
  ];
}

function toml(file: string, ignore: string[], rules: Advice["rules"]): string {
  const table = file === "pyproject.toml" ? "tool.whichtests." : "";
  const quoted = (text: string): string => JSON.stringify(text);
  const ignoring = ["# Only if no test reads these", "ignore = [", ...ignore.map((each) => `  ${quoted(each)},`), "]"];
  return [
    ...(table ? ["[tool.whichtests]"] : []),
    ...(ignore.length > 0 ? ignoring : []),
    ...(rules.length > 0 ? ["# Name the tests that need each file. If none does, it belongs in `ignore`"] : []),
    ...rules.flatMap(({ changed, tests }) => [
      `[[${table}rules]]`,
      `changed = ${quoted(changed)}`,
      `tests = [${tests.map(quoted).join(", ")}]`,
    ]),
  ].join("\n");
}
