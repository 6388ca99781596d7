import type { Fingerprint } from "../graph/fingerprint";
import { CONVENTION, type Fragment } from "../graph/model";

/** The tests of a file that are marked to run alone. */
interface Focus {
  path: string;
  line: number;
  /** Tells which they are. */
  print: Fingerprint;
  /** The nodes that the tests reach which it keeps from running. */
  holdsBack: string[];
}

/** Tests that a focus has kept from running come back when it goes or moves. */
export function declareFocus(out: Fragment, { path, line, print, holdsBack }: Focus): void {
  const key = `${path}#focus`;
  out.declare(key, { kind: "variable", id: `${path}:(only)`, line, print, minor: true });
  for (const from of holdsBack) out.edge(from, key, "is held back by", line, CONVENTION);
}
