import { exportsKey, fileKey, HOLE, loadKey, symbolKey } from "../../../graph/keys";
import type { EdgeOptions } from "../../../graph/model";
import { type Expr, isTagged } from "../../../linking/expression";
import { allMembersKey, anyMemberKey, computedAccessKey } from "../../../linking/members";
import { isWord } from "../../../linking/strings";
import { isKind, knownPath, textsOf, type Value } from "../../../linking/value";
import { isPathCall, LOADS_BY_NAME } from "../extract/shapes";
import { type Call, calleeName, chainOf, type PythonSymbol } from "../facts";
import { argument } from "../file";
import {
  ANY_IMPORT,
  ANY_MODULE,
  ANY_SETTER,
  ANY_SUBCLASS,
  attributeKey,
  ENTRY_POINTS,
  subclassesKey,
  topLevelKey,
} from "../keys";
import { callIn } from "../sites";
import { PYTHON } from "../sources";
import { linkCheckHooks, linkSubclassCheck } from "./class-checks";
import { linkDocstringRun, linkTextRun } from "./doctests";
import { linkFileRun, linkPackageTemplates, linkUnknownCode, linkWalk } from "./files";
import { linkFormula } from "./formulas";
import { linkHandedObjects } from "./handed-objects";
import { READS_ANY_MEMBER, STARTS_PROCESS } from "./known";
import { linkListed } from "./listings";
import { linkLookup, linkModuleLookup, linkUnknownName, ownClass } from "./lookups";
import { linkPatch } from "./patches";
import { linkModuleRun, linkPossibleStart, linkStart } from "./processes";
import { linkResolution, linkSubmodules, type Place } from "./references";
import { linkComputedImport, linkDottedName, linkRelativeName, linkSpeltSiblings } from "./strings";
import { linkTestRun } from "./test-runs";

export interface CallPlace extends Place {
  symbol: PythonSymbol;
  call: Call;
  /** Links a string of code as if it stood here. */
  linkCode(code: string): void;
}

/** Links what a call does with names, modules and processes, beyond calling its callee. */
export function linkDynamicCall(place: CallPlace): void {
  const { file, from, line, call } = place;
  const chain = chainOf(call.callee);
  const name = calleeName(call);
  if (name === "__subclasses__") linkSubclasses(place);
  else if (name === "__getattribute__") linkOwnLookup(place);
  else if (name === "from_object" || name === "config_from_object") linkConfigObject(place);
  else if (name === "globals[]" || name === "modules[]") linkNamespaceLookup(place, name);
  else if (READS_ANY_MEMBER.has(name) && call.args.length + (call.keywords?.length ?? 0) > 0)
    linkReflection(place, name);
  const external = chain === undefined || chain.endsWith("[]") ? undefined : file.external(chain);
  linkHandedObjects(place);
  linkListed(place, name, external);
  linkPatch(place, name);
  linkTestRun(place, external);
  linkFormula(place);
  linkPossibleStart(place, external);
  if (LOADS_BY_NAME.test(name) && !HANDLERS.has(external ?? "")) linkLoadedByName(place);
  if (external === undefined) {
    if (isPathCall(name)) linkPassedModules(place);
    return;
  }
  if (STARTS_PROCESS.test(external)) linkStart(place, external);
  else if (/^(importlib[._]metadata\.entry_points|pkg_resources\.\w+_entry_points?)$/.test(external))
    file.out.edge(from, ENTRY_POINTS, "loads", line);
  else HANDLERS.get(external)?.(place);
}

const LOADS_MODULE = /(^|_)import(_|$)|^locate$|load_(extension|plugin|module|object)$/;

