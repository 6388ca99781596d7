import { groupBy } from "../../base/collections";
import { HEARSAY } from "../../graph/model";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { declareOrder, orderKey, orderOf } from "../../linking/order";

/**
 * Tests and hooks may swap places with each other, but not with code that runs as the file is collected, nor with the
 * start of a group whose title is `repeated`. `groupOf` gives the key of the group that each unit is in.
 *
 *     useDatabase(); beforeEach(seed);
 *     if (!process.env.DATABASE) return; it("saves", …);
 */
export function linkPlaces(file: JavaScriptFile, groupOf: (unit: number) => string, repeated: Set<number>): void {
  const { path, facts, out, detached } = file;
  const runs = [true];
  const statements = facts.units.flatMap(({ kind, name, parent, deferred, eager, main }, index) => {
    if (index === 0) return [];
    runs[index] = runs[parent]! && !deferred && !main && kind !== "function" && kind !== "method";
    if (!runs[index]) return [];
    const group = groupOf(parent);
    const claimed = detached.get(index);
    const start = repeated.has(index) ? [{ group: groupOf(index), name: "start", isLoose: false }] : [];
    if (claimed?.silent) return [{ group, name: claimed.key, isLoose: true }, ...start];
    if (kind === "statement") return { group, name: `${name} ${eager}`, isLoose: false };
    return kind === "variable" && (eager !== undefined || parent > 0)
      ? { group, name, isLoose: eager === undefined }
      : [];
  });
  for (const [group, own] of groupBy(statements, (each) => each.group)) {
    const order = orderOf(own);
    declareOrder(out, group, group.endsWith("#group") ? path : group, 1, order);
    if (order.length > 1) out.edge(group, orderKey(group), "is declared in", 1, HEARSAY);
  }
}
