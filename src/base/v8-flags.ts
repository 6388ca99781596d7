/** The flags that have been set, each with the one that undoes it. */
const undoing = new Map<string, string>();
let isFrozen = false;

/** All threads share the flags, and V8 may crash if one changes under a worker. So from the first worker on, none does. */
export function freezeV8Flags(): void {
  isFrozen = true;
}

export function areV8FlagsFrozen(): boolean {
  return isFrozen;
}

/** Only for the command: the library leaves its host's flags alone. */
export function setV8Flags(flags: Record<string, string>): void {
  const fresh = Object.keys(flags).filter((flag) => !undoing.has(flag));
  for (const flag of fresh) undoing.set(flag, flags[flag]!);
  apply(fresh);
}

/** Stored bytecode is only accepted under the flags that it was written with. */
export function withDefaultFlags<Result>(work: () => Result): Result {
  apply([...undoing.values()]);
  try {
    return work();
  } finally {
    apply([...undoing.keys()]);
  }
}

function apply(flags: string[]): void {
  if (flags.length > 0 && !isFrozen)
    (require("node:v8") as typeof import("node:v8")).setFlagsFromString(flags.join(" "));
}
