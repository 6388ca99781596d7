import { addTo, groupBy } from "../../base/collections";
import { type FunctionFacts, MEMOISER } from "./functions";
import type { Place } from "./places";

/** What the tracer must know about a function whose work may be done for one test and used by the next. */
export interface Role {
  /** It is memoised, or fills state of a module, class or closure. A test can use its work without entering it. */
  once?: true;
  /** It fills these parameters, or attributes of them. That matters only if the object is older than the test. */
  receivers?: string[][];
  /** It is a constructor of such objects. */
  makes?: true;
  /** It is compiled or sent elsewhere, so it runs without being entered. */
  unseen?: true;
}

const COMPILER = /jit$|vectorize$|^(cfunc|ccall|stencil|overload_\w+|script|compile|kernel|remote|function|udf)$/;
const CONSTRUCTOR = /^__(init|post_init|attrs_post_init)__$/;
/** Python calls these only while an attribute or a key is absent, so what they store is never asked for again. */
const FALLBACK = /^__(getattr|missing|get)__$/;
const CALL_DEPTH = 3;

/** Calls are followed by name alone, which errs toward giving a function a role. */
export function rolesOf(functions: FunctionFacts[]): Map<FunctionFacts, Role> {
  const byName = groupBy(
    functions.filter(({ name }) => !CONSTRUCTOR.test(name)),
    ({ name }) => name,
  );
  const writers = writersByState(functions);
  const mayBorrow = borrowersAmong(functions);
  // A step further down the path has the tracer ask whose the table is, and not just whose its holder.
  const withHeld = (place: Place, user: FunctionFacts): Place =>
    mayBorrow(place, user) ? { ...place, path: [...place.path, "__dict__"] } : place;
  const roles = new Map<FunctionFacts, Role>();
  for (const each of functions) {
    const filled = filledPlaces(each, byName, writers);
    const isNew = ({ path }: Place): boolean => CONSTRUCTOR.test(each.name) && path[0] === each.receiver;
    const receivers = filled.filter((place) => !place.shared && !isNew(place)).map((place) => withHeld(place, each));
    const sharesWork =
      each.isKept ||
      each.use.ensures ||
      // What a constructor fills without having made it belongs to the class.
      filled.some((place) => isNew(place) && !each.use.rebound.includes(place.path[1] ?? "")) ||
      // A singleton's is run again on the same object.
      (each.name === "__init__" && filled.some((place) => isNew(place) && each.use.awaited.includes(stateOf(place)))) ||
      filled.some((place) => place.shared) ||
      each.use.writes.some((place) => place.shared) ||
      (FALLBACK.test(each.name) && stores(each, byName));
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

/** Returns whether a function fills a table that its holder's constructor may have taken from elsewhere. */
function borrowersAmong(functions: FunctionFacts[]): (place: Place, user: FunctionFacts) => boolean {
  const makers = functions.filter(({ name }) => CONSTRUCTOR.test(name));
  const bases = new Map(functions.map(({ classes: [own, ...rest] }) => [own, rest]));
  const descends = ({ classes }: FunctionFacts, from: FunctionFacts): boolean => {
    const lineage = new Set(classes);
    for (const name of lineage) for (const base of bases.get(name) ?? []) lineage.add(base);
    return lineage.has(from.classes[0]!);
  };
  return (place, user) => {
    if (place.path.length < 2 || user.use.rebound.includes(stateOf(place))) return false;
    const isOwn = place.path.length === 2 && place.path[0] === user.receiver && user.classes.length > 0;
    return makers.some(
      (maker) =>
        maker.use.borrowed.includes(stateOf(place)) && (!isOwn || descends(user, maker) || descends(maker, user)),
    );
  };
}

/** Whether a method stores anything on its arguments, itself or through other methods of its object. */
function stores({ use, receiver }: FunctionFacts, byName: Map<string, FunctionFacts[]>, depth = 0): boolean {
  if (use.changed.length > 0) return true;
  const own = depth < CALL_DEPTH ? use.calls.filter(([, holder]) => holder === receiver) : [];
  return own.some(([name]) => byName.get(name)?.some((callee) => stores(callee, byName, depth + 1)));
}

function stateOf(place: Place): string {
  return place.path.at(-1)!;
}

/**
 * Returns, for the name of some state, the names of the functions that write it within a few calls and without probing it.
 * One that probes it has a role of its own.
 */
function writersByState(functions: FunctionFacts[]): (state: string) => Set<string> {
  const ordinary = functions.filter(({ name }) => !CONSTRUCTOR.test(name));
  const [direct, callers] = [new Map<string, FunctionFacts[]>(), new Map<string, FunctionFacts[]>()];
  for (const each of ordinary) {
    for (const place of each.use.writes) addTo(direct, stateOf(place), each);
    for (const [name] of each.use.calls) addTo(callers, name, each);
  }
  const known = new Map<string, Set<string>>();
  return (state) => {
    const blindOnes = (candidates: FunctionFacts[] = []): string[] =>
      candidates.filter(({ use }) => !use.probes.some((place) => stateOf(place) === state)).map(({ name }) => name);
    let names = known.get(state);
    if (!names) {
      names = new Set(blindOnes(direct.get(state)));
      for (let depth = 1; depth < CALL_DEPTH; depth++) {
        for (const name of [...names].flatMap((callee) => blindOnes(callers.get(callee)))) names.add(name);
      }
      known.set(state, names);
    }
    return names;
  };
}

/**
 * The state that a function probes and may then fill, itself or through what it calls.
 *
 *     if self._table is None:
 *         self._load()
 */
function filledPlaces(
  { use }: FunctionFacts,
  byName: Map<string, FunctionFacts[]>,
  writers: (state: string) => Set<string>,
): Place[] {
  // `value = load(key)`, where that only looks into a table of the module.
  const lookedUp = use.calls
    .flatMap(([name, receiver]) => (receiver === null ? (byName.get(name) ?? []) : []))
    .flatMap((callee) => (callee.use.calls.length <= 1 && callee.use.writes.length === 0 ? callee.use.probes : []))
    .filter(({ shared }) => shared);
  if (use.probes.length + lookedUp.length === 0) return [];
  const written = new Set(use.writes.map(({ path }) => path.join(".")));
  const isFilled = (place: Place): boolean => {
    const { path, shared } = place;
    // `self.__dict__[name] = value` fills any attribute.
    if (written.has(path.join(".")) || written.has(`${path[0]}.__dict__`)) return true;
    const names = writers(stateOf(place));
    return names.size > 0 && use.calls.some(([name, receiver]) => names.has(name) && (shared || receiver === path[0]));
  };
  // A predicate, such as `self.is_loaded()`, probes on its caller's behalf.
  const probedThrough = (place: Place): Place[] => {
    const moved = (inner: Place): Place =>
      inner.shared ? inner : { path: [...place.path.slice(0, -1), ...inner.path.slice(1)], shared: place.shared };
    return (byName.get(stateOf(place)) ?? []).flatMap((predicate) => predicate.use.answers.map(moved));
  };
  return [...use.probes, ...lookedUp, ...use.probes.flatMap(probedThrough)].filter(isFilled);
}
