/** Fingerprints of syntax. They cover structure and leave out lines, layout and quote style. */
import { type Fingerprint, Hasher } from "../../../graph/fingerprint";
import type {
  Alias,
  ClassDef,
  Expression,
  Field,
  FunctionDef,
  Keyword,
  Parameter,
  Statement,
  TypeParameter,
} from "./tree";

/** Every node starts with a tag and every list with its length, so that two trees never feed the same sequence. */
enum Tag {
  Absent = -64,
  Name,
  Attribute,
  Call,
  Subscript,
  Text,
  Bytes,
  Template,
  Field,
  Constant,
  List,
  Tuple,
  Set,
  Dictionary,
  Comprehension,
  Lambda,
  Walrus,
  Operation,
  Function,
  AsyncFunction,
  Class,
  Assign,
  Import,
  From,
  Compound,
  Evaluate,
  EndOfBody,
}

export function expressionPrint(expression: Expression): Fingerprint {
  const hasher = new Hasher();
  addExpression(hasher, expression);
  return hasher.finish();
}

/** A definition, here or nested, counts only by its header: its body is a symbol of its own. */
export function statementPrint(statement: Statement): Fingerprint {
  const hasher = new Hasher();
  addStatement(hasher, statement);
  return hasher.finish();
}

/** Everything of a definition but its docstring and body. */
export function headerPrint(definition: FunctionDef | ClassDef): Fingerprint {
  return statementPrint(definition);
}

/** `pass` and bare strings count for nothing. */
export function bodyPrint(body: Statement[]): Fingerprint {
  const hasher = new Hasher();
  addBody(hasher, body);
  return hasher.finish();
}

function addBody(hasher: Hasher, body: Statement[]): void {
  for (const statement of body) addStatement(hasher, statement);
  hasher.integer(Tag.EndOfBody);
}

function addStatement(hasher: Hasher, node: Statement): void {
  switch (node.kind) {
    case "pass":
      break;
    case "expression":
      if (node.values[0]!.kind !== "text") addExpression(hasher.integer(Tag.Evaluate), node.values[0]!);
      break;
    case "assign":
      addExpressions(hasher.integer(Tag.Assign).text(node.operator), node.targets);
      addExpression(hasher, node.annotation);
      addTypeParameters(hasher, node.typeParameters);
      addExpression(hasher, node.value);
      break;
    case "compound":
      hasher.integer(Tag.Compound).integer(node.clauses.length);
      for (const clause of node.clauses) {
        addExpressions(hasher.text(clause.keyword), clause.values);
        addExpressions(hasher, clause.targets);
        addBody(hasher, clause.body);
      }
      break;
    case "function":
      addDefinition(hasher.integer(node.async ? Tag.AsyncFunction : Tag.Function), node);
      addParameters(hasher, node.parameters);
      addExpression(hasher, node.returns);
      break;
    case "class":
      addDefinition(hasher.integer(Tag.Class), node);
      addExpressions(hasher, node.bases);
      addKeywords(hasher, node.keywords);
      break;
    case "import":
      addAliases(hasher.integer(Tag.Import), node.names);
      break;
    case "from":
      addAliases(hasher.integer(Tag.From).integer(node.level).text(node.module), node.names);
      break;
    case "global":
    case "nonlocal":
      hasher.text(node.kind).text(node.names.join());
      break;
    default:
      addExpressions(hasher.text(node.kind), node.values);
  }
}

function addDefinition(hasher: Hasher, definition: FunctionDef | ClassDef): void {
  addExpressions(hasher.text(definition.name), definition.decorators);
  addTypeParameters(hasher, definition.typeParameters);
}

function addAliases(hasher: Hasher, aliases: Alias[]): void {
  hasher.integer(aliases.length);
  for (const alias of aliases) hasher.text(alias.name).text(alias.as ?? "");
}

function addTypeParameters(hasher: Hasher, parameters: TypeParameter[]): void {
  hasher.integer(parameters.length);
  for (const parameter of parameters) addExpressions(hasher.text(parameter.name), parameter.values);
}

function addParameters(hasher: Hasher, parameters: Parameter[]): void {
  hasher.integer(parameters.length);
  for (const parameter of parameters) {
    addExpression(hasher.text(parameter.name).text(parameter.form), parameter.annotation);
    addExpression(hasher, parameter.initial);
  }
}

function addKeywords(hasher: Hasher, keywords: Keyword[]): void {
  hasher.integer(keywords.length);
  for (const keyword of keywords) addExpression(hasher.text(keyword.name ?? ""), keyword.value);
}

function addParts(hasher: Hasher, parts: (string | Field)[]): void {
  hasher.integer(parts.length);
  for (const part of parts) {
    if (typeof part === "string") hasher.text(part);
    else {
      addExpression(hasher.integer(Tag.Field).text(part.conversion), part.value);
      addParts(hasher, part.format);
    }
  }
}

function addExpressions(hasher: Hasher, nodes: (Expression | null)[]): void {
  hasher.integer(nodes.length);
  for (let index = 0; index < nodes.length; index++) addExpression(hasher, nodes[index] ?? null);
}

function addExpression(hasher: Hasher, node: Expression | null): void {
  switch (node?.kind) {
    case "name":
      hasher.integer(Tag.Name).text(node.id);
      break;
    case "attribute":
      addExpression(hasher.integer(Tag.Attribute).text(node.name), node.object);
      break;
    case "constant":
      hasher.integer(Tag.Constant).text(node.value);
      break;
    case "call":
      addExpression(hasher.integer(Tag.Call), node.callee);
      addExpressions(hasher, node.args);
      addKeywords(hasher, node.keywords);
      break;
    case undefined:
      hasher.integer(Tag.Absent);
      break;
    case "text":
      hasher.integer(node.bytes ? Tag.Bytes : Tag.Text).text(node.value);
      break;
    case "operation":
      addExpressions(hasher.integer(Tag.Operation).text(node.operator), node.operands);
      break;
    case "tuple":
      addExpressions(hasher.integer(Tag.Tuple), node.items);
      break;
    case "list":
      addExpressions(hasher.integer(Tag.List), node.items);
      break;
    case "set":
      addExpressions(hasher.integer(Tag.Set), node.items);
      break;
    case "subscript":
      addExpression(hasher.integer(Tag.Subscript), node.object);
      addExpression(hasher, node.index);
      break;
    case "dictionary":
      hasher.integer(Tag.Dictionary).integer(node.entries.length);
      for (const entry of node.entries) {
        addExpression(hasher, entry.key);
        addExpression(hasher, entry.value);
      }
      break;
    case "template":
      addParts(hasher.integer(Tag.Template).text(node.prefix), node.parts);
      break;
    case "comprehension":
      addExpressions(hasher.integer(Tag.Comprehension).text(node.form), node.results);
      hasher.integer(node.loops.length);
      for (const loop of node.loops) {
        addExpression(hasher.integer(Number(loop.async)), loop.target);
        addExpression(hasher, loop.source);
        addExpressions(hasher, loop.conditions);
      }
      break;
    case "lambda":
      addParameters(hasher.integer(Tag.Lambda), node.parameters);
      addExpression(hasher, node.body);
      break;
    case "walrus":
      addExpression(hasher.integer(Tag.Walrus).text(node.name), node.value);
  }
}
