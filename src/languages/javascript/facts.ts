import type { Fingerprint } from "../../graph/fingerprint";
import type { Expr } from "../../linking/expression";

/**
 * What a piece of code does with a value.
 * - `kept`: stores or returns it, or mentions it in a function that is itself only kept.
 * - `read`: takes a property and keeps that.
 * - `probed`: takes a property under another name, which can throw and does nothing else.
 * - `converted`: makes a text or a number of it, or copies its properties.
 * - `written`: assigns one of its properties.
 * - `called`: calls it, and keeps or drops the result.
 * - `run`: anything else, so the value and all that it holds may be called.
 */
export type Use = "kept" | "read" | "probed" | "converted" | "written" | "called" | "run";

/** `ns.a.b` or `require("m").a.b`. Without a module, the first name is one of the file's bindings, or a global. */
export type Chain = [module: string | null, ...names: string[]];

/** As the module of a chain: the file's own exports. */
export const OWN_EXPORTS = "";
/** As the name of an export: `module.exports` itself. */
export const WHOLE = "=";
/** Ends the name of the variable that holds an exported expression. */
export const EXPORTED = "#export";

/** Globals that stand for syntax, and that no program can spell. */
export const JSX = "#jsx";
export const EVERY_BINDING = "#bindings";
export const IMPORT_META = "#meta";
export const SPREAD = "#spread";
export const WRITE = "#write";
export const RESOLVE = "#resolve";
/** Is called with a decorator, a base class or a component, and then with what that is given. */
export const HAND = "#hand";
/** Is called with a place in an object that a library may have made, and then with what is put there. */
export const STORE = "#store";
/** Is called with a field or a parameter and what is put there, or with `this` and what its method returns. */
export const KEEP = "#keep";
/** An address that a page leads to on a click, and one that it loads by itself. */
export const LINK = "#link";
export const RESOURCE = "#resource";
/** An address that is given to an element or a library, which may do either. */
export const GIVEN = "#given";
/** Before `LINK`, `GIVEN` or `redirect`: the argument counts only as far as it is known to be an address. */
export const POSSIBLE = "#possible ";
/** A rule that sends requests for one path on to another. */
export const REWRITE = "#rewrite";
/** The path that a server gives to a request that it has received. */
export const NEW_PATH = "#path";
/** Followed by a specifier. */
export const MODULE = "#module ";

/** Members that stand for an access by a computed name: on anything, by a name that is built, and on `this`. */
export const SOME_MEMBER = "?";
export const ANY_MEMBER = "*";
export const ANY_OWN_MEMBER = "this.*";
/** Stands for a use of `this` that no chain follows, in a file where it may be `module.exports`. */
export const RECEIVER = "this.";
/** Stands for `this` as a value in a static field, where it is the class. */
export const OWN_CLASS = "this.class";
/** Stands for every function that an instance has in a field, which listing its values gives. */
export const ANY_FIELD = "=>";
/** Each is followed by a member's name: one of `super`, one of a prototype that is looked up, and one called on `this`. */
export const SUPER = "super.";
export const OVERRIDDEN = "prototype.";
export const SIBLING = "this()";

/** The key under which the value of a test client has the URL that it puts in front of each path. */
export const BASE_URL = "#base";

/** The names under which the classic JSX transform finds its factory. */
export const JSX_FACTORIES = ["React", "h", "jsx", "createElement", "Fragment", "preact", "m"];

/** How a path starts in a config of Jest's. */
export const JEST_ROOT = "<rootDir>/";

/** The methods that put their arguments into a collection. */
export const STORING = /^(set|add|push|unshift)$/;

export type Mention<What> = [use: Use, line: number, what: What];

/**
 * A stretch of code with its own fingerprint and references. Definitions become symbols. A `statement` or an `argument`
 * counts as part of what surrounds it, unless linking finds it to be a test, a route or a registration.
 */
