import { HOLE } from "../../graph/keys";
import { MANY, mayEqual, ONE, OPTIONAL } from "./patterns";

/** Items by shape, one level for each segment. */
export class Trie<Item> {
  private readonly children = new Map<string, Trie<Item>>();
  /** The children whose segments are known only by their ends. */
  private readonly endings: string[] = [];
  private readonly items: Item[] = [];
  /** The last search that came here, and the places in its path at which it did, as bits. */
  private search: object | undefined;
  private places = 0;

  constructor(private readonly repeats = false) {}

  add(shape: string[], item: Item): void {
    const [first, ...rest] = shape;
    if (first === undefined) {
      this.items.push(item);
      return;
    }
    if (first === OPTIONAL) this.add(rest, item);
    const segment = first === OPTIONAL ? ONE : first;
    if (!this.children.has(segment)) {
      this.children.set(segment, new Trie(segment === MANY));
      if (segment.includes(HOLE)) this.endings.push(segment);
    }
    this.children.get(segment)!.add(rest, item);
  }

  /** The items that a path can match. Its segments are literals, which may have holes, or `MANY`. */
  matching(path: string[]): Set<Item> {
    const found = new Set<Item>();
    this.visit(path.length > LONGEST ? [...path.slice(0, LONGEST - 1), MANY] : path, 0, found);
    return found;
  }

  private visit(path: string[], place: number, found: Set<Item>): void {
    if (this.search !== found) [this.search, this.places] = [found, 0];
    if (this.places & (1 << place)) return;
    this.places |= 1 << place;
    const { children } = this;
    const segment = path[place];
    children.get(MANY)?.visit(path, place, found);
    if (segment === undefined) {
      for (const item of this.items) found.add(item);
      return;
    }
    if (this.repeats || segment === MANY) this.visit(path, place + 1, found);
    if (segment === MANY) for (const child of children.values()) child.visit(path, place, found);
    else if (segment.includes(HOLE)) {
      for (const [text, child] of children) {
        if (text === ONE || segment === HOLE || mayEqual(segment, text)) child.visit(path, place + 1, found);
      }
    } else {
      children.get(segment)?.visit(path, place + 1, found);
      children.get(ONE)?.visit(path, place + 1, found);
      for (const text of this.endings) if (mayEqual(segment, text)) children.get(text)!.visit(path, place + 1, found);
    }
  }
}

const LONGEST = 30;
