import { escapeRegExp } from "../base/text";
import { belowRoot, HOLE, ROOT } from "./keys";

/**
 * How a string names a file. `exact`: by its whole name. `folder`: by a folder or a pattern with a literal part, so the
 * file is accounted for. `loose`: it might, which selects tests but does not rule out another reader.
 */
export type Fit = "exact" | "folder" | "loose";

/** A string that may name files. */
export interface PathPattern {
  text: string;
  /** Its longest literal piece, which rules most paths out quickly. */
  longest: string;
}

const HOLES = new RegExp(`${HOLE}+`, "g");
const UNPLACED = new RegExp(`^((${HOLE}|\\.{0,2})/)+`);

/** Wildcards become holes, and what cannot be placed (`./`, `../`, an unknown folder) is dropped from the front. */
export function pathPattern(written: string): PathPattern {
  const text = written
    .replaceAll("\\", "/")
    .replace(/[@+?*!]\([\w.|]*\)|\*\*\/|(\[[^\]/]+\])*\*+|\?|\{\{?[^{}]*\}\}?|%[sd]/g, HOLE)
    .replace(HOLES, HOLE)
    .replace(UNPLACED, "")
    .replace(/\/+$/, "");
  const pieces = text.replace(ROOT, "").replaceAll(HOLE, "/").split("/");
  return { text, longest: pieces.reduce((best, piece) => (piece.length > best.length ? piece : best)) };
}

export function fitOf({ text, longest }: PathPattern, path: string): Fit | undefined {
  if (!path.includes(longest)) return undefined;
  const anchored = text.startsWith(ROOT);
  const rest = anchored ? belowRoot(text) : text;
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
