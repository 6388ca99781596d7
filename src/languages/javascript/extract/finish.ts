import type { Node } from "oxc-parser";
import { fingerprintOf, Hasher } from "../../../graph/fingerprint";
import type { Expr } from "../../../linking/expression";
import { type Binding, type Call, type Chain, type Facts, type Mention, OWN_EXPORTS, type Unit } from "../facts";
import { carriersAmong } from "./carriers";
import { mayBeMissing } from "./hazards";
import { bare, handlerIn, namesOf } from "./nodes";
import { EarlyReads } from "./order";
import { Places } from "./places";
import type { Scope, Scoped, Variable } from "./scopes";
import { type Budget, Converter } from "./values";
import type { Draft, Noted, NotedCall, NotedChain, Walker } from "./walker";

export interface Source {
  lineOf: (offset: number) => number;
  isTypeScript: boolean;
  /** Whether its name suggests a tool's configuration, whose values are kept however long they are. */
  isConfig: boolean;
  /** Whether code outside the tree, such as a template, may use any import. */
  usesAllImports: boolean;
}

const CONFIG_VALUES: Budget = { depth: 24, functions: Infinity, literals: Infinity };
const VALUES: Budget = { depth: 12, functions: 400, literals: 8000 };
const ARGUMENTS: Budget = { depth: 6, functions: 0, literals: 1000 };

const ROUTE_OPTIONS: Budget = { depth: 3, functions: 0, literals: Infinity };

type Lists = Required<Pick<Unit, "references" | "members" | "strings" | "loads">>;

/** Resolves what the walk noted against the scopes, which are complete only now, and writes it down as facts. */
export function finish(walker: Walker, source: Source): Facts {
  return new Finisher(walker, source).facts();
}

class Finisher {
  private readonly converter: Converter;
  private readonly lists: Partial<Lists & Pick<Unit, "captures">>[];
  private readonly places: Places;
  private readonly earlyReads: EarlyReads;
  private readonly readAtLoad = new Map<string, NonNullable<Facts["readAtLoad"]>[number]>();
  private readonly seen = new Set<string>();

  constructor(
    private readonly walker: Walker,
    private readonly source: Source,
  ) {
    this.converter = new Converter(walker.top, walker.scopes);
    this.places = new Places(walker);
    this.earlyReads = new EarlyReads(walker, this.places, source.usesAllImports);
    this.lists = walker.drafts.map(() => ({}));
  }

  facts(): Facts {
    const { walker, source } = this;
    for (const write of walker.writes) {
      const variable = write.scope.find(write.name);
      if (!variable) continue;
      variable.writes ??= [];
      variable.writes.push(write);
      if (write.keys.length === 0 && write.how !== "append" && write.how !== "merge") forget(variable);
    }
    for (const noted of walker.chains) this.resolve(noted);
    this.noteEarlyReads();
    for (const noted of walker.members) this.add("members", noted, noted.what, noted.what);
    for (const list of ["strings", "loads"] as const) {
      for (const noted of walker[list]) {
        const { what } = noted;
        if (typeof what === "string") this.add(list, noted, what, what);
        else this.add(list, noted, this.convert(what), `@${noted.offset} ${what.node.end}`);
      }
    }
    for (const [variable, { node, scope }] of walker.bases) this.resolveBase(variable, node, scope);
    const exports = walker.exports.filter(([name, [module, local]]) => {
      const variable = module === null ? walker.top.own(local!) : undefined;
      if (variable) this.aliasOf(variable);
      this.places.addUser(walker.drafts[0]!, variable);
      const isType = module === null && !variable && source.isTypeScript;
      if (isType) walker.typeExports.push(name);
      return !isType;
    });
    const calls = walker.calls.map((call) => this.call(call));
    const units = walker.drafts.map((draft) => this.unit(draft));
    return {
      units,
      calls,
      ...this.variables(),
      imports: walker.imports.map(({ variables, ...entry }) => {
        const needed = (variables ?? []).filter(({ used }) => used || !source.isTypeScript || source.usesAllImports);
        const isUnused = entry.kind === "value" && variables !== undefined && needed.length === 0;
        const names = [...entry.names, ...needed.flatMap(({ alias }) => alias?.names ?? [])];
        return { specifier: entry.specifier, line: entry.line, names, kind: isUnused ? "unused" : entry.kind };
      }),
      readAtLoad: this.readAtLoad.size > 0 ? [...this.readAtLoad.values()] : undefined,
      exports,
      unseenExports: walker.unseenExports.length > 0 ? walker.unseenExports : undefined,
      stars: walker.stars,
      typeExports: walker.typeExports,
      directive: ["use client", "use server"].find((each) => walker.hazards.has(each)),
      augments: walker.augments || undefined,
      // A compiler such as Babel lets a file with imports set `exports` too, and its default export is then all of those.
      format: walker.isModule && !walker.hazards.has("exports") ? "module" : "commonjs",
      types: source.isTypeScript ? this.typePrints(units) : undefined,
    };
  }

