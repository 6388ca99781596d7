import type { Code } from "../code";
import type { Names } from "./names";
import { endLineOf, identifier, lineOf, type Syntax } from "./parse";

export interface Conversion {
  names: Names;
  /** Gets each named class, function and constant, wherever it stands. Without it, they stay in the code. */
  declare?: ((node: Syntax, isGuarded?: boolean) => void) | undefined;
  /** Gets the parent of each anonymous class. */
  extended?: string[] | undefined;
}

/** Fields that hold layout, comments or spelling. */
const NOT_CODE = new Set([
  "kind",
  "loc",
  "leadingComments",
  "trailingComments",
  "raw",
  "shortForm",
  "parenthesizedExpression",
]);
const DECLARATIONS = new Set(["class", "interface", "trait", "enum", "function", "constantstatement"]);
const SCALAR_TYPES = /^(mixed|void|never|null|false|true|iterable|object|callable|array|bool|int|float|string)$/i;

export function convertStatements(nodes: Syntax[], conversion: Conversion): Code[] {
  return nodes.flatMap((node): Code[] => {
    if (!node || node.kind === "noop") return [];
    if (node.kind === "namespace") {
      conversion.names.enter([node.name].flat().join("\\"));
      return convertStatements(node.children, conversion);
    }
    if (node.kind === "usegroup") conversion.names.addGroup(node);
    else if (conversion.declare && DECLARATIONS.has(node.kind)) conversion.declare(node);
    else if (conversion.declare && isGuardedFunction(node)) conversion.declare(node.body.children[0], true);
    else return [convert(node, conversion)];
    return [];
  });
}

/** `if (! function_exists('money')) { function money() {} }` declares a function and nothing more. */
function isGuardedFunction({ kind, test, body, alternate }: Syntax): boolean {
  if (kind !== "if" || alternate || test.type !== "!" || !/^\\?function_exists$/.test(test.what.what?.name))
    return false;
  const [only, ...rest] = body?.children?.filter((child: Syntax) => child.kind !== "noop") ?? [];
  if (only?.kind !== "function" || rest.length > 0 || only !== body.children[0]) return false;
  return test.what.arguments[0]?.value?.split?.("\\").at(-1) === identifier(only.name);
}

function convert(node: Syntax, conversion: Conversion): Code {
  const line = lineOf(node);
  const { names } = conversion;
  const sub = (child: Syntax): Code => convert(child, conversion);
  const maybe = (child: Syntax | null | undefined): Code | undefined => (child ? sub(child) : undefined);
  switch (node.kind) {
    case "expressionstatement":
      return { ...sub(node.expression), endLine: endLineOf(node) };
    case "encapsedpart":
      return sub(node.expression);
    case "block":
      return { kind: "block", line, parts: convertStatements(node.children, conversion) };
    case "string":
    case "nowdoc":
      return { kind: "string", line, name: node.value };
    case "inline":
      return { kind: "other", line, name: `inline ${node.value}` };
    case "number":
      return { kind: "number", line, name: node.value };
    case "boolean":
    case "nullkeyword":
      return { kind: "keyword", line, name: String(node.value ?? null) };
    case "encapsed": {
      const template = concatenation(line, node.value.map(sub));
      return node.type === "shell" ? { kind: "call", line, name: "shell_exec", parts: [template] } : template;
    }
    case "magic":
      if (/^__NAMESPACE__$/i.test(node.value))
        return { kind: "constant", line, name: "__NAMESPACE__", space: names.space };
      return { kind: "constant", line, name: node.value.toUpperCase() };
    case "name":
      return { kind: "constant", line, ...names.ofGlobal("const", node) };
    case "variable": {
      const flags = node.byref ? "&" : undefined;
      if (typeof node.name === "string") return { kind: "variable", line, name: node.name, flags };
      return { kind: "variable", line, key: sub(node.name), flags };
    }
    case "namedargument":
      return { ...sub(node.value), label: node.name };
    case "variadic":
      return { kind: "spread", line, on: sub(node.what) };
    case "call":
      return convertCall(node, conversion);
    case "propertylookup":
    case "nullsafepropertylookup":
    case "staticlookup":
      return convertLookup(node, conversion);
    case "offsetlookup":
      return { kind: "offset", line, on: sub(node.what), key: maybe(node.offset) };
    case "new":
      return { kind: "new", line, on: convertClass(node.what, conversion), parts: node.arguments.map(sub) };
    case "array":
    case "list":
      return { kind: "array", line, parts: node.items.map((item: Syntax) => convertEntry(item, line, conversion)) };
    case "closure":
    case "arrowfunc":
    case "method":
    case "function":
      return convertFunction(node, conversion);
    case "assign":
    case "assignref":
      return { kind: "assign", line, name: node.operator ?? "=&", key: sub(node.left), on: sub(node.right) };
    case "foreach": {
      const body = convertBody(node.body, line, conversion);
      return { kind: "foreach", line, on: sub(node.source), key: maybe(node.key), parts: [sub(node.value), body] };
    }
    case "return":
      return { kind: "return", line, on: maybe(node.expr) };
    case "include":
      return { kind: "include", line, name: `${node.require} ${node.once}`, on: sub(node.target) };
    case "retif":
      if (!node.trueExpr) return { kind: "choice", line, name: "?:", parts: [sub(node.test), sub(node.falseExpr)] };
      return { kind: "choice", line, key: sub(node.test), parts: [sub(node.trueExpr), sub(node.falseExpr)] };
    case "match": {
      const arms = node.arms.map((arm: Syntax): Code => ({ kind: "other", line, parts: arm.conds?.map(sub) }));
      const key: Code = { kind: "other", line, name: "match", parts: [sub(node.cond), ...arms] };
      return { kind: "choice", line, key, parts: node.arms.map((arm: Syntax) => sub(arm.body)) };
    }
    case "bin":
      return convertBinary(node, conversion);
    case "catch": {
      const type = convertType({ kind: "uniontype", types: node.what, loc: node.loc }, false, conversion)!;
      return { kind: "other", line, name: "catch", key: maybe(node.variable), parts: [type, sub(node.body)] };
    }
    case "traituse": {
      const traits = node.traits.map((trait: Syntax) => convertClass(trait, conversion));
      return { kind: "other", line, name: "use", parts: [...traits, ...(node.adaptations ?? []).map(sub)] };
    }
    case "property":
      return convertProperty(node, conversion);
    case "attribute":
      return {
        kind: "attribute",
        line,
        on: { kind: "class", line, name: names.ofClass(node as never) },
        parts: node.args.map(sub),
      };
    default:
      return convertOther(node, conversion);
  }
}

