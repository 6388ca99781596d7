import { sumOf, unique } from "../../base/collections";
import type { GraphSymbol } from "../../graph/graph";
import { CONFIDENCES } from "../../graph/model";
import { type Hop, hopsOf } from "../../graph/reach/chains";
import type { Review } from "../../integrations/review";
import type { Cause, Selection } from "../../selection/model";
import { selectedFiles } from "../../selection/work";
import { type Step, stepOf } from "../chains";
import type { PageData, PageStep, PageTest } from "./page-data";

export function collectPage(selection: Selection, review: Review): PageData {
  const { graph } = selection.analysis;
  const { report, summary, savings } = review;
  const texts = new Table<string>();
  const steps = new Table<PageStep>();
  const add = ({ symbol, file, line, edge = "" }: Step, kind: string, next: number): number =>
    steps.add([texts.add(symbol), texts.add(kind), texts.add(file), line, texts.add(edge), next]);
  const addChain = (chain: Hop): number =>
    hopsOf(chain).reduceRight((next, hop) => {
      const step = stepOf(graph, hop, selection.origins);
      const { kind = "file", entry } = graph.symbol(hop.node) ?? {};
      return step ? add({ ...step, symbol: entry?.name ?? step.symbol }, kind, next) : next;
    }, -1);
  const addCause = (test: GraphSymbol, cause: Cause): number => {
    if ("chain" in cause) return addChain(cause.chain);
    const origin = add({ symbol: cause.origin, file: cause.origin, line: 1 }, "file", -1);
    return add({ symbol: test.id, file: test.file, line: test.line, edge: cause.because }, "test", origin);
  };

  const tests = selection.suites
    .flatMap((suite) => selectedFiles(graph, suite))
    .flatMap(({ selected }) => selected)
    .map(({ test, cause }): PageTest => {
      const confidence = "chain" in cause ? CONFIDENCES[cause.chain.level]! : 1;
      return [texts.add(test.file), (test.name ?? []).join(" › "), addCause(test, cause), confidence];
    });
  const untested = [
    ...selection.entryPoints.filter(({ tested }) => !tested).map(({ chain }) => addChain(chain)),
    ...selection.untested.map(({ id, file, line, kind }) => add({ symbol: id, file, line }, kind, -1)),
  ];
  const sum = (key: "selected" | "total"): number => sumOf(report.suites, (suite) => suite[key]);
  const compared = report.merge_base && `Compared with ${report.base} at ${report.merge_base.slice(0, 7)}`;
  return {
    summary,
    detail: [savings, compared].filter(Boolean).join(" · "),
    runsAll: report.verdict === "run_all",
    share: sum("selected") / Math.max(1, sum("total")),
    notes: notesOf(review).filter(({ items }) => items.length > 0),
    texts: texts.items,
    steps: steps.items,
    tests,
    untested,
  };
}

function notesOf({ report, journeys, warnings }: Review): PageData["notes"] {
  const note = (title: string, items: string[], isWarning = false): PageData["notes"][number] => ({
    title,
    items,
    isWarning,
  });
  return [
    note("Why a suite runs whole", unique(report.reasons.map(({ message }) => message)), true),
    note("Warnings", warnings, true),
    note("Changed, but no test reaches it", report.untested),
    note(
      "Journeys to check",
      journeys.map(({ id, name, verify_manually: isGuess }) => `${id} ${name}${isGuess ? " (verify manually)" : ""}`),
    ),
    note(
      "Entry points reached",
      report.entry_points.map(({ kind, name, tested }) => `${kind} ${name}${tested ? "" : " (no test visits it)"}`),
    ),
    note(
      "Blind spots that widened the selection",
      report.blind_spots.map(({ file, line, kind }) => `${file}:${line} ${kind.replaceAll("_", " ")}`),
    ),
    note("Changed, and ignored", report.ignored),
  ];
}

/** A list that holds each item once. */
class Table<Item> {
  readonly items: Item[] = [];
  private readonly indexes = new Map<string, number>();

  add(item: Item): number {
    const key = String(item);
    if (!this.indexes.has(key)) this.indexes.set(key, this.items.push(item) - 1);
    return this.indexes.get(key)!;
  }
}
