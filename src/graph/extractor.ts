import { join } from "node:path";
import { readContainer, writeContainer } from "./cache/container";
import { type ExtractionText, textOfExtraction } from "./extraction-text";
import type { KnownLanguage } from "./plugins";
import { Workers } from "./workers";

const FILE = "edits.bin";

/** Parses files. It keeps the facts of the files that differ from the base, so the next run parses only new edits. */
export class Extractor {
  /** How many files this run has parsed. */
  parsed = 0;
  private expected: { path: string; bytes: Buffer }[] | undefined;
  private workers: Workers | undefined;
  private readonly earlier = new Map<string, Buffer>();
  private readonly texts = new Map<string, ExtractionText>();
  /** Set once the base is indexed: what is extracted from then on belongs to the edits. */
  private edits: Set<string> | undefined;

  constructor(private readonly folder: string | undefined) {
    const container = folder === undefined ? undefined : readContainer<string[]>(join(folder, FILE));
    for (const [index, key] of container?.header.entries() ?? []) this.earlier.set(key, container!.sections[index]!);
    container?.close();
  }

  /** Says which files of one snapshot will be asked for, so that other cores can start on them. */
  expect(files: { path: string; bytes: Buffer }[]): void {
    this.expected = files;
  }

  has(path: string, contentId: string): boolean {
    const key = `${contentId} ${path}`;
    return this.texts.has(key) || this.earlier.has(key);
  }

  extract(known: KnownLanguage, path: string, contentId: string, read: () => Buffer): ExtractionText {
    const key = `${contentId} ${path}`;
    let text = this.texts.get(key) ?? this.earlier.get(key)?.toString();
    if (text === undefined) {
      this.parsed++;
      const { language } = known.load();
      // No sooner, since they put an end to tuning V8.
      if (this.expected) this.workers = Workers.start(this.expected);
      this.expected = undefined;
      text = this.workers?.take(path) ?? textOfExtraction(language.extract(path, read()));
    }
    this.texts.set(key, text);
    this.edits?.add(key);
    return text;
  }

  startEdits(): void {
    this.edits = new Set();
  }

  saveEdits(): void {
    const keys = [...(this.edits ?? [])];
    if (this.folder === undefined || keys.every((key) => this.earlier.has(key))) return;
    const sections = keys.map((key) => this.earlier.get(key) ?? Buffer.from(this.texts.get(key)!));
    writeContainer(join(this.folder, FILE), keys, sections);
  }
}
