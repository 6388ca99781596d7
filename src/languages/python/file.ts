import { derived } from "../../base/collections";
import type { Fingerprint } from "../../graph/fingerprint";
import { symbolKey } from "../../graph/keys";
import type { Fragment } from "../../graph/model";
import type { Project } from "../../graph/project";
import type { Expr } from "../../linking/expression";
import type { Value } from "../../linking/value";
import { type Call, type Chain, chainOf, type PythonFacts, type PythonSymbol, type Step } from "./facts";
import { valueKey } from "./keys";
import { evaluate } from "./resolve/constants";
import { moduleName } from "./resolve/modules";
import { externalName, type Resolution, resolve, resolveAliased } from "./resolve/names";
import { symbolsByName } from "./resolve/outline";

/** A call, with the symbol whose code makes it. */
export interface CallSite {
  call: Call;
  symbol: PythonSymbol;
  /** Set if the call is made where a definition stands: as a decorator, or at the top level of a module or class. */
  step?: Step | undefined;
}

/** What a definition or statement puts into a registry. */
interface Entry {
  name: string;
  line: number;
  /** For a decorator that stores only its own arguments: their fingerprint. */
  arguments?: Fingerprint;
}

/** One Python file while it is linked. Frameworks read its facts through this, and claim what they account for. */
export class PythonFile {
  /** The dotted name of the module. */
  readonly module: string;
  /**
   * Decorators and top-level calls that a framework has linked as registrations. They no longer tie what they are given
   * to their receiver or to the module's load. `inert` also keeps all of the step out of the load.
   */
  readonly claimed = new Map<Step, "registration" | "inert">();
  /** Rows of `refs` and `strings` that a framework has linked from a node of its own, and that the language leaves out. */
  readonly detached = new Set<unknown>();
  /** Symbols whose changes show in a framework's own nodes, so that they are not reported for themselves. */
  readonly quiet = new Set<PythonSymbol>();
  /** Functions and methods that a runner calls as tests or fixtures, or a framework as handlers, so that nothing else is taken to call them. */
  readonly runnerOwned = new Set<string>();
  /** What the file puts into each registry as it loads, by the node that the registry's readers reach. */
  readonly entries = new Map<string, Entry[]>();
  /** Patterns for further methods that a runner calls as tests, inherited ones too. */
  isTestMethod: (name: string) => boolean = (name) => name.startsWith("test");
  /** A key is hashed when it is first looked up, so each is made once. */
  private readonly keys = new Map<string, string>();
  private readonly externals = new Map<Chain, string | undefined>();
  private readonly resolved = new Map<Chain, Resolution[]>();

  constructor(
    readonly project: Project,
    readonly path: string,
    readonly facts: PythonFacts,
    readonly out: Fragment,
  ) {
    this.module = moduleName(project, path);
  }

  symbol(name: string): PythonSymbol | undefined {
    return symbolsByName(this.facts).get(name);
  }

  keyOf({ name }: Pick<PythonSymbol, "name">): string {
    let key = this.keys.get(name);
    if (key === undefined) {
      key = symbolKey(this.path, name);
      this.keys.set(name, key);
    }
    return key;
  }

  /** The id that users see. */
  idOf({ name }: Pick<PythonSymbol, "name">): string {
    return name === "" ? this.module : `${this.module}:${name}`;
  }

  resolve(chain: Chain): Resolution[] {
    let resolutions = this.resolved.get(chain);
    if (!resolutions) {
      resolutions = resolve(this.project, this.path, chain);
      this.resolved.set(chain, resolutions);
    }
    return resolutions;
  }

  /** The full name of the library object that a chain or expression stands for, such as `fastapi.APIRouter`. */
  external(name: Chain | { expr: Expr | undefined }): string | undefined {
    const chain = typeof name === "string" ? name : (chainOf(name.expr) ?? "");
    if (!this.externals.has(chain)) {
      const direct = this.resolve(chain);
      const isVariable = direct.some(({ target }) => target.kind === "variable");
      this.externals.set(chain, externalName(isVariable ? resolveAliased(this.project, this.path, chain) : direct));
    }
    return this.externals.get(chain);
  }

  /** The nodes for the declarations in the repository that an expression names. */
  keysOf(expr: Expr | undefined): string[] {
    return this.resolve(chainOf(expr) ?? "").flatMap(({ target }) =>
      target.kind === "module" || target.kind === "external" || target.kind === "missing" ? [] : valueKey(target),
    );
  }

  evaluate(expr: Expr | undefined, symbol?: PythonSymbol): Value {
    return evaluate(this.project, this.path, this.facts, symbol, expr);
  }

  /** Every call that the facts keep. */
  calls(): CallSite[] {
    return callsIn(this.facts);
  }
}

const callsIn = derived(({ symbols }: PythonFacts) => {
  const sites: CallSite[] = [];
  for (const symbol of symbols) {
    if (symbol.calls) for (const call of symbol.calls) sites.push({ call, symbol, step: undefined });
    for (const step of symbol.steps ?? []) {
      if (step.call) sites.push({ call: step.call, symbol, step });
      if (step.calls) for (const call of step.calls) sites.push({ call, symbol, step });
    }
  }
  return sites;
});

/** An argument by position or by keyword. */
export function argument({ args, keywords }: Call, position: number, keyword?: string): Expr | undefined {
  return keywords?.find(([name]) => name === keyword)?.[1] ?? args[position];
}
