import { folderOf } from "../../../base/paths";
import { exportsKey, HOLE, loadKey, ROOT, symbolKey } from "../../../graph/keys";
import type { EdgeOptions, Timing } from "../../../graph/model";
import { allMembersKey, classValueKey, computedAccessKey, instanceKey } from "../../../linking/members";
import { linkString } from "../../../linking/strings";
import { optionsOf } from "../../../linking/value";
import { isContainerOrPathCall } from "../extract/shapes";
import { type Chain, type ImportUse, parentOf, tailOf, type Use } from "../facts";
import type { PythonFile } from "../file";
import {
  attributeKey,
  generatedKey,
  IMPORT_PROBE,
  keyedKey,
  libraryKey,
  readKey,
  submodulesKey,
  topLevelKey,
  unboundKey,
} from "../keys";
import { type ClassInfo, classInfo, isEnum, isProperty, memberOf } from "../resolve/classes";
import { constantOf } from "../resolve/constants";
import { hidersOf } from "../resolve/hiding";
import { findModule, isOwnPackage, type ModuleTarget } from "../resolve/modules";
import { type MissingTarget, type Resolution, resolve, type SymbolTarget } from "../resolve/names";
import { mayGainNames, outlineOf } from "../resolve/outline";
import { BUILTINS } from "../resolve/standard";
import { isInit, PYTHON } from "../sources";
import { linkCompiled } from "./embedded";
import { linkImportedNames } from "./imported-names";
import { attributeHooksOf, operatorsOf } from "./metaclasses";
import { isTypingOnly } from "./type-checking";

/** The code that is being linked: the node that it belongs to, and the line. */
export interface Place {
  file: PythonFile;
  from: string;
  line: number;
}

const FOR_CALLABLE: Record<Use, Timing> = {
  call: "runs",
  chained: "opens",
  unwrapped: "unwraps",
  pass: "runs",
  given: "runs",
  read: "stored",
  keyed: "stored",
  keep: "stored",
  probe: "stored",
  part: "stored",
  count: "stored",
  type: "stored",
  write: "stored",
};

/** What is in a variable counts as called once code looks into it. */
const FOR_VARIABLE: Record<Use, Timing> = {
  call: "unwraps",
  chained: "unwraps",
  unwrapped: "unwraps",
  pass: "opens",
  given: "opens",
  read: "opens",
  keyed: "opens",
  keep: "runs",
  probe: "runs",
  part: "runs",
  count: "stored",
  type: "stored",
  write: "runs",
};

/** The uses by which code gets hold of a module itself. */
const HOLDS = /^(pass|given|keep|read)$/;

/** `timing` replaces the timing that the use implies. */
export function linkReference(place: Place, chain: Chain, use: Use, timing?: Timing): void {
  const resolutions = place.file.resolve(chain);
  for (const resolution of resolutions) linkResolution(place, resolution, use, timing);
  // What follows a name that is not known may be a member of anything, or a name in any module.
  for (const { target, rest } of resolutions) {
    if (target.kind === "module" && rest.length === 0 && HOLDS.test(use)) linkSubmodules(place, target);
    else if (target.kind === "missing")
      for (const name of rest)
        place.file.out.edge(place.from, topLevelKey(name), "names", place.line, { confidence: 0.3 });
  }
}

/** For code that holds a package. A string that names one, as Django's list of apps does, is not enough. */
export function linkSubmodules({ file, from, line }: Place, module: ModuleTarget): void {
  if (isInit(module.file)) file.out.edge(from, submodulesKey(module.file), "holds", line, STORED);
}

export function linkResolution(place: Place, { target, rest }: Resolution, written: Use, timing?: Timing): void {
  const { file, from, line } = place;
  if (written === "count") {
    if (target.kind === "variable" && rest.length === 0)
      file.out.edge(from, readKey(symbolKey(target.file, target.name)), "counts", line, STORED);
    return;
  }
  if (target.kind === "external") {
    // `reduce(getattr, path.split("."), order)`.
    if (target.name === "getattr" && written === "pass")
      file.out.guess(from, computedAccessKey(PYTHON), "computed_attribute", line);
    // The edge leads nowhere, but it differs once the name stands for something else.
    if (!BUILTINS.has(target.name)) file.out.edge(from, libraryKey(target.name), "uses", line, NEVER);
    // An import hook or a longer `__path__` may supply what a package of the repository lacks.
    const [top, ...names] = target.name.split(".");
    if (names.length > 1 && isOwnPackage(file.project, folderOf(file.path), top!))
      for (const name of names.slice(1)) file.out.edge(from, topLevelKey(name), "names", line, { confidence: 0.3 });
    return;
  }
  const use = isMistakenCall({ target, rest }, written) ? "call" : written;
  if (target.kind === "module") {
    linkModuleValue(place, target, rest, use === "pass" && timing === "stored" ? "keep" : use);
    return;
  }
  const edge = (to: string, natural: Timing): void =>
    file.out.edge(from, to, use === "call" || use === "chained" ? "calls" : "uses", line, {
      timing: timing ?? natural,
    });
  if (target.kind !== "missing" && target.typing) file.out.edge(from, unboundKey(target.name), "uses", line, NEVER);
  let members = rest;
  if (target.kind === "missing") linkMissing(place, target, timing);
  else if (target.kind === "variable") linkVariable(place, target, rest, use, edge);
  else if (target.kind === "class") members = linkClassReference(file, target, rest, use, edge);
  else edge(symbolKey(target.file, target.name), FOR_CALLABLE[use]);
  if (rest.includes("__globals__")) linkModuleValue(place, { kind: "module", file: target.file }, [], "read");
  const isLate = timing === "stored" || (use === "keep" && target.kind === "function");
  for (const name of members) file.out.edge(from, attributeKey(name), "uses", line, isLate ? STORED : undefined);
}

