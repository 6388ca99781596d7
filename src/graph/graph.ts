import { partitionPoint } from "../base/collections";
import { isFileUnit } from "./link";
import { type BlindSpot, type Declaration, type Manifest, NODE_KINDS, type NodeKind } from "./model";
import type { Groundwork } from "./reach/groundwork";
import { type GraphStore, IGNORED, KIND_SHIFT } from "./store";

/** The units of the base. */
export interface StoredUnits {
  count: number;
  nameOf(unit: number): string;
  manifestOf(unit: number): Manifest | undefined;
}

/** A unit that was linked again for the new side. It `replaces` one of the base, or -1. */
export interface Relinked {
  name: string;
  replaces: number;
  manifest: Manifest | undefined;
}

/** A declared node. */
export interface GraphSymbol extends Declaration {
  node: number;
  file: string;
}

/** Which side of the change a unit belongs to, as bits. */
const OLD = 1;
export const NEW = 2;

/** The graph of both sides of a change, with nodes as numbers. */
export class Graph {
  readonly columns: ReturnType<GraphStore["views"]>;
  readonly size: number;
  /** By unit. */
  readonly sides: Uint8Array;
  /** By node: the index of its kind in `NODE_KINDS`, plus `IGNORED`. */
  readonly kinds: Uint8Array;
  /** By node: the unit that declares it, the new side's if there are two, and its place in that unit's manifest. */
  private readonly owners: Int32Array;
  private readonly places: Int32Array;
  private readonly units = new Map<number, { name: string; manifest: Manifest | undefined }>();

  constructor(
    private readonly store: GraphStore,
    private readonly stored: StoredUnits,
    readonly relinked: Relinked[],
    readonly groundwork?: Groundwork,
  ) {
    this.columns = store.views();
    this.size = store.keys.size;
    this.sides = new Uint8Array(stored.count + relinked.length).fill(OLD | NEW).fill(NEW, stored.count);
    relinked.forEach((unit, offset) => {
      this.units.set(stored.count + offset, unit);
      if (unit.replaces >= 0) this.sides[unit.replaces] = OLD;
    });
    this.kinds = new Uint8Array(this.size);
    this.owners = new Int32Array(this.size).fill(-1);
    this.places = new Int32Array(this.size);
    const { declared, declaredKind, declaredEnd } = this.columns;
    for (let unit = 0, index = 0; unit < this.sides.length; unit++) {
      for (const start = index; index < declaredEnd[unit]!; index++) {
        const node = declared[index]!;
        if (this.sides[unit] === OLD && this.owners[node]! >= 0) continue;
        this.kinds[node] = declaredKind[index]!;
        this.owners[node] = unit;
        this.places[node] = index - start;
      }
    }
  }

  /** The node with a key, or -1. */
  find(key: string): number {
    return this.store.keys.find(key);
  }

  keyOf(node: number): string {
    return this.store.keys.text(node);
  }

  withPrefix(prefix: string): number[] {
    return this.store.keys.withPrefix(prefix);
  }

  kindOf(node: number): NodeKind {
    return NODE_KINDS[this.kinds[node]! & ~IGNORED]!;
  }

  /** Whether the new side declares the node. */
  isCurrent(node: number): boolean {
    return ((this.sides[this.owners[node]!] ?? 0) & NEW) !== 0;
  }

  /** The nodes of a kind on the new side, file by file. */
  nodesOfKind(kind: NodeKind): number[] {
    const code = NODE_KINDS.indexOf(kind);
    const { declared, declaredKind, declaredEnd } = this.columns;
    const nodes: number[] = [];
    let unit = 0;
    for (const index of [...indexesOf(declaredKind, code), ...indexesOf(declaredKind, code + IGNORED)].sort(
      (a, b) => a - b,
    )) {
      while (declaredEnd[unit]! <= index) unit++;
      if (this.owners[declared[index]!] === unit && this.sides[unit]! & NEW) nodes.push(declared[index]!);
    }
    return nodes;
  }

  /** Absent for a hub. */
  symbol(node: number): GraphSymbol | undefined {
    const owner = this.owners[node] ?? -1;
    if (owner < 0) return undefined;
    const { name, manifest } = this.unit(owner);
    return { node, file: name, ...manifest!.declarations[this.places[node]!]! };
  }

