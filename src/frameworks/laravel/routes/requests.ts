import { HOLE } from "../../../graph/keys";
import { CONVENTION, type Fragment } from "../../../graph/model";
import type { Project } from "../../../graph/project";
import { argumentOf, type Code, classNamedBy, shortName } from "../../../languages/php/code";
import { isTestCode, link, plainSite, type Site } from "../../../languages/php/file";
import { typeOf } from "../../../languages/php/types";
import { evaluate, stringsOf } from "../../../languages/php/values";
import { linkRequest, linkRouteName, namedUrl } from "../../../linking/routes";
import { isKind, optionsOf, textsOf } from "../../../linking/value";
import { appAt, appRoots, type Convention } from "../app";
import { actionKey, facadeOf, isCall, nameKey } from "../names";
import { isService } from "../services";
import { placeKey } from "./addresses";
import { builtUrlOf } from "./built-requests";
import { createsRequest, isHelper, PARAMETER, reader, requestsOf } from "./request-calls";
import { filledIn, helpersNamed } from "./request-helpers";

/** These request a URL that the application chose. */
const FOLLOWS = /^(follow(ing)?Redirects|click\w*|press\w*|submit(Form)?|login(As)?Route)$/;

const TAKES_NAME = /^(route|to_route|(temporaryS|s)ignedRoute|\w+(To|ToSigned)Route|(redirect|from|visit)Route)$/;
const TAKES_ACTION = /^(action|to_action|\w+ToAction|redirectAction)$/;

export const requests: Convention = (file) => {
  const isTest = isTestCode(file.path);
  file.visitors.push((code, site) => {
    if (isTest && code.name === "followRedirects" && !isCall(code))
      linkRequest(plainSite(site), { method: "GET", url: null, transport: "process" });
    // An override of this may turn any URL into any other.
    if (code.kind === "return" && site.symbol.member?.name === "prepareUrlForRequest")
      linkRequest(plainSite(site), { method: null, url: null, transport: "process" });
    if (code.kind === "parameter" && code.name === "redirectRoute" && code.on)
      linkRouteName(plainSite(site), evaluate(code.on, site.scope));
    if (code.kind === "parameter" && code.name === "redirectAction" && code.on) linkAction(site, code.on);
    const built = isTest ? builtUrlOf(code, site.scope) : undefined;
    if (built !== undefined) linkRequest(plainSite(site), { url: built, transport: "process" });
    if (!isCall(code)) return;
    const name = shortName(code.name ?? "");
    if (name) linkAddress(site, code, isTest);
    if (!isTest && !isRequestFromApp(code, site)) return;
    const { member } = site.symbol;
    const read = reader(site.scope, member && isHelper(member) ? member : undefined);
    const own = requestsOf(code, site.scope, read);
    const forwarded = isTest ? helpersNamed(file.project, name.toLowerCase()) : [];
    const all = [
      ...own,
      ...forwarded.flatMap(({ parameters, requests }) =>
        filledIn(requests, (place) => read(argumentOf(code, place, parameters[place]!))),
      ),
    ];
    // What depends on a parameter is linked where the helper is called.
    for (const { method, url } of all)
      if (!(method + url).includes(PARAMETER)) linkRequest(plainSite(site), { method, url, transport: "process" });
    if (FOLLOWS.test(name))
      linkRequest(plainSite(site), {
        method: name.startsWith("follow") ? "GET" : null,
        url: null,
        transport: "process",
      });
  });
};

/** `Request::create('/cart')`, or a call on a test case that was handed over. */
function isRequestFromApp(code: Code, { scope }: Site): boolean {
  if (createsRequest(code)) return true;
  return code.kind !== "static" && code.on?.kind === "variable" && /TestCase$/.test(typeOf(code.on, scope) ?? "");
}

/** Building a URL depends on the route's address. In the application it is also a link that a browser may follow. */
function linkAddress(site: Site, code: Code, isTest: boolean): void {
  const { kind, name, parts } = code;
  const first = parts![0];
  if (!first) return;
  // `$request->route('id')` reads a parameter.
  const isNamed =
    TAKES_NAME.test(name!) && !/^(Volt|Notification)$|request$/i.test(facadeOf(code) ?? code.on?.name ?? "");
  if (isNamed) linkRouteName(plainSite(site), evaluate(first, site.scope));
  // A helper of a package's may take a name too.
  else if (name!.endsWith("Route") && first.kind === "string") linkRouteName(plainSite(site), first.name!);
  if (name === "respondWithRoute")
    linkRequest(plainSite(site), { url: namedUrl(evaluate(first, site.scope)), transport: "process" });
  if (name === "has" && isService("Route", code.on, site.scope))
    for (const each of stringsOf(first, site.scope)) linkRouteName(plainSite(site), each);
  // Livewire redirects to a page by its class.
  if (TAKES_ACTION.test(name!) || (name === "redirect" && classNamedBy(first))) linkAction(site, first);
  if (isTest || !/^(route|to_route|url|redirect|<href|<action)$/.test(name!) || (kind !== "call" && !isNamed)) return;
  const url = evaluate(isNamed ? { ...code, kind: "call", name: "route", on: undefined } : first, site.scope);
  if (url !== null) linkRequest(plainSite(site), { url, transport: "link" });
}

/** `[Cart::class, 'show']`, `'Cart@show'` or `Cart::class` */
function linkAction(site: Site, action: Code): void {
  if (action.kind === "closure") return;
  for (const option of optionsOf(evaluate(action, site.scope))) {
    const [owner = null, named = "__invoke"] = isKind(option, "list") ? option.items : [option];
    for (const text of textsOf(owner)) {
      const [controller = "", attached] = text.split("@");
      for (const method of textsOf(attached ?? named))
        link(site, actionKey(controller, method.includes(HOLE) ? "*" : method), "requests", CONVENTION);
    }
  }
}

/** Laravel's middleware redirects to some routes by name, and its notifications link to others. */
export function linkOwnRouteNames(project: Project, out: Fragment): void {
  for (const path of appRoots(project).length > 0 ? ["dashboard", "home"] : [])
    out.edge(nameKey("middleware", "guest"), placeKey("GET", path), "may redirect to", 1, CONVENTION);
  for (const { boot, http } of appRoots(project).map(appAt)) {
    for (const name of ["login", "home", "dashboard", "password.confirm", "verification.notice"])
      linkRouteName({ out, from: http, line: 1 }, name);
    for (const name of ["password.reset", "verification.verify"]) linkRouteName({ out, from: boot, line: 1 }, name);
  }
}
