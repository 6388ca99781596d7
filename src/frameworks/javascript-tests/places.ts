import { fingerprintOf } from "../../graph/fingerprint";
import { LOOSE } from "../../graph/model";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { declareOrder, orderKey } from "../../linking/order";

/**
 * Tests and hooks may swap places with each other, but not with code that runs as the file is collected, nor with the
 * start of a group whose title is `repeated`.
 *
 *     useDatabase(); beforeEach(seed);
 *     if (!process.env.DATABASE) return; it("saves", …);
 */
export function linkPlaces(file: JavaScriptFile, group: string, repeated: Set<number>): void {
  const { path, facts, out, detached } = file;
  const order: string[] = [];
  const counts = new Map<string, number>();
  const add = (start: string, name: string): void => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    order.push(start + fingerprintOf(name, counts.get(name)!));
  };
  const runs = [true];
  for (const [index, { kind, name, parent, deferred, eager, main }] of facts.units.entries()) {
    if (index === 0) continue;
    runs[index] = runs[parent]! && !deferred && !main && kind !== "function" && kind !== "method";
    if (!runs[index]) continue;
    const claimed = detached.get(index);
    if (claimed?.silent) add(repeated.has(index) ? "" : LOOSE, claimed.key);
    else if (kind === "statement") add("", `${name} ${eager}`);
    else if (kind === "variable" && (eager !== undefined || parent > 0)) add(eager === undefined ? LOOSE : "", name);
  }
  if (order.every((name) => name.startsWith(LOOSE))) return;
  declareOrder(out, group, path, 1, order);
  out.edge(group, orderKey(group), "is declared in", 1);
}
