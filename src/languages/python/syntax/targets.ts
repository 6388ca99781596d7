/** Targets are parsed as expressions and checked afterwards. */
import { current, fail } from "./cursor";
import { Precedence, parseOperation, parseStar, parseTupleOf } from "./expressions";
import { isStar } from "./nodes";
import { Token } from "./tokens";
import type { Expression } from "./tree";

/** The target of a `for`, which stops short of its `in`. */
export function parseLoopTarget(): Expression {
  return checkTarget(parseTupleOf(parseTargetItem));
}

export function parseTargetItem(): Expression {
  return current() === Token.Star ? parseStar(Precedence.BitOr) : parseOperation(Precedence.BitOr);
}

/** What `=`, `for` and `as` can bind: `a`, `a.b`, `a[0]`, or `a, [b, *c]`. */
export function checkTarget(target: Expression): Expression {
  if (target.kind !== "tuple" && target.kind !== "list") return checkSingleTarget(target);
  let stars = 0;
  for (const item of target.items) {
    if (isStar(item) && ++stars > 1) fail("only one target may be starred", item.line);
    checkTarget(isStar(item) ? item.operands[0]! : item);
  }
  return target;
}

/** What `+=` and an annotation can bind: `a`, `a.b` or `a[0]`. */
export function checkSingleTarget(target: Expression): Expression {
  if (target.kind === "name") checkBindable(target.id, target.line);
  else if (target.kind !== "attribute" && target.kind !== "subscript") {
    fail("cannot assign to this expression", target.line);
  }
  return target;
}

export function checkBindable(name: string, line: number): void {
  if (name === "__debug__") fail("cannot assign to __debug__", line);
}

export function checkDeletable(target: Expression): void {
  if (target.kind === "tuple" || target.kind === "list") target.items.forEach(checkDeletable);
  else if (target.kind !== "name" && target.kind !== "attribute" && target.kind !== "subscript") {
    fail("cannot delete this expression", target.line);
  }
}
