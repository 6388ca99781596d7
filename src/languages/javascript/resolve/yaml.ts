import { loadAll, type Schema } from "js-yaml";

/** The values that aliases may add. Thirty lines of aliases of aliases would otherwise fill the memory. */
const MOST_REPEATS = 100_000;

/** The documents of a YAML file. Throws if it is broken, or grows without end. */
export function parseYaml(text: string, schema?: Schema): unknown[] {
  const documents = loadAll(text, null, schema && { schema });
  let room = text.length + MOST_REPEATS;
  const spend = (value: unknown): void => {
    if (--room < 0) throw new RangeError("the aliases repeat too much");
    if (typeof value === "object" && value !== null) Object.values(value).forEach(spend);
  };
  spend(documents);
  return documents;
}
