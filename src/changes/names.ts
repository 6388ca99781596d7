import type { Analysis } from "../analysis/analyse";
import { isFurniture, isSample } from "../base/furniture";
import { extensionOf, folderOf, foldersAbove, nameOf, stemOf } from "../base/paths";
import type { Graph } from "../graph/graph";
import { fileKey, PATH_PREFIX, pathKey, wordKey } from "../graph/keys";
import { type Fit, fitOf, type PathPattern, pathPattern } from "../graph/path-pattern";
import { suitesOwning } from "../graph/suites";

export interface Naming {
  node: number;
  fit: Fit;
  /** Whether the string spells the file's extension, as one that is after source files as text would. */
  typed: boolean;
  /** Whether it spells nothing of the file at all, as an unknown path below the root does. */
  isBlank?: boolean;
}

const PAGE_TEMPLATE = /(?:^|\/)(?:templates|resources\/views)\/(.+)\/[^/]+\.(html|blade\.php)$/;

/** The folders of a page's template repeat URLs: `/orders` does not name all of `templates/orders`. */
function sectionsOf(path: string): string[] {
  return PAGE_TEMPLATE.exec(path)?.[1]?.split("/") ?? [];
}

/** Finds the strings in the graph that name a file. */
export class Names {
  private patterns: (PathPattern & { node: number })[] | undefined;
  private readonly codeFolders = new Map<string, boolean>();
  private readonly graph: Graph;

  constructor(private readonly analysis: Pick<Analysis, "graph" | "after" | "project">) {
    this.graph = analysis.graph;
  }

  of(path: string): Naming[] {
    this.patterns ??= this.graph
      .withPrefix(PATH_PREFIX)
      .map((node) => ({ node, ...pathPattern(this.graph.keyOf(node).slice(PATH_PREFIX.length)) }));
    const namings: Naming[] = [];
    const add = (key: string, fit: Fit): void => {
      const node = this.graph.find(key);
      if (node >= 0) namings.push({ node, fit, typed: fit === "exact" });
    };
    add(fileKey(path), "exact");
    add(wordKey(stemOf(path)), extensionOf(path) === "" ? "exact" : "loose");
    const sections = sectionsOf(path);
    for (const folder of this.foldersNamedByWords(path)) add(wordKey(nameOf(folder)), "loose");
    for (const pattern of this.patterns) {
      const { node, text, longest } = pattern;
      const fit = fitOf(pattern, path);
      if (fit === "folder" && sections.some((name) => this.graph.keyOf(node) === pathKey(`/${name}`))) continue;
      const typed = fit !== undefined && extensionOf(path) !== "" && text.endsWith(extensionOf(path));
      const isWeak = fit === "folder" && this.stopsShort(this.graph.keyOf(node), typed, path);
      if (fit) namings.push({ node, fit: isWeak ? "loose" : fit, typed, isBlank: /^\.*$/.test(longest) });
    }
    return namings;
  }

  firmlyOf(path: string): number[] {
    return this.of(path).flatMap(({ node, fit }) => (fit === "loose" ? [] : node));
  }

  /**
   * Whether a path gets no further than a folder of code, while the data lies in a folder below it that no string spells.
   * Libraries keep such folders, so they may read the file for any test. `/api` beside a package `api` is a URL.
   *
   *     tests/{name}   does not account for   tests/cassettes/login.yaml
   */
  private stopsShort(written: string, typed: boolean, path: string): boolean {
    if (isFurniture(path) || this.isSource(path) || (typed && written.includes("*"))) return false;
    const folders = foldersAbove(path);
    const depth = folders.findIndex((folder) => this.holdsCode(folder));
    if (depth <= 0) return depth === 0 && written.startsWith(pathKey("/"));
    const below = folders.slice(0, depth).map(nameOf);
    return !below.some((name) => written.includes(name) || this.graph.find(wordKey(name)) >= 0);
  }

  /** Whether there are tests right in a folder, or source that is no sample. */
  private holdsCode(folder: string): boolean {
    const { after, project } = this.analysis;
    const isCode = (path: string): boolean =>
      folderOf(path) === folder && this.isSource(path) && (!isSample(path) || suitesOwning(project, path).length > 0);
    if (!this.codeFolders.has(folder)) this.codeFolders.set(folder, after.under(folder).some(isCode));
    return this.codeFolders.get(folder)!;
  }

  /** The name of a folder with source in it is a word for many other reasons, also where `shop/templates/shop` repeats it. */
  private foldersNamedByWords(path: string): string[] {
    const folders = foldersAbove(path);
    const ofData = folders.filter((folder) => this.holdsDataOnly(folder));
    const taken = folders.filter((folder) => !ofData.includes(folder)).map(nameOf);
    return ofData.filter((folder) => !(taken.includes(nameOf(folder)) && ofData.includes(folderOf(folder))));
  }

  private holdsDataOnly(folder: string): boolean {
    return !this.analysis.after.under(folder).some((path) => this.isSource(path));
  }

  private isSource(path: string): boolean {
    return this.analysis.project.plugins.languages.some((language) => language.owns(path));
  }
}
