import { argumentOf, type Code, classNamedBy, shortName, textOf } from "../../../languages/php/code";
import { CONVENTION, isTestCode, link, plainSite, type Site } from "../../../languages/php/file";
import { evaluate, stringsOf } from "../../../languages/php/values";
import { linkRequest, linkRouteName } from "../../../linking/routes";
import type { Convention } from "../app";
import { actionKey, facadeOf, isCall } from "../names";

import { isHelper, PARAMETER, reader, requestsOf } from "./request-calls";
import { filledIn, helpersNamed } from "./request-helpers";

/** These request a URL that the application chose. */
const FOLLOWS = /^(follow(ing)?Redirects|click\w*|press\w*|submit(Form)?|login(As)?Route)$/;

export const requests: Convention = (file) => {
  const isTest = isTestCode(file.path);
  file.visitors.push((code, site) => {
    if (isTest && code.name === "followRedirects" && !isCall(code))
      linkRequest(plainSite(site), { method: "GET", url: null, transport: "process" });
    if (!isCall(code) || code.name === undefined) return;
    linkAddress(site, code, isTest);
    if (!isTest && !(facadeOf(code) === "Request" && code.name === "create")) return;
    const { member } = site.symbol;
    const read = reader(site.scope, member && isHelper(member) ? member : undefined);
    const own = requestsOf(code, site.scope, read);
    const forwarded = isTest ? helpersNamed(file.project, shortName(code.name).toLowerCase()) : [];
    const all = [
      ...own,
      ...forwarded.flatMap(({ parameters, requests }) =>
        filledIn(requests, (place) => read(argumentOf(code, place, parameters[place]!))),
      ),
    ];
    // What depends on a parameter is linked where the helper is called.
    for (const { method, url } of all)
      if (!(method + url).includes(PARAMETER)) linkRequest(plainSite(site), { method, url, transport: "process" });
    if (FOLLOWS.test(shortName(code.name)))
      linkRequest(plainSite(site), {
        method: code.name.startsWith("follow") ? "GET" : null,
        url: null,
        transport: "process",
      });
  });
};

/** Building a URL depends on the route's address. In the application it is also a link that a browser may follow. */
function linkAddress(site: Site, code: Code, isTest: boolean): void {
  const { kind, name, parts } = code;
  const first = parts![0];
  if (!first) return;
  const isNamed =
    /^(route|to_route|(temporaryS|s)ignedRoute|\w+(To|ToSigned)Route|redirectRoute)$/.test(name!) &&
    !/^(Volt|Notification)$/.test(facadeOf(code) ?? "");
  // `$request->route('id')` reads a parameter.
  if (isNamed && (kind !== "method" || name !== "route" || /^(redirect|url)/i.test(code.on!.name ?? "")))
    linkRouteName(plainSite(site), evaluate(first, site.scope));
  if (name === "has" && facadeOf(code) === "Route")
    for (const each of stringsOf(first, site.scope)) linkRouteName(plainSite(site), each);
  if (name === "action" && isTest) {
    const [owner, method] = first.kind === "array" ? first.parts!.map(({ on }) => on) : [first];
    link(site, actionKey(classNamedBy(owner) ?? "", textOf(method) ?? "__invoke"), "requests", CONVENTION);
  }
  if (isTest || !/^(route|to_route|url|redirect|<href|<action)$/.test(name!) || (kind !== "call" && !isNamed)) return;
  const url = evaluate(isNamed ? { ...code, kind: "call", name: "route", on: undefined } : first, site.scope);
  if (url !== null) linkRequest(plainSite(site), { url, transport: "link" });
}
