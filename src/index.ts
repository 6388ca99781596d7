import * as v from "valibot";
import { ask } from "./analysis/request";
import { keyPath, schemaFault } from "./base/schema-fault";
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
  /** Taken as wholly changed, with no diff, so `base` plays no part. */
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

const text = v.nullish(v.string("a string"));
const choice = v.nullish(v.boolean("true or false"));
const limit = v.nullish(v.pipe(v.number("a number"), v.minValue(0, "0 or more")));
/** For callers that have no compiler to check them. */
const optionsSchema = v.object(
  {
    cwd: text,
    base: text,
    head: text,
    staged: choice,
    files: v.nullish(v.array(v.string("a string"), "a list of paths")),
    suite: text,
    cache: choice,
    recording: choice,
    maxDepth: limit,
    maxSymbols: limit,
    budgetMs: limit,
  } satisfies Record<keyof SelectOptions, v.GenericSchema>,
  "an object, such as { cwd, base }",
);

/** Which tests must run, and why. Rejects where the command would exit with 2, with the same message. */
export async function select(options: SelectOptions = {}): Promise<Report> {
  const { success, output, issues } = v.safeParse(optionsSchema, options);
  if (!success) {
    const keys = (issues[0].path ?? []).map(({ key }) => key);
    throw new UserError(schemaFault(keys.length > 0 ? `\`${keyPath(keys)}\`` : "the options", issues[0]));
  }
  const given: SelectOptions = Object.fromEntries(Object.entries(output).filter(([, value]) => value !== null));
  if (given.head !== undefined && given.staged)
    throw new UserError("`head` and `staged` cannot be used together. Pass one.");
  return ask(PLUGINS, given, toReport);
}
