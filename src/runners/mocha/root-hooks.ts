import { addTo, unique } from "../../base/collections";
import { folderOf } from "../../base/paths";
import { factsOf, filesTagged } from "../../graph/facts";
import { defineQuery, type Project } from "../../graph/project";
import type { Chain, Facts, Unit } from "../../languages/javascript/facts";
import { MARKERS, MOCHA_HOOK } from "../../languages/javascript/markers";
import { importsOf } from "../../languages/javascript/resolve/configs";
import { resolveUnaliased } from "../../languages/javascript/resolve/resolve";
import { JAVASCRIPT } from "../../languages/javascript/sources";
import { hasMarker } from "../javascript/marked";

const HOOK = new RegExp(`^${MOCHA_HOOK}$`);
const GROUP = /^x?(describe|context|suite)$/;

export interface Sharing {
  /** The spec files that every run must load. */
  loaded: string[];
  /** The spec files that every test depends on. */
  shared: string[];
  /** The modules with a root hook that some spec loads. */
  helpers: string[];
}

/**
 * Spec files share one process, so one without tests is there for its globals, and a hook outside any group runs for all
 * of them, whichever module adds it. A call at the top level may add one if it goes to a module that has a function
 * which does, or that imports such a module.
 *
 *     beforeEach(() => database.reset());
 *     useDatabase();
 */
export function sharingOf(project: Project, specs: string[]): Sharing {
  const sources = filesTagged(project, MARKERS.hooks).filter((path) => hooksIn(project, path) !== undefined);
  const loaders = sources.length > 0 ? firstLoaders(project, specs) : new Map<string, string>();
  const offering = withImporters(
    project,
    loaders,
    sources.filter((path) => hooksIn(project, path) === "on call"),
  );
  const direct = new Set(sources.filter((path) => hooksIn(project, path) === "at load"));
  const addsHook = (path: string): boolean =>
    direct.has(path) || (offering.has(path) && calledAtTop(project, path).some((module) => offering.has(module)));
  const shared = specs.filter(
    (path) => !hasMarker(project, path, MARKERS.tests) || hasMarker(project, path, MARKERS.rootHooks) || addsHook(path),
  );
  const isSpec = new Set(specs);
  const helpers = [...loaders.keys()].filter((path) => !isSpec.has(path) && addsHook(path));
  const needed = new Set([...shared, ...helpers.map((helper) => loaders.get(helper))]);
  return { loaded: specs.filter((path) => needed.has(path)), shared, helpers };
}

/** For each module that the specs load, the first of them that does. */
function firstLoaders(project: Project, specs: string[]): Map<string, string> {
  const loaders = new Map<string, string>();
  for (const spec of specs) {
    const pending = [spec];
    for (const path of pending) {
      if (loaders.has(path)) continue;
      loaders.set(path, spec);
      pending.push(...importsOf(project, path));
    }
  }
  return loaders;
}

function withImporters(project: Project, loaders: Map<string, string>, modules: string[]): Set<string> {
  const importers = new Map<string, string[]>();
  for (const path of loaders.keys()) for (const imported of importsOf(project, path)) addTo(importers, imported, path);
  const all = new Set(modules);
  for (const path of all) for (const importer of importers.get(path) ?? []) all.add(importer);
  return all;
}

/** When a file adds a hook without starting a group of its own for it, if it does. */
const hooksIn = defineQuery("mocha hooks", (project, path: string): "at load" | "on call" | undefined => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  if (!facts || facts.format === "opaque") return "at load";
  if (chainsCalledAtTop(facts).some((chain) => isMochas(facts, chain, HOOK))) return "at load";
  const outermost = (unit: Unit): Unit => (unit.parent > 0 ? outermost(facts.units[unit.parent]!) : unit);
  const calling = (names: RegExp): Unit[] =>
    facts.units
      .filter(({ references }) => references?.some(([, , chain]) => isMochas(facts, originOf(facts, chain), names)))
      .map(outermost);
  const grouping = new Set(calling(GROUP));
  return calling(HOOK).some((unit) => !grouping.has(unit)) ? "on call" : undefined;
});

/** The modules whose code a file's top level calls, itself included. */
const calledAtTop = defineQuery("modules called at the top", (project, path: string): string[] => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  if (!facts || facts.format === "opaque") return [path];
  const modulesOf = ([module, name]: Chain): string[] => {
    if (module !== null) return resolveUnaliased(project, folderOf(path), module);
    return facts.bindings.some(([own]) => own === name) ? [path] : [];
  };
  return unique(chainsCalledAtTop(facts).flatMap(modulesOf));
});

function chainsCalledAtTop(facts: Facts): Chain[] {
  const atTop = facts.units.filter(({ kind, parent }) => parent <= 0 && /^(load|statement|variable)$/.test(kind));
  return atTop.flatMap(({ references = [] }) =>
    references.flatMap(([use, , chain]) => (use === "called" || use === "run" ? [originOf(facts, chain)] : [])),
  );
}

function originOf({ bindings }: Facts, chain: Chain): Chain {
  const binding = chain[0] === null ? bindings.find(([name]) => name === chain[1])?.[1] : undefined;
  return binding && "alias" in binding ? [...binding.alias, ...(chain.slice(2) as string[])] : chain;
}

function isMochas({ bindings }: Facts, [module, first = "", second = ""]: Chain, names: RegExp): boolean {
  const name = module === null && /^(global|globalThis)$/.test(first) ? second : first;
  return names.test(name) && (module === "mocha" || (module === null && !bindings.some(([own]) => own === name)));
}
