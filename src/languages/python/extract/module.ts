import { addTo } from "../../../base/collections";
import { fingerprintOf } from "../../../graph/fingerprint";
import { EACH, type Expr, isTagged } from "../../../linking/expression";
import type { Binding, Operand, PythonFacts, PythonSymbol, Step } from "../facts";
import { bodyPrint, expressionPrint, statementPrint } from "../syntax/fingerprint";
import { namesIn } from "../syntax/nodes";
import type { Assign, Clause, Expression, Module, Simple, Statement } from "../syntax/tree";
import { readBody, readClause, readImport } from "./bodies";
import { Collector } from "./collector";
import { Definitions, noteDocstring } from "./definitions";
import { toExpr } from "./expr";
import { demanding, typeOf } from "./operations";
import { importedNames, moduleOf, Scope } from "./scope";
import { FILLERS, isMainGuard, isTypingGuard, lastName } from "./shapes";
import { addStep, makeStep, placeOf, placesIn, readValue } from "./steps";

export const MAIN = "__main__";

/** Reads a module's top level, where each statement binds names, runs code, or both. */
export class ModuleReader {
  private readonly definitions = new Definitions();
  private readonly module = this.definitions.symbol("", "module", 1, 0);
  private readonly scope = new Scope("module", this.module);
  private readonly bindings = new Map<string, Binding[]>();
  private readonly facts: PythonFacts = { symbols: [], bindings: [], stars: [] };
  private allIsComputed = false;
  private typing = false;

  read({ docstring, body }: Module): PythonFacts {
    noteDocstring(this.module, docstring);
    this.block(body);
    for (const name of this.definitions.globals) if (!this.bindings.has(name)) this.variable(name, 1, 0, null);
    for (const [name, chain] of this.definitions.globalBindings) this.bind(name, chain, 1);
    if (this.definitions.hasLazyAnnotations) this.facts.lazyAnnotations = true;
    if (this.allIsComputed) delete this.facts.all;
    return { ...this.facts, symbols: [...this.definitions.symbols.values()], bindings: [...this.bindings] };
  }

  private block(body: Statement[]): void {
    for (const statement of body) {
      switch (statement.kind) {
        case "function":
        case "class":
          this.bind(statement.name, `=${this.definitions.define(statement, this.scope).name}:`, statement.line);
          break;
        case "import":
        case "from":
          for (const [name, chain] of importedNames(statement)) this.bind(name, chain, statement.line);
          if (statement.kind === "from" && statement.names[0]!.name === "*")
            this.facts.stars.push([moduleOf(statement), statement.line]);

          if (statement.kind === "from" && statement.module === "__future__")
            this.definitions.hasLazyAnnotations ||= statement.names.some(({ name }) => name === "annotations");
          if (!this.typing) readImport(statement, new Collector(this.module));
          // Whether an import may fail, and what stands in for it, depends on the blocks around it.
          if (!this.typing && this.definitions.context !== 0)
            this.definitions.symbol("", "module", 1, statementPrint(statement));
          break;
        case "assign":
          this.assignment(statement);
          break;
        case "compound":
          this.compound(statement.clauses);
          break;
        case "global":
        case "nonlocal":
        case "pass":
          break;
        default:
          this.effect(statement);
      }
    }
  }

  private compound(clauses: Clause[]): void {
    const { definitions, typing } = this;
    const outer = definitions.context;
    let context = outer;
    for (const clause of clauses) {
      const { keyword, values, targets, body, line } = clause;
      if (keyword === "if" && isMainGuard(values[0])) {
        this.main(clause);
        continue;
      }
      this.typing = typing || (keyword === "if" && isTypingGuard(values[0]));
      const print = fingerprintOf(
        keyword,
        ...[...values, ...targets].map((node) => (node ? expressionPrint(node) : 0)),
      );
      context = fingerprintOf(context, print);
      definitions.context = context;
      let assigned: string[] = [];
      const read = (role: Step["role"]): Step =>
        makeStep({ role, line, print }, this.scope, (reader) => {
          readClause(clause, reader);
          assigned = reader.assigned ?? [];
        });
      if (!this.typing) addStep(this.module, read("control"));
      for (const name of assigned) addStep(this.variable(name, line, print, null), read("value"));
      const value = keyword === "for" && targets[0]?.kind === "name" ? toExpr(values[0]!, this.scope) : null;
      for (const name of targets.flatMap(namesIn)) {
        addStep(this.variable(name, line, print, value && ["member", value, EACH]), read("value"));
      }
      this.block(body);
    }
    definitions.context = outer;
    this.typing = typing;
  }

  /** The block runs only when the file is the program, so it is read as a function. */
  private main({ body, line }: Clause): void {
    const symbol = this.definitions.symbol(MAIN, "main", line, bodyPrint(body));
    const scope = new Scope("function", symbol, this.scope);
    scope.gather(body);
    // Its names are the module's too, so one that the module has already may still mean that.
    for (const [name, local] of scope.locals) if (this.bindings.has(name)) local.chains.push(name);
    readBody(body, scope, undefined, this.definitions.define);
  }

