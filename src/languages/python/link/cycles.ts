/** In an import cycle a module meets another that has only half loaded, so it matters which names it takes, and when. */
import { folderOf, isWithin, joinPath } from "../../../base/paths";
import type { Project } from "../../../graph/project";
import { defineCycles } from "../../../linking/cycles";
import type { Chain, ImportUse, PythonFacts } from "../facts";
import type { PythonFile } from "../file";
import { findModule, moduleAt, packageAbove } from "../resolve/modules";
import { pythonFacts } from "../resolve/outline";
import { isInit, pythonSources } from "../sources";

/** A module's own packages have started loading before it, so importing them runs nothing. */
const isInCycle = defineCycles("python", pythonSources.owns, (project, path) => {
  const facts = pythonFacts(project, path);
  const loaded = new Set(facts ? importsAtLoad(facts).flatMap((use) => filesOf(project, path, use)) : []);
  for (const each of loaded) if (!isPackageOf(each, path)) loaded.add(packageAbove(project, each) ?? each);
  return [...loaded].filter((each) => each !== path && !isPackageOf(each, path));
});

/** The module's own imports, and those of the functions that its top level calls, such as an app's factory. */
function importsAtLoad({ symbols }: PythonFacts): ImportUse[] {
  const lazy = symbols.filter(({ kind, imports }) => kind === "function" && imports);
  const isCalled = (name: string): boolean =>
    symbols.some(({ local, steps }) => !local && steps?.some(({ callee }) => callee === name));
  return [symbols[0]!, ...lazy.filter(({ name }) => isCalled(name))].flatMap(({ imports }) => imports ?? []);
}

function filesOf(project: Project, path: string, [module, names]: ImportUse): string[] {
  return findModule(project, folderOf(path), module).flatMap((found) => {
    if (found.kind !== "module") return [];
    const { folder } = found;
    const inner = folder === undefined ? [] : names.map((name) => moduleAt(project, joinPath(folder, name)));
    return [found, ...inner].flatMap((each) => each?.file || []);
  });
}

function isPackageOf(init: string, path: string): boolean {
  return isInit(init) && isWithin(path, folderOf(init));
}

/** Whether `other` may be waiting for `path` to load. */
function mayWaitFor(project: Project, other: string, path: string): boolean {
  if (other === "" || other === path) return false;
  return isPackageOf(other, path) || (isInCycle(project, other) && isInCycle(project, path));
}

/** The names that an import takes from a module that may not have them yet. A submodule is loaded on demand. */
export function importedEarly({ project, path }: PythonFile, [module, names]: ImportUse): string[] {
  return findModule(project, folderOf(path), module).flatMap((found) =>
    found.kind === "module" && names.length > 0 && mayWaitFor(project, found.file, path)
      ? names
          .filter((name) => found.folder === undefined || !moduleAt(project, joinPath(found.folder, name)))
          .map((name) => `early ${module}:${name}`)
      : [],
  );
}

/** The same for an attribute that the top level reads, such as `orders.LIMIT`. */
export function readEarly(file: PythonFile, chain: Chain): string[] {
  const early: string[] = [];
  for (let end = chain.indexOf("."); end > 0; end = chain.indexOf(".", end + 1)) {
    const modules = file
      .resolve(chain.slice(0, end))
      .flatMap(({ target }) => (target.kind === "module" ? target.file : []));
    if (modules.length === 0) break;
    if (modules.some((other) => mayWaitFor(file.project, other, file.path)))
      early.push(`early ${chain.slice(0, end)}.${chain.slice(end + 1).split(".", 1)[0]}`);
  }
  return early;
}

/** An import stands below definitions to let a cycle work: the modules that it loads find only those above it. */
export function definedAbove({ project, path, facts }: PythonFile, loaded: string[], line: number): string[] {
  const above = facts.bindings.filter(([, ways]) => ways.some((way) => way.line < line && way.chain[0] === "="));
  if (above.length === 0 || !loaded.some((other) => mayWaitFor(project, path, other))) return [];
  return [`${loaded} after ${above.map(([name]) => name).sort()}`];
}
