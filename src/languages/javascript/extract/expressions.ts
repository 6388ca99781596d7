import type { AssignmentExpression, BinaryExpression, Node, ObjectExpression, TemplateLiteral } from "oxc-parser";
import { MADE_NAME } from "../../../linking/members";
import { isWord } from "../../../linking/strings";
import {
  ANY_MEMBER,
  ANY_OWN_MEMBER,
  OVERRIDDEN,
  OWN_CLASS,
  OWN_EXPORTS,
  RECEIVER,
  SOME_MEMBER,
  SUPER,
  type Use,
} from "../facts";
import { noteNavigation, noteOnward } from "./addresses";
import { readCall } from "./calls";
import { noteKept } from "./carriers";
import { readInlineClass } from "./classes";
import { converted } from "./conversions";
import { readClosure } from "./functions";
import { noteDeepRead } from "./hazards";
import { readJsx } from "./jsx";
import { moduleOf, noteExportsSoFar, readLoad } from "./loads";
import { isBuiltName, noteCutRead, noteMadeName } from "./member-names";
import {
  bare,
  isCallable,
  isWrapper,
  keyOf,
  lastName,
  type NodeOf,
  optionalStepsOf,
  splitChain,
  textOf,
} from "./nodes";
import { readPattern } from "./patterns";
import type { Write } from "./scopes";
import { noteStore } from "./stores";
import { mayHoldPath, noteModuleOption, noteTemplateText, readString } from "./strings";
import { readModifiers, readType } from "./types";
import type { Fate, Walker } from "./walker";

/** The operators that convert their operands. */
const ARITHMETIC = /^[-+*/%<>&|^~]/;

/** Feeds an expression to the fingerprint and notes what it mentions. */
export function readExpression(walker: Walker, node: Node, fate: Fate): void {
  switch (node.type) {
    case "Identifier":
      walker.token(node.name);
      if (node.name !== "undefined") walker.refer([null, node.name], fate === "kept" ? "kept" : "run", node.start);
      return;
    case "Literal":
      if (typeof node.value === "string") readString(walker, node.value, fate, node.start);
      else walker.token(typeof node.value === "number" ? `#${node.value}` : `#${node.raw}`);
      // The parser leaves a pattern that this engine refuses without a value.
      if ("regex" in node && node.value === null) walker.hazards.add(node.raw!);
      return;
    case "ThisExpression":
    case "MemberExpression":
      readChain(walker, node, fate === "kept" ? "read" : "run");
      return;
    case "CallExpression":
    case "NewExpression":
    case "ImportExpression":
    case "AwaitExpression":
      if (moduleOf(walker, node) !== undefined) readChain(walker, node, fate === "kept" ? "kept" : "run", fate);
      else if (node.type === "ImportExpression") readLoad(walker, node.source, fate);
      else if (node.type !== "AwaitExpression") readCall(walker, node, fate);
      else {
        walker.token("await");
        walker.runs();
        readExpression(walker, node.argument, fate);
      }
      return;
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      readClosure(walker, node, fate);
      return;
    case "ClassExpression":
      readInlineClass(walker, node);
      return;
    case "JSXElement":
    case "JSXFragment":
      readJsx(walker, node, fate);
      return;
    default:
      if (isWrapper(node)) readExpression(walker, unwrap(walker, node), fate);
      else readCompound(walker, node, fate === "kept" ? "kept" : "run");
  }
}

