import type { Fingerprint } from "../../graph/fingerprint";
import { type Expr, isTagged } from "../../linking/expression";

/**
 * A name with its attributes, its root already placed by Python's scoping:
 *
 *     nx.utils.pairwise     a name of the module, or a builtin
 *     ..util:clean          imported inside a function: the module, a colon, the rest
 *     =outer.inner:attr     a definition inside a function or class, by its qualified name
 *     $client.get           a parameter or local variable
 *
 * Names in an `Expr` have the same roots.
 */
export type Chain = string;

/** What a place does with a name. It decides whether the target counts as called while a module loads. */
export type Use =
  | "call"
  /** Called, and what it returns is called too: `make()()`, `make().run()`. */
  | "chained"
  /** Stands beside `chained` where the calls go on: `make()()()`. */
  | "unwrapped"
  /** An argument of a call. `given` is one of a step's own call, which may be known only to store it. */
  | "pass"
  | "given"
  /** Looked into: iterated, indexed, unpacked. `keyed` is by a key that comes from elsewhere: `TABLE[name]`. */
  | "read"
  | "keyed"
  /** Assigned, returned, or put into a container. */
  | "keep"
  /** Compared or tested, so that nothing in it is used. `part` is a piece of a longer path or string. */
  | "probe"
  | "part"
  /** Given to `len`, which sees every entry of a registry. It is probed as well. */
  | "count"
  /** Named as a type, which makes no instance. */
  | "type"
  | "write";

export interface Call {
  callee: Expr;
  args: Expr[];
  keywords?: [name: string, value: Expr][];
  line: number;
}

/** `from ..util import a, b` is `["..util", ["a", "b"], line]`. */
export type ImportUse = [module: string, names: string[], line: number];

/** What a stretch of code refers to. Each item stands once, with its first line. */
export interface Uses {
  refs?: [chain: Chain, use: Use, line: number][] | undefined;
  /** Attribute names on values that are not known. `super().x` is `^x`, and `=x` is one that is only filled. */
  members?: [name: string, line: number][] | undefined;
  strings?: [text: string, line: number][] | undefined;
  /** Strings and paths that are put together. */
  texts?: [expr: Expr, line: number][] | undefined;
  /** The calls that have arguments worth evaluating, or that are known to act on names. */
  calls?: Call[] | undefined;
  imports?: ImportUse[] | undefined;
}

/**
 * A literal list: how many rows it has, if that is known, and their lengths. A plain value has the length 0, and that of
 * a `pytest.param(…)` is negative. A row that is a variable has its name in place of a length.
 */
export type Table = [rows: number | null, widths: (number | Chain)[]];

/** Starts a member that is really the name of a type, which stands in quotes outside any annotation. */
export const QUOTED = '"';

/** The callee that stands for setting this header. */
export const LOCATION = "Location[]";
/** The same for the path that a server gives to a request that it has received. */
export const NEW_PATH = "path_info[]";

export type Sort = "None" | "number" | "text" | "bytes" | "list" | "tuple" | "dictionary";

/** What an operation needs of its operands: `exact` is anything that their types alone do not decide, as is `pairs` for all but a dictionary. */
export type Demand = "exact" | "pairs" | "hashable" | "iterable" | "mapping" | "union" | "generic";

/** An operation whose operands must fit each other, which is only checked where all their types are known. */
export type Match = "bits" | "contains";

export interface Operation {
  /** A `Demand`, a `Match`, or an arithmetic operator. */
  operator: string;
  operands: Operand[];
  inAnnotation?: boolean;
}

/** An operation, a name, or anything else with its type if that is known. */
export type Operand = Operation | { chain: Chain } | { sort: Sort | null };

/** Something that is evaluated where it stands, as its module loads. */
export interface Step extends Uses {
  /**
   * `value` gives a variable or field its value, `effect` is a statement that is there for what it does, `control` is the
   * header of a block, and `header` holds a definition's defaults, annotations and bases.
   */
  role: "value" | "effect" | "control" | "decorator" | "header";
  line: number;
  print: Fingerprint;
  /** Whether it runs code besides its own call, and the fingerprint of that code. */
  runs?: Fingerprint | undefined;
  /** What its own call, or the decorator, calls; the empty chain if that has no name. */
  callee?: Chain | undefined;
  /** Its own call; absent for a decorator without parentheses. */
  call?: Call | undefined;
  /** What it stores into: `TABLE` in `TABLE[key] = value`. */
  writes?: Chain[] | undefined;
  /** Where annotations are lazy: the names in its defaults or its field's value, which are evaluated all the same. */
  eager?: Chain[] | undefined;
  table?: Table | undefined;
  /** What it does that only some values allow. */
  operations?: Operation[] | undefined;
}

/** Where a value in a function comes from, as bits. */
export const FIRST_PARAMETER = 1;
export const OTHER_PARAMETER = 2;
/** The first parameter of a function nested in it: the decorated function, in a decorator factory. */
export const INNER_PARAMETER = 4;

/** The place that a nested function writes to when it fills a local of the function around it. */
export const CLOSURE = "$<closure>";

/** The place that a function writes to when it fills an object that it was given, or one of several. */
export const ELSEWHERE = "$<elsewhere>";