export interface Unit {
  kind: "load" | "function" | "class" | "method" | "fields" | "variable" | "statement" | "argument";
  /** A definition's qualified name, or a label for the others. */
  name: string;
  /** The index of the unit around it, which always comes earlier. */
  parent: number;
  line: number;
  endLine: number;
  /** Covers its place in its parent, and leaves out the units inside it. */
  print: Fingerprint;
  /** If reaching the unit runs code: its fingerprint without the functions that it keeps. */
  eager?: Fingerprint | undefined;
  header?: Fingerprint | undefined;
  /** It lies in a function that its parent only keeps. */
  deferred?: true | undefined;
  /** It may call what it keeps. */
  escapes?: true | undefined;
  /** It runs only when the file is the program. */
  main?: true | undefined;
  /** For a statement that may be a registration: what it writes to, and whether through a method such as `push`. */
  into?: [target: Chain, byMethod: boolean] | undefined;
  decorators?: Chain[] | undefined;
  references?: Mention<Chain>[] | undefined;
  members?: Mention<string>[] | undefined;
  strings?: Mention<Expr>[] | undefined;
  /** Specifiers, computed ones too. */
  loads?: Mention<Expr>[] | undefined;
  /** The outer units whose local variables it uses. */
  captures?: number[] | undefined;
}

/** A call or a `new`. A local variable in an expression has a name such as `app#3`, with an entry in `values`. */
export interface Call {
  unit: number;
  line: number;
  callee: Expr;
  args: Expr[];
  /** What becomes of the result. */
  result: "kept" | "dropped" | "run";
  /** For each argument, the index of its unit, or -1. */
  parts?: number[] | undefined;
  /** It lies in a function that its unit only keeps. */
  deferred?: true | undefined;
  /** It is the whole of its unit, a statement. */
  whole?: true | undefined;
  /** It is marked `@__PURE__`. */
  pure?: true | undefined;
  /** What the arguments are, or have as an item or a property. */
  gives?: [place: number, carrier: Carrier][] | undefined;
}

/** `THIS`, `OBJECT`, a field of `this` such as `.logger`, or a parameter: the index of its unit, a space and its place. */
export type Carrier = string;
export const THIS = "this";
/** A class, a new instance or an import. */
export const OBJECT = "object";

/** `collection` is a new array, map or set, `object` a literal without accessors, and `result` what a call gave. */
export type Shape = "function" | "class" | "collection" | "object" | "result" | "other";

export interface Definition {
  /** The qualified name of its unit; empty for the load. */
  symbol: string;
  shape: Shape;
  /** It is a function declaration, which has its value before its module runs. */
  isHoisted?: true | undefined;
  isAsync?: true | undefined;
  isReassigned?: true | undefined;
  /** It holds a getter, or a method that converts it, which runs without a call. */
  hasHooks?: true | undefined;
  /** For each parameter that a function only returns or stores, the registries that it stores it in. */
  keeps?: (string[] | null)[] | undefined;
  /** A class's base, or `null` for one that is computed. */
  base?: Chain | null | undefined;
  /** The specifiers from which the interfaces that a class implements are imported. */
  contracts?: string[] | undefined;
  members?: [name: string, isImplicit: boolean, isStatic: boolean, isField: boolean][] | undefined;
}

export type Binding = Definition | { alias: Chain };

export interface Import {
  specifier: string;
  line: number;
  /** The names that must exist there. */
  names: string[];
  /** `effect` binds nothing. A compiler may drop an `unused` import, and always drops a `type` one. */
  kind: "value" | "effect" | "unused" | "type";
}

export interface Facts {
  /** The first is the load. */
  units: Unit[];
  calls: Call[];
  imports: Import[];
  /** The imported names that the top level only stores, extends or takes a property of. Those of the last two kinds are `opened`. */
  readAtLoad?: [specifier: string, names: string[], line: number, opened: string[]][] | undefined;
  bindings: [name: string, binding: Binding][];
  values: [name: string, value: Expr][];
  /** The local variables that calls and values name, each with the unit that declares it. */
  locals: [name: string, unit: number][];
  exports: [name: string, target: Chain][];
  /** The CommonJS exports that Node does not offer to an ES module by name. */
  unseenExports?: string[] | undefined;
  /** The specifiers of `export *`. */
  stars: string[];
  typeExports: string[];
  /** `commonjs` may have further exports, and is its own default export. An `opaque` file is its load and no more. */
  format: "module" | "commonjs" | "opaque";
  /** `use client` or `use server`. */
  directive?: string | undefined;
  /** Whether it adds to the global types or to those of a package, with `declare global` or `declare module`. */
  augments?: true | undefined;
  /** For TypeScript: the fingerprint of the type syntax alone, and that of all tokens. */
  types?: [annotations: Fingerprint, everything: Fingerprint] | undefined;
}

/** The tag of a file that depends on types although no compiler checks them: `expectTypeOf`, Vue's `defineProps`. */
export const READS_TYPES = "javascript:types";
