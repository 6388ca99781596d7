import type { Node } from "oxc-parser";
import type { Definition } from "../facts";

/** An expression, with the scope in which its names are looked up once every declaration has been seen. */
export interface Scoped {
  node: Node;
  scope: Scope;
}

/** A module, or a name that may stand for one, and the properties taken from it. */
export interface Alias {
  module: string | null;
  names: string[];
  scope: Scope;
}

/** `x = v`, `x.a.b = v` or `x.a.push(v)`. A `null` key is computed. */
export interface Write {
  name: string;
  scope: Scope;
  keys: (string | null)[];
  values: Node[];
  /** Absent for a second declaration. */
  offset?: number;
  /** `replace` always happens, and `assign` may. What `change` leaves is not known. */
  how: "replace" | "assign" | "append" | "merge" | "change";
}

export interface Variable {
  name: string;
  id: number;
  /** The index of the unit that declares it. */
  unit: number;
  scope: Scope;
  /** For a name of the top level that is not hoisted with its value: the offset before which it has none. */
  readableFrom?: number;
  /** Set when it is a symbol, under this qualified name. */
  definition?: Definition & { name: string };
  alias?: Alias | undefined;
  /** For an alias: `const`, `let` or `var`. */
  keyword?: string;
  /** It is declared by `import * as`. */
  isNamespace?: true;
  /** Its first value is what these keys lead to in the expression. A `null` key is any. */
  source?: Scoped & { keys: (string | number | null)[] };
  /** It is declared without a value, as in `let x;`. A parameter has one, though no `source`. */
  startsEmpty?: true;
  writes?: Write[];
  /** For a parameter of a top-level function: the function, and the place in its list. */
  parameter?: [owner: Definition, place: number];
  /** For a parameter of a function or a method that is a symbol, or a part of one: its place in the list. */
  place?: number;
  used?: boolean;
}

export class Scope {
  private variables: Map<string, Variable> | undefined;
  /** Where `var` declares. */
  readonly hoisting: Scope;

  constructor(
    readonly parent: Scope | undefined,
    isFunction: boolean,
  ) {
    this.hoisting = isFunction || !parent ? this : parent.hoisting;
  }

  own(name: string): Variable | undefined {
    return this.variables?.get(name);
  }

  add(variable: Variable): void {
    this.variables ??= new Map();
    this.variables.set(variable.name, variable);
  }

  all(): Iterable<Variable> {
    return this.variables?.values() ?? [];
  }

  find(name: string): Variable | undefined {
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const variable = scope.variables?.get(name);
      if (variable) return variable;
    }
    return undefined;
  }
}
