import { join } from "node:path";
import type { Listing } from "../../git/listing";
import type { StoredMemo } from "../memo";
import { GROUNDWORK_COLUMNS, type Groundwork } from "../reach/groundwork";
import { COLUMNS, type PackedGraph } from "../store";
import { integers, readLargeContainer, writeContainer } from "./container";
import type { PackedStrings } from "./string-table";
import { Values } from "./values";

/** Everything that is known about one commit. */
export interface Index {
  commit: string | undefined;
  /** The link settings that it was made with, as JSON. */
  settings: string;
  listing: Listing;
  linkTexts: Map<string, string>;
  graph: PackedGraph;
  groundwork: Groundwork;
  memo: StoredMemo;
  /** For each unit of the graph, the id of its manifest in the memo. */
  units: Int32Array;
}

interface Header {
  commit: string | undefined;
  settings: string;
  linkTexts: [string, string][];
}

const FILE = "index.bin";
/** Spare integers after each column, so that the edges of a few edited files are added without copying it. */
const ROOM = 8192;

export async function readIndex(folder: string): Promise<{ index: Index; close(): void } | undefined> {
  const container = await readLargeContainer<Header>(join(folder, FILE));
  if (!container) return undefined;
  const { header, sections } = container;
  const bytes = (): Buffer => sections.shift()!;
  const numbers = (): Int32Array => integers(bytes());
  const lines = (): string[] => bytes().toString().split("\0").slice(0, -1);
  const strings = (): PackedStrings => ({ bytes: bytes(), offsets: numbers(), slots: numbers() });
  const listing = { paths: lines(), entries: lines() };
  const keys = strings();
  const columns = <Name extends string>(names: readonly Name[]): Record<Name, Int32Array> =>
    Object.fromEntries(names.map((name) => [name, numbers().subarray(0, -ROOM)])) as Record<Name, Int32Array>;
  const graph = { keys, room: ROOM, ...columns(COLUMNS) };
  const groundwork = { kinds: bytes(), room: ROOM, ...columns(GROUNDWORK_COLUMNS) };
  const memo = {
    keys: strings(),
    readStart: numbers(),
    reads: numbers(),
    values: new Values(numbers(), numbers(), container.readTail),
  };
  const index = { ...header, linkTexts: new Map(header.linkTexts), listing, graph, groundwork, memo, units: numbers() };
  return { index, close: container.close };
}

export function writeIndex(folder: string, index: Index): void {
  const { commit, settings, listing, graph, groundwork, memo } = index;
  const lines = (items: string[]): Buffer => Buffer.from([...items, ""].join("\0"));
  const strings = (table: PackedStrings): ArrayBufferView[] => [table.bytes, table.offsets, table.slots];
  const sections = [
    lines(listing.paths),
    lines(listing.entries),
    ...strings(graph.keys),
    ...COLUMNS.map((name) => withRoom(graph[name])),
    groundwork.kinds,
    ...GROUNDWORK_COLUMNS.map((name) => withRoom(groundwork[name])),
    ...strings(memo.keys),
    memo.readStart,
    memo.reads,
    memo.values.offsets,
    memo.values.checksums,
    index.units,
  ];
  const header: Header = { commit, settings, linkTexts: [...index.linkTexts] };
  writeContainer(join(folder, FILE), header, sections, memo.values.read(0, memo.values.offsets.at(-1)!));
}

function withRoom(column: Int32Array): Int32Array {
  const longer = new Int32Array(column.length + ROOM);
  longer.set(column);
  return longer;
}
