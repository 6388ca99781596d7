import { HOLE, symbolKey } from "../../../graph/keys";
import type { Timing } from "../../../graph/model";
import type { Expr } from "../../../linking/expression";
import { textsOf } from "../../../linking/value";
import { looksLikeCode } from "../extract/collector";
import { usesOfCode } from "../extract/extract";
import type { Call, Chain, PythonSymbol, Use, Uses } from "../facts";
import type { PythonFile } from "../file";
import { attributeKey } from "../keys";
import { linkDynamicCall } from "./calls";
import { linkImport, linkReference } from "./references";
import { linkText } from "./strings";

export interface UsesOptions {
  /** The timing of a reference, where it differs from what its use implies; `null` leaves the reference out. */
  timingOf?: (chain: Chain, use: Use) => Timing | null | undefined;
  /** Leaves out a text that was put together. */
  skipsText?: (text: string) => boolean;
  /** Set inside a string of code, whose own strings of code are not read again. */
  quoted?: boolean;
}

/** Gives `from` an edge for everything that a stretch of `symbol`'s code uses. */
export function linkUses(
  file: PythonFile,
  from: string,
  symbol: PythonSymbol,
  uses: Uses & { call?: Call },
  options: UsesOptions = {},
): void {
  const { out } = file;
  const code = (text: string, line: number): void => {
    if (!options.quoted) linkCode(file, from, text, line);
  };
  const attached = <Row>(rows: Row[] = []): Row[] =>
    file.detached.size === 0 ? rows : rows.filter((row) => !file.detached.has(row));
  for (const [chain, use, line] of attached(uses.refs)) {
    const timing = options.timingOf?.(chain, use);
    if (timing === null) continue;
    if (chain === "__doc__") out.edge(from, symbolKey(file.path, chain), "reads", line);
    else linkReference({ file, from, line }, chain, use, timing);
  }
  for (const [name, line] of uses.members ?? []) out.edge(from, attributeKey(name), "uses", line);
  for (const use of uses.imports ?? []) linkImport(file, from, use);
  for (const [text, line] of attached(uses.strings)) {
    if (looksLikeCode(text)) code(text, line);
    else linkText({ file, from, line }, text);
  }
  for (const [expr, line] of uses.texts ?? []) {
    const texts = textsOf(file.evaluate(expr, symbol));
    // What the evaluator could not place may still name something: `loader.resolve("data/zones.json")`.
    for (const text of texts.includes(HOLE) ? [...texts, ...literalArguments(expr)] : texts) {
      if (looksLikeCode(text)) code(text.replaceAll(HOLE, "_"), line);
      else if (text !== HOLE && !options.skipsText?.(text)) linkText({ file, from, line }, text);
    }
  }
  for (const call of [...(uses.call ? [uses.call] : []), ...(uses.calls ?? [])]) {
    linkDynamicCall({ file, from, line: call.line, symbol, call, linkCode: (text) => code(text, call.line) });
  }
}

function literalArguments(expr: Expr): string[] {
  if (!Array.isArray(expr)) return typeof expr === "string" ? [expr] : [];
  if (expr[0] === "member") return literalArguments(expr[1]);
  return expr[0] === "call"
    ? [expr[1], ...expr[2], ...(expr[3] ?? []).map(([, value]) => value)].flatMap(literalArguments)
    : [];
}

/** Links code that stands in a string or a docstring, as if it were `from`'s own and all on one line. */
export function linkCode(file: PythonFile, from: string, code: string, line: number): void {
  const isOwn = (chain: Chain): null | undefined => (chain.startsWith("=") ? null : undefined);
  for (const symbol of usesOfCode(code)) {
    for (const uses of [symbol, ...(symbol.steps ?? [])]) {
      for (const row of [
        ...(uses.refs ?? []),
        ...(uses.members ?? []),
        ...(uses.strings ?? []),
        ...(uses.texts ?? []),
        ...(uses.imports ?? []),
      ]) {
        row[row.length - 1] = line;
      }
      for (const call of uses.calls ?? []) call.line = line;
      // A class that is defined in the code has no node of its own, so its bases are used in its place.
      if (symbol.kind === "class") for (const ref of uses.refs ?? []) ref[1] = "pass";
      linkUses(file, from, symbol, uses, { timingOf: isOwn, quoted: true });
    }
  }
}
