import { addTo, groupBy } from "../../../base/collections";
import type { Placed } from "./lookup";
import type { Call, Method } from "./methods";
import type { Scope } from "./scope";
import { type Term, unread } from "./terms";

/** `Names.Add(…)`, `Names.AddRange(…)`, `Names.Insert(0, …)` */
const ADDS = /^((Add|Insert)(Range)?|UnionWith|Push|Enqueue)$/;
/** Methods of .NET and of the build tool that leave their arguments as they are. */
const ONLY_READS =
  /^(Join|Format|Concat|Union|Append|Prepend|Except|Intersect|Combine|Exists|Equals|Contains\w*|IndexOf|Remove\w*|IsNullOr\w+|\w+With|Write\w*|Log\w*|Trace\w*|\w*Exception|Invoke|base|this)$/;

/** The variable that stands for the rules object when it is passed on. */
export const SELF = "this";

/**
 * Which values can reach which variables, in any order and under any condition. Variables are known by name alone, so
 * two that share a name share their values, which can only add dependencies.
 */
export class Flow {
  private readonly assigned = new Map<string, Placed<Term[]>[]>();
  private readonly added = new Map<string, Placed<Term[]>[]>();
  /** For each variable, those that were given its value. What is added to them may be added to it. */
  private readonly aliases = new Map<string, string[]>();
  private readonly owners: Set<string>;

  constructor({ methods, classes, ancestors }: Scope) {
    this.owners = new Set([SELF, "base", ...classes.map(({ item }) => item.name)]);
    const byName = groupBy(
      methods.map(({ item }) => item),
      ({ name }) => name,
    );
    const calledAs = (name: string): Method[] =>
      name === "base" || name === SELF
        ? [...(name === SELF ? this.owners : ancestors)].flatMap((each) => byName.get(each) ?? [])
        : (byName.get(name) ?? []);
    for (const { file, item } of methods) {
      for (const { name, terms } of item.assignments) this.assign(name, file, terms);
      for (const call of item.calls) this.follow(call, calledAs(call.name), file);
      // A method that is passed on, as in `Names.ForEach(AddModule)`, is called with arguments that are not seen.
      const named = item.mentions.filter((name) => byName.has(name) && !this.owners.has(name));
      for (const passed of named.flatMap(calledAs)) {
        for (const name of passed.parameters) this.assign(name, file, [unread([])]);
      }
    }
  }

  /** The strings and the unreadable values that may be in the lists. `thorough` looks into the unreadable ones too. */
  contents(lists: string[], thorough = false): Placed<Term>[] {
    const found: Placed<Term>[] = [];
    const read = new Set(lists);
    const aliased = new Set<string>();
    const take = (file: string, terms: Term[]): void => {
      for (const term of terms) {
        if ("unread" in term && thorough) take(file, term.unread);
        else if (!("name" in term)) found.push({ file, item: term });
        else if (!lists.includes(term.name)) {
          const isKnown = this.assigned.has(term.name) && (term.owner === undefined || this.owners.has(term.owner));
          if (thorough) take(file, term.given ?? []);
          if (isKnown) read.add(term.name);
          else found.push({ file, item: unread([], term.line) });
        }
      }
    };
    for (const name of read) {
      for (const { file, item } of this.assigned.get(name) ?? []) take(file, item);
      for (const sharing = [name]; sharing.length > 0; ) {
        const each = sharing.pop()!;
        if (aliased.has(each)) continue;
        aliased.add(each);
        for (const { file, item } of this.added.get(each) ?? []) take(file, item);
        for (const alias of this.aliases.get(each) ?? []) sharing.push(alias);
      }
    }
    return found;
  }

  private assign(name: string, file: string, terms: Term[]): void {
    addTo(this.assigned, name, { file, item: terms });
    for (const term of terms) if ("name" in term) addTo(this.aliases, term.name, name);
  }

  private add(targets: Term[], file: string, terms: Term[]): void {
    for (const target of targets) if ("name" in target) addTo(this.added, target.name, { file, item: terms });
  }

  private follow({ name, line, receiver, args }: Call, callees: Method[], file: string): void {
    for (const { parameters, isExtension } of callees) {
      const given = isExtension && receiver ? [{ name: undefined, terms: receiver }, ...args] : args;
      // An extension method can also be called as a static one, and the last parameter may be `params`.
      for (const list of new Set([given, ...(receiver?.some((term) => this.isClass(term)) ? [args] : [])])) {
        for (const [index, arg] of list.entries()) {
          const parameter = arg.name ?? parameters[index] ?? parameters.at(-1);
          if (parameter !== undefined) this.assign(parameter, file, arg.terms);
        }
      }
    }
    const passed = (from: number): Term[] =>
      args.length === from + 1 ? args[from]!.terms : args.slice(from).flatMap(({ terms }) => terms);
    if (/^AddEngineThirdParty\w+Dependencies$/.test(name)) {
      this.add([{ name: "PrivateDependencyModuleNames", line }], file, passed(1));
    } else if (receiver && ADDS.test(name) && !receiver.some((term) => this.isClass(term))) {
      this.add(receiver, file, passed(name.startsWith("Insert") ? 1 : 0));
      if (callees.length === 0) this.add(passed(0).filter(isSelf), file, [unread([], line)]);
    } else if (callees.length === 0 && !ONLY_READS.test(name)) {
      // Code that is not in the repository may add anything to what it is given.
      this.add([...passed(0), ...(name.includes("Add") ? (receiver ?? []) : [])], file, [unread([], line)]);
    }
  }

  private isClass(term: Term): boolean {
    return "name" in term && !isSelf(term) && this.owners.has(term.name);
  }
}

function isSelf(term: Term): boolean {
  return "name" in term && term.name === SELF;
}
