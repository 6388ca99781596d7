import type { Node } from "oxc-parser";
import { STORE } from "../facts";
import { isRequire } from "./loads";
import { mayHoldObject, splitChain } from "./nodes";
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

/** Whether a variable may hold an import, or what one has made. Linking knows if that is a library. */
function mayBeImported({ scope }: Walker, name: string): boolean {
  const variable = scope.find(name);
  if (!variable?.source || variable.alias) return variable?.alias !== undefined || variable?.startsEmpty === true;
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
