export type Variables = Record<string, string>;

/** No script can hold a NUL, so a pair of them marks a variable that only the environment of a run can give. */
const REFERENCE = /\0(\w*)([^\0]*)\0/g;

/** Stands in a word for `$NAME`, or for `${NAME:-default}`. */
export function referenceTo(variable: string): string {
  return variable === "PWD" ? "." : `\0${variable}\0`;
}

/** Fills in the variables that are given, and leaves the other references. */
export function withKnown(text: string, known: Variables): string {
  return text.replace(REFERENCE, (reference, name: string) => (Object.hasOwn(known, name) ? known[name]! : reference));
}

/** Fills in every variable. One that is not set has its default, or is empty. */
export function expanded(text: string, env: Partial<Variables> = {}): string {
  return text.replace(REFERENCE, (_, name: string, rest: string) => env[name] || (/^:?[-=](.*)/.exec(rest)?.[1] ?? ""));
}

export function allExpanded(variables: Variables, env: Partial<Variables> = {}): Variables {
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, expanded(value, env)]));
}
