/** Follows a value back through variables, containers and small functions to the classes that it may be of. */
import { derived } from "../../../base/collections";
import { symbolKey } from "../../../graph/keys";
import { type Expr, isTagged } from "../../../linking/expression";
import { SPREAD, WRITE } from "../facts";
import { expressionOf, valuesIn } from "../outline";
import { chainOf } from "./externals";
import type { JavaScriptFile } from "./file";
import { asValues, resolveChain, type Target } from "./targets";

/** What is done with a value before it is handed on: a key is taken (`null` for any), or it is called. */
type Step = string | null | typeof CALL;
const CALL = 0;

const MOST_STEPS = 4;
const PASSES_ON = /^Object\.(assign|freeze|seal)$/;
const SOLE_INSTANCE = /instance|singleton|^(default|shared)$/i;

/** The classes that the expressions are, make, hold or get from a function. */
export function classesIn(file: JavaScriptFile, exprs: Expr[]): string[] {
  const known = tracedIn(file);
  return exprs.filter(Array.isArray).flatMap((expr) => {
    const id = JSON.stringify(expr);
    if (!known.has(id)) {
      const tracer = new Tracer(file);
      tracer.follow(file.path, expr as Expr, []);
      known.set(id, [...tracer.classes]);
    }
    return known.get(id)!;
  });
}

/** A file may hand the same large table to many calls. */
const tracedIn = derived((_: JavaScriptFile) => new Map<string, string[]>());

class Tracer {
  readonly classes = new Set<string>();
  private readonly seen = new Set<string>();

  constructor(private readonly file: JavaScriptFile) {}

  follow(path: string, expr: Expr, steps: Step[]): void {
    if (!Array.isArray(expr) || steps.length > MOST_STEPS) return;
    const [first, ...later] = steps;
    const chain = chainOf(expr);
    const { project } = this.file;
    if (chain)
      for (const target of asValues(project, resolveChain(project, path, chain))) this.enter(path, target, steps);
    else if (expr[0] === "either") for (const each of expr[1]) this.follow(path, each, steps);
    else if (expr[0] === "spread") this.follow(path, expr[1], steps);
    else if (expr[0] === "member") this.follow(path, expr[1], [typeof expr[2] === "string" ? expr[2] : null, ...steps]);
    else if (expr[0] === "call") this.followCall(path, expr[1], expr[2], steps);
    else if (first === undefined && isTagged(expr, "function")) this.follow(path, expr[2], []);
    else if (first === CALL) this.follow(path, isTagged(expr, "function") ? expr[2] : null, later);
    else if (expr[0] === "list") for (const each of expr[1]) this.follow(path, each, later);
    else if (expr[0] === "object") {
      for (const [key, value] of expr[1]) {
        if (isTagged(value, "spread")) this.follow(path, value, steps);
        else if (first === undefined && /factory$/i.test(String(key))) this.follow(path, value, [CALL]);
        else if (typeof key !== "string" || typeof first !== "string" || key === first) this.follow(path, value, later);
      }
    }
  }

  private followCall(path: string, callee: Expr, args: Expr[], steps: Step[]): void {
    const name = chainOf(callee)?.slice(1).join(".") ?? "";
    if (name === WRITE) {
      const [value = null, , keys, given = null] = args;
      const isWhole = isTagged(keys, "list") && keys[1].length === 0 && args[1] === "assign";
      this.follow(path, value, steps);
      this.follow(path, given, isWhole ? [null, ...steps] : []);
    } else if (name === SPREAD || PASSES_ON.test(name)) for (const each of args) this.follow(path, each, steps);
    else this.follow(path, callee, [CALL, ...steps]);
  }

  private enter(path: string, target: Target, outer: Step[]): void {
    if (target.kind !== "global" && target.kind !== "symbol") return;
    const steps = [...target.rest, ...outer];
    const [home, name] = target.kind === "symbol" ? [target.file, target.definition.symbol] : [path, target.name];
    const id = JSON.stringify([home, name, steps]);
    if (this.seen.has(id)) return;
    this.seen.add(id);
    if (target.kind !== "symbol") {
      if (path === this.file.path) this.follow(path, valuesIn(this.file.facts).get(name) ?? null, steps);
    } else if (target.definition.shape === "class") {
      if (mayGiveItself(steps)) this.classes.add(symbolKey(home, name));
    } else if (target.definition.shape !== "function" || steps[0] === CALL)
      this.follow(home, expressionOf(this.file.project, home, name), steps);
  }
}

/** `Log`, `new Log()`, `Log.create()`, `Log.instance` and `new Log().named("a")`, but not `new Log().size`. */
function mayGiveItself(steps: Step[]): boolean {
  const last = steps.at(-1);
  return last === undefined || last === CALL || (steps.length === 1 && SOLE_INSTANCE.test(last ?? ""));
}
