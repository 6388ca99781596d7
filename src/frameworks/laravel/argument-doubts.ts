/** The arguments of a registration are worked out and checked at once, although what they name runs later. */

import { HOLE } from "../../graph/keys";
import { descendsFrom, findMember, lineageOf } from "../../languages/php/classes";
import { type Code, classNamedBy, findAll, isThis, textOf, walk } from "../../languages/php/code";
import { findClass, findGlobals } from "../../languages/php/declared";
import type { PhpFile } from "../../languages/php/file";
import type { ClassRef } from "../../languages/php/keys";
import { type Scope, writesTo } from "../../languages/php/scope";
import { classOf } from "../../languages/php/types";
import { stringsOf } from "../../languages/php/values";
import { doubt, reviewClass } from "./doubts";
import { facadeOf } from "./names";

/** Where a registration stands: `from` is the symbol that runs it. */
export interface Place {
  file: PhpFile;
  from: string;
  scope: Scope;
}

const TAKES_CLOSURE = /^(for|directive|if|extend|(after|before)?[Rr]esolving)$/;
const TAKES_NAME_OR_CLOSURE = /^((bind|singleton|scoped)(If)?|define)$/;

/** Doubts each variable and constant that is not known to be there. */
export function reviewNames(place: Place, argument: Code): void {
  walk(argument, (code) => {
    for (const each of code.kind === "closure" ? code.parts! : [code]) {
      if (isMissing(place, each))
        doubt(place.file, place.from, `${each.on?.name ?? each.kind} ${each.name}`, each.line);
    }
    // Reading a constant loads its class.
    const owner = code.kind === "classConstant" && code.name !== "class" && classOf(code.on!, place.scope);
    if (owner) reviewClass(place.file, place.from, owner, code.line);
    return code.kind !== "closure";
  });
}

function isMissing({ file, scope }: Place, code: Code): boolean {
  const { kind, name = "", on } = code;
  if (kind === "variable" || kind === "capture") return !isThis(code) && writesTo(name, scope).length === 0;
  if (kind === "constant")
    return !name.startsWith("__") && findGlobals(file.project, file.path, kind, code).length === 0;
  if (kind !== "classConstant" || name === "class") return false;
  const owner = classOf(on!, scope);
  return !owner || !findMember(file.project, owner, `::${name}`);
}

/** Doubts an argument that is not of a kind that its call takes. */
export function reviewArguments(place: Place, call: Code): void {
  const { name = "", parts, line } = call;
  const [first, second] = parts!;
  const refuse = (about: string): void => void doubt(place.file, place.from, `${name} with ${about}`, line);
  if (TAKES_CLOSURE.test(name) || (name === "command" && facadeOf(call) === "Artisan")) {
    if (second && second.kind !== "closure") refuse(textOf(second) ?? second.kind);
    const directives = name === "directive" || name === "if" ? stringsOf(first, place.scope) : [];
    for (const text of directives.filter((each) => !/^\w+$/.test(each))) refuse(text.replaceAll(HOLE, "*"));
  } else if (name === "command") {
    if (second && second.kind !== "array") refuse(second.kind);
    const ref = namedBy(place, first);
    if (ref && !descendsFrom(lineageOf(place.file.project, ref), /Command$/)) refuse(ref.name);
  } else if (TAKES_NAME_OR_CLOSURE.test(name)) {
    const isPair = name === "define" && second?.parts?.length === 2;
    if (second?.kind === "new" || (second?.kind === "array" && !isPair)) refuse(second.on?.name ?? second.kind);
  } else if (name === "call" && first) reviewCallback(place, first);
  else if (name === "observe" && first) reviewObservers(place, first);
}

function namedBy({ file }: Place, code: Code | undefined): ClassRef | undefined {
  return findClass(file.project, file.path, classNamedBy(code) ?? "");
}

/** The scheduler takes any string, but checks that an object or a pair can be called. */
function reviewCallback(place: Place, code: Code): void {
  if (code.kind !== "new" && code.kind !== "array") return;
  const { file, from, scope } = place;
  const [owner = code, method] = code.kind === "array" ? code.parts!.map(({ on }) => on) : [];
  const name = method ? (textOf(method) ?? "*") : "__invoke";
  const ref = namedBy(place, owner) ?? classOf(owner, scope);
  const member = ref && findMember(file.project, ref, name.toLowerCase());
  if (ref) reviewClass(file, from, ref, code.line);
  if (!member || member.modifiers.some((each) => each === "private" || each === "protected"))
    doubt(file, from, `${ref?.name ?? owner.on?.name}::${name}`, code.line);
}

/** Observing loads the observer, to see which events it handles. */
function reviewObservers({ file, from }: Place, code: Code): void {
  for (const { name, line } of findAll(code, ({ kind }) => kind === "class")) {
    const ref = findClass(file.project, file.path, name!);
    if (ref) reviewClass(file, from, ref, line);
    else doubt(file, from, name!, line);
  }
}
