import { folderOf } from "../../base/paths";
import { factsOf, filesTagged } from "../../graph/facts";
import { defineQuery, type Project } from "../../graph/project";
import { type Chain, type Facts, type Unit, WHOLE } from "../../languages/javascript/facts";
import { MARKERS, MOCHA_HOOK } from "../../languages/javascript/markers";
import { resolveUnaliased } from "../../languages/javascript/resolve/resolve";
import { JAVASCRIPT } from "../../languages/javascript/sources";
import { importsOf } from "../javascript/configs";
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
 * of them, whichever module adds it.
 *
 *     beforeEach(() => database.reset());
 */
export function sharingOf(project: Project, specs: string[]): Sharing {
  const shared = specs.filter(
    (path) =>
      !hasMarker(project, path, MARKERS.tests) ||
      hasMarker(project, path, MARKERS.rootHooks) ||
      addsRootHook(project, path),
  );
  const isSpec = new Set(specs);
  const helpers = filesTagged(project, MARKERS.hooks).filter(
    (path) => !isSpec.has(path) && addsRootHook(project, path),
  );
  if (helpers.length === 0) return { loaded: shared, shared, helpers };
  const loaders = firstLoaders(project, specs);
  const used = helpers.filter((helper) => loaders.has(helper));
  const needed = new Set([...shared, ...used.map((helper) => loaders.get(helper))]);
  return { loaded: specs.filter((path) => needed.has(path)), shared, helpers: used };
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

const addsRootHook = defineQuery("adds a root hook", (project, path: string): boolean => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  if (!facts || facts.format === "opaque") return hasMarker(project, path, MARKERS.hooks);
  const atTop = facts.units.filter(({ kind, parent }) => parent <= 0 && /^(load|statement|variable)$/.test(kind));
  const called = atTop.flatMap(({ references = [] }) =>
    references.flatMap(([use, , chain]) => (use === "called" || use === "run" ? [originOf(facts, chain)] : [])),
  );
  return called.some((chain) => {
    const [module, name = WHOLE] = chain;
    if (isMochas(facts, chain, HOOK)) return true;
    if (module === null) return hookAdders(facts).includes(name);
    const files = resolveUnaliased(project, folderOf(path), module);
    return files.some(
      (file) =>
        hasMarker(project, file, MARKERS.hooks) &&
        hookExports(project, file).some((each) => each === name || each === WHOLE),
    );
  });
});

const hookExports = defineQuery("exports that add hooks", (project, path: string): string[] => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path)!;
  const adders = hookAdders(facts);
  return facts.exports.flatMap(([name, [module, local]]) => (module === null && adders.includes(local!) ? name : []));
});

/** The names of the functions and classes that add a hook and start no group of their own for it. */
function hookAdders(facts: Facts): string[] {
  const outermost = (unit: Unit): Unit => (unit.parent > 0 ? outermost(facts.units[unit.parent]!) : unit);
  const calling = (names: RegExp): Unit[] =>
    facts.units
      .filter(({ references }) => references?.some(([, , chain]) => isMochas(facts, originOf(facts, chain), names)))
      .map(outermost);
  const grouping = new Set(calling(GROUP));
  const adders = calling(HOOK).flatMap((unit) =>
    /^(function|class)$/.test(unit.kind) && !grouping.has(unit) ? unit.name : [],
  );
  return facts.bindings.flatMap(([name, binding]) =>
    "symbol" in binding && adders.includes(binding.symbol) ? name : [],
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
