import { groupBy, overlaps } from "../base/collections";
import type { Graph } from "../graph/graph";

export interface Named {
  file: string;
  name: string[];
}

export interface Match<Item> {
  /** What the runner reported under the test's name, under a group that holds it, or inside it. */
  own: Item[];
  /** What it reported in the same file under names that no test has. Any test there may have generated these. */
  strays: Item[];
}

/** Pairs the tests that the graph declares with what a runner reported. */
export function matchTests<Item extends Named>(graph: Graph, tests: number[], items: Item[]): Map<number, Match<Item>> {
  const itemsByFile = groupBy(items, ({ file }) => file);
  const matches = new Map<number, Match<Item>>();
  const symbols = tests.map((test) => graph.symbol(test)!);
  for (const [file, declared] of groupBy(symbols, (test) => test.file)) {
    const strays: Item[] = [];
    for (const { node } of declared) matches.set(node, { own: [], strays });
    const byFirstName = groupBy(declared, ({ name }) => name?.[0]);
    for (const item of itemsByFile.get(file) ?? []) {
      const near =
        item.name.length === 0 ? declared : [item.name[0], undefined].flatMap((first) => byFirstName.get(first) ?? []);
      const owners = near.filter((test) => overlaps(test.name ?? [], item.name));
      if (owners.length === 0) strays.push(item);
      for (const { node } of owners) matches.get(node)!.own.push(item);
    }
  }
  return matches;
}

export function allOf<Item>({ own, strays }: Match<Item>): Item[] {
  return strays.length === 0 ? own : [...own, ...strays];
}
