import { parseKeepingText } from "./memo";
import type { Extraction } from "./plugins";

/** What the core knows about a source file. */
export type SourceTraits = Omit<Extraction<unknown>, "facts">;

/**
 * An extraction as two lines of JSON: the traits, and the facts. Finding the suites takes the traits of every file, so
 * the facts stay text until they are needed, which the collector does not have to trace. Linking also gets the same
 * values whether they come from this thread, a worker or the cache.
 */
export type ExtractionText = string;

export function textOfExtraction({ facts, tags, script, problem }: Extraction<unknown>): ExtractionText {
  return `${JSON.stringify({ tags, script, problem })}\n${JSON.stringify(facts)}`;
}

export function traitsIn(text: ExtractionText): SourceTraits {
  return JSON.parse(text.slice(0, text.indexOf("\n")));
}

export function factsIn(text: ExtractionText): object {
  return parseKeepingText(text.slice(text.indexOf("\n") + 1));
}
