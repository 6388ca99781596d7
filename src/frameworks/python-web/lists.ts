import { HOLE } from "../../graph/keys";
import { type Call, chainOf, type PythonSymbol, type Step } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { callIn } from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";
import { handlerId, takeCode } from "./registrations";
import type { Item, Router } from "./routing";

/** A place in a list of routes, which may be nested in others. */
export interface ListPlace {
  file: PythonFile;
  symbol: PythonSymbol;
  step?: Step | undefined;
  router: Router;
  prefix: string;
  namespace: string;
  line: number;
}

export interface ListSyntax {
  /** What a call in a list stands for, if it is the framework's: `path(…)`, `Mount(…)`. */
  call(place: ListPlace, call: Call): Item[] | undefined;
  /** The ids of the routers that a name in a list stands for. */
  routers(place: ListPlace, chain: string): string[];
  /** What an item that cannot be read uses besides its own code. */
  unknown: string[];
}

/** The routes and mounts of `[path("a/", a), *more] + others`. What cannot be read serves every URL below its place. */
export function readList(syntax: ListSyntax, place: ListPlace, expr: Expr | undefined): Item[] {
  const { file, symbol, step, router, prefix, namespace } = place;
  const inner = membersOf(expr);
  if (inner) return inner.flatMap((each) => readList(syntax, place, each));
  const call = callIn(expr, lineOf(place, expr));
  const items = call && syntax.call({ ...place, line: call.line }, call);
  if (items) return items;
  const code = takeCode(
    file,
    { symbol, step, call: call ?? { callee: null, args: [], line: place.line } },
    expr ?? null,
  );
  const children = syntax.routers(place, chainOf(expr) ?? "");
  if (children.length > 0)
    return children.map((child) => ({ ...code, chains: [], router, child, pattern: prefix, namespace }));
  const uses = [...code.uses, ...syntax.unknown];
  return [{ ...code, uses, router, pattern: prefix + HOLE, name: namespace + HOLE, id: handlerId(file, symbol, expr) }];
}

/** The items of `[a, *more] + others`, however deep, and the names of further lists. */
export function itemsOf(expr: Expr | undefined): Expr[] {
  return membersOf(expr)?.flatMap(itemsOf) ?? [expr ?? null];
}

function membersOf(expr: Expr | undefined): Expr[] | undefined {
  if (!Array.isArray(expr)) return undefined;
  if (expr[0] === "list" || expr[0] === "either") return expr[1];
  return expr[0] === "spread" ? [expr[1]] : expr[0] === "binary" ? [expr[2], expr[3]] : undefined;
}

/** Expressions have no lines, but the same call is kept by its step too. */
function lineOf({ symbol, line }: ListPlace, expr: Expr | undefined): number {
  const first = callIn(expr, 0)?.args[0];
  const calls = (symbol.steps ?? []).flatMap((step) => step.calls ?? []);
  return calls.find((call) => call.line >= line && typeof first === "string" && call.args[0] === first)?.line ?? line;
}

/** A module-level list of routes as a router. Its variable is not used, since each item is compared by itself. */
export function listRouter(path: string, id: string, gate?: string): Router {
  return { id, file: path, prefix: "", namespace: "", uses: [], gate };
}

/** Once a list is read, only the doubts about it count for the load. */
export function claimList(file: PythonFile, symbol: PythonSymbol): void {
  for (const step of symbol.steps ?? []) file.claimed.set(step, "inert");
  file.quiet.add(symbol);
}
