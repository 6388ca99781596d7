import type { Node } from "oxc-parser";
import { STORE } from "../facts";
import { isGlobalObject } from "../globals";
import { isRequire } from "./loads";
import { mayHoldObject, memberNode, splitChain, textOf } from "./nodes";
import type { Write } from "./scopes";
import type { Walker } from "./walker";

/**
 * A library calls the methods of what is put into its objects.
 *
 *     const source = new DataSource(options);
 *     source.logger = new QueryLog();
 */
export function noteStore(walker: Walker, target: Node, { name, keys, values, how }: Write): void {
  const isFilling = keys.length > 0 || how === "merge" || how === "append";
  if (!isFilling || !values.some(mayHoldObject) || !mayBeImported(walker, name)) return;
  walker.noteCall(STORE, [target, ...values], target.start);
}

/** `Object.defineProperty(window, "localStorage", { value: new FakeStorage() })` */
export function noteDefined(walker: Walker, [object, key, descriptor]: Node[]): void {
  const name = textOf(key);
  if (object?.type !== "Identifier" || name === undefined || !descriptor || !mayBeImported(walker, object.name)) return;
  const span = { start: object.start, end: object.end };
  walker.noteCall(
    STORE,
    [memberNode({ type: "Identifier", name: object.name, ...span }, name), descriptor],
    span.start,
  );
}

/** Whether a variable is shared with libraries: it holds an import, what one has made, or the globals. */
function mayBeImported({ scope }: Walker, name: string): boolean {
  const variable = scope.find(name);
  if (!variable) return isGlobalObject(name);
  if (!variable.source || variable.alias) return variable.alias !== undefined || variable.startsEmpty === true;
  const root = rootOf(variable.source.node);
  if (root.type !== "Identifier") return root.type === "CallExpression";
  const maker = scope.find(root.name);
  return maker?.alias !== undefined || maker?.definition?.shape === "result";
}

/** `a` in `await new a.B().c()`, and `require("a")` in `require("a")()`. */
function rootOf(outer: Node): Node {
  const { base } = splitChain(outer);
  if (base.type === "AwaitExpression") return rootOf(base.argument);
  if (base.type !== "CallExpression" && base.type !== "NewExpression") return base;
  return isRequire(base.callee) ? base : rootOf(base.callee);
}
