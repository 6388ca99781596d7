import { ROOT } from "../../../graph/keys";
import { EACH, type Expr } from "../../../linking/expression";
import { appendTo, type Call, type Chain } from "../facts";
import type { Call as CallNode, Expression, Field } from "../syntax/tree";
import type { Local, Scope } from "./scope";
import { lastName } from "./shapes";

/** Beyond these, an expression is data rather than configuration. */
const DEEPEST = 12;
const MOST_ITEMS = 400;
const LONGEST_TEXT = 20_000;
const KEPT_OPERATORS = new Set(["+", "/", "%", "|"]);

/** The chain that an expression is, if it is one. */
export function chainIn(node: Expression, scope: Scope): Chain | undefined {
  if (node.kind === "name") return scope.find(node.id)?.chains[0] ?? node.id;
  if (node.kind !== "attribute") return undefined;
  const object = chainIn(node.object, scope);
  return object === undefined ? undefined : appendTo(object, node.name);
}

export function toCall(node: CallNode, scope: Scope): Call {
  const { 1: callee, 2: args, 3: keywords } = callExpr(node, scope, 0);
  return keywords ? { callee, args, keywords, line: node.line } : { callee, args, line: node.line };
}

/** Reduces an expression to what the constant evaluator can use, and notes the locals that it needs. */
export function toExpr(node: Expression | null, scope: Scope, depth = 0): Expr {
  if (!node || depth > DEEPEST) return null;
  switch (node.kind) {
    case "text":
      return node.value.length > LONGEST_TEXT ? null : node.value;
    case "constant":
      if (node.value === "True" || node.value === "False") return node.value === "True";
      return /^\d{1,9}$/.test(node.value) ? Number(node.value) : null;
    case "name": {
      const local = scope.find(node.id);
      if (local?.chains[0]?.startsWith("$")) noteLocal(node.id, local);
      return ["name", local?.chains[0] ?? node.id];
    }
    case "attribute":
      return ["member", toExpr(node.object, scope, depth + 1), node.name];
    case "call":
      return callExpr(node, scope, depth);
    default:
      return compoundExpr(node, (child) => toExpr(child, scope, depth + 1));
  }
}

function compoundExpr(node: Expression, inner: (child: Expression) => Expr): Expr {
  switch (node.kind) {
    case "subscript":
      return ["member", inner(node.object), inner(node.index)];
    case "template":
      return [
        "concat",
        node.parts.map((part: string | Field) => (typeof part === "string" ? part : inner(part.value))),
      ];
    case "list":
    case "tuple":
    case "set":
      return node.items.length > MOST_ITEMS || isNumeric(node.items) ? null : ["list", node.items.map(inner)];
    case "dictionary":
      if (node.entries.length > MOST_ITEMS || isNumeric(node.entries.map(({ key, value }) => key ?? value)))
        return null;
      return [
        "object",
        node.entries.map(({ key, value }): [Expr, Expr] =>
          key ? [inner(key), inner(value)] : [null, ["spread", inner(value)]],
        ),
      ];
    case "walrus":
      return inner(node.value);
    case "operation": {
      const { operator, operands } = node;
      if (operator === "star") return ["spread", inner(operands[0]!)];
      if (operator === "await") return inner(operands[0]!);
      if (operator === "if") return ["either", [inner(operands[0]!), inner(operands[2]!)]];
      if (operator === "or") return ["either", operands.map(inner)];
      if (!KEPT_OPERATORS.has(operator) || operands.length < 2 || operands.length > 50) return null;
      return operands.map(inner).reduce((left, right) => ["binary", operator, left, right]);
    }
    default:
      return null;
  }
}

function callExpr(node: CallNode, scope: Scope, depth: number): Extract<Expr, { 0: "call" }> {
  const callee: Expr = isGlobOfStart(node) ? ["member", ROOT, "rglob"] : toExpr(node.callee, scope, depth + 1);
  const args = node.args.map((arg) => toExpr(arg, scope, depth + 1));
  if (node.keywords.length === 0) return ["call", callee, args];
  return [
    "call",
    callee,
    args,
    node.keywords.map(({ name, value }) => [name ?? "**", toExpr(value, scope, depth + 1)]),
  ];
}

/**
 * A search from the folder that the tests start in, which may be any.
 *
 *     Path(".").rglob("*.md")
 *     config.rootpath.glob("*.md")
 *     glob.glob("*.md")
 */
function isGlobOfStart({ callee, args: [pattern] }: CallNode): boolean {
  if (!/^[ir]?glob$/.test(lastName(callee)) || pattern?.kind !== "text" || !pattern.value.startsWith("*")) return false;
  if (lastName(callee) !== "rglob" && /^\*[^*]*\.py$/.test(pattern.value)) return false;
  if (callee.kind !== "attribute" || /^(glob|root(path|dir))$/.test(lastName(callee.object))) return true;
  const { object } = callee;
  const isHere = object.kind === "call" && object.args.every((arg) => arg.kind === "text" && arg.value === ".");
  return isHere && /^(Path|cwd)$/.test(lastName(object.callee));
}

/** Rows of numbers, the bulk of many test files. */
function isNumeric(items: Expression[]): boolean {
  return (
    items.length > 0 &&
    items.every((item) => item.kind === "constant" || (item.kind === "tuple" && isNumeric(item.items)))
  );
}

function noteLocal(name: string, local: Local): void {
  if (local.noted) return;
  local.noted = true;
  const options = local.values.map(({ value, element }): Expr => {
    const expr = toExpr(value, local.scope, 2);
    return element && expr !== null ? ["member", expr, EACH] : expr;
  });
  // A lambda's or comprehension's name shares its symbol with the function around it, so an unknown one is noted too.
  if (options.every((option) => option === null) && local.scope.kind !== "inline" && !local.scope.symbol.local) return;
  local.scope.symbol.locals ??= [];
  local.scope.symbol.locals.push([`$${name}`, options.length === 1 ? options[0]! : ["either", options]]);
}

/**
 * Once a function is read, gives each list that it adds to one more item, which is not known.
 *
 *     command = [sys.executable]
 *     command.extend(["-m", "tool"])
 */
export function extendFilledLocals(scope: Scope): void {
  const extended = (expr: Expr): Expr => {
    if (!Array.isArray(expr)) return expr;
    if (expr[0] === "either") return ["either", expr[1].map(extended)];
    const isList = expr[0] === "list" || (expr[0] === "binary" && expr[1] === "+");
    return isList ? ["binary", "+", expr, ["list", [null]]] : expr;
  };
  for (const row of scope.symbol.locals ?? []) if (scope.locals.get(row[0].slice(1))?.filled) row[1] = extended(row[1]);
}
