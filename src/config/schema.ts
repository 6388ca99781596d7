import * as v from "valibot";

const text = v.pipe(v.string("a string"), v.nonEmpty("a string that is not empty"));
const texts = v.array(text, "a list of strings");
const oneOrMore = v.pipe(
  v.union([text, texts], "a string or a list of strings"),
  v.transform((value): string[] => (typeof value === "string" ? [value] : value)),
);
/** `tests\api\*.py` is a path as Windows spells it. Before a bracket, a backslash is a glob's escape. */
const paths = v.pipe(
  oneOrMore,
  v.mapItems((item) => item.replace(/^[^:]*/, (path) => path.replace(/\\(?![[\](){}])/g, "/"))),
);
const WHOLE = "a whole number, 0 or more";
export const limit = v.optional(v.pipe(v.number(WHOLE), v.integer(WHOLE), v.minValue(0, WHOLE)));
const ARGUMENTS = 'a list of arguments, such as ["uv", "run", "pytest"]';
const command = v.pipe(
  v.array(v.string("a string"), ARGUMENTS),
  v.check(([program]) => Boolean(program), ARGUMENTS),
);

export const ruleSchema = v.strictObject(
  { changed: paths, tests: v.optional(paths, []), suites: v.optional(oneOrMore, []) },
  "a table",
);

export const suiteSchema = v.strictObject(
  {
    id: v.optional(text),
    runner: text,
    root: v.optional(v.string("a string"), ""),
    include: v.optional(paths),
    exclude: v.optional(paths),
    ignore: v.optional(paths),
    command: v.optional(command),
    "full-command": v.optional(command),
    env: v.optional(v.record(v.string(), v.string("a string"), "a table of strings")),
  },
  "a table",
);

export const configSchema = v.strictObject(
  {
    base: v.optional(text),
    ignore: v.optional(paths, []),
    always: v.optional(paths, []),
    "ignore-decorators": v.optional(oneOrMore, []),
    "max-depth": limit,
    "max-symbols": limit,
    "budget-ms": limit,
    rules: v.optional(v.array(ruleSchema, "a list of tables, written [[rules]]"), []),
    suites: v.optional(v.array(suiteSchema, "a list of tables, written [[suites]]"), []),
  },
  "a table",
);

export type Config = v.InferOutput<typeof configSchema>;
export type SuiteConfig = v.InferOutput<typeof suiteSchema>;
