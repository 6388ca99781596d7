/** Reads route definitions out of code, with the groups around them: https://laravel.com/docs/routing */
import { fingerprintOf } from "../../../graph/fingerprint";
import { HOLE } from "../../../graph/keys";
import { argumentOf, type Code, chainOf, childrenOf, isThis, statementsOf, textOf } from "../../../languages/php/code";
import { filesAt } from "../../../languages/php/link/includes";
import { printOf } from "../../../languages/php/print";
import { type Scope, scopeIn } from "../../../languages/php/scope";
import { evaluate, soleString, stringsOf } from "../../../languages/php/values";
import { isKind, type Value } from "../../../linking/value";
import { facadeOf } from "../names";
import { wideChoices, wideParameters } from "./constraints";
import { isResource, isResourceTable } from "./verbs";

/** What the groups around a route, and its own chain of calls, say about it. */
export interface Context {
  prefix: string;
  name: string;
  namespace: string;
  controller?: string | undefined;
  domain?: string | undefined;
  middleware: string[];
  /** The parameters that may hold slashes. */
  wide: string[];
  /** Whether a parameter may be looked up through a relation of the one before it. */
  isScoped: boolean;
  /** Set if the application has its own words for `create` and `edit` in paths. */
  hasOwnVerbs?: boolean | undefined;
  /** Covers whatever else the groups say. */
  print: number;
}

export const NO_CONTEXT: Context = {
  prefix: "",
  name: "",
  namespace: "",
  middleware: [],
  wide: [],
  isScoped: false,
  print: 0,
};

export const UNKNOWN: Context = { ...NO_CONTEXT, prefix: HOLE, name: HOLE, namespace: HOLE, middleware: [HOLE] };

export interface RouteStatement {
  code: Code;
  scope: Scope;
  /** The call that makes the route, such as `get` or `resource`. */
  verb: Code;
  context: Context;
}

export interface RouteReader {
  route?(statement: RouteStatement): void;
  group?(code: Code, body: Code | undefined, scope: Scope): void;
  mount?(paths: string[], context: Context, path: Code): void;
  /** A call in a group that may add routes in a way that cannot be read. */
  opaque?(code: Code, context: Context): void;
  /** A loop over constants, which was read once for each. */
  unrolled?(loop: Code, scope: Scope): void;
  pattern?(parameter: string): void;
  /** `Route::resourceVerbs(['create' => 'neu'])` */
  verbs?(): void;
}

const VERB =
  /^(get|post|put|patch|delete|options|any|match|view|redirect|permanentRedirect|fallback|inertia|livewire|route|auth|(api|softDeletable)?([rR]esource|[sS]ingleton)s?)$/;

export function nested(outer: Context, inner: Context): Context {
  return {
    prefix: [outer.prefix, inner.prefix].filter(Boolean).join("/"),
    name: outer.name + inner.name,
    namespace: inner.namespace.startsWith("\\")
      ? inner.namespace
      : [outer.namespace, inner.namespace].filter(Boolean).join("\\"),
    controller: inner.controller ?? outer.controller,
    domain: inner.domain ?? outer.domain,
    middleware: [...outer.middleware, ...inner.middleware],
    wide: [...outer.wide, ...inner.wide],
    isScoped: outer.isScoped || inner.isScoped,
    hasOwnVerbs: outer.hasOwnVerbs,
    print: inner.print === 0 ? outer.print : fingerprintOf(outer.print, inner.print),
  };
}

export function isRouteChain(code: Code): boolean {
  const [first] = chainOf(code);
  if (!first) return false;
  const facade = facadeOf(first);
  if (facade === "Volt") return first.name === "route";
  return facade === "Route"
    ? /^(Illuminate\\Support\\Facades\\)?Route$/.test(first.on!.name!)
    : first.on?.kind === "variable" && first.on.name === "router";
}

/**
 * Code whose routes are in groups that are not written around them.
 *
 *     Route::macro('health', function () {…});
 *     $shared = function () {…};
 *     $admin->group(function () {…});
 */
function isGroupedElsewhere(code: Code): boolean {
  const { kind, name, on } = code;
  if (kind === "assign") return on!.kind === "closure";
  return name === "macro" ? isRouteChain(code) : kind === "method" && name === "group";
}