/** `cache.get(key)`, `cache.add(x)` and `paths.join(a, b)` look like uses of a container or a path, until they resolve. */
function isMistakenCall({ target, rest }: Resolution, use: Use): boolean {
  if ((use !== "keyed" && use !== "write" && use !== "part") || target.kind === "variable" || target.kind === "module")
    return false;
  return rest.length <= (target.kind === "class" ? 1 : 0) && isContainerOrPathCall(tailOf(rest[0] ?? target.name));
}

const NEVER: EdgeOptions = { timing: "never" };
const STORED: EdgeOptions = { timing: "stored" };
type Edge = (to: string, natural: Timing) => void;

function linkVariable({ file, from, line }: Place, target: SymbolTarget, rest: string[], use: Use, edge: Edge): void {
  const key = symbolKey(target.file, target.name);
  const isByKey =
    (use === "keyed" && (rest.length === 0 || rest.join() === "get")) || (use === "probe" && rest.length === 0);
  // A method that is called on the variable is linked by name, so this only has to look into it.
  const timing = rest.length > 0 && use !== "write" && use !== "type" ? "opens" : FOR_VARIABLE[use];
  edge(use === "write" ? key : isByKey ? keyedKey(key) : readKey(key), timing);
  if (use === "part" || use === "probe" || use === "write") return;
  // A folder in a variable names its files only where it is used whole.
  for (const value of optionsOf(constantOf(file.project, target.file, target.name))) {
    if (isComposedPath(value)) linkString({ project: file.project, out: file.out, from, line }, value);
  }
}

export function isComposedPath(value: unknown): value is string {
  return (
    typeof value === "string" && (value.startsWith(ROOT) || value.startsWith("./") || value.startsWith(`${HOLE}/`))
  );
}

/** Returns the attributes that are left to be matched by name. */
function linkClassReference(file: PythonFile, target: SymbolTarget, rest: string[], use: Use, edge: Edge): string[] {
  const key = symbolKey(target.file, target.name);
  const [name, ...further] = rest;
  const info = classInfo(file.project, target.file, target.name);
  if (name === undefined) {
    for (const operator of operatorsOf(file.project, info, use)) edge(operator, "runs");
    // `isinstance(x, Basket)` and `except CartError` make no instance.
    if (use === "type" || use === "probe") edge(key, "stored");
    else edge(classValueKey(key), isLookedInto(info, use) ? "runs" : FOR_CALLABLE[use]);
    return [];
  }
  if (name === "__dict__") edge(allMembersKey(key), "runs");
  const member = memberOf(info, name);
  if (!member) for (const hook of attributeHooksOf(file.project, info)) edge(hook, "runs");
  if (member?.kind === "class") {
    edge(key, "stored");
    return linkClassReference(file, { kind: "class", file: member.file, name: member.symbol }, further, use, edge);
  }
  const isCalled = use === "call" || use === "chained";
  if (member?.kind === "method") {
    edge(symbolKey(member.file, member.symbol), isProperty(member) && !isCalled ? "runs" : FOR_CALLABLE[use]);
    edge(classValueKey(key), FOR_CALLABLE[use]);
    return member.unsure ? rest : further;
  }
  edge(key, isCalled || use === "read" || use === "keyed" ? "opens" : use === "type" ? "stored" : "runs");
  edge(classValueKey(key), isCalled ? "runs" : "stored");
  // An enum's member is an instance, whose methods and properties may be used where it ends up.
  if (use !== "type" && isEnum(info)) edge(instanceKey(key), "runs");
  return use === "write" ? further : rest;
}

/** `for status in Status` and `Status[name]` give instances, though nothing is called. */
function isLookedInto(info: ClassInfo, use: Use): boolean {
  return (use === "read" || use === "keyed") && isEnum(info);
}

/**
 * A module that is used as a value may have any of its names read.
 *
 *     run_checks(validators)
 *     for name in formats.__all__:
 */
function linkModuleValue({ file, from, line }: Place, module: ModuleTarget, rest: string[], use: Use): void {
  const escapes = rest.length === 0 ? HOLDS.test(use) : rest[0] === "__dict__";
  if (rest[0] === "__doc__") file.out.edge(from, symbolKey(module.file, "__doc__"), "reads", line);
  if (!escapes) return;
  if (module.file) linkImportedNames({ file, from, line }, module.file);
  const files = module.file ? [module.file] : file.project.under(module.folder!).filter((path) => path.endsWith(".py"));
  for (const path of files)
    file.out.edge(from, exportsKey(path), "passes on", line, { timing: use === "keep" ? "stored" : "runs" });
}

