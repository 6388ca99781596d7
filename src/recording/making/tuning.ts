import { setV8Flags } from "../../base/v8-flags";

/** In a repository with fewer files than this, our share of a recorded run ends before V8's optimiser has paid off. */
const MANY_FILES = 200;

/** Turns the optimiser off for a small repository, where it takes a third of our CPU time. */
export function tuneForRecording(files: number): void {
  if (files < MANY_FILES) setV8Flags({ "--no-opt": "--opt" });
}