export function readRoutes(root: Code, rootScope: Scope, reader: RouteReader): void {
  const mount = (path: Code | undefined, scope: Scope, context: Context): string[] => {
    const paths = stringsOf(path, scope).flatMap((text) => filesAt(text, scope) ?? []);
    if (path) reader.mount?.(paths, context, path);
    return paths;
  };

  const visit = (code: Code, scope: Scope, context: Context, isStatement: boolean): void => {
    if (isStatement && isRouteChain(code) && readChain(code, scope, context)) return;
    if (code.kind === "foreach" && unroll(code, scope, context)) return;
    if (code.kind === "include") mount(code.on, scope, context);
    else if (code.name === "loadRoutesFrom") mount(code.parts?.[0], scope, context);
    else if (code.name === "withRouting" && code.parts) {
      const prefix = soleString(argumentOf(code, 7, "apiPrefix"), scope) ?? "api";
      mount(argumentOf(code, 1, "web"), scope, { ...NO_CONTEXT, middleware: ["web"] });
      mount(argumentOf(code, 2, "api"), scope, { ...NO_CONTEXT, prefix, middleware: ["api"] });
      for (const label of ["commands", "channels"]) mount(argumentOf(code, -1, label), scope, NO_CONTEXT);
    } else if (isStatement && context !== NO_CONTEXT && chainOf(code).length > 0) reader.opaque?.(code, context);
    const inner = code.kind === "closure" && code !== scope.body ? scopeIn(code, scope) : scope;
    if (code.kind === "closure" && code.name === "fn") visit(code.on!.on!, inner, context, true);
    else {
      const around = isGroupedElsewhere(code) ? UNKNOWN : context;
      for (const child of childrenOf(code)) visit(child, inner, around, code.kind === "block");
    }
  };

  const readChain = (code: Code, scope: Scope, outer: Context): boolean => {
    const calls = chainOf(code);
    const group = calls.find(({ name }) => name === "group");
    const verb = calls.find(({ name }) => VERB.test(name ?? ""));
    if (calls[0]!.name === "pattern" || calls[0]!.name === "patterns")
      for (const name of wideParameters(calls[0]!.parts!, scope)) reader.pattern?.(name);
    if (calls[0]!.name === "resourceVerbs") reader.verbs?.();
    if (!group && !verb) return false;
    const own = calls.reduce(
      (sum, call) => nested(sum, attributesOf(call, call === (group ?? verb), scope)),
      NO_CONTEXT,
    );
    // A resource puts its own name before only some of its routes' names.
    const isNamedApart = !group && (isResource(verb!.name!) || isResourceTable(verb!.name!));
    const context = nested(outer, isNamedApart ? { ...own, name: "" } : own);
    if (!group) {
      reader.route?.({ code, scope, verb: verb!, context });
      return true;
    }
    const last = group.parts!.at(-1);
    const body = last?.kind === "closure" ? last : undefined;
    const inner = { ...context, print: fingerprintOf(context.print, printOf([code], new Set(body ? [body] : []))) };
    reader.group?.(code, body, scope);
    if (body) for (const statement of statementsOf(body)) visit(statement, scopeIn(body, scope), inner, true);
    else if (mount(last, scope, inner).length === 0) reader.opaque?.(code, inner);
    return true;
  };

  /** `foreach (['ping' => Ping::class] as $path => $controller) { Route::get($path, $controller); }` */
  const unroll = (loop: Code, scope: Scope, context: Context): boolean => {
    const [item, body] = loop.parts as [Code, Code];
    const source = body.parts!.every(isRouteChain) && item.name ? evaluate(loop.on, scope) : null;
    if ((!isKind(source, "list") && !isKind(source, "object")) || source.open) return false;
    const turns: [Value, Value][] =
      source.kind === "list" ? source.items.map((each, place) => [place, each]) : source.entries;
    for (const [key, value] of turns) {
      const given = new Map([...(scope.given ?? []), [item.name!, value], [loop.key?.name ?? "", key]]);
      visit(
        body,
        { ...scope, given },
        { ...context, print: fingerprintOf(context.print, JSON.stringify([key, value])) },
        false,
      );
    }
    reader.unrolled?.(loop, scope);
    return true;
  };

  visit(root, rootScope, NO_CONTEXT, false);
}

/** `->prefix('admin')`, or the same in an array: `['prefix' => 'admin']`. */
function attributesOf(call: Code, isMain: boolean, scope: Scope): Context {
  if (!isMain) return attribute(call.name ?? "", call.parts!, scope);
  const options = call.parts![call.name === "group" ? 0 : call.name === "match" || isResource(call.name!) ? 2 : 1];
  if (call.name === "group" && call.parts!.length > 1 && options!.kind !== "array")
    return { ...NO_CONTEXT, prefix: HOLE, name: HOLE, middleware: [HOLE] };
  const entries = options?.kind === "array" ? options.parts!.filter(({ key }) => key) : [];
  return entries.reduce((sum, { key, on }) => nested(sum, attribute(textOf(key) ?? "", [on!], scope)), NO_CONTEXT);
}

function attribute(name: string, args: Code[], scope: Scope): Context {
  const text = (): string => soleString(args[0], scope) ?? "";
  switch (name) {
    case "prefix":
      return { ...NO_CONTEXT, prefix: text() };
    case "name":
    case "as":
      return args.length === 1 ? { ...NO_CONTEXT, name: text() } : NO_CONTEXT;
    case "namespace":
      return { ...NO_CONTEXT, namespace: args[0]?.kind === "property" && isThis(args[0].on) ? HOLE : text() };
    case "domain":
      return { ...NO_CONTEXT, domain: stringsOf(args[0], scope).join() };
    case "controller":
      return { ...NO_CONTEXT, controller: text() };
    case "middleware":
    case "middlewareFor":
      return {
        ...NO_CONTEXT,
        middleware: args.slice(name === "middleware" ? 0 : 1).flatMap((each) => stringsOf(each, scope)),
      };
    case "can":
      return { ...NO_CONTEXT, middleware: [`can:${args.flatMap((each) => stringsOf(each, scope)).join(",")}`] };
    case "where":
      return { ...NO_CONTEXT, wide: wideParameters(args, scope) };
    case "whereIn":
      return { ...NO_CONTEXT, wide: wideChoices(args, scope) };
    default:
      return { ...NO_CONTEXT, isScoped: /^(scopeBindings|scoped|scope_bindings)$/.test(name) };
  }
}
