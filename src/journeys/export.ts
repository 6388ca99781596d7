import type { Analysis } from "../analysis/analyse";
import { groupBy } from "../base/collections";
import { compareText, count } from "../base/text";
import { UserError } from "../base/user-error";
import { VERIFY_MANUALLY } from "../report/confidence";
import { codeSpan } from "../report/markdown";
import { qualifiedName, resolveEntries } from "./entries";
import { footprints } from "./footprint";
import { repositoryName } from "./ledger";
import { blockingProblems, type EntryNote, noteOf, registryWarnings } from "./problems";
import type { Registry } from "./registry";

interface MappedSymbol {
  symbol: string;
  kind: string;
  lines: [number, number];
  journeys: string[];
  confidence: Record<string, number>;
  verify_manually: string[];
}

/** Which journeys reach each symbol. */
export interface JourneyMap {
  meta: {
    repo: string;
    schema: 1;
    commit: string;
    symbols: number;
    warnings: string[];
    unchecked_entries: EntryNote[];
    registry_approval: "approved" | "unapproved";
  };
  files: Record<string, MappedSymbol[]>;
}

export function mapJourneys(analysis: Analysis, registry: Registry, commit: string): JourneyMap {
  const { graph, repository, failure } = analysis;
  if (failure !== undefined)
    throw new UserError(`the repository could not be indexed: ${failure}. No map was written.`);
  const entries = resolveEntries(analysis, registry);
  const blocking = blockingProblems(analysis, registry, entries);
  if (blocking.length > 0) throw new UserError(`BLOCKED, so no map was written: ${blocking.join(" ")}`);

  const symbols = graph.allSymbols().filter(({ kind }) => kind !== "entry" && kind !== "test");
  const groups = registry.journeys.map((journey) =>
    entries.flatMap((each) => (each.journey === journey ? each.roots : [])),
  );
  const reached = footprints(
    graph,
    groups,
    symbols.map(({ node }) => node),
  );
  const rows = symbols.flatMap((symbol) => {
    const hits = registry.journeys.flatMap(({ id }, index) => {
      const confidence = reached[index]!.get(symbol.node);
      return confidence === undefined ? [] : [[id, confidence] as const];
    });
    const row: MappedSymbol = {
      symbol: symbol.kind === "load" ? "(module)" : qualifiedName(symbol),
      kind: symbol.kind === "load" ? "module" : symbol.kind,
      lines: [symbol.line, symbol.endLine ?? symbol.line],
      journeys: hits.map(([id]) => id),
      confidence: Object.fromEntries(hits),
      verify_manually: hits.filter(([, confidence]) => confidence <= VERIFY_MANUALLY).map(([id]) => id),
    };
    return hits.length > 0 ? [{ file: symbol.file, row }] : [];
  });
  rows.sort((one, other) => compareText(one.file, other.file) || one.row.lines[0] - other.row.lines[0]);
  const files = [...groupBy(rows, ({ file }) => file)].map(([file, own]) => [file, own.map(({ row }) => row)]);
  return {
    meta: {
      repo: repositoryName(repository),
      schema: 1,
      commit,
      symbols: rows.length,
      warnings: registryWarnings(registry, entries),
      unchecked_entries: entries.filter(({ state }) => state === "unchecked").map(noteOf),
      registry_approval: registry.approved ? "approved" : "unapproved",
    },
    files: Object.fromEntries(files),
  };
}

export function renderMap({ meta, files }: JourneyMap, registry: Registry): string {
  const tables = Object.entries(files).flatMap(([file, rows]) => [
    `## ${code(file)}`,
    "",
    "| Symbol | Journeys | Lines |",
    "| --- | --- | --- |",
    ...rows.map(({ symbol, journeys, verify_manually: weak, lines }) => {
      const ids = journeys.map((id) => plain(id) + (weak.includes(id) ? "!" : ""));
      return `| ${code(symbol).replaceAll("|", "\\|")} | ${ids.join(" ")} | ${lines.join("-")} |`;
    }),
    "",
  ]);
  return [
    `# Journey map of ${plain(meta.repo)}`,
    "",
    `${count(meta.symbols, "symbol")} at ${meta.commit}. A \`!\` marks a weak link: verify that journey manually.`,
    "",
    ...meta.warnings.flatMap((warning) => [`> ${plain(warning)}`, ""]),
    ...registry.journeys.map(({ id, name }) => `- **${plain(id)}** ${plain(name)}`),
    "",
    ...tables,
  ].join("\n");
}

function plain(text: string): string {
  return text.replace(/[\\`*_[\]<>|&~]/g, "\\$&").replace(/\s+/g, " ");
}

function code(text: string): string {
  return codeSpan(text.replace(/[\r\n]/g, " "));
}
