import { addTo, derived } from "../../../base/collections";
import { type Fingerprint, fingerprintOf } from "../../../graph/fingerprint";
import { loadKey, symbolKey } from "../../../graph/keys";
import { CONVENTION } from "../../../graph/model";
import { defineQuery, type Project } from "../../../graph/project";
import { allMembersKey, classValueKey, instanceKey, linkClass, type Member } from "../../../linking/members";
import { orderKey } from "../../../linking/order";
import { type PythonSymbol, tailOf } from "../facts";
import type { PythonFile } from "../file";
import { ANY_OVERRIDDEN, ANY_PROPERTY, ANY_SETTER, ANY_SUBCLASS, attributeKey, subclassesKey } from "../keys";
import {
  type ClassInfo,
  type ClassMember,
  classInfo,
  definitionOf,
  isPrivate,
  isProperty,
  memberOf,
} from "../resolve/classes";
import { resolve } from "../resolve/names";
import { effectsOf, pythonFacts, symbolsByName } from "../resolve/outline";
import { isTestCode } from "../sites";
import { PYTHON } from "../sources";
import { faultsOf } from "./class-faults";
import { linkOfferedObjects } from "./handed-objects";
import { handlingOf, handlingOfMethod } from "./handling";
import { linkInspectedClass } from "./inspections";
import { DJANGO_TEST_CASE, DJANGO_TEST_HOOK, PASSIVE_BASE, PROTOCOL_METHODS, TEST_CASE_METHODS } from "./known";
import { isAskedAtDefinition, linkAskedMembers, registeredPrints } from "./library-bases";
import { matcherOf, memberPatterns } from "./lookups";
import { tableAt } from "./registries";

const PLAIN_DECORATOR =
  /(property|cache|contextmanager|(static|class|abstract)method)$|^([gs]etter|deleter|overload|override|final)$/;

type Definition = { file: string; symbol: string };

/** Whether a class is a `unittest.TestCase`, as far as the names of its bases tell. */
export function isTestCase({ externals }: ClassInfo): boolean {
  return externals.some((name) => /(?<!Passes)Test(Case|s)?(Base|Mixin)?$|TestCase/.test(tailOf(name)));
}

/** In product code, `test_connection` is a method like any other. */
export function mayBeTests(file: PythonFile, name: string): boolean {
  return isTestCode(file) || /Test/.test(name) || isTestCase(classInfo(file.project, file.path, name));
}

const withMatchers = derived((patterns: string[]) =>
  patterns.map((pattern) => ({ hub: attributeKey(pattern), matcher: matcherOf(pattern) })),
);

/** Links a class's members. Returns what its definition adds to the fingerprint of the module's load. */
export function linkPythonClass(file: PythonFile, symbol: PythonSymbol, runner: string): Fingerprint[] {
  const { project, out } = file;
  const key = file.keyOf(symbol);
  const { line } = symbol;
  const info = classInfo(project, file.path, symbol.name);
  const patterns = withMatchers(memberPatterns(project));
  const gated = { gate: instanceKey(key), confidence: 0.5 } as const;
  const hooks = creationHooks(project, info);
  const isListed = hooks.some((hook) => listsMembers(project, hook.file, hook.symbol));
  const members: Member[] = [];
  for (const member of info.members.filter(({ kind }) => kind === "method")) {
    const definition = definitionOf(info, member);
    const target = symbolKey(definition.file, definition.symbol);
    // Which class comes next depends on the instance, so `super().name` may be any definition but the first.
    if (member.owner > 0) out.edge(attributeKey(`^${member.name}`), target, "reaches", line, gated);
    if (isPrivate(member.name)) {
      const mangled = `_${tailOf(info.order[member.owner]!.name).replace(/^_+/, "")}${member.name}`;
      out.edge(attributeKey(mangled), target, "reaches", line, gated);
    }
    if (member.owner === 0 && isAskedAtDefinition(member)) out.edge(runner, target, "offers", line, CONVENTION);
    if (member.shadowed) {
      out.edge(ANY_OVERRIDDEN, target, "reaches", line, gated);
      continue;
    }
    if (isClassHook(member)) out.edge(key, target, "comes with", line, { confidence: 0.9 });
    const matching = patterns.filter(({ matcher }) => matcher.test(member.name));
    for (const { hub } of matching) out.edge(hub, target, "reaches", line, gated);
    const implicit = implicitness(file, info, member, definition, isListed);
    members.push({
      name: member.name,
      key: target,
      implicit: implicit === "unmentioned" && matching.length > 0 ? "never" : implicit,
      isTest: implicit === "never" && file.isTestMethod(member.name) && (isTestCase(info) || /^Test/.test(symbol.name)),
    });
    if (isProperty(member))
      for (const hub of [attributeKey(`=${member.name}`), ANY_PROPERTY]) out.edge(hub, target, "reaches", line, gated);
    if (member.decorators?.some((chain) => tailOf(chain) === "setter"))
      out.edge(ANY_SETTER, target, "reaches", line, gated);
  }
  const ancestors = info.order.slice(1).map((each) => symbolKey(each.file, each.name));
  const isTests =
    file.runnerOwned.has(symbol.name) ||
    (mayBeTests(file, symbol.name) && members.some(({ name }) => name.startsWith("test")));
  linkClass(out, {
    space: PYTHON,
    key,
    id: file.idOf(symbol),
    line,
    members,
    order: isTests
      ? []
      : info.members.flatMap(({ owner, kind, name }) => (owner === 0 && kind === "method" ? name : [])),
    ancestors,
    load: isTests || symbol.local ? undefined : loadKey(file.path),
  });
  if (isListed || (!isTests && info.members.filter(mayBeListed).length > 1)) out.edge(key, orderKey(key), "has", line);
  // Subclasses are listed in the order of their definitions.
  for (const to of [classValueKey(key), orderKey(loadKey(file.path))]) {
    for (const ancestor of ancestors) out.edge(subclassesKey(ancestor), to, "has subclass", line);
    if (symbol.bases!.length > 0 && !isTests)
      out.edge(ANY_SUBCLASS, to, "has subclass", line, { gate: loadKey(file.path) });
  }
  for (const metaclass of info.metaclasses)
    out.edge(key, classValueKey(symbolKey(metaclass.file, metaclass.name)), "is made by", line);
  linkAskedMembers(file, symbol, info);
  linkOfferedObjects(file, symbol, info);
  linkAbstractMethods(file, symbol, info);
  return [
    ...linkCreationHooks(file, symbol, hooks, runner),
    ...linkInspectedClass(file, symbol, { info, hooks, runner }),
    ...linkEnumHooks(file, symbol, info, runner),
    ...registeredPrints(file, symbol, info),
    ...faultsOf(file, symbol, info).map((fault) => fingerprintOf(symbol.name, fault)),
  ];
}

