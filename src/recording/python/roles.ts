import { groupBy } from "../../base/collections";
import type { Module } from "../../languages/python/syntax/tree";
import { functionsOf } from "./outline";
import { lastName, type Place, type StateUse, stateUseOf, walk } from "./state";

/** What the tracer must know about a function whose work may be done for one test and used by the next. */
export interface Role {
  /** It is memoised, or fills state of a module, class or closure. A test can use its work without entering it. */
  once?: true;
  /** It fills these attributes of its parameters. That matters only if the object is older than the test. */
  receivers?: string[][];
  /** It is a constructor of such objects. */
  makes?: true;
  /** It is compiled or sent elsewhere, so it runs without being entered. */
  unseen?: true;
}

export interface FunctionFacts {
  name: string;
  line: number;
  /** The last names of its decorators, and of the calls in its file that are given it. */
  wrappers: string[];
  use: StateUse;
}

const MEMOISER = /cache|memo(i[sz]|$)|lazy|once|reify|singleton/i;
const COMPILER = /jit$|vectorize$|^(cfunc|ccall|stencil|overload_\w+|script|compile|kernel|remote|function|udf)$/;
const CONSTRUCTOR = /^__(init|post_init|attrs_post_init)__$/;
const CALL_DEPTH = 3;

export function functionFactsOf(module: Module): FunctionFacts[] {
  const handed: [argument: string, callee: string][] = [];
  walk(module.body, (node) => {
    const argument = node.kind === "call" ? node.args[0] : undefined;
    if (node.kind === "call" && argument && argument.kind !== "call") handed.push([lastName(argument), lastName(node)]);
    return true;
  });
  const callees = groupBy(handed, ([argument]) => argument);
  return functionsOf(module).map(({ line, node }) => ({
    name: node.name,
    line,
    wrappers: [...node.decorators.map(lastName), ...(callees.get(node.name) ?? []).map(([, callee]) => callee)],
    use: stateUseOf(node),
  }));
}

/** Calls are followed by name alone, which errs toward giving a function a role. */
export function rolesOf(functions: FunctionFacts[]): Map<FunctionFacts, Role> {
  const byName = groupBy(
    functions.filter(({ name }) => !CONSTRUCTOR.test(name)),
    ({ name }) => name,
  );
  const writers = writersByState(functions);
  const roles = new Map<FunctionFacts, Role>();
  for (const each of functions) {
    const filled = filledPlaces(each, byName, writers);
    const receivers = CONSTRUCTOR.test(each.name) ? [] : filled.filter((place) => !place.shared);
    const sharesWork = filled.some((place) => place.shared) || each.use.writes.some((place) => place.shared);
    const role: Role = {};
    if (receivers.length > 0)
      role.receivers = [...groupBy(receivers, ({ path }) => path.join(".")).keys()].map((path) => path.split("."));
    if (sharesWork || each.wrappers.some((name) => MEMOISER.test(name))) role.once = true;
    if (each.wrappers.some((name) => COMPILER.test(name))) role.unseen = true;
    if (Object.keys(role).length > 0) roles.set(each, role);
  }
  const watched = new Set(
    [...roles.values()].flatMap(({ receivers }) => receivers?.flatMap((path) => path.slice(1)) ?? []),
  );
  for (const each of functions) {
    if (CONSTRUCTOR.test(each.name) && each.use.writes.some((place) => watched.has(stateOf(place)))) {
      roles.set(each, { ...roles.get(each), makes: true });
    }
  }
  return roles;
}

function stateOf(place: Place): string {
  return place.path.at(-1)!;
}

/** Returns, for the name of some state, the names of the functions that write it within a few calls. */
function writersByState(functions: FunctionFacts[]): (state: string) => Set<string> {
  const ordinary = functions.filter(({ name }) => !CONSTRUCTOR.test(name));
  const index = (keysOf: (each: FunctionFacts) => string[]): Map<string, [string, string][]> =>
    groupBy(
      ordinary.flatMap((each) => keysOf(each).map((key): [string, string] => [key, each.name])),
      ([key]) => key,
    );
  const direct = index(({ use }) => use.writes.map(stateOf));
  const callers = index(({ use }) => [...use.calls]);
  const known = new Map<string, Set<string>>();
  return (state) => {
    let names = known.get(state);
    if (!names) {
      names = new Set(direct.get(state)?.map(([, name]) => name));
      for (let depth = 1; depth < CALL_DEPTH; depth++) {
        for (const name of [...names]) for (const [, caller] of callers.get(name) ?? []) names.add(caller);
      }
      known.set(state, names);
    }
    return names;
  };
}

/**
 * The state that a function looks at and may then fill, itself or through what it calls.
 *
 *     if self._table is None:
 *         self._load()
 */
function filledPlaces(
  { use }: FunctionFacts,
  byName: Map<string, FunctionFacts[]>,
  writers: (state: string) => Set<string>,
): Place[] {
  if (!use.branches) return [];
  const written = new Set(use.writes.map(stateOf));
  const calls = [...use.calls];
  const isFilled = (place: Place): boolean => {
    const state = stateOf(place);
    // `self.__dict__[name] = value` fills any attribute.
    if (written.has(state) || (written.has("__dict__") && !place.shared)) return true;
    const names = writers(state);
    return names.size > 0 && calls.some((name) => names.has(name));
  };
  const consulted = (place: Place): Place[] => {
    const callees = use.consults.has(stateOf(place)) ? (byName.get(stateOf(place)) ?? []) : [];
    const moved = (read: Place): Place =>
      read.shared ? read : { path: [...place.path.slice(0, -1), ...read.path.slice(1)], shared: place.shared };
    return callees.flatMap((callee) => callee.use.reads.map(moved));
  };
  return [...use.reads, ...use.reads.flatMap(consulted)].filter(isFilled);
}
