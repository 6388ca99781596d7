import {
  type Chain,
  CLOSURE,
  type Effects,
  ELSEWHERE,
  FIRST_PARAMETER,
  INNER_PARAMETER,
  OTHER_PARAMETER,
} from "../facts";
import type { Call, Expression, Subscript } from "../syntax/tree";
import { chainIn } from "./expr";
import type { Local, Scope } from "./scope";
import { calledName, FILLERS } from "./shapes";

/** Notes what a function does with its parameters, as its code is read. Nested functions add to the outermost one's. */
export class EffectNotes {
  /** The module's names that attributes have been set to: `self.known = TABLE`. */
  private aliases: Map<Chain, Chain> | undefined;

  constructor(
    private readonly effects: Effects,
    /** The origins that count here: code in a wrapper runs later, not when the decorator is applied. */
    private readonly live: number,
    /** The name of the method's first parameter. */
    private readonly self: string | undefined,
  ) {}

  /** The notes for a function nested in this one. */
  nested(depth: number): EffectNotes {
    return new EffectNotes(this.effects, depth === 1 ? INNER_PARAMETER : 0, this.self);
  }

  returned(value: Expression, scope: Scope): void {
    if (!(this.live & FIRST_PARAMETER)) return;
    const options = value.kind === "operation" && value.operator === "if" ? value.operands : [value];
    for (const option of options) {
      const chain = this.named(option.kind === "call" ? option.callee : option, scope);
      const isNested =
        chain?.startsWith("=") || (option.kind === "call" && option.args.some((arg) => isWrapping(option, arg, scope)));
      const result = isNested ? "=" : option.kind === "call" ? chain : undefined;
      if (result !== undefined && !this.effects.returns?.includes(result))
        this.effects.returns = [...(this.effects.returns ?? []), result];
    }
  }

  raise(): void {
    if (this.live !== 0) this.effects.raises = true;
  }

  /** What a function is given may lack the item: `options["host"]`. */
  lookUp({ object, index }: Subscript, scope: Scope): void {
    if (index.kind === "text" && object.kind === "name" && scope.find(object.id)?.parameter) this.raise();
  }

  assign(target: Expression, value: Expression, scope: Scope): void {
    const origins = originsOf(value, scope);
    if (target.kind === "name") {
      const local = scope.find(target.id);
      if (local) local.origins |= origins;
      else this.write(target.id, origins, false);
    } else if (target.kind === "subscript")
      this.store(target.object, origins | originsOfName(target.index, scope), isOwnName(target.index, scope), scope);
    else if (target.kind === "attribute") {
      const root = target.object.kind === "name" ? scope.find(target.object.id) : undefined;
      // An object that holds the function stands for it: `self.func = func`, then `REGISTRY[name] = self`.
      if (this.extendsArgument(root, origins)) this.hand("", INNER_PARAMETER);
      if (root && this.isForeign(root, scope)) this.write(ELSEWHERE, origins, false);
      if (root && /^[$=]/.test(root.chains[0]!)) this.fill(root, origins);
      else this.store(target, origins, false, scope);
      if (value.kind === "name" && !scope.find(value.id)) {
        this.aliases ??= new Map();
        this.aliases.set(this.named(target, scope) ?? "", value.id);
      }
    }
  }

  call(node: Call, scope: Scope): void {
    if (this.live === 0) return;
    const origins = originsOf(node, scope);
    const { callee } = node;
    if (callee.kind === "attribute" && FILLERS.has(callee.name)) {
      const named = originsOfName(node.args[0], scope);
      this.store(callee.object, origins | named, callee.name === "setdefault" && isOwnName(node.args[0], scope), scope);
      return;
    }
    if (callee.kind === "name" && callee.id === "setattr" && node.args.length === 3)
      this.setAttribute(node.args[0]!, originsOf(node.args[2]!, scope) & this.live, scope);
    const local = callee.kind === "name" ? scope.find(callee.id) : undefined;
    if (local?.parameter && local.origins & this.live)
      this.effects.invokes = (this.effects.invokes ?? 0) | local.origins;
    else if (local?.chains[0]?.startsWith("=")) this.effects.forwards ||= origins !== 0;
    else {
      // `app.route(path)(function)` hands the function to `app.route`.
      const chain = this.named(callee.kind === "call" ? callee.callee : callee, scope);
      // `self.register()` may enter the object in a table, with the parameters that it has kept.
      const isOnHolder =
        callee.kind === "attribute" && chain === `$self.${callee.name}` && originsOf(callee.object, scope) !== 0;
      if (origins & this.live || isOnHolder || (chain && !chain.startsWith("$")))
        this.hand(chain ?? "", origins & this.live);
    }
  }

