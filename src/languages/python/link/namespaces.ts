/** Attributes through which code gets at a module's names, or gives a class other bases. */
import { isWord } from "../../../linking/strings";
import type { Uses } from "../facts";
import { ANY_MODULE, topLevelKey } from "../keys";
import { linkReference, type Place } from "./references";

export const NAMESPACE_ATTRIBUTES = new Set(["__globals__", "f_globals", "__bases__"]);

/**
 * `uses` are those of the code around the attribute.
 *
 *     rate = handler.__globals__["RATE"]
 *     Cart.__bases__ += (Taxed,)
 */
export function linkNamespaceUse(place: Place, attribute: string, { refs = [], strings = [] }: Uses): void {
  const { file, from, line } = place;
  if (attribute === "__bases__") {
    for (const [chain, use] of refs) {
      if (use !== "write" && file.resolve(chain).some(({ target }) => target.kind === "class"))
        linkReference(place, chain, use, "escapes");
    }
    return;
  }
  // Code that only asks a frame for its module's name is common.
  if (attribute === "__globals__") file.out.guess(from, ANY_MODULE, "computed_attribute", line);
  for (const [text] of strings) if (isWord(text)) file.out.guess(from, topLevelKey(text), "computed_attribute", line);
}
