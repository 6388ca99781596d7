import type { Node, VariableDeclaration } from "oxc-parser";
import { type Definition, EXPORTED, type Shape, SOME_MEMBER, STORING } from "../facts";
import { noteNavigation } from "./addresses";
import { appends, labelOf, readCall } from "./calls";
import { readDefinedClass } from "./classes";
import { exportedByAssignment, readCommonExport } from "./commonjs";
import { hasHooks, noteDefinedGetter } from "./conversions";
import { noteWrite, readExpression, unwrap } from "./expressions";
import { inFunction, readDefinedFunction } from "./functions";
import { declareAliases, moduleOf } from "./loads";
import { bare, type Callable, isCallable, keyOf, lastName, namesOf, splitChain, textOf } from "./nodes";
import { declarePattern } from "./patterns";
import type { Variable } from "./scopes";
import { readEnum, readNamespace, readStatement } from "./statements";
import { noteDefined } from "./stores";
import { isTypeOnly, qualifiedNames, readType } from "./types";
import type { Walker } from "./walker";

/** A statement of a module or of a group of tests, where declarations are symbols. Returns the names that it declares. */
export function readDefinition(walker: Walker, node: Node): string[] {
  if (node.type === "EmptyStatement") return [];
  if (isTypeOnly(node)) {
    readType(walker, node);
    return [];
  }
  switch (node.type) {
    case "VariableDeclaration":
      return readVariables(walker, node);
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return [defineValue(walker, node.id?.name ?? "default", node, node).name];
    case "TSEnumDeclaration": {
      const variable = walker.declare(node.id.name);
      const { symbol } = define(walker, variable, "object");
      variable.readableFrom ??= node.start;
      walker.inUnit("variable", symbol, node, () => readEnum(walker, node, "kept"));
      return [node.id.name];
    }
    case "TSModuleDeclaration": {
      const names = qualifiedNames(node.id);
      const { symbol } = define(walker, walker.declare(names[0]!), "other");
      walker.inUnit("variable", symbol, node, (draft) => {
        walker.token(names.join("."));
        readNamespace(walker, node, "kept");
        if (draft.runs) draft.escapes = true;
      });
      return [names[0]!];
    }
    case "ExpressionStatement":
      if (walker.scope !== walker.top || !readCommonExport(walker, node.expression)) {
        readLoadExpression(walker, node.expression, true);
      }
      return [];
    default:
      walker.inUnit("statement", "", node, (draft) => {
        if (node.type === "IfStatement" && !node.alternate && isMainCheck(node.test)) draft.main = true;
        walker.runs();
        readStatement(walker, node);
      });
      return [];
  }
}

/** Gives a variable a symbol. Names that are declared twice share one. */
function define(walker: Walker, variable: Variable, shape: Shape, symbol?: string): Definition {
  if (variable.definition) {
    if (variable.definition.shape !== "class") variable.definition.shape = shape === "class" ? shape : "other";
    variable.definition.keeps = undefined;
    return variable.definition;
  }
  const name = walker.prefix + variable.name;
  variable.definition = { name, symbol: symbol ?? name.replace(EXPORTED, ""), shape };
  walker.defined.push(variable);
  return variable.definition;
}

/** Defines a symbol whose value is a function, a class or any other expression. */
export function defineValue(walker: Walker, name: string, value: Node, span: Node, kind = ""): Variable {
  const inner = bare(value);
  const variable = walker.declare(name);
  const definition = define(walker, variable, shapeOf(inner));
  variable.source = { ...walker.scoped(value), keys: [] };
  if (inner.type === "FunctionDeclaration") definition.isHoisted = true;
  if (hasHooks(inner)) definition.hasHooks = true;
  const isClass = inner.type === "ClassDeclaration" || inner.type === "ClassExpression";
  if (isClass || kind !== "") variable.readableFrom ??= span.start;
  walker.inUnit(isClass ? "class" : isCallable(inner) ? "function" : "variable", definition.symbol, span, () => {
    walker.token(kind);
    if (span.type === "VariableDeclarator") readType(walker, span.id.typeAnnotation);
    unwrap(walker, value);
    if (isClass) readDefinedClass(walker, inner, variable, definition);
    else if (isCallable(inner))
      readDefinedFunction(walker, inner, definition.shape === "function" ? definition : undefined);
    else readExpression(walker, inner, "kept");
  });
  return variable;
}

function readVariables(walker: Walker, { kind, declarations }: VariableDeclaration): string[] {
  return declarations.flatMap((declarator) => {
    const { id, init } = declarator;
    const aliases = init && declareAliases(walker, id, init, kind);
    const declared = (variables: Variable[]): string[] => {
      if (init || kind !== "var") for (const variable of variables) variable.readableFrom ??= declarator.start;
      return variables.map(({ name }) => name);
    };
    if (aliases) return declared(aliases);
    if (id.type === "Identifier" && init) {
      return [defineValue(walker, id.name, exportedByAssignment(walker, id.name, init), declarator, kind).name];
    }
    let variables: Variable[] = [];
    walker.inUnit("variable", "", declarator, (draft) => {
      walker.token(kind);
      variables = declarePattern(walker, id, walker.scope, init);
      draft.name = walker.prefix + (variables[0]?.name ?? "{}");
      for (const variable of variables) define(walker, variable, "other", draft.name);
      if (init) readExpression(walker, init, "run");
    });
    return declared(variables);
  });
}

