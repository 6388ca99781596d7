import { fingerprintOf } from "../graph/fingerprint";
import type { Fragment } from "../graph/model";

/** The order of what a class or a module defines. Only code that goes through all of it can tell. */
export function orderKey(ownerKey: string): string {
  return `${ownerKey}#order`;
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
