import { join } from "node:path";
import { readContainer, writeContainer } from "./cache/container";
import type { Extraction, Language } from "./plugins";

const FILE = "edits.bin";

/** Parses files. It keeps the facts of the files that differ from the base, so the next run parses only new edits. */
export class Extractor {
  /** How many files this run has parsed. */
  parsed = 0;
  private readonly earlier = new Map<string, Buffer>();
  /** Set once the base is indexed: what is extracted from then on belongs to the edits. */
  private edits: Map<string, Buffer> | undefined;

  constructor(private readonly folder: string | undefined) {
    const container = folder === undefined ? undefined : readContainer<string[]>(join(folder, FILE));
    for (const [index, key] of container?.header.entries() ?? []) this.earlier.set(key, container!.sections[index]!);
    container?.close();
  }

  has(path: string, contentId: string): boolean {
    return this.earlier.has(`${contentId} ${path}`);
  }

  extract(language: Language, path: string, contentId: string, read: () => Buffer): Extraction<unknown> {
    const key = `${contentId} ${path}`;
    const known = this.earlier.get(key);
    if (!known) this.parsed++;
    const extraction = known ? JSON.parse(known.toString()) : language.extract(path, read());
    this.edits?.set(key, known ?? Buffer.from(JSON.stringify(extraction)));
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
