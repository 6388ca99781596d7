import { type Analysis, storeFolder } from "../analysis/analyse";
import { derived, sumOf } from "../base/collections";
import { matchTests } from "./matching";
import { latest } from "./merge";
import type { DatedResult } from "./model";
import type { Subject } from "./state";
import { readShelf, recordingsFolder, type Shelf } from "./store";

const shelves = derived((_: Analysis) => new Map<string, Shelf>());

/** A suite's recordings, read once for an analysis. */
export function shelfOf({ analysis, suite }: Subject): Shelf {
  const known = shelves(analysis);
  if (!known.has(suite.id))
    known.set(suite.id, readShelf(recordingsFolder(storeFolder(analysis.repository)), suite.id));
  return known.get(suite.id)!;
}

/** The interpreter, on this system. */
export function environmentOf({ analysis, suite, recorder }: Subject): string | null {
  const interpreter = recorder.environment(suite, analysis.repository.root);
  return interpreter === undefined ? null : `${interpreter} on ${process.platform}`;
}

/** For each of the tests, its latest results in any environment. */
export function resultsOf(subject: Subject, tests: number[]): Map<number, DatedResult[]> {
  const results = latest(shelfOf(subject).recordings.flatMap(({ recording }) => recording.results));
  if (results.length === 0) return new Map();
  return new Map([...matchTests(subject.analysis.graph, tests, results)].map(([test, { own }]) => [test, own]));
}

/** A result that stands for several tests is shared out among them. */
export function durationsOf(results: Map<number, DatedResult[]>): Map<number, number> {
  const sharers = new Map<DatedResult, number>();
  for (const own of results.values()) for (const result of own) sharers.set(result, (sharers.get(result) ?? 0) + 1);
  const total = (own: DatedResult[]): number => sumOf(own, (result) => result.ms / sharers.get(result)!);
  return new Map([...results].filter(([, own]) => own.length > 0).map(([test, own]) => [test, total(own)]));
}
