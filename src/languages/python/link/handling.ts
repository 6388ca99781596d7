import { symbolKey } from "../../../graph/keys";
import { defineQuery, type Project } from "../../../graph/project";
import {
  type Chain,
  CLOSURE,
  ELSEWHERE,
  FIRST_PARAMETER,
  INNER_PARAMETER,
  OTHER_PARAMETER,
  parentOf,
  receiverOf,
  tailOf,
} from "../facts";
import { attributeKey, generatedKey } from "../keys";
import { classInfo, definitionOf, memberOf } from "../resolve/classes";
import { type Resolution, resolveAliased } from "../resolve/names";
import { effectsOf, outlineOf } from "../resolve/outline";
import {
  DOES_NOT_REGISTER,
  IGNORES_DOCSTRING,
  KEEPING_NOTHING,
  NEVER_CALLS,
  ONLY_STORES,
  PASSIVE_BASE,
  WRAPPING_METHODS,
} from "./known";
import { inVariable, type Registry, tableAt } from "./registries";
import { mayBeShared } from "./sharing";

/** What a callee does with what it is given. */
export interface Handling {
  registries: Registry[];
  /** Places that it writes other things to. */
  touches: Registry[];
  /** It puts what it is given into an object of its own, which may be among those other things. */
  fills: boolean;
  /** It writes to a place of a library, such as `os.environ`. */
  patches: boolean;
  /** It may write to a place whose readers are not known, such as a table that a function returns. */
  scatters: boolean;
  /** It may call what it is given, there and then. */
  invokes: boolean;
  /** It may fail, or do more than store. */
  acts: boolean;
  /** It hands what it is given to code that we cannot see, which may call it at any time. */
  leaks: boolean;
  /** It keeps things in an object that other code may hold under another name. */
  spills: boolean;
  /** It may show the docstring to users. */
  publishes: boolean;
  /** The variable that it is a method of, when it keeps things on that object or may do so. */
  receiver?: string | undefined;
  /** The methods of ours that the callee is, when it is one of a variable. */
  methods: string[];
}

/** `decorator` is `@callee`, `factory` is `@callee(…)`, and `call` is a call with arguments. */
export type Form = "decorator" | "factory" | "call";

const ARGUMENTS = FIRST_PARAMETER | OTHER_PARAMETER;
const DEEPEST = 5;
const CONSTRUCTORS = ["__new__", "__init__", "__post_init__", "__attrs_post_init__", "model_post_init", "__set_name__"];

/** What keeps what it is given and does nothing else. */
export function plainStore(): Handling {
  return {
    registries: [],
    touches: [],
    methods: [],
    fills: false,
    patches: false,
    scatters: false,
    invokes: false,
    acts: false,
    leaks: false,
    spills: false,
    publishes: false,
  };
}

class Inquiry {
  readonly handling = plainStore();
  private readonly seen = new Set<string>();
  /** The variable that holds the closure being followed: `check` after `check = make_registry()`. */
  private closure: string | undefined;

  /** `defines`: what we follow is a definition, which its decorators and hooks often mark by writing to it. */
  constructor(
    private readonly project: Project,
    private readonly defines = false,
  ) {}

  /** `given` says whether what we follow is among the arguments. `owner` is the class of `$self`. */
  callee(
    file: string,
    chain: Chain,
    form: Form,
    given: boolean,
    depth: number,
    owner?: { file: string; name: string },
  ): void {
    if (owner && /^\$self\.\w+$/.test(chain)) {
      if (!this.method(owner, tailOf(chain), form, given, depth)) this.unknown(given, true);
      return;
    }
    const resolutions = resolveAliased(this.project, file, chain);
    if (resolutions.length === 0) this.unknown(given, chain.startsWith("$self"));
    for (const resolution of resolutions) this.resolution(resolution, form, given, depth);
  }