  /** Cheaper than `symbol`, which makes a copy. */
  declarationOf(node: number): Declaration | undefined {
    const owner = this.owners[node] ?? -1;
    return owner < 0 ? undefined : this.unit(owner).manifest!.declarations[this.places[node]!];
  }

  /** The unit that declares a node, or -1. Cheaper than `symbol`, which reads the unit's manifest. */
  unitOf(node: number): number {
    return this.owners[node]!;
  }

  /** The name of the unit that declares a node, which must not be a hub. */
  fileOf(node: number): string {
    return this.nameOfUnit(this.owners[node]!);
  }

  nameOfUnit(unit: number): string {
    return this.units.get(unit)?.name ?? this.stored.nameOf(unit);
  }

  /** The number of the unit that stands at an offset in `relinked`. */
  relinkedUnit(offset: number): number {
    return this.stored.count + offset;
  }

  symbolsOfUnit(unit: number): GraphSymbol[] {
    if (unit < 0) return [];
    const { name, manifest } = this.unit(unit);
    const start = this.columns.declaredEnd[unit - 1] ?? 0;
    return (manifest?.declarations ?? []).map((declaration, place) => ({
      node: this.columns.declared[start + place]!,
      file: name,
      ...declaration,
    }));
  }

  /** What a file declares on the new side. */
  symbolsIn(path: string): GraphSymbol[] {
    const offset = this.relinked.findIndex((unit) => unit.name === path);
    if (offset >= 0) return this.symbolsOfUnit(this.relinkedUnit(offset));
    const unit = partitionPoint(this.stored.count, (each) => {
      const name = this.stored.nameOf(each);
      return isFileUnit(name) && name < path;
    });
    return this.stored.nameOf(unit) === path ? this.symbolsOfUnit(unit) : [];
  }

  /** Every declaration on the new side. This reads the whole index. */
  allSymbols(): GraphSymbol[] {
    return this.currentUnits().flatMap((unit) => this.symbolsOfUnit(unit));
  }

  /** Every blind spot on the new side. This reads the whole index. */
  allBlindSpots(): (BlindSpot & { file: string })[] {
    return this.currentUnits().flatMap((unit) => {
      const { name, manifest } = this.unit(unit);
      return isFileUnit(name) ? (manifest?.blindSpots ?? []).map((spot) => ({ ...spot, file: name })) : [];
    });
  }

  /** The kind of an edge, and the place in the code that it stands for. */
  describeEdge(edge: number): { kind: string; file: string | undefined; line: number } {
    const name = this.nameOfUnit(this.unitOfEdge(edge));
    const kind = this.keyOf(this.columns.traits[edge]! >>> KIND_SHIFT);
    return { kind, file: isFileUnit(name) ? name : undefined, line: this.columns.line[edge]! };
  }

  /** Whether an edge is there on the new side. */
  isCurrentEdge(edge: number): boolean {
    return (this.sides[this.unitOfEdge(edge)]! & NEW) !== 0;
  }

  /** Whether an edge stands for a blind spot. */
  isGuess(edge: number): boolean {
    const { kind, line } = this.describeEdge(edge);
    const spots = this.unit(this.unitOfEdge(edge)).manifest?.blindSpots ?? [];
    return spots.some((spot) => spot.kind === kind && spot.line === line);
  }

  private unitOfEdge(edge: number): number {
    const { edgeEnd } = this.columns;
    return partitionPoint(edgeEnd.length, (unit) => edgeEnd[unit]! <= edge);
  }

  private currentUnits(): number[] {
    return [...this.sides.keys()].filter((unit) => this.sides[unit]! & NEW);
  }

  private unit(unit: number): { name: string; manifest: Manifest | undefined } {
    let known = this.units.get(unit);
    if (!known) {
      known = { name: this.stored.nameOf(unit), manifest: this.stored.manifestOf(unit) };
      this.units.set(unit, known);
    }
    return known;
  }
}

/** The native search needs no warming up, as a loop over every item would. */
function indexesOf(items: Int32Array, wanted: number): number[] {
  const indexes: number[] = [];
  for (let index = items.indexOf(wanted); index >= 0; index = items.indexOf(wanted, index + 1)) indexes.push(index);
  return indexes;
}