function readCompound(walker: Walker, node: Node, fate: Fate): void {
  if (node.type === "TemplateLiteral" && node.expressions.length === 0) {
    readString(walker, node.quasis[0]!.value.cooked ?? "", fate, node.start);
    return;
  }
  walker.token("operator" in node ? `(${node.operator}` : node.type);
  switch (node.type) {
    case "ObjectExpression":
      readObject(walker, node, fate);
      break;
    case "ArrayExpression":
      for (const item of node.elements) {
        if (item) readExpression(walker, item, fate);
        else walker.token(",");
      }
      noteModuleOption(walker, node, fate);
      break;
    case "SpreadElement":
      // Spreading a list throws if it is none, as reading its length would.
      if (fate === "kept" && splitChain(node.argument).base.type === "Identifier") {
        readChain(walker, node.argument, "read", fate, "length");
      } else readExpression(walker, node.argument, "run");
      break;
    case "TemplateLiteral":
      readTemplate(walker, node, fate);
      break;
    case "TaggedTemplateExpression":
      walker.runs();
      readType(walker, node.typeArguments);
      readExpression(walker, node.tag, "run");
      readTemplate(walker, node.quasi, "run");
      walker.calls.push({
        unit: walker.unit.index,
        callee: node.tag,
        args: [node.quasi],
        scope: walker.scope,
        offset: node.start,
        result: "run",
        deferred: walker.deferred || undefined,
      });
      break;
    case "BinaryExpression":
      readBinary(walker, node as BinaryExpression, fate);
      break;
    case "LogicalExpression":
      readExpression(walker, node.left, isPlain(node.right) ? fate : "run");
      readExpression(walker, node.right, fate);
      break;
    case "ConditionalExpression":
      readExpression(walker, node.test, isPlain(node.consequent) && isPlain(node.alternate) ? fate : "run");
      readExpression(walker, node.consequent, fate);
      readExpression(walker, node.alternate, fate);
      break;
    case "AssignmentExpression":
      readAssignment(walker, node);
      break;
    case "UpdateExpression":
      walker.token(String(node.prefix));
      readTarget(walker, node.argument, [], "change");
      break;
    case "UnaryExpression":
      if (node.operator === "typeof" && node.argument.type === "Identifier") walker.typeChecked.add(node.argument.name);
      if (node.operator === "delete") readTarget(walker, node.argument, [], "change");
      else
        readExpression(
          walker,
          node.argument,
          ARITHMETIC.test(node.operator) ? converted(walker, node.argument, fate) : fate,
        );
      break;
    case "SequenceExpression":
      for (const item of node.expressions) readExpression(walker, item, "run");
      break;
    case "YieldExpression":
      walker.token(String(node.delegate));
      if (node.argument) readExpression(walker, node.argument, "run");
      break;
    case "MetaProperty":
      walker.token(node.meta.name);
      // Where the file runs as CommonJS, it does not compile.
      if (node.meta.name === "import") walker.hazards.add("import.meta");
      break;
    case "PrivateIdentifier":
      walker.token(node.name);
      walker.note(walker.members, `#${node.name}`, fate, node.start);
      break;
  }
  walker.token(")");
}

/** Whether evaluating it can do nothing but give a value. */
function isPlain(node: Node): boolean {
  const inner = bare(node);
  return inner.type === "Literal" || inner.type === "Identifier" || isCallable(inner);
}

export function unwrap(walker: Walker, node: Node): Node {
  let inner = node;
  for (; isWrapper(inner); inner = inner.expression) {
    if (inner.type !== "ChainExpression") readModifiers(walker, inner.type);
    if ("typeAnnotation" in inner) readType(walker, inner.typeAnnotation);
    if (inner.type === "TSInstantiationExpression") readType(walker, inner.typeArguments);
  }
  return inner;
}

