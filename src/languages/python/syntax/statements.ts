/** The statements that have no block. */
import { accept, advance, atWord, current, currentLine, expect, fail, peek, takeName } from "./cursor";
import { atExpression, parseExpression, parseExpressions, parseValue } from "./expressions";
import { parseImport, parseImportFrom } from "./imports";
import { nameNode } from "./nodes";
import { parseTypeParameters } from "./parameters";
import { requireFunction, scope } from "./scope";
import { checkDeletable, checkSingleTarget, checkTarget } from "./targets";
import { SPELLINGS, Token } from "./tokens";
import type { Assign, Declare, Expression, Simple, Statement } from "./tree";

/** Adds the statements of one logical line to `body`. */
export function parseSimpleLine(body: Statement[]): void {
  do body.push(parseSimpleStatement());
  while (accept(Token.Semicolon) && current() !== Token.Newline);
  expect(Token.Newline);
}

function parseSimpleStatement(): Statement {
  const line = currentLine();
  switch (current()) {
    case Token.Import:
      return parseImport(line);
    case Token.From:
      return parseImportFrom(line);
    case Token.Return:
      return parseReturn(line);
    case Token.Assert:
      advance();
      return simpleNode("assert", line, parseOneOrTwo(Token.Comma));
    case Token.Raise:
      advance();
      return simpleNode("raise", line, atExpression() ? parseOneOrTwo(Token.From) : []);
    case Token.Pass:
      advance();
      return simpleNode("pass", line, []);
    case Token.Break:
      return parseJump("break", line);
    case Token.Continue:
      return parseJump("continue", line);
    case Token.Del:
      return parseDel(line);
    case Token.Global:
      return parseDeclaration("global", line);
    case Token.Nonlocal:
      return parseDeclaration("nonlocal", line);
    default:
      return peek(1) === Token.Name && atWord("type") ? parseTypeAlias(line) : parseAssignmentOrExpression(line);
  }
}

function simpleNode(kind: Simple["kind"], line: number, values: Expression[]): Simple {
  return { kind, line, values };
}

function assignNode(
  line: number,
  operator: string,
  targets: Expression[],
  annotation: Expression | null,
  value: Expression | null,
): Assign {
  return { kind: "assign", line, operator, targets, annotation, typeParameters: [], value };
}

function parseOneOrTwo(separator: Token): Expression[] {
  const first = parseExpression();
  return accept(separator) ? [first, parseExpression()] : [first];
}

function parseReturn(line: number): Simple {
  requireFunction("return");
  if (scope.inGroupHandler) fail("'return' inside 'except*'");
  advance();
  if (!atExpression()) return simpleNode("return", line, []);
  scope.valueReturn = line;
  return simpleNode("return", line, [parseExpressions()]);
}

function parseJump(kind: "break" | "continue", line: number): Simple {
  if (!scope.inLoop) fail(`'${kind}' ${scope.inGroupHandler ? "inside 'except*'" : "outside a loop"}`);
  advance();
  return simpleNode(kind, line, []);
}

function parseDel(line: number): Simple {
  advance();
  const targets = [parseExpression()];
  while (accept(Token.Comma) && atExpression()) targets.push(parseExpression());
  targets.forEach(checkDeletable);
  return simpleNode("del", line, targets);
}

function parseDeclaration(kind: Declare["kind"], line: number): Declare {
  scope.declares = true;
  advance();
  const names = [takeName()];
  while (accept(Token.Comma)) names.push(takeName());
  return { kind, line, names };
}

function parseTypeAlias(line: number): Assign {
  advance();
  const alias = assignNode(line, "type", [nameNode(currentLine(), takeName())], null, null);
  alias.typeParameters = parseTypeParameters();
  expect(Token.Equal);
  alias.value = parseExpression();
  return alias;
}

function parseAssignmentOrExpression(line: number): Statement {
  const first = parseValue();
  const kind = current();
  if (accept(Token.Equal)) {
    const targets = [checkTarget(first)];
    let value = parseValue();
    for (; accept(Token.Equal); value = parseValue()) targets.push(checkTarget(value));
    return assignNode(line, "=", targets, null, value);
  }
  if (accept(Token.Colon)) {
    const annotation = parseExpression();
    return assignNode(line, "=", [checkSingleTarget(first)], annotation, accept(Token.Equal) ? parseValue() : null);
  }
  if (kind < Token.FirstAugmented || kind > Token.LastAugmented) return simpleNode("expression", line, [first]);
  advance();
  return assignNode(line, SPELLINGS[kind]!, [checkSingleTarget(first)], null, parseValue());
}
