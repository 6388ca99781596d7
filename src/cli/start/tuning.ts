import { areV8FlagsFrozen, setV8Flags } from "../../base/v8-flags";

/** With fewer files than this to index, a larger young generation costs more to touch than it saves. */
const MANY_FILES = 100;
const IS_NODE_20 = process.versions.v8.startsWith("11.3.");

/** Suits V8 to a run of a few seconds. */
export function tuneForShortRun(): void {
  setV8Flags({
    // Inlining the recursive walkers costs a fifth of the CPU time, and gains nothing so soon.
    "--no-turbo-inlining": "--turbo-inlining",
    // A parallel scavenge waits for threads that are busy compiling.
    "--no-parallel-scavenge": "--parallel-scavenge",
    ...(IS_NODE_20 && {
      // Node 20 optimises so eagerly that a warm run pays for code it never gets to use. Later ones lack the flag.
      "--interrupt-budget=170000": "--interrupt-budget=67584",
      // A regular expression is interpreted only once before it is compiled, so polishing its bytecode never pays.
      "--no-regexp-peephole-optimization": "--regexp-peephole-optimization",
      // What is flushed would be missing from the stored bytecode. A threshold, unlike a mode, may change during a collection.
      "--bytecode-old-age=1000": "--bytecode-old-age=5",
    }),
  });
}

let mostFiles = 0;

/** Many files, or enough bytes for a worker. */
export function hasIndexedMany(): boolean {
  return mostFiles >= MANY_FILES || areV8FlagsFrozen();
}

export function tuneForIndexing(files: number): void {
  mostFiles = Math.max(mostFiles, files);
  if (hasIndexedMany()) setV8Flags({ "--semi-space-growth-factor=16": "--semi-space-growth-factor=2" });
  // It would start to mark the whole heap just before a warm run ends. After indexing, it may be marking already.
  else if (IS_NODE_20) setV8Flags({ "--no-incremental-marking": "--incremental-marking" });
}
