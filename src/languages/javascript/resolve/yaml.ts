/** The values that aliases may add. Thirty lines of aliases of aliases would otherwise fill the memory. */
const MOST_REPEATS = 100_000;

/** The documents of a YAML file. Throws if it is broken, or grows without end. */
export function parseYaml(text: string, scalars: "typed" | "text" = "typed"): unknown[] {
  // Few runs read YAML, and the library takes a millisecond to start.
  const { loadAll, FAILSAFE_SCHEMA } = require("js-yaml") as typeof import("js-yaml");
  const documents = loadAll(text, null, scalars === "text" ? { schema: FAILSAFE_SCHEMA } : undefined);
  let room = text.length + MOST_REPEATS;
  const spend = (value: unknown): void => {
    if (--room < 0) throw new RangeError("the aliases repeat too much");
    if (typeof value === "object" && value !== null) Object.values(value).forEach(spend);
  };
  spend(documents);
  return documents;
}
