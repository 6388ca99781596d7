/**
 * Routes and requests, for every language. A framework declares routes and middleware, any code links requests, and
 * neither needs to know of the other: each leaves a hub that spells its URL, and `routes/join.ts` matches the hubs of
 * both sides of the change. So all of this can be called from `link` or `linkProject`, and reads nothing of the project.
 *
 *     declareRoute(out, { app, methods: ["GET"], pattern: "/cart/:id", id, uses: [handler], file, line });
 *     declareMiddleware(out, { app, uses: [logger, loadKey(appFile)], line });
 *     linkRequest(site, { method: "GET", url, transport: "process" });
 *
 * For a handler to be told apart from the others, the framework must also keep the language from linking the app, or
 * the load node, to it.
 */
import { fingerprintOf } from "../graph/fingerprint";
import { HOLE } from "../graph/keys";
import type { Fragment } from "../graph/model";
import { SOME_MADE_NAME } from "./members";
import { ANY_METHOD, hubKey, presenceKey, rivalKey, SERVER, UNROUTED } from "./routes/hubs";
import { displayOf, NAME_MARK, plainPath, readUrl, shapeOf } from "./routes/patterns";
import type { Site } from "./strings";
import { combineTexts, textsOf, type Value } from "./value";

export { SERVER } from "./routes/hubs";

export { shadowPrinter } from "./routes/order";
export { patternOfRegex } from "./routes/patterns";

/** Code that drives a browser has an edge to this. It is the gate of links, forms and whatever else needs a click. */
export const BROWSER = "a browser";

export interface Route {
  /**
   * The key that a test reaches when it runs the app in its own process: the app's variable or factory, or any hub.
   * It is the gate for such requests, and tells whose middleware applies. Declare a route once for each of its apps.
   */
  app: string;
  /** The gate, where a test can run this part of the app without reaching `app`. */
  gate?: string | undefined;
  /** Set when no key can stand for the app as a gate. Every request can then reach the route. */
  ungated?: boolean | undefined;
  /** Any method if absent. `GET` answers `HEAD` too. */
  methods?: string[] | undefined;
  /** Set where a request for another method gets 404, as if the route were not there, and not 405. */
  hidden?: boolean | undefined;
  /**
   * The whole path, prefixes included, in the framework's own syntax: `{id}`, `{id?}`, `{rest:path}`, `<int:id>`,
   * `:id`, `:id?`, `*`, `[id]`, `[...rest]`. `HOLE` is a part that is not known, or a parameter that may hold slashes.
   * Case, and slashes at the ends or doubled, do not count. See `patternOfRegex` too.
   */
  pattern: string;
  /** Paths, without parameters, that other routes are sure to answer in its place. Here case counts. */
  except?: string[] | undefined;
  /** What `namedUrl` finds it by. It may hold `HOLE`. */
  name?: string | undefined;
  /** Whatever else decides if the name leads to a path, and to which. */
  addressPrint?: number | undefined;
  /** The keys of what else decides that. */
  addressUses?: string[] | undefined;
  /** `route` unless given. A `page` is shown without its method. */
  kind?: "route" | "page";
  /** The symbol id of the handler, as users see it. */
  id: string;
  /** The keys of the handler and of the route's own middleware. A key from `loadKey` is loaded, any other is used. */
  uses: string[];
  file: string;
  line: number;
  /** Whatever else makes the route behave differently: its options, or its place among routes that overlap (`shadowPrinter`). */
  print?: number | undefined;
}

/** Declares one entry point for each method, and returns their keys, from which further edges may lead. */
export function declareRoute(out: Fragment, route: Route): string[] {
  const { app, pattern, name, kind = "route", id, file, line } = route;
  const shape = shapeOf(pattern);
  const path = displayOf(pattern);
  const except = (route.except ?? []).map(plainPath).join("\n");
  const address = declareAddress(out, route);
  return (route.methods ?? [ANY_METHOD]).map((given) => {
    const method = given.toUpperCase();
    const key = `${file}#route ${method} ${pattern} ${id} ${app}`;
    const entry = { kind, name: kind === "page" ? path : `${method} ${path}` };
    out.declare(key, { kind: "entry", id, file, line, entry, print: fingerprintOf(name ?? "", route.print ?? 0) });
    out.edge(
      hubKey("route", method, shape, name ?? "", route.ungated ? "" : (route.gate ?? app), except, key),
      key,
      "is",
      line,
    );
    out.edge(key, hubKey("served", app, shape), "passes through", line);
    const aspect = { kind: "variable", id: `${file}:${path}`, file, line, quiet: true } as const;
    out.declare(rivalKey(key), { ...aspect, print: route.print ?? 0 });
    if (!route.hidden && method !== ANY_METHOD) out.declare(presenceKey(key), { ...aspect, print: 0 });
    if (path.includes("{")) out.edge(key, SOME_MADE_NAME, "takes", line);
    if (kind === "page") out.edge(key, SERVER, "comes from", line);
    if (address !== undefined) out.edge(key, address, "is at", line);
    linkUses(out, key, route.uses, line);
    return key;
  });
}