  private resolution({ target, rest }: Resolution, form: Form, given: boolean, depth: number): void {
    const { handling } = this;
    if (target.kind === "external") {
      if (target.name === "setattr") this.scatter(given);
      handling.publishes ||= given && depth === 0 && !IGNORES_DOCSTRING.test(target.name);
      if (
        ONLY_STORES.test(target.name) ||
        (depth > 0 && /^(isinstance|callable|[gs]etattr|hasattr|len|str|type)$/.test(target.name))
      )
        return;
      handling.acts = true;
      handling.invokes ||= given && form === "call" && !NEVER_CALLS.test(target.name);
      handling.leaks ||= given && !DOES_NOT_REGISTER.test(target.name);
    } else if (target.kind === "module") return;
    else if (target.kind === "missing") this.unknown(given, false);
    else if (target.kind === "class") {
      const names = rest.length > 0 ? rest.slice(0, 1) : [...CONSTRUCTORS, ...(form === "factory" ? ["__call__"] : [])];
      if (rest.length === 0) this.inheritedConstructors(target, form, given, depth);
      const found = names.filter((name) =>
        this.method(
          target,
          name,
          name === "__call__" || rest.length === 0 ? "decorator" : form,
          given,
          depth,
          form === "call",
        ),
      );
      if (found.length === 0 && rest.length > 0) this.holder({ key: symbolKey(target.file, target.name) }, given);
      const { externals, metaclasses } = classInfo(this.project, target.file, target.name);
      handling.acts ||= rest.length === 0 && externals.length > 0;
      if (metaclasses.length > 0) this.scatter(given);
    } else if (target.kind === "variable") this.variable(target, rest, form, given, depth);
    // `@show.register`, `@cli.command()`: the function has become an object that keeps others.
    else if (rest.length > 0) {
      if (!/^(setter|getter|deleter)$/.test(rest[0]!)) this.holder({ key: symbolKey(target.file, target.name) }, given);
    } else this.function(target.file, target.name, form, given, depth);
  }

  /** Those that `super().__init__()` runs may enter the new object in a table. */
  private inheritedConstructors(
    owner: { file: string; name: string },
    form: Form,
    given: boolean,
    depth: number,
  ): void {
    const info = classInfo(this.project, owner.file, owner.name);
    for (const member of info.members.filter(
      ({ name, kind, shadowed }) => shadowed && kind === "method" && name === "__init__",
    )) {
      const { file, symbol } = definitionOf(info, member);
      this.function(file, symbol, form === "call" ? form : "decorator", given, depth, owner);
    }
  }

  private variable(
    target: { file: string; name: string },
    rest: string[],
    form: Form,
    given: boolean,
    depth: number,
  ): void {
    const { project, handling } = this;
    const key = symbolKey(target.file, target.name);
    const madeBy = outlineOf(project, target.file).symbols.get(target.name)?.madeBy;
    const makers = madeBy === undefined ? [] : resolveAliased(project, target.file, madeBy);
    const instanceOf = makers.flatMap(({ target: maker, rest: left }) =>
      maker.kind === "class" && left.length === 0 ? maker : [],
    )[0];
    if (rest.length === 0 && !instanceOf) {
      // `slow = pytest.mark.skipif(…)`, then `@slow`.
      if (madeBy === undefined || depth >= DEEPEST) this.unknown(given, false);
      else {
        this.closure ??= key;
        this.scatter(given);
        this.callee(target.file, madeBy, form === "call" ? form : "factory", given, depth + 1);
      }
      return;
    }
    const wraps = ({ target: maker }: Resolution): boolean =>
      maker.kind === "external" && WRAPPING_METHODS.test([maker.name, ...rest].join("."));
    if (form !== "call" && makers.length > 0 && makers.every(wraps)) {
      handling.acts = true;
      handling.publishes ||= given;
      return;
    }
    const keepsNothing = ({ target: maker }: Resolution): boolean =>
      maker.kind === "external" && KEEPING_NOTHING.test([maker.name, ...rest].join("."));
    if (form === "call" && makers.length > 0 && makers.every(keepsNothing)) {
      handling.acts = true;
      return;
    }
    const outer = handling.receiver;
    const known = handling.registries.length;
    handling.receiver = key;
    const isFound = instanceOf && rest.length < 2 && this.method(instanceOf, rest[0] ?? "__call__", form, given, depth);
    // A field may hold any function: `hooks = SimpleNamespace(start=start)`, then `hooks.start()`.
    handling.invokes ||=
      form === "call" && depth === 0 && rest.length === 1 && !isFound && makers.some((each) => this.isRecord(each));
    if (!isFound) for (const each of [key, ...this.ownersOf(target)]) this.holder(inVariable(each), given);
    handling.spills ||= handling.registries.length > known && mayBeShared(project, target.file, target.name);
    if (depth > 0) handling.receiver = outer;
  }

