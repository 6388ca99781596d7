import { matchesGlob } from "../../base/globs";
import type { Suite } from "../../graph/plugins";

/** What every JavaScript runner reads from its configs. Globs are relative to the repository's root. */
export interface JavaScriptSettings {
  /** Whether a type error in a file that a test loads fails the test, as under ts-jest. */
  checksTypes: boolean;
  /** The test files that the compiler checks, such as Vitest's `*.test-d.ts`. */
  typecheck: string[];
}

export const JAVASCRIPT_RUNNERS = ["vitest", "jest", "node-test", "mocha", "playwright", "bun", "deno"];

export function isJavaScriptSuite(suite: Suite): suite is Suite<JavaScriptSettings> {
  return JAVASCRIPT_RUNNERS.includes(suite.runner);
}

/** Whether a change to types alone can fail a test file of this suite. */
export function checksTypesOf(suite: Suite, path: string): boolean {
  if (!isJavaScriptSuite(suite)) return false;
  return suite.settings.checksTypes || suite.settings.typecheck.some((glob) => matchesGlob(path, glob));
}