const HANDLERS = new Map<string, (place: CallPlace) => void>([
  ["getattr", linkAttributeRead],
  ["hasattr", linkAttributeRead],
  ["setattr", linkAttributeWrite],
  ["isinstance", linkCheckHooks],
  ["issubclass", linkSubclassCheck],
  ["globals", linkOwnNames],
  ["vars", (place) => (listsModule(place) ? linkOwnNames(place) : linkReflection(place, "vars"))],
  ["locals", (place) => listsModule(place) && linkOwnNames(place)],
  // Names alone, so nothing is called as the module loads.
  ["dir", (place) => listsModule(place) && linkOwnNames(place, { timing: "stored" })],
  ["sys.modules.get", (place) => linkNamespaceLookup(place, "modules[]")],
  ["eval", linkEvaluation],
  ["exec", linkEvaluation],
  ["importlib.import_module", linkImportCall],
  ["importlib.__import__", linkImportCall],
  ["__import__", linkImportCall],
  ["pytest.importorskip", linkImportCall],
  ["pkgutil.resolve_name", linkImportCall],
  ["runpy.run_module", (place) => textsOf(argumentValue(place, 0)).map((name) => linkModuleRun(place, name))],
  ["runpy.run_path", (place) => linkFileRun(place, 0, "path_name")],
  ["importlib.util.spec_from_file_location", (place) => linkFileRun(place, 1, "location")],
  ["importlib.machinery.SourceFileLoader", (place) => linkFileRun(place, 1, "path")],
  ["os.walk", linkWalk],
  ["pkgutil.iter_modules", linkPackageWalk],
  ["pkgutil.walk_packages", linkPackageWalk],
  ["operator.attrgetter", linkGetter],
  ["operator.methodcaller", linkGetter],
  ["inspect.getattr_static", linkAttributeRead],
  ["inspect.getmro", ({ file, from, line }) => file.out.edge(from, attributeKey("__mro__"), "reads", line)],
  ["inspect.getmodule", linkLoadedModule],
  ["inspect.getdoc", linkDocstringRead],
  ["pydoc.getdoc", linkDocstringRead],
  ["pydoc.render_doc", linkDocstringRead],
  ["doctest.testmod", linkDocstringRun],
  ["doctest.DocTestSuite", linkDocstringRun],
  ["doctest.DocTestFinder", linkDocstringRun],
  ["doctest.run_docstring_examples", linkDocstringRun],
  ["doctest.testfile", linkTextRun],
  ["doctest.DocFileSuite", linkTextRun],
  ["inspect.getsource", linkSourceRead],
  ["inspect.getsourcelines", linkSourceRead],
  ["inspect.getsourcefile", linkSourceRead],
  ["importlib.resources.read_text", linkResource],
  ["importlib.resources.read_binary", linkResource],
  ["pkgutil.get_data", linkResource],
  ["jinja2.PackageLoader", linkPackageTemplates],
  ["jinja2.loaders.PackageLoader", linkPackageTemplates],
]);

function argumentValue({ file, symbol, call }: CallPlace, position: number, keyword?: string): Value {
  return file.evaluate(argument(call, position, keyword), symbol);
}

function linkAttributeRead(place: CallPlace): void {
  linkLookup(place, place.symbol, place.call);
}

/** `setattr(item, name, value)` may run the setter of a property. */
function linkAttributeWrite(place: CallPlace): void {
  const { file, from, line, call } = place;
  if (typeof call.args[1] === "string") return;
  for (const name of textsOf(argumentValue(place, 1))) {
    if (name.includes(HOLE)) file.out.guess(from, ANY_SETTER, "computed_attribute", line);
    else file.out.edge(from, attributeKey(name), "uses", line);
  }
}

/** The arguments of `resolve(backend, name)` are read as pieces of a path, but code of ours may use a module whole. */
function linkPassedModules(place: CallPlace): void {
  const { args, keywords = [] } = place.call;
  for (const arg of [...args, ...keywords.map(([, value]) => value)]) {
    for (const resolution of place.file.resolve(chainOf(arg) ?? ""))
      if (resolution.target.kind === "module") linkResolution(place, resolution, "pass");
  }
}

/** Flask and Celery read every setting of an object or a module: `app.config.from_object("config")`. */
function linkConfigObject(place: CallPlace): void {
  const { file, from, line, call } = place;
  for (const text of textsOf(argumentValue(place, 0, "obj")))
    if (/^[\w.:]+$/.test(text)) linkDottedName(place, text, "runs");
  for (const { target } of file.resolve(chainOf(callIn(call.args[0], line)?.callee) ?? ""))
    if (target.kind === "class") file.out.edge(from, allMembersKey(symbolKey(target.file, target.name)), "reads", line);
}

function linkDocstringRead({ file, from, line }: CallPlace): void {
  file.out.edge(from, attributeKey("__doc__"), "reads", line);
}

