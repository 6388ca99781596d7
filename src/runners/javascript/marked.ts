import { factsOf, traitsOf } from "../../graph/facts";
import { defineQuery, type Project } from "../../graph/project";
import type { Facts } from "../../languages/javascript/facts";
import { MARKERS } from "../../languages/javascript/markers";
import { JAVASCRIPT } from "../../languages/javascript/sources";
import { specifiersOf } from "../../languages/javascript/specifiers";
import { dottedName } from "../../linking/expression";

/** The runners that a file names by itself: by a module, or for Deno by a global too. */
const MODULES: Record<string, RegExp> = {
  [MARKERS.nodeTest]: /^node:test$/,
  [MARKERS.bun]: /^bun:test$/,
  [MARKERS.deno]: /^(jsr:)?@std\/testing/,
};

/** Whether a file has a marker. A runner's name in a string or a comment, as in a test that writes tests, is none. */
export function hasMarker(project: Project, path: string, marker: string): boolean {
  if (!traitsOf(project, path)?.tags?.includes(marker)) return false;
  return !(marker in MODULES) || usesRunner(project, path, marker);
}

const usesRunner = defineQuery("uses a runner", (project, path: string, marker: string): boolean => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  if (!facts || facts.format === "opaque") return true;
  const specifiers = [
    ...specifiersOf(facts),
    ...facts.calls.flatMap(({ callee, args }) => (dottedName(callee)?.endsWith("getBuiltinModule") ? args : [])),
  ];
  if (specifiers.some((each) => typeof each === "string" && MODULES[marker]!.test(each))) return true;
  const names = facts.units.flatMap(({ references = [] }) => references.flatMap(([, , chain]) => chain));
  return marker === MARKERS.deno && names.includes("Deno");
});
