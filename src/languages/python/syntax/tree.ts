/**
 * The Python syntax tree. Forms that selection treats alike share a shape: every operator is an `Operation` and every
 * block statement a `Compound`. Parentheses, trailing commas, quote style and comments leave no trace.
 */

export type Expression =
  | Name
  | Attribute
  | Call
  | Subscript
  | Text
  | Template
  | Constant
  | Sequence
  | Dictionary
  | Comprehension
  | Lambda
  | Walrus
  | Operation;

interface Located {
  /** The 1-based line on which the node starts. */
  line: number;
}

export interface Name extends Located {
  kind: "name";
  /** NFKC-normalised, as Python does. */
  id: string;
}

export interface Attribute extends Located {
  kind: "attribute";
  object: Expression;
  name: string;
}

export interface Keyword {
  /** `null` for `**mapping`. */
  name: string | null;
  value: Expression;
}

export interface Call extends Located {
  kind: "call";
  callee: Expression;
  /** `*items` is an `Operation` with the operator `star`. */
  args: Expression[];
  keywords: Keyword[];
}

export interface Subscript extends Located {
  kind: "subscript";
  object: Expression;
  index: Expression;
}

/** A string or bytes literal, with escapes decoded, line ends as `\n` and adjacent literals joined. */
export interface Text extends Located {
  kind: "text";
  value: string;
  bytes: boolean;
}

export interface Field {
  value: Expression;
  /** `r`, `s`, `a` or the empty string. */
  conversion: string;
  format: (string | Field)[];
}

/** An f-string or t-string. An f-string without fields is a `Text`. */
export interface Template extends Located {
  kind: "template";
  prefix: "f" | "t";
  parts: (string | Field)[];
}

/** A number in one spelling per value (`1_0.` and `10.0` agree), `True`, `False`, `None` or `...`. */
export interface Constant extends Located {
  kind: "constant";
  value: string;
}

export interface Sequence extends Located {
  kind: "list" | "tuple" | "set";
  items: Expression[];
}

export interface Dictionary extends Located {
  kind: "dictionary";
  /** A `null` key is `**mapping`. */
  entries: { key: Expression | null; value: Expression }[];
}

export interface Comprehension extends Located {
  kind: "comprehension";
  form: "list" | "set" | "dictionary" | "generator";
  /** The element, or the key and the value. */
  results: Expression[];
  loops: { target: Expression; source: Expression; conditions: Expression[]; async: boolean }[];
}

export interface Parameter {
  name: string;
  form: "positional-only" | "plain" | "star" | "keyword-only" | "double-star";
  annotation: Expression | null;
  initial: Expression | null;
}

export interface Lambda extends Located {
  kind: "lambda";
  parameters: Parameter[];
  body: Expression;
}

interface Walrus extends Located {
  kind: "walrus";
  name: string;
  value: Expression;
}

/**
 * Everything else. `operator` is the token for a binary or unary operator (`+`, `not`, `and`); the tokens joined by
 * commas for a comparison chain (`<,not in`); `if` with the operands then, condition, else; `slice` with three operands
 * (an absent one is the constant `None`); or `star`, `await`, `yield`, `yield from`.
 * In a `case` pattern: `match-class` (the class, then its sub-patterns), `match-keyword` (an attribute name as a `Text`,
 * then its sub-pattern), `match-capture` (the bound name as a `Text`, then the sub-pattern if there is one) and
 * `match-any`. Other patterns use the shapes that they look like.
 */
export interface Operation extends Located {
  kind: "operation";
  operator: string;
  operands: Expression[];
}

export type Statement = FunctionDef | ClassDef | Assign | Import | ImportFrom | Declare | Simple | Compound;

export interface TypeParameter {
  /** With its `*` or `**`, if any. */
  name: string;
  /** The bound and the default, where given. Before a default, an absent bound is the constant `None`. */
  values: Expression[];
}

interface Definition extends Located {
  name: string;
  /** `line` is the line of the name, and this its 1-based column. */
  column: number;
  endLine: number;
  decorators: Expression[];
  typeParameters: TypeParameter[];
  /** The docstring, which is then not part of `body`. */
  docstring: Text | null;
  body: Statement[];
}

export interface FunctionDef extends Definition {
  kind: "function";
  async: boolean;
  parameters: Parameter[];
  returns: Expression | null;
}

export interface ClassDef extends Definition {
  kind: "class";
  bases: Expression[];
  keywords: Keyword[];
}

/** `a = b = 1`, `a += 1`, `a: int` and `type A[T] = int`. */
export interface Assign extends Located {
  kind: "assign";
  /** `=`, an augmented form such as `+=`, or `type`. */
  operator: string;
  targets: Expression[];
  annotation: Expression | null;
  typeParameters: TypeParameter[];
  value: Expression | null;
}

export interface Alias {
  /** Dotted in an `Import`; `*` for a star import. */
  name: string;
  as: string | null;
}

export interface Import extends Located {
  kind: "import";
  names: Alias[];
}

export interface ImportFrom extends Located {
  kind: "from";
  /** The number of leading dots. */
  level: number;
  /** Empty in `from . import x`. */
  module: string;
  names: Alias[];
}

export interface Declare extends Located {
  kind: "global" | "nonlocal";
  names: string[];
}

export interface Simple extends Located {
  kind: "expression" | "return" | "raise" | "assert" | "del" | "pass" | "break" | "continue";
  values: Expression[];
}

/**
 * One header and its block. `values` are what the header evaluates: the condition, the iterable, the context managers,
 * the exception types, the subject, or the pattern and its guard. `targets` are what it binds; in a `with` they line up
 * with `values`, `null` standing for no `as`.
 */
export interface Clause extends Located {
  keyword:
    | "if"
    | "elif"
    | "else"
    | "while"
    | "for"
    | "async for"
    | "with"
    | "async with"
    | "try"
    | "except"
    | "except*"
    | "finally"
    | "match"
    | "case";
  values: Expression[];
  targets: (Expression | null)[];
  body: Statement[];
}

/** A block statement as its clauses in order. A `match` clause has an empty body and is followed by its cases. */
interface Compound extends Located {
  kind: "compound";
  clauses: Clause[];
}

export interface Module {
  docstring: Text | null;
  body: Statement[];
}
