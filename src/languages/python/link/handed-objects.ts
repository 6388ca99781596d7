import { symbolKey } from "../../../graph/keys";
import { defineQuery } from "../../../graph/project";
import type { Expr } from "../../../linking/expression";
import { classValueKey, linkHandedClass, REGISTERING } from "../../../linking/members";
import { isWord } from "../../../linking/strings";
import { type Chain, calleeName, chainOf, type PythonSymbol, receiverOf } from "../facts";
import type { PythonFile } from "../file";
import { type ClassInfo, classInfo } from "../resolve/classes";
import { resolveAliased, type Target } from "../resolve/names";
import { effectsOf, outlineOf } from "../resolve/outline";
import { BUILTINS, STANDARD_MODULES } from "../resolve/standard";
import { callIn, childrenOf, localOf, partsOf } from "../sites";
import { PYTHON } from "../sources";
import type { CallPlace } from "./calls";
import { DJANGO_TEST_CASE, DOES_NOT_REGISTER, ONLY_STORES, PASSIVE_BASE } from "./known";
import { ownClass } from "./lookups";
import { linkDottedName } from "./strings";

const DEEPEST = 4;
/** What a model holds or returns is there for the project's own code. */
const MODEL = /^(django\.(db|contrib\.auth\.models)|sqlalchemy|sqlmodel)\./;

type Holder = Pick<CallPlace, "file" | "symbol">;

/**
 * A library calls the methods of what it is handed by names of its own.
 *
 *     api.add_route("/cart", CartResource())
 */
export function linkHandedObjects(place: CallPlace): void {
  const { file, from, line, call } = place;
  const given = [...call.args, ...(call.keywords ?? []).map(([, value]) => value)];
  const callee = chainOf(call.callee) ?? "";
  const name = calleeName(call);
  if (!given.some(Array.isArray)) return;
  const isLibrary = callsLibrary(place, callee);
  // `markdown(text, extensions=["shop"])`. A longer name is followed wherever it stands.
  for (const [keyword, value] of isLibrary ? (call.keywords ?? []) : []) {
    for (const word of /^(extensions|plugins|modules)$/.test(keyword) ? partsOf(value).texts.filter(isWord) : [])
      linkDottedName(place, word, "escapes");
  }
  const isOnValue = callee === "" || callee.startsWith("$");
  if (!isLibrary && (isOnValue ? !REGISTERING.test(name) : !isWrapper(file, callee))) return;
  const classes = given.flatMap((each) => plainClassesIn(place, each));
  if (classes.length === 0) return;
  const through = !isLibrary && isOnValue ? { space: PYTHON, name } : undefined;
  for (const key of classes) linkHandedClass({ out: file.out, from, line }, key, through);
}

/**
 * A library's base class is handed what the fields of a subclass hold, and what its getters return.
 *
 *     class Orders(View):
 *         guards = [SessionGuard]
 */
export function linkOfferedObjects(file: PythonFile, symbol: PythonSymbol, { externals, members }: ClassInfo): void {
  if (
    externals.every(
      (base) => isPlainBase(base) || PASSIVE_BASE.test(base) || DOES_NOT_REGISTER.test(base) || MODEL.test(base),
    )
  )
    return;
  const site = { out: file.out, from: classValueKey(file.keyOf(symbol)), line: symbol.line };
  const methods = members.flatMap(
    ({ owner, name }) => (owner === 0 && name.startsWith("get_") && file.symbol(`${symbol.name}.${name}`)) || [],
  );
  const classes = [
    ...(symbol.fields ?? []).flatMap(([, value]) => plainClassesIn({ file, symbol }, value)),
    ...methods.flatMap((method) => plainClassesIn({ file, symbol: method }, method.result ?? null)),
  ];
  for (const key of classes) linkHandedClass(site, key);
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
  return names.some(keepsObjects);
}

function isWrapper(file: PythonFile, callee: Chain): boolean {
  return wholeTargets(file.resolve(callee)).some(
    (target) => target.kind === "function" && passesToLibrary(file.project, target.file, target.name),
  );
}

/** Whether a function hands a parameter straight to a library that is not Python's own, nor one for arrays and plots. */
const passesToLibrary = defineQuery("python passes to library", (project, path: string, name: string): boolean =>
  (effectsOf(project, path, name).hands ?? [])
    .flatMap(([callee, origins]) => (origins === 0 ? [] : resolveAliased(project, path, callee)))
    .flatMap(({ target }) =>
      target.kind === "external" && keepsObjects(target.name) ? target.name.split(".")[0]! : [],
    )
    .some((library) => !STANDARD_MODULES.has(library) && !/^(scipy|pandas|matplotlib)$/.test(library)),
);

function keepsObjects(library: string): boolean {
  // `@permission_classes([Owner])` leaves its function alone, but calls the classes.
  if (library.startsWith("rest_framework.decorators.")) return true;
  return !BUILTINS.has(library.split(".")[0]!) && !DOES_NOT_REGISTER.test(library) && !ONLY_STORES.test(library);
}

function plainClassesIn(holder: Holder, expr: Expr): string[] {
  return targetsIn(holder, expr, 0).flatMap((target) =>
    target.kind === "class" &&
    classInfo(holder.file.project, target.file, target.name).externals.every(
      (base) => isPlainBase(base) || DJANGO_TEST_CASE.test(base),
    )
      ? symbolKey(target.file, target.name)
      : [],
  );
}

/** What an argument is or is made by, and the same for its items. */
function targetsIn(holder: Holder, expr: Expr, depth: number): Target[] {
  if (!Array.isArray(expr) || depth > DEEPEST) return [];
  const inner = (each: Expr): Target[] => targetsIn(holder, each, depth + 1);
  if (expr[0] === "list" || expr[0] === "object" || expr[0] === "either") return childrenOf(expr).flatMap(inner);
  const { file, symbol } = holder;
  const own = ownClass(file, symbol, expr);
  if (own !== undefined) return [{ kind: "class", file: file.path, name: own.slice(symbolKey(file.path, "").length) }];
  const chain = chainOf(callIn(expr, 0)?.callee ?? expr);
  if (chain === undefined) return [];
  if (chain.startsWith("$")) return (localOf(file, symbol, chain)?.values ?? []).flatMap(inner);
  return wholeTargets(file.resolve(chain)).flatMap((target) => {
    if (target.kind === "class") return target;
    const definition = "name" in target && "file" in target && target.file === file.path && file.symbol(target.name);
    if (!definition) return makersOf(holder, chain);
    return targetsIn({ file, symbol: definition }, definition.result ?? definition.value ?? null, depth + 1);
  });
}

/** What was called for the value of a variable or a local. */
function makersOf({ file, symbol }: Holder, chain: Chain): Target[] {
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
