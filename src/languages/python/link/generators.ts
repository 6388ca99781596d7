/** Code that writes a program piece by piece. The pieces without an import cannot be told from other strings. */
import { HOLE } from "../../../graph/keys";
import { anyMemberKey } from "../../../linking/members";
import type { Chain, PythonSymbol } from "../facts";
import { isTestCode } from "../sites";
import { PYTHON } from "../sources";
import { linkReference, type Place } from "./references";

const COMPUTED_NAMES = new RegExp(`\\bfrom +([\\w.]+) +import\\b[^\n;]*${HOLE}`, "g");

/** `self.writeline("from engine.runtime import " + ", ".join(names))` */
export function linkWrittenImports(place: Place, text: string): void {
  for (const [, module] of text.matchAll(COMPUTED_NAMES)) linkAllOf(place, `${module}:`);
}

/**
 * Other pieces may use what this one imports. A test mostly writes its program whole, unless a name is left unused.
 *
 *     self.writeline("from engine import runtime")
 *     self.writeline("loop = runtime.Loop(%s)" % items)
 */
export function linkPiece(place: Place, piece: PythonSymbol[]): void {
  const used = piece.flatMap((symbol) => [symbol, ...(symbol.steps ?? [])]).flatMap(({ refs = [] }) => refs);
  const isTest = isTestCode(place.file);
  for (const [module, names] of piece.flatMap(({ imports = [] }) => imports)) {
    // `import shop.cart` binds `shop`, and in a test it only shows that the module loads.
    if (names.length === 0 && !isTest) linkAllOf(place, `${module}:`);
    for (const chain of names.map((name) => `${module}:${name === "*" ? "" : name}`))
      if (!isTest || !used.some(([each]) => each.startsWith(chain))) linkAllOf(place, chain);
  }
}

function linkAllOf(place: Place, chain: Chain): void {
  const { file, from, line } = place;
  if (file.resolve(chain).every(({ target }) => target.kind === "external" || target.kind === "missing")) return;
  linkReference(place, chain, "pass");
  file.out.guess(from, anyMemberKey(PYTHON), "evaluated_code", line);
}
