/** The expressions that brackets enclose: displays, comprehensions, calls and subscripts. */
import { accept, advance, current, currentLine, expect, fail, peek, takeName } from "./cursor";
import {
  atExpression,
  Precedence,
  parseExpression,
  parseNamed,
  parseOperation,
  parseStar,
  parseStarOrNamed,
  parseValue,
  rejectStar,
} from "./expressions";
import { constantNode, isStar, operationNode, sequenceNode } from "./nodes";
import { noteAwait, scope } from "./scope";
import { parseLoopTarget } from "./targets";
import { Token } from "./tokens";
import type { Call, Comprehension, Dictionary, Expression, Keyword } from "./tree";

export function parseParentheses(line: number): Expression {
  advance();
  if (accept(Token.RightParen)) return sequenceNode("tuple", line, []);
  const { yields, strayAwait } = scope;
  let node: Expression;
  if (current() === Token.Yield) node = parseValue();
  else {
    const first = parseStarOrNamed();
    if (current() === Token.Comma) return sequenceNode("tuple", line, parseItemsAfter(first, Token.RightParen));
    node = atLoop() ? parseComprehension("generator", line, [first], yields, strayAwait) : rejectStar(first);
  }
  expect(Token.RightParen);
  return node;
}

export function parseList(line: number): Expression {
  advance();
  if (accept(Token.RightBracket)) return sequenceNode("list", line, []);
  const { yields, strayAwait } = scope;
  const first = parseStarOrNamed();
  if (!atLoop()) return sequenceNode("list", line, parseItemsAfter(first, Token.RightBracket));
  const node = parseComprehension("list", line, [first], yields, strayAwait);
  expect(Token.RightBracket);
  return node;
}

export function parseBraces(line: number): Expression {
  advance();
  if (accept(Token.RightBrace)) return dictionaryNode(line, []);
  if (current() === Token.DoubleStar) return parseEntriesAfter(line, parseEntry());
  const { yields, strayAwait } = scope;
  const canBeKey = current() !== Token.Star && peek(1) !== Token.ColonEqual;
  const first = parseStarOrNamed();
  const value = canBeKey && accept(Token.Colon) ? parseExpression() : null;
  if (!atLoop()) {
    if (value) return parseEntriesAfter(line, { key: first, value });
    return sequenceNode("set", line, parseItemsAfter(first, Token.RightBrace));
  }
  const results = value ? [first, value] : [first];
  const node = parseComprehension(value ? "dictionary" : "set", line, results, yields, strayAwait);
  expect(Token.RightBrace);
  return node;
}

function parseItemsAfter(first: Expression, closing: Token): Expression[] {
  let items = [first];
  while (accept(Token.Comma) && current() !== closing) items = appended(items, parseStarOrNamed());
  expect(closing);
  return items;
}

/** A first `push` reserves room for 17 items, and nearly every list in a tree has one or two. */
function appended(items: Expression[], item: Expression): Expression[] {
  if (items.length === 0) return [item];
  if (items.length === 1) return [items[0]!, item];
  items.push(item);
  return items;
}

type Entry = Dictionary["entries"][number];

function dictionaryNode(line: number, entries: Entry[]): Dictionary {
  return { kind: "dictionary", line, entries };
}

function parseEntry(): Entry {
  if (accept(Token.DoubleStar)) return { key: null, value: parseOperation(Precedence.BitOr) };
  const key = parseExpression();
  expect(Token.Colon);
  return { key, value: parseExpression() };
}

function parseEntriesAfter(line: number, first: Entry): Dictionary {
  const entries = [first];
  while (accept(Token.Comma) && current() !== Token.RightBrace) entries.push(parseEntry());
  expect(Token.RightBrace);
  return dictionaryNode(line, entries);
}

function atLoop(): boolean {
  return current() === Token.For || current() === Token.Async;
}

/**
 * Parses the loops after `results`. All but the first iterable is a scope of its own, which the parser could not know
 * while it read the results, so it is given the enclosing scope's `yields` and `strayAwait` from before them.
 */
