import type { Class, ClassElement, Node } from "oxc-parser";
import { type Definition, HAND } from "../facts";
import { noteKept } from "./carriers";
import { readExpression, unwrap } from "./expressions";
import { readClosure, readDefinedFunction } from "./functions";
import { bare, type Callable, isCallable, keyOf, namesOf } from "./nodes";
import type { Variable } from "./scopes";
import { readStatement } from "./statements";
import { readMetadata, readModifiers, readType } from "./types";
import type { Fate, Walker } from "./walker";

type Member = Exclude<ClassElement, { type: "StaticBlock" | "TSIndexSignature" }>;

/** A class inside a function or an expression is part of the unit around it, methods and all. */
export function readInlineClass(walker: Walker, node: Class): void {
  walker.runs();
  inClass(walker, node, () => {
    readDecorators(walker, node, "run");
    if (node.superClass) readExpression(walker, node.superClass, "run");
    for (const member of node.body.body) {
      if (isMember(walker, member)) readMember(walker, member, "run");
    }
  });
}

/** A class that is a symbol, in its own unit. Each method gets a unit, and so do the fields of instances together. */
export function readDefinedClass(walker: Walker, node: Class, variable: Variable, definition: Definition): void {
  const isRedefined = definition.members !== undefined;
  const members = definition.members ?? [];
  // A field that holds a function is here by name: it is a key of the instance, from its line on.
  const fields: (Member | string)[] = [];
  const isDecorated = [node, ...node.body.body].some((part) => "decorators" in part && part.decorators.length > 0);
  definition.members = members;
  inClass(walker, node, () => {
    if (node.id) walker.scope.add({ ...variable, name: node.id.name });
    readDecorators(walker, node, "kept");
    if (isRedefined && node.superClass) readExpression(walker, node.superClass, "run");
    else readBase(walker, node, variable, definition);
    const contracts = node.implements?.flatMap(
      ({ expression }) => walker.origins.get(namesOf(expression)?.[0] ?? "") ?? [],
    );
    if (contracts?.length) definition.contracts = contracts;
    for (const member of node.body.body) {
      if (!isMember(walker, member)) continue;
      const name = keyOf(member.key, member.computed);
      const value = member.value && bare(member.value);
      if (isDecorated) readMemberMetadata(walker, member);
      if (value && isCallable(value)) noteParameterDecorators(walker, value);
      if (name !== undefined && value && isCallable(value)) {
        const isImplicit = ("kind" in member && member.kind !== "method") || member.decorators.length > 0;
        members.push([name, isImplicit, member.static, member.type === "PropertyDefinition"]);
        readDecorators(walker, member, "kept");
        if (member.type === "PropertyDefinition") {
          if (member.static) walker.token(name);
          else fields.push(name);
        }
        walker.inUnit("method", `${definition.symbol}.${name}`, member, (draft) => {
          draft.decorators = member.decorators.map(({ expression }) => walker.scoped(expression));
          readSignature(walker, member);
          unwrap(walker, member.value!);
          readDefinedFunction(walker, value);
        });
      } else if (member.static) readMember(walker, member, "kept");
      else {
        readDecorators(walker, member, "kept");
        // A key is computed once, as the class is defined.
        if (name === undefined) readExpression(walker, member.key, "kept");
        fields.push(member);
      }
    }
    if (fields.length === 0) return;
    walker.inUnit("fields", definition.symbol, node, () => {
      for (const field of fields) {
        if (typeof field === "string") walker.token(field);
        else readMember(walker, field, "run");
      }
    });
  });
}

function inClass(walker: Walker, node: Class, read: () => void): void {
  const { atLoad, thisIsExports, base } = walker;
  walker.base = node.superClass ?? undefined;
  walker.atLoad = false;
  walker.thisIsExports = false;
  walker.token(`class ${node.id?.name}`);
  readModifiers(walker, node.abstract);
  for (const type of [node.typeParameters, node.superTypeArguments, ...(node.implements ?? [])]) readType(walker, type);
  walker.inScope(node, false, () => {
    if (node.id && node.type === "ClassExpression") walker.declare(node.id.name);
    read();
  });
  walker.token("}");
  walker.atLoad = atLoad;
  walker.thisIsExports = thisIsExports;
  walker.base = base;
}