  private noteEarlyReads(): void {
    const { walker, earlyReads } = this;
    for (const noted of walker.touched) {
      const variable = noted.scope.find(noted.what[1]!);
      // TypeScript may export a type in this way.
      if (variable || !this.source.isTypeScript) earlyReads.add(noted, variable);
      const imported = variable && this.aliasOf(variable);
      if (imported) this.noteReadAtLoad(imported, noted.offset);
      // `export default pool` is a copy, where `export { pool as default }` follows each later assignment.
      if (variable?.writes?.some(({ keys, scope }) => keys.length === 0 && scope.hoisting !== walker.top))
        walker.hazards.add(`copy of ${variable.name}`);
    }
    for (const token of [...earlyReads.tokens(), ...[...walker.hazards].sort()]) walker.drafts[0]!.now.text(token);
    this.places.note();
  }

  private call({ unit, callee, args, scope, offset, result, parts, deferred, whole, pure }: NotedCall): Call {
    const convert = (node: Node): Expr => this.convert({ node, scope });
    const line = this.source.lineOf(offset);
    return {
      unit,
      line,
      callee: convert(callee),
      args: args.map(convert),
      result,
      parts,
      deferred,
      whole,
      pure,
      gives: carriersAmong(args, scope),
    };
  }

  private convert({ node, scope }: Scoped): Expr {
    // A route's options are long, for their schema and handler, but its path has to be kept.
    const isRoute = node.type === "ObjectExpression" && handlerIn(node) !== undefined;
    return this.converter.convert(node, scope, isRoute ? ROUTE_OPTIONS : ARGUMENTS);
  }

  private add<List extends keyof Lists>(
    list: List,
    noted: Noted<unknown>,
    what: NonNullable<Lists[List]>[0][2],
    id: string,
  ): void {
    const key = `${noted.unit} ${list} ${noted.use} ${id}`;
    if (this.seen.has(key)) return;
    this.seen.add(key);
    const lists = this.lists[noted.unit]!;
    lists[list] ??= [];
    (lists[list] as Mention<unknown>[]).push([noted.use, this.source.lineOf(noted.offset), what]);
  }

  /** The part of a module that a variable stands for, if it does so throughout. */
  private aliasOf(variable: Variable, depth = 0): Chain | undefined {
    const { alias } = variable;
    variable.used = true;
    if (!alias || depth > 16) return undefined;
    if (alias.module !== null) return [alias.module, ...alias.names];
    const root = alias.scope.find(alias.names[0]!);
    const start = root && this.aliasOf(root, depth + 1);
    return start && [...start, ...alias.names.slice(1)];
  }