/** A module's `__getattr__`, an assignment from outside or code in `globals()` may supply what it does not bind. */
function linkMissing({ file, from, line }: Place, { file: module, name }: MissingTarget, timing?: Timing): void {
  const { project, out } = file;
  const options = { confidence: 0.5 } as const;
  out.edge(from, topLevelKey(name), "names", line, options);
  if (module === "") return;
  out.edge(from, symbolKey(module, name), "uses", line);
  out.edge(from, generatedKey(module), "uses", line, options);
  const outline = outlineOf(project, module);
  if (outline.opaque) out.edge(from, loadKey(module), "uses", line);
  else if (module === file.path) return;
  else if (outline.bindings.has("__getattr__")) linkLookupHook({ file, from, line }, module);
  // A private name that a package lacks is a module that is built, such as `_version`.
  else if (!(isInit(module) && name.startsWith("_")) && mayGainNames(project, module))
    for (const to of [exportsKey(module), attributeKey(name)])
      out.edge(from, to, "may use", line, { ...options, timing });
}

function linkLookupHook(place: Place, module: string): void {
  const { project } = place.file;
  for (const chain of outlineOf(project, module).bindings.get("__getattr__")!) {
    for (const resolution of resolve(project, module, chain)) linkResolution(place, resolution, "call");
  }
}

/** The files that an import statement loads: the module, and the submodules among the names. */
export function modulesLoaded(file: PythonFile, [module, names]: ImportUse): string[] {
  const { project, path } = file;
  const found = findModule(project, folderOf(path), module).filter((target) => target.kind === "module");
  if (found.length === 0) {
    // `import app.missing` still loads `app` on its way.
    const parent = parentOf(module);
    return /\w$/.test(parent) ? modulesLoaded(file, [parent, [], 0]) : [];
  }
  const listed =
    names[0] === "*" ? found.flatMap((each) => (each.file && outlineOf(project, each.file).all) || []) : names;
  const submodules = found.some(({ folder }) => folder !== undefined)
    ? listed
        .flatMap((name) => file.resolve(`${module}:${name}`))
        .flatMap(({ target }) => (target.kind === "module" ? target.file : []))
    : [];
  return [...found.map((target) => target.file), ...submodules].filter((loaded) => loaded !== "");
}

/** The names that a `from` import asks for, and that the module does not bind when it runs. */
export function missingNames(file: PythonFile, [module, names]: ImportUse): string[] {
  const isMissing = (name: string): boolean =>
    file.resolve(`${module}:${name}`).every(({ target }) => target.kind === "missing");
  return names.filter((name) => name !== "*" && (isMissing(name) || isTypingOnly(file, module, name)));
}

export function linkImport(file: PythonFile, from: string, use: ImportUse): void {
  for (const path of modulesLoaded(file, use))
    file.out.edge(from, loadKey(path), "imports", use[2], { timing: "loads" });
  if (/\w\./.test(use[0]))
    for (const hider of hidersOf(file.project, folderOf(file.path), use[0]))
      file.out.edge(from, loadKey(hider), "imports", use[2], { timing: "loads" });
  linkImportProbe({ file, from, line: use[2] }, use);
  linkCompiled({ file, from, line: use[2] }, use);
  // The import fails whether or not the name is used. A module's load has this in its fingerprint.
  if (from !== loadKey(file.path))
    for (const name of missingNames(file, use)) file.out.edge(from, unboundKey(name), "imports", use[2], NEVER);
}

/**
 * A `from` import calls the module's `__getattr__`, even for a name that is there. A package's hook often leads to all
 * that it loads lazily, so only its own code counts, and the modules that have a name which is asked for.
 *
 *     from shop.cart import total     # asks for `__path__`
 *     from shop import cart           # asks for `cart` before loading it
 */
function linkImportProbe(place: Place, use: ImportUse): void {
  const { file, from, line } = place;
  const [module, names] = use;
  for (const target of findModule(file.project, folderOf(file.path), module)) {
    if (target.kind !== "module" || !target.file) continue;
    const { bindings, typingOnly } = outlineOf(file.project, target.file);
    if (!bindings.has("__getattr__")) continue;
    if (names.length === 0) {
      // What the module declares for type checkers resolves, and so does not lead to the hook that really gives it.
      if (typingOnly.length > 0) file.out.edge(from, symbolKey(target.file, IMPORT_PROBE), "calls", line);
    } else if (target.folder === undefined) linkLookupHook(place, target.file);
    else {
      const lazy = names.filter(
        (name) =>
          typingOnly.includes(name) || file.resolve(`${module}:${name}`).some((each) => each.target.kind === "missing"),
      );
      if (names[0] === "*" || lazy.length > 0 || modulesLoaded(file, use).some((path) => path !== target.file))
        file.out.edge(from, symbolKey(target.file, IMPORT_PROBE), "calls", line);
      for (const name of lazy)
        file.out.edge(from, topLevelKey(name), "imports", line, { timing: "loads", confidence: 0.5 });
    }
  }
}