  /** What is set on a class or module under a name of its own may be called by anyone. */
  private setAttribute(object: Expression, origins: number, scope: Scope): void {
    const chain = origins === 0 ? undefined : this.named(object, scope);
    if (chain === undefined) return;
    const root = object.kind === "name" ? scope.find(object.id) : undefined;
    if (chain.startsWith("$self")) this.write(chain, origins, false);
    else if (!/^[$=]/.test(chain) || this.extendsArgument(root, origins)) this.hand("", origins);
    else if (root && this.isForeign(root, scope)) this.write(ELSEWHERE, origins, false);
  }

  /** Whether a local may be an object from outside: a parameter, the variable of a loop, or one that is set again. */
  private isForeign({ parameter, chains, values, scope: home }: Local, scope: Scope): boolean {
    if (chains[0] === `$${this.self}` || home !== scope) return false;
    const isMade = ({ value, element }: Local["values"][0]): boolean =>
      !element && value !== null && /^(list|dictionary|set|comprehension|constant)$/.test(value.kind);
    return parameter || ((values.length > 1 || values[0]?.element === true) && !values.every(isMade));
  }

  /**
   * Whether a decorator puts its function on the object that its factory was given.
   *
   *     def method_of(cls):
   *         def add(function):
   *             setattr(cls, function.__name__, function)
   */
  private extendsArgument(object: Local | undefined, origins: number): boolean {
    if (!object?.parameter || !(origins & this.live & INNER_PARAMETER)) return false;
    return (object.origins & (FIRST_PARAMETER | OTHER_PARAMETER)) !== 0 && object.chains[0] !== `$${this.self}`;
  }

  private store(container: Expression, origins: number, byName: boolean, scope: Scope): void {
    let root = container;
    // `TABLE[kind].append(f)` and `TABLE.setdefault(kind, []).append(f)` store into TABLE.
    while (root.kind === "subscript" || (root.kind === "call" && root.callee.kind === "attribute")) {
      root =
        root.kind === "subscript" ? root.object : (root.callee as Extract<Expression, { kind: "attribute" }>).object;
    }
    const chain = root.kind === "call" ? this.named(root.callee, scope) : this.named(root, scope);
    const local = root.kind === "name" ? scope.find(root.id) : undefined;
    if (local && chain?.startsWith("$") && root.kind === "name" && root.id !== this.self) {
      if (this.isForeign(local, scope)) this.write(ELSEWHERE, origins, false);
      this.fill(local, origins);
      if (local.scope !== scope && origins & this.live & INNER_PARAMETER) {
        // `@register(HANDLERS, "paid")` fills a table that only the caller knows.
        if (local.parameter) this.hand("", INNER_PARAMETER);
        else this.write(CLOSURE, origins, false);
      }
      const alias = local.values.length === 1 ? local.values[0]!.value : null;
      if (alias && alias.kind !== "name" && alias.kind !== "list" && alias.kind !== "dictionary")
        this.store(alias, origins, false, this.isOwnPart(alias, local) ? local.scope : (local.scope.parent ?? scope));
      else if (alias?.kind === "name" && !scope.find(alias.id)) this.write(alias.id, origins, false);
    } else if (chain) {
      this.write(chain, origins, byName && root === container);
      const alias = this.aliases?.get(chain);
      if (alias !== undefined) this.write(alias, origins, false);
    } else if (root.kind === "attribute") {
      // `STACK[-1].tasks` may be the `tasks` of any object, and is a part of `STACK`.
      this.write(`$_.${root.name}`, origins, false);
      if (origins !== 0 && root.name !== "__all__") this.store(root.object, origins, false, scope);
    }
  }

  /** The object may have been put somewhere already. */
  private fill(object: Local, origins: number): void {
    if (origins & this.live & ~object.origins) this.effects.fills = (this.effects.fills ?? 0) | (origins & this.live);
    object.origins |= origins;
  }

