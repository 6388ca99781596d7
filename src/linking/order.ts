import { groupBy } from "../base/collections";
import { fingerprintOf } from "../graph/fingerprint";
import { type Fragment, LOOSE } from "../graph/model";

/** The order of what a class or a module defines. Only code that goes through all of it can tell. */
export function orderKey(ownerKey: string): string {
  return `${ownerKey}#order`;
}

/** The order of statements, of which the loose ones may swap places with each other. Empty if all are loose. */
export function orderOf(statements: { name: string; isLoose: boolean }[]): string[] {
  if (statements.every(({ isLoose }) => isLoose)) return [];
  const namesakes = groupBy(statements, ({ name }) => name);
  const counts = new Map<string, number>();
  return statements.map(({ name, isLoose }) => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    // Once a namesake comes or goes, there is no telling which is which.
    return (isLoose ? LOOSE : "") + fingerprintOf(name, counts.get(name)!, namesakes.get(name)!.length);
  });
}

/** `id` is the owner's. */
export function declareOrder(out: Fragment, ownerKey: string, id: string, line: number, order: string[]): void {
  if (order.length < 2) return;
  const print = fingerprintOf(order.join());
  out.declare(orderKey(ownerKey), {
    kind: "variable",
    id: `${id} (order)`,
    line,
    print,
    order,
    minor: true,
    quiet: true,
  });
}
