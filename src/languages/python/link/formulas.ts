/** Small languages in strings, whose libraries look names up in the caller's frame. */
import { textsOf } from "../../../linking/value";
import { calleeName } from "../facts";
import { argument } from "../file";
import type { CallPlace } from "./calls";
import { linkReference } from "./references";

const FORMULA = /^[\w\s().,+]+~/;

/**
 * Names that the module does not bind are columns, or locals.
 *
 *     orders.query("total > @LIMIT")
 *     ols("price ~ scaled(size)", houses)
 */
export function linkFormula(place: CallPlace): void {
  const { file, symbol, call } = place;
  const isQuery = /^(query|eval)$/.test(calleeName(call));
  const given = argument(call, 0, isQuery ? "expr" : "formula");
  if (!isQuery && (typeof given !== "string" || !FORMULA.test(given))) return;
  for (const text of textsOf(file.evaluate(given, symbol))) {
    for (const chain of text.match(isQuery ? /(?<=@)[A-Za-z_][\w.]*/g : /[A-Za-z_][\w.]*/g) ?? []) {
      if (file.resolve(chain).some(({ target }) => target.kind !== "missing")) linkReference(place, chain, "pass");
    }
  }
}
