import { addTo, groupBy } from "../../base/collections";
import type { Call, ClassDef, Expression, FunctionDef, Module, Statement } from "../../languages/python/syntax/tree";
import { isGenerator, lastName, type Node, nodesOf } from "./nodes";
import { functionsOf } from "./outline";
import { type Place, type Scope, scopeOf, staysInside } from "./places";
import { type StateUse, stateUseOf } from "./state";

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

export interface FunctionFacts {
  name: string;
  line: number;
  /** The name of its first parameter. */
  receiver: string;
  /** The last names of its decorators, and of the calls in its file that are given it. */
  wrappers: string[];
  use: StateUse;
  /** Whether an object of its module, or a library, holds on to its work. */
  isKept: boolean;
}

const MEMOISER =
  /(cached?|memo|once|lazy|reify|singleton)$|memoi[sz]|^(cached?|lazy)_?(property|method|attr|on_|page|region)|lazy_?(object|proxy)$/i;
const COMPILER = /jit$|vectorize$|^(cfunc|ccall|stencil|overload_\w+|script|compile|kernel|remote|function|udf)$/;
const CONSTRUCTOR = /^__(init|post_init|attrs_post_init)__$/;
/** Python calls these only while an attribute or a key is absent, so what they store is never asked for again. */
const FALLBACK = /^__(getattr|missing|get)__$/;
/** SQLAlchemy keeps what these give for a type. */
const TYPE_HOOK = /^((bind|column)_expression|(bind|result|literal)_processor|load_dialect_impl)$/;
/** The options of a relationship or a schema whose function is called once. */
const ASKED_ONCE = /^(order_by|(primary|secondary)join|secondary|foreign_keys|json_schema_extra)$/;
const CALL_DEPTH = 3;

export function functionFactsOf(module: Module): FunctionFacts[] {
  const callees = new Map<string, string[]>();
  const kept = new Set<string>();
  /** What wraps a class wraps its constructors. */
  const classes = new Map<FunctionDef, ClassDef>();
  const read = (body: Statement[]): Node[] => {
    const nodes = nodesOf(body);
    for (const node of nodes) {
      if (node.kind === "class") {
        for (const inner of read(node.body))
          if (inner.kind === "function" && /^__(new|init|post_init)__$/.test(inner.name)) classes.set(inner, node);
      }
      const argument = node.kind === "call" ? node.args[0] : undefined;
      if (node.kind === "call" && (argument?.kind === "name" || argument?.kind === "attribute"))
        addTo(callees, lastName(argument), lastName(node));
      for (const { name, value } of node.kind === "call" ? node.keywords : [])
        if (ASKED_ONCE.test(name ?? "")) kept.add(lastName(value));
      // `SimpleLazyObject(lambda: connect())` is given `connect` in all but name.
      if (node.kind === "call" && argument?.kind === "lambda")
        for (const inner of callsIn(argument)) addTo(callees, lastName(inner), lastName(node));
    }
    return nodes;
  };
  // A module's `defaultdict` keeps what its factory makes, and a module's generator keeps its place.
  for (const node of read(module.body)) {
    const factory = node.kind === "call" && lastName(node) === "defaultdict" ? node.args[0] : undefined;
    if (factory) for (const each of factory.kind === "lambda" ? callsIn(factory) : [factory]) kept.add(lastName(each));
  }
  const made = module.body.flatMap((node) =>
    node.kind === "assign" && node.value?.kind === "call"
      ? [[lastName(node.targets[0]!), lastName(node.value)] as const]
      : [],
  );
  const called = new Set(made.map(([, maker]) => maker));
  // `remember = lru_cache(maxsize=None)`
  const makers = new Map(made);
  const wrappersOf = (node: FunctionDef | ClassDef | undefined): string[] =>
    node
      ? [...node.decorators.map(lastName), ...(callees.get(node.name) ?? [])].flatMap((name) => [
          name,
          makers.get(name) ?? name,
        ])
      : [];
  const functions = functionsOf(module);
  const parents = new Map<FunctionDef, [FunctionDef, Scope]>();
  const uses = functions.map(({ node }) => {
    const nodes = read(node.body);
    const scope = scopeOf(node, nodes);
    for (const inner of nodes) if (inner.kind === "function") parents.set(inner, [node, scope]);
    const use = stateUseOf(node, nodes, scope);
    const [parent, around] = parents.get(node) ?? [];
    const isHelper = parent && use.writes.some((place) => place.shared) && staysInside(node, parent);
    return isHelper ? stateUseOf(node, nodes, scopeOf(node, nodes, around)) : use;
  });
  return functions.map(({ line, node }, index) => ({
    name: node.name,
    line,
    receiver: node.parameters[0]?.name ?? "",
    wrappers: [...wrappersOf(node), ...wrappersOf(classes.get(node)).filter((name) => MEMOISER.test(name))],
    use: uses[index]!,
    isKept: kept.has(node.name) || (called.has(node.name) && isGenerator(node)) || isKeptByLibrary(node),
  }));
}

/** An app makes its middleware at the first request, and Django compiles a template's tags once. */
function isKeptByLibrary({ name, parameters }: FunctionDef): boolean {
  if (name === "__init__") return parameters[1]?.name === "app";
  return TYPE_HOOK.test(name) || parameters.map((each) => each.name).join() === "parser,token";
}

function callsIn(node: Expression): Call[] {
  return nodesOf([node]).filter((inner) => inner.kind === "call");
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
    const isNew = ({ path }: Place): boolean => CONSTRUCTOR.test(each.name) && path[0] === each.receiver;
    const receivers = filled.filter((place) => !place.shared && !isNew(place));
    const sharesWork =
      each.isKept ||
      each.use.ensures ||
      // What a constructor fills without having made it belongs to the class.
      filled.some((place) => isNew(place) && !each.use.rebound.includes(place.path[1] ?? "")) ||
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
