import type { Node } from "oxc-parser";
import type { Expr } from "../../../linking/expression";
import { IMPORT_META, MODULE, RESOLVE, SPREAD, WRITE } from "../facts";
import { moduleOf } from "./loads";
import { bare, type Callable, keyOf, namesOf, textOf } from "./nodes";
import type { Scope, Variable } from "./scopes";

/** How much of an expression is kept: its depth, and the longest function and literal, in characters. */
export interface Budget {
  depth: number;
  functions: number;
  literals: number;
}

/** Turns syntax into the expressions that the constant evaluator reads. */
export class Converter {
  /** The local variables that the expressions so far name. */
  readonly locals = new Set<Variable>();
  /** The scopes of the functions being converted. Their locals are written out, since they may depend on parameters. */
  private readonly open: { node: Callable; parameters: Set<string> }[] = [];
  private readonly inlining = new Set<Variable>();

  constructor(
    private readonly top: Scope,
    private readonly scopes: Map<Node, Scope>,
  ) {}

  /** The name under which facts hold a variable's value. */
  nameOf(variable: Variable): string {
    return (
      variable.definition?.name ?? (variable.scope === this.top ? variable.name : `${variable.name}#${variable.id}`)
    );
  }

  /** A variable's first value, and what is written to it later. */
  valueOf({ source, startsEmpty, writes, definition }: Variable, budget: Budget): Expr {
    let value: Expr = source && definition?.shape !== "class" ? this.convert(source.node, source.scope, budget) : null;
    for (const key of source?.keys ?? []) value = ["member", value, key];
    let isSet = source !== undefined || !startsEmpty;
    for (const { how, keys, values, scope } of writes ?? []) {
      const given = values.map((node) => this.convert(node, scope, deeper(budget)));
      if (!isSet && keys.length === 0 && how === "assign") value = given[0]!;
      else value = ["call", ["name", WRITE], [value, how, ["list", keys], ["list", given]]];
      isSet = true;
    }
    return (writes?.length ?? 0) > 40 ? null : value;
  }

  convert(outer: Node, scope: Scope, budget: Budget): Expr {
    const node = bare(outer);
    const text = textOf(node);
    if (text !== undefined) return text.length > budget.literals ? null : text;
    if (budget.depth <= 0) return null;
    const inner = deeper(budget);
    const convert = (child: Node | null): Expr => child && this.convert(child, scope, inner);
    const specifier = moduleOf({ mock: undefined }, node);
    if (specifier !== undefined) return ["name", MODULE + specifier];
    switch (node.type) {
      case "Literal":
        if ("regex" in node) return ["regex", node.regex.pattern, node.regex.flags];
        return typeof node.value === "boolean" || Number.isFinite(node.value) ? (node.value as boolean | number) : null;
      case "Identifier":
        return this.name(node.name, scope, inner);
      case "MetaProperty":
        return ["name", IMPORT_META];
      case "MemberExpression":
        return [
          "member",
          this.convert(node.object, scope, budget),
          keyOf(node.property, node.computed) ?? convert(node.property),
        ];
      case "CallExpression":
      case "NewExpression":
        if (isResolve(node.callee))
          return ["call", ["name", RESOLVE], [["name", "__filename"], convert(node.arguments[0] ?? null)]];
        return [
          "call",
          this.convert(node.callee, scope, isRouting(node.callee) ? budget : inner),
          node.arguments.map(convert),
        ];
      case "TaggedTemplateExpression":
        return ["call", convert(node.tag), [convert(node.quasi)]];
      case "ImportExpression":
        return textOf(node.source) === undefined ? null : ["name", MODULE + textOf(node.source)];
      case "AwaitExpression":
        return convert(node.argument);
      case "TemplateLiteral":
        if (node.end - node.start > budget.literals) return null;
        return [
          "concat",
          node.quasis.flatMap(({ value }, place) => [
            value.cooked,
            ...node.expressions.slice(place, place + 1).map(convert),
          ]),
        ];
      case "BinaryExpression":
        return node.operator === "+" ? ["binary", "+", convert(node.left), convert(node.right)] : null;
      case "LogicalExpression":
        return ["either", [node.operator === "&&" ? false : convert(node.left), convert(node.right)]];
      case "ConditionalExpression":
        return ["either", [convert(node.consequent), convert(node.alternate)]];
      case "AssignmentExpression":
        return node.operator === "=" ? convert(node.right) : null;
      case "SpreadElement":
        return ["spread", ["call", ["name", SPREAD], [convert(node.argument)]]];
      case "ArrayExpression":
        return node.end - node.start > budget.literals ? null : ["list", node.elements.map(convert)];
      case "ObjectExpression":
        if (node.end - node.start > budget.literals) return null;
        return [
          "object",
          node.properties.map((property): [Expr, Expr] =>
            property.type === "SpreadElement"
              ? [null, convert(property)]
              : [
                  keyOf(property.key, property.computed) ?? convert(property.key),
                  property.kind === "init" ? convert(property.value) : null,
                ],
          ),
        ];
      case "ClassDeclaration":
      case "ClassExpression":
        // A class that is no symbol is its base, or something that is not known.
        return node.superClass && ["either", [null, convert(node.superClass)]];
      case "ArrowFunctionExpression":
      case "FunctionExpression":
      case "FunctionDeclaration":
        return this.function(node, inner);
      default:
        return null;
    }
  }

