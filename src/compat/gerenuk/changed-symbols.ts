import * as v from "valibot";
import type { Analysis } from "../../analysis/analyse";
import { unique } from "../../base/collections";
import { compareText } from "../../base/text";
import type { Changes, GivenChanges } from "../../changes/changes";
import type { SymbolChange } from "../../changes/symbols";
import { traitsOf } from "../../graph/facts";
import type { Graph, GraphSymbol } from "../../graph/graph";
import { loadKey } from "../../graph/keys";
import { suitesOwning } from "../../graph/suites";
import { parseSaved } from "../../report/saved";
import { isPython, type Settings } from "./settings";

const symbolSchema = v.object({
  symbol: v.string(),
  file: v.string(),
  kind: v.picklist(["function", "method", "class"]),
  line: v.number(),
  column: v.number(),
  change: v.picklist(["added", "modified", "deleted"]),
  ignored_by: v.optional(v.string()),
});

const reportSchema = v.object({
  base: v.string(),
  merge_base: v.string(),
  changed_symbols: v.array(symbolSchema),
  ignored_symbols: v.array(symbolSchema),
  module_level_changes: v.array(v.object({ module: v.string(), file: v.string() })),
  non_python_changes: v.array(v.string()),
  ignored_paths: v.optional(v.array(v.string()), []),
  test_files_changed: v.array(v.string()),
  errors: v.array(v.unknown()),
});

export type SymbolRow = v.InferOutput<typeof symbolSchema>;
/** What `changed-symbols --format json` prints and `impacted-tests --changed` reads. */
export type ChangedSymbols = v.InferOutput<typeof reportSchema>;

const TEST_CODE = /(^|\/)(tests?\/|test_[^/]*$)|_test\.py$/;

export function toChangedSymbols(analysis: Analysis, changes: Changes, settings: Settings): ChangedSymbols {
  const { graph, project, after, comparison } = analysis;
  const isTestCode = (path: string): boolean => TEST_CODE.test(path) || suitesOwning(project, path).length > 0;
  const python = changes.files.filter(({ path }) => isPython(path)).map(({ path }) => path);
  const others = changes.files.filter(({ path }) => !isPython(path));
  const ignored = others.filter(({ path, effect }) => effect === "ignored" || settings.isIgnored(path));
  const problems = python.flatMap((file) => {
    const problem = after.entry(file) && traitsOf(project, file)?.problem;
    return problem ? { file, ...problem } : [];
  });

  const rows = new Map<string, SymbolRow>();
  const unparsable = new Set(problems.map(({ file }) => file));
  const modules = new Set([...unparsable].filter((file) => !TEST_CODE.test(file)));
  const definitions = new Definitions(graph, changes.symbols);
  // A symbol of another file can change too, when a name in it resolves differently. The walk finds those.
  const sources = new Set(python.filter((file) => !TEST_CODE.test(file) && !unparsable.has(file)));
  for (const { symbol, change } of changes.symbols) {
    const { file, kind } = symbol;
    if (!sources.has(file) || kind === "test" || kind === "entry") continue;
    const owner = definitions.around(symbol);
    if (!owner) modules.add(file);
    else if (owner.node === symbol.node) rows.set(`${file} ${owner.id}`, { ...rowOf(owner), change });
    else if (!rows.has(`${file} ${owner.id}`)) rows.set(`${file} ${owner.id}`, { ...rowOf(owner), change: "modified" });
  }
  const sorted = [...rows.values()].sort((one, other) => compareText(one.symbol, other.symbol));
  return {
    base: comparison.base.name ?? "",
    merge_base: comparison.base.mergeBase ?? "",
    changed_symbols: sorted.filter((row) => row.ignored_by === undefined),
    ignored_symbols: sorted.filter((row) => row.ignored_by !== undefined),
    module_level_changes: [...modules]
      .map((file) => ({ module: graph.symbol(graph.find(loadKey(file)))!.id, file }))
      .sort((one, other) => compareText(one.module, other.module)),
    non_python_changes: others.filter((file) => !ignored.includes(file)).map(({ path }) => path),
    ignored_paths: ignored.map(({ path }) => path),
    test_files_changed: python.filter(isTestCode),
    errors: problems.map(({ file, line, message }) => `${file}:${line} does not parse: ${message}`),
  };
}

export function rowOf({ id, file, kind, line, column = 1, ignoredBy }: GraphSymbol): Omit<SymbolRow, "change"> {
  const row = { symbol: id, file, kind: kind as SymbolRow["kind"], line, column };
  return ignoredBy === undefined ? row : { ...row, ignored_by: ignoredBy };
}

/** gerenuk knows fewer symbols: a closure belongs to its function, an attribute to its class, a constant to its module. */
class Definitions {
  private readonly byFile = new Map<string, Map<string, GraphSymbol>>();

  constructor(
    private readonly graph: Graph,
    private readonly changes: SymbolChange[],
  ) {}

  around({ id, file }: GraphSymbol): GraphSymbol | undefined {
    const definitions = this.byFile.get(file) ?? this.read(file);
    const [module, name = ""] = id.split(":");
    const parts = name.split(".");
    let owner: GraphSymbol | undefined;
    for (let length = 1; length <= parts.length && (!owner || owner.kind === "class"); length++) {
      owner = definitions.get(`${module}:${parts.slice(0, length).join(".")}`) ?? owner;
    }
    return owner;
  }

  private read(file: string): Map<string, GraphSymbol> {
    const changed = this.changes.map(({ symbol }) => symbol).filter((symbol) => symbol.file === file);
    const definitions = [...changed, ...this.graph.symbolsIn(file)].filter(
      ({ kind, id }) => (kind === "function" || kind === "method" || kind === "class") && !id.includes("<"),
    );
    const byId = new Map(definitions.map((symbol) => [symbol.id, symbol]));
    this.byFile.set(file, byId);
    return byId;
  }
}

export function parseChangedSymbols(text: string, name: string): ChangedSymbols {
  return parseSaved(text, name, { title: "changed-symbols report", command: "changed-symbols", schema: reportSchema });
}

/** A saved symbol stands for all that belongs to it, and a saved module for its whole file. */
export function statedBy(graph: Graph, saved: ChangedSymbols): GivenChanges {
  const symbols = saved.changed_symbols.flatMap(({ symbol, file }) => {
    const inner = graph.symbolsIn(file).filter(({ id, kind }) => id.startsWith(`${symbol}.`) && kind !== "method");
    return [symbol, ...inner.map(({ id }) => id)].map((id) => ({ file, id }));
  });
  const modules = saved.module_level_changes.map(({ file }) => file);
  return {
    files: [...modules, ...saved.test_files_changed, ...saved.non_python_changes],
    sources: unique(symbols.map(({ file }) => file)),
    symbols,
  };
}
