import type { ForInStatement, ForOfStatement, Node, TSEnumDeclaration, VariableDeclaration } from "oxc-parser";
import { MADE_NAME } from "../../../linking/members";
import { makesObject, noteKept } from "./carriers";
import { readInlineClass } from "./classes";
import { readLoadExpression } from "./definitions";
import { readExpression, readTarget } from "./expressions";
import { readClosure } from "./functions";
import { declareLocalAliases } from "./loads";
import { keyOf } from "./nodes";
import { declarePattern } from "./patterns";
import { isTypeOnly, qualifiedNames, readType } from "./types";
import type { Fate, Walker } from "./walker";

/** A statement that defines no symbol. Its variables are plain locals, whose values may be called unless `kept`. */
export function readStatement(walker: Walker, node: Node, declared: Fate = "run"): void {
  if (node.type === "EmptyStatement") return;
  if (node.type === "ExpressionStatement") {
    if (walker.atLoad) readLoadExpression(walker, node.expression);
    else readExpression(walker, node.expression, "dropped");
    return;
  }
  if (isTypeOnly(node)) {
    readType(walker, node);
    return;
  }
  walker.token(node.type);
  switch (node.type) {
    case "VariableDeclaration":
      readVariables(walker, node, declared);
      break;
    case "FunctionDeclaration":
      if (node.id) walker.declare(node.id.name).source = { ...walker.scoped(node), keys: [] };
      readClosure(walker, node, declared);
      break;
    case "ClassDeclaration":
      if (node.id) walker.declare(node.id.name).source = { ...walker.scoped(node), keys: [] };
      readInlineClass(walker, node);
      break;
    case "ReturnStatement":
      if (node.argument) readExpression(walker, node.argument, walker.returns);
      if (walker.base && node.argument && makesObject(walker, node.argument))
        noteKept(walker, undefined, [node.argument]);
      break;
    case "BlockStatement":
    case "StaticBlock":
      walker.inScope(node, false, () => readStatements(walker, node.body));
      break;
    case "IfStatement":
      readExpression(walker, node.test, "run");
      readBranch(walker, node.consequent);
      if (node.alternate) readBranch(walker, node.alternate);
      break;
    case "ForStatement":
      walker.inScope(node, false, () => {
        for (const part of [node.init, node.test, node.update]) {
          if (part?.type === "VariableDeclaration") readVariables(walker, part, "run");
          else if (part) readExpression(walker, part, "run");
          walker.token(";");
        }
        readBranch(walker, node.body);
      });
      break;
    case "ForInStatement":
    case "ForOfStatement":
      walker.inScope(node, false, () => readLoop(walker, node));
      break;
    case "WhileStatement":
    case "DoWhileStatement":
    case "WithStatement":
      readExpression(walker, node.type === "WithStatement" ? node.object : node.test, "run");
      readBranch(walker, node.body);
      break;
    case "SwitchStatement":
      readExpression(walker, node.discriminant, "run");
      walker.inScope(node, false, () => {
        for (const { test, consequent } of node.cases) {
          walker.token(test ? "case" : "default");
          if (test) readExpression(walker, test, "run");
          readStatements(walker, consequent);
        }
      });
      break;
    case "TryStatement":
      for (const part of [node.block, node.handler, node.finalizer]) if (part) readStatement(walker, part);
      break;
    case "CatchClause":
      walker.inScope(node, false, () => {
        if (node.param) declarePattern(walker, node.param, walker.scope);
        readStatement(walker, node.body);
      });
      break;
    case "ThrowStatement":
      readExpression(walker, node.argument, "run");
      break;
    case "LabeledStatement":
    case "BreakStatement":
    case "ContinueStatement":
      walker.token(node.label?.name ?? "");
      if (node.type === "LabeledStatement") readStatement(walker, node.body);
      break;
    case "TSEnumDeclaration":
      walker.declare(node.id.name);
      readEnum(walker, node, declared);
      break;
    case "TSModuleDeclaration":
      if (node.id.type === "Identifier") walker.declare(node.id.name);
      readNamespace(walker, node, declared);
      break;
    case "ExportNamedDeclaration":
      // Code outside the namespace reads it too, so it is no mere alias.
      if (node.declaration?.type === "VariableDeclaration") readVariables(walker, node.declaration, declared, false);
      else if (node.declaration) readStatement(walker, node.declaration, declared);
      break;
    case "TSImportEqualsDeclaration": {
      const names =
        node.moduleReference.type === "TSExternalModuleReference" ? [] : qualifiedNames(node.moduleReference);
      walker.token(`${walker.declare(node.id.name).name} ${names}`);
      if (names.length > 0) walker.refer([null, ...names], declared === "kept" ? "read" : "run", node.start);
      break;
    }
  }
  walker.token(";");
}

function readStatements(walker: Walker, nodes: Node[]): void {
  for (const node of nodes) readStatement(walker, node);
}

/** Braces around a single statement are layout. */
function readBranch(walker: Walker, node: Node): void {
  walker.token("{");
  walker.inScope(node, false, () => readStatements(walker, node.type === "BlockStatement" ? node.body : [node]));
  walker.token("}");
}

function readVariables(walker: Walker, { kind, declarations }: VariableDeclaration, fate: Fate, mayAlias = true): void {
  walker.token(kind);
  for (const { id, init } of declarations) {
    if (init && mayAlias && declareLocalAliases(walker, id, init, kind)) continue;
    declarePattern(walker, id, kind === "var" ? walker.scope.hoisting : walker.scope, init);
    if (init) readExpression(walker, init, fate);
    walker.token(",");
  }
}

function readLoop(walker: Walker, node: ForInStatement | ForOfStatement): void {
  const { left, right } = node;
  const isOf = node.type === "ForOfStatement";
  walker.token(isOf && node.await ? "await" : "");
  if (!isOf) walker.note(walker.members, MADE_NAME, "run", node.start);
  if (left.type === "VariableDeclaration") {
    walker.token(left.kind);
    const scope = left.kind === "var" ? walker.scope.hoisting : walker.scope;
    declarePattern(walker, left.declarations[0]!.id, scope, isOf ? right : undefined, [null]);
  } else readTarget(walker, left, [], "change");
  readExpression(walker, right, "run");
  readBranch(walker, node.body);
}

export function readEnum(walker: Walker, node: TSEnumDeclaration, fate: Fate): void {
  walker.token(`enum ${node.id.name}`);
  walker.inScope(node, false, () => {
    for (const { id, initializer } of node.body.members) {
      const name = keyOf(id, false) ?? "";
      walker.token(`:${name}`);
      walker.declare(name);
      if (initializer) readExpression(walker, initializer, fate);
    }
  });
}

export function readNamespace(walker: Walker, node: Node & { type: "TSModuleDeclaration" }, fate: Fate): void {
  const { atLoad } = walker;
  walker.atLoad = false;
  walker.inScope(node, true, () => {
    for (const statement of node.body?.body ?? []) readStatement(walker, statement, fate);
  });
  walker.atLoad = atLoad;
}
