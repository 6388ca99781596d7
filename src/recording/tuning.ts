/** In a repository with fewer files than this, our share of a recorded run ends before V8's optimiser has paid off. */
const MANY_FILES = 200;

let isTuned = false;

/** Turns the optimiser off for a small repository, where it takes a third of our CPU time. Only for the command. */
export function tuneForRecording(files: number): void {
  if (isTuned || files >= MANY_FILES) return;
  isTuned = true;
  const { setFlagsFromString } = require("node:v8") as typeof import("node:v8");
  setFlagsFromString("--no-opt");
  // Stored bytecode is only accepted under the flags that it was written with.
  process.prependOnceListener("exit", () => setFlagsFromString("--opt"));
}
