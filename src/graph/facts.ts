import { addTo, derived } from "../base/collections";
import { extensionOf, nameOf } from "../base/paths";
import { idOf } from "../git/listing";
import { type ExtractionText, factsIn, type SourceTraits, textOfExtraction, traitsIn } from "./extraction-text";
import { SEPARATOR } from "./memo";
import type { KnownLanguage } from "./plugins";
import { defineQuery, type Project } from "./project";

/** Larger source files are not parsed. The largest hand-written files, such as TypeScript's checker, have about 3 MB. */
export const LARGEST_SOURCE = 16 * 2 ** 20;

/** The language of a file that exists, if it is source. */
export function languageOf(project: Project, path: string): KnownLanguage | undefined {
  const { languages } = project.plugins;
  const owner = languages.find((language) => language.owns(path));
  if (owner || !mayBeScript(path)) return owner;
  const id = scriptLanguage(project, path);
  return languages.find((language) => language.id === id);
}

export function mayBeScript(path: string): boolean {
  return extensionOf(path) === "" && !nameOf(path).startsWith(".");
}

const scriptLanguage = defineQuery("script language", (project, path: string) => {
  const start = project.bytes(path)?.toString("utf8", 0, 512);
  if (start === undefined) return undefined;
  return project.plugins.languages.find((language) => language.ownsScript?.(path, start))?.id;
});

function extractionOf(project: Project, path: string): ExtractionText | undefined {
  const entry = project.entry(path);
  const language = entry === undefined ? undefined : languageOf(project, path);
  if (!language || !entry) return undefined;
  // A symlink that leads out of the repository has no bytes either.
  const read = (): Buffer => project.bytes(path) ?? Buffer.alloc(0);
  if (!project.extractor.has(path, idOf(entry)) && (project.bytes(path)?.length ?? Infinity) > LARGEST_SOURCE) {
    const problem = { message: `the file cannot be read, or is over ${LARGEST_SOURCE / 2 ** 20} MB`, line: 1 };
    return textOfExtraction({ ...language.load().language.extract(path, Buffer.alloc(0)), problem, tags: [UNREAD] });
  }
  return project.extractor.extract(language, path, idOf(entry), read);
}

const anyFactsOf = defineQuery("facts", (project, path: string): object | undefined => {
  const extraction = extractionOf(project, path);
  return extraction === undefined ? undefined : factsIn(extraction);
});

/** The tag of a source file that was not even scanned, so that it may depend on anything. */
export const UNREAD = "unread";

/**
 * The facts of a file in the given language. Whoever asks runs again on every edit to that file, so for other files than
 * the one being linked, go through a query that keeps just the part that is needed.
 */
export function factsOf<Facts>(project: Project, language: string, path: string): Facts | undefined {
  const facts = anyFactsOf(project, path);
  return facts && languageOf(project, path)?.id === language ? (facts as Facts) : undefined;
}

export function releaseFacts(project: Project, path: string): void {
  project.memo.release(`facts${SEPARATOR}${path}`);
}

/** Absent for a file that is not source. */
export const traitsOf = defineQuery("traits", (project, path: string): SourceTraits | undefined => {
  const extraction = extractionOf(project, path);
  return extraction === undefined ? undefined : traitsIn(extraction);
});

const tagIndex = defineQuery("tags", (project) => {
  const index = new Map<string, string[]>();
  for (const path of project.under("")) {
    if (!languageOf(project, path)) continue;
    for (const tag of traitsOf(project, path)?.tags ?? []) addTo(index, tag, path);
  }
  return [...index];
});

const byTag = derived((index: [string, string[]][]) => new Map(index));

/** The source files whose extraction has a tag, sorted. */
export const filesTagged = defineQuery("tagged", (project, tag: string) => byTag(tagIndex(project)).get(tag) ?? []);
