import { JAVASCRIPT } from "../sources";

/** Keeps JavaScript's member names apart from those of other languages. */
export const SPACE = "js";

/** Leads to every export with this name, for a name that no scope declares. */
export function globalKey(name: string): string {
  return `${JAVASCRIPT} global ${name}`;
}

/** Leads to what takes the place of a module's export where a barrel merges it with others. */
export function overrideKey(path: string, name: string): string {
  return `${path}#override ${name}`;
}

/** Leads to the files in `__mocks__` folders that stand in for a package. */
export function packageMockKey(specifier: string): string {
  return `${JAVASCRIPT} mock ${specifier.replace(/^node:/, "")}`;
}

/** The package that a file in a `__mocks__` folder stands in for. */
export function mockedPackageOf(path: string): string | undefined {
  return path.includes("__mocks__/") ? /(?:^|\/)__mocks__\/(.*?)(\/index)?\.\w+$/.exec(path)?.[1] : undefined;
}

/** All that the type checker reads of a file, and of the files that it imports. */
export function typesKey(path: string): string {
  return `${path}#types`;
}

/** The type syntax alone of a file, and of the files that it imports. */
export function annotationsKey(path: string): string {
  return `${path}#annotations`;
}

/** Leads to the declaration files that no import needs to name. */
export const AMBIENT_TYPES = `${JAVASCRIPT} ambient types`;

/** Reached by the tests whose runner leaves ES modules to the runtime. */
export const NATIVE_MODULES = `${JAVASCRIPT} native modules`;

/** Reached by the tests that replace a module by what a factory returns. */
export function factoryMockKey(module: string): string {
  return `${JAVASCRIPT} factory ${module}`;
}

/** What every test of a file reaches: its load, and its hooks outside any group. */
export function topGroupKey(path: string): string {
  return `${path}#group`;
}