/** `a.b.c`, whatever `a` is. With a `fate` of `dropped`, a module is loaded and not used. */
export function readChain(walker: Walker, node: Node, use: Use, fate?: Fate, implied?: string): void {
  const names: string[] = [];
  let base = unwrap(walker, node);
  while (base.type === "MemberExpression") {
    const name = keyOf(base.property, base.computed);
    if (name === undefined) break;
    walker.token(base.optional ? "?." : ".");
    walker.token(name);
    // `(cart?.owner).name` throws where `cart?.owner.name` does not.
    if (base.object.type === "ChainExpression") walker.token("()");
    names.push(name);
    base = unwrap(walker, base.object);
  }
  names.reverse();
  if (implied !== undefined) names.push(implied);
  const memberFate = use === "read" || use === "kept" ? "kept" : "run";
  // `projection[event.constructor.name]`
  if (names.at(-1) === "name" && names.at(-2) === "constructor")
    walker.note(walker.members, MADE_NAME, "run", node.start);
  if (names.includes("__proto__")) walker.note(walker.members, OVERRIDDEN + names.at(-1), memberFate, node.start);
  const specifier = moduleOf(walker, base);
  noteExportsSoFar(walker, specifier);
  if (base.type === "Identifier") {
    walker.token(base.name);
    walker.refer([null, base.name, ...names], use, node.start);
    if (use === "read") noteDeepRead(walker, base.name, names, optionalStepsOf(node));
    return;
  }
  if (specifier !== undefined) {
    walker.token(`${base.type} ${specifier}`);
    walker.note(walker.loads, specifier, "run", node.start);
    if (fate !== "dropped") walker.refer([specifier, ...names], use, node.start);
    return;
  }
  if (base.type === "ThisExpression") readThis(walker, names, use, node.start);
  else if (base.type === "Super") {
    walker.token("super");
    walker.note(walker.members, SUPER + (names[0] ?? "constructor"), memberFate, node.start);
  } else if (base.type === "MemberExpression") readComputedMember(walker, base);
  else readExpression(walker, base, "run");
  if (base.type === "CallExpression" && lastName(base.callee) === "getPrototypeOf")
    for (const name of names) walker.note(walker.members, OVERRIDDEN + name, memberFate, node.start);
  for (const name of names) walker.note(walker.members, name, memberFate, node.start);
}

function readThis(walker: Walker, names: string[], use: Use, offset: number): void {
  const { kind } = walker.unit;
  const fate = use === "read" || use === "kept" ? "kept" : "run";
  walker.token("this");
  // A function that is called as `exports.twice()` finds the other exports on `this`.
  if (walker.thisIsExports || (kind === "function" && names.length > 0)) {
    walker.refer([OWN_EXPORTS, ...names], use, offset);
  } else if (!walker.isModule && (kind === "function" || kind === "variable")) {
    walker.note(walker.members, RECEIVER, fate, offset);
  } else if (kind === "class" && names.length === 0 && use !== "written")
    walker.note(walker.members, OWN_CLASS, fate, offset);
}

function readComputedMember(walker: Walker, node: NodeOf<"MemberExpression">): void {
  walker.token(node.optional ? "?.[" : "[");
  walker.runs();
  readExpression(walker, node.object, "run");
  readExpression(walker, node.property, "run");
  const { type } = bare(node.object);
  const isBuilt = isBuiltName(walker, node.property);
  const member = type === "ThisExpression" || type === "Super" ? ANY_OWN_MEMBER : isBuilt ? ANY_MEMBER : SOME_MEMBER;
  walker.note(walker.members, member, "run", node.start);
  noteCutRead(walker, node);
}

function readObject(walker: Walker, node: ObjectExpression, fate: Fate): void {
  for (const property of node.properties) {
    if (property.type === "SpreadElement") {
      walker.token("...");
      const copied = converted(walker, property.argument, fate);
      const first = walker.chains.length;
      readExpression(walker, property.argument, copied);
      const noted = walker.chains.length === first + 1 ? walker.chains[first] : undefined;
      if (noted) noted.isCopied = true;
      if (noted && walker.mock) noted.mocking = walker.mock.specifier;
      continue;
    }
    walker.token(property.kind);
    const key = keyOf(property.key, property.computed);
    if (key === undefined) readExpression(walker, property.key, fate);
    else walker.token(`:${key}`);
    // Keys can be listed, and then used as the names of members.
    if (key !== undefined && !isCallable(property.value) && isWord(key)) {
      walker.note(walker.strings, key, fate, property.start);
      noteOnward(walker, key, property.value, node);
    }
    const first = walker.chains.length;
    readExpression(walker, property.value, fate);
    // Under `default`, the exports of a mocked module are reached by another name.
    if (walker.mock) for (const noted of walker.chains.slice(first)) noted.mocking = undefined;
  }
}

function readTemplate(walker: Walker, node: TemplateLiteral, fate: Fate): void {
  for (const { value } of node.quasis) walker.token(value.raw);
  for (const part of node.expressions) readExpression(walker, part, converted(walker, part, fate));
  noteMadeName(walker, node);
  noteTemplateText(walker, node, fate);
}