  /** `bucket = self.handlers[kind]` */
  private isOwnPart(value: Expression, { scope }: Local): boolean {
    let root = value;
    while ("object" in root || root.kind === "call") root = root.kind === "call" ? root.callee : root.object;
    return root.kind === "name" && root.id === this.self && scope.find(root.id)?.parameter === true;
  }

  /** Inside a method, `self` and `cls` are written `$self`, whatever they are called. */
  private named(node: Expression, scope: Scope): Chain | undefined {
    const chain = chainIn(node, scope);
    if (chain === undefined || this.self === undefined) return chain;
    return chain[0] === "$" && `${chain}.`.startsWith(`$${this.self}.`)
      ? `$self${chain.slice(this.self.length + 1)}`
      : chain;
  }

  private write(place: Chain, origins: number, byName: boolean): void {
    if (this.live === 0 || place.startsWith("=")) return;
    this.effects.writes ??= [];
    const known = this.effects.writes.find((write) => write[0] === place && write[2] === byName);
    if (known) known[1] |= origins & this.live;
    else this.effects.writes.push([place, origins & this.live, byName]);
  }

  private hand(callee: Chain, origins: number): void {
    this.effects.hands ??= [];
    const known = this.effects.hands.find((hand) => hand[0] === callee);
    if (known) known[1] |= origins;
    else this.effects.hands.push([callee, origins]);
  }
}

/** `cast(Decorator, inner)` and `partial(inner, size=3)` still stand for the nested function. */
function isWrapping(call: Call, arg: Expression, scope: Scope): boolean {
  return /^(cast|partial|update_wrapper)$/.test(calledName(call)) && chainIn(arg, scope)?.startsWith("=") === true;
}

/** A value holds a parameter if it is one, contains one, or is made from one. An attribute of one does not. */
function originsOf(node: Expression, scope: Scope): number {
  switch (node.kind) {
    case "name":
      return scope.find(node.id)?.origins ?? 0;
    case "call":
      return originsOfAll(node.args, scope) | originsOfValues(node.keywords, scope);
    case "list":
    case "tuple":
    case "set":
      return originsOfAll(node.items, scope);
    case "dictionary":
      return originsOfValues(node.entries, scope);
    case "operation":
      // `CHECKS = CHECKS + [check]`.
      if (node.operator === "+" || node.operator === "|")
        return originsOfAll(
          node.operands.filter((operand) => "items" in operand || "entries" in operand),
          scope,
        );
      return ["if", "or", "star"].includes(node.operator) ? originsOfAll(node.operands, scope) : 0;
    case "lambda":
      return node.body.kind === "call" ? originsOf(node.body.callee, scope) : 0;
    default:
      return 0;
  }
}

/** Listing a function by its name alone registers it too: `COMMANDS.append(function.__name__)`. */
function originsOfName(node: Expression | undefined, scope: Scope): number {
  return node?.kind === "attribute" && node.name === "__name__" ? originsOf(node.object, scope) : 0;
}

function originsOfAll(nodes: Expression[], scope: Scope): number {
  let origins = 0;
  for (let index = 0; index < nodes.length; index++) origins |= originsOf(nodes[index]!, scope);
  return origins;
}

function originsOfValues(entries: { value: Expression }[], scope: Scope): number {
  let origins = 0;
  for (let index = 0; index < entries.length; index++) origins |= originsOf(entries[index]!.value, scope);
  return origins;
}

/**
 * Whether a key is the stored function's own name.
 *
 *     name = name or function.__name__
 *     REGISTRY[name] = function
 */
function isOwnName(key: Expression | null | undefined, scope: Scope, followLocal = true): boolean {
  if (key?.kind === "attribute") return key.name === "__name__";
  if (key?.kind === "operation")
    return ["or", "if"].includes(key.operator) && key.operands.some((each) => isOwnName(each, scope, false));
  if (key?.kind !== "name" || !followLocal) return false;
  const values =
    scope
      .find(key.id)
      ?.values.flatMap(({ value }) => value ?? [])
      .filter((value) => value.kind !== "constant") ?? [];
  return values.length > 0 && values.every((value) => isOwnName(value, scope, false));
}
