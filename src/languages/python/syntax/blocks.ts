/** Blocks, and the statements that control them. */
import { accept, advance, atWord, current, currentLine, expect, fail, failExpecting, peek, takeName } from "./cursor";
import { parseDefinition } from "./definitions";
import {
  parseExpression,
  parseExpressions,
  parseNamed,
  parseStarOrNamed,
  parseTupleAfter,
  parseTupleOf,
} from "./expressions";
import { nameNode } from "./nodes";
import { matchesAnything, parseCasePattern } from "./patterns";
import { noteAwait, scope } from "./scope";
import { parseSimpleLine } from "./statements";
import { checkTarget, parseLoopTarget, parseTargetItem } from "./targets";
import { Token } from "./tokens";
import type { Clause, Expression, Statement } from "./tree";

/** A colon and the block after it. */
export function parseBlock(): Statement[] {
  expect(Token.Colon);
  if (!accept(Token.Newline)) {
    const body: Statement[] = [];
    parseSimpleLine(body);
    return body;
  }
  expect(Token.Indent);
  return parseStatementsUntil(Token.Dedent);
}

export function parseStatementsUntil(closing: Token): Statement[] {
  const body: Statement[] = [];
  while (!accept(closing)) {
    const kind = current() === Token.Async ? peek(1) : current();
    if (kind === Token.Def || kind === Token.Class || kind === Token.At) body.push(parseDefinition());
    else {
      const line = currentLine();
      const clauses = parseClauses(kind, line);
      if (clauses) body.push({ kind: "compound", line, clauses });
      else parseSimpleLine(body);
    }
  }
  return body;
}

/** The clauses of the block statement that starts here, if one does. */
function parseClauses(kind: Token, line: number): Clause[] | null {
  if (kind === Token.For || kind === Token.With) {
    const async = accept(Token.Async);
    if (async) noteAwait(line);
    return kind === Token.For ? parseFor(line, async) : [parseWith(line, async)];
  }
  switch (current()) {
    case Token.If:
      return parseIf(line);
    case Token.While:
      advance();
      return withElse([clauseNode("while", line, [parseNamed()], [], parseLoopBlock())]);
    case Token.Try:
      return parseTry(line);
    case Token.Indent:
      return fail("unexpected indent");
    default:
      return atMatch() ? parseMatch(line) : null;
  }
}

function clauseNode(
  keyword: Clause["keyword"],
  line: number,
  values: Expression[],
  targets: (Expression | null)[],
  body: Statement[],
): Clause {
  return { keyword, line, values, targets, body };
}

function withElse(clauses: Clause[]): Clause[] {
  const line = currentLine();
  if (accept(Token.Else)) clauses.push(clauseNode("else", line, [], [], parseBlock()));
  return clauses;
}

function parseIf(firstLine: number): Clause[] {
  advance();
  const clauses = [clauseNode("if", firstLine, [parseNamed()], [], parseBlock())];
  for (let line = currentLine(); accept(Token.Elif); line = currentLine()) {
    clauses.push(clauseNode("elif", line, [parseNamed()], [], parseBlock()));
  }
  return withElse(clauses);
}

function parseLoopBlock(): Statement[] {
  const { inLoop } = scope;
  scope.inLoop = true;
  const body = parseBlock();
  scope.inLoop = inLoop;
  return body;
}

function parseFor(line: number, async: boolean): Clause[] {
  advance();
  const target = parseLoopTarget();
  expect(Token.In);
  return withElse([clauseNode(async ? "async for" : "for", line, [parseExpressions()], [target], parseLoopBlock())]);
}

function parseWith(line: number, async: boolean): Clause {
  advance();
  const parenthesised = atParenthesisedItems();
  if (parenthesised) advance();
  const values: Expression[] = [];
  const targets: (Expression | null)[] = [];
  do {
    values.push(parseExpression());
    targets.push(accept(Token.As) ? checkTarget(parseTargetItem()) : null);
  } while (accept(Token.Comma) && current() !== Token.RightParen);
  if (parenthesised) expect(Token.RightParen);
  return clauseNode(async ? "async with" : "with", line, values, targets, parseBlock());
}

