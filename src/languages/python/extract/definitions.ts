import { type Fingerprint, fingerprintOf } from "../../../graph/fingerprint";
import {
  type Chain,
  type Effects,
  FIRST_PARAMETER,
  INNER_PARAMETER,
  OTHER_PARAMETER,
  type PythonSymbol,
  type Step,
} from "../facts";
import { bodyPrint, expressionPrint, headerPrint, statementPrint } from "../syntax/fingerprint";
import type { Assign, ClassDef, Expression, FunctionDef, Import, ImportFrom, Statement, Text } from "../syntax/tree";
import { blankSymbol } from "./blank";
import { readBody, readClause, readImport } from "./bodies";
import { classFaults, unannotatedFields } from "./class-faults";
import { Collector } from "./collector";
import { exampleCode } from "./doctest";
import { EffectNotes } from "./effects";
import { chainIn, toExpr } from "./expr";
import { typeOperationsOf } from "./operations";
import { hasFieldsOutOfOrder, recordShape } from "./records";
import { importedNames, qualify, Scope } from "./scope";
import { addStep, makeStep, placesIn, readValue } from "./steps";

/** The symbols of one file, and how functions and classes become them. */
export class Definitions {
  readonly symbols = new Map<string, PythonSymbol>();
  /** The names that functions declare `global`. */
  readonly globals = new Set<string>();
  readonly globalBindings: [name: string, chain: Chain][] = [];
  /** The fingerprint of the blocks around the statement being read, so that moving it to another branch is a change. */
  context: Fingerprint = 0;
  hasLazyAnnotations = false;

  /** The symbol of a name, with `print` added to its fingerprint. */
  symbol(name: string, kind: PythonSymbol["kind"], line: number, print: Fingerprint): PythonSymbol {
    let symbol = this.symbols.get(name);
    if (!symbol) {
      symbol = blankSymbol(name, kind, line);
      this.symbols.set(name, symbol);
    } else if (symbol.kind === "variable" || kind === "class") symbol.kind = kind;
    symbol.print = fingerprintOf(symbol.print, this.context, print);
    return symbol;
  }

  readonly define = (node: FunctionDef | ClassDef, scope: Scope, notes?: EffectNotes): PythonSymbol => {
    const header = headerPrint(node);
    const kind = node.kind === "class" ? "class" : scope.kind === "class" ? "method" : "function";
    // A class's fingerprint is its shape. Its methods are symbols of their own.
    const print = node.kind === "class" ? header : fingerprintOf(header, bodyPrint(node.body));
    const symbol = this.symbol(qualify(scope.symbol, node.name), kind, node.line, print);
    symbol.column ??= node.column;
    symbol.endLine = node.endLine;
    if (scope.kind === "function" || scope.symbol.local) symbol.local = true;
    noteDocstring(symbol, node.docstring);
    for (const decorator of node.decorators) {
      const base = { role: "decorator", line: decorator.line, print: expressionPrint(decorator) } as const;
      addStep(
        symbol,
        makeStep(base, scope, (reader, step) => readValue(decorator, reader, step)),
      );
    }
    if (node.kind === "class") this.readClass(node, symbol, scope);
    else {
      symbol.header = fingerprintOf(symbol.header ?? 0, this.context, header);
      this.readFunction(node, symbol, scope, notes);
    }
    return symbol;
  };

