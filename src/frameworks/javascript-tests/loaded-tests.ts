/**
 * A test file that loads another runs its tests again, and they may fail there alone.
 *
 *     process.env.STORE = "disk";
 *     require("./cart.test");
 */
import { unique } from "../../base/collections";
import { traitsOf } from "../../graph/facts";
import { loadKey, testsKey } from "../../graph/keys";
import type { Project } from "../../graph/project";
import { suitesOwning } from "../../graph/suites";
import { STORIES } from "../../languages/javascript/files";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { MARKERS } from "../../languages/javascript/markers";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { specifiersOf } from "../../languages/javascript/specifiers";

/** Stories and in-source tests are tests only where the runner starts with their file. */
export function declaresOnLoad(project: Project, path: string): boolean {
  if (suitesOwning(project, path).length === 0 || STORIES.test(path)) return false;
  return !traitsOf(project, path)?.tags?.includes(MARKERS.inSource);
}

/** In any file, since a helper may lie between the two. */
export function linkLoadedTests({ project, path, facts: { imports, units }, out }: JavaScriptFile): void {
  const specifiers = specifiersOf({ imports: imports.filter(({ kind }) => kind !== "type"), units });
  for (const other of unique(specifiers.flatMap((specifier) => resolveImport(project, path, specifier)))) {
    if (other !== path && declaresOnLoad(project, other))
      out.edge(loadKey(path), testsKey(other), "runs the tests of", 1, { timing: "escapes" });
  }
}
