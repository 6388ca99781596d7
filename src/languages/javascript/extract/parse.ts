import type { Comment, ParseResult, ParserOptions, Program } from "oxc-parser";
import type { ParseProblem } from "../../../graph/model";

export type Syntax = NonNullable<ParserOptions["lang"]>;
export type Parsed = { program: Program; comments: Comment[] } | { problem: ParseProblem };

/** Raw transfer costs more to start and less per byte, so it takes over once a run has parsed this much. */
const RAW_FROM = 400_000;
/** CommonJS modules and Astro pages may return, and loaders wrap modules in ways that allow the rest. */
const TOLERATED = /'return' statement can only|Unexpected import\.meta|Unexpected new\.target/;

let parser: typeof import("oxc-parser") | undefined;
let charactersParsed = 0;
let rawWorks = true;

export function syntaxOf(path: string): Syntax {
  if (/\.d(\.\w+)?\.[cm]?ts$/.test(path)) return "dts";
  return path.endsWith(".tsx") ? "tsx" : /\.[cm]?ts$/.test(path) ? "ts" : "jsx";
}

/** `isStrict` also refuses what an engine does before it runs anything, such as a name that is declared twice. */
export function parse(text: string, lang: Syntax, lineOf: (offset: number) => number, isStrict = false): Parsed {
  charactersParsed += text.length;
  let problem: ParseProblem | undefined;
  for (const sourceType of ["module", "commonjs"] as const) {
    const result = transfer(text, { lang, sourceType, preserveParens: false, showSemanticErrors: isStrict });
    const error = result.errors.find(({ severity, message }) => severity === "Error" && !TOLERATED.test(message));
    const gaveUp = result.errors.length > 0 && result.program.body.length === 0;
    if (!error && !gaveUp) return { program: result.program, comments: result.comments };
    const { message, labels } = error ?? result.errors[0]!;
    problem ??= { message, line: lineOf(labels[0]?.start ?? 0) };
  }
  return { problem: problem! };
}

function transfer(text: string, options: ParserOptions): ParseResult {
  parser ??= require("oxc-parser") as typeof import("oxc-parser");
  if (rawWorks && charactersParsed > RAW_FROM) {
    try {
      return parser.parseSync("source", text, { ...options, rawTransfer: true });
    } catch {
      // It reserves gigabytes of address space, which a limit may refuse.
      rawWorks = false;
    }
  }
  return parser.parseSync("source", text, options);
}

export function lineFinder(text: string): (offset: number) => number {
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  return (offset) => {
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}
