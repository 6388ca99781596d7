import { derived } from "../../base/collections";
import { factsOf } from "../../graph/facts";
import { defineQuery, type Project } from "../../graph/project";
import type { Expr } from "../../linking/expression";
import type { Binding, Chain, Facts } from "./facts";
import { JAVASCRIPT } from "./sources";

/** What other files can know about a module. It has no lines and no fingerprints, so editing a body leaves it as it is. */
export interface Outline extends Pick<Facts, "stars" | "format"> {
  bindings: Map<string, Binding>;
  exports: Map<string, Chain[]>;
  typeExports: Set<string>;
}

const storedOutline = defineQuery("js outline", (project, path: string) => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  if (!facts) return undefined;
  const { bindings, exports, stars, typeExports, format } = facts;
  return { bindings, exports, stars, typeExports, format };
});

const indexed = derived(
  ({ bindings, exports, stars, typeExports, format }: NonNullable<ReturnType<typeof storedOutline>>): Outline => {
    const byName = new Map<string, Chain[]>();
    for (const [name, target] of exports) byName.set(name, [...(byName.get(name) ?? []), target]);
    return { bindings: new Map(bindings), exports: byName, stars, typeExports: new Set(typeExports), format };
  },
);

/** Absent for a file that is not JavaScript. */
export function outlineOf(project: Project, path: string): Outline | undefined {
  const stored = storedOutline(project, path);
  return stored && indexed(stored);
}

export const valuesIn = derived((facts: Facts) => new Map(facts.values));

/** The expression that a variable holds. */
export const expressionOf = defineQuery("js value", (project, path: string, name: string): Expr => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  return (facts && valuesIn(facts).get(name)) ?? null;
});
