import { HOLE, symbolKey } from "../../../graph/keys";
import type { Timing } from "../../../graph/model";
import type { Expr } from "../../../linking/expression";
import { textsOf } from "../../../linking/value";
import { looksLikeCode, MODULE_OPTION } from "../extract/collector";
import { usesOfCode } from "../extract/extract";
import { type Call, type Chain, type PythonSymbol, QUOTED, type Step, type Use, type Uses } from "../facts";
import type { PythonFile } from "../file";
import { attributeKey } from "../keys";
import { linkDynamicCall } from "./calls";
import { linkPiece, linkWrittenImports } from "./generators";
import { linkNamespaceUse, NAMESPACE_ATTRIBUTES } from "./namespaces";
import { linkModuleOption } from "./processes";
import { linkPublished } from "./published";
import { linkImport, linkReference, type Place } from "./references";
import { linkModuleVariable, linkText } from "./strings";

const MODULE_VARIABLE = /^[A-Z_]+_(MODULE|APP)$/;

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
  uses: Uses & Pick<Step, "call">,
  options: UsesOptions = {},
): void {
  const { out, detached } = file;
  const { refs, members, imports, strings, texts, call, calls } = uses;
  refs?.forEach((row) => {
    const { 0: chain, 1: use, 2: line } = row;
    const timing = detached.size > 0 && detached.has(row) ? null : options.timingOf?.(chain, use);
    if (timing === null) return;
    if (chain === "__doc__") out.edge(from, symbolKey(file.path, chain), "reads", line);
    else linkReference({ file, from, line }, chain, use, timing);
  });
  members?.forEach(({ 0: name, 1: line }) => {
    if (name[0] !== QUOTED) out.edge(from, attributeKey(name), "uses", line);
    else linkQuotedType({ file, from, line }, name.slice(QUOTED.length));
    if (NAMESPACE_ATTRIBUTES.has(name)) linkNamespaceUse({ file, from, line }, name, uses);
  });
  if (imports) for (const use of imports) linkImport(file, from, use);
  strings?.forEach((row) => {
    if (detached.size > 0 && detached.has(row)) return;
    if (row[0].startsWith(MODULE_OPTION)) linkModuleOption({ file, from, line: row[1] }, row[0]);
    else if (MODULE_VARIABLE.test(row[0])) linkModuleVariable({ file, from, line: row[1] }, uses);
    if (looksLikeCode(row[0])) linkQuoted({ file, from, line: row[1] }, row[0], options);
    else linkText({ file, from, line: row[1] }, row[0]);
  });
  texts?.forEach((row) => {
    if (!detached.has(row)) linkComposed({ file, from, line: row[1] }, symbol, row[0], options);
  });
  if (call) linkCall({ file, from, line: call.line }, symbol, call, options);
  if (calls) for (const each of calls) linkCall({ file, from, line: each.line }, symbol, each, options);
}

/** Through a hub, since naming a type is not the mention that accounts for its instances. */
function linkQuotedType({ file, from, line }: Place, chain: Chain): void {
  const hub = `${file.path}#quoted ${chain}`;
  file.out.edge(from, hub, "names", line, { timing: "stored" });
  linkReference({ file, from: hub, line }, chain, "keep");
}

function linkQuoted(place: Place, code: string, { quoted }: UsesOptions): void {
  if (!quoted) linkPiece(place, linkCode(place.file, place.from, code, place.line));
}

function linkComposed(place: Place, symbol: PythonSymbol, expr: Expr, options: UsesOptions): void {
  const texts = textsOf(place.file.evaluate(expr, symbol));
  // What the evaluator could not place may still name something: `loader.resolve("data/zones.json")`.
  for (const text of texts.includes(HOLE) ? [...texts, ...literalArguments(expr)] : texts) {
    if (looksLikeCode(text)) {
      linkQuoted(place, text.replaceAll(HOLE, "_"), options);
      linkWrittenImports(place, text);
    } else if (text !== HOLE && !options.skipsText?.(text)) linkText(place, text);
  }
}

function linkCall(place: Place, symbol: PythonSymbol, call: Call, options: UsesOptions): void {
  const { file, from, line } = place;
  linkPublished(file, symbol, call);
  linkDynamicCall({ file, from, line, symbol, call, linkCode: (code) => linkQuoted(place, code, options) });
}

function literalArguments(expr: Expr): string[] {
  if (!Array.isArray(expr)) return typeof expr === "string" ? [expr] : [];
  if (expr[0] === "member") return literalArguments(expr[1]);
  return expr[0] === "call"
    ? [expr[1], ...expr[2], ...(expr[3] ?? []).map(([, value]) => value)].flatMap(literalArguments)
    : [];
}

/** Links code that stands in a string or a docstring, as if it were `from`'s own and all on one line. */
export function linkCode(file: PythonFile, from: string, code: string, line: number): PythonSymbol[] {
  const isOwn = (chain: Chain): null | undefined => (chain.startsWith("=") ? null : undefined);
  const symbols = usesOfCode(code);
  for (const symbol of symbols) {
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
  return symbols;
}
