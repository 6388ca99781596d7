import { type Fingerprint, fingerprintOf } from "../../graph/fingerprint";
import { MANY, segmentsOf, shapeOf } from "./patterns";
import { pathOf, widened } from "./table";
import { Trie } from "./trie";

interface Ordered {
  pattern: string;
  methods?: string[] | undefined;
}

/**
 * Where the first route that matches wins, a route changes when another moves in front of it. For each of a router's
 * routes, in order, this gives a fingerprint of the earlier ones that may take its requests.
 *
 *     /users/me
 *     /users/{id}
 */
export function shadowPrints(routes: Ordered[]): Fingerprint[] {
  const earlier = new Trie<Ordered>();
  return routes.map((route) => {
    const shape = shapeOf(route.pattern).split("/").filter(Boolean);
    const path = pathOf(shape);
    const sharesMethod = ({ methods }: Ordered): boolean =>
      !methods || !route.methods || methods.some((method) => route.methods!.includes(method));
    const rivals = [...earlier.matching(shape.includes(MANY) ? widened(path) : segmentsOf(path))].filter(sharesMethod);
    earlier.add(shape, route);
    return fingerprintOf(...rivals.map(({ pattern }) => pattern).sort());
  });
}
