import { parseBraces, parseCall, parseList, parseParentheses, parseSubscript } from "./brackets";
import { accept, advance, current, currentLine, expect, fail, failExpecting, peek, takeName, takeText } from "./cursor";
import { attributeNode, constantNode, isChainOf, isStar, nameNode, operationNode, sequenceNode } from "./nodes";
import { canonicalNumber } from "./numbers";
import { parseParameters } from "./parameters";
import { enterScope, leaveScope, noteAwait, requireFunction, scope } from "./scope";
import { parseStrings } from "./strings";
import { SPELLINGS, Token } from "./tokens";
import type { Expression } from "./tree";

export enum Precedence {
  Conditional = 1,
  Or,
  And,
  Not,
  Comparison,
  BitOr,
  BitXor,
  BitAnd,
  Shift,
  Sum,
  Product,
  Unary,
  Power,
}

/** By token kind; 0 for what cannot come between two operands. */
const INFIX = new Uint8Array(SPELLINGS.length);
for (const [precedence, operators] of [
  [Precedence.Conditional, "if"],
  [Precedence.Or, "or"],
  [Precedence.And, "and"],
  [Precedence.Comparison, "< > <= >= == != in not is"],
  [Precedence.BitOr, "|"],
  [Precedence.BitXor, "^"],
  [Precedence.BitAnd, "&"],
  [Precedence.Shift, "<< >>"],
  [Precedence.Sum, "+ -"],
  [Precedence.Product, "* / // % @"],
  [Precedence.Power, "**"],
] as const) {
  for (const operator of operators.split(" ")) INFIX[SPELLINGS.indexOf(operator)] = precedence;
}

const STARTS_EXPRESSION = new Uint8Array(SPELLINGS.length).fill(1, Token.Name, Token.TemplateStart + 1);
for (const text of "( [ { + - ~ * ... not lambda await None True False".split(" ")) {
  STARTS_EXPRESSION[SPELLINGS.indexOf(text)] = 1;
}

/** Generated polynomials, whose `+` and `-` alternate, reach several hundred. Node's stack takes several thousand. */
const MAX_DEPTH = 1000;
/** How deep the parser has recursed. */
let nesting = 0;
/** The height of the expression being built. A chain such as `a.b().c()` is tall without any recursion. */
let height = 0;

export function resetDepth(): void {
  nesting = 0;
}

function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) fail("the expression is nested too deeply");
}

export function atExpression(): boolean {
  return STARTS_EXPRESSION[current()] === 1;
}

/** One expression, with no bare comma, star, `:=` or `yield`. */
export function parseExpression(): Expression {
  return parseOperation(Precedence.Conditional);
}

/** An expression, or `name := expression`. */
export function parseNamed(): Expression {
  if (current() !== Token.Name || peek(1) !== Token.ColonEqual) return parseOperation(Precedence.Conditional);
  const line = currentLine();
  const name = takeName();
  scope.walrusNames.push(name);
  advance();
  return { kind: "walrus", line, name, value: parseExpression() };
}

export function parseStar(minimum: Precedence): Expression {
  const line = currentLine();
  advance();
  return operationNode(line, "star", [parseOperation(minimum)]);
}

export function parseStarOrExpression(): Expression {
  return current() === Token.Star ? parseStar(Precedence.BitOr) : parseOperation(Precedence.Conditional);
}

export function parseStarOrNamed(): Expression {
  return current() === Token.Star ? parseStar(Precedence.BitOr) : parseNamed();
}

/** One item or, given a comma, a tuple without parentheses. */
export function parseTupleOf(parseItem: () => Expression): Expression {
  return parseTupleAfter(currentLine(), parseItem(), parseItem);
}

export function parseTupleAfter(line: number, first: Expression, parseItem: () => Expression): Expression {
  if (current() !== Token.Comma) return rejectStar(first);
  const items = [first];
  while (accept(Token.Comma) && atExpression()) items.push(parseItem());
  return sequenceNode("tuple", line, items);
}

export function rejectStar(node: Expression): Expression {
  if (isStar(node)) fail("a starred expression cannot stand alone", node.line);
  return node;
}

export function parseExpressions(): Expression {
  return parseTupleOf(parseStarOrExpression);
}

/** What may follow `=`: expressions or a `yield`. */
export function parseValue(): Expression {
  if (current() !== Token.Yield) return parseTupleOf(parseStarOrExpression);
  const line = currentLine();
  requireFunction("yield");
  scope.yields++;
  advance();
  if (!accept(Token.From)) return operationNode(line, "yield", atExpression() ? [parseExpressions()] : []);
  if (scope.kind === "async function") fail("'yield from' in an async function", line);
  return operationNode(line, "yield from", [parseExpression()]);
}

