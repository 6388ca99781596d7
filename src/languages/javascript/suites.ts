/** What a suite's runner decides about how its code is resolved and compiled. */

import { matchesGlob } from "../../base/globs";
import type { Suite } from "../../graph/plugins";
import type { Alias } from "./resolve/aliases";

export interface CompilerSettings {
  aliases: Alias[];
  /** Whether a type error in a file that a test loads fails the test, as under ts-jest. */
  checksTypes: boolean;
  /** Globs of the test files that the compiler checks, such as Vitest's `*.test-d.ts`. */
  typecheck: string[];
}

const JAVASCRIPT_RUNNERS = ["vitest", "jest", "node-test", "mocha", "playwright", "bun", "deno"];

export function runsJavaScript(suite: Suite): suite is Suite<CompilerSettings> {
  return JAVASCRIPT_RUNNERS.includes(suite.runner);
}

/** Whether a change to types alone can fail a test file of this suite. */
export function checksTypesOf(suite: Suite, path: string): boolean {
  if (!runsJavaScript(suite)) return false;
  return suite.settings.checksTypes || suite.settings.typecheck.some((glob) => matchesGlob(path, glob));
}
