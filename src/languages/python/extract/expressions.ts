import { appendTo, type Operation as Checked, QUOTED, type Use } from "../facts";
import type { Comprehension, Expression, Field, Lambda, Name, Operation, Subscript } from "../syntax/tree";
import { readCall } from "./calls";
import { attributesOf, isPlainKey, isSuper, rootOf, spell } from "./chains";
import type { Collector } from "./collector";
import type { EffectNotes } from "./effects";
import { toExpr } from "./expr";
import { operationsOf, typeOperationsOf } from "./operations";
import { redirectByHeader, requestByValue } from "./requests";
import { type Local, partsOfTarget, Scope } from "./scope";
import {
  calledName,
  classListedIn,
  formattedAttributes,
  isComposedLocal,
  isComposedText,
  isSetDefault,
  lastName,
  quotedTypes,
} from "./shapes";

const COMPARISON = /^(==|!=|<|>|is|in|not)/;
const GENERIC = /^(list|dict|(frozen)?set|tuple|type|(?!Literal$)[A-Z][a-z]\w*)$/;

/** Reads expressions, and tells a collector what they use and how. */
export class ExpressionReader {
  /** The expressions met that run code, apart from those in lambdas. */
  running: Expression[] | undefined;
  /** Where `running` is kept: the operations that take only some values. */
  operations: Checked[] | undefined;
  /** Whether a value that was computed here is called, so that anything mentioned here may be. */
  callsComputed = false;
  /** The names of the module that `:=` binds here. */
  assigned: string[] | undefined;
  /** Inside a lambda: what is done with the lambda, which then goes for everything in it. */
  deferred: Use | undefined;
  composing = false;

  constructor(
    readonly out: Collector,
    public scope: Scope,
    readonly notes?: EffectNotes,
  ) {}

  read(node: Expression, use: Use): void {
    if (node.kind === "constant") return;
    if (this.running && node.kind !== "call") this.check(operationsOf(node, this.scope));
    if (node.kind !== "name" && !this.composing && isComposedText(node, this.scope)) {
      this.composed(node, true);
      return;
    }
    switch (node.kind) {
      case "name":
        this.chain(node, use);
        break;
      case "attribute":
        if (use === "pass" || use === "keep" || use === "given") this.out.call(requestByValue(node, this.scope));
        this.chain(node, use);
        break;
      case "call":
        readCall(this, node, use);
        break;
      case "subscript":
        this.subscript(node, use);
        break;
      case "text":
        if (!this.composing) this.out.string(node.value, node.line);
        if (node.value.includes("{"))
          for (const name of formattedAttributes(node.value)) this.out.member(name, node.line);
        break;
      case "template":
        this.fields(node.parts);
        break;
      case "list":
      case "tuple":
      case "set":
        this.readAll(node.items, use === "read" || use === "keyed" ? "pass" : use);
        break;
      case "dictionary":
        for (const { key, value } of node.entries) {
          this.out.call(redirectByHeader(key, value, this.scope));
          if (key) this.read(key, use);
          this.read(value, use === "read" || use === "keyed" ? "pass" : use);
        }
        break;
      case "comprehension":
        this.comprehension(node, use);
        break;
      case "lambda":
        this.lambda(node, use);
        break;
      case "walrus":
        if (this.scope.kind !== "module") this.scope.bind(node.name);
        else this.assigned = [...(this.assigned ?? []), node.name];
        this.read(node.value, "pass");
        break;
      case "operation":
        this.operation(node, use);
        break;
    }
  }

  check(operations: Checked[]): void {
    if (operations.length === 0 || this.deferred) return;
    this.operations ??= [];
    for (const operation of operations) this.operations.push(operation);
  }

  readAll(nodes: Expression[], use: Use): void {
    for (let index = 0; index < nodes.length; index++) this.read(nodes[index]!, use);
  }

  /** A string or path that is put together. Unless it is `whole`, it is only a local's value, and its uses name things. */
  composed(node: Expression, whole: boolean): void {
    if (whole) this.out.text(toExpr(node, this.scope), node.line);
    this.composing = true;
    this.read(node, "part");
    this.composing = false;
  }

