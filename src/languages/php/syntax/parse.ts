import type { Engine } from "php-parser";
import { extendGrammar, type Parser, withoutUnknownSyntax } from "./grammar";

/** A node of php-parser's tree, whose published types leave out most fields. */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Syntax = { kind: string; [field: string]: any };

let engine: Engine | undefined;

/** Throws a `SyntaxError` with a `lineNumber`. Error recovery is off, since it moves methods out of their classes. */
export function parse(text: string): Syntax {
  if (!engine) {
    // Loading the parser takes longer than a warm selection without it.
    const library: typeof import("php-parser") = require("php-parser");
    engine = new library.Engine({ parser: { version: "8.5", extractDoc: true }, ast: { withPositions: true } });
    extendGrammar(engine.parser as unknown as Parser);
  }
  // PHP takes `<?` for an opening tag unless its settings say otherwise, as they must where a template has `<?xml`.
  (engine.lexer as unknown as { short_tags: boolean }).short_tags = /<\?\s/.test(text) && !text.includes("<?xml");
  try {
    return engine.parseCode(text, "") as Syntax;
  } catch (error) {
    const plainer = withoutUnknownSyntax(text);
    if (plainer === text) throw error;
    return engine.parseCode(plainer, "") as Syntax;
  }
}

export function lineOf(node: Syntax): number {
  return node.loc?.start.line ?? 1;
}

export function endLineOf(node: Syntax): number {
  return Math.max(node.loc?.end.line ?? 1, node.body?.loc?.end.line ?? 1);
}

/** The parser gives some names as text and some as nodes. */
export function identifier(node: Syntax | string): string {
  return typeof node === "string" ? node : node.name;
}
