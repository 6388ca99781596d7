/**
 * A framework checks a route, a command or a fixture as it is declared, and raises on what it does not accept. That stops
 * every test that loads the module. A doubt is a part of a declaration that is not known to pass.
 */
import { fingerprintOf } from "../../graph/fingerprint";
import { symbolKey } from "../../graph/keys";
import { type Call, chainOf, type PythonSymbol, parentOf, type Step } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { attributeKey, valueKey } from "../../languages/python/keys";
import { resolve } from "../../languages/python/resolve/names";
import { childrenOf } from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";
import { signaturesOf } from "./signatures";
import { runsCode, type Written } from "./written";

/** What a library's function takes. */
export interface Parameters {
  /** Those that may be given by position, in order. */
  names: string[];
  /** How many of them must be given. */
  required: number;
  /** The further keywords that are known to pass with any plain value. */
  options?: RegExp;
}

/** Where a declaration stands. One without a `step` counts for the module's load. */
interface Place {
  symbol: Pick<PythonSymbol, "name" | "local">;
  step?: Step | undefined;
  call: Pick<Call, "line">;
}

/** Collects the doubts about one declaration. */
export class Doubts {
  /** `about` and the parts tell one doubt from another. */
  private readonly found: { about: string; parts: Written[]; needs?: string }[] = [];

  constructor(readonly file: PythonFile) {}

  written(expr: Expr | undefined): Written {
    return { project: this.file.project, file: this.file.path, expr };
  }

  doubt(about: string, ...parts: Written[]): void {
    this.found.push({ about, parts });
  }

  /** A doubt that turns on a node which no expression names. */
  need(about: string, needs: string): void {
    this.found.push({ about, parts: [], needs });
  }

  /** The constructor of a router's subclass runs where the router is made. */
  subclass({ callee }: Call): void {
    if (!this.file.external({ expr: callee })) this.doubt("class", this.written(["call", callee, []]));
  }

  /** Doubts the arguments that do not fit, and those that run code, apart from one that the caller looks at itself. */
  arguments(call: Call, parameters: Parameters, own?: Expr): void {
    this.names(call, parameters);
    for (const [name, value] of argumentsByName(call, parameters))
      if (runsCode(value) && value !== own) this.doubt(name, this.written(value));
  }

  /** Doubts the arguments that are missing, unknown or given twice. */
  names(call: Call, parameters: Parameters): void {
    const { names, required, options } = parameters;
    const given = argumentsByName(call, parameters);
    const givenNames = given.map(([name]) => name);
    if (names.slice(0, required).some((name) => !givenNames.includes(name))) this.doubt(`only ${givenNames}`);
    for (const [place, [name, value]] of given.entries()) {
      const fits = (names.includes(name) || options?.test(name)) && givenNames.indexOf(name) === place;
      if (!fits) this.doubt(`${name} ${JSON.stringify(value)}`);
    }
  }

  /** Doubts the defaults of a function that run code. */
  defaults({ name, steps }: PythonSymbol): void {
    if (!steps?.some(({ role, runs }) => role === "header" && runs !== undefined)) return;
    for (const { parameters } of signaturesOf(this.file.project, this.file.path, name))
      for (const { initial } of parameters) if (runsCode(initial)) this.doubt("default", this.written(initial));
  }

  /** Equal doubts are one node, so a declaration changes nothing by repeating what another in its file has got away with. */
  link({ symbol, step, call }: Place, noun = "declaration"): void {
    const { file } = this;
    const runner = step ? runnerOf(file, symbol) : "";
    for (const { about, parts, needs = [] } of this.found) {
      const print = fingerprintOf(about, JSON.stringify(parts.map((part) => [part.file, part.expr])));
      const key = `${file.path}#signature ${runner} ${print}`;
      const id = file.idOf({ name: `<${noun} of ${symbol.name.replace(/^<|>$/g, "")}>` });
      file.out.declare(key, { kind: "variable", id, line: call.line, print, quiet: true });
      file.out.edge(symbolKey(file.path, runner), key, "declares", call.line);
      for (const target of [needs, ...parts.map((part) => this.namedIn(part))].flat())
        file.out.edge(key, target, "needs", call.line);
    }
  }

  /** Whether the framework accepts a type whatever its definition holds. */
  protected isSureType(_: Written): boolean {
    return false;
  }

  /** What an expression calls, and the variables and unknown types that it names. A function that is only named does not run. */
  private namedIn(written: Written, isCalled = false): string[] {
    const { expr } = written;
    if (!Array.isArray(expr)) return [];
    const chain = chainOf(expr);
    if (chain === undefined) {
      return childrenOf(expr).flatMap((each) =>
        this.namedIn({ ...written, expr: each }, expr[0] === "call" && each === expr[1]),
      );
    }
    return resolve(written.project, written.file, chain).flatMap(({ target, rest }) => {
      if (target.kind === "module" || target.kind === "external" || target.kind === "missing") return [];
      // Making a view of a class runs none of its handlers.
      if (isCalled && rest[0] !== "as_view") return [valueKey(target), ...rest.map((name) => attributeKey(name))];
      return target.kind === "function" || this.isSureType(written) ? [] : symbolKey(target.file, target.name);
    });
  }
}

function argumentsByName({ args, keywords = [] }: Call, { names }: Parameters): [string, Expr][] {
  return [...args.map((value, place): [string, Expr] => [names[place] ?? "*", value]), ...keywords];
}

/** The function around a definition, or else the module. */
function runnerOf(file: PythonFile, symbol: Place["symbol"]): string {
  let outer = symbol.local ? file.symbol(parentOf(symbol.name)) : undefined;
  while (outer?.kind === "class") outer = file.symbol(parentOf(outer.name));
  return outer?.name ?? "";
}
