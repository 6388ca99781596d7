/** Code that goes through a folder of source files depends on which there are, and a test that reads them on their text. */
import { unique } from "../base/collections";
import { extensionOf, folderOf, isWithin, joinPath, relativeTo } from "../base/paths";
import { fingerprintOf } from "../graph/fingerprint";
import { belowRoot, fileKey, HOLE, pathKey, ROOT } from "../graph/keys";
import { HEARSAY } from "../graph/model";
import { defineQuery, type Project } from "../graph/project";
import { suitesOf } from "../graph/suites";
import type { Site } from "./strings";

export interface Listing {
  /** The file that the code is in, and the id of its language. Only the files of that language count. */
  path: string;
  language: string;
  /** What is listed, as evaluated: `src/*` for a folder's entries, `src/**` for all below it. */
  globs: string[];
  readsText: boolean;
  /** The file's strings. Where no folder is known, as in a function that walks a tree, it may be any that these name. */
  strings(): string[];
  /** Whether a search for source files in an unknown folder is taken to go through the whole project. */
  searchesProject?: boolean;
  /** Whether the code makes temporary folders or tidies up, so that an unknown folder is more likely one of those. */
  makesScratch(): boolean;
}

const WILD = new RegExp(`[*?[{${HOLE}]`);
const UNKNOWN_START = new RegExp(`^${HOLE}/`);
const NO_FOLDER = new RegExp(`^${HOLE}(/\\.\\.)*/[*[]`);

/** `git grep` or `grep -r`; or as the program, `rg`, or `find` in a folder that is no scratch folder. */
const SEARCHES =
  /\bgit( -C \S+| --\S+)* (ls-files|grep)\b|\b[ef]?grep( \S+)*? (-\w*[rR]|--recursive)|^(\S*sh -\w*c |cd \S+ |! )*(\S*\/)?((rg|ag|ack) |find (?!\S*te?mp\b))/;

/** A test that runs `grep -r` or its like may read any source file of its project. */
export function linkSearch(site: Site, { path, language }: Pick<Listing, "path" | "language">, words: string[]): void {
  if (!SEARCHES.test(words.join(" "))) return;
  linkListing(site, { path, language, globs: ["**"], readsText: true, strings: () => [], makesScratch: () => false });
}

export function linkListing({ project, out, from, line }: Site, listing: Listing): void {
  const { path, language, readsText } = listing;
  for (const { folder, isDeep } of listing.globs.flatMap((glob) => foldersListed(project, listing, glob))) {
    const print = listingOf(project, language, folder, isDeep ? "all" : "entries");
    if (print === undefined) continue;
    const id = joinPath(folder, isDeep ? "**" : "*");
    const key = `${path}#listing ${id}`;
    out.declare(key, { kind: "variable", id, line, print, minor: true, quiet: true });
    out.edge(from, key, "lists", line, HEARSAY);
    if (!readsText) continue;
    const texts = isDeep
      ? extensionsUnder(project, language, folder).map((end) => pathKey(`${ROOT}/${joinPath(folder, HOLE + end)}`))
      : sourcesIn(project, language, folder).map(fileKey);
    for (const text of texts) out.edge(from, text, "may read", line, HEARSAY);
  }
}

function foldersListed(project: Project, listing: Listing, glob: string): { folder: string; isDeep: boolean }[] {
  const at = (text: string): string[] => folderAt(project, listing.path, text);
  const rest = glob.slice(glob.replace(UNKNOWN_START, "./").search(WILD));
  const isLost = NO_FOLDER.test(glob);
  const known = isLost ? [] : at(glob);
  const isVague = isLost || (rest.startsWith(HOLE) && known[0] === folderOf(listing.path));
  if (isLost && listing.makesScratch()) return [];
  if (isLost && listing.searchesProject && !glob.endsWith("*"))
    return at("**").map((folder) => ({ folder, isDeep: true }));
  if (!isVague) return known.map((folder) => ({ folder, isDeep: /\/|\*\*/.test(rest) }));
  const named = listing
    .strings()
    .filter((text) => !text.includes(HOLE, 1) && (text.startsWith(ROOT) || /^(\W\/)?\w[\w/-]*$/.test(text)));
  return unique([...known, ...named.flatMap((text) => at(`${text}/*`))]).map((folder) => ({ folder, isDeep: true }));
}

/** The fixed folders of a glob. One that is relative, or whose start is unknown, is taken from the root of the file's suite. */
function folderAt(project: Project, path: string, glob: string): string[] {
  const text = glob.replace(UNKNOWN_START, "");
  if (text.startsWith(HOLE) || text.startsWith("/") || !WILD.test(text)) return [];
  const fixed = text.slice(0, text.lastIndexOf("/", text.search(WILD)) + 1);
  const folder = fixed.startsWith(ROOT) ? joinPath(belowRoot(fixed)) : joinPath(homeOf(project, folderOf(path)), fixed);
  return folder.startsWith("..") ? [] : [folder];
}

export const homeOf = defineQuery("suite root around", (project, folder: string): string => {
  const roots = suitesOf(project).map(({ root }) => root);
  return (
    roots
      .filter((root) => isWithin(folder, root))
      .sort()
      .at(-1) ?? ""
  );
});

function sourcesUnder(project: Project, language: string, folder: string): string[] {
  const { owns } = project.plugins.languages.find(({ id }) => id === language)!;
  return project.under(folder).filter(owns);
}

const listingOf = defineQuery("listing", (project, language: string, folder: string, depth: "all" | "entries") => {
  const paths = sourcesUnder(project, language, folder).map((path) => relativeTo(folder, path));
  const names = depth === "all" ? paths : unique(paths.map((path) => path.split("/")[0]!));
  return names.length === 0 ? undefined : fingerprintOf(names.join("\n"));
});

const sourcesIn = defineQuery("listed files", (project, language: string, folder: string): string[] =>
  sourcesUnder(project, language, folder).filter((path) => folderOf(path) === folder),
);

const extensionsUnder = defineQuery("listed extensions", (project, language: string, folder: string): string[] =>
  unique(sourcesUnder(project, language, folder).map(extensionOf)).sort(),
);