  /** Whether a class has no methods but those that we see. */
  private isRecord({ target, rest }: Resolution): boolean {
    if (target.kind === "external") return /^(types\.Simple|argparse\.)Namespace$/.test(target.name);
    if (target.kind !== "class" || rest.length > 0) return false;
    return classInfo(this.project, target.file, target.name).externals.every((name) => PASSIVE_BASE.test(name));
  }

  /**
   * What a method of one variable made may be a part of it.
   *
   *     commands = parser.add_subparsers()
   */
  private ownersOf({ file, name }: { file: string; name: string }, depth = 0): string[] {
    const madeBy = outlineOf(this.project, file).symbols.get(name)?.madeBy;
    if (madeBy === undefined || depth >= DEEPEST) return [];
    return resolveAliased(this.project, file, madeBy).flatMap(({ target, rest }) =>
      target.kind === "variable" && rest.length > 0
        ? [symbolKey(target.file, target.name), ...this.ownersOf(target, depth + 1)]
        : [],
    );
  }

  private method(
    owner: { file: string; name: string },
    name: string,
    form: Form,
    given: boolean,
    depth: number,
    isCall = false,
  ): boolean {
    const member = memberOf(classInfo(this.project, owner.file, owner.name), name);
    if (member?.kind !== "method") return false;
    if (depth === 0) this.handling.methods.push(symbolKey(member.file, member.symbol));
    this.function(member.file, member.symbol, isCall ? "call" : form, given, depth, owner);
    return true;
  }

  function(
    file: string,
    name: string,
    form: Form,
    given: boolean,
    depth: number,
    owner?: { file: string; name: string },
  ): void {
    const { project, handling } = this;
    const key = `${file}:${name} ${form} ${given}`;
    if (this.seen.has(key)) return;
    this.seen.add(key);
    if (depth > DEEPEST) {
      this.unknown(given, false);
      return;
    }
    const {
      writes = [],
      hands = [],
      invokes = 0,
      fills = 0,
      forwards,
      returns = [],
      optional,
      raises,
    } = effectsOf(project, file, name);
    const asFactory = (returns.includes("=") ? INNER_PARAMETER : 0) | (optional ? FIRST_PARAMETER : 0);
    const own = form === "call" ? ARGUMENTS : form === "factory" ? asFactory : FIRST_PARAMETER;
    const followed = given ? own | (forwards || (form === "call" && returns.includes("=")) ? INNER_PARAMETER : 0) : 0;
    handling.acts ||= raises === true || invokes !== 0;
    handling.invokes ||= (invokes & followed) !== 0;
    handling.fills ||= (fills & followed) !== 0;
    const self = owner ?? { file, name: parentOf(name) };
    // The decorator is what the factory returns: `return router.route(path, methods=["GET"])`.
    const made = form === "factory" && given ? returns.filter((callee) => callee !== "=") : [];
    for (const callee of made) this.callee(file, callee, "factory", true, depth + 1, self);
    if (form === "factory" && given && returns.length === 0) this.unknown(true, owner !== undefined);
    for (const [place, origins, byName] of writes) {
      // A decorator that marks its function writes to a parameter too.
      if (place === ELSEWHERE) {
        this.scatter(given);
        handling.spills ||= given && form === "call" && (depth === 0 || (origins & followed) !== 0);
        continue;
      }
      const registries = this.placesOf(file, place, byName, this.ownerOf(self, tailOf(name), place));
      const isPatch = registries.length === 0 && !place.startsWith("$");
      handling.patches ||= isPatch;
      handling.scatters ||= !(origins & followed) && !place.startsWith("$self") && !registries.some(tableAt);
      handling.spills ||= isPatch && (origins & followed) !== 0;
      for (const registry of registries) {
        if (origins & followed) handling.registries.push(registry);
        else handling.touches.push(registry);
      }
    }
    for (const [callee, origins] of hands) {
      const isGiven = (origins & followed) !== 0;
      if (isGiven || depth < 2) this.callee(file, callee, "call", isGiven, depth + 1, self);
      else handling.acts = true;
    }
  }

