import * as v from "valibot";

const DEFAULT_LIMIT = 20;

function described<Schema extends v.GenericSchema>(
  schema: Schema,
  text: string,
): v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>> {
  return v.pipe(schema, v.description(text));
}

const text = v.string();
const texts = v.array(text);
const number = v.number();
const verdict = v.picklist(["selected", "run_all"]);
const place = { symbol: text, file: text, line: number };

const limit = v.optional(
  described(v.pipe(number, v.integer(), v.minValue(1)), "The most items to give of each list"),
  DEFAULT_LIMIT,
);
const comparison = {
  base: v.optional(
    described(text, "A git ref to compare with; HEAD for uncommitted work only. Default: the main branch"),
  ),
  head: v.optional(described(text, "A commit to take in place of the working tree")),
  staged: v.optional(described(v.boolean(), "Take the index in place of the working tree")),
};
const selecting = {
  ...comparison,
  files: v.optional(described(texts, "Take these files as changed, with no diff: what would an edit there affect?")),
  suite: v.optional(described(text, "Answer for the suite with this id")),
};

export const INPUTS = {
  select: v.strictObject({ ...selecting, limit }),
  why: v.strictObject({ test: described(text, "A test file, FILE::NAME, or a test's name"), ...selecting, limit }),
  impact: v.strictObject({
    target: described(text, "A file, or a symbol such as shop.cart:Cart.total or Cart.total"),
    imports: v.optional(described(v.boolean(), "List importers in place of callers")),
    limit,
  }),
  journeys: v.strictObject({ ...comparison, limit }),
};

const omitted = v.optional(described(v.record(text, number), "How many items were left off each list that was cut"));
const reasons = v.array(v.looseObject({ code: text, message: text }));
const testId = { suite: text, file: text, name: described(v.nullable(texts), "null for the whole file") };
const selection = {
  summary: text,
  verdict,
  reasons: described(reasons, "Why a suite must run whole"),
  suites: v.array(v.looseObject({ id: text, verdict, selected: number, total: number })),
  tests: v.array(v.looseObject({ ...testId, origin: text, via: texts, confidence: number })),
  entry_points: v.array(v.looseObject({ kind: text, name: text, symbol: text, tested: v.boolean() })),
  untested: described(texts, "Changed symbols that no test reaches"),
  blind_spots: v.array(v.looseObject({ kind: text, ...place })),
  warnings: texts,
};
const users = v.optional(v.array(v.looseObject(place)));

export const OUTPUTS = {
  select: v.looseObject({
    command: described(text, "The shell command that runs the selection"),
    ...selection,
    omitted,
  }),
  why: v.looseObject({
    tests: v.array(
      v.looseObject({
        ...testId,
        selected: v.boolean(),
        because: text,
        chain: described(v.array(v.looseObject(place)), "From the test to the change"),
      }),
    ),
    omitted,
  }),
  impact: v.looseObject({
    targets: texts,
    callers: users,
    importers: users,
    selection: v.looseObject(selection),
    omitted,
  }),
  journeys: v.looseObject({
    status: v.picklist(["OK", "BLOCKED"]),
    warnings: texts,
    blocking: v.optional(described(texts, "What to correct in the registry before there is an answer")),
    journeys: v.optional(
      v.array(v.looseObject({ id: text, name: text, confidence: number, verify_manually: v.boolean() })),
    ),
    omitted,
  }),
};