  /** The left side of an assignment. */
  target(node: Expression): void {
    if (node.kind === "attribute") {
      this.out.member(node.name, node.line);
      this.read(node.object, "write");
    } else if (node.kind === "subscript") {
      const local = node.object.kind === "name" ? this.scope.find(node.object.id) : undefined;
      if (local?.values.some(({ value }) => value && isSetDefault(value))) local.filled = true;
      this.read(node.object, "write");
      this.read(node.index, "keep");
    } else for (const part of partsOfTarget(node)) this.target(part);
  }

  /** A type, in which a string is a forward reference. `use` is `keep` where a library may build values from it. */
  annotation(node: Expression | null, use: Use): void {
    if (!node) return;
    if (this.running) this.check(typeOperationsOf(node, this.scope).map((each) => ({ ...each, inAnnotation: true })));
    if (node.kind === "text") {
      for (const name of node.value.match(/[\p{L}_][\p{L}\p{N}_.]*/gu) ?? []) {
        const [root = "", ...rest] = name.split(".");
        const chain = this.scope.find(root)?.chains[0] ?? root;
        if (!chain.startsWith("$"))
          this.out.ref(rest.reduce(appendTo, chain), use === "type" ? "probe" : "keep", node.line);
      }
    } else if (node.kind === "subscript") {
      const name =
        node.object.kind === "name" ? node.object.id : node.object.kind === "attribute" ? node.object.name : "";
      this.annotation(node.object, use);
      if (name === "Literal") this.read(node.index, use);
      else this.annotation(node.index, use);
    } else if (node.kind === "tuple" || node.kind === "list") for (const item of node.items) this.annotation(item, use);
    else if (node.kind === "operation") for (const operand of node.operands) this.annotation(operand, use);
    else this.read(node, use);
  }

  chain(node: Expression, use: Use, extra?: string): void {
    const root = rootOf(node);
    if (root.kind === "name") {
      const local = this.scope.find(root.id);
      if (!local) this.out.ref(spell(root.id, node, extra), this.deferred ?? use, node.line);
      if (!local || !this.local(root, local, node, use, extra)) return;
    } else if (root.kind === "call" && isSuper(root)) {
      this.out.member(`^${attributesOf(node, extra)[0]}`, node.line);
      for (const arg of root.args) this.read(arg, "type");
    } else this.read(root, root.kind === "call" ? "chained" : use === "write" ? use : "read");
    if (node === root && extra === undefined) return;
    const attributes = attributesOf(node, extra);
    const listed = attributes.includes("__dict__") ? classListedIn(node) : undefined;
    if (listed) this.out.call({ callee: ["name", "vars"], args: [toExpr(listed, this.scope)], line: node.line });
    // Filling `self.items` does not read what is in it.
    if (use === "write") attributes.push(`=${attributes.pop()}`);
    for (const name of attributes) this.out.member(name, node.line);
  }

  /** A chain that starts at a local name. Returns whether that may be a value, rather than an import or a definition. */
  private local(root: Name, local: Local, node: Expression, use: Use, extra: string | undefined): boolean {
    const { chains } = local;
    let isValue = false;
    for (let index = 0; index < chains.length; index++) {
      if (chains[index]![0] === "$") isValue = true;
      else this.out.ref(spell(chains[index]!, node, extra), this.deferred ?? use, node.line);
    }
    // `NAME = NAME` in a class body reads the module's.
    if (local.scope.kind === "class" && isValue) this.out.ref(spell(root.id, node, extra), "keep", node.line);
    if (!this.composing && isComposedLocal(local)) this.out.text(toExpr(root, this.scope), node.line);
    return isValue;
  }

  private subscript(node: Subscript, use: Use): void {
    this.notes?.lookUp(node, this.scope);
    if (!this.deferred && use !== "type") this.running?.push(node);
    const { object, index } = node;
    const name = object.kind === "call" ? calledName(object) : object.kind === "attribute" ? object.name : "";
    // `globals()[name]` and `sys.modules[name]` are look-ups by name, as `getattr` is.
    if (name === "globals" || name === "modules") {
      this.out.call({
        callee: ["name", `${name}[]`],
        args: [toExpr(index, this.scope), use === "write"],
        line: node.line,
      });
    }
    if (name !== "globals")
      this.read(
        object,
        use === "write" || use === "type" || use === "part" ? use : isPlainKey(index) ? "keyed" : "read",
      );
    this.read(index, use === "type" ? use : "keep");
    if (this.running && use !== "type" && GENERIC.test(lastName(object))) this.forwardReferences(index);
  }

