import type { Model, Step, Test } from "./model";

/** A box of the diagram. A `lane` carries chains through a column in which they have no symbol. */
export interface Box {
  key: string;
  role: "change" | "symbol" | "entry" | "test" | "more" | "lane";
  label: string;
  place: string;
  tests: Test[];
  /** The boxes to its left, with how many tests come from each. */
  sources: Map<Box, number>;
  /** Whether hops before it were left out for want of columns. */
  skips: boolean;
  isLit: boolean;
  /** Whether no test reaches it. A box without tests may still be reached by some, on other chains than their surest. */
  isUntested: boolean;
  y: number;
}

type Stop = Pick<Box, "key" | "role" | "label" | "place" | "skips">;

export interface Layout {
  columns: Box[][];
  height: number;
}

const MOST_BOXES = 9;
const GAP = 6;

export function heightOf({ role }: Box): number {
  return role === "lane" ? 4 : 36;
}

/** Changes on the left, tests on the right, and up to `between` columns of symbols. The picked chain is always shown. */
export function layOut({ tests, untested }: Model, picked: Test | undefined, between: number): Layout {
  const longest = Math.max(
    tests.reduce((most, { chain }) => Math.max(most, chain.length - 2), 0),
    untested.reduce((most, chain) => Math.max(most, chain.length - 1), 0),
  );
  const inner = Math.min(between, longest);
  const ways = [
    ...tests.map((test) => ({ test, stops: [...stopsOf(test.chain, inner, true), lastStop(test, tests.length)] })),
    ...untested.map((chain) => ({ test: undefined, stops: stopsOf(chain, inner, false) })),
  ];
  const lit = ways.find(({ test }) => test && test === picked)?.stops ?? [];
  const reached: (Box | undefined)[] = [];
  const columns = Array.from({ length: inner + 2 }, (_, column) => {
    const shown = heaviest(
      ways.flatMap(({ stops }) => stops[column] ?? []),
      lit[column],
    );
    const boxes = new Map<string, Box>();
    ways.forEach(({ test, stops }, way) => {
      const source = reached[way];
      const own = stops[column];
      if (!own) return;
      // Lanes are bundled by where they come from.
      const stop = own.role === "lane" ? { ...own, key: `lane ${source!.key}` } : shown.stopFor(own);
      const box: Box = boxes.get(stop.key) ?? {
        ...stop,
        tests: [],
        sources: new Map(),
        isLit: false,
        isUntested: false,
        y: 0,
      };
      boxes.set(stop.key, box);
      if (test) box.tests.push(test);
      if (source) box.sources.set(source, (box.sources.get(source) ?? 0) + (test ? 1 : 0));
      box.isLit ||= stops === lit;
      box.isUntested ||= !test && own === stops.at(-1) && box.role !== "more";
      reached[way] = box;
    });
    return [...boxes.values()];
  });
  return { columns, height: arrange(columns) };
}

/** From the change on. A chain too long for the columns keeps its start, and its entry point or else its last symbol. */
function stopsOf(chain: Step[], inner: number, startsAtTest: boolean): Stop[] {
  const [change, ...rest] = chain.toReversed();
  const symbols = startsAtTest ? rest.slice(0, -1) : rest;
  const tail = symbols.slice(Math.max(0, inner - 1));
  const last = tail.findLast(({ kind }) => kind === "entry") ?? tail.at(-1);
  const kept = symbols.length > inner ? [...symbols.slice(0, inner - 1), last!] : symbols;
  const stops = [change!, ...kept].map(({ label, name, kind, file }, index): Stop => {
    const role = index === 0 ? "change" : kind === "entry" ? "entry" : "symbol";
    return { key: `${role} ${label}`, role, label: name, place: file, skips: index === inner && tail.length > 1 };
  });
  const lane: Stop = { key: "", role: "lane", label: "", place: "", skips: false };
  while (startsAtTest && stops.length <= inner) stops.push(lane);
  return stops;
}

/** A few tests get a box each, and more than that one a file. */
function lastStop({ file, name }: Test, total: number): Stop {
  const cut = file.lastIndexOf("/");
  return total <= MOST_BOXES && name !== ""
    ? { key: `${file}\n${name}`, role: "test", label: name, place: file, skips: false }
    : { key: file, role: "test", label: file.slice(cut + 1), place: file.slice(0, Math.max(0, cut)), skips: false };
}

/** Keeps the stops of a column that most chains pass, and gathers the others in one. */
function heaviest(stops: Stop[], lit: Stop | undefined): { stopFor(stop: Stop): Stop } {
  const weights = new Map<string, number>();
  for (const { key, role } of stops) if (role !== "lane") weights.set(key, (weights.get(key) ?? 0) + 1);
  if (weights.size <= MOST_BOXES) return { stopFor: (stop) => stop };
  const ranked = [...weights].sort((one, other) => other[1] - one[1]).map(([key]) => key);
  const kept = ranked.slice(0, MOST_BOXES - 1);
  if (lit && lit.role !== "lane" && !kept.includes(lit.key)) kept[kept.length - 1] = lit.key;
  const label = `${(weights.size - kept.length).toLocaleString("en")} more`;
  const more: Stop = { key: "more", role: "more", label, place: "", skips: false };
  return { stopFor: (stop) => (kept.includes(stop.key) ? stop : more) };
}

/** Orders each column by where its chains come from, which keeps crossings few, and centres it. Returns the height. */
function arrange(columns: Box[][]): number {
  const sizeOf = (boxes: Box[]): number => boxes.reduce((sum, box) => sum + heightOf(box) + GAP, -GAP);
  const height = Math.max(0, ...columns.map(sizeOf));
  const pull = ({ role, sources, tests }: Box): number => {
    if (role === "more") return Number.MAX_VALUE;
    if (sources.size === 0) return -tests.length;
    return [...sources.keys()].reduce((sum, { y }) => sum + y, 0) / sources.size;
  };
  for (const boxes of columns) {
    boxes.sort((one, other) => pull(one) - pull(other) || other.tests.length - one.tests.length);
    let top = (height - sizeOf(boxes)) / 2;
    for (const box of boxes) {
      box.y = top + heightOf(box) / 2;
      top += heightOf(box) + GAP;
    }
  }
  return height;
}
