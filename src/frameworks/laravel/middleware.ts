/** Aliases, groups and the global stack: https://laravel.com/docs/middleware */

import { HOLE } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { argumentOf, type Code, classNamedBy, findAll, textOf } from "../../languages/php/code";
import { isTestCode, link, type PhpFile, type PhpSymbol, type Site, siteOf } from "../../languages/php/file";
import { classKey, kindKey, libraryCallKey } from "../../languages/php/keys";
import { classesNamed } from "../../languages/php/link/targets";
import type { Scope } from "../../languages/php/scope";
import { stringsOf } from "../../languages/php/values";
import { classValueKey } from "../../linking/members";
import { routeNameKey } from "../../linking/routes";
import { UNROUTED } from "../../linking/routes/hubs";
import type { App, Convention } from "./app";
import { facadeOf, isCall, linkName, nameKey } from "./names";
import { entriesOf, isKernel, type Registration, register, startUpStatements } from "./registrations";

const ADDS_TO_GROUP =
  /^(group|(append|prepend)ToGroup|middlewareGroup|(push|prepend)MiddlewareToGroup|aliasMiddleware)$/;
const PUSHES = /^((push|prepend|append)MiddlewareToGroup|middlewareGroup)$/;
const OWN_MIDDLEWARE = /^Illuminate\\(?!Queue\\).*\\Middleware\\/;
/** Jobs use limiters too. */
const LIMITS = [
  ...["RateLimited", "RateLimitedWithRedis"].map((name) => kindKey(`Illuminate\\Queue\\Middleware\\${name}`)),
  libraryCallKey("limiter"),
];

export const middleware: Convention = (file, app) => {
  const named = (statement: Registration, name: string | undefined, list: Code[]): void => {
    if (name === undefined) return;
    const triggers = [nameKey("middleware", name), nameKey("middleware", HOLE)];
    linkList(register(file, app, statement, `middleware ${name}`, triggers), list);
  };
  const linkList = (symbol: PhpSymbol, list: Code[]): void => {
    const site = siteOf(file, symbol);
    for (const code of list) linkMiddleware(site, namesIn(code, site.scope));
  };
  for (const kernel of file.classes.filter(isKernel)) {
    for (const entry of entriesOf(kernel, "routeMiddleware", "middlewareAliases", "middlewareGroups")) {
      named(entry, textOf(entry.code.key), [entry.code.on!]);
    }
    for (const holder of kernel.symbols) {
      const { code, scope } = holder.pieces[0]!;
      const isStack = code.kind === "parameter" && /^middleware(Priority)?$/.test(code.name!);
      if (isStack && code.on) register(file, app, { code: code.on, scope, holder }, `$${code.name}`, [app.http]);
    }
  }
  for (const statement of startUpStatements(file)) {
    const { calls, scope } = statement;
    const call = calls[0]!;
    const { name = "", on, parts } = call;
    if (facadeOf(call) === "RateLimiter" && name === "for")
      register(file, app, statement, `limiter ${textOf(parts![0])}`, [app.http, ...LIMITS]);
    if (on?.kind !== "variable" || !/^(middleware|router)$/.test(on.name ?? "")) continue;
    if (on.name === "middleware" && calls.length === 1 && name === "alias" && parts![0]?.kind === "array") {
      for (const entry of parts![0].parts!) named({ ...statement, code: entry }, textOf(entry.key), [entry.on!]);
    } else if (on.name === "middleware" && calls.length === 1 && /^(web|api)$/.test(name))
      named(statement, name, parts!);
    else if (calls.length === 1 && ADDS_TO_GROUP.test(name) && `${on.name} ${name}` !== "router group") {
      named(statement, textOf(argumentOf(call, 0, "group")), parts!.slice(1));
    } else if (on.name === "middleware" && scope.outer) {
      linkList(register(file, app, statement, `middleware stack ${name}`, [app.http]), parts!);
    }
  }
  const isConfig = /(^|\/)config\//.test(file.path) && file.classes.length === 0;
  file.visitors.push((code, site) => {
    const { kind, name = "", on, key } = code;
    if (isCall(code) && PUSHES.test(name)) linkPushed(site, code);
    else if (isConfig && kind === "entry") linkOption(site, app, code);
    else if (isCall(code) && /^(routes|withBroadcasting)$/.test(name))
      for (const entry of code.parts!.flatMap(({ parts = [] }) => parts)) linkOption(site, app, entry);
    // What `bootstrap/app.php` says of Laravel's own middleware also holds where a test runs one by hand.
    if (isTestCode(file.path) && OWN_MIDDLEWARE.test(classMadeBy(code) ?? "")) link(site, app.http, "runs", CONVENTION);
    if (name === "using" && facadeOf(code)?.endsWith("PermissionMiddleware"))
      for (const ability of stringsOf(code.parts![0], site.scope)) linkMiddleware(site, [`permission:${ability}`]);
    const { member } = site.symbol;
    const isListing =
      (kind === "return" && member?.name === "middleware") ||
      (kind === "parameter" && member?.kind === "property" && name === "middleware" && !file.classes.some(isKernel));
    if (isListing && on) linkMiddleware(site, namesIn(on, site.scope));
    else if (kind === "entry" && textOf(key) === "middleware" && isTestCode(file.path))
      linkMiddleware(site, stringsOf(on, site.scope));
    else if ((kind === "new" || kind === "attribute") && /\\Middleware$/.test(on!.name ?? ""))
      linkArguments(site, code.parts!.slice(0, 1));
    else if (isCall(code) && /^get(Global)?Middleware(Groups|Aliases)?$/.test(name) && isTestCode(file.path))
      for (const listed of [nameKey("middleware", HOLE), app.http]) link(site, listed, "lists", CONVENTION);
    else if (isCall(code) && /^(auth|Laravel\\Folio\\)?[mM]iddleware$/.test(name)) linkArguments(site, code.parts!);
  });
};

