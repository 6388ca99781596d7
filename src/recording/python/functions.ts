/** What a module's text says of each function: what wraps it, what holds on to its work, and what it does to state. */
import { addTo } from "../../base/collections";
import type { Call, ClassDef, Expression, FunctionDef, Module, Statement } from "../../languages/python/syntax/tree";
import { isGenerator, lastName, type Node, nodesOf } from "./nodes";
import { functionsOf } from "./outline";
import { type Scope, scopeOf, staysInside } from "./places";
import { type StateUse, stateUseOf } from "./state";

export interface FunctionFacts {
  name: string;
  line: number;
  /** The name of its first parameter. */
  receiver: string;
  /** For a method: the name of its class, and then the last names of that one's bases. */
  classes: string[];
  /** The last names of its decorators, and of the calls in its file that are given it. */
  wrappers: string[];
  use: StateUse;
  /** Whether an object of its module, or a library, holds on to its work. */
  isKept: boolean;
}

export const MEMOISER =
  /(cached?|memo|once|lazy|reify|singleton)$|memoi[sz]|^(cached?|lazy)_?(property|method|attr|on_|page|region|for$|result)|lazy_?(object|proxy)$/i;
/** SQLAlchemy and Pydantic keep what these give for a type. */
const TYPE_HOOK = /^((bind|column)_expression|(bind|result|literal)_processor|load_dialect_impl|__get_pydantic_\w+)$/;
/** The options of a relationship or a schema whose function is called once. */
const ASKED_ONCE = /^(order_by|(primary|secondary)join|secondary|foreign_keys|json_schema_extra)$/;

export function functionFactsOf(module: Module): FunctionFacts[] {
  const callees = new Map<string, string[]>();
  const kept = new Set<string>();
  const aliases: (readonly [name: string, meant: string])[] = [];
  const classes = new Map<FunctionDef, ClassDef>();
  const read = (body: Statement[]): Node[] => {
    const nodes = nodesOf(body);
    for (const node of nodes) {
      if (node.kind === "class") {
        for (const inner of read(node.body)) if (inner.kind === "function") classes.set(inner, node);
      }
      const argument = node.kind === "call" ? node.args[0] : undefined;
      if (node.kind === "from") for (const { name, as } of node.names) if (as) aliases.push([as, name]);
      if (node.kind === "call" && lastName(node) === "listen" && isAboutConnecting(node))
        kept.add(lastName(node.args.at(-1)!));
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
  const makers = new Map([...made, ...aliases, ...module.body.flatMap(memoiserWithin)]);
  const withMeant = (name: string): string[] => [name, makers.get(name) ?? name];
  const wrappersOf = ({ name, decorators }: FunctionDef | ClassDef): string[] =>
    [...decorators.map(lastName), ...decorators.flatMap(forMethods), ...(callees.get(name) ?? [])].flatMap(withMeant);
  // What wraps a class wraps its constructors.
  const inheritedBy = (node: FunctionDef, owner = classes.get(node)): string[] => {
    if (!owner) return [];
    return /^__(new|init|post_init)__$/.test(node.name) ? wrappersOf(owner) : owner.decorators.flatMap(forMethods);
  };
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
    classes: [classes.get(node) ?? []].flat().flatMap(({ name, bases }) => [name, ...bases.map(lastName)]),
    wrappers: [...wrappersOf(node), ...inheritedBy(node).filter((name) => MEMOISER.test(name))],
    use: uses[index]!,
    isKept:
      kept.has(node.name) || (called.has(node.name) && isGenerator(node)) || isKeptByLibrary(node, classes.get(node)),
  }));
}

/** `@method_decorator(cache_page(60))` */
function forMethods(decorator: Expression): string[] {
  return decorator.kind === "call" && lastName(decorator) === "method_decorator"
    ? callsIn(decorator).map(lastName)
    : [];
}

/** A decorator of the file's own may be made of a memoiser. */
function memoiserWithin(node: Statement): (readonly [name: string, meant: string])[] {
  const namesIn = (body: Statement[]): string[] =>
    nodesOf(body).flatMap((inner) => {
      if (inner.kind === "function") return [...inner.decorators.map(lastName), ...namesIn(inner.body)];
      return inner.kind === "call" ? lastName(inner) : [];
    });
  if (node.kind !== "function") return [];
  return namesIn(node.body).flatMap((name) =>
    /^(lru_)?cached?$|memoi[sz]/.test(name) ? [[node.name, name] as const] : [],
  );
}

/** A pool keeps a connection as SQLAlchemy's listeners have set it up. */
function isAboutConnecting(node: Expression): boolean {
  return node.kind === "call" && node.args.some((each) => each.kind === "text" && each.value.endsWith("connect"));
}

/** An app makes its middleware at the first request, and Django its backends and a template's tags once. */
function isKeptByLibrary({ name, parameters, decorators }: FunctionDef, owner: ClassDef | undefined): boolean {
  if (name === "__init__") return parameters[1]?.name === "app" || (owner !== undefined && isBackend(owner));
  if (decorators.some((each) => lastName(each) === "compiles" || isAboutConnecting(each))) return true;
  return TYPE_HOOK.test(name) || parameters.map((each) => each.name).join() === "parser,token";
}

function isBackend({ name, bases, body }: ClassDef): boolean {
  return (
    [name, ...bases.map(lastName)].some((each) => /(Storage|Backend|Hasher)$/.test(each)) ||
    body.some((node) => node.kind === "function" && node.name === "validate" && node.parameters[1]?.name === "password")
  );
}

function callsIn(node: Expression): Call[] {
  return nodesOf([node]).filter((inner) => inner.kind === "call");
}
