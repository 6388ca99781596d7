import { MADE_NAME } from "../../../linking/members";
import type { PythonSymbol } from "../facts";
import type { Assign, ClassDef, Clause, FunctionDef, Import, ImportFrom, Statement } from "../syntax/tree";
import { readDefaultedEntry } from "./calls";
import { Collector } from "./collector";
import type { EffectNotes } from "./effects";
import { extendFilledLocals } from "./expr";
import { ExpressionReader } from "./expressions";
import { redirectByHeader, rewriteByAssignment } from "./requests";
import { moduleOf, type Scope } from "./scope";
import { calledName, holdsComposedText, isSetDefault } from "./shapes";

export type Define = (definition: FunctionDef | ClassDef, scope: Scope, notes: EffectNotes | undefined) => PythonSymbol;

/** Reads the statements of a function into its symbol. `define` takes care of the definitions in it. */
export function readBody(body: Statement[], scope: Scope, notes: EffectNotes | undefined, define: Define): void {
  const out = new Collector(scope.symbol);
  const reader = new ExpressionReader(out, scope, notes);
  const visit = (statement: Statement): void => {
    switch (statement.kind) {
      case "function":
      case "class":
        out.ref(`=${define(statement, scope, notes).name}:`, "keep", statement.line);
        break;
      case "assign":
        readAssignment(statement, reader, out);
        if (statement.value) for (const target of statement.targets) notes?.assign(target, statement.value, scope);
        break;
      case "import":
      case "from":
        readImport(statement, out);
        break;
      case "compound":
        for (const clause of statement.clauses) {
          readClause(clause, reader);
          clause.body.forEach(visit);
        }
        break;
      case "global":
      case "nonlocal":
        break;
      default:
        if (statement.kind === "raise" || statement.kind === "assert") notes?.raise();
        for (const value of statement.values) {
          if (statement.kind === "return") notes?.returned(value, scope);
          if (
            statement.kind === "return" &&
            value.kind === "call" &&
            calledName(value) === "getattr" &&
            value.args.length === 2
          )
            scope.symbol.callsValue = true;
          if (statement.kind === "del") reader.target(value);
          else if (statement.kind === "expression" && isSetDefault(value)) reader.read(value, "write");
          else if (value.kind !== "text" || statement.kind !== "expression")
            reader.read(value, statement.kind === "return" ? "keep" : "pass");
        }
    }
  };
  body.forEach(visit);
  readDefaultedLocals(reader);
  extendFilledLocals(scope);
  if (reader.callsComputed) {
    assumeCalled(scope.symbol);
    scope.symbol.callsValue = true;
  }
  // Checking `name in TABLE` before `TABLE[name] = entry` is part of writing.
  const refs = scope.symbol.refs ?? [];
  for (const ref of refs)
    if ((ref[1] === "probe" || ref[1] === "count") && refs.some(([chain, use]) => use === "write" && chain === ref[0]))
      ref[1] = "write";
}

/** After `entries = TABLE.setdefault(kind, [])`, the function reads the table unless it goes on to fill `entries`. */
function readDefaultedLocals(reader: ExpressionReader): void {
  for (const { filled, values } of reader.scope.locals.values()) {
    if (!filled) for (const { value } of values) if (value && isSetDefault(value)) readDefaultedEntry(reader, value);
  }
}

/**
 * A function that calls a value it has computed may be calling anything that it mentions, or that its calls returned.
 *
 *     parse = fast_parse if text.isascii() else slow_parse
 *     parse(text)
 */
function assumeCalled(symbol: PythonSymbol): void {
  for (const ref of symbol.refs ?? []) {
    if (ref[1] === "keep") ref[1] = "pass";
    else if (ref[1] === "call") ref[1] = "chained";
  }
}

function readAssignment({ targets, operator, value }: Assign, reader: ExpressionReader, out: Collector): void {
  for (const target of targets) {
    // Setting a docstring reads none.
    if (target.kind === "attribute" && target.name === "__doc__") reader.read(target.object, "write");
    else reader.target(target);
    if (operator !== "=") reader.read(target, "read");
    const local = operator === "+=" && target.kind === "name" ? reader.scope.find(target.id) : undefined;
    if (local?.values.some((each) => each.value?.kind === "text")) out.member(MADE_NAME, target.line);
    else if (target.kind === "name" && !reader.scope.find(target.id)) out.ref(target.id, "write", target.line);
  }
  if (!value) return;
  const [target] = targets;
  if (target?.kind === "subscript") out.call(redirectByHeader(target.index, value, reader.scope));
  if (target) out.call(rewriteByAssignment(target, value, reader.scope));
  const isDoctestGlobal =
    target?.kind === "subscript" && target.object.kind === "name" && target.object.id === "doctest_namespace";
  if (targets.length === 1 && target!.kind === "name" && holdsComposedText(target!.id, reader.scope))
    reader.composed(value, false);
  else if (isSetDefault(value) && target!.kind === "name" && reader.scope.locals.has(target!.id))
    reader.read(value, "write");
  // pytest's `doctest_namespace["np"] = numpy` hands a module to the doctests, which name what they use of it.
  else reader.read(value, isDoctestGlobal ? "probe" : "keep");
}

export function readClause({ keyword, values, targets }: Clause, reader: ExpressionReader): void {
  for (const value of values) {
    if (keyword.startsWith("except")) reader.read(value, "type");
    else reader.read(value, keyword.endsWith("with") && value.kind === "call" ? "chained" : "read");
  }
  for (const target of targets) if (target) reader.target(target);
}

export function readImport(statement: Import | ImportFrom, out: Collector): void {
  if (statement.kind === "import") for (const { name } of statement.names) out.imports([name, [], statement.line]);
  else out.imports([moduleOf(statement), statement.names.map(({ name }) => name), statement.line]);
}