function shapeOf(node: Node): Shape {
  if (isCallable(node)) return "function";
  switch (node.type) {
    case "ClassDeclaration":
    case "ClassExpression":
      return "class";
    case "ArrayExpression":
      return "collection";
    case "ObjectExpression": {
      const isData = (property: Node): boolean =>
        property.type !== "Property" || (property.kind === "init" && keyOf(property.key, false) !== "__proto__");
      return node.properties.every(isData) ? "object" : "other";
    }
    case "NewExpression":
      return /^(Weak)?(Map|Set)$/.test(namesOf(node.callee)?.join(".") ?? "") ? "collection" : "result";
    case "CallExpression": {
      const [first] = node.arguments;
      const isEmpty = namesOf(node.callee)?.join(".") === "Object.create" && first?.type === "Literal";
      return isEmpty ? "object" : "result";
    }
    default:
      return "other";
  }
}

/**
 *     if (require.main === module) main();
 *     if (import.meta.main) main();
 */
function isMainCheck(node: Node): boolean {
  if (node.type === "BinaryExpression" && /^===?$/.test(node.operator)) {
    const sides = [node.left, node.right].map((side) => namesOf(side)?.join("."));
    return sides.includes("require.main") && sides.includes("module");
  }
  const { base, names } = splitChain(node);
  return base.type === "MetaProperty" && names.join() === "main";
}

/** The callback of `describe` and the like, which runs at once and holds definitions as a module does. */
export function readGroupBody(walker: Walker, node: Callable, label: string): void {
  const { prefix } = walker;
  const count = (walker.groups.get(prefix + label) ?? 0) + 1;
  walker.groups.set(prefix + label, count);
  walker.prefix = `${prefix}${label}${count > 1 ? count : ""}.`;
  inFunction(walker, node, () => {
    const { body } = node;
    if (body?.type === "BlockStatement") for (const statement of body.body) readDefinition(walker, statement);
    else if (body) readLoadExpression(walker, body, true, "run");
  });
  walker.prefix = prefix;
}

/** An expression statement that runs as the module loads. `always` says that no condition guards it. */
export function readLoadExpression(
  walker: Walker,
  node: Node,
  always = false,
  fate: "dropped" | "run" = "dropped",
): void {
  let inner = bare(node);
  const isModule = moduleOf(walker, inner) !== undefined;
  if (
    !isModule &&
    (inner.type === "AwaitExpression" || (inner.type === "UnaryExpression" && inner.operator === "void"))
  ) {
    inner = bare(inner.argument);
  }
  walker.inUnit("statement", inner.type === "CallExpression" ? labelOf(inner) : "", node, () => {
    walker.token(node.type);
    if (fate === "dropped" && readRegistration(walker, inner, always)) return;
    walker.runs();
    if (inner.type === "CallExpression" && moduleOf(walker, inner) === undefined) readCall(walker, inner, fate, true);
    else readExpression(walker, inner, fate);
  });
}

/**
 * A statement that puts something into a variable. Its values are read as if only kept, and linking decides whether the
 * variable is a registry.
 *
 *     writers.set("csv", writeCsv);
 *     Reply.prototype.send = function () {};
 */
function readRegistration(walker: Walker, node: Node, always: boolean): boolean {
  const found = registrationOf(node);
  const names = found && namesOf(found.target);
  if (!found || !names) return false;
  const { unit } = walker;
  unit.into = [names.at(-1) === "prototype" ? names.slice(0, -1) : names, walker.scope, found.byMethod];
  unit.name = found.label ?? unit.name;
  walker.touch(names[0]!, node.start);
  walker.token(`${names} ${found.label} ${unit.name}`);
  if (node.type === "AssignmentExpression") {
    noteWrite(walker, node.left, [node.right], always ? "replace" : "assign");
    noteNavigation(walker, node.left, node.right);
    walker.note(walker.members, lastName(node.left) ?? SOME_MEMBER, "kept", node.start);
  } else if (node.type === "CallExpression") {
    const name = lastName(node.callee)!;
    walker.note(walker.members, name, "kept", node.start);
    if (name === "defineProperty") noteDefined(walker, node.arguments);
    if (name === "assign") noteWrite(walker, found.target, found.values, "merge");
    else if (name.startsWith("define")) noteDefinedGetter(walker, names[0]!, found.values);
    else if (appends(walker, found.target, name)) noteWrite(walker, found.target, found.values, "append");
  }
  for (const value of found.values) readExpression(walker, value, "kept");
  return true;
}

function registrationOf(node: Node): { target: Node; values: Node[]; byMethod: boolean; label?: string } | undefined {
  if (node.type === "AssignmentExpression") {
    const left = bare(node.left);
    if (node.operator !== "=" || left.type !== "MemberExpression") return undefined;
    const key = keyOf(left.property, left.computed);
    const label = `${namesOf(left.object)?.join(".")}${key === undefined ? "[]" : `.${key}`}`;
    return {
      target: left.object,
      values: key === undefined ? [left.property, node.right] : [node.right],
      byMethod: false,
      label,
    };
  }
  const callee = node.type === "CallExpression" ? bare(node.callee) : undefined;
  if (node.type !== "CallExpression" || callee?.type !== "MemberExpression") return undefined;
  const [first, ...rest] = node.arguments;
  if (first && /^Object\.(assign|definePropert(y|ies))$/.test(namesOf(callee)?.join(".") ?? "")) {
    const label = `${lastName(callee)}(${namesOf(first)?.join(".")}${rest[0] && textOf(rest[0]) ? `.${textOf(rest[0])}` : ""})`;
    return { target: first, values: rest, byMethod: false, label };
  }
  return STORING.test(lastName(callee) ?? "")
    ? { target: callee.object, values: node.arguments, byMethod: true }
    : undefined;
}
