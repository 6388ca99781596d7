import { join } from "node:path";
import { readContainer, writeContainer } from "./cache/container";
import { parseKeepingText } from "./memo";
import type { Extraction, KnownLanguage } from "./plugins";
import { Workers } from "./workers";

const FILE = "edits.bin";

/** Parses files. It keeps the facts of the files that differ from the base, so the next run parses only new edits. */
export class Extractor {
  /** How many files this run has parsed. */
  parsed = 0;
  private workers: Workers | undefined;
  private readonly earlier = new Map<string, Buffer>();
  /** Set once the base is indexed: what is extracted from then on belongs to the edits. */
  private edits: Map<string, Buffer> | undefined;

  constructor(private readonly folder: string | undefined) {
    const container = folder === undefined ? undefined : readContainer<string[]>(join(folder, FILE));
    for (const [index, key] of container?.header.entries() ?? []) this.earlier.set(key, container!.sections[index]!);
    container?.close();
  }

  /** Says which files of one snapshot will be asked for, so that other cores can start on them. */
  expect(files: { path: string; bytes: Buffer }[]): void {
    this.workers = Workers.start(files);
  }

  has(path: string, contentId: string): boolean {
    return this.earlier.has(`${contentId} ${path}`);
  }

  extract(known: KnownLanguage, path: string, contentId: string, read: () => Buffer): Extraction<unknown> {
    const key = `${contentId} ${path}`;
    const saved = this.earlier.get(key);
    if (!saved) this.parsed++;
    const json = saved?.toString() ?? this.workers?.take(path);
    const extraction =
      json === undefined ? known.load().language.extract(path, read()) : parseKeepingText<Extraction<unknown>>(json);
    this.edits?.set(key, saved ?? Buffer.from(json ?? JSON.stringify(extraction)));
    return extraction;
  }

  startEdits(): void {
    this.edits = new Map();
  }

  saveEdits(): void {
    const keys = [...(this.edits?.keys() ?? [])];
    if (this.folder === undefined || keys.every((key) => this.earlier.has(key))) return;
    writeContainer(join(this.folder, FILE), keys, [...this.edits!.values()]);
  }
}
