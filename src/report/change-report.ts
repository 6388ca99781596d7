import * as v from "valibot";
import type { Analysis } from "../analysis/analyse";
import type { Changes, GivenChanges } from "../changes/changes";
import { parseSaved } from "./saved";
import { listSection, placedRows, type TextOptions } from "./text";
import { paragraphs } from "./wrap";

const SCHEMA = 1;

/** Further keys are allowed, so that a release can add some without a new version. */
const savedSchema = v.looseObject({
  schema: v.literal(SCHEMA),
  base: v.nullable(v.string()),
  merge_base: v.nullable(v.string()),
  files: v.array(v.looseObject({ file: v.string(), change: v.string(), effect: v.string() })),
  symbols: v.array(
    v.looseObject({ symbol: v.string(), file: v.string(), kind: v.string(), line: v.number(), change: v.string() }),
  ),
});

/** What `changes --format json` prints and `select --changed` reads. */
export type ChangeReport = v.InferOutput<typeof savedSchema>;

export function toChangeReport({ comparison }: Analysis, { files, symbols }: Changes): ChangeReport {
  const rows = symbols.map(({ symbol: { id, file, kind, line, ignoredBy }, change }) => ({
    symbol: id,
    file,
    kind,
    line,
    change,
    ...(ignoredBy !== undefined && { ignored_by: ignoredBy }),
  }));
  return {
    schema: SCHEMA,
    base: comparison.base.name,
    merge_base: comparison.base.mergeBase,
    files: files.map(({ path, change, effect }) => ({ file: path, change, effect })),
    symbols: rows,
  };
}

export function parseChangeReport(text: string, name: string): ChangeReport {
  return parseSaved(text, name, { title: "change report", command: "changes", schema: savedSchema, version: SCHEMA });
}

export function givenBy({ files, symbols }: ChangeReport): GivenChanges {
  const counted = files.filter(({ effect }) => effect !== "ignored");
  const isBySymbol = ({ effect, change }: (typeof files)[number]): boolean =>
    effect === "source" && change !== "deleted";
  return {
    files: counted.filter((each) => !isBySymbol(each)).map(({ file }) => file),
    sources: counted.filter(isBySymbol).map(({ file }) => file),
    symbols: symbols.map(({ file, symbol }) => ({ file, id: symbol })),
  };
}

const EFFECTS: Record<string, string> = {
  ignored: "ignored",
  rule: "selects the tests of its rule",
  config: "runs its suites whole",
  source: "no symbol changed",
  unparsable: "does not parse",
  snapshot: "selects the tests that own it",
  claimed: "counts as a change to its module",
  named: "selects the tests that reach its name",
  unmapped: "unmapped, so its suites run whole",
};

export function renderChanges({ files, symbols }: ChangeReport, options: TextOptions): string {
  const withSymbols = new Set(symbols.map(({ file }) => file));
  const others = files.filter(({ file, effect }) => effect !== "source" || !withSymbols.has(file));
  const all = { ...options, verbose: true };
  const sections = [
    listSection(
      "Symbols",
      placedRows(symbols, options.width - 20).map(
        (row, index) => `${symbols[index]!.change.padEnd(8)} ${symbols[index]!.kind.padEnd(8)} ${row}`,
      ),
      all,
    ),
    listSection(
      "Files",
      others.map(({ change, file, effect }) => `${change.padEnd(8)} ${file}: ${EFFECTS[effect]}`),
      all,
    ),
  ];
  return symbols.length + others.length > 0 ? paragraphs(sections) : "Nothing changed.\n";
}