  private readFunction(
    node: FunctionDef,
    symbol: PythonSymbol,
    outer: Scope,
    outerNotes: EffectNotes | undefined,
  ): void {
    const { parameters, returns, decorators, typeParameters, body } = node;
    const typed = typeScope(outer, typeParameters);
    // Frameworks build values from the annotations of what they are handed, and containers from a constructor's.
    const typeUse = decorators.length > 0 || node.name === "__init__" || node.name === "__call__" ? "keep" : "type";
    if (
      returns ||
      parameters.some(({ annotation, initial }) => annotation || (initial && initial.kind !== "constant"))
    ) {
      const step = makeStep({ role: "header", line: node.line, print: 0 }, typed, (reader, own) => {
        for (const { annotation, initial } of parameters) {
          reader.annotation(annotation, initial?.kind === "call" ? "keep" : typeUse);
          if (initial) this.readEagerly(own, () => reader.read(initial, initial.kind === "call" ? "given" : "keep"));
        }
        reader.annotation(returns, typeUse);
      });
      addStep(symbol, step);
    }
    symbol.parameters = parameters
      .filter(({ form }) => !form.endsWith("star"))
      .map(({ name, initial }) => (initial ? `${name}=` : name));

    const scope = new Scope("function", symbol, typed);
    const isStatic = decorators.some((decorator) => decorator.kind === "name" && decorator.id === "staticmethod");
    const hasSelf = symbol.kind === "method" && !isStatic;
    const depth = outerNotes ? (outer.parent?.symbol.local || outer.symbol.local ? 2 : 1) : 0;
    parameters.forEach(({ name, initial, form }, index) => {
      const local = scope.bind(name);
      if (initial) local.values.push({ value: initial, element: false });
      local.parameter = true;
      if (form === "double-star") scope.keywords = name;
      const place = index - (hasSelf ? 1 : 0);
      if (depth > 0) local.origins = depth === 1 && place === 0 && !form.endsWith("star") ? INNER_PARAMETER : 0;
      else if (place >= 0) local.origins = place === 0 ? FIRST_PARAMETER : OTHER_PARAMETER;
      // Here the class itself is what is handed over.
      else if (node.name === "__init_subclass__") local.origins = FIRST_PARAMETER;
    });
    // A wrapper stands for the function that it wraps.
    const wrapped = outer.locals.get(node.name);
    if (wrapped && outerNotes) wrapped.origins = depth === 1 ? FIRST_PARAMETER : INNER_PARAMETER;
    scope.gather(body);
    for (const name of scope.globals ?? []) this.globals.add(name);
    if (scope.globalBindings) this.globalBindings.push(...scope.globalBindings);

    const effects: Effects = symbol.effects ?? {};
    const self = hasSelf ? parameters[0]?.name : undefined;
    readBody(
      body,
      scope,
      outerNotes?.nested(depth) ?? new EffectNotes(effects, FIRST_PARAMETER | OTHER_PARAMETER, self),
      this.define,
    );
    if (parameters[hasSelf ? 1 : 0]?.initial && effects.returns) effects.optional = true;
    if (node.name === "__set_name__" && JSON.stringify(body).includes(`"id":"${parameters[1]?.name}"`))
      effects.usesOwner = true;
    if (Object.keys(effects).length > 0) symbol.effects = effects;
    const [only] = body;
    if (body.length === 1 && only!.kind === "return" && !symbol.local && isShort(only!.values[0]))
      symbol.result = toExpr(only!.values[0]!, scope);
  }

  /** Reads a value that stands among annotations. */
  private readEagerly(step: Step, read: () => void): void {
    const before = step.refs?.length ?? 0;
    read();
    if (this.hasLazyAnnotations && step.refs && step.refs.length > before)
      step.eager = [...(step.eager ?? []), ...step.refs.slice(before).map(([chain]) => chain)];
  }

  private readClass(node: ClassDef, symbol: PythonSymbol, outer: Scope): void {
    const typed = typeScope(outer, node.typeParameters);
    const bare = (base: Expression): Expression => (base.kind === "subscript" ? base.object : base);
    symbol.bases = [...(symbol.bases ?? []), ...node.bases.map((base) => chainIn(bare(base), typed) ?? "")];
    const metaclass = node.keywords.find(({ name }) => name === "metaclass");
    if (metaclass) symbol.metaclass = chainIn(metaclass.value, typed) ?? "";
    const header = makeStep({ role: "header", line: node.line, print: 0 }, typed, (reader) => {
      for (const base of node.bases) {
        reader.read(bare(base), base.kind === "call" ? "chained" : "type");
        reader.check(typeOperationsOf(base, typed));
        if (base.kind === "subscript") reader.annotation(base.index, "keep");
      }
      for (const { value } of node.keywords) reader.read(value, "keep");
      for (const { values } of node.typeParameters) for (const value of values) reader.annotation(value, "keep");
    });
    addStep(symbol, header);
    const unbound = new Set<string>();
    this.readClassBody(node.body, symbol, new Scope("class", symbol, typed), unbound);
    if (node.typeParameters.length > 0) symbol.fields = [...(symbol.fields ?? []), ["__type_params__", null]];
    if (hasFieldsOutOfOrder(node)) header.runs = symbol.print;
    const unsure = unsureMembers(node.body, false);
    if (unsure.length > 0) symbol.unsure = unsure;
    const unannotated = node.bases.length > 0 ? unannotatedFields(node) : [];
    if (unannotated.length > 0) symbol.unannotated = unannotated;
    symbol.record = recordShape(node);
    const faults = classFaults(node, this.hasLazyAnnotations);
    for (const [name] of symbol.fields ?? []) if (unbound.has(name)) faults.push(`${name} is read before it is set`);
    if (faults.length > 0) symbol.faults = faults;
  }

  /** Adds to `unbound` the names that the decorators and defaults of methods use, and that the class does not have yet. */
  private readClassBody(body: Statement[], symbol: PythonSymbol, scope: Scope, unbound: Set<string>): void {
    for (const statement of body) {
      if (statement.kind === "function" || statement.kind === "class") {
        const member = this.define(statement, scope);
        for (const { refs } of member.steps ?? [])
          for (const [chain, use] of refs ?? []) {
            const name = chain.split(".", 1)[0]!;
            if (use !== "type" && !scope.locals.has(name)) unbound.add(name);
          }
        scope.bind(statement.name, `=${member.name}:`);
        // `class Meta` and `class Config` are read by whatever reads the outer class.
        if (member.kind === "class") new Collector(symbol).ref(`=${member.name}:`, "keep", statement.line);
      } else if (statement.kind === "compound") {
        for (const clause of statement.clauses) {
          const print = fingerprintOf(clause.keyword, ...clause.values.map(expressionPrint));
          symbol.print = fingerprintOf(symbol.print, statementPrint(statement));
          addStep(
            symbol,
            makeStep({ role: "control", line: clause.line, print }, scope, (reader) => readClause(clause, reader)),
          );
          for (const target of clause.targets) if (target) scope.bindTarget(target, null);
          this.readClassBody(clause.body, symbol, scope, unbound);
        }
      } else this.readField(statement, symbol, scope);
    }
  }

