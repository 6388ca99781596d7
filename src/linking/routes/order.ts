import { type Fingerprint, fingerprintOf } from "../../graph/fingerprint";
import { MANY, segmentsOf, shapeOf } from "./patterns";
import { pathOf, widened } from "./table";
import { Trie } from "./trie";

interface Ordered {
  pattern: string;
  methods?: string[] | undefined;
}

/**
 * Where the first route that matches wins, a route changes when another moves in front of it. Given each of a router's
 * routes in order, the result gives a fingerprint of the earlier ones that may take its requests.
 *
 *     /users/me
 *     /users/{id}
 */
export function shadowPrinter(): (route: Ordered) => Fingerprint {
  const earlier = new Trie<Ordered & { isWide: boolean }>();
  return (route) => {
    const shape = shapeOf(route.pattern).split("/").filter(Boolean);
    const path = pathOf(shape);
    const isWide = shape.includes(MANY);
    const sharesMethod = ({ methods }: Ordered): boolean =>
      !methods || !route.methods || methods.some((method) => route.methods!.includes(method));
    // If a catch-all and a narrower route swap places, it is enough that the narrower one changes.
    const rivals = [...earlier.matching(isWide ? widened(path) : segmentsOf(path))].filter(
      (each) => sharesMethod(each) && (each.isWide || !isWide),
    );
    earlier.add(shape, { ...route, isWide });
    return fingerprintOf(...rivals.map(({ pattern }) => pattern).sort());
  };
}
