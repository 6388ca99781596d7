import type { Recording } from "./model";

/** Says whether a value from JSON has some shape. By hand, since a schema library would take longer than selecting. */
type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === "string";
/** One that git could list. */
const path: Check = (value) => typeof value === "string" && !/\0|(^|\/)\.{0,2}(\/|$)/.test(value);
const number: Check = Number.isFinite;
/** Milliseconds that a `Date` can hold. */
const time: Check = (value) => number(value) && (value as number) >= 0 && (value as number) <= 8.64e15;

function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every((item) => check(item));
}

/** An object, or with a list of checks, a tuple. */
function having(checks: Record<string, Check> | Check[]): Check {
  const [keys, tests] = [Object.keys(checks), Object.values(checks)];
  return (value) =>
    typeof value === "object" &&
    value !== null &&
    Array.isArray(value) === Array.isArray(checks) &&
    tests.every((check, index) => check((value as Record<string, unknown>)[keys[index]!]));
}

/** Gaps whose running sums are all indexes into a list of this length. */
function gapsWithin(length: number): Check {
  return (value) => {
    if (!Array.isArray(value)) return false;
    let sum = 0;
    for (let index = 0; index < value.length; index++) {
      if (!Number.isInteger(value[index]) || value[index] < 0) return false;
      sum += value[index];
    }
    return value.length === 0 || sum < length;
  };
}

const outline = having({
  skeleton: number,
  functions: listOf(
    having({ id: text, line: number, endLine: number, bodyLine: optional(number), body: number, head: number }),
  ),
});
const test = { file: path, name: listOf(text), at: time };

/** Throws unless what was read from a file is a recording, with its lists still as gaps. */
export function checkShape(stored: Record<string, unknown>): Recording {
  const gaps = gapsWithin(Array.isArray(stored.touches) ? stored.touches.length : 0);
  const checks: Record<keyof Recording, Check> = {
    suite: text,
    environment: (value) => value === null || text(value),
    settings: number,
    files: listOf(having([path, having({ entry: text, essence: optional(number), outline: optional(outline) })])),
    signatures: listOf(having([text, number, number, number])),
    touches: listOf(text),
    results: listOf(
      having({
        ...test,
        outcome: (value) => value === "passed" || value === "skipped" || value === "failed",
        ms: (value) => value === null || number(value),
      }),
    ),
    traces: listOf(
      having({ ...test, vouches: (value) => typeof value === "boolean", touched: gaps, borrowed: optional(gaps) }),
    ),
    shared: listOf(having([text, gaps])),
  };
  const keys = Object.keys(checks) as (keyof Recording)[];
  const flawed = keys.find((key) => !checks[key](stored[key]));
  if (flawed) throw new Error(`"${flawed}" is malformed`);
  return Object.fromEntries(keys.map((key) => [key, stored[key]])) as unknown as Recording;
}
