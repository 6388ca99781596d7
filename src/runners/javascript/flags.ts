/** A flag of a command line. */
export interface Flag {
  name: string;
  values: string[];
  /** As it was written. */
  words: string[];
}

export interface FlagSyntax {
  /** The flags whose value may look like a path, as `node` in `--environment node` does beside such a folder. */
  takingValue: RegExp;
  /** Those that take every word up to the next flag. */
  takingList?: RegExp;
}

/**
 * Tells flags from targets without knowing every flag of every version of a runner: the word after a flag is its value if
 * the flag is known to take one, or the word names no path.
 */
export function splitFlags(
  words: string[],
  { takingValue, takingList }: FlagSyntax,
  namesPath: (word: string) => boolean,
): { flags: Flag[]; targets: string[] } {
  const flags: Flag[] = [];
  const targets: string[] = [];
  const takes = ({ name, values }: Flag, word: string): boolean =>
    takingList?.test(name) || (values.length === 0 && (takingValue.test(name) || !namesPath(word)));
  let open: Flag | undefined;
  for (const word of words) {
    if (word === "--") open = undefined;
    else if (word.startsWith("-")) {
      const [name = "", ...value] = word.split("=");
      open = { name, values: value.length > 0 ? [value.join("=")] : [], words: [word] };
      flags.push(open);
    } else if (open && takes(open, word)) {
      open.values.push(word);
      open.words.push(word);
    } else {
      targets.push(word);
      open = undefined;
    }
  }
  return { flags, targets };
}

export function valuesOf(flags: Flag[], ...names: string[]): string[] {
  return flags.flatMap(({ name, values }) => (names.includes(name) ? values : []));
}

export function hasFlag(flags: Flag[], ...names: string[]): boolean {
  return flags.some(({ name, values }) => names.includes(name) && values[0] !== "false");
}