  /** Whose attribute `self.name` is, in a method of a class. */
  private ownerOf(self: { file: string; name: string }, method: string, place: Chain): Registry["owner"] {
    if (self.name === "" || !/^\$(self|self\.__class__|_)$/.test(receiverOf(place))) return undefined;
    const member = memberOf(classInfo(this.project, self.file, self.name), tailOf(place));
    if (member?.kind === "field" && !member.unsure) return "class";
    return method === "__init__" && receiverOf(place) === "$self" && member?.kind !== "method"
      ? "new object"
      : undefined;
  }

  /** The nodes whose readers see what is written to a place. */
  placesOf(file: string, place: Chain, byName: boolean, owner?: Registry["owner"]): Registry[] {
    const { receiver } = this.handling;
    if (place === "globals()") return [{ key: generatedKey(file) }];
    if (place === CLOSURE) return this.closure === undefined ? [] : [inVariable(this.closure)];
    if (place.startsWith("$")) {
      const attribute = receiverOf(place) === "" ? [] : [{ key: attributeKey(tailOf(place)), owner }];
      if (!place.startsWith("$self") || !receiver) return attribute;
      return [inVariable(receiver), ...(owner === "class" ? attribute : [])];
    }
    return resolveAliased(this.project, file, place).flatMap(({ target, rest }): Registry[] => {
      if (target.kind === "external" || target.kind === "module") return [];
      const key = symbolKey(target.file, target.name);
      if (target.kind === "variable")
        return [{ ...inVariable(key), byName: byName && rest.length === 0 }, ...this.ownersOf(target).map(inVariable)];
      if (rest.length === 0) return [{ key }];
      return [{ key: target.kind === "class" ? attributeKey(rest[0]!) : key, owner: "class" }];
    });
  }

  private scatter(given: boolean): void {
    this.handling.scatters ||= !(this.defines && given);
  }

  /** An object whose method we cannot read: it may keep what it is given. */
  private holder(registry: Registry, given: boolean): void {
    this.handling.acts = true;
    this.handling.publishes ||= given;
    if (given) this.handling.registries.push(registry);
  }

  private unknown(given: boolean, onSelf: boolean): void {
    const { handling } = this;
    handling.acts = true;
    if (onSelf && handling.receiver) this.holder(inVariable(handling.receiver), given);
    else if (given) {
      handling.invokes = true;
      handling.leaks ||= !onSelf;
    }
  }
}

/** What the callee that a chain names in a file does with what it is given. */
export const handlingOf = defineQuery(
  "python handling",
  (project, file: string, chain: Chain, form: Form): Handling => {
    const inquiry = new Inquiry(project, form !== "call");
    inquiry.callee(file, chain, form, true, 0);
    return inquiry.handling;
  },
);

/** What a method that runs as a class is defined, such as `__init_subclass__`, does with that class. */
export const handlingOfMethod = defineQuery("python hook handling", (project, file: string, name: string): Handling => {
  const inquiry = new Inquiry(project, true);
  inquiry.function(file, name, "call", true, 0);
  return inquiry.handling;
});

export function registriesAt(project: Project, file: string, place: Chain): Registry[] {
  return new Inquiry(project).placesOf(file, place, false);
}

/** Whether other code may hold the object that a place is in. */
export function isSharedPlace(project: Project, file: string, place: Chain): boolean {
  return resolveAliased(project, file, place).some(
    ({ target }) => target.kind === "variable" && mayBeShared(project, target.file, target.name),
  );
}