/**
 * Whether the parentheses after `with` hold its items, as in `with (a, b as c):`,
 * or start an expression, as in `with (a).b:` and `with (a := b):`.
 */
function atParenthesisedItems(): boolean {
  if (current() !== Token.LeftParen || peek(1) === Token.RightParen) return false;
  let couldBeItems = true;
  let offset = 1;
  for (let depth = 1; depth > 0; offset++) {
    const kind = peek(offset);
    if (kind >= Token.LeftParen && kind <= Token.RightBrace) depth += kind <= Token.LeftBrace ? 1 : -1;
    else if (depth === 1) {
      if (kind === Token.As) return true;
      const unpacks = kind === Token.Star && (offset === 1 || peek(offset - 1) === Token.Comma);
      if (unpacks || kind === Token.For || kind === Token.Yield || kind === Token.ColonEqual) couldBeItems = false;
    }
  }
  return couldBeItems && peek(offset) === Token.Colon;
}

function parseTry(line: number): Clause[] {
  advance();
  const clauses = [clauseNode("try", line, [], [], parseBlock())];
  while (current() === Token.Except) {
    const previous = clauses.at(-1)!;
    const handler = parseHandler();
    if (previous.keyword !== "try") {
      if (previous.keyword !== handler.keyword) fail("one 'try' cannot have both 'except' and 'except*'", handler.line);
      if (previous.values.length === 0) fail("a bare 'except' must come last", previous.line);
    }
    clauses.push(handler);
  }
  if (clauses.length > 1) withElse(clauses);
  const finallyLine = currentLine();
  if (accept(Token.Finally)) clauses.push(clauseNode("finally", finallyLine, [], [], parseBlock()));
  if (clauses.length === 1) failExpecting("'except' or 'finally'");
  return clauses;
}

function parseHandler(): Clause {
  const line = currentLine();
  advance();
  if (current() === Token.Colon) return clauseNode("except", line, [], [], parseBlock());
  const keyword = accept(Token.Star) ? "except*" : "except";
  const typesLine = currentLine();
  const first = parseExpression();
  // `except A, B:` needs no parentheses unless it has an `as`.
  const targets = accept(Token.As) ? [nameNode(currentLine(), takeName())] : [];
  const types = targets.length > 0 ? first : parseTupleAfter(typesLine, first, parseExpression);
  return clauseNode(keyword, line, [types], targets, keyword === "except" ? parseBlock() : parseGroupHandlerBlock());
}

function parseGroupHandlerBlock(): Statement[] {
  const { inLoop, inGroupHandler } = scope;
  scope.inLoop = false;
  scope.inGroupHandler = true;
  const body = parseBlock();
  scope.inLoop = inLoop;
  scope.inGroupHandler = inGroupHandler;
  return body;
}

/** `match` is also an ordinary name, but no other line that starts with a name can end with a colon. */
function atMatch(): boolean {
  if (!atWord("match")) return false;
  let offset = 1;
  while (peek(offset) !== Token.Newline) offset++;
  return peek(offset - 1) === Token.Colon;
}

function parseMatch(firstLine: number): Clause[] {
  advance();
  const clauses = [clauseNode("match", firstLine, [parseTupleOf(parseStarOrNamed)], [], [])];
  expect(Token.Colon);
  expect(Token.Newline);
  expect(Token.Indent);
  while (!accept(Token.Dedent)) {
    const line = currentLine();
    if (!atWord("case")) failExpecting("'case'");
    advance();
    const pattern = parseCasePattern();
    const values = accept(Token.If) ? [pattern, parseNamed()] : [pattern];
    clauses.push(clauseNode("case", line, values, [], parseBlock()));
    if (values.length === 1 && matchesAnything(pattern) && current() !== Token.Dedent) {
      fail("a case that matches anything must come last", line);
    }
  }
  return clauses;
}
