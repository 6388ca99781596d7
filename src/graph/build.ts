import { idOf } from "../git/listing";
import { Snapshot } from "../git/snapshot";
import type { Index } from "./cache/index-file";
import { StringTable } from "./cache/string-table";
import type { Extractor } from "./extractor";
import { LARGEST_SOURCE, mayBeScript } from "./facts";
import { Graph, type Relinked, type StoredUnits } from "./graph";
import { JOINS, linkUnit, pluginUnits } from "./link";
import type { Manifest } from "./model";
import type { Plugins } from "./plugins";
import { type LinkSettings, Project } from "./project";
import { layGroundwork } from "./reach/groundwork";
import { GraphStore } from "./store";

export interface BuildContext {
  plugins: Plugins;
  settings: LinkSettings;
  extractor: Extractor;
  /** Called as files are read and linked. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

const UNIT = "@unit ";

/** Indexes a commit, keeping from an index of another commit every unit whose reads are unchanged. */
export function buildIndex(
  context: BuildContext,
  commit: string | undefined,
  snapshot: Snapshot,
  earlier: Index | undefined,
): Index {
  const before = earlier && new Snapshot(earlier.listing, snapshot.blobs, undefined, earlier.linkTexts);
  const project = openProject(context, snapshot, earlier, before);
  const { memo } = project;
  const store = new GraphStore();
  const copy = earlier && store.copier(earlier.graph);
  const earlierUnits = new Map(Array.from(earlier?.units ?? [], (id, unit) => [memo.keyOf(id), unit]));
  // Before the plugins are loaded, since the command tunes itself to the size of the work.
  context.onProgress?.(0, snapshot.paths().length);
  const names = [...snapshot.paths(), ...pluginUnits(project)];
  const roots = names.map((name, done) => {
    context.onProgress?.(done, names.length);
    const unit = earlierUnits.get(UNIT + name);
    if (unit !== undefined && memo.holds(earlier!.units[unit]!)) {
      copy!(unit);
      return earlier!.units[unit]!;
    }
    const { id } = link(project, name, store);
    memo.release(UNIT + name);
    return id;
  });
  roots.push(memo.perform(UNIT + JOINS, () => joinHubs(context, store, 0)));
  const packed = memo.pack(roots);
  const { listing, linkTexts } = snapshot;
  const settings = JSON.stringify(context.settings);
  const indexed = { commit, settings, listing, linkTexts, graph: store.pack(), memo: packed.memo, units: packed.roots };
  return { ...indexed, groundwork: layGroundwork(new Graph(store, unitsOf(indexed), [])) };
}

/** Adds to the base's graph the new edges of every unit that the edits affect. The old edges stay, since both count. */
export function extendIndex(
  context: BuildContext,
  index: Index,
  before: Snapshot,
  after: Snapshot,
): { graph: Graph; project: Project } {
  context.extractor.startEdits();
  const project = openProject(context, after, index, before);
  const { memo } = project;
  const store = new GraphStore(index.graph);
  const joined = store.keys.size;
  const stored = unitsOf(index);
  const affected: { name: string; replaces: number }[] = [];
  index.units.forEach((id, unit) => {
    if (!memo.holds(id)) affected.push({ name: stored.nameOf(unit), replaces: unit });
  });
  for (const name of after.differences(before)) if (!before.entry(name)) affected.push({ name, replaces: -1 });
  const relinked = affected.map((unit, done): Relinked => {
    context.onProgress?.(done, affected.length);
    return { ...unit, manifest: link(project, unit.name, store).manifest };
  });
  relinked.push({ name: JOINS, replaces: -1, manifest: joinHubs(context, store, joined) });
  return { graph: new Graph(store, stored, relinked, index.groundwork), project };
}

/** The base itself, for what its graph does not say. The index has most answers already. */
export function openBase(context: BuildContext, index: Index, before: Snapshot): Project {
  return openProject(context, before, index, before);
}

function unitsOf({ units, memo }: Pick<Index, "units" | "memo">): StoredUnits {
  const keys = new StringTable(memo.keys);
  return {
    count: units.length,
    nameOf: (unit) => keys.text(units[unit]!).slice(UNIT.length),
    manifestOf(unit) {
      const json = memo.values.text(units[unit]!);
      return json === "" ? undefined : JSON.parse(json);
    },
  };
}

/** The first `joined` keys are the base's, whose index holds the edges between them. */
function joinHubs({ plugins }: BuildContext, store: GraphStore, joined: number): Manifest | undefined {
  const keysFrom = (first: number, prefix: string): string[] =>
    store.keys.withPrefix(prefix, first).map((id) => store.keys.text(id));
  const keys = { all: (prefix: string) => keysFrom(0, prefix), fresh: (prefix: string) => keysFrom(joined, prefix) };
  for (const join of plugins.joins ?? []) join(keys, store);
  return store.endUnit();
}

function link(project: Project, name: string, store: GraphStore): { id: number; manifest: Manifest | undefined } {
  let manifest: Manifest | undefined;
  const id = project.memo.perform(UNIT + name, () => {
    try {
      linkUnit(project, name, store);
    } catch (error) {
      if (error instanceof TypeError || error instanceof RangeError) error.message += `, while linking ${name}`;
      throw error;
    }
    manifest = store.endUnit();
    return manifest;
  });
  return { id, manifest };
}

function openProject(context: BuildContext, snapshot: Snapshot, index?: Index, before?: Snapshot): Project {
  const { plugins, settings, extractor } = context;
  const differences = before ? snapshot.differences(before) : snapshot.paths();
  const isSource = (path: string): boolean => plugins.languages.some((language) => language.owns(path));
  const needsParsing = (path: string): boolean =>
    (mayBeScript(path) || isSource(path)) && !extractor.has(path, idOf(snapshot.entry(path) ?? ""));
  const isConsulted = (path: string): boolean => plugins.languages.some((language) => language.consults?.(path));
  const unparsed = differences.filter(needsParsing);
  snapshot.prefetch([...unparsed, ...differences.filter(isConsulted)]);
  const sources = unparsed.filter(isSource).map((path) => ({ path, bytes: snapshot.read(path) ?? Buffer.alloc(0) }));
  extractor.expect(sources.filter(({ bytes }) => bytes.length > 0 && bytes.length <= LARGEST_SOURCE));
  const earlier = index && before && { memo: index.memo, snapshot: before, differences, settings: index.settings };
  return new Project(snapshot, settings, plugins, extractor, earlier);
}
