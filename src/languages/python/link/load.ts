import { derived } from "../../../base/collections";
import { folderOf } from "../../../base/paths";
import { type Fingerprint, fingerprintOf } from "../../../graph/fingerprint";
import type { Chain, ImportUse, PythonFacts, PythonSymbol, Step, Use } from "../facts";
import type { PythonFile } from "../file";
import { classInfo, memberOf } from "../resolve/classes";
import { isLibraryStaple, LIBRARY_NAMES } from "../resolve/library-names";
import { findModule } from "../resolve/modules";
import { externalName, type Resolution, resolveAliased } from "../resolve/names";
import { outlineOf } from "../resolve/outline";
import { isSureModule, SURE_NAMES } from "../resolve/sure-names";
import { definedAbove, importedEarly, readEarly } from "./cycles";
import { doubtfulOperations } from "./operations";
import type { Alteration } from "./order";
import { missingNames, modulesLoaded } from "./references";

/** A step that runs code as its module loads. */
export interface Action {
  line: number;
  print: Fingerprint;
}

/** A module's load has changed when it loads other modules, runs other code, or meets a name that is no longer there. */
export function loadPrint(file: PythonFile, actions: Action[], alterations: Alteration[]): Fingerprint {
  const [module] = file.facts.symbols;
  const imports = new Set(
    (module!.imports ?? []).flatMap((use) => {
      // What `load_dotenv()` or `sys.path.insert(…)` prepares is there only for the imports below it.
      const above = alterations.filter(({ line, places }) => places === "all" && line < use[2]).length;
      return describeImport(file, use).map((text) => (above > 0 ? `${text} after ${above}` : text));
    }),
  );
  const stepPrints = actions.map(({ print }) => print);
  const broken = file.facts.symbols.flatMap((symbol) =>
    symbol.local
      ? []
      : (symbol.steps ?? []).flatMap((step) => [
          ...brokenNames(file, symbol, step),
          ...doubtfulOperations(file, symbol, step),
          ...shapeOfCall(file, step),
        ]),
  );
  return fingerprintOf(
    module!.print,
    ...imports,
    ...stepPrints,
    ...new Set(broken),
    ...brokenExports(file),
    ...rivalImports(file.facts),
  );
}

/** A function or class of ours that only stores its arguments still refuses those that it does not take. */
function shapeOfCall(file: PythonFile, step: Step): string[] {
  const { call, callee = "" } = step;
  if (!call || file.claimed.has(step) || file.resolve(callee).every(({ target }) => target.kind === "external"))
    return [];
  return [`${callee}(${[call.args.length, ...(call.keywords ?? []).map(([name]) => name).sort()]})`];
}

/** The imports that may run code. */
export function alteringImports(file: PythonFile): Alteration[] {
  const imports = (file.facts.symbols[0]!.imports ?? []).filter((use) => describeImport(file, use).length > 0);
  return imports.map(([, , line]) => ({ line, places: "all" }));
}

function describeImport(file: PythonFile, use: ImportUse): string[] {
  const [module, names] = use;
  const loaded = modulesLoaded(file, use);
  const isOurs = findModule(file.project, folderOf(file.path), module).some(({ kind }) => kind === "module");
  if (!isOurs) {
    // Most standard modules are always there. Any other may not be, nor may a name in it.
    const unsure = names.map((name) => `${module}.${name}`).filter((name) => !isSureName(name));
    // After `import unittest`, code may count on this import for `unittest.mock`.
    const [root] = module.split(".");
    const isSubmodule = root !== module || names.includes("mock");
    const isCountedOn =
      isSubmodule &&
      root !== "os" &&
      bindingsOf(file.facts).has(root!) &&
      spells(file.facts, root === module ? `${root}.mock` : module);
    if (isCountedOn) return [...loaded, module, ...unsure];
    return isSureModule(module) ? unsure : [...loaded, isLibraryStaple(module) ? root! : module, ...unsure];
  }
  const missing = missingNames(file, use).map((name) => `missing ${module}:${name}`);
  return [...loaded, ...missing, ...importedEarly(file, use), ...definedAbove(file, loaded, use[2])];
}

function spells({ symbols }: PythonFacts, dotted: string): boolean {
  return symbols
    .flatMap((symbol) => [symbol, ...(symbol.steps ?? [])])
    .some(({ refs = [] }) => refs.some(([chain]) => `${chain}.`.startsWith(`${dotted}.`)));
}

/** Of the imports that give one name, the last wins, even where their modules are loaded already. */
function rivalImports({ bindings, stars }: PythonFacts): string[] {
  const rivals = bindings.flatMap(([name, ways]) => {
    const chains = ways.length > 1 ? ways.flatMap(({ chain, typing }) => (typing ? [] : chain)) : [];
    return chains.length > 1 ? `${name} ${chains}` : [];
  });
  return [...rivals.sort(), ...(stars.length > 1 ? stars.map(([module]) => `* ${module}`) : [])];
}