/** `Route::pushMiddlewareToGroup('web', 'plan')`, on the router or the kernel and from anywhere. */
function linkPushed({ file, symbol, scope, line }: Site, call: Code): void {
  const keys = stringsOf(call.parts![1], scope).flatMap((text) => middlewareKeys(file, text));
  for (const group of stringsOf(call.parts![0], scope)) {
    const from = group.includes(HOLE) ? symbol.key : nameKey("middleware", group);
    for (const key of keys) file.edge(from, key, "holds", line, { ...CONVENTION, gate: symbol.key });
  }
}

/** `'middleware' => ['plan']` in the settings of routes that a package declares. */
function linkOption({ file, scope, line }: Site, app: App, { kind, key, on }: Code): void {
  if (kind !== "entry" || !/middlewares?$/i.test(textOf(key) ?? "")) return;
  for (const text of stringsOf(on, scope).filter((each) => !each.includes(HOLE)))
    for (const to of middlewareKeys(file, text))
      file.edge(app.http, to, "may pass through", line, { gate: UNROUTED, confidence: 0.5 });
}

function classMadeBy(code: Code): string | undefined {
  if (code.kind === "new") return code.on!.name;
  return isCall(code) && /^(app|resolve|make)$/.test(code.name ?? "") ? classNamedBy(code.parts![0]) : undefined;
}

/** What is known of a list, and any string that is written in it. */
function namesIn(list: Code, scope: Scope): string[] {
  const known = stringsOf(list, scope).filter((text) => !text.includes(HOLE));
  return [...known, ...findAll(list, ({ kind }) => kind === "string").map(({ name }) => name!)];
}

function linkArguments(site: Site, parts: Code[]): void {
  for (const part of parts) if (part.kind !== "closure") linkMiddleware(site, stringsOf(part, site.scope));
}

/** What `plan:pro`, `can:create,App\Models\Post` or a class's name leads to. */
export function middlewareKeys(file: PhpFile, text: string): string[] {
  const [name = "", parameters = ""] = text
    .replace(/^\\?Illuminate\\Auth\\Middleware\\Authorize:/, "can:")
    .split(/:(.*)/s);
  const classes = (names: string[]): string[] =>
    names
      .flatMap((each) => (each.includes("\\") ? classesNamed(file, each.replace(/^\\/, "")) : []))
      .map((ref) => classValueKey(classKey(ref)));
  if (name.includes("\\") && !name.includes(HOLE)) return classes([name]);
  const [ability, ...subjects] = parameters.split(",");
  if (/^(verified|password\.confirm)$/.test(name) && ability)
    return [nameKey("middleware", name), routeNameKey(ability)];
  // spatie/laravel-permission asks the gate.
  if (/permission$/.test(name))
    return [nameKey("middleware", name), ...ability!.split("|").map((each) => nameKey("ability", each))];
  return [nameKey("middleware", name), ...(name === "can" ? [nameKey("ability", ability!), ...classes(subjects)] : [])];
}

function linkMiddleware(site: Site, texts: string[]): void {
  for (const text of texts) {
    if (text.split(":")[0]!.includes(HOLE)) linkName(site, "middleware", HOLE, "passes through");
    else for (const key of middlewareKeys(site.file, text)) link(site, key, "passes through", CONVENTION);
  }
}
