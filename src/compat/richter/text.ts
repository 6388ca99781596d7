import { count } from "../../base/text";
import { printable } from "../../report/style";
import { paragraphs } from "../../report/wrap";
import type { AffectedTests } from "./affected-tests";

export function renderAffectedTests(report: AffectedTests): string {
  const { determinable, reasons, tests, frontendTests, unreferencedEntryPoints: unreferenced } = report;
  const list = (title: string, items: string[]): string[] =>
    items.length === 0 ? [] : [title, ...items.map((item) => `  ${printable(item)}`)];
  const title = determinable ? "Affected tests" : "Tests found so far, a floor and not the selection";
  const sections = [
    list("The selection is not determinable, so run the full suite:", reasons),
    determinable && tests.length === 0 ? ["No affected tests."] : list(`${title} (${tests.length}):`, tests),
    list(`Frontend tests, for the JavaScript runner (${frontendTests.length}):`, frontendTests),
    unreferenced > 0 ? [`The change reaches ${count(unreferenced, "entry point")} that no test references.`] : [],
  ];
  return paragraphs(sections);
}
