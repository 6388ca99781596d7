import { HOLE, symbolKey } from "../../../graph/keys";
import type { Declaration, Fragment } from "../../../graph/model";
import type { Project } from "../../../graph/project";
import type { Expr } from "../../../linking/expression";
import type { Site } from "../../../linking/strings";
import type { Value } from "../../../linking/value";
import { Constants } from "../constants";
import type { Call, Chain, Facts, Unit } from "../facts";
import { valuesIn } from "../outline";
import { resolveImport } from "../resolve/resolve";
import { chainOf, externalOf } from "./externals";
import { resolveChain, type Target, valueKeyOf } from "./targets";

/** A node made for a statement or an argument, which would otherwise be part of what surrounds it. */
export interface Detached extends Pick<Declaration, "kind" | "id" | "name"> {
  key: string;
  /** Its own code counts for this node alone, though it runs with what surrounds it: the call that declares a test. */
  silent?: boolean | undefined;
  /** Which of the places that share the key holds it, counting from 0, if moving it between them matters. */
  place?: number | undefined;
}

/** One JavaScript file that is being linked, as the language and its frameworks see it. */
export class JavaScriptFile {
  /** The calls that a framework may care about: those that run at load, go to a library, or look like routing. */
  readonly calls: readonly Call[];
  readonly detached = new Map<number, Detached>();
  /** The arguments that their calls only keep. Any other counts as called. */
  readonly kept = new Set<number>();
  readonly atCalls: [Call, (site: Site) => void][] = [];
  private readonly constants: Constants;
  private readonly resolved = new Map<string, Target[]>();
  private readonly externals = new Map<Expr, string | undefined>();
  private readonly labels = new Map<string, number>();

  constructor(
    readonly project: Project,
    readonly path: string,
    readonly facts: Facts,
    readonly out: Fragment,
  ) {
    this.calls = facts.calls;
    this.constants = new Constants(project, {
      resolve: (from, specifier) => resolveImport(project, from, specifier),
      cwd: HOLE,
      hasCallers: true,
      own: { path, values: valuesIn(facts) },
    });
  }

  evaluate(expr: Expr | undefined): Value {
    return this.constants.evaluator.evaluate(expr, { file: this.path });
  }

  /** Where an expression comes from, such as `express.Router().get`; absent if from the repository's own code. */
  externalOf(expr: Expr): string | undefined {
    if (!this.externals.has(expr)) {
      const values = valuesIn(this.facts);
      this.externals.set(
        expr,
        externalOf(this.project, this.path, (name) => values.get(name) ?? null, expr),
      );
    }
    return this.externals.get(expr);
  }

  resolve(chain: Chain): Target[] {
    const id = chain.join("\n");
    let targets = this.resolved.get(id);
    if (!targets) {
      targets = resolveChain(this.project, this.path, chain);
      this.resolved.set(id, targets);
    }
    return targets;
  }

  /** The keys of the symbols that a name such as `app` or `handlers.show` is, in whichever file. None for a local. */
  keysOf(expr: Expr | undefined): string[] {
    const chain = chainOf(expr);
    const targets = chain ? this.resolve(chain) : [];
    const keys = targets.flatMap((target) =>
      target.kind === "symbol" && target.rest.length === 0 ? [valueKeyOf(target)] : [],
    );
    return keys.length === targets.length ? keys : [];
  }

  /** The key of the symbol that holds a call: a function, a variable, a test, a claimed handler or the load. */
  ownerOf(call: Pick<Call, "unit">): string {
    for (let index = call.unit; ; index = this.facts.units[index]!.parent) {
      const unit = this.facts.units[index]!;
      const key = this.detached.get(index)?.key ?? (isPart(unit) ? undefined : symbolKey(this.path, unit.name));
      if (key !== undefined) return key;
    }
  }

  /** Once every framework has made its claims, calls `act` for each node that makes the call: its owner, and maybe the load. */
  atCall(call: Call, act: (site: Site) => void): void {
    this.atCalls.push([call, act]);
  }

  /**
   * Claims an argument of a registration, such as a route's handler, and returns the key of a node that stands for it.
   * The code around the call then no longer leads to it, apart from the calls in it that run at once, like `auth("admin")`.
   * Absent for a literal, and for an argument that cannot be told from the code around it.
   *
   *     app.get("/cart", showCart);
   *     app.get("/cart", (request, response) => {});
   */
  claim(call: Call, place: number): { key: string; id: string } | undefined {
    const index = call.parts?.[place] ?? -1;
    if (index < 0) return undefined;
    const key = this.detached.get(index)?.key ?? this.promote(index, "function");
    // A handler that is given by name goes by that name.
    const [named, other] = this.keysOf(call.args[place]);
    return { key, id: named !== undefined && other === undefined ? named.replace(/#value$/, "") : key };
  }

  /** Makes a symbol of a statement or an argument, named after its call. */
  promote(index: number, kind: Declaration["kind"]): string {
    const label = this.facts.units[index]!.name;
    const count = (this.labels.get(label) ?? 0) + 1;
    this.labels.set(label, count);
    const key = symbolKey(this.path, count > 1 ? `${label}#${count}` : label);
    this.detached.set(index, { key, kind, id: key });
    return key;
  }

  site(from: string, line: number): Site {
    return { project: this.project, out: this.out, from, line };
  }
}

/** Whether a unit is part of what surrounds it, unless it is detached. */
export function isPart({ kind }: Unit): boolean {
  return kind === "statement" || kind === "argument";
}
