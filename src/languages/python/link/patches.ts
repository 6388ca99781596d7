/** A patch fails if the name that it replaces is not there. One that is written out at the call is an ordinary reference. */
import { HOLE } from "../../../graph/keys";
import { textsOf } from "../../../linking/value";
import { appendTo, chainOf } from "../facts";
import { argument } from "../file";
import { attributeKey } from "../keys";
import type { CallPlace } from "./calls";
import { linkModuleLookup } from "./lookups";
import { linkReference } from "./references";
import { chainOfDottedName, linkDottedName } from "./strings";

export function linkPatch(place: CallPlace, name: string): void {
  if (name === "multiple" && chainOf(place.call.callee)?.endsWith("patch.multiple")) linkPatchedKeywords(place);
  else if (/^(patch|object|spy|setattr|delattr)$/.test(name)) linkComputedPatch(place);
}

/** `mock.patch.multiple("shop.mail", send=fake)` needs the names that its keywords spell. */
function linkPatchedKeywords(place: CallPlace): void {
  const chain = chainOf(place.call.args[0]);
  const targets = textsOf(place.file.evaluate(argument(place.call, 0, "target"), place.symbol)).filter(
    (text) => !text.includes(HOLE),
  );
  for (const [name] of place.call.keywords ?? []) {
    for (const target of targets) linkDottedName(place, `${target}.${name}`, "stored");
    if (chain !== undefined && !chain.startsWith("$")) linkReference(place, appendTo(chain, name), "keep");
    else place.file.out.edge(place.from, attributeKey(name), "uses", place.line);
  }
}

/**
 *     patch.object(mail, name)
 *     patch(f"shop.mail.{name}")
 */
function linkComputedPatch(place: CallPlace): void {
  const { file, symbol, call } = place;
  const [holder, name] = call.args;
  const link = (chain: string | undefined, pattern: string): void => {
    for (const { target, rest } of file.resolve(chain ?? "")) {
      if (target.kind !== "module" || !target.file || rest.length > 0) continue;
      if (pattern.includes(HOLE)) linkModuleLookup(place, target.file, pattern, false);
      else linkReference(place, appendTo(chain!, pattern), "keep");
    }
  };
  if (Array.isArray(name)) for (const pattern of textsOf(file.evaluate(name, symbol))) link(chainOf(holder), pattern);
  for (const text of Array.isArray(holder) ? textsOf(file.evaluate(holder, symbol)) : []) {
    const dot = text.lastIndexOf(".", text.indexOf(HOLE));
    if (dot > 0) link(chainOfDottedName(file, text.slice(0, dot)), text.slice(dot + 1).split(".")[0]!);
  }
}
