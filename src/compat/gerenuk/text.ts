import { printable } from "../../report/style";
import { paragraphs } from "../../report/wrap";
import type { ChangedSymbols, SymbolRow } from "./changed-symbols";
import type { ImpactedTest, ImpactedTests } from "./impacted-tests";

export function renderChangedSymbols(report: ChangedSymbols): string {
  const symbolLine = (row: SymbolRow): string[] => [
    `${row.change.padEnd(8)}  ${row.kind.padEnd(8)}  ${row.symbol}  ${row.file}:${row.line}`,
  ];
  const sections = [
    section("changed symbols", report.changed_symbols, symbolLine),
    section("ignored symbols", report.ignored_symbols, ignoredLine),
    section("module-level changes", report.module_level_changes, ({ module, file }) => [`${module}  ${file}`]),
    section("non-python changes", report.non_python_changes, plainLine),
    section("ignored paths", report.ignored_paths, plainLine),
    section("test files changed", report.test_files_changed, plainLine),
    section("errors", report.errors, plainLine),
  ];
  return page([[baseLine(report)], ...(sections.some((lines) => lines.length > 0) ? sections : [["no changes"]])]);
}

export function renderImpactedTests(report: ImpactedTests): string {
  const { verdict, reason, stats } = report;
  const tests = section("impacted tests", report.impacted_tests, testLines);
  return page([
    [baseLine(report), `verdict ${verdict}${reason ? ` (${reason})` : ""}`],
    tests.length > 0 || reason ? tests : ["no impacted tests"],
    section("test files changed", report.test_files_changed, plainLine),
    section("ignored symbols", report.ignored_symbols, ignoredLine),
    section("errors", report.errors, plainLine),
    [`${stats.visited} symbol(s) visited, ${stats.tyf_calls} tyf call(s), ${stats.duration_ms} ms`],
  ]);
}

function baseLine({ base, merge_base }: Pick<ImpactedTests, "base" | "merge_base">): string {
  return merge_base ? `base ${base} (merge-base ${merge_base.slice(0, 7)})` : "no base";
}

function testLines({ file, symbol, via, origin }: ImpactedTest): string[] {
  const title = symbol === null ? `${file}  (whole file)` : [file, ...symbol.split(":").at(-1)!.split(".")].join("::");
  return [title, `  ← ${[...via, origin].join(" ← ")}`];
}

function ignoredLine({ symbol, ignored_by }: Omit<SymbolRow, "change">): string[] {
  return [`${symbol}  (@${ignored_by})`];
}

function plainLine(item: unknown): string[] {
  return [typeof item === "string" ? item : JSON.stringify(item)];
}

function section<Item>(title: string, items: Item[], linesOf: (item: Item) => string[]): string[] {
  return items.length === 0 ? [] : [`${title} (${items.length})`, ...items.flatMap(linesOf).map((line) => `  ${line}`)];
}

function page(sections: string[][]): string {
  return paragraphs(sections.map((lines) => lines.map(printable)));
}
