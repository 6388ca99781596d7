import { derived } from "../../base/collections";
import { type Expr, isTagged } from "../../linking/expression";
import {
  type Call,
  type Chain,
  calleeName,
  chainOf,
  type PythonSymbol,
  parentOf,
  receiverOf,
  type Step,
} from "./facts";
import type { CallSite, PythonFile } from "./file";
import { classInfo } from "./resolve/classes";
import { resolveAliased, type SymbolTarget } from "./resolve/names";
import { outlineOf } from "./resolve/outline";

/** A call or a decorator, taken apart for frameworks: `router.get(…)` has the name `get` and the receiver `router`. */
export interface Site extends CallSite {
  name: string;
  /** Empty if there is none, or it is no chain of names. */
  receiver: Chain;
  /** Whether it is a step's own call, which a framework can claim. */
  isOwn: boolean;
  isDecorator: boolean;
}

/** Every call that the facts keep, and every decorator without parentheses as a call with no arguments. */
export const sitesOf = derived((file: PythonFile): Site[] => {
  const bare = file.facts.symbols.flatMap((symbol) =>
    (symbol.steps ?? [])
      .filter(({ role, call, callee }) => role === "decorator" && !call && callee)
      .map((step): CallSite => ({ symbol, step, call: { callee: ["name", step.callee!], args: [], line: step.line } })),
  );
  const sites = [...file.calls(), ...bare].map(({ call, symbol, step }): Site => {
    const isOwn = step !== undefined && (step.call ? step.call === call : !step.calls?.includes(call));

    return {
      call,
      symbol,
      step,
      name: calleeName(call),
      receiver: receiverOf(chainOf(call.callee) ?? ""),
      isOwn,
      isDecorator: isOwn && step.role === "decorator",
    };
  });
  return sites.sort((one, other) => one.call.line - other.call.line);
});

export function keyword({ keywords }: Call, name: string): Expr | undefined {
  return keywords?.find(([each]) => each === name)?.[1];
}

export function callIn(expr: Expr | undefined, line: number): Call | undefined {
  if (!isTagged(expr, "call")) return undefined;
  return { callee: expr[1], args: expr[2], keywords: expr[3] ?? [], line };
}

/** The names and strings in an expression. It is `whole` if the facts dropped no part of it, such as a lambda. */
export function partsOf(expr: Expr | undefined): { chains: Chain[]; texts: string[]; whole: boolean } {
  const parts = { chains: [] as Chain[], texts: [] as string[], whole: true };
  const visit = (each: Expr): void => {
    const chain = chainOf(each);
    if (chain !== undefined) parts.chains.push(chain);
    else if (typeof each === "string") parts.texts.push(each);
    else if (each === null) parts.whole = false;
    else if (Array.isArray(each)) childrenOf(each).forEach(visit);
  };
  if (expr !== undefined) visit(expr);
  return parts;
}

export function childrenOf(expr: Extract<Expr, unknown[]>): Expr[] {
  switch (expr[0]) {
    case "call":
      return [expr[1], ...expr[2], ...(expr[3] ?? []).map(([, value]) => value)];
    case "member":
      return [expr[1], expr[2]];
    case "binary":
      return [expr[2], expr[3]];
    case "object":
      return expr[1].flat();
    case "spread":
      return [expr[1]];
    case "concat":
    case "list":
    case "either":
      return expr[1];
    default:
      return [null];
  }
}

/** Keeps the language from linking these names and strings where they stand. */
export function detach(file: PythonFile, uses: Step | PythonSymbol, names: string[]): void {
  for (const row of [...(uses.refs ?? []), ...(uses.strings ?? [])]) if (names.includes(row[0])) file.detached.add(row);
}

/** The declarations in the repository that a chain is, with no attribute left over. */
export function declarationsOf(file: PythonFile, chain: Chain | undefined): SymbolTarget[] {
  return file
    .resolve(chain ?? "")
    .flatMap(({ target, rest }) =>
      rest.length === 0 && "file" in target && target.kind !== "module" && target.kind !== "missing" ? target : [],
    );
}

/** The library class or function that a chain is, or the library classes that it inherits from. */
export function librariesOf(file: PythonFile, chain: Chain | undefined): string[] {
  const classes = declarationsOf(file, chain).filter(({ kind }) => kind === "class");
  const inherited = classes.flatMap((target) => classInfo(file.project, target.file, target.name).externals);
  return [file.external(chain ?? "") ?? [], inherited].flat();
}

/** The function whose local a `$name` is, for code in `symbol`, and what is assigned to it there. */
export function localOf(
  file: PythonFile,
  symbol: PythonSymbol,
  name: Chain,
): { holder: PythonSymbol; values: Expr[] } | undefined {
  for (
    let holder: PythonSymbol | undefined = symbol;
    holder;
    holder = holder.local ? file.symbol(parentOf(holder.name)) : undefined
  ) {
    const values = (holder.locals ?? []).filter(([each]) => each === name).map(([, value]) => value);
    const options = values.flatMap((value) => (isTagged(value, "either") ? value[1] : [value]));
    if (options.some((option) => option !== null)) return { holder, values: options };
  }
  return undefined;
}

export function importsAny({ facts }: PythonFile, packages: RegExp): boolean {
  return facts.symbols.some(({ imports }) => imports?.some(([module]) => packages.test(module.split(".")[0]!)));
}

/** Tests, and the fixtures and helpers beside them. */
export const isTestCode = derived(({ path }: Pick<PythonFile, "path">): boolean =>
  /(^|\/)(_*(tests?|testing|e2e|features)_*\/|\w+_tests?[/.]|(conftest|tests?|test_\w+)\.py$)/.test(path),
);

/** Whether a variable or local is assigned an instance of a library's class, or of a subclass. */
export function isMadeBy(file: PythonFile, symbol: PythonSymbol, chain: Chain, classes: RegExp): boolean {
  const fits = (name: string): boolean => classes.test(name);
  if (chain.startsWith("$")) {
    return (
      localOf(file, symbol, chain)?.values.some((value) =>
        librariesOf(file, chainOf(callIn(value, 0)?.callee)).some(fits),
      ) ?? false
    );
  }
  return declarationsOf(file, chain).some(({ file: path, name }) => {
    const maker = outlineOf(file.project, path).symbols.get(name)?.madeBy;
    return resolveAliased(file.project, path, maker ?? "").some(({ target }) =>
      target.kind === "class"
        ? classInfo(file.project, target.file, target.name).externals.some(fits)
        : target.kind === "external" && fits(target.name),
    );
  });
}

/** What the calls in a class's body give for these keywords: `Field(alias="full_name")`. */
export function fieldOptions({ steps = [] }: PythonSymbol, names: string[]): Expr[] {
  return steps
    .flatMap(({ call, calls = [] }) => (call ? [call, ...calls] : calls))
    .flatMap(({ keywords = [] }) => keywords.filter(([name]) => names.includes(name)))
    .map(([, value]) => value);
}
