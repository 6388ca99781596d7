import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { declareOrder, orderKey, orderOf } from "../../linking/order";

/**
 * Tests and hooks may swap places with each other, but not with code that runs as the file is collected, nor with the
 * start of a group whose title is `repeated`.
 *
 *     useDatabase(); beforeEach(seed);
 *     if (!process.env.DATABASE) return; it("saves", …);
 */
export function linkPlaces(file: JavaScriptFile, group: string, repeated: Set<number>): void {
  const { path, facts, out, detached } = file;
  const runs = [true];
  const statements = facts.units.flatMap(({ kind, name, parent, deferred, eager, main }, index) => {
    if (index === 0) return [];
    runs[index] = runs[parent]! && !deferred && !main && kind !== "function" && kind !== "method";
    if (!runs[index]) return [];
    const claimed = detached.get(index);
    if (claimed?.silent) return { name: claimed.key, isLoose: !repeated.has(index) };
    if (kind === "statement") return { name: `${name} ${eager}`, isLoose: false };
    return kind === "variable" && (eager !== undefined || parent > 0) ? { name, isLoose: eager === undefined } : [];
  });
  const order = orderOf(statements);
  if (order.length === 0) return;
  declareOrder(out, group, path, 1, order);
  out.edge(group, orderKey(group), "is declared in", 1);
}
