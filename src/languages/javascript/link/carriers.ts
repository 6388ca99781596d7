/**
 * A parameter or a field counts as a class whose members are those of all that is put into it. Handing it to a library
 * then reaches them, for the tests that have such an object.
 *
 *     function connect(logger) { return new DataSource({ logger }); }
 *     connect(new QueryLog());
 */
import { isBuiltin } from "node:module";
import { symbolKey } from "../../../graph/keys";
import { isTagged } from "../../../linking/expression";
import { allMembersKey, instanceKey } from "../../../linking/members";
import { type Call, type Carrier, type Definition, OBJECT, THIS, type Unit } from "../facts";
import { classesIn } from "./classes-in";
import { chainOf } from "./externals";
import type { JavaScriptFile } from "./file";
import { SPACE } from "./keys";
import { asValues, resolveChain } from "./targets";

/** Base classes that look at no field of a subclass, and at nothing that its methods return. */
const PLAIN_BASE = /^(p?react|lit|events|eventemitter\d)($|[./])/;
const MOST_ANCESTORS = 12;

/** What the arguments from `first` on hold: `this`, fields and parameters. */
export function holdersIn(file: JavaScriptFile, call: Call, first: number): string[] {
  return (call.gives ?? []).flatMap(([place, carrier]) => (place >= first ? holderOf(file, call, carrier) : []));
}

function holderOf(file: JavaScriptFile, call: Call, carrier: Carrier): string[] {
  if (carrier === OBJECT) return [];
  if (carrier.startsWith(".")) return [`${SPACE} field ${carrier}`];
  if (carrier === THIS) {
    const around = classAround(file, call.unit);
    return around ? [symbolKey(file.path, around.name)] : [];
  }
  const [index, place] = carrier.split(" ").map(Number);
  const { kind, name, parent } = file.facts.units[index!]!;
  if (kind !== "method") return [parameterKey(symbolKey(file.path, name), place!)];
  const owner = file.facts.units[parent]!.name;
  const method = name.slice(owner.length + 1);
  return [parameterKey(method === "constructor" ? symbolKey(file.path, owner) : methodKey(method), place!)];
}

function parameterKey(callee: string, place: number): string {
  return `${callee}#parameter ${place}`;
}

function methodKey(name: string): string {
  return `${SPACE} method ${name}`;
}

function classAround(file: JavaScriptFile, index: number): Unit | undefined {
  const unit = file.facts.units[index];
  return unit && (unit.kind === "class" ? unit : classAround(file, unit.parent));
}

/** Links a call of the repository's own code, whose callee is `args[0]` if `first` is 1. Says if a library gets the arguments. */
export function linkPassed(file: JavaScriptFile, call: Call, first: 0 | 1): boolean {
  const callee = first === 0 ? call.callee : call.args[0];
  const chain = chainOf(callee);
  const callees = isTagged(callee, "member") && typeof callee[2] === "string" ? [methodKey(callee[2])] : [];
  let isInherited = false;
  for (const target of chain ? asValues(file.project, file.resolve(chain)) : []) {
    if (target.kind !== "symbol" || target.rest.length > 0) continue;
    const { shape, symbol } = target.definition;
    if (shape === "function") callees.push(symbolKey(target.file, symbol));
    if (shape !== "class") continue;
    const heir = heirOf(file, target.file, target.definition, "constructor");
    if (typeof heir === "string") callees.push(heir);
    else isInherited ||= heir;
  }
  // What a subclass calls on `this` and does not have is its base's.
  if (isTagged(callee, "member") && callee[1] === null && typeof callee[2] === "string")
    isInherited = extendsLibrary(file, call, callee[2]);
  for (let place = first; place < call.args.length; place++)
    for (const each of callees) linkInto(file, call, parameterKey(each, place - first), place);
  return isInherited;
}

/** Links what is put into a field or a parameter, or returned. Says if a library's base class may look there. */
export function linkKept(file: JavaScriptFile, call: Call): boolean {
  const [, carrier = ""] = call.gives?.find(([place]) => place === 0) ?? [];
  for (const holder of carrier === THIS ? [] : holderOf(file, call, carrier || OBJECT))
    for (let place = 1; place < call.args.length; place++) linkInto(file, call, holder, place);
  return (carrier === THIS || /^\.[^#]/.test(carrier)) && extendsLibrary(file, call);
}

function linkInto(file: JavaScriptFile, call: Call, holder: string, place: number): void {
  const from = allMembersKey(holder);
  for (const [at, carrier] of call.gives ?? []) {
    if (at !== place) continue;
    const isClass = carrier === OBJECT || carrier === THIS;
    for (const key of carrier === OBJECT ? classesIn(file, [call.args[place]!]) : holderOf(file, call, carrier))
      file.out.edge(from, allMembersKey(key), "may be", call.line, isClass ? { gate: instanceKey(key) } : {});
  }
}

function extendsLibrary(file: JavaScriptFile, call: Call, member?: string): boolean {
  const name = classAround(file, call.unit)?.name;
  const [own] = name === undefined ? [] : file.resolve([null, name]);
  return own?.kind === "symbol" && heirOf(file, own.file, own.definition, member) === true;
}

/** The nearest class that has a member. Failing that, whether the line of classes ends in a library. */
function heirOf(file: JavaScriptFile, path: string, own: Definition, member?: string, depth = 0): string | boolean {
  if (own.members?.some(([name]) => name === member)) return symbolKey(path, own.symbol);
  if (!own.base) return false;
  if (depth > MOST_ANCESTORS) return true;
  const [base] = asValues(file.project, resolveChain(file.project, path, own.base));
  if (base?.kind === "symbol") return heirOf(file, base.file, base.definition, member, depth + 1);
  return base?.kind === "external" && !isBuiltin(base.name.split(".")[0]!) && !PLAIN_BASE.test(base.name);
}
