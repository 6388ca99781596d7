/** php-parser reads some strings as equal whose bytes differ: https://www.php.net/manual/language.types.string.php */

const ESCAPE = /\\(?:([\\$"nrtfve])|[xX]([\da-fA-F]{1,2})|([0-7]{1,3})|u\{([\da-fA-F]+)\})/g;
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t", f: "\f", v: "\v", e: "\x1b" };
/** A byte beyond ASCII is no character, so it gets a place in Unicode's private area: `"\xe9"` is not `"\u{e9}"`. */
const BYTES = 0xf700;

/** The value of the text between double quotes, or of a heredoc's, where `\"` keeps its backslash. */
export function unescaped(text: string, isHeredoc: boolean): string {
  return text.replace(ESCAPE, (written, letter?: string, hex?: string, octal?: string, point?: string) => {
    if (letter) return letter === '"' && isHeredoc ? written : (CONTROLS[letter] ?? letter);
    if (point) return String.fromCodePoint(Number.parseInt(point, 16));
    const byte = hex ? Number.parseInt(hex, 16) : Number.parseInt(octal!, 8) % 256;
    return characterOf(byte);
  });
}

export function characterOf(byte: number): string {
  return String.fromCharCode(byte < 0x80 ? byte : BYTES + byte);
}