/** Any other node keeps its operators, flags and children, so that the fingerprint covers syntax we know nothing of. */
function convertOther(node: Syntax, conversion: Conversion): Code {
  const line = lineOf(node);
  const parts: Code[] = [];
  let name = node.kind;
  for (const field of Object.keys(node)) {
    const value = node[field];
    if (NOT_CODE.has(field) || value === null || value === undefined || value === false) continue;
    name += typeof value === "object" ? ` ${field}` : ` ${field}=${value}`;
    if (Array.isArray(value)) parts.push({ kind: "block", line, parts: convertStatements(value, conversion) });
    else if (typeof value === "object") {
      parts.push(field === "body" ? convertBody(value, line, conversion) : convert(value, conversion));
    }
  }
  return { kind: "other", line, name, parts };
}

/** With or without braces. */
function convertBody(body: Syntax | null, line: number, conversion: Conversion): Code {
  return { kind: "block", line, parts: convertStatements(body?.kind === "block" ? body.children : [body], conversion) };
}

function concatenation(line: number, operands: Code[]): Code {
  const parts = operands.flatMap((part) => (part.kind === "template" ? part.parts! : part));
  if (parts.some(({ kind }) => kind !== "string")) return { kind: "template", line, parts };
  return { kind: "string", line, name: parts.map(({ name }) => name).join("") };
}

function convertBinary(node: Syntax, conversion: Conversion): Code {
  const line = lineOf(node);
  const left = convert(node.left, conversion);
  if (node.type === "instanceof") {
    const type: Code = { kind: "type", line, parts: [convertClass(node.right, conversion)] };
    return { kind: "other", line, name: node.type, parts: [left, type] };
  }
  const parts = [left, convert(node.right, conversion)];
  if (node.type === ".") return concatenation(line, parts);
  return { kind: node.type === "??" ? "choice" : "other", line, name: node.type, parts };
}

function convertCall(node: Syntax, conversion: Conversion): Code {
  const { what } = node;
  const parts = node.arguments.map((argument: Syntax) => convert(argument, conversion));
  const line = lineOf(what);
  if (what.kind === "name") return { kind: "call", line, ...conversion.names.ofGlobal("function", what), parts };
  if (!/^(static|property|nullsafeproperty)lookup$/.test(what.kind) || what.parenthesizedExpression) {
    return { kind: "call", line, on: convert(what, conversion), parts };
  }
  const lookup = convertLookup(what, conversion);
  if (lookup.kind !== "staticProperty")
    return { ...lookup, kind: lookup.kind === "property" ? "method" : "static", parts };
  return { kind: "static", line, on: lookup.on, key: convert(what.offset, conversion), parts };
}