/** `x.__getattribute__(name)` is `getattr(x, name)`. In the method of that name it only passes the question on. */
function linkOwnLookup(place: CallPlace): void {
  const { symbol, call } = place;
  if (
    /__(getattribute|getattr|setattr)__$/.test(symbol.name) ||
    !Array.isArray(call.callee) ||
    call.callee[0] !== "member"
  )
    return;
  linkLookup(place, symbol, call.args.length > 1 ? call : { ...call, args: [call.callee[1], ...call.args] });
}

function listsModule({ call, symbol }: CallPlace): boolean {
  return call.args.length === 0 && !/^(function|method|class)$/.test(symbol.kind);
}

function linkOwnNames({ file, from, line }: CallPlace, options?: EdgeOptions): void {
  file.out.guess(from, exportsKey(file.path), "computed_attribute", line, options);
}

/** `globals()["step_" + n]` and `sys.modules[name]`. */
function linkNamespaceLookup(place: CallPlace, name: string): void {
  if (place.call.args[1] === true) return;
  for (const pattern of textsOf(argumentValue(place, 0))) {
    if (name === "globals[]") linkModuleLookup(place, place.file.path, pattern, true);
    else if (pattern.includes(HOLE)) linkLoadedModule(place);
    else linkDottedName(place, pattern, "runs");
  }
}

/** `sys.modules[cls.__module__].RATE`, and `getattr(inspect.getmodule(cls), name)`. */
function linkLoadedModule({ file, from, line, symbol }: CallPlace): void {
  const names = (symbol.members ?? []).map(([name]) => name).filter((name) => !name.startsWith("__"));
  for (const to of [ANY_MODULE, ...names.map(topLevelKey)]) file.out.guess(from, to, "computed_attribute", line);
}

/** `dir(x)`, `inspect.getmembers(x)`, and a template that is given `x`, may read any member. */
function linkReflection(place: CallPlace, name: string): void {
  const { file, from, line, symbol, call } = place;
  const targets = file.resolve(chainOf(call.args[0]) ?? "").map(({ target }) => target);
  if (targets.length > 0 && name !== "render" && targets.every(({ kind }) => kind === "module" || kind === "external"))
    return;
  const own = name.includes("render") ? undefined : ownClass(file, symbol, call.args[0]);
  // A class's own `render(options)` is an ordinary method, unless it is handed values by name.
  if (
    name === "render" &&
    !call.keywords &&
    call.args.length < 2 &&
    file.external({ expr: call.callee }) === undefined &&
    !isKind(argumentValue(place, 0), "object")
  )
    return;
  file.out.guess(from, own ? allMembersKey(own) : anyMemberKey(PYTHON), "reflection", line);
}

function linkSubclasses({ file, from, line, symbol, call }: CallPlace): void {
  const object = isTagged(call.callee, "member") ? call.callee[1] : null;
  const named = file
    .resolve(chainOf(object) ?? "")
    .flatMap(({ target }) => (target.kind === "class" ? symbolKey(target.file, target.name) : []));
  const own = ownClass(file, symbol, object);
  for (const key of own ? [own] : named) file.out.edge(from, subclassesKey(key), "lists subclasses of", line);
  if (!own && named.length === 0) file.out.guess(from, ANY_SUBCLASS, "computed_subclasses", line);
}

function linkEvaluation(place: CallPlace): void {
  for (const code of textsOf(argumentValue(place, 0))) {
    place.linkCode(code.replaceAll(HOLE, "_"));
    if (!code.includes(HOLE)) continue;
    if (code === HOLE && calleeName(place.call) === "exec") linkUnknownCode(place);
    linkOwnNames(place);
    place.file.out.guess(place.from, computedAccessKey(PYTHON), "evaluated_code", place.line);
  }
}

/** What the function goes on to ask for tells which modules it expects: `import_module(path).Provider`. */
function linkUnknownImport({ file, from, line, symbol }: CallPlace): void {
  file.out.guess(from, ANY_IMPORT, "computed_import", line);
  for (const [name] of symbol.members ?? []) file.out.guess(from, topLevelKey(name), "computed_import", line);
}