/** An expression whose operators all bind at least as tightly as `minimum`. All recursion passes through here. */
export function parseOperation(minimum: Precedence): Expression {
  const line = currentLine();
  const tallestSibling = height;
  height = 0;
  checkDepth(++nesting);
  let node = current() === Token.Name ? parseTrailers(line, nameNode(line, takeName())) : parseOperand(line, minimum);
  while (INFIX[current()]! >= minimum) node = parseInfix(line, node);
  nesting--;
  checkDepth(++height);
  if (tallestSibling > height) height = tallestSibling;
  return node;
}

function parseOperand(line: number, minimum: Precedence): Expression {
  const kind = current();
  if (kind === Token.Minus || kind === Token.Plus || kind === Token.Tilde) {
    advance();
    return operationNode(line, SPELLINGS[kind]!, [parseOperation(Precedence.Unary)]);
  }
  if (kind === Token.Not && minimum <= Precedence.Not) {
    advance();
    return operationNode(line, "not", [parseOperation(Precedence.Not)]);
  }
  if (kind === Token.Lambda && minimum === Precedence.Conditional) return parseLambda(line);
  if (!accept(Token.Await)) return parseTrailers(line, parseAtom());
  noteAwait(line);
  return operationNode(line, "await", [parseTrailers(currentLine(), parseAtom())]);
}

function parseInfix(line: number, left: Expression): Expression {
  const precedence: Precedence = INFIX[current()]!;
  if (precedence === Precedence.Comparison) return parseComparison(line, left);
  const operator = SPELLINGS[current()]!;
  advance();
  if (precedence === Precedence.Conditional) {
    const condition = parseOperation(Precedence.Or);
    expect(Token.Else);
    return operationNode(line, "if", [left, condition, parseExpression()]);
  }
  const right = parseOperation(precedence === Precedence.Power ? Precedence.Unary : precedence + 1);
  if (precedence !== Precedence.Power && isChainOf(left, operator)) {
    left.line = line;
    left.operands.push(right);
    return left;
  }
  height++;
  return operationNode(line, operator, [left, right]);
}

function parseComparison(line: number, left: Expression): Expression {
  let operator = takeComparator();
  const operands = [left, parseOperation(Precedence.BitOr)];
  while (INFIX[current()] === Precedence.Comparison) {
    operator += `,${takeComparator()}`;
    operands.push(parseOperation(Precedence.BitOr));
  }
  height++;
  return operationNode(line, operator, operands);
}

function takeComparator(): string {
  const kind = current();
  advance();
  if (kind === Token.Is && accept(Token.Not)) return "is not";
  if (kind !== Token.Not) return SPELLINGS[kind]!;
  expect(Token.In);
  return "not in";
}

function parseLambda(line: number): Expression {
  advance();
  const parameters = parseParameters(Token.Colon);
  enterScope("function");
  const body = parseExpression();
  leaveScope();
  return { kind: "lambda", line, parameters, body };
}

function parseTrailers(line: number, atom: Expression): Expression {
  let node = atom;
  for (;;) {
    const kind = current();
    if (kind === Token.Dot) {
      advance();
      node = attributeNode(line, node, takeName());
    } else if (kind === Token.LeftParen) node = parseCall(line, node);
    else if (kind === Token.LeftBracket) node = parseSubscript(line, node);
    else return node;
    height++;
  }
}

/** `a.b.c`, as a pattern may hold it. */
export function parseDottedName(): Expression {
  const line = currentLine();
  let node: Expression = nameNode(line, takeName());
  for (let depth = 1; accept(Token.Dot); depth++) {
    checkDepth(depth);
    node = attributeNode(line, node, takeName());
  }
  return node;
}

export function parseAtom(): Expression {
  const line = currentLine();
  const kind = current();
  switch (kind) {
    case Token.Name:
      return nameNode(line, takeName());
    case Token.Integer:
      return constantNode(line, takeText());
    case Token.Number:
      return constantNode(line, canonicalNumber(takeText()));
    case Token.String:
    case Token.TemplateStart:
      return parseStrings();
    case Token.LeftParen:
      return parseParentheses(line);
    case Token.LeftBracket:
      return parseList(line);
    case Token.LeftBrace:
      return parseBraces(line);
    case Token.None:
    case Token.True:
    case Token.False:
    case Token.Ellipsis:
      advance();
      return constantNode(line, SPELLINGS[kind]!);
    default:
      return failExpecting("an expression");
  }
}