/** A decorator may mark a method for a library that takes them in turn, as Pydantic does its validators. */
function mayBeListed({ owner, decorators = [] }: ClassMember): boolean {
  return owner === 0 && decorators.some((chain) => !PLAIN_DECORATOR.test(tailOf(chain)));
}

/** No instance can be made while a method is abstract, so the list of those matters even to a test that calls none. */
function linkAbstractMethods(file: PythonFile, { name, line }: PythonSymbol, { members }: ClassInfo): void {
  const abstract = members.filter(
    ({ shadowed, decorators }) => !shadowed && decorators?.some((chain) => tailOf(chain).startsWith("abstract")),
  );
  if (abstract.length === 0) return;
  const list = { name: `${name}.__abstractmethods__` };
  const key = file.keyOf(list);
  const print = fingerprintOf(...abstract.map((member) => member.name).sort());
  file.out.declare(key, { kind: "variable", id: file.idOf(list), line, print, minor: true, quiet: true });
  file.out.edge(classValueKey(file.keyOf({ name })), key, "is checked against", line);
}

/** An enum makes its members as it is defined, by calling its own constructor with their values. */
function linkEnumHooks(file: PythonFile, symbol: PythonSymbol, info: ClassInfo, runner: string): Fingerprint[] {
  if (!symbol.fields || !info.externals.some((base) => base.startsWith("enum."))) return [];
  const hooks = ["__new__", "__init__", "_generate_next_value_"].flatMap((name) => memberOf(info, name) ?? []);
  for (const hook of hooks) file.out.edge(runner, symbolKey(hook.file, hook.symbol), "runs", symbol.line);
  return hooks.length > 0 ? [symbol.print] : [];
}

/**
 * A special method that runs on the class itself, where no instance is ever made.
 *
 *     isinstance(shape, Drawable)     # Drawable.__subclasshook__
 *     cart: Box[int]                  # Box.__class_getitem__
 */
function isClassHook({ name, decorators = [] }: ClassMember): boolean {
  if (name === "__class_getitem__") return true;
  return /^__(?!init_subclass__|new__)\w+__$/.test(name) && decorators.some((chain) => tailOf(chain) === "classmethod");
}

function implicitness(
  file: PythonFile,
  info: ClassInfo,
  { name, decorators }: ClassMember,
  definition: Definition,
  isListed: boolean,
): Member["implicit"] {
  const isHelper = !DJANGO_TEST_HOOK.test(name) && !isProperty({ decorators });
  const isForeign = info.externals.some(
    (base) => !PASSIVE_BASE.test(base) && !(isHelper && DJANGO_TEST_CASE.test(base)),
  );
  if (decorators?.some((chain) => tailOf(chain) === "fixture")) return "never";
  if (file.isTestMethod(name) && holdsTests(file, info, isForeign)) return "never";
  if (name === "__init_subclass__") return "never";
  if (definition.file === file.path && file.runnerOwned.has(definition.symbol)) return "never";
  if (isForeign || PROTOCOL_METHODS.has(name) || /^__\w+__$|^pytest_|^_[a-z]\w*[a-z]_$/.test(name)) return "always";
  if (TEST_CASE_METHODS.has(name) && isTestCase(info)) return "always";
  const isRegistered = (chain: string): boolean => {
    const { leaks, registries } = handlingOf(file.project, definition.file, chain, "decorator");
    return leaks || registries.length > 0 || tellsOwner(file.project, definition.file, chain);
  };
  return isListed || decorators?.some(isRegistered) ? "always" : "unmentioned";
}

