import stripJsonComments from "strip-json-comments";
import { isObject, type JsonObject, objectIn } from "../../../base/objects";

/** An object from JSON that may have comments and trailing commas, or nothing if the text is anything else. */
export function parseObject(text: string | undefined): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(stripJsonComments(text ?? "", { trailingCommas: true }));
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The strings of a field that holds one or a list. */
export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** The entries of a field that maps names to strings. */
export function stringEntriesIn(value: unknown): [string, string][] {
  return Object.entries(objectIn(value)).filter((entry): entry is [string, string] => typeof entry[1] === "string");
}