/** Declares what a route's name leads to, if it has one, and returns its key. `declareRoute` does this too. */
export function declareAddress(out: Fragment, route: Omit<Route, "app" | "id" | "uses">): string | undefined {
  const { pattern, name, file, line, addressPrint = 0, addressUses = [] } = route;
  if (name === undefined) return undefined;
  const path = displayOf(pattern);
  const key = `${file}#address ${name} ${path}`;
  out.declare(key, {
    kind: "variable",
    id: `${file}:${path}`,
    file,
    line,
    print: fingerprintOf(pattern, addressPrint),
  });
  out.edge(hubKey("address", name), key, "is", line);
  for (const used of addressUses)
    out.edge(hubKey("address", name), used, "may be replaced by", line, { confidence: 0.9 });
  return key;
}

export interface Middleware extends Pick<Route, "app" | "gate" | "ungated" | "uses" | "line"> {
  /** It applies to this path and everything below. The whole app if absent. */
  prefix?: string | undefined;
}

/**
 * Middleware, error handlers and start-up code: reached by the app's routes under the prefix, and by requests there
 * that match no route. Include the load node of the app's module, which a test over the network does not import.
 */
export function declareMiddleware(
  out: Fragment,
  { app, gate = app, ungated, prefix = "", uses, line }: Middleware,
): void {
  linkUses(out, hubKey("middleware", app, shapeOf(`${prefix}/${HOLE}`), ungated ? "" : gate), uses, line);
}

export interface Request {
  /** Any method if absent or not known. */
  method?: Value | undefined;
  /**
   * As evaluated: with holes, a host or a query string, or from `namedUrl`. Where the client has a base URL, put it in
   * front, as a hole if it is not known. A URL without one known word reaches every route, as a blind spot.
   */
  url: Value;
  /**
   * `process`: a test client that calls the app, so only the routes of apps that the test reaches count.
   * `network`: `fetch`, `page.goto`, an HTTP library, a redirect.
   * `link`: a link or form in a page, followed only by tests that reach `BROWSER`.
   */
  transport: "process" | "network" | "link";
  /** The request is made only for tests that reach this key. It replaces a link's own gate. */
  gate?: string | undefined;
  /** Its tests mostly run with no server. If the URL cannot be read, it counts as `process` unless they reach `SERVER`. */
  offline?: boolean | undefined;
}

export function linkRequest({ out, from, line }: Omit<Site, "project">, request: Request): void {
  const { transport } = request;
  const gate = request.gate ?? (transport === "link" ? BROWSER : undefined);
  const options = gate === undefined ? {} : { gate };
  const methods = textsOf(request.method ?? null).map((text) =>
    /^[a-z]+$/i.test(text) ? text.toUpperCase() : ANY_METHOD,
  );
  for (const text of textsOf(request.url)) {
    const url = readUrl(text);
    if (!url) continue;
    const isOffline = request.offline && transport === "network" && !url.isReadable;
    const scope = transport === "process" ? "process" : url.isRemote ? "remote" : isOffline ? "offline" : "network";
    if (scope === "remote" && !url.isReadable) continue;
    for (const method of methods) {
      const hub = hubKey("request", scope, method, url.name ?? "", url.isReadable ? url.path : HOLE);
      if (url.isReadable) out.edge(from, hub, transport === "link" ? "links to" : "requests", line, options);
      else out.guess(from, hub, "unreadable_url", line, isOffline ? { ...options, timing: "escapes" } : options);
    }
  }
}

/**
 * Code on the server that gives a request another path or method. Where that cannot be read, it counts for the tests with a
 * request that no route takes as it stands.
 */
export function linkRewrite({ out, from, line }: Omit<Site, "project">, url: Value): void {
  const site = { out, from: `${from}#rewrite`, line };
  // A gate that is open for a test's own code is not open while a module loads, so the walk leaves that phase first.
  out.edge(from, site.from, "rewrites", line, { timing: "escapes" });
  for (const text of textsOf(url)) {
    const isRead = /^\/[\w-]/.test(text);
    linkRequest(site, { url: isRead ? text : null, transport: "network", gate: isRead ? undefined : UNROUTED });
  }
}

/**
 * The URL of the route with a name, for a dialect to return from `reverse("cart")` or `route("cart")`. It is a string,
 * so it survives constants and concatenation on its way to `linkRequest`.
 */
export function namedUrl(name: Value): Value {
  return combineTexts([name], ([text]) => NAME_MARK + text + NAME_MARK);
}

/** Code that only builds a route's URL depends on the route's name and pattern, and not on its handler. */
export function linkRouteName({ out, from, line }: Omit<Site, "project">, name: Value): void {
  for (const text of textsOf(name)) out.edge(from, routeNameKey(text), "names", line, { confidence: 0.9 });
}

/** Leads to the addresses of the routes whose names fit. */
export function routeNameKey(name: string): string {
  return hubKey("mention", name);
}

function linkUses(out: Fragment, from: string, keys: string[], line: number): void {
  for (const key of keys) {
    if (key.endsWith(":")) out.edge(from, key, "loads", line, { timing: "loads" });
    else out.edge(from, key, "runs", line, { timing: "escapes" });
  }
}
