import { IntList } from "./cache/int-list";
import { type PackedStrings, StringTable } from "./cache/string-table";
import {
  type BlindSpot,
  CONFIDENCES,
  type Declaration,
  type EdgeOptions,
  type Fragment,
  type Manifest,
  NODE_KINDS,
  TIMINGS,
} from "./model";

/**
 * The graph as columns of integers. It is a sequence of units, one for each file and each plugin, and a unit is a run of
 * edges and a run of declarations. `edgeEnd` and `declaredEnd` say where each unit's runs end.
 */
export const COLUMNS = [
  "from",
  "to",
  "gate",
  "line",
  "traits",
  "declared",
  "declaredKind",
  "edgeEnd",
  "declaredEnd",
] as const;
type Column = (typeof COLUMNS)[number];
/** `room` integers after each column are free for the one store that extends it. */
export type PackedGraph = { keys: PackedStrings; room?: number } & Record<Column, Int32Array>;

/** An edge's traits are its timing, its confidence level, and the id of its kind. */
export const TIMING_MASK = 7;
export const LEVEL_SHIFT = 3;
export const KIND_SHIFT = 5;
/** Added to a declaration's kind when the walk stops there. */
export const IGNORED = 128;
/** In the column of gates, a real one is above this and an `unless` below it. */
export const NO_GATE = -1;

/** Turns the node of an `unless` into its value in the column of gates, and back. */
export function mirrored(node: number): number {
  return NO_GATE - 1 - node;
}

const TIMING_CODES = Object.fromEntries(TIMINGS.map((timing, code) => [timing, code]));

/** Collects units, after those of a packed graph. It is the fragment of the unit that is being linked. */
export class GraphStore implements Fragment {
  readonly keys: StringTable;
  readonly columns: Record<Column, IntList>;
  private declarations = new Map<string, Declaration>();
  private blindSpots: BlindSpot[] = [];
  /** Edges come in runs from one symbol. */
  private lastFrom = "";
  private lastFromId = -1;
  /** A small table is much faster to search than that of all keys. */
  private readonly kinds = new Map<string, number>();

  constructor(packed?: PackedGraph) {
    this.keys = new StringTable(packed?.keys);
    const lists = COLUMNS.map((name) => [name, new IntList(packed?.[name], packed?.room)]);
    this.columns = Object.fromEntries(lists) as Record<Column, IntList>;
  }

  /** What the current unit has declared so far. */
  get declared(): ReadonlyMap<string, Declaration> {
    return this.declarations;
  }

  declare(key: string, declaration: Declaration): void {
    this.declarations.set(key, declaration);
  }

  edge(from: string, to: string, kind: string, line: number, options?: EdgeOptions): void {
    if (from === to) return;
    const { keys, columns } = this;
    if (from !== this.lastFrom) {
      this.lastFrom = from;
      this.lastFromId = keys.intern(from);
    }
    columns.from.push(this.lastFromId);
    columns.to.push(keys.intern(to));
    if (options?.gate !== undefined) columns.gate.push(keys.intern(options.gate));
    else columns.gate.push(options?.unless === undefined ? NO_GATE : mirrored(keys.intern(options.unless)));
    columns.line.push(line);
    let traits = (this.kinds.get(kind) ?? this.addKind(kind)) << KIND_SHIFT;
    if (options?.timing) traits |= TIMING_CODES[options.timing]!;
    if (options?.confidence) traits |= CONFIDENCES.indexOf(options.confidence) << LEVEL_SHIFT;
    columns.traits.push(traits);
  }

  guess(from: string, to: string, kind: string, line: number, options?: EdgeOptions): void {
    this.edge(from, to, kind, line, { ...options, confidence: 0.3 });
    const last = this.blindSpots.at(-1);
    if (last?.from !== from || last.line !== line || last.kind !== kind) this.blindSpots.push({ kind, line, from });
  }

  /** Closes the current unit. A unit that declares nothing has no manifest. */
  endUnit(): Manifest | undefined {
    const { declarations, blindSpots, columns } = this;
    declarations.forEach(({ kind, ignoredBy }, key) => {
      columns.declared.push(this.keys.intern(key));
      columns.declaredKind.push(NODE_KINDS.indexOf(kind) + (ignoredBy === undefined ? 0 : IGNORED));
    });
    this.closeRuns();
    if (declarations.size === 0 && blindSpots.length === 0) return undefined;
    this.declarations = new Map();
    this.blindSpots = [];
    return { declarations: [...declarations.values()], ...(blindSpots.length > 0 && { blindSpots }) };
  }

  /**
   * Returns a function that appends a unit of another graph. It meets the keys in the order that linking would, so the
   * result is the same, id for id, however it was put together.
   */
  copier(source: PackedGraph): (unit: number) => void {
    const sourceKeys = new StringTable(source.keys);
    const ids = new Int32Array(sourceKeys.size).fill(-1);
    const adopt = (id: number): number => {
      if (ids[id]! < 0) ids[id] = this.keys.intern(sourceKeys.text(id));
      return ids[id]!;
    };
    const { columns } = this;
    return (unit) => {
      for (let edge = source.edgeEnd[unit - 1] ?? 0; edge < source.edgeEnd[unit]!; edge++) {
        const traits = source.traits[edge]!;
        const gate = source.gate[edge]!;
        columns.from.push(adopt(source.from[edge]!));
        columns.to.push(adopt(source.to[edge]!));
        columns.gate.push(gate === NO_GATE ? gate : gate > NO_GATE ? adopt(gate) : mirrored(adopt(mirrored(gate))));
        columns.line.push(source.line[edge]!);
        columns.traits.push((adopt(traits >>> KIND_SHIFT) << KIND_SHIFT) | (traits & ((1 << KIND_SHIFT) - 1)));
      }
      for (let index = source.declaredEnd[unit - 1] ?? 0; index < source.declaredEnd[unit]!; index++) {
        columns.declared.push(adopt(source.declared[index]!));
        columns.declaredKind.push(source.declaredKind[index]!);
      }
      this.closeRuns();
    };
  }

  views(): Record<Column, Int32Array> {
    return Object.fromEntries(COLUMNS.map((name) => [name, this.columns[name].view()])) as Record<Column, Int32Array>;
  }

  pack(): PackedGraph {
    return { keys: this.keys.pack(), ...this.views() };
  }

  private addKind(kind: string): number {
    const id = this.keys.intern(kind);
    this.kinds.set(kind, id);
    return id;
  }

  private closeRuns(): void {
    this.columns.edgeEnd.push(this.columns.from.length);
    this.columns.declaredEnd.push(this.columns.declared.length);
  }
}