/** `from module import *` fails if `__all__` lists a name that the module does not have. */
function brokenExports(file: PythonFile): string[] {
  const isMissing = (name: string): boolean => file.resolve(name).every(({ target }) => target.kind === "missing");
  return (file.facts.all ?? []).filter(
    (name) => isMissing(name) && !file.project.exists(`${folderOf(file.path)}/${name}.py`),
  );
}

/**
 * The names that may fail where a step stands.
 *
 *     DEFAULT = Colour.PLUM     # no such member
 *     FULL = BASE + "/x"        # above the line that sets BASE
 *     MOST = orders.LIMIT       # while `orders` may be waiting for this module
 *     ZONE = datetime.UTC       # which the library may not have
 *     HOST = settings.host      # unless the class of `settings` declares it
 */
function brokenNames(file: PythonFile, symbol: PythonSymbol, step: Step): string[] {
  return (step.refs ?? []).flatMap(([chain, use, line]) => {
    if (file.facts.lazyAnnotations && isAnnotation(symbol, step, chain, use)) return [];
    const resolutions = file.resolve(chain);
    const isBroken = resolutions.length > 0 && resolutions.every((resolution) => isMissing(file, resolution));
    const isAbsent = use !== "probe" && (isUnboundAt(file, chain, line, symbol) || resolutions.some(isForTyping));
    if (isBroken || isAbsent) return [`missing ${chain}`];
    const isStored = (use === "keep" || use === "type" || use === "given") && !file.claimed.has(step);
    const isAttribute = isStored && chain.includes(".");
    return [
      ...readEarly(file, chain),
      ...(isAttribute ? [...unsureNames(resolutions), ...resolutions.flatMap((each) => unsureMember(file, each))] : []),
    ];
  });
}

function isSureName(name: string): boolean {
  return SURE_NAMES.has(name) || LIBRARY_NAMES.has(name);
}

function unsureNames(resolutions: Resolution[]): string[] {
  const name = resolutions.every(({ target }) => target.kind === "external") ? externalName(resolutions) : undefined;
  return name === undefined || isSureName(name) || /^pytest\.|\.status\.HTTP_/.test(name) ? [] : [name];
}

/** An attribute of a variable or a function, with what is known of its holder's type. */
function unsureMember({ project }: PythonFile, { target, rest }: Resolution): string[] {
  if ((target.kind !== "variable" && target.kind !== "function") || rest.length === 0) return [];
  const { madeBy, operand, alias } = outlineOf(project, target.file).symbols.get(target.name) ?? {};
  const makers = madeBy === undefined ? [] : resolveAliased(project, target.file, madeBy);
  const declares = ({ target: maker }: Resolution): boolean =>
    maker.kind === "class" && memberOf(classInfo(project, maker.file, maker.name), rest[0]!) !== undefined;
  const isDeclared = rest.length === 1 && makers.length > 0 && makers.every(declares);
  return isDeclared ? [] : [JSON.stringify([target.name, rest, madeBy, alias, operand])];
}

function isAnnotation({ kind }: PythonSymbol, { role, eager }: Step, chain: Chain, use: Use): boolean {
  const hasAnnotations = role === "header" ? kind !== "class" : role === "value" || role === "effect";
  if (!hasAnnotations || eager?.includes(chain)) return false;
  return use === "type" || use === "probe" || (use === "keep" && kind !== "variable" && kind !== "statement");
}

function isForTyping({ target }: Resolution): boolean {
  return "typing" in target;
}

function isMissing(file: PythonFile, { target, rest }: Resolution): boolean {
  const { project, path } = file;
  // A module's `__getattr__` does not serve the names in its own code.
  if (target.kind === "missing")
    return !target.file || target.file === path || !outlineOf(project, target.file).bindings.has("__getattr__");
  if (target.kind !== "class" || rest.length === 0 || rest[0]!.startsWith("__")) return false;
  const info = classInfo(project, target.file, target.name);
  const inner = memberOf(info, rest[0]!);
  if (inner?.kind === "class")
    return isMissing(file, { target: { kind: "class", file: inner.file, name: inner.symbol }, rest: rest.slice(1) });
  return info.externals.every((name) => name.startsWith("enum.")) && !inner;
}

function isUnboundAt({ facts }: PythonFile, chain: Chain, line: number, symbol: PythonSymbol): boolean {
  const root = chain.split(".", 1)[0]!;
  const bindings = facts.stars.length === 0 ? bindingsOf(facts).get(root) : undefined;
  return (
    bindings !== undefined && root !== symbol.name && bindings.every((binding) => binding.typing || binding.line > line)
  );
}

const bindingsOf = derived((facts: PythonFacts) => new Map(facts.bindings));
