/** Makes each route an entry point, and takes its code out of start-up. */
import { fingerprintOf } from "../../../graph/fingerprint";
import { HOLE, loadKey } from "../../../graph/keys";
import { descendsFrom, findMember, lineageOf } from "../../../languages/php/classes";
import { type Code, chainOf, findAll, shortName, statementsOf, textOf } from "../../../languages/php/code";
import { classesMatching, declarationsOf, findClass } from "../../../languages/php/declared";
import { isTestCode, type PhpFile, type PhpSymbol, siteOf } from "../../../languages/php/file";
import { type ClassRef, classKey, libraryCallKey } from "../../../languages/php/keys";
import { mutePath } from "../../../languages/php/link/includes";
import { methodRun } from "../../../languages/php/link/targets";
import { type Scope, scopeIn, writesTo } from "../../../languages/php/scope";
import { stringsOf } from "../../../languages/php/values";
import { allMembersKey, classValueKey } from "../../../linking/members";
import { declareAddress, declareMiddleware, declareRoute, type Route, shadowPrinter } from "../../../linking/routes";
import type { App, Convention } from "../app";
import { linkLayouts, linkLivewire } from "../livewire";
import { middlewareKeys } from "../middleware";
import { ANY_RELATION } from "../models";
import { actionKey, facadeOf, nameKey } from "../names";
import { keepArguments, register, startUpStatements } from "../registrations";
import { addressBook } from "./addresses";
import { reviewEndpoint, reviewGroup, reviewRoute } from "./doubts";
import { actionOf, type Endpoint, endpointsOf } from "./endpoints";
import { sureRoutes } from "./fallback";
import { EVERY_ROUTE } from "./listing";
import { contextsOf } from "./mounts";
import { type Context, isRouteChain, NO_CONTEXT, nested, type RouteStatement, readRoutes } from "./read";

/** A test may ask the broadcaster itself who may join a channel, with no request. */
const ASKS_CHANNELS = ["auth", "getChannels", "driver", "connection"].map(libraryCallKey);

export const routes: Convention = (file, app) => {
  // A test's own routes are part of the test.
  if (isTestCode(file.path)) return;
  const found: (RouteStatement & { holder: PhpSymbol })[] = [];
  for (const holder of [...file.symbols.values()].filter(({ member, kind }) => member || kind === "load")) {
    const { code, scope } = holder.pieces[0]!;
    if (
      findAll(code, (each) => isRouteChain(each) || /^(withRouting|loadRoutesFrom)$/.test(each.name ?? "")).length === 0
    )
      continue;
    readRoutes(code, scope, {
      route: (statement) => found.push({ ...statement, holder }),
      group: (group, body, where) => takeGroup(file, holder, group, body, where),
      unrolled: (loop, where) => takeSource(file, loop, where),
      mount(paths, _context, path) {
        mutePath({ file }, path);
        for (const each of paths) file.edge(holder.key, loadKey(each), "loads", path.line);
      },
      opaque(call, { prefix, middleware }) {
        const uses = middleware.flatMap((text) => middlewareKeys(file, text));
        for (const outer of contextsOf(file.project, file.path)) {
          declareMiddleware(file.out, { app: app.boot, prefix: `${outer.prefix}/${prefix}`, uses, line: call.line });
        }
      },
    });
  }
  for (const statement of startUpStatements(file)) {
    const verb = statement.calls[0]!;
    const name = textOf(verb.parts![0]);
    if (facadeOf(verb) === "Auth" && verb.name === "routes") found.push({ ...statement, verb, context: NO_CONTEXT });
    else if (facadeOf(verb) === "Broadcast" && verb.name === "channel")
      register(file, app, statement, `channel ${name}`, [app.http, ...ASKS_CHANNELS]);
    else if (facadeOf(verb) === "Route" && /^(bind|model)$/.test(verb.name!) && name) {
      register(
        file,
        app,
        statement,
        `parameter ${name}`,
        [name, HOLE].map((each) => nameKey("parameter", each)),
      );
    }
  }
  const symbols = new Map<Code, PhpSymbol>();
  const shadowPrint = shadowPrinter();
  const addressOf = addressBook(file);
  // `Route::pattern()` binds only the routes after it.
  const patterns = startUpStatements(file).filter(
    ({ calls: [call] }) => facadeOf(call!) === "Route" && /^patterns?$/.test(call!.name ?? ""),
  );
  const takenBy = (outer: Context): string[] => {
    const sure = new Set(sureRoutes(file.facts.code));
    return found
      .filter(({ code }) => sure.has(code))
      .map(({ context, verb }) => `${nested(outer, context).prefix}/${verb.parts![0]!.name}`)
      .filter((path) => !path.includes("{") && !path.includes(HOLE));
  };
  for (const statement of found) {
    for (const outer of contextsOf(file.project, file.path)) {
      const context = nested(outer, statement.context);
      const except = statement.verb.name === "fallback" ? takenBy(outer) : undefined;
      for (const endpoint of endpointsOf(statement, context)) {
        if (!symbols.has(statement.code)) symbols.set(statement.code, takeRoute(file, statement, context, endpoint));
        const controllers = endpoint.handler ? controllersOf(file, endpoint.handler.controller, context.namespace) : [];
        const path = `${context.prefix}/${endpoint.path}`;
        if (!endpoint.isOptional)
          reviewEndpoint(file, statement.holder.key, statement, { ...endpoint, path }, controllers);
        const symbol = symbols.get(statement.code)!;
        const name = context.name + (endpoint.name ?? "") || undefined;
        const address = addressOf({ ...endpoint, statement, path, name, domain: context.domain, line: symbol.line });
        const print = fingerprintOf(context.print, patterns.filter(({ code }) => code.line > symbol.line).length);
        declare(
          file,
          app,
          symbol,
          { ...context, print },
          { ...endpoint, name, address, except, controllers },
          shadowPrint,
        );
      }
    }
  }
};

