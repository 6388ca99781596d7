import { accept, advance, current, expect, fail, takeName } from "./cursor";
import { futureImports, scope } from "./scope";
import { Token } from "./tokens";
import type { Alias, Import, ImportFrom, Statement } from "./tree";

const FUTURE_FEATURES = new Set([
  "absolute_import",
  "annotations",
  "barry_as_FLUFL",
  "division",
  "generator_stop",
  "generators",
  "nested_scopes",
  "print_function",
  "unicode_literals",
  "with_statement",
]);

export function parseImport(line: number): Import {
  advance();
  const names = [parseAlias(takeModuleName())];
  while (accept(Token.Comma)) names.push(parseAlias(takeModuleName()));
  return { kind: "import", line, names };
}

export function parseImportFrom(line: number): ImportFrom {
  advance();
  let level = 0;
  for (; current() === Token.Dot || current() === Token.Ellipsis; advance()) level += current() === Token.Dot ? 1 : 3;
  const module = level > 0 && current() === Token.Import ? "" : takeModuleName();
  expect(Token.Import);
  const statement: ImportFrom = { kind: "from", line, level, module, names: parseImportedNames() };
  if (level === 0 && module === "__future__") futureImports.push(statement);
  return statement;
}

function parseImportedNames(): Alias[] {
  if (accept(Token.Star)) {
    if (scope.kind !== "module") fail("'import *' is allowed only at module level");
    return [{ name: "*", as: null }];
  }
  const parenthesised = accept(Token.LeftParen);
  const names = [parseAlias(takeName())];
  while (accept(Token.Comma) && current() !== Token.RightParen) names.push(parseAlias(takeName()));
  if (parenthesised) expect(Token.RightParen);
  return names;
}

function takeModuleName(): string {
  let name = takeName();
  while (accept(Token.Dot)) name += `.${takeName()}`;
  return name;
}

function parseAlias(name: string): Alias {
  return { name, as: accept(Token.As) ? takeName() : null };
}

/** `from __future__` imports must open the module's `body` and name real features. */
export function checkFutureImports(body: Statement[]): void {
  for (const [index, statement] of futureImports.entries()) {
    if (body[index] !== statement) fail("'from __future__' imports must come first in the file", statement.line);
    const unknown = statement.names.find(({ name }) => !FUTURE_FEATURES.has(name));
    if (unknown) fail(`'${unknown.name}' is not a __future__ feature`, statement.line);
  }
}