/** A library calls `test_func` on a view, even one that is named `LabTestView`. */
function holdsTests(file: PythonFile, info: ClassInfo, isForeign: boolean): boolean {
  const { name } = info.order[0]!;
  if (isTestCase(info)) return true;
  if (!isTestCode(file) && !file.runnerOwned.has(name)) return !isForeign && /Test/.test(name);
  return !isForeign || (/Test/.test(name) && !info.externals.some((base) => base.endsWith("PassesTestMixin")));
}

/** Whether a decorator is a descriptor whose `__set_name__` may list the method on its class. */
const tellsOwner = defineQuery("python tells owner", (project, path: string, decorator: string): boolean =>
  resolve(project, path, decorator).some(({ target }) => {
    const hook = target.kind === "class" && memberOf(classInfo(project, target.file, target.name), "__set_name__");
    return hook && effectsOf(project, hook.file, hook.symbol).usesOwner;
  }),
);

/**
 * Whether a hook goes through the namespace of the class being defined, and so may pick out any method.
 *
 *     cls.checks = [value for name, value in namespace.items() if name.startswith("check_")]
 */
const listsMembers = defineQuery("python lists members", (project, path: string, hook: string): boolean => {
  const facts = pythonFacts(project, path);
  const names = (facts && symbolsByName(facts).get(hook)?.members)?.map(([name]) => name) ?? [];
  const hasNamespace = tailOf(hook) !== "__init_subclass__" || names.includes("__dict__");
  return hasNamespace && (names.includes("items") || names.includes("values"));
});

/** A class's bases' `__init_subclass__` and its metaclass's constructors, which run as it is defined. */
function creationHooks(project: Project, info: ClassInfo): Definition[] {
  const inherited = info.members
    .filter(({ name, owner }) => name === "__init_subclass__" && owner > 0)
    .map((member) => definitionOf(info, member));
  const ofMetaclass = info.metaclasses.flatMap((metaclass) =>
    ["__prepare__", "__new__", "__init__"].flatMap(
      (name) => memberOf(classInfo(project, metaclass.file, metaclass.name), name) ?? [],
    ),
  );
  return [...inherited, ...ofMetaclass];
}

/**
 * Defining a class runs its bases' `__init_subclass__` and its metaclass, which may register it.
 *
 *     def __init_subclass__(cls, suffix):
 *         Reader.by_suffix[suffix] = cls
 */
function linkCreationHooks(file: PythonFile, symbol: PythonSymbol, hooks: Definition[], runner: string): Fingerprint[] {
  const { project, out } = file;
  const hasMetaclass = hooks.some((hook) => tailOf(hook.symbol) !== "__init_subclass__");
  const value = classValueKey(file.keyOf(symbol));
  for (const hook of hooks) {
    out.edge(runner, symbolKey(hook.file, hook.symbol), "runs", symbol.line);
    out.edge(file.keyOf(symbol), symbolKey(hook.file, hook.symbol), "is made by", symbol.line, { timing: "stored" });
    const { registries, touches, leaks, invokes } = handlingOfMethod(project, hook.file, hook.symbol);
    // A metaclass registers the class that it has just made, which is none of its parameters.
    const keys = [...registries, ...(hasMetaclass ? touches : [])].map(({ key, keyed }) => keyed ?? key);
    for (const key of keys) {
      out.edge(key, value, "holds", symbol.line, { timing: "stored", confidence: 0.9 });
      if (!symbol.local) addTo(file.entries, key, symbol);
    }
    // `HANDLERS[cls.name] = cls.handle`
    for (const table of touches.flatMap((place) => tableAt(place) ?? []))
      for (const to of [value, allMembersKey(file.keyOf(symbol))])
        out.edge(table, to, "was set from", symbol.line, { timing: "stored", gate: loadKey(file.path) });
    if (leaks) out.guess(runner, value, "unknown_registration", symbol.line, { timing: "escapes" });
    else if (invokes) out.edge(runner, value, "calls", symbol.line);
  }
  const handlings = hooks.map((hook) => handlingOfMethod(project, hook.file, hook.symbol));
  return handlings.some(({ acts, scatters }) => acts || scatters) ? [symbol.print] : [];
}
