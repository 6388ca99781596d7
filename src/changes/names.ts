import type { Analysis } from "../analysis/analyse";
import { extensionOf, foldersAbove, nameOf, stemOf } from "../base/paths";
import { escapeRegExp } from "../base/text";
import type { Graph } from "../graph/graph";
import { fileKey, HOLE, PATH_PREFIX, ROOT, wordKey } from "../graph/keys";

/**
 * How a string names a file. `exact`: by its whole name. `folder`: by a folder or a pattern with a literal part, so the
 * file is accounted for. `loose`: it might, which selects tests but does not rule out another reader.
 */
export type Fit = "exact" | "folder" | "loose";

export interface Naming {
  node: number;
  fit: Fit;
  /** Whether the string spells the file's extension, as one that is after source files as text would. */
  typed: boolean;
}

/** Finds the strings in the graph that name a file. */
export class Names {
  private patterns: { node: number; text: string; longest: string }[] | undefined;

  private readonly graph: Graph;

  constructor(private readonly analysis: Pick<Analysis, "graph" | "after" | "project">) {
    this.graph = analysis.graph;
  }

  of(path: string): Naming[] {
    this.patterns ??= this.graph.withPrefix(PATH_PREFIX).map((node) => {
      const text = normalise(this.graph.keyOf(node).slice(PATH_PREFIX.length));
      const pieces = text.replace(ROOT, "").replaceAll(HOLE, "/").split("/");
      return { node, text, longest: pieces.reduce((best, piece) => (piece.length > best.length ? piece : best)) };
    });
    const namings: Naming[] = [];
    const add = (key: string, fit: Fit): void => {
      const node = this.graph.find(key);
      if (node >= 0) namings.push({ node, fit, typed: fit === "exact" });
    };
    add(fileKey(path), "exact");
    add(wordKey(stemOf(path)), extensionOf(path) === "" ? "exact" : "loose");
    // The name of a folder with source in it is a word for many other reasons.
    for (const folder of foldersAbove(path).filter((each) => this.holdsDataOnly(each)))
      add(wordKey(nameOf(folder)), "loose");
    for (const { node, text, longest } of this.patterns) {
      const fit = path.includes(longest) ? fitOf(text, path) : undefined;
      if (fit) namings.push({ node, fit, typed: extensionOf(path) !== "" && text.endsWith(extensionOf(path)) });
    }
    return namings;
  }

  private holdsDataOnly(folder: string): boolean {
    const { after, project } = this.analysis;
    return !after.under(folder).some((path) => project.plugins.languages.some((language) => language.owns(path)));
  }
}

const HOLES = new RegExp(`${HOLE}+`, "g");
const UNPLACED = new RegExp(`^((${HOLE}|\\.{0,2})/)+`);

/** Wildcards become holes, and what cannot be placed (`./`, `../`, an unknown folder) is dropped from the front. */
function normalise(pattern: string): string {
  return pattern
    .replaceAll("\\", "/")
    .replace(/\*\*\/|\*+|\?|\{[^{}]*\}|%[sd]/g, HOLE)
    .replace(HOLES, HOLE)
    .replace(UNPLACED, "")
    .replace(/\/+$/, "");
}

function fitOf(pattern: string, path: string): Fit | undefined {
  const anchored = pattern.startsWith(ROOT);
  const rest = anchored ? pattern.slice(2) : pattern;
  const pieces = rest.split(HOLE);
  const literal = pieces.join("");
  if (!/[^/.]/.test(literal)) return anchored ? "loose" : undefined;
  // An unknown part costs a scan for each place it could end, so only the first and last literal pieces are kept.
  const kept = pieces.length > 3 ? [pieces[0]!, pieces.at(-1)!] : pieces;
  const body = `${anchored ? "^" : "(^|/)"}${kept.map(escapeRegExp).join(".*")}`;
  const ending = new RegExp(`${body}($|/|\\.[^/]+$)`).exec(path)?.at(-1);
  if (ending === undefined) return undefined;
  if (pieces.length === 1) return ending === "/" ? "folder" : ending === "" || rest.includes("/") ? "exact" : "loose";
  return pieces.some((piece) => /[^/.]\//.test(piece)) ? "folder" : "loose";
}
