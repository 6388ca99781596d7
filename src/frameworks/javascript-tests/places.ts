import { groupBy } from "../../base/collections";
import { fingerprintOf } from "../../graph/fingerprint";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { linkStatementOrder, type Statement } from "../../linking/order";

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
  const statements: (Statement & { group: string })[] = [];
  for (const [index, { kind, name, parent, deferred, eager, main }] of facts.units.entries()) {
    if (index === 0) continue;
    runs[index] = runs[parent]! && !deferred && !main && kind !== "function" && kind !== "method";
    if (!runs[index]) continue;
    const group = groupOf(parent);
    const claimed = detached.get(index);
    if (claimed?.silent) statements.push({ group, name: String(fingerprintOf(claimed.key)), band: "tests" });
    else if (kind === "statement") statements.push({ group, name: `${name} ${eager}` });
    else if (kind === "variable" && (eager !== undefined || parent > 0))
      statements.push({ group, name, band: eager === undefined ? "tests" : undefined });
    if (repeated.has(index)) statements.push({ group: groupOf(index), name: "start" });
  }
  for (const [key, own] of groupBy(statements, ({ group }) => group))
    linkStatementOrder(out, { from: key, key, id: key.endsWith("#group") ? path : key }, own);
}
