import { EACH, type Expr, isTagged } from "./expression";
import { concatenate, either, entryOf, isKind, optionsOf, type Value } from "./value";

export type Keywords = [name: string, value: Value][];

/** What one language adds to the evaluator. A method returns `undefined` for "not mine", and the result is unknown. */
export interface Dialect {
  /** A name at the top level of a file: a constant's value, a symbol, or something external. */
  lookup(file: string, name: string): Value;
  member?(object: Value, key: string): Value | undefined;
  /** A call of something external or of a symbol: `os.path.join(a, b)`. */
  call?(callee: Value, args: Value[], keywords: Keywords): Value | undefined;
  /** A method call on any other value: `path.with_name("x")`. */
  method?(receiver: Value, name: string, args: Value[], keywords: Keywords): Value | undefined;
  binary?(operator: string, left: Value, right: Value): Value | undefined;
}

export interface Scope {
  file: string;
  /** A name that shadows those of the file: a local or a parameter. */
  local?(name: string): Value | undefined;
}

const DEEPEST_CALL = 8;

/** Works out constants without running anything. What it cannot read is unknown, and only what depends on that is too. */
export class Evaluator {
  private calls = 0;

  constructor(private readonly dialect: Dialect) {}

  evaluate(expr: Expr | undefined, scope: Scope): Value {
    if (!Array.isArray(expr)) return expr ?? null;
    switch (expr[0]) {
      case "name": {
        const local = scope.local?.(expr[1]);
        return local === undefined ? this.dialect.lookup(scope.file, expr[1]) : local;
      }
      case "member":
        return this.member(this.evaluate(expr[1], scope), this.evaluate(expr[2], scope));
      case "call":
        return this.call(expr[1], expr[2], expr[3] ?? [], scope);
      case "concat":
        return concatenate(expr[1].map((part) => this.evaluate(part, scope)));
      case "binary":
        return this.binary(expr[1], this.evaluate(expr[2], scope), this.evaluate(expr[3], scope));
      case "list":
        return this.list(expr[1], scope);
      case "object":
        return this.object(expr[1], scope);
      case "either":
        return either(expr[1].map((option) => this.evaluate(option, scope)));
      case "regex":
        return { kind: "regex", source: expr[1], flags: expr[2] };
      case "function":
        return { kind: "function", file: scope.file, parameters: expr[1], result: expr[2] };
      case "spread":
        return null;
    }
  }

  /** Calls a function value, or gives unknown. */
  apply(callee: Value, args: Value[], keywords: Keywords = []): Value {
    if (!isKind(callee, "function")) return this.dialect.call?.(callee, args, keywords) ?? null;
    if (this.calls >= DEEPEST_CALL) return null;
    const local = (name: string): Value | undefined => {
      const place = callee.parameters.indexOf(name);
      return place < 0 ? undefined : (args[place] ?? keywords.find(([keyword]) => keyword === name)?.[1] ?? null);
    };
    this.calls++;
    try {
      return this.evaluate(callee.result, { file: callee.file, local });
    } finally {
      this.calls--;
    }
  }

  member(object: Value, key: Value): Value {
    if (object === null) return null;
    if (isKind(object, "either")) return either(object.options.map((option) => this.member(option, key)));
    // Code elsewhere may have added keys.
    if (key === EACH && isKind(object, "object")) return either([...object.entries.map(([name]) => name), null]);
    if (typeof key !== "string" && typeof key !== "number") {
      if (isKind(object, "list") && !object.open) return either(object.items);
      return isKind(object, "object") && !object.open ? either(object.entries.map(([, value]) => value)) : null;
    }
    if (isKind(object, "list") && typeof key === "number") return object.open ? null : (object.items.at(key) ?? null);
    const own = entryOf(object, String(key)) ?? this.dialect.member?.(object, String(key));
    if (own !== undefined) return own;
    return isKind(object, "external") ? { kind: "external", name: `${object.name}.${key}` } : null;
  }

  private call(callee: Expr, argExprs: Expr[], keywordExprs: [string, Expr][], scope: Scope): Value {
    const args = this.list(argExprs, scope).items;
    const keywords = keywordExprs.map(([name, value]): Keywords[number] => [name, this.evaluate(value, scope)]);
    if (!isTagged(callee, "member") || typeof callee[2] !== "string") {
      return either(optionsOf(this.evaluate(callee, scope)).map((option) => this.apply(option, args, keywords)));
    }
    const name = callee[2];
    const results = optionsOf(this.evaluate(callee[1], scope)).map((receiver) => {
      const isNamespace = isKind(receiver, "external") || isKind(receiver, "symbol");
      const result = isNamespace ? undefined : this.dialect.method?.(receiver, name, args, keywords);
      return result === undefined ? this.apply(this.member(receiver, name), args, keywords) : result;
    });
    return either(results);
  }

  private binary(operator: string, left: Value, right: Value): Value {
    const special = this.dialect.binary?.(operator, left, right);
    if (special !== undefined) return special;
    if (operator !== "+") return null;
    const isText = (value: Value): boolean => optionsOf(value).some((option) => typeof option === "string");
    return isText(left) || isText(right) ? concatenate([left, right]) : null;
  }

  /** An unknown spread leaves one unknown item in its place. */
  private list(exprs: Expr[], scope: Scope): Extract<Value, { kind: "list" }> {
    const items: Value[] = [];
    let open = false;
    for (const expr of exprs) {
      const spread = isTagged(expr, "spread") ? this.evaluate(expr[1], scope) : undefined;
      if (isKind(spread, "list")) items.push(...spread.items);
      else items.push(spread === undefined ? this.evaluate(expr, scope) : null);
      open ||= spread !== undefined && (!isKind(spread, "list") || spread.open === true);
    }
    return open ? { kind: "list", items, open } : { kind: "list", items };
  }

  private object(exprs: [Expr, Expr][], scope: Scope): Value {
    const entries: [string, Value][] = [];
    let open = false;
    for (const [keyExpr, expr] of exprs) {
      if (isTagged(expr, "spread")) {
        const spread = this.evaluate(expr[1], scope);
        if (isKind(spread, "object")) entries.push(...spread.entries);
        open ||= !isKind(spread, "object") || spread.open === true;
        continue;
      }
      const key = this.evaluate(keyExpr, scope);
      if (typeof key === "string" || typeof key === "number") entries.push([String(key), this.evaluate(expr, scope)]);
      else open = true;
    }
    return open ? { kind: "object", entries, open } : { kind: "object", entries };
  }
}
