import { symbolKey } from "../../graph/keys";
import { classValueKey, memberKey } from "../../linking/members";
import type { SymbolTarget } from "./resolve/names";
import { PYTHON } from "./sources";

export function attributeKey(name: string): string {
  return memberKey(PYTHON, name);
}

/** Reading a variable, and so whatever has been registered in it. Writing to it leads to the variable alone. */
export function readKey(variableKey: string): string {
  return `${variableKey}#read`;
}

/** Reading a variable by key, which gets only the entries whose key the test spells, where entries go by their name. */
export function keyedKey(variableKey: string): string {
  return `${variableKey}#keyed`;
}

/** Where a plain reference to a declaration leads. */
export function valueKey({ kind, file, name }: SymbolTarget): string {
  const key = symbolKey(file, name);
  return kind === "class" ? classValueKey(key) : kind === "variable" ? readKey(key) : key;
}

/** Every top-level symbol with this name, in any module: what a name that does not resolve may mean. */
export function topLevelKey(name: string): string {
  return `${PYTHON} top ${name}`;
}

/** What `getattr(module, name)` may give, for a name that is not known. */
export function lookupKey(path: string): string {
  return `${path}#lookup`;
}

/** The submodules that are attributes of a package, for code that holds it as a value. */
export function submodulesKey(path: string): string {
  return `${path}#submodules`;
}

/** What a module gains through `globals()`. */
export function generatedKey(path: string): string {
  return `${path}#generated`;
}

export function subclassesKey(classKey: string): string {
  return `${classKey}#subclasses`;
}

/** The doctests of a module, as code that runs them by hand reaches them. */
export function examplesKey(path: string): string {
  return `${path}#examples`;
}

export const ANY_EXAMPLES = `${PYTHON} examples`;
export const ANY_SUBCLASS = `${PYTHON} subclasses`;
/** Leads to every route of the apps that a test reaches, for code that lists them. */
export const ALL_ROUTES = `${PYTHON} routes`;
/** Every property of the classes that the test holds, and every one with a setter. */
export const ANY_PROPERTY = `${PYTHON} properties`;
export const ANY_SETTER = `${PYTHON} setters`;

/** Leads to the overridden methods of the classes that the test holds. */
export const ANY_OVERRIDDEN = `${PYTHON} overridden`;
/** A module that is loaded already, and of which nothing else is known. Leads to the classes whose names the test spells. */
export const ANY_MODULE = `${PYTHON} module`;
/** An import of which nothing is known. */
export const ANY_IMPORT = `${PYTHON} import`;
/** Leads to the files that nothing imports, test files aside. */
export const ANY_UNIMPORTED = `${PYTHON} unimported`;
/** Reached by the tests for which a warning is an error. */
export const STRICT_WARNINGS = `${PYTHON} strict warnings`;
/** What the repository's manifests list as entry points. */
export const ENTRY_POINTS = `${PYTHON} entry points`;

/** The name of a symbol for the code of a module's `__getattr__`, without what that code leads to. */
export const IMPORT_PROBE = "__getattr__.<import>";

/** A name that is not there when the code runs. An edge to it leads nowhere, but makes its user differ. */
export function unboundKey(name: string): string {
  return `${PYTHON} unbound ${name}`;
}

/** A name from outside the repository. */
export function libraryKey(name: string): string {
  return `${PYTHON} library ${name}`;
}

/** Reached by importing a package that may look for plugins. */
export function libraryUseKey(name: string): string {
  return `${PYTHON} uses ${name}`;
}
