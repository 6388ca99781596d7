import { ask } from "./analysis/request";
import { UserError } from "./base/user-error";
import { PLUGINS } from "./plugins";
import { toReport } from "./report/report";
import type { Report } from "./report/types";

export type { Report };

/** The flags of `whichtests select`. */
export interface SelectOptions {
  /** Any folder of the repository; the current one unless given. */
  cwd?: string;
  base?: string;
  head?: string;
  staged?: boolean;
  files?: string[];
  suite?: string;
  /** `false` neither reads nor writes the cache. */
  cache?: boolean;
  /** `false` selects from the code alone, as if nothing had been recorded. */
  recording?: boolean;
  maxDepth?: number;
  maxSymbols?: number;
  budgetMs?: number;
}

/** Which tests must run, and why. Rejects where the command would exit with 2, with the same message. */
export async function select(options: SelectOptions = {}): Promise<Report> {
  const { cwd, base, head, staged, files, suite, cache, recording, maxDepth, maxSymbols, budgetMs } = options;
  if (head !== undefined && staged) throw new UserError("`head` and `staged` cannot be used together. Pass one.");
  return ask(
    PLUGINS,
    { cwd, base, head, staged, files, suite, cache, recording, maxDepth, maxSymbols, budgetMs },
    toReport,
  );
}