/** Sums nest to the left, and generated code has thousands of terms, so this is a loop. */
function readBinary(walker: Walker, node: BinaryExpression, fate: Fate): void {
  const terms: Node[] = [node.right];
  let left: Node = node.left;
  for (; node.operator === "+" && left.type === "BinaryExpression" && left.operator === "+"; left = left.left) {
    terms.push(left.right);
  }
  terms.push(left);
  terms.reverse();
  if (node.operator === "+") noteMadeName(walker, node);
  const canThrow = node.operator === "in" || node.operator === "instanceof";
  const converts = ARITHMETIC.test(node.operator);
  for (const term of terms)
    readExpression(walker, term, canThrow ? "run" : converts ? converted(walker, term, fate) : fate);
  const member = node.operator === "in" ? textOf(node.left) : undefined;
  if (member !== undefined) walker.note(walker.members, member, fate, node.start);
  else if (node.operator === "in" && bare(left).type !== "PrivateIdentifier")
    walker.note(walker.members, isBuiltName(walker, node.left) ? ANY_MEMBER : SOME_MEMBER, fate, node.start);
  if (node.operator === "+" && mayHoldPath(terms.map((term) => textOf(term) ?? "x").join(""))) {
    walker.note(walker.strings, walker.scoped(node), fate, node.start);
  }
}

function readAssignment(walker: Walker, node: AssignmentExpression): void {
  const how = /^(\|\||\?\?|&&)?=$/.test(node.operator) ? "assign" : "change";
  if (node.operator === "+=") noteMadeName(walker, node);
  const registry = readTarget(walker, node.left, [node.right], how);
  readStored(walker, node.right, registry);
  noteNavigation(walker, node.left, node.right);
}

/** Reads a value that is put into the named variable, which a parameter can undergo without being called. */
export function readStored(walker: Walker, node: Node, registry: string | undefined): void {
  const first = walker.chains.length;
  readExpression(walker, node, "run");
  if (registry === undefined || !isStorable(node)) return;
  for (const noted of walker.chains.slice(first)) noted.storedIn = registry;
}

function isStorable(node: Node): boolean {
  const inner = bare(node);
  if (inner.type !== "ObjectExpression")
    return inner.type === "Literal" || splitChain(inner).base.type === "Identifier";
  return inner.properties.every((property) => property.type === "Property" && isStorable(property.value));
}

/** Reads what is assigned to. For `x[key]` and `x.key` it returns `x`. */
export function readTarget(walker: Walker, target: Node, values: Node[], how: Write["how"]): string | undefined {
  walker.runs();
  const node = unwrap(walker, target);
  if (node.type === "ObjectPattern" || node.type === "ArrayPattern") {
    readPattern(walker, node, (leaf) => readTarget(walker, leaf, [], "change"));
    return undefined;
  }
  noteWrite(walker, node, values, how);
  if (node.type !== "MemberExpression") {
    readExpression(walker, node, "run");
    return undefined;
  }
  const object = bare(node.object);
  const registry = object.type === "Identifier" ? object.name : undefined;
  const key = keyOf(node.property, node.computed);
  walker.token(`.=${key}`);
  readChain(walker, node.object, "written");
  if (key === undefined) readStored(walker, node.property, registry);
  else walker.note(walker.members, key, "run", node.start);
  return registry;
}

export function noteWrite(walker: Walker, target: Node, values: Node[], how: Write["how"]): void {
  const keys: Write["keys"] = [];
  let base = bare(target);
  for (; base.type === "MemberExpression"; base = bare(base.object)) {
    keys.unshift(keyOf(base.property, base.computed) ?? null);
  }
  if (base.type === "ThisExpression" && keys[0] !== null) noteKept(walker, keys[0], values);
  if (base.type !== "Identifier") return;
  const write: Write = { name: base.name, scope: walker.scope, keys, values, how, offset: target.start };
  walker.writes.push(write);
  noteStore(walker, target, write);
}