  private assignment(statement: Assign): void {
    const { targets, value, operator, annotation, line } = statement;
    const print = statementPrint(statement);
    const names = targets.flatMap(namesIn);
    if (names.includes("__all__")) {
      this.noteAll(value, operator === "=" && !this.facts.all);
      if (value && isListOfTexts(value)) {
        this.variable("__all__", line, print, toExpr(value, this.scope));
        return;
      }
    }
    if (!value) return;
    const read = (role: Step["role"]): Step =>
      makeStep({ role, line, print }, this.scope, (reader, step) => {
        reader.annotation(annotation, "type");
        if (operator === "type") reader.annotation(value, "keep");
        else readValue(value, reader, step);
        if (annotation && lastName(annotation) === "TypeAlias") reader.forwardReferences(value);
        for (const target of targets) reader.target(target);
        // Unpacking fails if the lengths differ.
        if (targets.some((target) => target.kind === "tuple") && value.kind !== "tuple") {
          reader.running!.push(value);
          reader.check(demanding("exact", [value], this.scope));
        }
      });
    const isWhole = operator === "=" && targets.every((target) => target.kind === "name");
    const added: Expr = operator === "+=" ? ["spread", toExpr(value, this.scope)] : null;
    const operand = isWhole || operator === "+=" ? typeOf(value, this.scope) : undefined;
    for (const name of names)
      addStep(this.variable(name, line, print, isWhole ? toExpr(value, this.scope) : added, operand), read("value"));
    const places = targets.flatMap((target) => placesIn(target, this.scope));
    if (this.extendsImport(statement, names[0])) places.push(names[0]!);
    if (places.length > 0) this.statement(places[0]!, { ...read("effect"), writes: places });
  }

  /**
   * `+=` and `|=` change a container in place, so the module that it came from sees them too.
   *
   *     from checks import CHECKS
   *     CHECKS += [check_stock]
   */
  private extendsImport({ operator, value }: Assign, name: string | undefined): boolean {
    if ((operator !== "+=" && operator !== "|=") || value?.kind === "constant" || value?.kind === "text") return false;
    return this.bindings.get(name ?? "")?.some(({ chain }) => !chain.startsWith("=")) ?? false;
  }

  private effect(statement: Simple): void {
    const [value] = statement.values;
    if (statement.kind === "expression" && (value!.kind === "text" || value!.kind === "constant")) return;
    const base = { line: statement.line, print: fingerprintOf(this.definitions.context, statementPrint(statement)) };
    if (statement.kind !== "expression" || value?.kind !== "call") {
      const step = makeStep({ ...base, role: "control" }, this.scope, (reader) => {
        for (const each of statement.values)
          reader.read(each, statement.kind === "del" && each.kind === "name" ? "write" : "pass");
      });
      addStep(this.module, step);
      return;
    }
    const step = makeStep({ ...base, role: "effect" }, this.scope, (reader, own) => readValue(value, reader, own));
    const { callee, args } = value;
    const filled = callee.kind === "attribute" && FILLERS.has(callee.name) ? callee.object : undefined;
    const inner = filled?.kind === "call" && filled.callee.kind === "attribute" ? filled.callee.object : filled;
    const target = callee.kind === "name" && callee.id === "setattr" ? args[0] : inner;
    const place = target && placeOf(target, this.scope);
    if (place !== undefined) step.writes = [place];
    if (step.callee?.startsWith("__all__."))
      this.noteAll(
        callee.kind === "attribute" && callee.name === "append"
          ? { kind: "list", items: args, line: 0 }
          : (args[0] ?? null),
        false,
      );
    this.statement(place ?? step.callee ?? "", step);
  }

  /** Statements about one thing share a symbol, so that their order is part of its fingerprint. */
  private statement(subject: string, step: Step): void {
    addStep(
      this.definitions.symbol(`<${subject.replaceAll(".", " ") || "statement"}>`, "statement", step.line, step.print),
      step,
    );
  }

  private variable(name: string, line: number, print: number, value: Expr, operand?: Operand): PythonSymbol {
    const isNew = !this.definitions.symbols.has(name);
    const symbol = this.definitions.symbol(name, "variable", line, print);
    const agrees = isNew || JSON.stringify(symbol.operand) === JSON.stringify(operand);
    symbol.operand = agrees && !this.definitions.globals.has(name) ? operand : undefined;
    const earlier = symbol.value ?? null;
    if (isTagged(value, "spread")) symbol.value = ["binary", "+", earlier, value[1]];
    else symbol.value = isNew ? value : ["either", [earlier, value]];
    // A function that is assigned to afterwards, as in `f = wrap(f)`, changes with more than its body.
    if (symbol.header !== undefined) symbol.header = fingerprintOf(symbol.header, print);
    this.bind(name, `=${name}:`, line);
    return symbol;
  }

  private bind(name: string, chain: string, line: number): void {
    if (this.bindings.get(name)?.some((binding) => binding.chain === chain && !binding.typing)) return;
    const binding: Binding = { chain, line };
    if (this.typing) binding.typing = true;
    if (this.definitions.context !== 0) binding.inBlock = true;
    addTo(this.bindings, name, binding);
  }

  private noteAll(value: Expression | null, fresh: boolean): void {
    if (!value || !isListOfTexts(value)) this.allIsComputed = true;
    else
      this.facts.all = [
        ...(fresh ? [] : (this.facts.all ?? [])),
        ...value.items.flatMap((item) => (item.kind === "text" ? item.value : [])),
      ];
  }
}

function isListOfTexts(node: Expression): node is Extract<Expression, { items: unknown }> {
  return (node.kind === "list" || node.kind === "tuple") && node.items.every((item) => item.kind === "text");
}
