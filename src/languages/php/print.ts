import { type Fingerprint, Hasher } from "../../graph/fingerprint";
import type { Code, MemberFacts } from "./code";

const NOTHING: ReadonlySet<Code> = new Set();

/**
 * The fingerprint of code, less the parts that other symbols have `taken`. A taken statement of a body, or entry of an
 * array, leaves no trace, so that adding a route or a test changes nothing else. Under a condition it leaves its place.
 */
export function printOf(codes: Code[], taken: ReadonlySet<Code> = NOTHING): Fingerprint {
  const hasher = new Hasher();
  const add = (code: Code, isBody: boolean): void => {
    hasher.text(code.kind).text(code.name ?? "");
    if (code.label || code.flags || code.space) hasher.text(`${code.label} ${code.flags} ${code.space}`);
    addChild(code.on, code.kind === "closure");
    addChild(code.key, false);
    const dropsTaken = isBody || code.kind === "array";
    for (const part of code.parts ?? []) if (!dropsTaken || !taken.has(part)) addChild(part, false);
    hasher.integer(-1);
  };
  const addChild = (code: Code | undefined, isBody: boolean): void => {
    if (code && !taken.has(code)) add(code, isBody);
    else hasher.integer(code ? -2 : -3);
  };
  for (const code of codes) {
    if (code.kind !== "block" || code.parts?.some((part) => !taken.has(part))) add(code, code.kind === "block");
  }
  return hasher.finish();
}

/** Everything about a member but its body or its value. */
export function headerOf({ modifiers, tags, attributes, code }: MemberFacts): Fingerprint {
  const words: Code = { kind: "other", line: 0, name: [...modifiers, ...tags].join("\n") };
  return printOf([words, ...attributes, { ...code, on: undefined }]);
}