function linkImportCall(place: CallPlace): void {
  const [anchor = HOLE] = textsOf(argumentValue(place, 1, "package"));
  for (const written of textsOf(argumentValue(place, 0, "name"))) {
    const isAnchored = /^\.[^.]/.test(written) && anchor !== HOLE;
    const name = isAnchored ? anchor + written : written;
    if (name.includes(HOLE)) {
      if (!linkComputedImport(place, name)) linkUnknownImport(place);
    } else if (name.startsWith(".")) linkComputedImport(place, name + HOLE);
    else {
      for (const each of [name, ...submodulesListed(place, name)]) linkDottedName(place, each, "runs");
      // `__import__("shop.tax")` gives `shop`.
      const given = calleeName(place.call) === "__import__" ? name.split(".")[0]! : name;
      for (const { target } of place.file.resolve(`${given}:`))
        if (target.kind === "module") linkSubmodules(place, target);
      if (endsInSetting(place, argument(place.call, 0, "name"))) linkSpeltSiblings(place, name);
    }
  }
}

/**
 * A whole dotted name is followed wherever it stands. One that is relative, partly unknown or a single word may be any text, unless
 * the function's name tells.
 *
 *     bot.load_extension(f"cogs.{name}")
 *     config.include(".routes")
 */
function linkLoadedByName(place: CallPlace): void {
  for (const text of textsOf(argumentValue(place, 0))) {
    if (!/^\.*\w+([.:]\w+)*$/.test(text.replaceAll(HOLE, "_"))) continue;
    if (text.includes(HOLE)) {
      if (/\w\./.test(text.split(HOLE)[0]!)) linkComputedImport(place, text.replace(/:.*/, ""));
    } else if (text.startsWith(".")) linkRelativeName(place, text, "runs");
    else if (isWord(text) && LOADS_MODULE.test(calleeName(place.call))) linkDottedName(place, text, "runs");
  }
}

/** Whether a text's last part is a variable or a field, which a test may overwrite: `f"backends.{BACKEND}"`. */
function endsInSetting(place: CallPlace, expr: Expr | undefined, followsLocal = true): boolean {
  if (!Array.isArray(expr)) return false;
  const ends = (part: Expr | undefined): boolean => endsInSetting(place, part, followsLocal);
  if (expr[0] === "concat" || expr[0] === "list") return ends(expr[1].at(-1));
  if (expr[0] === "either") return expr[1].some(ends);
  if (expr[0] === "binary") return ends(expr[3]);
  if (expr[0] === "call") return ends(expr[2].at(-1));
  const chain = chainOf(expr) ?? "";
  const local = followsLocal ? place.symbol.locals?.find(([name]) => name === chain) : undefined;
  if (local) return endsInSetting(place, local[1], false);
  return place.file.resolve(chain).some(({ target }) => target.kind === "variable" || target.kind === "class");
}

/** `__import__("shop", fromlist=["cart"])` loads `shop.cart` too. */
function submodulesListed(place: CallPlace, module: string): string[] {
  const list = argumentValue(place, 3, "fromlist");
  const names = isKind(list, "list") ? list.items.flatMap(textsOf) : [];
  return names.filter(isWord).map((name) => `${module}.${name}`);
}

function linkPackageWalk(place: CallPlace): void {
  const { file, from, line } = place;
  const paths = argumentValue(place, 0, "path");
  const folders = (isKind(paths, "list") ? paths.items : [paths]).map(knownPath);
  if (folders.includes(undefined)) file.out.guess(from, ANY_IMPORT, "computed_import", line);
  for (const path of folders.flatMap((folder) => (folder === undefined ? [] : file.project.under(folder)))) {
    if (!path.endsWith(".py")) continue;
    file.out.guess(from, loadKey(path), "computed_import", line, { timing: "loads" });
    file.out.guess(from, exportsKey(path), "computed_import", line);
  }
}

function linkGetter(place: CallPlace): void {
  const { file, from, line, symbol, call } = place;
  for (const text of call.args.flatMap((arg) => textsOf(file.evaluate(arg, symbol)))) {
    if (text.includes(HOLE)) linkUnknownName(place, calleeName(call) === "methodcaller");
    else for (const name of text.split(".")) file.out.edge(from, attributeKey(name), "uses", line);
  }
}

/** The source of a function includes its comments and layout. */
function linkSourceRead({ file, from, line, call }: CallPlace): void {
  for (const { target } of file.resolve(chainOf(call.args[0]) ?? "")) {
    if (target.kind !== "external") file.out.edge(from, fileKey(target.file), "reads", line);
  }
}

function linkResource({ file, from, line, symbol, call }: CallPlace): void {
  const path = knownPath(file.evaluate(["call", call.callee, call.args], symbol));
  if (path !== undefined) file.out.edge(from, fileKey(path), "reads", line);
}