function parseComprehension(
  form: Comprehension["form"],
  line: number,
  results: Expression[],
  yieldsBefore: number,
  strayAwaitBefore: number,
): Comprehension {
  rejectStar(results[0]!);
  const loops: Comprehension["loops"] = [];
  let outerYields = yieldsBefore;
  let outerAwait = strayAwaitBefore;
  while (atLoop()) {
    const async = accept(Token.Async);
    if (async) noteAwait(line);
    expect(Token.For);
    const target = parseLoopTarget();
    expect(Token.In);
    const { yields, strayAwait } = scope;
    scope.strayAwait = 0;
    const walruses = scope.walrusNames.length;
    const source = parseOperation(Precedence.Or);
    if (scope.walrusNames.length > walruses) fail("':=' in the iterable of a comprehension", source.line);
    if (loops.length === 0) {
      outerYields += scope.yields - yields;
      outerAwait ||= scope.strayAwait;
    }
    scope.strayAwait ||= strayAwait;
    const conditions: Expression[] = [];
    while (accept(Token.If)) conditions.push(parseOperation(Precedence.Or));
    loops.push({ target, source, conditions, async });
  }
  if (scope.yields > outerYields) fail("'yield' inside a comprehension", line);
  if (form === "generator") scope.strayAwait = outerAwait;
  return { kind: "comprehension", line, form, results, loops };
}

export function parseCall(line: number, callee: Expression): Call {
  const openingLine = currentLine();
  advance();
  const { yields, strayAwait } = scope;
  let args: Expression[] = [];
  const keywords: Keyword[] = [];
  while (current() !== Token.RightParen) {
    if (current() === Token.Name && peek(1) === Token.Equal) keywords.push(parseKeyword(keywords));
    else if (accept(Token.DoubleStar)) keywords.push({ name: null, value: parseExpression() });
    else if (current() === Token.Star) {
      if (keywords.some(isUnpacking)) fail("'*' arguments must come before '**' arguments");
      args = appended(args, parseStar(Precedence.Conditional));
    } else {
      if (keywords.length > 0) fail("a positional argument follows a keyword argument");
      const value = parseNamed();
      if (args.length === 0 && atLoop()) {
        args = [parseComprehension("generator", openingLine, [value], yields, strayAwait)];
        break;
      }
      args = appended(args, value);
    }
    if (!accept(Token.Comma)) break;
  }
  expect(Token.RightParen);
  return { kind: "call", line, callee, args, keywords };
}

function isUnpacking(keyword: Keyword): boolean {
  return keyword.name === null;
}

function parseKeyword(earlier: Keyword[]): Keyword {
  const name = takeName();
  for (const keyword of earlier) if (keyword.name === name) fail(`the keyword argument '${name}' is repeated`);
  advance();
  return { name, value: parseExpression() };
}

export function parseSubscript(line: number, object: Expression): Expression {
  advance();
  const indexLine = currentLine();
  let index = parseSlice();
  if (current() === Token.Comma || isStar(index)) {
    let items = [index];
    while (accept(Token.Comma) && current() !== Token.RightBracket) items = appended(items, parseSlice());
    index = sequenceNode("tuple", indexLine, items);
  }
  expect(Token.RightBracket);
  return { kind: "subscript", line, object, index };
}

function parseSlice(): Expression {
  if (current() === Token.Star) return parseStar(Precedence.Conditional);
  if (peek(1) === Token.ColonEqual) return parseNamed();
  const line = currentLine();
  const lower = current() === Token.Colon ? constantNode(line, "None") : parseExpression();
  if (!accept(Token.Colon)) return lower;
  const upper = atExpression() ? parseExpression() : constantNode(line, "None");
  const step = accept(Token.Colon) && atExpression() ? parseExpression() : constantNode(line, "None");
  return operationNode(line, "slice", [lower, upper, step]);
}
