import { groupBy, unique } from "../base/collections";
import { folderOf, foldersFrom, isWithin, joinPath, nameOf } from "../base/paths";
import type { Blobs } from "./blobs";
import { type Edits, type Entry, idOf, type Listing, lowerBound, MODES, modeOf } from "./listing";

const MOST_LINK_HOPS = 16;

/**
 * The files of the repository at one moment: a commit's listing with edits on top. A symlink to a file or folder of the
 * repository appears as a copy of its target, so that a change to the target is a change at both paths.
 */
export class Snapshot {
  /** The target of each symlink, as a repository path. */
  private readonly links = new Map<string, string>();
  /** For each path that exists through a symlink, the file that it stands for. */
  private readonly aliases = new Map<string, string>();
  private all: string[] | undefined;
  private byShape: Map<number, string[]> | undefined;

  constructor(
    readonly listing: Listing,
    readonly blobs: Blobs,
    private readonly edits: Edits = new Map(),
    /** Link texts by content id. It is filled as needed, and kept in the cache to spare a warm run one git process. */
    readonly linkTexts = new Map<string, string>(),
  ) {
    this.readLinks();
    for (const link of this.links.keys()) this.expandLink(link);
    this.all = undefined;
  }

  edited(edits: Edits): Snapshot {
    return new Snapshot(this.listing, this.blobs, edits, this.linkTexts);
  }

  entry(path: string): Entry | undefined {
    const target = this.aliases.get(path);
    if (target !== undefined) return this.ownEntry(target);
    return this.ownEntry(path);
  }

  /** The file behind any symlinks. */
  realPath(path: string): string {
    return this.aliases.get(path) ?? path;
  }

  /** The paths at which a file also appears, through symlinks. */
  aliasesOf(path: string): string[] {
    return [...this.aliases].filter(([, real]) => real === path).map(([alias]) => alias);
  }

  read(path: string): Buffer | undefined {
    const entry = this.entry(path);
    if (!entry || !hasContent(entry)) return undefined;
    this.blobs.findOnDisk(idOf(entry), path);
    return this.blobs.read(idOf(entry));
  }

  prefetch(paths: string[]): void {
    const files = paths
      .map((path) => ({ path, entry: this.entry(path) ?? "" }))
      .filter(({ entry }) => hasContent(entry));
    for (const { path, entry } of files) this.blobs.findOnDisk(idOf(entry), path);
    this.blobs.prefetch(files.map(({ entry }) => idOf(entry)));
  }

  /** Every path, sorted. */
  paths(): string[] {
    if (this.all) return this.all;
    const { paths } = this.listing;
    const moved = unique([...this.edits.keys(), ...this.aliases.keys()]).sort();
    // Merged in, since sorting a large listing again costs more than the rest of a warm run.
    const runs: string[][] = [];
    let from = 0;
    for (const path of moved) {
      const at = lowerBound(paths, path);
      const isListed = paths[at] === path;
      if (isListed === (this.edits.get(path) !== null)) continue;
      runs.push(paths.slice(from, at), isListed ? [] : [path]);
      from = isListed ? at + 1 : at;
    }
    this.all = runs.length === 0 ? paths : concatenate([...runs, paths.slice(from)]);
    return this.all;
  }

  /** The files at any depth below a folder, sorted. */
  under(folder: string): string[] {
    const paths = this.paths();
    // "0" is the character after "/".
    return folder === "" ? paths : paths.slice(lowerBound(paths, `${folder}/`), lowerBound(paths, `${folder}0`));
  }

  named(name: string): string[] {
    this.byShape ??= groupBy(this.paths(), shapeOfName);
    return (this.byShape.get(shapeOfName(name)) ?? []).filter((path) => nameOf(path) === name);
  }

  /** The paths that differ between this snapshot and another, sorted. */
  differences(other: Snapshot): string[] {
    const candidates =
      this.listing === other.listing
        ? [this, other].flatMap((side) => [...side.edits.keys(), ...side.aliases.keys()])
        : [...this.paths(), ...other.paths()];
    const differs = (path: string): boolean =>
      this.entry(path) !== other.entry(path) || this.realPath(path) !== other.realPath(path);
    return unique(candidates).filter(differs).sort();
  }

  private ownEntry(path: string): Entry | undefined {
    const edited = this.edits.get(path);
    if (edited !== undefined) return edited ?? undefined;
    const index = lowerBound(this.listing.paths, path);
    return this.listing.paths[index] === path ? this.listing.entries[index] : undefined;
  }

  private readLinks(): void {
    const isLink = (entry: Entry | null | undefined): boolean => entry?.startsWith(MODES.symlink) ?? false;
    const { paths, entries } = this.listing;
    const links = [...paths.filter((_, index) => isLink(entries[index])), ...this.edits.keys()]
      .filter((path) => isLink(this.ownEntry(path)))
      .map((path) => ({ path, id: idOf(this.ownEntry(path)!) }));
    this.blobs.prefetch(links.map((link) => link.id).filter((id) => !this.linkTexts.has(id)));
    for (const { path, id } of links) {
      const text = this.linkTexts.get(id) ?? this.blobs.read(id)?.toString() ?? "/";
      this.linkTexts.set(id, text);
      if (!text.startsWith("/")) this.links.set(path, joinPath(folderOf(path), text));
    }
    if (this.links.size > 0) this.paths();
  }

  private expandLink(link: string): void {
    const target = this.follow(link);
    // A link to a folder that holds the link has no end.
    if (target === undefined || isWithin(link, target)) return;
    for (const path of this.ownEntry(target) ? [target] : this.under(target)) {
      const real = this.follow(path);
      if (real !== undefined && this.ownEntry(real)) this.aliases.set(link + path.slice(target.length), real);
    }
  }

  private follow(start: string): string | undefined {
    let path = start;
    for (let hop = 0; hop < MOST_LINK_HOPS; hop++) {
      const link = foldersFrom(path).find((each) => this.links.has(each));
      if (link === undefined) return path;
      path = joinPath(this.links.get(link)!, path.slice(link.length));
    }
    return undefined;
  }
}

function hasContent(entry: Entry): boolean {
  return modeOf(entry) === MODES.file || modeOf(entry) === MODES.executable;
}

/** A number that is the same for equal file names, and far cheaper to group by than the name. */
function shapeOfName(path: string): number {
  const start = path.lastIndexOf("/") + 1;
  let shape = path.length - start;
  for (let at = start; at < path.length; at += 2) shape = (shape * 31 + path.charCodeAt(at)) & 0xffff;
  return shape;
}

/** Several times faster than `flat`. */
function concatenate(runs: string[][]): string[] {
  const all: string[] = [];
  for (const run of runs) for (const path of run) all.push(path);
  return all;
}
