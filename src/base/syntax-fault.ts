import { messageOf } from "./user-error";

/** What text from a web page or a word processor brings along, and what looks like the character that was meant. */
const LOOK_ALIKES: [RegExp, string][] = [
  [/[\u00a0\u2007\u202f]/, "a no-break space"],
  [/[\u200b-\u200f\u2060\ufeff]/, "an invisible character"],
  [/[\u2018\u2019\u201c\u201d]/, "a curly quote"],
];

/** Where and why a user's JSON or TOML does not parse, as `whichtests.toml:4: invalid value`. */
export function syntaxFault(file: string, text: string, error: unknown): string {
  if (text.trim() === "") return `${file}: the file is empty`;
  const line = (error as { line?: number }).line ?? faultyJsonLine(text);
  const found = LOOK_ALIKES.find(([pattern]) => pattern.test(text.split("\n")[line - 1] ?? ""));
  // V8 goes on with an offset or an excerpt, and the TOML parser with a drawing of the line.
  const cause = messageOf(error).replace(/(?: at position \d|(?<=^Unexpected token '.'), |\n)[\s\S]*/s, "");
  return `${file}:${line}: ${cause}${found ? ` (the line has ${found[1]})` : ""}`;
}

/** V8 gives no place for most faults. No token spans lines, so the lines before a fault fail only by ending early. */
export function faultyJsonLine(text: string): number {
  const lines = text.split("\n");
  let [low, high] = [1, lines.findLastIndex((line) => line.trim() !== "") + 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (failsBeforeItsEnd(`${lines.slice(0, middle).join("\n")}\n`)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function failsBeforeItsEnd(json: string): boolean {
  try {
    JSON.parse(json);
    return false;
  } catch (error) {
    return !new RegExp(`^Unexpected end| at position ${json.length}\\b`).test(messageOf(error));
  }
}
