import { uniqueBy } from "../base/collections";
import { type Recording, testKey } from "./model";
import type { Touch } from "./recorder";

/** The part of a recording that is about tests, and not about the repository. */
export type Evidence = Pick<Recording, "touches" | "results" | "traces" | "shared">;

/** Gives each touch its index. */
export class TouchTable {
  private readonly indexes = new Map<Touch, number>();

  get touches(): Touch[] {
    return [...this.indexes.keys()];
  }

  indexOf(touch: Touch): number {
    if (!this.indexes.has(touch)) this.indexes.set(touch, this.indexes.size);
    return this.indexes.get(touch)!;
  }
}

/** Keeps the latest word on each test. All parts must have been reviewed against the same repository. */
export function mergeEvidence(parts: Evidence[]): Evidence {
  if (parts.length === 1) return parts[0]!;
  const table = new TouchTable();
  const shared = new Map<Touch, Set<number>>();
  const traces = parts.flatMap((part) => {
    const indexes = part.touches.map((touch) => table.indexOf(touch));
    const renumber = (touched: number[]): number[] => touched.map((index) => indexes[index]!);
    for (const [anchor, touched] of part.shared) {
      shared.set(anchor, new Set([...(shared.get(anchor) ?? []), ...renumber(touched)]));
    }
    return part.traces.map((trace) => ({
      ...trace,
      touched: renumber(trace.touched),
      borrowed: trace.borrowed && renumber(trace.borrowed),
    }));
  });
  return {
    touches: table.touches,
    results: latest(parts.flatMap(({ results }) => results)),
    // One shard may have withdrawn a trace that another, on another branch, could keep.
    traces: latest(traces.sort((one, other) => Number(one.vouches) - Number(other.vouches))),
    shared: [...shared].map(([anchor, touched]) => [anchor, [...touched]]),
  };
}

export function latest<Item extends { file: string; name: string[]; at: number }>(items: Item[]): Item[] {
  return uniqueBy(
    items.toSorted((one, other) => one.at - other.at),
    (item) => testKey(item),
  );
}
