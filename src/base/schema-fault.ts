import type { BaseIssue } from "valibot";

const LONGEST = 40;

/** `rules[0].changed` */
export function keyPath(keys: unknown[]): string {
  return keys
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`))
    .join("")
    .slice(1);
}

/** What is wrong with a value, for a schema whose messages complete "must be". */
export function schemaFault(subject: string, { input, message }: BaseIssue<unknown>): string {
  if (input === undefined) return `${subject} is missing. Add it.`;
  const found = typeof input === "object" || typeof input === "string" ? JSON.stringify(input) : String(input);
  return `${subject} must be ${message}, not ${found.length > LONGEST ? `${found.slice(0, LONGEST)}…` : found}.`;
}