  /** A chain in terms of the file's bindings, or the local variable that it starts at. */
  private chainOf(chain: Chain, scope: Scope): Chain | Variable {
    if (chain[0] !== null) return chain;
    const variable = scope.find(chain[1]!);
    const rest = chain.slice(2) as string[];
    if (!variable) {
      if (chain[1] === "module" && rest[0] === "exports") return [OWN_EXPORTS, ...rest.slice(1)];
      return chain[1] === "exports" ? [OWN_EXPORTS, ...rest] : chain;
    }
    const alias = this.aliasOf(variable);
    if (alias) return [...alias, ...rest];
    return variable.definition ? [null, variable.definition.name, ...rest] : variable;
  }

  private resolve(noted: NotedChain): void {
    const { aliasedBy, what, scope } = noted;
    if (aliasedBy && this.aliasOf(aliasedBy)) {
      const chain = this.aliasOf(aliasedBy)!;
      if (noted.atLoad) this.noteReadAtLoad(chain, noted.offset);
      if (chain.length > 1 && noted.use !== "kept")
        this.add("references", { ...noted, use: "probed" }, chain, chain.join());
      return;
    }
    if (aliasedBy) this.walker.drafts[noted.unit]!.now.text(`${aliasedBy.keyword} ${aliasedBy.name} ${what}`);
    const target = this.chainOf(what, scope);
    if (!Array.isArray(target)) {
      this.useLocal(target, noted);
      return;
    }
    if (noted.mocking === target[0] && target.length === 1) return;
    const variable = what[0] === null ? scope.find(what[1]!) : undefined;
    this.places.addUser(this.walker.drafts[noted.unit]!, variable);
    // The namespace of a package or of CommonJS resolves as its default export does, but cannot be called.
    if (variable?.isNamespace) this.walker.drafts[noted.unit]!.later.text("*");
    if (!variable && what[0] === null && mayBeMissing(this.walker, noted)) this.walker.hazards.add(what[1]!);
    // Reading a constant before its line throws, so the order of the two matters to the load.
    if (noted.atLoad && noted.offset < (variable?.readableFrom ?? 0)) this.walker.drafts[0]!.now.text(variable!.name);
    else if (variable || target[0] === null) this.earlyReads.add(noted, variable);
    const isStatic = noted.use === "read" && this.walker.drafts[noted.unit]!.kind === "class";
    if (isStatic || (noted.atLoad && (noted.use === "kept" || noted.use === "read")))
      this.noteReadAtLoad(target, noted.offset);
    this.add("references", noted, target, target.join());
  }

  private noteReadAtLoad([specifier, name, key]: Chain, offset: number, isOpened = key !== undefined): void {
    if (!specifier || name === undefined || !this.walker.isModule) return;
    const [, names = [], line = this.source.lineOf(offset), opened = []] = this.readAtLoad.get(specifier) ?? [];
    const add = (list: string[]): string[] => (list.includes(name) ? list : [...list, name].sort());
    this.readAtLoad.set(specifier, [specifier, add(names), line, isOpened ? add(opened) : opened]);
  }

  private useLocal(variable: Variable, noted: NotedChain): void {
    const lists = this.lists[noted.unit]!;
    if (variable.unit !== noted.unit && !lists.captures?.includes(variable.unit)) {
      lists.captures = [...(lists.captures ?? []), variable.unit];
    }
    const use = noted.use === "kept" || noted.use === "read" ? "kept" : "run";
    for (let place = 2; place < noted.what.length; place++) {
      this.add("members", { ...noted, use }, noted.what[place]!, noted.what[place]!);
    }
    if (variable.parameter) noteParameterUse(variable.parameter, noted, this.walker.drafts[noted.unit]!);
  }

  private resolveBase(variable: Variable, node: Node, scope: Scope): void {
    const names = namesOf(node)!;
    const base = this.chainOf([null, ...names], scope);
    if (Array.isArray(base)) {
      variable.definition!.base = base;
      this.noteReadAtLoad(base, node.start, true);
    }
    if (node.start < (scope.find(names[0]!)?.readableFrom ?? 0)) this.walker.drafts[0]!.now.text(names[0]!);
  }

  private globalChain(names: string[] | undefined, scope: Scope): Chain | undefined {
    const chain = names && this.chainOf([null, ...names], scope);
    return Array.isArray(chain) ? chain : undefined;
  }

