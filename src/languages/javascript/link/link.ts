import { runKey, symbolKey } from "../../../graph/keys";
import { linkClasses, linkMember } from "./classes";
import { linkBoundFunctions, linkExportedRunes } from "./doubts";
import { linkConventions, linkExports } from "./exports";
import type { JavaScriptFile } from "./file";
import { linkImports, linkLoad } from "./imports";
import { linkLibraryCalls } from "./library-calls";
import { linkLoadOrder } from "./load-order";
import { type Layout, layOut, timingIn } from "./nodes";
import { linkText } from "./paths";
import { linkReference, linkWrite } from "./references";
import { type Entry, findRegistrations, linkEntry } from "./registrations";
import { linkTypes } from "./types";

export function linkFile(file: JavaScriptFile): void {
  const { path, facts, out } = file;
  detachMain(file);
  const entries = findRegistrations(file);
  linkLibraryCalls(file);
  linkBoundFunctions(file);
  linkExportedRunes(file);
  const layout = layOut(file);
  linkImports(file, layout.load);
  linkEntries(file, layout, entries);
  linkUnits(file, layout);
  numberTwins(file, layout);
  linkLoadOrder(file);
  for (const [{ unit, line, deferred }, act] of file.atCalls) {
    for (const sink of layout.sinks[unit]!)
      if (timingIn(sink, deferred ? "stored" : "runs")) act(file.site(sink.node.key, line));
  }
  // A file of types alone is no source that some convention might load.
  if (facts.types && facts.units.length === 1 && facts.exports.length + facts.stars.length === 0) {
    layout.load.declaration.minor = facts.imports.every(({ kind }) => kind !== "effect");
  }
  for (const { key, declaration, print } of [...layout.nodes.values(), linkExports(file)]) {
    out.declare(key, { ...declaration, print: print.finish() });
  }
  linkConventions(file);
  linkTypes(file);
  if (facts.units.some(({ main }) => main)) out.edge(runKey(path), mainKey(path), "runs", 1, { timing: "escapes" });
}

function mainKey(path: string): string {
  return symbolKey(path, "(main)");
}

function detachMain(file: JavaScriptFile): void {
  const key = mainKey(file.path);
  for (const [index, { main }] of file.facts.units.entries())
    if (main) file.detached.set(index, { key, kind: "function", id: key });
}

function linkEntries(file: JavaScriptFile, { nodes }: Layout, entries: Entry[]): void {
  const latest = new Map<string, string>();
  for (const entry of entries) {
    linkEntry(file, entry);
    // The order of a registry's entries is part of it.
    nodes.get(entry.key)!.print.text(`${entry.registry} after ${latest.get(entry.registry)}`);
    latest.set(entry.registry, entry.key);
  }
}

/**
 * The same call may give another value each time, so variables with the same code differ by their order.
 *
 *     const first = nextId();
 *     const second = nextId();
 */
function numberTwins({ facts }: JavaScriptFile, { sinks }: Layout): void {
  const counts = new Map<string, number>();
  const mayDiffer = new Set(
    facts.bindings.flatMap(([, binding]) =>
      "alias" in binding || binding.shape === "collection" ? [] : binding.symbol,
    ),
  );
  for (const [index, { kind, name, parent, eager }] of facts.units.entries()) {
    if (kind !== "variable" || eager === undefined || !mayDiffer.has(name)) continue;
    const { print } = sinks[index]![0]!.node;
    const code = `${parent} ${print.finish()}`;
    const earlier = counts.get(code) ?? 0;
    counts.set(code, earlier + 1);
    if (earlier > 0) print.integer(earlier);
  }
}

function linkUnits(file: JavaScriptFile, layout: Layout): void {
  const lineages = linkClasses(file, layout);
  for (const [index, unit] of file.facts.units.entries()) {
    const sinks = layout.sinks[index]!;
    for (const mention of unit.references ?? []) linkReference(file, sinks, mention);
    for (const mention of unit.members ?? []) linkMember(file, lineages, index, sinks, mention);
    for (const mention of unit.strings ?? []) linkText(file, sinks, mention);
    for (const mention of unit.loads ?? []) linkLoad(file, sinks, mention);
    if (unit.into && !file.detached.has(index)) linkWrite(file, sinks, unit);
    for (const captured of unit.captures ?? []) {
      const holder = layout.sinks[captured]![0]!.node;
      if (holder !== layout.load) sinks[0]!.node.edge(holder.key, "uses a variable of", unit.line, "unwraps");
    }
  }
}
