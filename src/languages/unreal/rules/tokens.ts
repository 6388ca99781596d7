import { SourceError } from "../../../graph/source-error";

/** A C# token, or a pair of brackets with what they hold. */
export interface Token {
  /** A `template` is an interpolated string with holes, and a `directive` is a preprocessor line. */
  kind: "word" | "string" | "template" | "mark" | "group" | "directive";
  /** A string's text has a quote in front, so that it never equals a word or a mark. A group's is its opening bracket. */
  text: string;
  line: number;
  items: Token[];
}

/** The mark that stands where `#else` or `#elif` did: what lies on either side of it are alternatives. */
export const OTHERWISE = "#";

const DEEPEST = 64;
const NOTHING: Token[] = [];
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };
const WORD = /@?[\w\u00aa-\ufefe]+/y;
const MARK = /=>|[=!<>+\-*/|&]=|\?\?=?|\?\.(?!\d)|\.\.|::|'(?:[^'\\\n]|\\.[^'\n]{0,8})'|[^'"]/y;
const STRING_START = /(?:\${1,8}@?|@\$?)?"/y;

/** Reads C# into a tree of brackets. Every branch of an `#if` is kept. Throws a `SourceError` for unbalanced text. */
export function tokenize(source: string): Token[] {
  const root: Token = { kind: "group", text: "", line: 1, items: [] };
  let open = [root];
  /** Each branch of a conditional starts with the brackets that were open at its `#if`. */
  const conditionals: Token[][] = [];
  let line = 1;
  let at = 0;
  const add = (kind: Token["kind"], text: string, items = NOTHING): Token => {
    const token = { kind, text, line, items };
    open[open.length - 1]!.items.push(token);
    return token;
  };
  const skipTo = (end: number): void => {
    for (; at < end; at++) if (source.charCodeAt(at) === 10) line++;
  };
  const match = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.test(source) ? source.slice(at, pattern.lastIndex) : undefined;
  };
  const directive = (text: string): void => {
    const name = /^#\s*(\w*)/.exec(text)![1];
    if (name === "if") conditionals.push([...open]);
    else if (name === "endif") conditionals.pop();
    else if (name === "else" || name === "elif") {
      open = [...(conditionals.at(-1) ?? open)];
      add("mark", OTHERWISE);
    }
    if (name !== "region" && name !== "endregion") add("directive", text.split("//")[0]!.trim());
  };

  while (at < source.length) {
    const character = source[at]!;
    if (character <= " " || character === "\u00a0" || character === "\u3000" || character === "\ufeff") {
      if (character === "\n") line++;
      at++;
    } else if (character === "#" || (character === "/" && source[at + 1] === "/")) {
      const newline = source.indexOf("\n", at);
      const end = newline < 0 ? source.length : newline;
      if (character === "#") directive(source.slice(at, end));
      at = end;
    } else if (character === "/" && source[at + 1] === "*") {
      const end = source.indexOf("*/", at + 2);
      if (end < 0) throw new SourceError("a comment is never closed", line);
      skipTo(end + 2);
    } else if (character === "(" || character === "[" || character === "{") {
      if (open.push(add("group", character, [])) > DEEPEST) throw new SourceError("brackets nest too deeply", line);
      at++;
    } else if (character === ")" || character === "]" || character === "}") {
      if (open.pop()!.text !== OPENERS[character]) throw new SourceError(`unexpected "${character}"`, line);
      at++;
    } else if ((character === '"' || character === "$" || character === "@") && match(STRING_START)) {
      const { end, value, hasHoles } = readString(source, at, line);
      add(hasHoles ? "template" : "string", `"${value}`);
      skipTo(end);
    } else {
      const word = match(WORD);
      const text = word ?? match(MARK);
      if (text === undefined) throw new SourceError("a character literal is never closed", line);
      add(word ? "word" : "mark", word && character === "@" ? text.slice(1) : text);
      at += text.length;
    }
  }
  const unclosed = open.at(-1)!;
  if (unclosed !== root) throw new SourceError(`"${unclosed.text}" is never closed`, unclosed.line);
  return root.items;
}

/** Plain, verbatim (`@"…"`), raw (`"""…"""`) and interpolated strings. Escapes are left as they are written. */
function readString(source: string, start: number, line: number): { end: number; value: string; hasHoles: boolean } {
  const quote = source.indexOf('"', start);
  const prefix = source.slice(start, quote);
  const [isVerbatim, isInterpolated] = [prefix.includes("@"), prefix.includes("$")];
  const found = (from: number, to: number, end: number): ReturnType<typeof readString> => {
    const value = source.slice(from, to);
    return { end, value, hasHoles: isInterpolated && value.includes("{") };
  };
  if (!isVerbatim && source.startsWith('"""', quote)) {
    let body = quote;
    while (source[body] === '"') body++;
    const close = source.indexOf(source.slice(quote, body), body);
    if (close >= 0) return found(body, close, close + body - quote);
  } else {
    for (let at = quote + 1, holes = 0; at < source.length; at++) {
      const character = source[at];
      const isDoubled = character === source[at + 1];
      if (character === "\\" && !isVerbatim) at++;
      else if (holes > 0 && character === '"') at = Math.max(at, source.indexOf('"', at + 1));
      else if (holes > 0) holes += character === "{" ? 1 : character === "}" ? -1 : 0;
      else if (isDoubled && ((character === '"' && isVerbatim) || (character === "{" && isInterpolated))) at++;
      else if (character === "{" && isInterpolated) holes++;
      else if (character === '"') return found(quote + 1, at, at + 1);
      else if (character === "\n" && !isVerbatim) break;
    }
  }
  throw new SourceError("a string is never closed", line);
}

/** The runs of tokens between the marks, empty ones left out. */
export function splitAt(tokens: Token[], ...marks: string[]): Token[][] {
  const runs: Token[][] = [[]];
  for (const token of tokens) {
    if (marks.includes(token.text)) runs.push([]);
    else runs[runs.length - 1]!.push(token);
  }
  return runs.filter((run) => run.length > 0);
}

export function isDot(token: Token | undefined): boolean {
  return token?.text === "." || token?.text === "?.";
}
