import { filesTagged } from "../../graph/facts";
import { HOLE, suiteKey } from "../../graph/keys";
import type { Framework } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import { suitesOf } from "../../graph/suites";
import { importTag, URLCONF_TAG } from "../../languages/python/extract/extract";
import { type Call, chainOf, LOCATION, NEW_PATH, type PythonSymbol, tailOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { ALL_ROUTES } from "../../languages/python/keys";
import { URL_BY_NAME } from "../../languages/python/resolve/constants";
import { outlineOf } from "../../languages/python/resolve/outline";
import { callIn, isTestCode, keyword, localOf, type Site, sitesOf } from "../../languages/python/sites";
import { PYTHON } from "../../languages/python/sources";
import { type Expr, isTagged } from "../../linking/expression";
import { BROWSER, linkRequest, linkRewrite, linkRouteName, namedUrl, type Request } from "../../linking/routes";
import { NAME_MARK } from "../../linking/routes/patterns";
import { combineTexts, isKind, optionsOf, textsOf, type Value } from "../../linking/value";
import { isPytestSuite } from "../../runners/pytest/settings";
import { namesIn } from "../pytest/requests";
import { withAttributes } from "./attributes";
import { basePathKey, basePaths, basePathsAt } from "./base-urls";
import { FOLLOWS_REDIRECTS, linkFollowed, linkLocation, linkRedirect, linkRedirectingRoute } from "./redirects";
import { linkSurveys } from "./surveys";
import { linkTemplateUrls } from "./templates";
import { HAS_CLIENT, linkWaysToApp, NETWORK_CLIENT, WAY_TO_APP } from "./ways-to-app";

const VERBS = /^(get|post|put|patch|delete|head|options|trace)$/;
/** Calls that take the method first, and calls that take the URL with any method. */
const WITH_METHOD = /^(request|stream|generic|build_request)$/;
const ANY_METHOD = /^(open|websocket_connect|ws_connect|urlopen|fetch)$/;
const NETWORK_FUNCTION = /^(requests(\.api)?|httpx|urllib\.request|urllib3|aiohttp)\.\w+$/;
const CLIENT_CLASS = /Client$|^requests\.(sessions\.)?[sS]ession$|ClientSession$|TestApp$/;
const CLIENT_NAME = /client|^\$?(api|http|c|ac|testapp|browser|driver)$/i;
const RESPONSE_MEMBERS = /^(status_code|status|is_success|raise_for_status|assertContains)$/;
const URL_START = new RegExp(`^(/|(https?|wss?)://|${HOLE}/|${HOLE}?${NAME_MARK})`);
const LISTS_ROUTES =
  /(^|[.:])(openapi|openapi_schema|openapi_url|get_openapi|routes(_command)?|router\.registry|urlpatterns|get_resolver|resolve|(full_)?dispatch_request)$|(^|\.)(url_map($|\.(iter_rules|bind|_rules))|(url_patterns|view_functions)(\.|$))/;

/** Test clients, HTTP libraries, browsers and redirects, as requests: https://www.starlette.io/testclient/ */
export const pythonClients: Framework<PythonFile> = {
  id: "python clients",
  link(file) {
    if (!mayHaveRoutes(file.project)) return;
    for (const site of sitesOf(file)) (site.isDecorator ? linkRedirectingRoute : linkSite)(file, site);
    for (const symbol of file.facts.symbols) linkClientKinds(file, symbol);
    for (const symbol of file.facts.symbols) linkSurveys(file, symbol);
    for (const symbol of file.facts.symbols) linkUnseenRequests(file, symbol);
    linkWaysToApp(file);
  },
  linkProject(project, out) {
    if (mayHaveRoutes(project)) out.edge(WAY_TO_APP, HAS_CLIENT, "may have", 0);
    if (!servesPages(project)) return;
    linkTemplateUrls(project, out);
    // So do `fetch` and its like, in the tests of other languages.
    const others = suitesOf(project).flatMap((suite) => (isPytestSuite(suite) ? [] : suiteKey(suite.id)));
    for (const client of [BROWSER, NETWORK_CLIENT, ...others]) out.edge(client, FOLLOWS_REDIRECTS, "follows", 0);
  },
};

function servesPages(project: Project): boolean {
  const tags = [URLCONF_TAG, ...["django", "flask", "fastapi", "starlette"].map(importTag)];
  return tags.some((tag) => filesTagged(project, tag).length > 0);
}

/** In a library of Python alone, a request has nothing to reach. */
const mayHaveRoutes = defineQuery("python may have routes", (project): boolean => {
  const others = project.plugins.languages.filter(({ id }) => id !== PYTHON);
  return servesPages(project) || project.under("").some((path) => others.some((language) => language.owns(path)));
});

function linkSite(file: PythonFile, site: Site): void {
  const { symbol, call, name } = site;
  const place = { out: file.out, from: file.keyOf(symbol), line: call.line };
  const value = (expr: Expr | undefined): Value =>
    file.evaluate(expr, withAttributes(file, withParameters(file, symbol), expr));
  if (
    call.keywords?.some(([each, given]) => /^(follow|follow_redirects|allow_redirects)$/.test(each) && given !== false)
  ) {
    // An HTTP library in product code follows the redirects of other servers, unless a test gives it a way to the app.
    const isElsewhere = !isTestCode(file) && NETWORK_FUNCTION.test(file.external({ expr: call.callee }) ?? "");
    file.out.edge(place.from, FOLLOWS_REDIRECTS, "follows", call.line, isElsewhere ? { gate: WAY_TO_APP } : undefined);
  }
  for (const path of basePathsAt(file, site)) file.out.edge(place.from, basePathKey(path), "requests below", call.line);
  if (name === LOCATION) linkLocation(file, site, value(call.args[0]));
  else if (name === NEW_PATH) linkRewrite(place, value(call.args[0]));
  else if (name === "resolve") {
    if (file.external({ expr: call.callee })?.startsWith("django.urls.")) linkRewrite(place, value(call.args[0]));
  } else if (/^(reverse|reverse_lazy|url_for|url_path_for)$/.test(name)) {
    const isKnown = URL_BY_NAME.test(file.external({ expr: call.callee }) ?? "");
    if (!isKnown && !name.startsWith("url_")) return;
    const named = combineTexts([value(call.args[0])], ([text]) => text!.replace(/^\./, `${HOLE}.`));
    linkRouteName(place, named);
    // Flask builds the URL only for a route that takes this method.
    if (keyword(call, "_method") !== undefined) linkRequest(place, { url: namedUrl(named), transport: "network" });
    // The framework may redirect there by itself, as to a form's `success_url`.
    if (isKnown && !isTestCode(file) && named !== HOLE) linkFollowed(place, namedUrl(named));
  } else if (/^(redirect(_to_login)?|resolve_url|assertRedirects|\w*Redirect(Response)?)$/.test(name))
    linkRedirect(file, site, value);
  else if (name === "test_request_context") {
    // Flask matches the URL, and keeps the route and its arguments on the request.
    const given = argument(call, 0, "path");
    if (given !== undefined) linkRequest(place, { method: null, url: value(given), transport: "process" });
  } else if (/^(Websocket|Http)Communicator$/.test(name)) {
    const url = value(argument(call, name.startsWith("Http") ? 2 : 1, "path"));
    linkRequest(place, { url, transport: "network" });
  } else if (name === "goto" || name === "visit") {
    if (!isTestCode(file) && !/page|browser/i.test(site.receiver)) return;
    file.out.edge(place.from, BROWSER, "drives", call.line);
    linkRequest(place, { method: "GET", url: value(argument(call, 0, "url")), transport: "network" });
  } else if (VERBS.test(name) || WITH_METHOD.test(name) || ANY_METHOD.test(name)) {
    const takesMethod = WITH_METHOD.test(name);
    const given = keyword(call, "path") ?? argument(call, takesMethod ? 1 : 0, "url");
    if (given === undefined && keyword(call, "**") === undefined && call.args.length === 0) return;
    const method = takesMethod ? value(argument(call, 0, "method")) : VERBS.test(name) ? name : null;
    linkClientCall(file, site, { method, url: value(given) });
  }
}

/**
 * `x.get(key)` is seldom a request. It is one if the argument looks like a URL or the receiver like a client, and a URL
 * that product code asks for, and that cannot be read, counts only for a test that gives it a way to the app.
 */
function linkClientCall(file: PythonFile, site: Site, request: Omit<Request, "transport">): void {
  const { symbol, call, receiver } = site;
  const place = { out: file.out, from: file.keyOf(symbol), line: call.line };
  const external = file.external({ expr: call.callee });
  const isNetwork = NETWORK_FUNCTION.test(external ?? "");
  if (external !== undefined && !isNetwork) return;
  const urls = optionsOf(request.url).filter((url) => !isKind(url, "symbol") || !isClass(file, url));
  if (urls.length === 0 || (receiver === "" && !isNetwork && chainOf(call.callee) !== undefined)) return;
  const looksLikeUrl = textsOf(request.url).some((text) => URL_START.test(text));
  if (!looksLikeUrl && !isNetwork && !isClient(file, site, request.url)) return;

  // A REST API serves `/books.json` from the route for `/books`.
  const url = combineTexts([request.url], ([text]) => text!.replace(/(?<=\/[\w-]+)\.(json|api)\/?(?=$|\?)/, HOLE));
  if (isNetwork && isTestCode(file)) file.out.edge(place.from, FOLLOWS_REDIRECTS, "follows", call.line);
  if (/driver|browser|selenium/i.test(receiver)) file.out.edge(place.from, BROWSER, "drives", call.line);
  if (textsOf(url).some((text) => /openapi|swagger|schema/.test(text)))
    file.out.edge(place.from, ALL_ROUTES, "lists", call.line);
  const isBrowser = /driver|browser|selenium|page/i.test(receiver);
  const isProduct = !isTestCode(file) && !isBrowser;
  for (const text of textsOf(url)) {
    const next = /[?&]next=([^&]+)/.exec(text)?.[1];
    if (next && !isProduct) linkFollowed(place, next.replace(/%2F/gi, "/"));
    const link = (transport: Request["transport"], gate?: string): void =>
      linkRequest(place, { ...request, url: text, transport, gate });
    if (isProduct && !URL_START.test(text)) link("network", WAY_TO_APP);
    else if (isNetwork || isBrowser) link("network");
    else {
      // `storage.delete(f"{folder}/archive")` and `self.post("https://api.chat.io/v2")` only look like a test's requests.
      const isUnlikely = isProduct && !text.startsWith("/") && !text.includes(NAME_MARK) && !isClient(file, site, text);
      link("process", isUnlikely ? HAS_CLIENT : undefined);
      link("network", NETWORK_CLIENT);
      for (const base of text.startsWith("/") ? basePaths(file.project) : [])
        linkRequest(place, { ...request, url: base + text, transport: "network", gate: basePathKey(base) });
    }
  }
}

function isClass(file: PythonFile, { file: path, name }: { file: string; name: string }): boolean {
  return outlineOf(file.project, path).symbols.get(name)?.kind === "class";
}

function isClient(file: PythonFile, site: Site, url: Value): boolean {
  const { symbol, call, name, receiver } = site;
  const local = receiver.startsWith("$") ? localOf(file, symbol, receiver) : undefined;
  const isNamedSo = CLIENT_NAME.test(tailOf(receiver));
  const object = isTagged(call.callee, "member") ? call.callee[1] : undefined;
  const makers = [object, ...(local?.values ?? [])].flatMap((value) => chainOf(callIn(value, 0)?.callee) ?? []);
  if (isNamedSo || makers.some((maker) => /client|TestApp/i.test(tailOf(maker)))) return true;
  if (!isTestCode(file)) return [receiver, ...makers].some((each) => /(session|http)$/i.test(each));
  const isWord = typeof url === "string" && !url.includes("/");
  if (isWord && !symbol.parameters?.includes(receiver.slice(1))) return false;
  if (!isWord && /^(post|put|patch|request)$/.test(name)) return !/mock|monkey/.test(receiver);
  return !local && mayBeClientFixture(site);
}

/** `alice.get(url)`, in a test that goes on to look at a response. */
function mayBeClientFixture({ symbol: { members = [], parameters = [] }, receiver }: Site): boolean {
  if (receiver === "" || /(^|[$._])(db|session|repo\w*|database)(\.|$)|\.\w+\./.test(receiver)) return false;
  const isFixture = parameters.includes(receiver.slice(1));
  return members.some(([name]) => RESPONSE_MEMBERS.test(name) || (isFixture && /^(json|text|content)$/.test(name)));
}

/** A library's function that is handed on, or called with what the facts do not keep: `pool.map(requests.get, urls)`. */
function linkUnseenRequests(file: PythonFile, symbol: PythonSymbol): void {
  for (const [chain, use, line] of symbol.refs ?? []) {
    const name = tailOf(chain);
    if ((name !== "urlopen" && !VERBS.test(name)) || !NETWORK_FUNCTION.test(file.external(chain) ?? "")) continue;
    const isCalled = use === "call" || use === "chained";
    if (
      use === "write" ||
      (isCalled && symbol.calls?.some((call) => call.line === line && chainOf(call.callee) === chain))
    )
      continue;
    const gate = isTestCode(file) ? undefined : WAY_TO_APP;
    const method = name === "urlopen" ? null : name;
    linkRequest({ out: file.out, from: file.keyOf(symbol), line }, { method, url: null, transport: "network", gate });
  }
}

/** Clients that leave the process, and tests that go through an app's whole table of routes. */
function linkClientKinds(file: PythonFile, symbol: PythonSymbol): void {
  const from = file.keyOf(symbol);
  if (!isTestCode(file)) return;
  for (const uses of [symbol, ...(symbol.steps ?? [])]) {
    for (const [chain, , line] of uses.refs ?? []) {
      const external =
        /client|session|schemathesis/i.test(chain) || LISTS_ROUTES.test(chain) ? file.external(chain) : undefined;
      const isInProcess = (): boolean => uses.refs!.some(([each]) => /[AW]SGITransport$/.test(each));
      if (external && /^(httpx|requests|aiohttp)\./.test(external) && CLIENT_CLASS.test(external) && !isInProcess()) {
        file.out.edge(from, NETWORK_CLIENT, "connects with", line);
      }
      const isLister =
        external === undefined
          ? chain.includes(".") && !chain.endsWith("resolve")
          : /^(django|fastapi|flask)/.test(external);
      if ((isLister && LISTS_ROUTES.test(chain)) || external?.startsWith("schemathesis"))
        file.out.edge(from, ALL_ROUTES, "lists", line);
    }
    for (const [name, line] of uses.members ?? []) {
      if (name !== "resolve" && LISTS_ROUTES.test(name)) file.out.edge(from, ALL_ROUTES, "lists", line);
    }
  }
}

/** `@pytest.mark.parametrize("url", ["/a", "/b"])` gives a parameter its values. */
function withParameters(file: PythonFile, symbol: PythonSymbol): PythonSymbol {
  const marks = (symbol.steps ?? []).flatMap(({ callee = "", call }): Call[] =>
    call && tailOf(callee) === "parametrize" && !keyword(call, "indirect") ? [call] : [],
  );
  const given = marks.flatMap((call) => {
    const names = namesIn(file.evaluate(argument(call, 0, "argnames")));
    const row: Expr = ["member", argument(call, 1, "argvalues") ?? null, null];
    return names.map((name, index): [string, Expr] => [`$${name}`, names.length === 1 ? row : ["member", row, index]]);
  });
  const fresh = given.filter(([name]) => !symbol.locals?.some(([each]) => each === name));
  return fresh.length > 0 ? { ...symbol, locals: [...(symbol.locals ?? []), ...fresh] } : symbol;
}
