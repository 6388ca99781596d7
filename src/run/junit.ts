import { parseXml, XmlElement } from "@rgrove/parse-xml";
import type { Outcome } from "../recording/recorder";

/** One `<testcase>` of a JUnit report. Runners agree on the elements, and not on what the attributes hold. */
export interface JUnitCase {
  attributes: Record<string, string>;
  /** The attributes of the `<testsuite>` elements around it, innermost first. */
  suites: Record<string, string>[];
  outcome: Outcome;
  ms: number;
}

/** Absent for a report that is empty or cut short, as that of a runner that crashed. */
export function readJUnit(xml: string): JUnitCase[] | undefined {
  let root: XmlElement | null;
  try {
    // Runners copy a test's output into the report, with control characters that XML forbids.
    root = parseXml(xml.replace(/[^\P{Cc}\t\n\r]/gu, "")).root;
  } catch {
    return undefined;
  }
  return root ? casesIn(root, []) : undefined;
}

function casesIn(element: XmlElement, suites: JUnitCase["suites"]): JUnitCase[] {
  const { name, attributes } = element;
  const children = element.children.filter((child) => child instanceof XmlElement);
  if (name !== "testcase") return children.flatMap((child) => casesIn(child, [attributes, ...suites]));
  const has = (tag: string): boolean => children.some((child) => child.name === tag);
  const outcome = has("failure") || has("error") ? "failed" : has("skipped") ? "skipped" : "passed";
  return [{ attributes, suites, outcome, ms: Number(attributes.time) * 1000 || 0 }];
}
