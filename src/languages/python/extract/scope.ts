import type { Chain, PythonSymbol } from "../facts";
import type { Expression, Import, ImportFrom, Statement } from "../syntax/tree";

export interface Local {
  /** What the name stands for: `$name`, a nested definition or an import. A name that is bound in several ways has several. */
  chains: Chain[];
  /** What is assigned to it; `null` where that is not known. With `element`, it is an item of the value. */
  values: { value: Expression | null; element: boolean }[];
  /** The parameters that its value may come from, as origin bits. */
  origins: number;
  parameter: boolean;
  scope: Scope;
  /** Whether its one value is a composed text, once that is known. */
  composed: boolean | undefined;
  /** Whether its values are in the facts already. */
  noted: boolean;
  /** Whether code adds to it, as with `append`. */
  filled: boolean;
}

const SPLITS = /^r?(split|partition)$/;

/** The names of one function, class body, lambda or comprehension. The module's names are left to linking. */
export class Scope {
  readonly locals = new Map<string, Local>();
  globals: string[] | undefined;
  /** What its imports and definitions bind to names that it declares `global`. */
  globalBindings: [name: string, chain: Chain][] | undefined;
  /** The name of a function's `**` parameter. */
  keywords: string | undefined;
  private nonlocals: string[] | undefined;

  constructor(
    readonly kind: "module" | "class" | "function" | "inline",
    /** The symbol whose code this is. */
    readonly symbol: PythonSymbol,
    readonly parent?: Scope,
  ) {}

  /** A class body's names are not visible from the functions in it. */
  find(name: string): Local | undefined {
    let seesClass = true;
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      if (scope.globals?.includes(name)) return undefined;
      const local = scope.kind !== "class" || seesClass ? scope.locals.get(name) : undefined;
      if (local) return local;
      seesClass &&= scope.kind === "inline";
    }
    return undefined;
  }

  bind(name: string, chain: Chain = `$${name}`, value: Expression | null = null, element = false): Local {
    let local = this.nonlocals?.includes(name) ? this.parent?.find(name) : this.locals.get(name);
    if (!local) {
      local = {
        chains: [],
        values: [],
        origins: 0,
        parameter: false,
        scope: this,
        composed: undefined,
        noted: false,
        filled: false,
      };
      if (!this.globals?.includes(name)) this.locals.set(name, local);
      else if (chain[0] !== "$") this.globalBindings = [...(this.globalBindings ?? []), [name, chain]];
    }
    if (!local.chains.includes(chain)) local.chains.push(chain);
    local.values.push({ value, element });
    return local;
  }

  bindTarget(target: Expression, value: Expression | null, element = false): void {
    if (element && value && this.namesKeywords(value)) this.symbol.listsKeywords = true;
    if (target.kind === "name") this.bind(target.id, undefined, value, element);
    else {
      // `verb, rest = line.split()` gives each name an item of the result.
      const pieces =
        !element && value?.kind === "call" && value.callee.kind === "attribute" && SPLITS.test(value.callee.name)
          ? value
          : null;
      for (const part of partsOfTarget(target)) this.bindTarget(part, pieces, pieces !== null);
    }
  }

  /** `options`, `options.items()` or `sorted(options)`, for a parameter `**options`. */
  private namesKeywords(node: Expression): boolean {
    if (node.kind === "name") return this.find(node.id)?.scope.keywords === node.id;
    if (node.kind === "attribute") return this.namesKeywords(node.object);
    return node.kind === "call" && [node.callee, ...node.args].some((part) => this.namesKeywords(part));
  }

  /** A name that a function assigns anywhere is local everywhere in it, so its names are gathered before its code is read. */
  gather(body: Statement[]): void {
    for (const statement of body) {
      switch (statement.kind) {
        case "assign":
          if (!statement.value) break;
          for (const target of statement.targets)
            this.bindTarget(target, statement.operator === "=" ? statement.value : null);
          break;
        case "function":
        case "class":
          this.bind(statement.name, `=${qualify(this.symbol, statement.name)}:`);
          break;
        case "import":
        case "from":
          for (const [name, chain] of importedNames(statement)) this.bind(name, chain);
          break;
        case "global":
          this.globals = [...(this.globals ?? []), ...statement.names];
          break;
        case "nonlocal":
          this.nonlocals = [...(this.nonlocals ?? []), ...statement.names];
          break;
        case "compound":
          for (const { keyword, targets, values, body: block } of statement.clauses) {
            const isLoop = keyword.endsWith("for");
            targets.forEach((target, index) => {
              if (target)
                this.bindTarget(target, keyword.startsWith("except") ? null : (values[index] ?? null), isLoop);
            });
            this.gather(block);
          }
          break;
      }
    }
  }
}

export function qualify(parent: PythonSymbol, name: string): string {
  return parent.name === "" ? name : `${parent.name}.${name}`;
}

/** The targets inside `a, (b, *c)`. */
export function partsOfTarget(target: Expression): Expression[] {
  if (target.kind === "tuple" || target.kind === "list") return target.items;
  return target.kind === "operation" && target.operator === "star" ? target.operands : [];
}

export function moduleOf({ level, module }: ImportFrom): string {
  return ".".repeat(level) + module;
}

/** The names that an import binds, each with the chain that it stands for. */
export function importedNames(statement: Import | ImportFrom): [name: string, chain: Chain][] {
  if (statement.kind === "from") {
    const named = statement.names.filter(({ name }) => name !== "*");
    return named.map(({ name, as }) => [as ?? name, `${moduleOf(statement)}:${name}`]);
  }
  return statement.names.map(({ name, as }) => {
    const top = name.split(".")[0]!;
    return as ? [as, `${name}:`] : [top, `${top}:`];
  });
}
