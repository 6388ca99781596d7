/**
 * A test file that loads another runs its tests again, and they may fail there alone.
 *
 *     process.env.STORE = "disk";
 *     require("./cart.test");
 */
import { unique } from "../../base/collections";
import { traitsOf } from "../../graph/facts";
import { suitesOwning } from "../../graph/suites";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { MARKERS } from "../../languages/javascript/markers";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { specifiersOf } from "../../languages/javascript/specifiers";

/** Leads to the tests that a file declares. */
export function testsKey(path: string): string {
  return `${path}#tests`;
}

export function testFilesLoadedBy({ project, path, facts: { imports, units } }: JavaScriptFile): string[] {
  const specifiers = specifiersOf({ imports: imports.filter(({ kind }) => kind !== "type"), units });
  return unique(specifiers.flatMap((specifier) => resolveImport(project, path, specifier))).filter(
    (other) =>
      other !== path &&
      suitesOwning(project, other).length > 0 &&
      traitsOf(project, other)?.tags?.includes(MARKERS.tests),
  );
}
