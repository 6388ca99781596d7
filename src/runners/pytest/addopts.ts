/** pytest's arguments, as far as they decide what is collected and loaded. */
export interface Arguments {
  /** Each option by its long name if it has one, with its value or the empty string. */
  flags: [name: string, value: string][];
  /** The words that may be paths. Any of them may also be the value of some plugin's option. */
  paths: string[];
}

const LONG_NAMES = new Map([
  ["-o", "--override-ini"],
  ["-c", "--config-file"],
]);

const TAKES_A_VALUE = /^(-[pockmnrW]|--(ignore|ignore-glob|doctest-glob|override-ini|import-mode|config-file|ds))$/;

/** `-pfoo --ignore old --tb=short tests` has three flags and one path. */
export function readArguments(words: string[]): Arguments {
  const found: Arguments = { flags: [], paths: [] };
  for (let index = 0; index < words.length; index++) {
    const word = words[index]!;
    const [, name, attached] = /^(--[^=]+)(?:=(.*))?$/s.exec(word) ?? /^(-\w)=?(.+)?$/s.exec(word) ?? [];
    if (name === undefined) {
      found.paths.push(word);
      continue;
    }
    const hasValue = attached === undefined && (TAKES_A_VALUE.test(name) || mayTakeValue(name, words[index + 1]));
    found.flags.push([LONG_NAMES.get(name) ?? name, attached ?? (hasValue ? (words[++index] ?? "") : "")]);
  }
  return found;
}

/**
 * In `--cov src`, `src` is not a test path. An unknown option takes the next word, since a path that is missed leaves
 * the suite wider, while a value taken for a path would hide every test outside it.
 */
function mayTakeValue(name: string, next: string | undefined): boolean {
  const isSwitch = /^(-\w|--(doctest-(modules|plus|continue.*|ignore.*)|strict.*|pyargs|verbose|quiet|showlocals))$/;
  return next !== undefined && !next.startsWith("-") && !isSwitch.test(name);
}
