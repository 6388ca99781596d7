import type { Analysis } from "../analysis/analyse";
import { derived } from "../base/collections";
import { decodeText } from "../base/text";
import type { Snapshot } from "../git/snapshot";
import { LARGEST_SOURCE } from "../graph/facts";
import { type Fingerprint, fingerprintOf } from "../graph/fingerprint";
import { type Graph, NEW } from "../graph/graph";
import type { Suite } from "../graph/plugins";
import { NO_GATE, TIMING_MASK } from "../graph/store";
import { runnerNamed } from "../graph/suites";
import { tellingArguments } from "./arguments";
import type { FileState, Signature } from "./model";
import type { Outline, Recorder } from "./recorder";

/** One suite of an analysis, with the means to record it. */
export interface Subject {
  analysis: Analysis;
  suite: Suite;
  recorder: Recorder;
}

export function subjectOf(analysis: Analysis, suite: Suite): Subject | undefined {
  const recorder = runnerNamed(analysis.project, suite.runner).record;
  return recorder && { analysis, suite, recorder };
}

export function settingsOf({ analysis, suite: { root, command, fullCommand, env } }: Subject): Fingerprint {
  return fingerprintOf(
    JSON.stringify([root, command, fullCommand, env, ...tellingArguments(analysis.runnerArguments)]),
  );
}

export function outlineIn(recorder: Recorder, snapshot: Snapshot, path: string): Outline | undefined {
  const bytes = recorder.sources.test(path) ? snapshot.read(path) : undefined;
  return bytes && bytes.length <= LARGEST_SOURCE ? recorder.outline(path, bytes) : undefined;
}

/** The present state of some files that exist. Given `outlines`, it makes none itself. */
export function fileStates(
  { analysis, suite, recorder }: Subject,
  paths: readonly string[],
  outlines?: Map<string, Outline>,
): Map<string, FileState> {
  const { after, project } = analysis;
  const runner = runnerNamed(project, suite.runner);
  const isConfig = (path: string): boolean => suite.configs.includes(path) || (runner.isManifest?.(path) ?? false);
  const isRead = (path: string): boolean => isConfig(path) || (!outlines && recorder.sources.test(path));
  const essenceOf = (path: string, text: string): Fingerprint => {
    try {
      return fingerprintOf(runner.essence?.(path, text, project, suite) ?? text);
    } catch {
      return fingerprintOf(text);
    }
  };
  after.prefetch(paths.filter(isRead));
  return new Map(
    paths.map((path) => {
      const bytes = isConfig(path) ? after.read(path) : undefined;
      const essence = bytes && essenceOf(path, decodeText(bytes));
      const outline = outlines ? outlines.get(path) : outlineIn(recorder, after, path);
      return [path, { entry: after.entry(path)!, essence, outline }];
    }),
  );
}

/** By node, for every symbol on the new side. Two signatures differ when `changedSymbols` would report the symbol. */
export const signaturesOf = derived((graph: Graph): Map<number, Signature> => {
  const units = [...graph.sides.keys()].filter((unit) => graph.sides[unit]! & NEW);
  return signaturesIn(graph, units);
});

export function signaturesIn(graph: Graph, units: number[]): Map<number, Signature> {
  const { from, to, gate, traits, edgeEnd } = graph.columns;
  const keyPrints = new Float64Array(graph.size);
  const signatures = new Map<number, Signature>();
  for (const unit of units) {
    const own = new Map<number, Signature>();
    for (const { node, print, header } of graph.symbolsOfUnit(unit)) {
      own.set(node, [graph.keyOf(node), print, header ?? 0, 0]);
    }
    const seen = new Set<number>();
    for (let edge = edgeEnd[unit - 1] ?? 0; edge < edgeEnd[unit]!; edge++) {
      const signature = own.get(from[edge]!);
      if (!signature || gate[edge]! < NO_GATE) continue;
      const [target, timing] = [to[edge]!, traits[edge]! & TIMING_MASK];
      const link = (from[edge]! * graph.size + target) * (TIMING_MASK + 1) + timing;
      if (seen.has(link)) continue;
      seen.add(link);
      keyPrints[target] ||= fingerprintOf(graph.keyOf(target));
      // A sum, so that the order of the edges does not count.
      signature[3] = (signature[3] + (fingerprintOf(keyPrints[target]!, timing) % 2 ** 48)) % 2 ** 48;
    }
    for (const [node, signature] of own) signatures.set(node, signature);
  }
  return signatures;
}
