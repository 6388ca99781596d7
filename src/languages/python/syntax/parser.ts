import { parseStatementsUntil } from "./blocks";
import { startReading } from "./cursor";
import { checkDeclarations } from "./declarations";
import { cleanSource } from "./decode";
import { takeDocstring } from "./definitions";
import { resetDepth } from "./expressions";
import { checkFutureImports } from "./imports";
import { enterModule, leaveScope } from "./scope";
import { Token } from "./tokens";
import type { Module } from "./tree";

/** Parses a file of Python 3.8 to 3.14. Throws `SourceError` for code that none of them can import. */
export function parsePython(source: string): Module {
  startReading(cleanSource(source));
  resetDepth();
  enterModule();
  const body = parseStatementsUntil(Token.End);
  checkDeclarations(body, []);
  leaveScope();
  const docstring = takeDocstring(body, 0);
  checkFutureImports(body);
  return { docstring, body };
}