  /** The quoted types in a value that is itself a type: `Node = Union["Leaf", "Group"]`. */
  forwardReferences(node: Expression): void {
    if (node.kind === "text") for (const name of quotedTypes(node.value)) this.out.member(QUOTED + name, node.line);
    else if (node.kind === "tuple" || node.kind === "list") for (const item of node.items) this.forwardReferences(item);
    else if (node.kind === "dictionary") for (const { value } of node.entries) this.forwardReferences(value);
    else if (node.kind === "subscript" && GENERIC.test(lastName(node.object))) this.forwardReferences(node.index);
  }

  private operation(node: Operation, use: Use): void {
    const { operator, operands } = node;
    if (operator === "match-capture") {
      if (operands[0]!.kind === "text" && this.scope.kind !== "module") this.scope.bind(operands[0]!.value);
    } else if (operator === "match-keyword" && operands[0]!.kind === "text")
      this.out.member(operands[0]!.value, node.line);
    else if (operator.startsWith("yield")) this.scope.symbol.yields = true;
    if (!this.deferred && !this.composing && (operator === "/" || operator === "//" || operator === "%"))
      this.running?.push(node);
    if (isOwnNameCheck(node)) {
      this.read(operands[0]!, "probe");
      return;
    }
    const isChoice = operator === "if" || operator === "or" || operator === "and" || operator === "await";
    // `A + B` at the top level belongs to the variable that stores it.
    const inner =
      isChoice || use === "part" || use === "type"
        ? use
        : COMPARISON.test(operator)
          ? "probe"
          : use === "keep" && this.running
            ? use
            : "read";
    operands.forEach((operand, index) => {
      if (index > 0 || !operator.startsWith("match-") || operator === "match-class")
        this.read(operand, operator === "if" && index === 1 ? "read" : inner);
    });
  }

  private fields(parts: (string | Field)[]): void {
    for (const part of parts) {
      if (typeof part === "string") continue;
      this.read(part.value, "part");
      this.fields(part.format);
    }
  }

  private comprehension(node: Comprehension, use: Use): void {
    if (!this.deferred) this.running?.push(node);
    const outer = this.scope;
    const inner = new Scope("inline", outer.symbol, outer);
    for (const { target, source, conditions } of node.loops) {
      this.read(source, "read");
      this.scope = inner;
      inner.bindTarget(target, source, true);
      for (const condition of conditions) this.read(condition, "read");
    }
    for (const result of node.results) this.read(result, use === "keep" || use === "given" ? use : "pass");
    this.scope = outer;
  }

  private lambda(node: Lambda, use: Use): void {
    const { scope, deferred, composing } = this;
    for (const { initial } of node.parameters) if (initial) this.read(initial, use);
    this.scope = new Scope("inline", scope.symbol, scope.kind === "class" ? scope.parent : scope);
    for (const { name } of node.parameters) this.scope.bind(name).parameter = true;
    this.deferred ??= use === "keep" || use === "given" ? use : "pass";
    this.composing = false;
    this.read(node.body, "keep");
    this.scope = scope;
    this.deferred = deferred;
    this.composing = composing;
  }
}

/**
 * Strings that an object's own name is only compared with are not names to look anything up by.
 *
 *     if self.name in {"read_gml", "parse_gml"}:
 */
function isOwnNameCheck({ operator, operands }: Operation): boolean {
  const subject = operands[0];
  const other = operands[1];
  if (subject?.kind !== "attribute" || !other || !/^(==|!=|in|not in)$/.test(operator)) return false;
  const isOwn = subject.name === "__name__" || (subject.object.kind === "name" && subject.object.id === "self");
  const items = other.kind === "set" || other.kind === "tuple" || other.kind === "list" ? other.items : [other];
  return isOwn && items.every((item) => item.kind === "text" && /^\w+$/.test(item.value));
}
