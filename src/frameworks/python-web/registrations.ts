/** What a call or a decorator that registers a route or a mount says, and the code that it takes over. */
import { fingerprintOf } from "../../graph/fingerprint";
import { HOLE } from "../../graph/keys";
import { type Call, type Chain, chainOf, type PythonSymbol, parentOf, type Step } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { moduleName } from "../../languages/python/resolve/modules";
import { callIn, detach, importsAny, isTestCode, keyword, partsOf, type Site } from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";
import { classValueKey } from "../../linking/members";
import { isKind, textsOf } from "../../linking/value";
import type { Code, Endpoint, Mount, Router } from "./routing";

/** The one string that an expression is, or a hole. */
export function textOf(file: PythonFile, symbol: PythonSymbol, expr: Expr | undefined): string {
  const texts = textsOf(file.evaluate(expr, symbol));
  return texts.length === 1 ? texts[0]! : HOLE;
}

/**
 * The path that an expression is. If its values differ only by the whole segments in front, those stay whole.
 *
 *     prefix = f"{root}/" if root else ""
 */
export function pathOf(file: PythonFile, symbol: PythonSymbol, expr: Expr | undefined): string {
  const texts = textsOf(file.evaluate(expr, symbol));
  const shortest = texts.reduce((one, other) => (other.length < one.length ? other : one));
  if (texts.length === 1) return shortest;
  return texts.every((text) => text === shortest || text.endsWith(`/${shortest}`)) ? `${HOLE}/${shortest}` : HOLE;
}

/** `methods=["GET", "POST"]`. Any method, if the list cannot be read. */
export function methodsOf(
  file: PythonFile,
  { symbol, call }: Pick<Site, "symbol" | "call">,
  usual?: string[],
): string[] | undefined {
  const given = keyword(call, "methods");
  if (given === undefined) return keyword(call, "**") === undefined ? usual : undefined;
  const value = file.evaluate(given, symbol);
  const items = isKind(value, "list") && !value.open ? value.items : [null];
  return items.every((item) => typeof item === "string") ? items.map((item) => item.toUpperCase()) : undefined;
}

/**
 * Takes what an expression refers to away from the code around it, to be linked from a route or a mount. If the facts
 * hold only part of the expression, the rest stays where it is, and the route depends on all of that code.
 */
export function takeCode(
  file: PythonFile,
  { symbol, step, call }: Pick<Site, "symbol" | "step" | "call">,
  expr: Expr,
): Code {
  const { chains, texts, whole } = partsOf(expr);
  const holders: (Step | PythonSymbol)[] = step ? [step] : symbol.kind === "variable" ? (symbol.steps ?? []) : [symbol];
  const code = {
    line: call.line,
    print: fingerprintOf(JSON.stringify(expr)),
    chains,
    texts: texts.filter((text) => text.includes(".")),
  };
  const isTopLevel = symbol.kind === "variable" || symbol.kind === "statement";
  if (whole && !chains.some((chain) => chain.startsWith("$"))) {
    // A function may well call what it also routes to, and its facts keep one row for each kind of use.
    const isShared = (chain: Chain): boolean =>
      holders.some(({ refs }) => refs?.some(([each, use]) => each === chain && use === "call"));
    for (const holder of holders)
      detach(file, holder, isTopLevel ? [...chains, ...texts] : chains.filter((chain) => !isShared(chain)));
    return { ...code, uses: [] };
  }
  const others = holders.flatMap(({ refs }) => refs ?? []).map(([chain]) => chain);
  return { ...code, chains: isTopLevel ? [...chains, ...others] : chains, uses: [file.keyOf(symbol)] };
}

/** A statement that does nothing but register a route or a mount. */
export function claimStatement(file: PythonFile, { symbol, step, isOwn }: Site): void {
  if (!step || !isOwn || symbol.kind !== "statement") return;
  file.claimed.set(step, "inert");
  file.quiet.add(symbol);
}

/** A call's arguments as one expression, without those that a mount follows by itself. */
export function argumentsOf({ args, keywords = [] }: Call, ...without: (Expr | undefined)[]): Expr {
  const named = keywords.filter(([, value]) => !without.includes(value));
  return ["call", true, args.filter((arg) => !without.includes(arg)), named];
}

/** `app.include_router(router, prefix="/api")`: whoever has the app no longer has the router's hooks and dependencies. */
export function mountAt(
  file: PythonFile,
  site: Site,
  router: Router,
  child: Router,
  expr: Expr | undefined,
  pattern: string,
): Mount {
  claimStatement(file, site);
  detach(file, site.step ?? site.symbol, [chainOf(expr) ?? ""]);
  return { ...takeCode(file, site, argumentsOf(site.call, expr)), router, child: child.id, pattern };
}

/** `app.add_url_rule("/cart", view_func=show_cart)` */
export function addedEndpoint(
  file: PythonFile,
  site: Site,
  router: Router,
  handler: Expr | undefined,
): Pick<Endpoint, "router" | "id"> & Code {
  claimStatement(file, site);
  return { ...takeCode(file, site, argumentsOf(site.call)), router, id: handlerId(file, site.symbol, handler) };
}

/** The id of the first function or class of the repository that a handler's expression names, arguments before wrappers. */
export function handlerId(file: PythonFile, holder: PythonSymbol, handler: Expr | undefined): string {
  const call = callIn(handler, 0);
  const chains =
    call && !/as_view$/.test(chainOf(call.callee) ?? "")
      ? partsOf(handler).chains.toReversed()
      : partsOf(handler).chains;
  for (const { target } of chains.flatMap((chain) => file.resolve(chain))) {
    if (target.kind === "function" || target.kind === "class")
      return `${moduleName(file.project, target.file)}:${target.name}`;
  }
  return file.idOf(holder);
}

/**
 * `@router.get("/cart")` on a function or method. On a receiver that may be anything, the decorator is left to the
 * language as well, unless the file uses the framework.
 */
export function decoratedEndpoint(
  file: PythonFile,
  { symbol, step }: Site,
  router: Router & { isGuess?: boolean },
  packages: RegExp,
): Pick<Endpoint, "router" | "id"> & Code {
  const key = file.keyOf(symbol);
  const parent = file.symbol(parentOf(symbol.name));
  const owner = symbol.kind === "class" ? symbol : symbol.kind === "method" ? parent : undefined;
  if (!router.isGuess || (importsAny(file, packages) && !isTestCode(file))) {
    for (const each of symbol.steps ?? []) if (each === step || each.role === "header") file.claimed.set(each, "inert");
    if (symbol.kind === "method") file.runnerOwned.add(symbol.name);
    else if (
      symbol.local &&
      parent &&
      !parent.refs?.some(([chain, use]) => chain === `=${symbol.name}:` && use !== "keep")
    ) {
      detach(file, parent, [`=${symbol.name}:`]);
    }
  }
  // A nested handler sees the locals of the function around it.
  const uses = [
    key,
    ...(owner ? [classValueKey(file.keyOf(owner))] : []),
    ...(symbol.local && parent ? [file.keyOf(parent)] : []),
  ];
  return { router, id: file.idOf(symbol), line: step!.line, print: 0, uses, chains: [], texts: [] };
}
