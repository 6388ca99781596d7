import { symbolKey } from "../../../graph/keys";
import { type Expr, isTagged } from "../../../linking/expression";
import { allMembersKey } from "../../../linking/members";
import { isWord } from "../../../linking/strings";
import { type Chain, chainOf, receiverOf } from "../facts";
import { classInfo } from "../resolve/classes";
import { resolveAliased, type Target } from "../resolve/names";
import { outlineOf } from "../resolve/outline";
import { callIn, childrenOf, localOf, partsOf } from "../sites";
import type { CallPlace } from "./calls";
import { DOES_NOT_REGISTER, ONLY_STORES } from "./known";
import { ownClass } from "./lookups";
import { linkDottedName } from "./strings";

/**
 * A library calls the methods of what it is handed by names of its own.
 *
 *     api.add_route("/cart", CartResource())
 */
export function linkHandedObjects(place: CallPlace): void {
  const { file, from, line, call } = place;
  const given = [...call.args, ...(call.keywords ?? []).map(([, value]) => value)];
  if (!given.some(Array.isArray) || !callsLibrary(place, chainOf(call.callee) ?? "")) return;
  // `markdown(text, extensions=["shop"])`. A longer name is followed wherever it stands.
  for (const [keyword, value] of call.keywords ?? []) {
    for (const name of /^(extensions|plugins|modules)$/.test(keyword) ? partsOf(value).texts.filter(isWord) : [])
      linkDottedName(place, name, "escapes");
  }
  for (const target of given.flatMap((each) => targetsIn(place, each))) {
    if (target.kind === "class" && classInfo(file.project, target.file, target.name).externals.every(isPlainBase))
      file.out.edge(from, allMembersKey(symbolKey(target.file, target.name)), "hands on", line, {
        timing: "escapes",
        confidence: 0.5,
      });
  }
}

/** What a library's base class calls comes with the class, wherever that is used. */
function isPlainBase(name: string): boolean {
  return /^(object|abc\.ABC|typing(_extensions)?\.(Generic|Protocol))$/.test(name);
}

/** A library's function, or a method of an object that a library has made. */
function callsLibrary(place: CallPlace, callee: Chain): boolean {
  const external = place.file.external(callee);
  const names =
    external !== undefined
      ? [external]
      : makersOf(place, receiverOf(callee)).flatMap((maker) => (maker.kind === "external" ? maker.name : []));
  return names.some((name) => !DOES_NOT_REGISTER.test(name) && !ONLY_STORES.test(name));
}

/** What an argument is or is made by, and the same for its items. */
function targetsIn(place: CallPlace, expr: Expr): Target[] {
  if (isTagged(expr, "list") || isTagged(expr, "object") || isTagged(expr, "either"))
    return childrenOf(expr).flatMap((each) => targetsIn(place, each));
  const { file, symbol } = place;
  const own = ownClass(file, symbol, expr);
  if (own !== undefined) return [{ kind: "class", file: file.path, name: own.slice(symbolKey(file.path, "").length) }];
  const chain = chainOf(callIn(expr, 0)?.callee ?? expr);
  return chain === undefined ? [] : [...wholeTargets(file.resolve(chain)), ...makersOf(place, chain)];
}

/** What was called for the value of a variable or a local. */
function makersOf({ file, symbol }: CallPlace, chain: Chain): Target[] {
  if (chain.startsWith("$")) {
    const callees = (localOf(file, symbol, chain)?.values ?? []).flatMap(
      (value) => chainOf(callIn(value, 0)?.callee) ?? [],
    );
    return callees.flatMap((callee) => wholeTargets(file.resolve(callee)));
  }
  return wholeTargets(chain === "" ? [] : file.resolve(chain)).flatMap((target) => {
    if (target.kind !== "variable") return [];
    const maker = outlineOf(file.project, target.file).symbols.get(target.name)?.madeBy;
    return maker === undefined ? [] : wholeTargets(resolveAliased(file.project, target.file, maker));
  });
}

function wholeTargets(resolutions: { target: Target; rest: string[] }[]): Target[] {
  return resolutions.flatMap(({ target, rest }) => (rest.length === 0 ? target : []));
}
