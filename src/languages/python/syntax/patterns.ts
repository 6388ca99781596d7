import { accept, advance, atWord, current, currentLine, expect, fail, failExpecting, peek, takeName } from "./cursor";
import { parseAtom, parseDottedName, parseTupleOf, rejectStar } from "./expressions";
import { isChainOf, isStar, operationNode, sequenceNode, textNode } from "./nodes";
import { Token } from "./tokens";
import type { Constant, Dictionary, Expression } from "./tree";

/** The whole pattern of a `case`. */
export function parseCasePattern(): Expression {
  const pattern = parseTupleOf(parseStarOrPattern);
  capturesOf(pattern);
  return pattern;
}

/** `_`, `name`, and alternatives that end in one of them. */
export function matchesAnything(pattern: Expression): boolean {
  if (pattern.kind !== "operation") return false;
  const { operator, operands } = pattern;
  if (operator === "match-capture") return operands.length === 1 || matchesAnything(operands[1]!);
  return operator === "match-any" || (operator === "|" && matchesAnything(operands.at(-1)!));
}

/** The names that a pattern binds. Each must be bound once, and by every alternative. */
export function capturesOf(pattern: Expression): string[] {
  let names: string[] = [];
  if (pattern.kind === "list" || pattern.kind === "tuple") {
    if (pattern.items.filter(isStar).length > 1) fail("only one name in a pattern may be starred", pattern.line);
    names = pattern.items.flatMap(capturesOf);
  } else if (pattern.kind === "dictionary") names = pattern.entries.flatMap((entry) => capturesOf(entry.value));
  else if (pattern.kind === "operation") {
    const bound = pattern.operands.map(capturesOf);
    if (pattern.operator === "|") {
      if (new Set(bound.map((each) => each.sort().join())).size > 1) {
        fail("alternative patterns bind different names", pattern.line);
      }
      return bound[0]!;
    }
    names = bound.flat();
    const first = pattern.operands[0];
    if (pattern.operator === "match-capture" && first?.kind === "text") names.push(first.value);
  }
  if (new Set(names).size < names.length) fail("a pattern binds one name twice", pattern.line);
  return names;
}

function parseStarOrPattern(): Expression {
  const line = currentLine();
  return accept(Token.Star) ? operationNode(line, "star", [parseNameOrAny()]) : parsePattern();
}

function parsePattern(): Expression {
  const line = currentLine();
  let pattern = parseClosedPattern();
  while (accept(Token.Pipe)) {
    if (matchesAnything(pattern)) fail("an alternative that matches anything must come last", line);
    const alternative = parseClosedPattern();
    if (isChainOf(pattern, "|")) {
      pattern.line = line;
      pattern.operands.push(alternative);
    } else pattern = operationNode(line, "|", [pattern, alternative]);
  }
  return accept(Token.As) ? parseCapture(line, [pattern]) : pattern;
}

function parseCapture(line: number, subPatterns: Expression[]): Expression {
  if (atWord("_")) fail("'_' cannot be bound here");
  return operationNode(line, "match-capture", [textNode(line, takeName(), false), ...subPatterns]);
}

function parseNameOrAny(): Expression {
  const line = currentLine();
  if (!atWord("_")) return parseCapture(line, []);
  advance();
  return operationNode(line, "match-any", []);
}

function parseClosedPattern(): Expression {
  const line = currentLine();
  if (current() === Token.Name) {
    if (atWord("_") || (peek(1) !== Token.Dot && peek(1) !== Token.LeftParen)) return parseNameOrAny();
    const value = parseDottedName();
    return accept(Token.LeftParen) ? parseClassPattern(line, value) : value;
  }
  if (accept(Token.LeftBrace)) return parseMappingPattern(line);
  if (accept(Token.LeftBracket)) return sequenceNode("list", line, parseItems(Token.RightBracket));
  if (!accept(Token.LeftParen)) return parseLiteral();
  const items = parseItems(Token.RightParen);
  const isGroup = items.length === 1 && peek(-2) !== Token.Comma;
  return isGroup ? rejectStar(items[0]!) : sequenceNode("tuple", line, items);
}

function parseItems(closing: Token): Expression[] {
  const items: Expression[] = [];
  while (current() !== closing) {
    items.push(parseStarOrPattern());
    if (!accept(Token.Comma)) break;
  }
  expect(closing);
  return items;
}

function parseClassPattern(line: number, type: Expression): Expression {
  const operands = [type];
  const attributes = new Set<string>();
  while (current() !== Token.RightParen) {
    if (current() === Token.Name && peek(1) === Token.Equal) {
      const name = textNode(currentLine(), takeName(), false);
      if (attributes.has(name.value)) fail(`the attribute '${name.value}' is repeated`);
      attributes.add(name.value);
      advance();
      operands.push(operationNode(name.line, "match-keyword", [name, parsePattern()]));
    } else if (attributes.size > 0) fail("a positional pattern follows a keyword pattern");
    else operands.push(parsePattern());
    if (!accept(Token.Comma)) break;
  }
  expect(Token.RightParen);
  return operationNode(line, "match-class", operands);
}

function parseMappingPattern(line: number): Expression {
  const entries: Dictionary["entries"] = [];
  while (current() !== Token.RightBrace) {
    if (accept(Token.DoubleStar)) {
      entries.push({ key: null, value: parseCapture(currentLine(), []) });
      accept(Token.Comma);
      break;
    }
    const key = current() === Token.Name && peek(1) === Token.Dot ? parseDottedName() : parseLiteral();
    expect(Token.Colon);
    entries.push({ key, value: parsePattern() });
    if (!accept(Token.Comma)) break;
  }
  expect(Token.RightBrace);
  return { kind: "dictionary", line, entries };
}

function parseLiteral(): Expression {
  const line = currentLine();
  const kind = current();
  if (kind === Token.None || kind === Token.True || kind === Token.False) return parseAtom();
  if (kind === Token.String) {
    const text = parseAtom();
    return text.kind === "text" ? text : fail("a pattern cannot hold an f-string", line);
  }
  const negative = accept(Token.Minus);
  const number = parseNumber();
  const real = negative ? operationNode(line, "-", [number]) : number;
  const operator = accept(Token.Plus) ? "+" : accept(Token.Minus) ? "-" : "";
  if (operator === "") return real;
  const imaginary = parseNumber();
  if (number.value.endsWith("j") || !imaginary.value.endsWith("j")) fail("expected a complex number such as 1 + 2j");
  return operationNode(line, operator, [real, imaginary]);
}

function parseNumber(): Constant {
  if (current() !== Token.Integer && current() !== Token.Number) failExpecting("a pattern");
  return parseAtom() as Constant;
}
