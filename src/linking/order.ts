import { groupBy } from "../base/collections";
import { fingerprintOf } from "../graph/fingerprint";
import { type Fragment, HEARSAY, LOOSE } from "../graph/model";

/** The order of what a class or a module defines. Only code that goes through all of it can tell. */
export function orderKey(ownerKey: string): string {
  return `${ownerKey}#order`;
}

/** Statements of one `band` may swap places with each other. One without a band may swap with none. */
export interface Statement {
  name: string;
  band?: "definitions" | "calls" | "tests" | undefined;
}

/** Makes `from` depend on the order of the statements that it runs. `key` and `id` are those of their owner. */
export function linkStatementOrder(
  out: Fragment,
  { from, key, id }: Record<"from" | "key" | "id", string>,
  statements: Statement[],
): void {
  const first = statements[0]?.band;
  if (statements.length < 2 || (first && statements.every(({ band }) => band === first))) return;
  const namesakes = groupBy(statements, ({ name }) => name);
  const counts = new Map<string, number>();
  const order = statements.map(({ name, band }) => {
    const total = namesakes.get(name)!.length;
    const start = band ? LOOSE + band[0] : "";
    if (total === 1) return start + name;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    // Once a namesake comes or goes, there is no telling which is which.
    return `${start}${name} ${counts.get(name)}/${total}`;
  });
  declareOrder(out, key, id, 1, order);
  out.edge(from, orderKey(key), "runs its code in", 1, HEARSAY);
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