/** What a group says is in its routes. Its other statements stay with start-up. */
function takeGroup(file: PhpFile, holder: PhpSymbol, code: Code, body: Code | undefined, scope: Scope): void {
  if (file.taken.has(code)) return;
  file.taken.add(code);
  keepArguments(file, { code, scope, holder });
  reviewGroup(file, holder.key, code);
  for (const part of chainOf(code).flatMap(({ parts }) => parts!)) {
    for (const closure of part === body ? [] : findAll(part, ({ kind }) => kind === "closure"))
      holder.pieces.push({ code: closure, scope });
  }
  if (body)
    holder.pieces.push({
      code: { kind: "block", line: body.line, parts: statementsOf(body) },
      scope: scopeIn(body, scope),
    });
}

/** The classes in a table of routes belong to those routes, if nothing else reads the table. */
function takeSource(file: PhpFile, { on: source }: Code, scope: Scope): void {
  const name = source!.kind === "variable" ? source!.name : undefined;
  let top = scope;
  while (top.outer) top = top.outer;
  const uses = findAll(top.body, (code) => code.kind === "variable" && code.name === name);
  const table = name === undefined ? source : uses.length === 2 ? writesTo(name, scope)[0]?.code : undefined;
  for (const entry of table?.kind === "array" ? table.parts! : []) if (runsNothing(entry)) file.taken.add(entry);
}

function runsNothing(code: Code): boolean {
  return findAll(code, ({ kind }) => /^(call|method|static|new|closure)$/.test(kind)).length === 0;
}

function takeRoute(
  file: PhpFile,
  statement: RouteStatement & { holder: PhpSymbol },
  context: Context,
  { path }: Endpoint,
): PhpSymbol {
  const { code, scope, verb } = statement;
  const shown = `/${context.prefix}/${path}`.replaceAll(HOLE, "*").replace(/\/+/g, "/");
  const symbol = file.take({ code, scope: { ...scope, given: undefined } }, `${verb.name} ${shown}`);
  keepArguments(file, statement);
  reviewRoute(file, statement.holder.key, statement);
  const action = actionOf(statement);
  const isListed = (call: Code): boolean =>
    /^(middleware|middlewareFor|withoutMiddleware|name|names|only|except)$/.test(call.name ?? "");
  const listed = chainOf(code).flatMap((call) => (isListed(call) ? call.parts! : []));
  const names = listed.flatMap((each) => (each.kind === "array" ? each.parts! : [each]));
  for (const each of [...(action ? [action] : []), ...names].filter(runsNothing)) file.muted.add(each);
  if (verb.parts![0]?.kind === "string" && verb.name !== "fallback") file.muted.add(verb.parts![0]);
  if (verb.name === "livewire" || verb.name === "route") {
    const site = siteOf(file, symbol);
    for (const name of stringsOf(verb.parts![1], scope)) linkLivewire(site, name);
    linkLayouts(site);
  }
  return symbol;
}