function convertLookup({ kind, what, offset }: Syntax, conversion: Conversion): Code {
  const line = lineOf(offset);
  const isNamed = offset.kind === "identifier" || (kind === "staticlookup" && typeof offset.name === "string");
  const member = isNamed
    ? { name: offset.name }
    : { key: convert(offset.kind === "literal" ? offset.value : offset, conversion) };
  if (kind !== "staticlookup") {
    return {
      kind: "property",
      line,
      on: convert(what, conversion),
      ...member,
      flags: kind === "propertylookup" ? undefined : "?",
    };
  }
  const on = convertClass(what, conversion);
  return { kind: offset.kind === "variable" ? "staticProperty" : "classConstant", line, on, ...member };
}

/** What stands where a class is expected. */
function convertClass(node: Syntax, conversion: Conversion): Code {
  const line = lineOf(node);
  if (node.kind === "name") return { kind: "class", line, name: conversion.names.ofClass(node as never) };
  if (/^(self|static|parent)reference$/.test(node.kind)) return { kind: "class", line, name: node.raw.toLowerCase() };
  if (node.kind !== "class") return convert(node, conversion);
  const interfaces = (node.implements ?? []).map((name: Syntax) => convertClass(name, conversion));
  const parts = [...interfaces, ...convertAttributes(node, conversion), ...convertStatements(node.body, conversion)];
  const on = node.extends ? convertClass(node.extends, conversion) : undefined;
  if (on) conversion.extended?.push(on.name!);
  return { kind: "anonymous", line, on, parts };
}

function convertEntry(item: Syntax | null, line: number, conversion: Conversion): Code {
  if (item?.kind !== "entry")
    return { kind: "entry", line, on: item ? convert(item, conversion) : { kind: "other", line } };
  const key = item.key ? convert(item.key, conversion) : undefined;
  const flags = item.byRef ? "&" : undefined;
  return {
    kind: item.unpack ? "spread" : "entry",
    line: lineOf(item),
    key,
    on: convert(item.value, conversion),
    flags,
  };
}

export function convertFunction(node: Syntax, conversion: Conversion): Code {
  const line = lineOf(node);
  const parameters = node.arguments.map((parameter: Syntax) => convertProperty(parameter, conversion));
  const captures = (node.uses ?? []).map((used: Syntax): Code => ({ ...convert(used, conversion), kind: "capture" }));
  const isArrow = node.kind === "arrowfunc";
  const body = node.body ? convert(node.body, conversion) : undefined;
  return {
    kind: "closure",
    line,
    endLine: endLineOf(node),
    name: isArrow ? "fn" : node.name ? identifier(node.name) : undefined,
    flags: flagsOf(node),
    key: convertType(node.type, node.nullable, conversion),
    parts: [...parameters, ...captures],
    on: isArrow ? { kind: "return", line, on: body } : body,
  };
}

/** A parameter, a property or a constant: a name with a type and a value. */
export function convertProperty(node: Syntax, conversion: Conversion): Code {
  const hooks = (node.hooks ?? []).map((hook: Syntax) => convert(hook, conversion));
  const parts = [...convertAttributes(node, conversion), ...hooks];
  return {
    kind: "parameter",
    line: lineOf(node),
    name: identifier(node.name),
    flags: flagsOf(node),
    key: convertType(node.type, node.nullable, conversion),
    on: node.value ? convert(node.value, conversion) : undefined,
    parts: parts.length > 0 ? parts : undefined,
  };
}

function flagsOf(node: Syntax): string | undefined {
  const promoted = (node.flags || node.flagsSet) && `promoted ${node.flags} ${node.flagsSet}`;
  const flags = [
    node.byref && "&",
    node.variadic && "...",
    node.isStatic && "static",
    node.readonly && "readonly",
    promoted,
  ];
  return flags.filter(Boolean).join(" ") || undefined;
}

export function convertAttributes(node: Syntax, conversion: Conversion): Code[] {
  return (node.attrGroups ?? []).flatMap((group: Syntax) =>
    group.attrs.map((each: Syntax) => convert(each, conversion)),
  );
}

function convertType(node: Syntax | null, isNullable: boolean, conversion: Conversion): Code | undefined {
  if (!node) return undefined;
  const line = lineOf(node);
  const parts: Code[] = [];
  const spell = (type: Syntax): string => {
    if (type.types) return `(${type.types.map(spell).join(type.kind === "uniontype" ? "|" : "&")})`;
    const name: string = type.name ?? type.raw;
    if (SCALAR_TYPES.test(name)) return name.toLowerCase();
    parts.push({ kind: "class", line, name: conversion.names.ofClass({ name, resolution: type.resolution }) });
    return "";
  };
  return { kind: "type", line, name: (isNullable ? "?" : "") + spell(node), parts };
}
