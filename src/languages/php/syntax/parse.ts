import type { Engine } from "php-parser";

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
  }
  try {
    return engine.parseCode(text, "") as Syntax;
  } catch (error) {
    const plainer = withoutUnknownSyntax(text);
    if (plainer === text) throw error;
    return engine.parseCode(plainer, "") as Syntax;
  }
}

/**
 * What the parser lacks gives way to something of the same length that reaches the same code.
 *
 *     (void) $lock->release();
 *     function __construct(final public int $id) {}
 *     clone new Headers;
 *     array_map(clone(...), $lines);
 */
function withoutUnknownSyntax(text: string): string {
  return text
    .replace(/(?<=[;{}(,:\n]\s*)\(void\)/gi, "(bool)")
    .replace(
      /(?<=[(,\]]\s*(?:(?:public|protected|readonly)\s+)*)final\s(?=[^;{}=$()]*(?:\(set\)[^;{}=$()]*)?\$)/g,
      (word) => word.replace("final", "     "),
    )
    .replace(
      /(?<![\w$]|->|::|function\s+)clone(?=\s*(?:[[@]|\(object\)|(?:new|clone|match|require|include)\b))/g,
      "@    ",
    )
    .replace(/(?<![\w$]|->|::|function\s+)clone(?=\s*\()/g, "_copy");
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
