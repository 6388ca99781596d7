import { matchesAny } from "../../base/globs";
import { foldersAbove } from "../../base/paths";
import type { Changes } from "../../changes/changes";
import { loadKey } from "../../graph/keys";
import { hopsOf } from "../../graph/reach/chains";
import { reach } from "../../graph/reach/reach";
import { allOf, matchTests } from "../matching";
import type { Evidence } from "../merge";
import { codeTouch, folderTouch, partsOf, type Touch } from "../recorder";
import { outlineIn, type Subject } from "../state";
import { changedBodies, changedHeads, holdersOf } from "./functions";

/** The tests that were seen to execute or read a part of the change, each with the symbol or file in question. */
export function seenToExecute(
  subject: Subject,
  evidence: Evidence,
  changes: Changes,
  tests: number[],
): Map<number, string> {
  const { graph } = subject.analysis;
  const changed = changedTouches(subject, changes);
  const origins = evidence.touches.map((touch) => changed.get(touch));
  const originIn = (touched: number[]): string | undefined => origins[touched.find((index) => origins[index]) ?? -1];
  const seen = new Map<number, string>();

  const loads = new Map<number, string>();
  for (const [anchor, touched] of evidence.shared) {
    const [path, id] = partsOf(anchor);
    const origin = id === "" ? originIn(touched) : undefined;
    if (origin !== undefined) loads.set(graph.find(loadKey(path)), origin);
  }
  loads.delete(-1);
  for (const [test, chain] of reach(graph, tests, [...loads.keys()]).chains) {
    seen.set(test, loads.get(hopsOf(chain).at(-1)!.node)!);
  }

  const hits = new Map(evidence.traces.map((trace) => [trace, originIn(trace.touched)]));
  for (const [test, match] of matchTests(graph, tests, evidence.traces)) {
    const trace = allOf(match).find((each) => hits.get(each));
    if (trace) seen.set(test, hits.get(trace)!);
  }
  return seen;
}

function changedTouches({ analysis, recorder }: Subject, { files, symbols }: Changes): Map<Touch, string> {
  const { before, after, config } = analysis;
  const touches = new Map<Touch, string>();
  const sources = new Set(symbols.map(({ symbol }) => symbol.file));
  before.prefetch(files.map(({ path }) => path).filter((path) => sources.has(path)));
  for (const { path, change, effect } of files) {
    if (matchesAny(path, config.ignore)) continue;
    touches.set(path, path);
    if (change !== "modified" && effect !== "ignored") {
      for (const folder of foldersAbove(path).slice(0, 1)) touches.set(folderTouch(folder), path);
    }
    if (!sources.has(path)) continue;
    const [old, current] = [before, after].map((side) => outlineIn(recorder, side, path));
    const own = symbols.map(({ symbol }) => symbol).filter(({ file }) => file === path);
    const functions = new Map(
      [...(old?.functions ?? []), ...(current?.functions ?? [])].map((each) => [each.id, each]),
    );
    const holderOf = (id: string): (typeof own)[number] | undefined => holdersOf(own, functions.get(id)!)[0];
    const bodies = [...(old ? changedBodies(old, current) : []), ...(current ? changedBodies(current, old) : [])];
    const heads = old && current ? changedHeads(old, current).map(({ id }) => id) : [];
    for (const id of [...bodies, ...heads.filter(holderOf)]) {
      if (!holderOf(id)?.ignoredBy) touches.set(codeTouch(path, id), holderOf(id)?.id ?? path);
    }
  }
  return touches;
}