function declare(
  file: PhpFile,
  app: App,
  symbol: PhpSymbol,
  context: Context,
  endpoint: Endpoint &
    Pick<Route, "except"> & { controllers: ClassRef[]; address: Pick<Route, "addressPrint" | "addressUses"> },
  shadowPrint: ReturnType<typeof shadowPrinter>,
): void {
  const { handler, methods, name, address, except, controllers, defaults = [] } = endpoint;
  const method = handler?.method ?? "";
  const isAny = method === "*" || method.includes(HOLE);
  const has = (ref: ClassRef): boolean => findMember(file.project, ref, method.toLowerCase()) !== undefined;
  const mayInherit = (ref: ClassRef): boolean =>
    findMember(file.project, ref, "__call") !== undefined ||
    lineageOf(file.project, ref).ancestors.some(({ name, path }) => !path && !name.startsWith("Illuminate\\"));
  const written = `/${context.prefix}/${endpoint.path}`;
  const parameters = Array.from(`${context.domain ?? ""}${written}`.matchAll(/\{(\w+)/g), (match) => match[1]!);
  const pattern = written.replace(/\{(\w+)(:\w+)?(\??)\}/g, (_, name, _field, mark) =>
    context.wide.some((each) => each === name || each === HOLE) ? `{${name}:path}` : `{${name}${mark}}`,
  );
  const place = { ...address, pattern, name, file: file.path, line: symbol.line };
  if (endpoint.isOptional && controllers.length > 0 && !controllers.some((ref) => has(ref) || mayInherit(ref))) {
    // Nothing answers there, but the name still gives a URL.
    declareAddress(file.out, place);
    return;
  }
  const mayHaveParent = parameters.length > (written.includes(HOLE) ? 0 : 1);
  const uses = [
    symbol.key,
    ...controllers.flatMap((ref) =>
      isAny || !has(ref)
        ? [classValueKey(classKey(ref)), ...(isAny ? [allMembersKey(classKey(ref))] : [])]
        : methodRun(file, ref.name, method),
    ),
    ...context.middleware.flatMap((text) => middlewareKeys(file, text)),
    ...(endpoint.isOptional || written.includes(HOLE) ? [HOLE] : [...parameters, ...defaults]).map((name) =>
      nameKey("parameter", name),
    ),
    ...(mayHaveParent && (context.isScoped || /\{\w+:/.test(written)) ? [ANY_RELATION] : []),
  ];
  if (controllers.some((ref) => descendsFrom(lineageOf(file.project, ref), /^Livewire\\/)))
    linkLayouts(siteOf(file, symbol));

  const print = fingerprintOf(context.print, shadowPrint({ pattern, methods }));
  const id = controllers.length === 1 && !isAny ? `${controllers[0]!.name}::${method}` : symbol.id;
  const keys = declareRoute(file.out, { ...place, app: app.boot, methods, except, id, uses, print });
  for (const key of keys) {
    file.edge(EVERY_ROUTE, key, "lists", symbol.line, { gate: app.boot });
    for (const ref of controllers)
      for (const each of [method, "*"]) file.edge(actionKey(ref.name, each), key, "is", symbol.line);
  }
}

/** A name in a string is relative to the namespace of its groups. */
function controllersOf({ project, path }: PhpFile, written: string, namespace: string): ClassRef[] {
  const name = written.replace(/^\\/, "");
  if (name.includes(HOLE)) return classesMatching(project, /\w/.test(name) ? HOLE + name : `${HOLE}Controller${HOLE}`);
  const exact = findClass(project, path, `${namespace.replace(/^\\/, "")}\\${name}`) ?? findClass(project, path, name);
  return exact
    ? [exact]
    : declarationsOf(project, "short", shortName(name)).filter((ref) => ref.name.endsWith(`\\${name}`));
}
