/** What is checked as a router is made or mounted, and in Starlette's own routes: https://www.starlette.io/routing/ */
import { type Call, chainOf, type PythonSymbol } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { callIn, keyword, type Site } from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";
import { Doubts, type Parameters } from "../python-doubts/doubts";
import { itemsOf } from "../python-web/lists";
import { isSurePath, repeatsParameter } from "./start-up";

export const LIST_ITEM = /^(starlette|fastapi)\.routing\.((API)?(WebSocket)?Route|Mount)$/;

const SHARED = /^(prefix|tags|dependencies|responses|deprecated|include_in_schema|default_response_class)$/;
const ROUTER: Parameters = { names: [], required: 0, options: SHARED };
const INCLUDE: Parameters = { names: ["router"], required: 1, options: SHARED };
const MOUNT: Parameters = { names: ["path", "app"], required: 2, options: /^name$/ };
const ROUTE: Parameters = { names: ["path", "endpoint"], required: 2, options: /^(methods|name|include_in_schema)$/ };

/** `APIRouter(prefix="/books")` */
export function linkRouter(file: PythonFile, site: Site): void {
  const doubts = new Doubts(file);
  const { keywords = [], ...call } = site.call;
  reviewShared(doubts, site.symbol, { ...call, keywords: keywords.filter(([name]) => name !== "routes") }, ROUTER);
  const routes = keyword(site.call, "routes");
  if (routes !== undefined) reviewList(doubts, site.symbol, routes);
  doubts.link(site);
}

/** `include_router`, `mount` and `add_route`. */
export function linkRegistration(file: PythonFile, site: Site): void {
  const { symbol, call, name } = site;
  const doubts = new Doubts(file);
  if (name === "include_router") reviewShared(doubts, symbol, call, INCLUDE);
  else reviewRoute(doubts, symbol, call, name === "mount" ? MOUNT : ROUTE);
  doubts.link(site);
}

/** `include_router` copies the routes that are there by then, so one that comes below it is not served. */
export function linkLateRoute(file: PythonFile, site: Site, pattern: string): void {
  const doubts = new Doubts(file);
  doubts.doubt(`late ${site.name} ${pattern}`);
  doubts.link(site);
}

/** `routes = [Route("/", home)]` */
export function linkList(file: PythonFile, symbol: PythonSymbol): void {
  const doubts = new Doubts(file);
  reviewList(doubts, symbol, symbol.value);
  doubts.link({ symbol, call: symbol });
}

/** The dependencies have a review of their own. */
function reviewShared(doubts: Doubts, symbol: PythonSymbol, call: Call, parameters: Parameters): void {
  doubts.arguments(call, parameters, keyword(call, "dependencies"));
  const given = keyword(call, "prefix") ?? "";
  const prefix = doubts.file.evaluate(given, symbol);
  if (typeof prefix !== "string" || (prefix !== "" && (!isSurePath(prefix) || prefix.endsWith("/"))))
    doubts.doubt(`prefix ${JSON.stringify(prefix)}`, doubts.written(given));
}

function reviewList(doubts: Doubts, symbol: PythonSymbol, list: Expr | undefined): void {
  for (const item of itemsOf(list)) {
    const call = callIn(item, 0);
    const kind = (call && doubts.file.external({ expr: call.callee })) ?? "";
    if (!call || !LIST_ITEM.test(kind) || kind.includes(".API")) {
      if (chainOf(item) === undefined)
        doubts.doubt(item === null ? `item ${symbol.print}` : "item", doubts.written(item));
    } else if (!kind.endsWith("Mount")) reviewRoute(doubts, symbol, call, ROUTE);
    else {
      const routes = keyword(call, "routes");
      if (routes !== undefined) reviewList(doubts, symbol, routes);
      reviewRoute(doubts, symbol, call, routes === undefined ? MOUNT : { ...MOUNT, names: ["path", "routes"] }, routes);
    }
  }
}

function reviewRoute(doubts: Doubts, symbol: PythonSymbol, call: Call, parameters: Parameters, routes?: Expr): void {
  doubts.arguments(call, parameters, routes);
  const given = argument(call, 0, "path");
  const path = doubts.file.evaluate(given, symbol);
  if (typeof path !== "string" || !isSurePath(path) || repeatsParameter(path))
    doubts.doubt(`path ${JSON.stringify(path)}`, doubts.written(given));
}
