import { HOLE } from "../../graph/keys";
import type { Call } from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { itemsOf } from "../../languages/javascript/resolve/config-values";
import { type Expr, isTagged } from "../../linking/expression";
import { patternOfRegex } from "../../linking/routes";
import { entryOf, isKind, textsOf, type Value } from "../../linking/value";
import { inlinePlugin, isCertain, type Router, routersOf } from "./routers";

/** What one call adds to a router. Express, Fastify and Hono are read together, since a parameter may be any of them. */
export interface Registration {
  routers: Router[];
  /** Below each router's base. */
  paths: string[];
  /** Absent for middleware and mounts, and empty for a route that takes any method. */
  methods?: string[];
  /** The places of the arguments that run only when a request comes. */
  handlers: number[];
  /** The routers that it mounts; `undefined` for one that cannot be followed. */
  mounts: (Router | undefined)[];
}

const VERB = /^(get|post|put|patch|delete|options|head|all)$/;
const ROUTER_NAME = /^(app|\w*[rR]outer|fastify|server|instance)(#\d+)?$/;

export function methodCalled({ callee }: Pick<Call, "callee">): [receiver: Expr, name: string] | undefined {
  return isTagged(callee, "member") && typeof callee[2] === "string" ? [callee[1], callee[2]] : undefined;
}

export function registrationOf(file: JavaScriptFile, call: Call): Registration | undefined {
  const [receiver = null, name = ""] = methodCalled(call) ?? [];
  if (!VERB.test(name) && !/^(use|route|register|on|openapi|mount)$/.test(name)) return undefined;
  const routers = routersOf(file, receiver, call.unit);
  if (routers.length === 0) return undefined;
  const isLikely = routers.every(isCertain) || ROUTER_NAME.test(lastName(receiver));
  const added = read(file, call, name, isLikely);
  return added && { routers, handlers: [], mounts: [], ...added };
}

type Added = Pick<Registration, "paths"> & Partial<Registration>;

function read(file: JavaScriptFile, call: Call, name: string, isLikely: boolean): Added | undefined {
  const { args } = call;
  if (name === "register") return readPlugin(file, call);
  if (name === "route" && args.length === 1) return isTagged(args[0], "object") ? readOptions(file, call) : undefined;
  if (VERB.test(name)) return readVerb(file, call, name, isLikely);
  if (!isLikely) return undefined;
  switch (name) {
    case "use":
      return readUse(file, call);
    case "route": {
      const mounted = routersOf(file, args[1], call.unit).filter(({ origin }) => origin !== "given");
      return { paths: patternsOf(file.evaluate(args[0])), mounts: mounted.length > 0 ? mounted : [undefined] };
    }
    case "on":
      if (args.length < 3) return undefined;
      return {
        methods: methodsOf(file.evaluate(args[0])),
        paths: patternsOf(file.evaluate(args[1])),
        handlers: placesFrom(2, args),
      };
    case "openapi":
      return { ...describedBy(file.evaluate(args[0])), handlers: placesFrom(1, args) };
    default:
      return { methods: [], paths: patternsOf(file.evaluate(args[0])).map((path) => `${path}/*`), handlers: [1] };
  }
}

/**
 *     app.get("/cart/:id", signedIn, showCart);
 *     router.route("/cart").get(showCart).post(addItem);
 */
function readVerb(file: JavaScriptFile, call: Call, name: string, isLikely: boolean): Added | undefined {
  const { args } = call;
  const hasPath = givesPath(file, call);
  const last = args.at(-1);
  // `app.get("env")` reads a setting, and `client.post("/cart", item)` is a request.
  if (hasPath && args.length === 1) return undefined;
  if (!isLikely && (!hasPath || !isHandler(file, last) || !pathsOf(file, call).every((path) => path.includes("/"))))
    return undefined;
  const handlers = placesFrom(hasPath ? 1 : 0, args).filter((place) => {
    // Fastify compiles a route's options when it starts. Of a literal that has a handler, only that is the argument's part.
    if (isTagged(args[place], "object")) return hasHandler(args[place]);
    const value = file.evaluate(args[place]);
    return !isKind(value, "object") && (place === args.length - 1 || !isFastifyLike(file, call) || value !== null);
  });
  return { methods: name === "all" ? [] : [name], paths: pathsOf(file, call), handlers };
}

function isFastifyLike(file: JavaScriptFile, call: Call): boolean {
  return !/express|hono/i.test(file.externalOf(call.callee) ?? "");
}

/** In a chain, a call without a path has that of the call before it. */
function pathsOf(file: JavaScriptFile, call: Pick<Call, "callee" | "args">): string[] {
  const [first, second] = call.args;
  if (isTagged(first, "spread")) return [HOLE];
  // Koa's router takes a name first.
  if (givesPath(file, call)) return patternsOf(file.evaluate(typeof second === "string" ? second : first));
  const before = callBefore(call);
  const name = before && methodCalled(before)?.[1];
  return before && name && (VERB.test(name) || name === "use") ? pathsOf(file, before) : [""];
}

function callBefore(call: Pick<Call, "callee">): Pick<Call, "callee" | "args"> | undefined {
  const receiver = methodCalled(call)?.[0];
  return isTagged(receiver, "call") ? { callee: receiver[1], args: receiver[2] } : undefined;
}

function givesPath(file: JavaScriptFile, call: Pick<Call, "callee" | "args">): boolean {
  const first = file.evaluate(call.args[0]);
  if (isPath(first)) return true;
  if (call.args.length < 2 || isKind(first, "function")) return false;
  for (let before = callBefore(call); before; before = callBefore(before)) {
    if (methodCalled(before)?.[1] === "route" && before.args.length === 1) return false;
  }
  return !isKind(first, "external") || first.name.startsWith("process.");
}

/**
 *     app.use("/admin", staffOnly, adminRouter);
 */
function readUse(file: JavaScriptFile, call: Call): Added {
  const { args, unit } = call;
  const mountedAt = args.map((argument) =>
    isLiteralFunction(argument) ? [] : routersOf(file, argument, unit).filter(({ origin }) => origin !== "given"),
  );
  const hasPath = !mountedAt[0]?.some(isCertain) && givesPath(file, call);
  const handlers = placesFrom(isPath(file.evaluate(args[0])) ? 1 : 0, args).filter(
    (place) => !mountedAt[place]!.some(isCertain),
  );
  return { paths: hasPath ? patternsOf(file.evaluate(args[0])) : [""], handlers, mounts: mountedAt.flat() };
}

/**
 *     app.register(books, { prefix: "/books" });
 */
function readPlugin(file: JavaScriptFile, { args: [plugin, options], parts, unit }: Call): Added {
  const value = options === undefined ? undefined : file.evaluate(options);
  const isKnown = value === undefined || (isKind(value, "object") && !value.open);
  const prefix = entryOf(value, "prefix");
  const part = parts?.[0] ?? -1;
  const isInline = isLiteralFunction(plugin) || (isTagged(plugin, "call") && plugin[2].some(isLiteralFunction));
  const inline: Router = { id: "", origin: "given", base: "", isShared: !isLiteralFunction(plugin) };
  return {
    paths: prefix === undefined ? [isKnown ? "" : HOLE] : textsOf(prefix),
    mounts:
      isInline && part >= 0
        ? [{ ...inline, id: inlinePlugin(file.path, file.facts, part) }]
        : routersOf(file, plugin, unit),
  };
}

/**
 *     fastify.route({ method: "DELETE", url: "/:id", handler });
 */
function readOptions(file: JavaScriptFile, { args: [options] }: Call): Added | undefined {
  const value = file.evaluate(options);
  if (entryOf(value, "method") === undefined && !hasHandler(options)) return undefined;
  return { ...describedBy(value), handlers: hasHandler(options) ? [0] : [] };
}

function describedBy(options: Value): Added {
  const path = entryOf(options, "url") ?? entryOf(options, "path") ?? null;
  return { methods: methodsOf(entryOf(options, "method") ?? null), paths: patternsOf(path) };
}

function hasHandler(expr: Expr | undefined): boolean {
  return isTagged(expr, "object") && expr[1].some(([key]) => key === "handler");
}

function isHandler(file: JavaScriptFile, expr: Expr | undefined): boolean {
  if (hasHandler(expr) || isKind(file.evaluate(expr), "function")) return true;
  return isTagged(expr, "call") && expr[2].some(isLiteralFunction);
}

function isLiteralFunction(expr: Expr | undefined): boolean {
  return isTagged(expr, "function");
}

function isPath(value: Value): boolean {
  return itemsOf(value).some((item) => typeof item === "string" || isKind(item, "regex"));
}

function patternsOf(value: Value): string[] {
  // Express 4 makes a regular expression of a string, anchors and all.
  const ofText = (text: string): string => (/^\^|\$($|\|)/.test(text) ? HOLE : text);
  return itemsOf(value).flatMap((item) =>
    isKind(item, "regex") ? patternOfRegex(item.source) : textsOf(item).map(ofText),
  );
}

function methodsOf(value: Value): string[] {
  const methods = itemsOf(value).flatMap(textsOf);
  return methods.every((method) => /^[a-z]+$/i.test(method) && method.toLowerCase() !== "all") ? methods : [];
}

function placesFrom(start: number, args: Expr[]): number[] {
  return [...args.keys()].slice(start);
}

/** `app` in `app`, `this.app` and `app.route("/cart").get(show)`. */
export function lastName(expr: Expr | undefined): string {
  if (!Array.isArray(expr)) return "";
  if (expr[0] === "call")
    return Array.isArray(expr[1]) && expr[1][0] === "member" ? lastName(expr[1][1]) : lastName(expr[1]);
  return expr[0] === "name" ? expr[1] : expr[0] === "member" ? String(expr[2]) : "";
}
