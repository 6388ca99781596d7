import { loadKey, symbolKey } from "../../../graph/keys";
import type { Timing } from "../../../graph/model";
import { isTagged } from "../../../linking/expression";
import { isKind, type Value } from "../../../linking/value";
import type { Call, Unit } from "../facts";
import { doubtAtLoad, whyNoFunction } from "./doubts";
import { chainOf } from "./externals";
import type { JavaScriptFile } from "./file";
import { asValues, type SymbolTarget } from "./targets";

/** Library functions that put their arguments into their result, and call none of them. */
const WRAPPERS = new RegExp(
  `^(${[
    String.raw`Object\.(freeze|seal|create|keys|values|entries|fromEntries)|(Weak)?(Map|Set)|util\.(promisify|deprecate)`,
    String.raw`(React|react|preact/compat|preact)\.(memo|forwardRef|lazy|createContext)|solid-js\.lazy|next/dynamic`,
    String.raw`vue\.(defineComponent|defineAsyncComponent|computed|markRaw)|pinia\.defineStore|jotai\.atom|mobx-react(-lite)?\.observer`,
    String.raw`lodash(-es)?[./](debounce|throttle|memoize|once)|(reselect|@reduxjs/toolkit)\.create(Selector|AsyncThunk)`,
    String.raw`(.*\.)?(vi|jest|mock)\.fn|(.*\.)?(test|it)(\.extend\(\))*\.extend|fastify-plugin|express-async-handler`,
  ].join("|")})$`,
);

/** The registries' edges to their entries, which are linked once the file's nodes are known. */
export interface Entry {
  key: string;
  registry: string;
  /** The file of the registry. */
  file: string;
  timing: Timing;
  line: number;
}

/**
 * Loading is not using: finds what the top level only stores. An entry belongs to its registry, so a test reaches it by
 * reading the registry rather than by loading the module that fills it.
 */
export function findRegistrations(file: JavaScriptFile): Entry[] {
  const entries: Entry[] = [];
  for (const [index, unit] of file.facts.units.entries()) {
    const registry = unit.into && registryOf(file, unit.into);
    if (!registry || callsSetter(unit, registry)) continue;
    const { shape, symbol } = registry.definition;
    // What hangs on a function or a class, its own code may call.
    const timing = shape === "function" || shape === "class" ? "unwraps" : "stored";
    const key = file.promote(index, "variable");
    entries.push({ key, registry: symbolKey(registry.file, symbol), file: registry.file, timing, line: unit.line });
  }
  for (const call of file.calls) if (call.parts && !call.deferred) keepArguments(file, call, entries);
  return entries;
}

/**
 *     writers.set("csv", writeCsv);
 *     Reply.prototype.send = function () {};
 */
function registryOf(file: JavaScriptFile, [chain, byMethod]: NonNullable<Unit["into"]>): SymbolTarget | undefined {
  const [target, other] = file.resolve(chain);
  if (other || target?.kind !== "symbol" || target.rest.length > 0) return undefined;
  const { shape } = target.definition;
  return shape === "collection" || (!byMethod && shape !== "result" && shape !== "other") ? target : undefined;
}

/** `Log.level = 2` stores nothing in the class if `level` is a static setter. */
function callsSetter({ name: label }: Unit, { definition }: SymbolTarget): boolean {
  return (definition.members ?? []).some(
    ([name, isImplicit, isStatic]) => isImplicit && isStatic && label.endsWith(`.${name}`),
  );
}

/**
 *     export const Cart = memo(() => {});
 *     register("csv", writeCsv);
 */
function keepArguments(file: JavaScriptFile, call: Call, entries: Entry[]): void {
  if (call.result === "run") return;
  const chain = chainOf(call.callee);
  const [callee, other] = asValues(file.project, chain ? file.resolve(chain) : []);
  const own = !other && callee?.kind === "symbol" && callee.rest.length === 0 ? callee : undefined;
  const wraps = call.result === "kept" && (call.pure || isWrapper(file, call));
  if (wraps) doubtWrapped(file, call);
  const hasSpread = call.args.some((argument) => isTagged(argument, "spread"));
  for (const [place, index] of call.parts!.entries()) {
    if (index < 0 || file.detached.has(index) || file.kept.has(index)) continue;
    const registries = hasSpread ? undefined : own?.definition.keeps?.[place];
    if (!own || !registries?.length) {
      if (wraps || registries) file.kept.add(index);
      continue;
    }
    const { line } = call;
    const key = file.promote(index, "variable");
    for (const name of new Set(registries)) {
      entries.push({ key, registry: symbolKey(own.file, name), file: own.file, timing: "stored", line });
    }
    if (call.result === "kept")
      entries.push({ key, registry: file.ownerOf(call), file: file.path, timing: "stored", line });
  }
}

function isWrapper(file: JavaScriptFile, { callee, args: [first] }: Call): boolean {
  const name = file.externalOf(callee) ?? "";
  // It changes its first argument, which is harmless only if that is new.
  if (name === "Object.assign") return Array.isArray(first) && (first[0] === "object" || first[0] === "function");
  return WRAPPERS.test(name);
}

/** Some wrappers refuse what is no function, and some alter an object that others may hold. */
function doubtWrapped(file: JavaScriptFile, { callee, args, line }: Call): void {
  const name = file.externalOf(callee) ?? "";
  const given = name.endsWith(".createSelector") ? args : args.slice(0, 1);
  if (/[./](createSelector|debounce|throttle|memoize|once|promisify|deprecate)$/.test(name))
    doubtAtLoad(
      file,
      "wrapped function",
      given.flatMap((each) => whyNoFunction(file, each)),
      line,
    );
  if (name.endsWith(".createSelector") && hasMisplacedList(args.map((each) => file.evaluate(each))))
    doubtAtLoad(file, "list for a selector", [""], line);
  const altered = /\.(freeze|seal|markRaw)$/.test(name) ? chainOf(args[0]) : undefined;
  if (altered) doubtAtLoad(file, "altered object", [`${name} ${altered}`], line);
}

/** Only the first argument of `createSelector` may be a list, and none of its items. */
function hasMisplacedList([first, ...rest]: Value[]): boolean {
  return [...(isKind(first, "list") ? first.items : []), ...rest].some((each) => isKind(each, "list"));
}

/** An entry is there only for a test that loads the module that adds it. */
export function linkEntry(file: JavaScriptFile, { key, registry, timing, line, ...entry }: Entry): void {
  const gate = entry.file === file.path ? undefined : loadKey(file.path);
  file.out.edge(registry, key, "holds", line, { timing, gate });
}
