import { isStandardGlobal } from "../globals";
import { bare } from "./nodes";
import type { Places } from "./places";
import type { Scope, Variable, Write } from "./scopes";
import type { Draft, NotedChain, Walker } from "./walker";

/** A mention, and the variable that it starts at unless that is a global. */
type Read = [noted: NotedChain, variable: Variable | undefined];

/**
 * Definitions are compared one by one, so moving one changes no fingerprint. This finds where their order shows: the top
 * level reads a name before it has its value. Most files have no such read, and their load gains no token.
 *
 *     const limit = readLimit(); const LIMIT = 3;
 *     const names = Object.keys(writers); writers.csv = writeCsv;
 */
export class EarlyReads {
  /** By the function that they are directly in, or by the module's scope. */
  private readonly reads = new Map<Scope, Read[]>();
  private readonly found = new Set<string>();

  constructor(
    private readonly walker: Walker,
    private readonly places: Places,
    /** Whether names that the file does not declare are expected: those of a component, which its tools provide. */
    private readonly hasAutoImports: boolean,
  ) {}

  add(noted: NotedChain, variable: Variable | undefined): void {
    // It repeats another mention.
    if (noted.use === "converted") return;
    const { top, drafts } = this.walker;
    const { hoisting } = noted.scope;
    if (noted.atLoad && hoisting !== top) this.places.add(this.outermost(noted), noted, variable);
    if (variable ? variable.scope !== top : hoisting !== top) return;
    if (drafts[noted.unit]!.kind === "fields") return;
    const known = this.reads.get(hoisting);
    if (known) known.push([noted, variable]);
    else this.reads.set(hoisting, [[noted, variable]]);
  }

  /** Sorted, so that moving one reader past another changes nothing. */
  tokens(): string[] {
    // Only the first call of a function is followed: it is the one that can come too soon.
    const called = new Set<Scope>();
    for (const first of this.reads.get(this.walker.top) ?? []) {
      const [start] = first;
      const reads = [first];
      for (const [noted, variable] of reads) {
        this.check(noted, variable, start);
        const body = variable && this.bodyCalledBy(noted, variable);
        if (!body || called.has(body)) continue;
        called.add(body);
        for (const read of this.reads.get(body) ?? []) reads.push(read);
      }
    }
    return [...this.found].sort();
  }

  private bodyCalledBy({ use, what }: NotedChain, { definition, source }: Variable): Scope | undefined {
    const isCall = (use === "called" || use === "run") && what.length === 2 && definition?.shape === "function";
    return isCall && source ? this.walker.scopes.get(bare(source.node)) : undefined;
  }

  /** `start` is the mention in the top level that leads to this one. */
  private check(noted: NotedChain, variable: Variable | undefined, start: NotedChain): void {
    const name = noted.what[1]!;
    if (variable ? start.offset < (variable.readableFrom ?? 0) : this.isUndeclared(noted)) this.found.add(name);
    const writes = variable ? variable.writes : name === "process" ? this.environmentWrites() : undefined;
    const draft = this.outermost(start);
    this.places.add(draft, noted, variable);
    // The order of statements is part of the load's fingerprint. That of variables and exports is not.
    if (!writes || (draft.kind !== "variable" && draft.kind !== "load")) return;
    const later = writes.filter(
      (write) =>
        write.scope.hoisting === this.walker.top &&
        (write.offset ?? 0) > start.offset &&
        this.alters(write, noted, variable),
    );
    if (later.length > 0) this.found.add(`${name} ${later.length}`);
  }

  /** Even storing such a name throws. One that is called counts for the load already. */
  private isUndeclared({ unit, use, what }: NotedChain): boolean {
    const name = what[1]!;
    const { kind } = this.walker.drafts[unit]!;
    if (this.hasAutoImports || (kind !== "variable" && kind !== "load") || (use !== "kept" && use !== "read"))
      return false;
    return !isStandardGlobal(name) && !this.walker.typeChecked.has(name);
  }

  private environmentWrites(): Write[] {
    return this.walker.writes.filter(({ name, keys }) => name === "process" && keys[0] === "env");
  }

  private outermost({ unit }: NotedChain): Draft {
    const { drafts } = this.walker;
    let draft = drafts[unit]!;
    while (draft.kind === "argument") draft = drafts[draft.parent]!;
    return draft;
  }

  /** Whether a write changes what a mention took. Who only holds an object sees what is put into it later. */
  private alters({ keys, how }: Write, noted: NotedChain, variable: Variable | undefined): boolean {
    const isFilling = how === "append" || how === "merge";
    if (keys.length === 0 && !isFilling) return true;
    if (variable && !/^(object|collection)$/.test(variable.definition?.shape ?? "")) return false;
    if (noted.use === "kept" && !noted.isCopied && this.walker.drafts[noted.unit]!.kind !== "argument") return false;
    return keys.every((key, place) => key === null || key === (noted.what[place + 2] ?? key));
  }
}
