/**
 * An expression as facts keep it: enough to work out constants, paths and URLs, in every language. `null` is an
 * expression that was not kept. Tuples rather than objects, because these are most of the cache.
 */
export type Expr =
  | string
  | number
  | boolean
  | null
  | [tag: "name", name: string]
  | [tag: "member", object: Expr, key: Expr]
  | [tag: "call", callee: Expr, args: Expr[], keywords?: [name: string, value: Expr][]]
  /** A template, or concatenation in a language that has an operator for it. */
  | [tag: "concat", parts: Expr[]]
  | [tag: "binary", operator: string, left: Expr, right: Expr]
  | [tag: "list", items: Expr[]]
  /** A `null` key with a `spread` value merges another object. */
  | [tag: "object", entries: [key: Expr, value: Expr][]]
  | [tag: "spread", value: Expr]
  /** Any one of these: the branches of a conditional, or the values of a name that is assigned more than once. */
  | [tag: "either", options: Expr[]]
  | [tag: "regex", source: string, flags: string]
  /** A function that only computes its result. */
  | [tag: "function", parameters: string[], result: Expr];

/** As the key of a `member`: whatever a loop over the object gets, which for a mapping is its keys. */
export const EACH = true;

/** The text of a chain of names, such as `os.path.join`. */
export function dottedName(expr: Expr | undefined): string | undefined {
  if (!Array.isArray(expr)) return undefined;
  if (expr[0] === "name") return expr[1];
  if (expr[0] !== "member" || typeof expr[2] !== "string") return undefined;
  const object = dottedName(expr[1]);
  return object === undefined ? undefined : `${object}.${expr[2]}`;
}

type Tagged = Extract<Expr, unknown[]>;

export function isTagged<Tag extends Tagged[0]>(expr: Expr | undefined, tag: Tag): expr is Extract<Tagged, { 0: Tag }> {
  return Array.isArray(expr) && expr[0] === tag;
}