/** What a function does with what it is given, for telling a registration from a call. */
export interface Effects {
  /** Stores outside the function, each with the origins of the stored value, and whether the key is its `__name__`. */
  writes?: [place: Chain, origins: number, byName: boolean][];
  /** Calls that get its parameters. Those with no origins are other calls of module-level names. */
  hands?: [callee: Chain, origins: number][];
  /** The origins of what it puts into its own objects, which it may have stored before they held that. */
  fills?: number;
  /** The origins of the parameters that it calls. */
  invokes?: number;
  /** Whether it passes a parameter to a nested function, as `return wrap(function)` does. */
  forwards?: boolean;
  /** What it returns, for a decorator factory: `=` for a nested function, else what it calls for its result. */
  returns?: Chain[];
  /** Whether its first parameter has a default, as where `@cached` and `@cached(size=3)` both work. */
  optional?: boolean;
  raises?: boolean;
  /** For `__set_name__`: whether it does anything with the class, such as listing the descriptor there. */
  usesOwner?: boolean;
}

/** A dataclass's own part in its constructor. */
export interface RecordShape {
  frozen: boolean;
  fields: [name: string, hasDefault: boolean][];
}

export interface PythonSymbol extends Uses {
  /** Qualified: `Cart.total`, `outer.inner`. Empty for the module itself. Definitions of one name share a symbol. */
  name: string;
  /** `main` is the block under `if __name__ == "__main__"`, and `statement` stands for top-level statements with an effect. */
  kind: "module" | "function" | "method" | "class" | "variable" | "statement" | "main";
  line: number;
  column?: number | undefined;
  endLine?: number | undefined;
  print: Fingerprint;
  header?: Fingerprint | undefined;
  docstring?: Fingerprint | undefined;
  /** The code of the docstring's examples. */
  doctest?: string | undefined;
  /** Whether it is defined inside a function, so that its steps run with that function rather than at load. */
  local?: boolean | undefined;
  /** The parts of its definition that are evaluated where it stands, decorators first. */
  steps?: Step[] | undefined;
  /** For a variable: its values. */
  value?: Expr | undefined;
  /** For a variable: what decides its type, if all its values agree on that. */
  operand?: Operand | undefined;
  /** For a function: the names of its parameters, those with a default marked by a trailing `=`, and `*` ones left out. */
  parameters?: string[] | undefined;
  /** For a function: whether it is a generator. */
  yields?: boolean | undefined;
  /** For a function: whether it loops over its `**` parameter, whose keys no string spells. */
  listsKeywords?: boolean | undefined;
  /** For a function: whether it calls a value that it has worked out, or returns what `getattr` gives. */
  callsValue?: boolean | undefined;
  /** For a function of one `return`: what it returns. */
  result?: Expr | undefined;
  /** The values of the locals that its calls and texts use, by name with the `$`. */
  locals?: [name: string, value: Expr][] | undefined;
  effects?: Effects | undefined;
  /** For a class. A base that is not a plain name is the empty chain. */
  bases?: Chain[] | undefined;
  metaclass?: Chain | undefined;
  fields?: [name: string, value: Expr][] | undefined;
  /** For a class: the members that it may not have after all, being only annotated or standing in a block. */
  unsure?: string[] | undefined;
  /** For a class with bases: the public fields that have a value and no annotation. */
  unannotated?: string[] | undefined;
  record?: RecordShape | undefined;
  /** For a class: what in its own text would make it fail as it is defined. */
  faults?: string[] | undefined;
}

/** One way in which a module-level name gets its value: a symbol of this file, or an import as a chain. */
export interface Binding {
  chain: Chain;
  line: number;
  /** Whether it stands under `if TYPE_CHECKING`. */
  typing?: boolean;
  /** Whether it stands in a block, such as an `if` or a `try`. */
  inBlock?: boolean;
}

export interface PythonFacts {
  /** The first is the module itself. */
  symbols: PythonSymbol[];
  bindings: [name: string, bindings: Binding[]][];
  stars: [module: string, line: number][];
  /** `__all__`, unless it is computed. */
  all?: string[];
  /** `from __future__ import annotations`. */
  lazyAnnotations?: boolean;
  /** Compiling it gives a warning. */
  warns?: boolean;
  /** The file does not parse, so its module symbol stands for all of it. */
  opaque?: boolean;
}

/** The names that a module binds only under `if TYPE_CHECKING`, and so lacks when it runs. */
export function typingOnlyNames({ bindings }: Pick<PythonFacts, "bindings">): string[] {
  return bindings.filter(([, ways]) => ways.every(({ typing }) => typing)).map(([name]) => name);
}

export function appendTo(chain: Chain, attribute: string): Chain {
  return chain.endsWith(":") ? chain + attribute : `${chain}.${attribute}`;
}

/** The last name of a chain. */
export function tailOf(chain: Chain): string {
  return chain.slice(Math.max(chain.lastIndexOf("."), chain.lastIndexOf(":")) + 1);
}

/** A chain without its last name; empty if that is all of it. */
export function receiverOf(chain: Chain): Chain {
  const colon = chain.indexOf(":");
  const dot = chain.lastIndexOf(".");
  if (dot > colon) return chain.slice(0, dot);
  return colon >= 0 && colon < chain.length - 1 ? chain.slice(0, colon + 1) : "";
}

export function chainOf(expr: Expr | undefined): Chain | undefined {
  if (!Array.isArray(expr)) return undefined;
  if (expr[0] === "name") return expr[1];
  if (expr[0] !== "member" || typeof expr[2] !== "string") return undefined;
  const object = chainOf(expr[1]);
  return object === undefined ? undefined : appendTo(object, expr[2]);
}

/** The name that a call is written with: `join` in `os.path.join(a, b)`. */
export function calleeName({ callee }: Call): string {
  const chain = chainOf(callee);
  if (chain !== undefined) return tailOf(chain);
  return isTagged(callee, "member") ? String(callee[2]) : "";
}

/** The qualified name of the class or function around a symbol. */
export function parentOf(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf(".")));
}
