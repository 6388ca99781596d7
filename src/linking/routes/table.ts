import { addTo, unique } from "../../base/collections";
import { HOLE } from "../../graph/keys";
import { MANY, mayEqual, ONE, OPTIONAL, segmentsOf } from "./patterns";
import { Trie } from "./trie";

export interface Target {
  key: string;
  entry: string;
  method: string;
  shape: string[];
  name: string;
  gate: string;
  except?: Set<string> | undefined;
}

export interface Match {
  target: Target;
  /** Whether it takes a hole for more than one segment, or supposes a prefix. */
  isLoose: boolean;
  /** A segment that only a hole can supply, where the URL has a likelier reading. The test must hold it in a string. */
  needs?: string | undefined;
}

/** Decides which routes a URL can mean. */
export class RouteTable {
  private readonly trie = new Trie<Target>();
  private readonly byName = new Map<string, Target[]>();
  private readonly vaguelyNamed: Target[] = [];

  constructor(readonly targets: Target[]) {
    for (const target of targets) {
      this.trie.add(target.shape, target);
      if (target.name.includes(HOLE)) this.vaguelyNamed.push(target);
      else if (target.name !== "") addTo(this.byName, target.name, target);
    }
  }

  named(name: string): Target[] {
    const candidates = name.includes(HOLE) ? this.targets : [...(this.byName.get(name) ?? []), ...this.vaguelyNamed];
    return candidates.filter((target) => target.name !== "" && mayEqual(name, target.name));
  }

  /** A name only gives a URL. The routes that match all such URLs may answer in its place, as `/{page}` does for `/about`. */
  rivalsOf(name: string): Target[] {
    const named = new Set(this.named(name));
    // A name that no route spells is a library's, and may be anywhere below the place where that is included.
    const spelt = [...named].filter((target) => !target.name.includes(HOLE));
    const paths = (spelt.length > 0 ? spelt : [...named]).flatMap(({ shape }) =>
      spelt.length === 0 || shape.includes(MANY)
        ? [widened(pathOf(shape))]
        : [shape, shape.filter((part) => part !== OPTIONAL)].map((path) => path.map(sampleOf)),
    );
    return unique(paths.flatMap((path) => [...this.trie.matching(path)])).filter((target) => !named.has(target));
  }

  /** An unknown last segment may be empty or a query string, so `/books/${rest}` may be `/books` too. */
  matching(path: string, mayBeRewritten: boolean): Match[] {
    const written = `/${path.replace(/^\/|\/$/g, "")}`;
    const matches = this.matchingFilled(path, mayBeRewritten).filter(({ target }) => !target.except?.has(written));
    if (!path.endsWith(`/${HOLE}`)) return matches;
    const found = new Set(matches.filter(({ needs }) => needs === undefined).map(({ target }) => target));
    const shorter = path.slice(0, -2);
    const others = this.matching(shorter, false);
    if (mayBeRewritten && !this.fits(path)) others.push(...this.rewritten(segmentsOf(shorter)));
    return [
      ...matches,
      ...others.filter(({ target }) => !found.has(target)).map((each) => ({ ...each, isLoose: true })),
    ];
  }

  /** `/books/${id}` is first of all `/books/{id}`, and `/books/{id}/reviews` for a test that holds `reviews` too. */
  private matchingFilled(path: string, mayBeRewritten: boolean): Match[] {
    const segments = segmentsOf(path);
    const wide = widened(path);
    const all = [...this.trie.matching(wide)];
    let exact: Set<Target> | undefined;
    if (path.startsWith(HOLE)) exact = new Set(this.endingWith(segments[0] === HOLE ? segments.slice(1) : segments));
    else if (path.includes(HOLE)) exact = this.trie.matching(segments);
    const isSettled = [...(exact ?? all)].some((target) => !isCatchAll(target));
    const matches = all.map((target): Match => {
      if (!exact || exact.has(target)) return { target, isLoose: false };
      const needs = target.shape.findLast(
        (part) => isLiteral(part) && !part.includes(HOLE) && !segments.includes(part),
      );
      return { target, isLoose: true, needs: isSettled ? needs : undefined };
    });
    return mayBeRewritten && !isFoundIn(all, segments) ? [...matches, ...this.rewritten(segments)] : matches;
  }

  private fits(path: string): boolean {
    return isFoundIn([...this.trie.matching(widened(path))], segmentsOf(path));
  }

  /** A base URL may add a prefix, and a proxy may strip one or swap it for another. */
  private rewritten(segments: string[]): Match[] {
    const stripped = [1, 2, 3].flatMap((count) =>
      [...this.trie.matching(segments.slice(count))].filter((target) => sharesWord(target, segments)),
    );
    const found = unique([...this.endingWith(segments), ...stripped]);
    const targets = found.length > 0 || segments.length < 2 ? found : this.endingWith(segments.slice(1));
    return targets.map((target) => ({ target, isLoose: true }));
  }

  private endingWith(segments: string[]): Target[] {
    return [...this.trie.matching([MANY, ...segments])].filter((target) => sharesWord(target, segments));
  }
}

function isFoundIn(targets: Target[], segments: string[]): boolean {
  return targets.some((target) => !isCatchAll(target) && target.shape.some((part) => segments.includes(part)));
}

/** Whether a literal of the route is in the URL, at the same distance from the end where that is fixed. */
function sharesWord({ shape }: Target, segments: string[]): boolean {
  if (shape.includes(MANY) || shape.includes(OPTIONAL)) return shape.some((part) => segments.includes(part));
  return shape.some((part, place) => {
    const segment = segments.at(place - shape.length) ?? HOLE;
    return segment !== HOLE && isLiteral(part) && mayEqual(segment, part);
  });
}

/** The segments of a URL in which every hole may hold slashes. */
export function widened(path: string): string[] {
  return segmentsOf(path).flatMap((segment, place) => {
    const parts = segment.split(HOLE);
    if (parts.length === 1) return [segment];
    if (place === 0 && path.startsWith(HOLE)) return parts.at(-1) === "" ? [MANY] : [MANY, HOLE + parts.at(-1)];
    return [parts[0] + HOLE, MANY];
  });
}

/** A shape as a URL that it matches. */
export function pathOf(shape: string[]): string {
  return `/${shape.map((part) => (isLiteral(part) ? part : HOLE)).join("/")}`;
}

/** A parameter's value, which no literal segment is. */
function sampleOf(part: string): string {
  return isLiteral(part) ? part : ONE;
}

function isLiteral(part: string): boolean {
  return part !== ONE && part !== OPTIONAL && part !== MANY;
}

export function isCatchAll(target: Target): boolean {
  return target.shape.at(-1) === MANY || target.shape.at(-1)?.includes(HOLE) === true;
}