function readBase(walker: Walker, { superClass }: Class, variable: Variable, definition: Definition): void {
  if (!superClass) return;
  const names = namesOf(superClass);
  definition.base = null;
  if (names) {
    walker.token(`extends ${names}`);
    walker.bases.push([variable, walker.scoped(superClass)]);
  } else readExpression(walker, superClass, "run");
}

/** Reads what is not a member at run time, and says whether this is one. */
function isMember(walker: Walker, member: ClassElement): member is Member {
  if (member.type === "StaticBlock") {
    // Through `this` it may call anything that the class has.
    walker.unit.escapes = true;
    walker.runs();
    readStatement(walker, member);
    return false;
  }
  const isType =
    member.type === "TSIndexSignature" ||
    member.type.startsWith("TSAbstract") ||
    ("declare" in member && member.declare === true && member.decorators.length === 0) ||
    member.value?.type === "TSEmptyBodyFunctionExpression";
  if (isType) readType(walker, member);
  return !isType;
}

function readSignature(walker: Walker, member: Member): void {
  walker.token(`${member.type} ${member.static} ${"kind" in member && member.kind}`);
  readModifiers(walker, member.accessibility, member.optional, "readonly" in member && member.readonly);
  if ("typeAnnotation" in member) readType(walker, member.typeAnnotation);
}

function readMember(walker: Walker, member: Member, fate: Fate): void {
  readSignature(walker, member);
  readDecorators(walker, member, fate);
  const name = keyOf(member.key, member.computed);
  if (name === undefined) readExpression(walker, member.key, "run");
  else walker.token(name);
  if (member.value && isCallable(member.value)) readClosure(walker, member.value, fate);
  else if (member.value) {
    readExpression(walker, member.value, fate);
    if (name !== undefined) noteKept(walker, name, [member.value]);
  }
}

/** A decorator runs as the class is defined. Whether it calls its arguments is left to linking, which knows some. */
function readDecorators(walker: Walker, node: Class | Member, fate: Fate): void {
  const { decorators } = node;
  // It is told which member it is on.
  if (decorators.length > 0 && "key" in node) walker.token(`${node.static} ${keyOf(node.key, node.computed)}`);
  for (const { expression } of decorators) {
    walker.token("@");
    walker.runs();
    walker.unit.decorators = [...(walker.unit.decorators ?? []), walker.scoped(expression)];
    const call: Node = bare(expression);
    readExpression(walker, call.type === "CallExpression" ? call.callee : call, "run");
    if (call.type !== "CallExpression") continue;
    for (const argument of call.arguments) readExpression(walker, argument, fate);
    if (call.arguments.some(({ type }) => type !== "Literal"))
      walker.noteCall(HAND, [call.callee, ...call.arguments], call.start, true);
    walker.token(")");
  }
}

/**
 * A parameter's decorator runs as the class is defined. Its text counts for the method alone, and what it calls for both.
 *
 *     constructor(@Inject(tokenOf("db")) pool) {}
 */
function noteParameterDecorators(walker: Walker, { params }: Callable): void {
  const note = (outer: Node): void => {
    const node = bare(outer);
    const isCall = node.type === "CallExpression" || node.type === "NewExpression";
    const names = namesOf(isCall ? node.callee : node);
    if (names) walker.refer([null, ...names], "run", node.start);
    for (const argument of isCall ? node.arguments : []) if ("callee" in bare(argument)) note(argument);
  };
  for (const { decorators } of params) {
    for (const { expression } of decorators ?? []) {
      walker.runs();
      note(expression);
    }
  }
}

function readMemberMetadata(walker: Walker, member: Member): void {
  const { value } = member;
  if (member.decorators.length === 0 && !("kind" in member && member.kind === "constructor")) return;
  const parts = value && isCallable(value) ? [...value.params, value.returnType] : [];
  if ("typeAnnotation" in member) parts.push(member.typeAnnotation);
  for (const part of parts) if (part) readMetadata(walker, part);
}
