import { parseBlock } from "./blocks";
import { parseCall } from "./brackets";
import {
  accept,
  current,
  currentLine,
  currentStart,
  expect,
  fail,
  lastStatementLine,
  peek,
  position,
  source,
  takeName,
} from "./cursor";
import { checkDeclarations } from "./declarations";
import { parseExpression, parseNamed } from "./expressions";
import { nameNode } from "./nodes";
import { parseParameters, parseTypeParameters } from "./parameters";
import { enterScope, leaveScope, type Scope } from "./scope";
import { Token } from "./tokens";
import type { ClassDef, Expression, FunctionDef, Module, Parameter, Statement, Text } from "./tree";

/** A `def` or `class`, from its first decorator on. */
export function parseDefinition(): FunctionDef | ClassDef {
  const decorators: Expression[] = [];
  while (accept(Token.At)) {
    decorators.push(parseNamed());
    expect(Token.Newline);
  }
  return accept(Token.Class) ? parseClass(decorators) : parseFunction(decorators);
}

function parseFunction(decorators: Expression[]): FunctionDef {
  const async = accept(Token.Async);
  expect(Token.Def);
  const line = currentLine();
  const column = currentColumn();
  const name = takeName();
  const typeParameters = parseTypeParameters();
  expect(Token.LeftParen);
  const parameters = parseParameters(Token.RightParen);
  const returns = accept(Token.Arrow) ? parseExpression() : null;
  const { docstring, body } = parseBody(async ? "async function" : "function", parameters);
  const endLine = lastStatementLine();
  return {
    kind: "function",
    line,
    name,
    column,
    endLine,
    decorators,
    typeParameters,
    docstring,
    body,
    async,
    parameters,
    returns,
  };
}

function parseClass(decorators: Expression[]): ClassDef {
  const line = currentLine();
  const column = currentColumn();
  const name = takeName();
  const typeParameters = parseTypeParameters();
  const start = position;
  const call = current() === Token.LeftParen ? parseCall(line, nameNode(line, name)) : null;
  const bases = call?.args ?? [];
  const keywords = call?.keywords ?? [];
  if (
    bases[0]?.kind === "comprehension" &&
    bases[0].form === "generator" &&
    peek(start + 1 - position) !== Token.LeftParen
  ) {
    fail("a generator expression among base classes needs its own parentheses", line);
  }
  const { docstring, body } = parseBody("class", []);
  const endLine = lastStatementLine();
  return { kind: "class", line, name, column, endLine, decorators, typeParameters, docstring, body, bases, keywords };
}

function currentColumn(): number {
  return currentStart() - source.lastIndexOf("\n", currentStart());
}

function parseBody(kind: Scope["kind"], parameters: Parameter[]): Module {
  const start = position;
  enterScope(kind);
  const body = parseBlock();
  checkDeclarations(body, parameters);
  leaveScope();
  return { docstring: takeDocstring(body, start), body };
}

/** Removes the docstring from a body that starts at the token `start`. An f-string is none, even without fields. */
export function takeDocstring(body: Statement[], start: number): Text | null {
  const first = body[0];
  const text = first?.kind === "expression" ? first.values[0]! : null;
  if (text?.kind !== "text" || text.bytes) return null;
  let offset = start - position;
  while (peek(offset) !== Token.String && peek(offset) !== Token.TemplateStart) offset++;
  while (peek(offset) === Token.String) offset++;
  if (peek(offset) === Token.TemplateStart) return null;
  body.shift();
  return text;
}
