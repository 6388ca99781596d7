import { unique } from "../../base/collections";
import { foldersAbove } from "../../base/paths";
import { classifyFile, type FileChange } from "../../changes/files";
import { mentionedBy } from "../../changes/mentions";
import { Names } from "../../changes/names";
import { idOf } from "../../git/listing";
import type { Graph } from "../../graph/graph";
import { ANY_CHANGE, loadKey } from "../../graph/keys";
import type { FileState, Recording } from "../model";
import { codeTouch, folderTouch, type Outline, type Touch, UNRECORDED } from "../recorder";
import { fileStates, type Subject, signaturesIn, signaturesOf } from "../state";
import { changedBodies, changedHeads, holds, isCallable, isDefinedFunction, isInBody } from "./functions";

/** How the repository differs from the one that a recording was made on. */
export interface Drift {
  /** Whoever touched one of these is in doubt. */
  touches: Set<Touch>;
  /** Changed nodes that no test enters, such as constants. The functions that refer to them witness the change. */
  indirect: Set<number>;
  /** Changed nodes without a witness. Whoever reaches them in the graph is in doubt. */
  unwitnessed: Set<number>;
  files: FileChange[];
  /** The present outline of a file. */
  outlineOf(path: string): Outline | undefined;
}

export async function driftOf(subject: Subject, recording: Recording): Promise<Drift> {
  const { after, graph } = subject.analysis;
  const old = new Map(recording.files);
  const paths = unique([...old.keys(), ...after.paths()]).filter((path) => old.get(path)?.entry !== after.entry(path));
  const current = fileStates(
    subject,
    paths.filter((path) => after.entry(path)),
  );
  const drift: Drift = {
    touches: new Set([UNRECORDED]),
    indirect: new Set(),
    unwitnessed: new Set(),
    files: await classify(subject, paths, old, current),
    outlineOf: (path) => (current.get(path) ?? old.get(path))?.outline,
  };
  for (const file of drift.files) compareFile(subject, drift, file, old.get(file.path), current.get(file.path));
  // While only bodies differ, every name still means what it did, and the symbols need not be compared.
  const keepsNames = (path: string): boolean => {
    const skeleton = old.get(path)?.outline?.skeleton;
    return skeleton !== undefined && skeleton === current.get(path)?.outline?.skeleton;
  };
  if (paths.every(keepsNames)) compareLoads(subject, recording, drift, paths);
  else compareSymbols(subject, recording, drift);
  const anyChange = graph.find(ANY_CHANGE);
  if (anyChange >= 0 && drift.files.some(({ effect }) => effect !== "ignored")) drift.unwitnessed.add(anyChange);
  return drift;
}

/** The old contents are not at hand, so each file is taken as wholly changed, and its essence then has the last word. */
async function classify(
  { analysis }: Subject,
  paths: string[],
  old: Map<string, FileState>,
  current: Map<string, FileState>,
): Promise<FileChange[]> {
  const mentions = await mentionedBy(analysis, paths);
  const common = { analysis: { ...analysis, before: analysis.after }, names: new Names(analysis), whole: true };
  return paths.map((path) => {
    const [before, now] = [old.get(path), current.get(path)];
    const hasSymbolChanges = now !== undefined && !isSameCode(before?.outline, now.outline);
    const file = classifyFile({ ...common, path, hasSymbolChanges, mentions: mentions.get(path) });
    const isHarmless = file.effect === "config" && before?.essence !== undefined && before.essence === now?.essence;
    return { ...file, change: !now ? "deleted" : before ? "modified" : "added", ...(isHarmless && { reasons: [] }) };
  });
}

function isSameCode(old: Outline | undefined, current: Outline | undefined): boolean {
  return old !== undefined && old.skeleton === current?.skeleton && changedBodies(old, current).length === 0;
}

function compareFile(
  { analysis: { graph } }: Subject,
  { touches, indirect, unwitnessed }: Drift,
  { path, change, nodes }: FileChange,
  old: FileState | undefined,
  current: FileState | undefined,
): void {
  touches.add(path);
  if (change !== "modified") for (const folder of foldersAbove(path)) touches.add(folderTouch(folder));
  if (change === "deleted") touches.add(codeTouch(path));
  for (const node of nodes) (change === "modified" ? indirect : unwitnessed).add(node);
  if (old?.outline) for (const id of changedBodies(old.outline, current?.outline)) touches.add(codeTouch(path, id));

  const symbols = graph.symbolsIn(path);
  const isModeChange =
    old && current && old.entry.replace(idOf(old.entry), "") !== current.entry.replace(idOf(current.entry), "");
  if (!old?.outline || !current?.outline || isModeChange) {
    for (const { node } of symbols) unwitnessed.add(node);
    return;
  }
  for (const changed of changedHeads(old.outline, current.outline).filter(({ id }) => !id.includes("/"))) {
    touches.add(codeTouch(path, changed.id));
    for (const symbol of symbols) if (isCallable(symbol) && holds(symbol, changed)) indirect.add(symbol.node);
  }
}

/** A body may still shape its module's load: by a `vi.mock`, or by the last use of an import, which TypeScript then drops. */
function compareLoads({ analysis: { graph } }: Subject, recording: Recording, drift: Drift, paths: string[]): void {
  const loads = paths.map((path) => graph.find(loadKey(path))).filter((node) => node >= 0 && graph.unitOf(node) >= 0);
  const signatures = signaturesIn(
    graph,
    loads.map((node) => graph.unitOf(node)),
  );
  const keys = new Set(paths.map(loadKey));
  const old = new Map(recording.signatures.filter(([key]) => keys.has(key)).map((each) => [each[0], each.join()]));
  for (const node of loads) if (old.get(graph.keyOf(node)) !== signatures.get(node)?.join()) drift.indirect.add(node);
}

function compareSymbols({ analysis: { graph } }: Subject, recording: Recording, drift: Drift): void {
  const gone = new Map(recording.signatures.map((signature) => [signature[0], signature]));
  for (const [node, [key, print, header, links]] of signaturesOf(graph)) {
    const old = gone.get(key);
    gone.delete(key);
    if (old?.[1] === print && old[3] === links) continue;
    const symbol = graph.symbol(node)!;
    const functions = (drift.outlineOf(symbol.file)?.functions ?? []).filter((inner) => holds(symbol, inner));
    const inside = functions.map(({ id }) => codeTouch(symbol.file, id));
    const isEdited =
      isDefinedFunction(symbol) && old?.[2] === header && inside.some((touch) => drift.touches.has(touch));
    if (!isEdited) drift.indirect.add(node);
    else if (old[3] !== links) {
      // A name that leads elsewhere may be in any function of the symbol, or in its head.
      for (const touch of inside) drift.touches.add(touch);
      if (ownEdgesOf(graph, node).some((edge) => !isInBody(graph, edge, functions))) drift.indirect.add(node);
    }
  }
  // That a member is gone can show without a call, as in `hasattr`, so its class counts as changed.
  for (const key of gone.keys()) {
    for (const node of [key, key.replace(/\.[^./:]+$/, "")].map((each) => graph.find(each))) {
      if (node >= 0) drift.indirect.add(node);
    }
  }
}

/** The edges that a symbol's own file gives it. */
function ownEdgesOf(graph: Graph, node: number): number[] {
  const { from, edgeEnd } = graph.columns;
  const unit = graph.unitOf(node);
  const edges: number[] = [];
  for (let edge = edgeEnd[unit - 1] ?? 0; edge < edgeEnd[unit]!; edge++) if (from[edge] === node) edges.push(edge);
  return edges;
}