  private unit(draft: Draft): Unit {
    const { lineOf } = this.source;
    const { kind, name, parent, header, deferred, main, into } = draft;
    const place = kind === "statement" || kind === "argument" ? draft.place : 0;
    const now = fingerprintOf(draft.now.finish(), place);
    const target = into && this.globalChain(into[0], into[1]);
    return {
      kind,
      name,
      parent,
      line: lineOf(draft.start),
      endLine: lineOf(Math.max(draft.start, draft.end - 1)),
      print: fingerprintOf(now, draft.later.finish()),
      eager: draft.runs ? fingerprintOf(now, draft.place) : undefined,
      header,
      deferred,
      escapes: draft.escapes ?? (into && !target ? true : undefined),
      main,
      into: target && [target, into[2]],
      decorators: draft.decorators?.map(({ node, scope }) => {
        const inner = bare(node);
        return this.globalChain(namesOf(inner.type === "CallExpression" ? inner.callee : inner), scope) ?? [null, ""];
      }),
      ...this.lists[draft.index],
    };
  }

  private variables(): Pick<Facts, "bindings" | "values" | "locals"> {
    const { walker, converter } = this;
    const bindings = new Map<string, Binding>();
    const values = new Map<string, Expr>();
    const budget = this.source.isConfig ? CONFIG_VALUES : VALUES;
    for (const variable of new Set([...walker.top.all(), ...walker.defined])) {
      const { used } = variable;
      const name = converter.nameOf(variable);
      const alias = this.aliasOf(variable);
      variable.used = used === true;
      const { name: _, ...definition } = variable.definition ?? { name, symbol: "", shape: "other" as const };
      bindings.set(name, alias ? { alias } : definition);
      if (!alias || (variable.writes && variable.source)) values.set(name, converter.valueOf(variable, budget));
    }
    for (const variable of converter.locals)
      values.set(converter.nameOf(variable), converter.valueOf(variable, budget));
    const locals = [...converter.locals].map((variable): [string, number] => [
      converter.nameOf(variable),
      variable.unit,
    ]);
    return { bindings: [...bindings], locals, values: [...values].filter(([, value]) => value !== null) };
  }

  private typePrints(units: Unit[]): Facts["types"] {
    const { annotations, annotated, exports, typeExports, imports } = this.walker;
    const everything = new Hasher().fingerprint(annotations.finish()).fingerprint(annotated.finish());
    for (const { name, print } of units) everything.text(name).fingerprint(print);
    const names = imports.flatMap(({ variables }) =>
      (variables ?? []).map(({ name, alias }) => [name, alias?.module, alias?.names]),
    );
    everything.text(JSON.stringify([exports, typeExports, names]));
    return [fingerprintOf(annotations.finish(), typeExports.join()), everything.finish()];
  }
}

/** A variable that is assigned again stands for more than its first value. */
function forget(variable: Variable): void {
  variable.alias = undefined;
  if (variable.definition) variable.definition.isReassigned = true;
  if (variable.definition && variable.definition.shape !== "class") {
    variable.definition.shape = "other";
    variable.definition.keeps = undefined;
  }
}

/**
 * A function keeps a parameter as long as it only returns it, or stores it in a top-level collection.
 *
 *     function register(name, handler) { handlers.set(name, handler); }
 */
function noteParameterUse([owner, place]: NonNullable<Variable["parameter"]>, noted: NotedChain, draft: Draft): void {
  const registries = owner.keeps?.[place];
  if (place < 0) owner.keeps = undefined;
  if (!registries || !owner.keeps) return;
  const registry = noted.storedIn === undefined ? undefined : noted.scope.find(noted.storedIn)?.definition;
  const isRegistry = registry?.shape === "collection" || registry?.shape === "object";
  if (isRegistry && noted.what.length <= 3) registries.push(registry.name);
  else if (noted.use !== "kept" || (draft.kind === "argument" && !draft.deferred)) owner.keeps[place] = null;
}
