import type { Node } from "oxc-parser";
import { type Fingerprint, Hasher } from "../../../graph/fingerprint";
import type { Call, Chain, Import, Unit, Use } from "../facts";
import { bare } from "./nodes";
import { Scope, type Scoped, type Variable, type Write } from "./scopes";

/** What becomes of an expression's value. */
export type Fate = Call["result"];

/** A unit that is being read. */
export interface Draft extends Pick<Unit, "kind" | "name" | "parent" | "deferred" | "escapes" | "main"> {
  index: number;
  start: number;
  end: number;
  /** The tokens that run when the unit is reached, and those of the functions that it keeps. */
  now: Hasher;
  later: Hasher;
  tokens: number;
  /** How many tokens its parent had when it began. */
  place: number;
  runs: boolean;
  header?: Fingerprint;
  into?: [names: string[], scope: Scope, byMethod: boolean];
  decorators?: Scoped[];
}

/** Something that a unit mentions. Names are resolved after the walk, since declarations are hoisted. */
export interface Noted<What> {
  unit: number;
  use: Use;
  offset: number;
  what: What;
}

export interface NotedChain extends Noted<Chain> {
  scope: Scope;
  atLoad: boolean;
  /** The variable that it initialises: if that stays an alias, its uses say more. */
  aliasedBy?: Variable;
  /** The name of what it is put into: `handlers` in `handlers.set(name, handler)`. */
  storedIn?: string;
  /** The module whose mock it is spread into. */
  mocking?: string | undefined;
  /** Its properties are spread into another object. */
  isCopied?: true;
}

export interface NotedCall extends Pick<Call, "unit" | "result" | "parts" | "deferred" | "whole" | "pure"> {
  callee: Node;
  args: Node[];
  scope: Scope;
  offset: number;
}

/** The state of the one walk over a file's tree, and everything that it has noted. */
export class Walker {
  readonly drafts: Draft[] = [];
  readonly chains: NotedChain[] = [];
  /** The names that the top level reads without depending on their values: what it exports, and what it adds an entry to. */
  readonly touched: NotedChain[] = [];
  /** The names that `typeof` is applied to, which need not exist. */
  readonly typeChecked = new Set<string>();
  /** What may fail the load, or alter how it runs, wherever it stands. Their order does not count. */
  readonly hazards = new Set<string>();
  readonly members: Noted<string>[] = [];
  readonly strings: Noted<string | Scoped>[] = [];
  readonly loads: Noted<string | Scoped>[] = [];
  readonly calls: NotedCall[] = [];
  readonly writes: Write[] = [];
  /** The variables that are symbols. */
  readonly defined: Variable[] = [];
  /** An import statement has `variables`, which an export from another module has not. */
  readonly imports: (Import & { variables?: Variable[] | undefined })[] = [];
  readonly exports: [name: string, target: Chain][] = [];
  readonly unseenExports: string[] = [];
  readonly stars: string[] = [];
  readonly typeExports: string[] = [];
  /** What the top level's `type` declarations stand for. */
  readonly typeAliases = new Map<string, Node>();
  /** The base of each class, where it is a chain of names. */
  readonly bases: [Variable, Scoped][] = [];
  readonly annotations = new Hasher();
  /** Where the annotations stand among the other tokens. */
  readonly annotated = new Hasher();
  readonly top = new Scope(undefined, true);
  readonly scopes = new Map<Node, Scope>();
  /** How many groups have had each qualified name. */
  readonly groups = new Map<string, number>();
  /** The specifier that each imported name comes from, types included. */
  readonly origins = new Map<string, string>();
  isModule = false;
  augments = false;
  /** Whether `module.exports` has been given a value that `exports` has not. */
  isExportsStale = false;

  unit: Draft;
  scope = this.top;
  /** Inside a function that the unit only keeps. */
  deferred = false;
  /** In code that runs as the module loads, where statements and arguments are units. */
  atLoad = true;
  /** What becomes of the value of a `return`. */
  returns: Fate = "run";
  /** Whether `this` is the module's exports. */
  thisIsExports = false;
  /** Starts the qualified names of what is defined inside a group of tests. */
  prefix = "";
  /** What the class around the code extends. */
  base: Node | undefined;
  /** Inside the factory of a mock: the module, and the parameter that loads the real one. */
  mock: { specifier: string; original: string | undefined } | undefined;
  private variables = 0;

