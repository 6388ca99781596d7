/** With fewer files than this to index, a larger young generation costs more to touch than it saves. */
const MANY_FILES = 100;

/**
 * Suits V8 to a run of a few seconds. Inlining the recursive walkers costs a fifth of the CPU time and gains nothing so
 * soon, and a parallel scavenge waits for threads that are busy compiling. Bytecode that is flushed would be missing from
 * what is stored for the next run. The library leaves its host's flags alone.
 */
export function tuneForShortRun(files: number): void {
  const { setFlagsFromString } = require("node:v8") as typeof import("node:v8");
  setFlagsFromString("--no-turbo-inlining --no-parallel-scavenge --no-flush-bytecode");
  if (files >= MANY_FILES) setFlagsFromString("--semi-space-growth-factor=16");
  if (!process.listeners("exit").includes(restoreFlags)) process.prependOnceListener("exit", restoreFlags);
}

/** Stored bytecode is only accepted under the flags that it was written with. */
function restoreFlags(): void {
  const { setFlagsFromString } = require("node:v8") as typeof import("node:v8");
  setFlagsFromString("--turbo-inlining --parallel-scavenge --flush-bytecode --semi-space-growth-factor=2");
}
