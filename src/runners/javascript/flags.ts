/** A flag of a command line. */
export interface Flag {
  name: string;
  value: string | undefined;
  /** As it was written. */
  words: string[];
}

/**
 * Tells flags from targets without knowing every flag of every version of a runner: the word after a flag is its value if
 * the flag is known to take a path, or the word names no path.
 */
export function splitFlags(
  words: string[],
  takesPath: RegExp,
  namesPath: (word: string) => boolean,
): { flags: Flag[]; targets: string[] } {
  const flags: Flag[] = [];
  const targets: string[] = [];
  let open: Flag | undefined;
  for (const word of words) {
    if (word === "--") open = undefined;
    else if (word.startsWith("-")) {
      const [name = "", ...value] = word.split("=");
      flags.push({ name, value: value.length > 0 ? value.join("=") : undefined, words: [word] });
      open = value.length > 0 ? undefined : flags.at(-1);
    } else if (open && (takesPath.test(open.name) || !namesPath(word))) {
      open.value = word;
      open.words.push(word);
      open = undefined;
    } else {
      targets.push(word);
      open = undefined;
    }
  }
  return { flags, targets };
}

export function valuesOf(flags: Flag[], ...names: string[]): string[] {
  return flags.flatMap(({ name, value }) => (names.includes(name) && value !== undefined ? [value] : []));
}

export function hasFlag(flags: Flag[], ...names: string[]): boolean {
  return flags.some(({ name, value }) => names.includes(name) && value !== "false");
}