  constructor(
    length: number,
    /** The offsets of the calls that are marked as pure. */
    readonly pureCalls: Set<number>,
  ) {
    this.unit = this.draft("load", "", { start: 0, end: length }, undefined);
  }

  token(text: string): void {
    const { unit } = this;
    unit.tokens++;
    (this.deferred ? unit.later : unit.now).text(text);
  }

  /** Notes that reaching the unit runs code. */
  runs(): void {
    if (!this.deferred) this.unit.runs = true;
  }

  inUnit(kind: Unit["kind"], name: string, span: { start: number; end: number }, read: (draft: Draft) => void): Draft {
    const { unit, deferred } = this;
    const draft = this.draft(kind, name, span, unit);
    if (deferred) draft.deferred = true;
    this.unit = draft;
    this.deferred = false;
    read(draft);
    this.unit = unit;
    this.deferred = deferred;
    return draft;
  }

  inScope(node: Node, isFunction: boolean, read: () => void): void {
    const { scope } = this;
    this.scope = new Scope(scope, isFunction);
    this.scopes.set(node, this.scope);
    read();
    this.scope = scope;
  }

  /** Reads code that does not run when the unit is reached. */
  later(read: () => void): void {
    const { deferred, atLoad } = this;
    this.deferred = true;
    this.atLoad = false;
    read();
    this.deferred = deferred;
    this.atLoad = atLoad;
  }

  /** Declaring a name again, as `var` and overloads do, gives the same variable. */
  declare(name: string, scope = this.scope): Variable {
    const known = scope.own(name);
    if (known) {
      this.writes.push({ name, scope, keys: [], values: [], how: "change" });
      return known;
    }
    const variable = { name, id: this.variables++, unit: this.unit.index, scope };
    scope.add(variable);
    return variable;
  }

  refer(chain: Chain, use: Use, offset: number): NotedChain {
    const { scope, atLoad } = this;
    const noted = { unit: this.unit.index, use: this.deferred ? "kept" : use, offset, what: chain, scope, atLoad };
    this.chains.push(noted);
    return noted;
  }

  touch(name: string, offset: number): void {
    const { scope, atLoad } = this;
    this.touched.push({ unit: this.unit.index, use: "kept", offset, what: [null, name], scope, atLoad });
  }

  note<What>(list: Noted<What>[], what: What, fate: Fate, offset: number): void {
    list.push({ unit: this.unit.index, use: this.deferred || fate === "kept" ? "kept" : "run", offset, what });
  }

  /** Notes a piece of syntax as the call of a global, such as one that no program can spell. */
  noteCall(name: string, args: Node[], offset: number, isDeferred = this.deferred): void {
    const callee: Node = { type: "Identifier", name, start: offset, end: offset };
    const deferred = isDeferred || undefined;
    this.calls.push({ unit: this.unit.index, callee, args, scope: this.scope, offset, result: "run", deferred });
  }

  /** The expression that a name was declared with, if that has been read, and any other expression as it is. */
  sourceOf(outer: Node): Node {
    const node = bare(outer);
    const source = node.type === "Identifier" ? this.scope.find(node.name)?.source : undefined;
    return source?.keys.length === 0 ? bare(source.node) : node;
  }

  scoped(node: Node): Scoped {
    return { node, scope: this.scope };
  }

  private draft(kind: Unit["kind"], name: string, span: { start: number; end: number }, parent?: Draft): Draft {
    const draft: Draft = {
      index: this.drafts.length,
      kind,
      name,
      parent: parent?.index ?? -1,
      start: span.start,
      end: span.end,
      now: new Hasher(),
      later: new Hasher(),
      tokens: 0,
      place: parent?.tokens ?? 0,
      runs: false,
    };
    this.drafts.push(draft);
    return draft;
  }
}
