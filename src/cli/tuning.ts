/** Fewer files than this are indexed before the optimiser has done much. */
const MANY_FILES = 100;

/**
 * Turns V8's inlining off while many files are indexed. Inlining the recursive walkers costs a fifth of a cold run's
 * CPU time, which the workers need, and gains nothing in so short a run. The library leaves its host's flags alone.
 */
export function tuneForIndexing(done: number, total: number): void {
  if (total < MANY_FILES || (done !== 0 && done !== total - 1)) return;
  const { setFlagsFromString } = require("node:v8") as typeof import("node:v8");
  // It is turned on again because stored bytecode is only accepted under the flags that it was written with.
  setFlagsFromString(done === 0 ? "--no-turbo-inlining" : "--turbo-inlining");
  setFlagsFromString(`--semi-space-growth-factor=${done === 0 ? 16 : 2}`);
}