  private name(name: string, scope: Scope, budget: Budget): Expr {
    const variable = scope.find(name);
    if (!variable) return name === "undefined" ? null : ["name", name];
    if (variable.definition || variable.scope === this.top) return ["name", this.nameOf(variable)];
    const owner = this.open.find(({ node }) => this.scopes.get(node) === variable.scope.hoisting);
    if (!owner) {
      this.locals.add(variable);
      return ["name", this.nameOf(variable)];
    }
    if (owner.parameters.has(name) && !variable.source && !variable.writes) return ["name", this.nameOf(variable)];
    if (this.inlining.has(variable) || this.inlining.size > 3 || owner.parameters.has(name)) return null;
    this.inlining.add(variable);
    const value = this.valueOf(variable, budget);
    this.inlining.delete(variable);
    return value;
  }

  private function(node: Callable, budget: Budget): Expr {
    const scope = this.scopes.get(node);
    // A library may be handed `() => new Storage()`.
    if (scope && budget.functions === 0 && node.body?.type === "NewExpression")
      return ["function", [], this.results(node.body, scope, budget)[0] ?? null];
    if (!scope || !node.body || node.generator || budget.functions === 0) return ["function", [], null];
    const names = node.params.map((parameter) => (parameter.type === "Identifier" ? parameter.name : ""));
    const parameters = names.map((name) => (scope.own(name) ? this.nameOf(scope.own(name)!) : ""));
    if (node.end - node.start > budget.functions) return ["function", parameters, null];
    this.open.push({ node, parameters: new Set(names) });
    const results = this.results(node.body, scope, budget);
    this.open.pop();
    return ["function", parameters, results.length > 1 ? ["either", results] : (results[0] ?? null)];
  }

  private results(node: Node, outer: Scope, budget: Budget): Expr[] {
    const scope = this.scopes.get(node) ?? outer;
    switch (node.type) {
      case "BlockStatement":
        return node.body.flatMap((statement) => this.results(statement, scope, budget));
      case "IfStatement":
        return [node.consequent, node.alternate].flatMap((branch) =>
          branch ? this.results(branch, scope, budget) : [],
        );
      case "ReturnStatement":
        return [node.argument && this.convert(node.argument, scope, budget)];
      default:
        if (/^(Expression|Throw|Empty)Statement$|Declaration$/.test(node.type)) return [];
        return [node.type.endsWith("Statement") ? null : this.convert(node, scope, budget)];
    }
  }
}

/** A router's calls are chained at any length, and the start of the chain says which router it is. */
function isRouting(callee: Node): boolean {
  const inner = bare(callee);
  return (
    inner.type === "MemberExpression" &&
    /^(get|post|put|patch|delete|all|use|route|register|openapi)$/.test(keyOf(inner.property, inner.computed) ?? "")
  );
}

function isResolve(callee: Node): boolean {
  const inner = bare(callee);
  if (inner.type !== "MemberExpression" || keyOf(inner.property, inner.computed) !== "resolve") return false;
  return inner.object.type === "MetaProperty" || namesOf(inner.object)?.join() === "require";
}

function deeper({ depth, functions, literals }: Budget): Budget {
  return { depth: depth - 1, functions, literals };
}
