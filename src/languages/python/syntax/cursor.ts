/**
 * The parser's place in the tokens. A parse is synchronous and never nested, so this is module state, which the
 * grammar's files read as plain variables.
 */
import { SourceError } from "../../../graph/source-error";
import { tokenize } from "./tokenizer";
import { SPELLINGS, Token } from "./tokens";

export let source = "";
/** The index of the current token. */
export let position = 0;
let kinds: Uint8Array = new Uint8Array(0);
let starts: Int32Array = new Int32Array(0);
let ends: Int32Array = new Int32Array(0);
let lines: Int32Array = new Int32Array(0);
let hasUnicodeNames = false;

export function startReading(text: string): void {
  ({ kinds, starts, ends, lines, hasUnicodeNames } = tokenize(text));
  source = text;
  position = 0;
}

/** The kind of the current token. */
export function current(): Token {
  return kinds[position]!;
}

/** The kind of the token `offset` places on. It must not look past `End`. */
export function peek(offset: number): Token {
  return kinds[position + offset]!;
}

export function currentLine(): number {
  return lines[position]!;
}

export function currentStart(): number {
  return starts[position]!;
}

export function currentEnd(): number {
  return ends[position]!;
}

/** The line on which the last statement ended. */
export function lastStatementLine(): number {
  let index = position - 1;
  while (kinds[index] === Token.Dedent) index--;
  return lines[index]!;
}

export function advance(): void {
  position++;
}

/** Steps over the current token if it is of this kind. */
export function accept(kind: Token): boolean {
  if (kinds[position] !== kind) return false;
  position++;
  return true;
}

export function expect(kind: Token): void {
  if (kinds[position] !== kind) failExpecting(describe(kind));
  position++;
}

export function takeText(): string {
  const index = position++;
  return source.slice(starts[index]!, ends[index]!);
}

export function takeName(): string {
  if (kinds[position] !== Token.Name) failExpecting("a name");
  const name = takeText();
  return hasUnicodeNames ? name.normalize("NFKC") : name;
}

/** Whether the current token is this soft keyword. */
export function atWord(word: string): boolean {
  const start = starts[position]!;
  return kinds[position] === Token.Name && ends[position]! - start === word.length && source.startsWith(word, start);
}

export function fail(message: string, line: number = currentLine()): never {
  throw new SourceError(message, line);
}

export function failExpecting(wanted: string): never {
  return fail(`expected ${wanted} but found ${describe(current())}`);
}

function describe(kind: Token): string {
  return kind < Token.LeftParen ? SPELLINGS[kind]! : `'${SPELLINGS[kind]}'`;
}