  /** What a class's body imports becomes a member, and is loaded with the module unless a function defines the class. */
  private readClassImport(statement: Import | ImportFrom, symbol: PythonSymbol, step: Step): void {
    const out = new Collector(step);
    readImport(statement, out);
    for (const [, chain] of importedNames(statement)) out.ref(chain, "keep", statement.line);
    if (!symbol.local) readImport(statement, new Collector(this.symbols.get("")!));
  }

  private readField(statement: Statement, symbol: PythonSymbol, scope: Scope): void {
    if (statement.kind === "pass" || (statement.kind === "expression" && statement.values[0]!.kind === "text")) return;
    const print = statementPrint(statement);
    symbol.print = fingerprintOf(symbol.print, print);
    const step = makeStep({ role: "value", line: statement.line, print }, scope, (reader, own) => {
      if (statement.kind === "import" || statement.kind === "from") this.readClassImport(statement, symbol, own);
      else if (statement.kind === "assign") {
        reader.annotation(statement.annotation, "keep");
        const { value } = statement;
        if (value) this.readEagerly(own, () => readValue(value, reader, own));
        for (const target of statement.targets) reader.target(target);
        const places = statement.targets.flatMap((target) => placesIn(target, scope)).filter(isOutside);
        if (places.length > 0 && !symbol.local) own.writes = places;
        for (const name of matchedByPosition(statement)) new Collector(own).member(name, statement.line);
      } else if ("values" in statement) for (const value of statement.values) reader.read(value, "pass");
    });
    if (Object.values(step).filter((value) => value !== undefined).length > 3) addStep(symbol, step);
    if (statement.kind === "assign") {
      const names = statement.targets.flatMap((target) => (target.kind === "tuple" ? target.items : [target]));
      for (const target of names) {
        if (target.kind !== "name") continue;
        symbol.fields ??= [];
        symbol.fields.push([target.id, statement.targets.includes(target) ? fieldValue(statement.value, scope) : null]);
      }
    }
    scope.gather([statement]);
  }
}

/**
 * The names in a class's body that may leave a base's member in force.
 *
 *     name: str
 *     if TYPE_CHECKING:
 *         def save(self) -> Self: ...
 */
function unsureMembers(body: Statement[], isInBlock: boolean): string[] {
  const names: string[] = [];
  for (const statement of body) {
    if (statement.kind === "compound")
      names.push(...statement.clauses.flatMap((clause) => unsureMembers(clause.body, true)));
    else if (statement.kind === "function" && isInBlock) names.push(statement.name);
    else if (statement.kind === "assign" && (isInBlock || !statement.value))
      for (const target of statement.targets) if (target.kind === "name") names.push(target.id);
  }
  return names;
}

/** Whether a place belongs to a module, rather than to the class whose body writes to it. */
function isOutside(place: Chain): boolean {
  return /^[^$=]/.test(place);
}

/** `case Point(x, y)` reads the attributes that `__match_args__` lists. */
function matchedByPosition({ targets: [target], value }: Assign): string[] {
  if (target?.kind !== "name" || target.id !== "__match_args__" || value?.kind !== "tuple") return [];
  return value.items.flatMap((item) => (item.kind === "text" ? item.value : []));
}

/** `None` is kept as `false`, since `test_x = None` switches an inherited test off. */
function fieldValue(value: Expression | null, scope: Scope): ReturnType<typeof toExpr> {
  return value?.kind === "constant" && value.value === "None" ? false : toExpr(value, scope);
}

export function noteDocstring(symbol: PythonSymbol, docstring: Text | null): void {
  if (!docstring) return;
  symbol.docstring = fingerprintOf(symbol.docstring ?? 0, docstring.value);
  const code = docstring.value.includes(">>>") ? exampleCode(docstring.value) : "";
  if (code !== "") symbol.doctest = (symbol.doctest ?? "") + code;
}

function typeScope(outer: Scope, parameters: { name: string }[]): Scope {
  if (parameters.length === 0) return outer;
  const scope = new Scope("inline", outer.symbol, outer);
  for (const { name } of parameters) scope.bind(name.replaceAll("*", ""));
  return scope;
}

/** Whether a result is of the kind that helpers for URLs and paths return, or a list of new objects. */
function isShort(result: Expression | undefined): boolean {
  if (result?.kind === "list") return result.items[0]?.kind === "call";
  return result !== undefined && ["text", "template", "operation", "call", "name"].includes(result.kind);
}
