import { HOLE } from "../../graph/keys";
import { defineQuery } from "../../graph/project";
import { suitesOf } from "../../graph/suites";
import { MAKES_CLIENT } from "../../languages/javascript/builtins";
import { RENDERING } from "../../languages/javascript/extract/addresses";
import {
  BASE_URL,
  type Call,
  GIVEN,
  LINK,
  NEW_PATH,
  POSSIBLE,
  RESOURCE,
  REWRITE,
  STORE,
} from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { type Expr, isTagged } from "../../linking/expression";
import type { Request } from "../../linking/routes";
import { combineTexts, either, entryOf, isKind, optionsOf, textsOf, type Value } from "../../linking/value";
import { lastName, methodCalled } from "../javascript-servers/registrations";

/** A request that a call makes. A `click` is a link or a form that a browser shows. */
export interface Made extends Omit<Request, "transport"> {
  transport: Request["transport"] | "click";
}

const NO_REQUEST = new Set([REWRITE, NEW_PATH, STORE]);
const VERB = /^(get|post|put|patch|delete|del|options|head)(Form)?$/i;
/** Clients that take a path as it is, and those that may put a base URL in front. */
const DIRECT_CLIENT =
  /^(supertest|chai(-http)?\.request|light-my-request|https?\.(get|request)$|undici|(node|cross)-fetch|isomorphic-(un)?fetch)/;
const BASED_CLIENT =
  /^(axios|ky|got|superagent|ofetch|\$fetch|wretch|needle|pactum|openapi-fetch|redaxios|swr(\/\w+)?$|useFetch|jquery|\$\.)/;
const CLIENT_NAME = /^(request|agent|\$?https?|http[cC]lient|axios\w*|\$?api(Client|Context|Request)?)(#\d+)?$/;
const STORE_NAME = /cache|stor(e|age)|db|map|queue|table|bucket|kv/i;
/** Libraries that answer requests in the app's place, or take paths of another kind. */
const NO_CLIENT =
  /^(msw|nock|fetch-mock|axios-mock-adapter|path|fs|url|console|assert|(vitest\.|@playwright\/test\.|@jest\/globals\.)?(expect|vi|jest|describe|it|test)\b)/;
/** Calls that only compare, cut up or name a string that looks like a path. */
const INERT =
  /^(to[A-Z]\w*|(starts|ends)With|includes|(last)?[iI]ndexOf|split|join|resolve|match|test|has|set|add|equal\w*|strictEqual|concat|replaceAll|waitFor\w+|route|unroute|describe|it|expect|URL|Request|revalidatePath|create\w*Route|use|basePath|Error)$/;
const ADDRESS = new RegExp(`^(${HOLE}?/(?![*/\\s])|(http|ws)s?://)`);
const ORIGIN = /^[^/]*(\/\/[^/]*|\/?$)/;
const ADDRESS_KEYS = ["url", "path", "pathname", "to", "href", "uri", "api"];
const NAVIGATOR = /^(router|history|location|window|navigation|navigate|\$router)(#\d+)?$/i;
const ROUTER_METHOD = /(useRouter\(\)|next\/router)\.(push|replace)$|useNavigate\(\)$/;

export function requestOf(file: JavaScriptFile, call: Call, isTest: boolean): Made | undefined {
  if (call.args.length === 0) return undefined;
  if (isTagged(call.callee, "member") && typeof call.callee[2] !== "string")
    return requestByAnyVerb(file, call, call.callee[1], isTest);
  const [receiver, name = lastName(call.callee).replace(/#\d+$/, "")] = methodCalled(call) ?? [];
  const origin = file.externalOf(call.callee) ?? "";
  if (NO_CLIENT.test(origin) || MAKES_CLIENT.test(origin) || NO_REQUEST.has(name)) return undefined;
  const { url, method } = targetOf(file, call.args);
  if (name.startsWith(POSSIBLE) || name === GIVEN) {
    const addresses = textsOf(url).filter((text) => ADDRESS.test(text));
    if (addresses.length === 0 || (isTest && name.endsWith(GIVEN))) return undefined;
    return { url: either(addresses), transport: transportOf(name, addresses) };
  }
  if (origin.endsWith("navigator.sendBeacon")) return { url, method: "POST", transport: "network" };
  if (name === "open" && VERB.test(String(call.args[0])))
    return { url: file.evaluate(call.args[1]), method: String(call.args[0]), transport: "network" };
  if (name === LINK) return { url, transport: "click" };
  if (name === RESOURCE) return isAddress(url) ? { url, method: "GET", transport: "link" } : undefined;
  if (receiver !== undefined && RENDERING.test(`${lastName(receiver)}.${name}`)) {
    // Templates are not read, so the page may load and link to anything.
    return { url: null, transport: "link" };
  }
  if (ROUTER_METHOD.test(origin)) return { url, transport: "link" };
  if (/^(push|replace|assign|open|navigate(To)?)$/.test(name)) {
    const navigates = NAVIGATOR.test(lastName(receiver ?? call.callee)) || /useRouter|useNavigate/.test(origin);
    // A hook of the app's own may give a router under any name. A string's `replace` takes a second text.
    const mayNavigate =
      !isTest &&
      textsOf(url).some((text) => text.startsWith("/")) &&
      (call.args.length === 1 || isTagged(call.args[1], "object"));
    return navigates || mayNavigate ? { url, transport: "link" } : undefined;
  }
  if (/^(redirect|permanentRedirect|rewrite)$/.test(name)) {
    // A status may come first.
    const second = file.evaluate(call.args[1]);
    const next = typeof call.args[0] === "number" || isAddress(second) ? second : url;
    return { url: /^(back|\.\.?\/?)$/.test(textsOf(next)[0] ?? "") ? null : next, transport: "network" };
  }
  // A link puts each procedure's name after its URL.
  if (/^@[to]rpc\/\w+.*Link$/.test(origin))
    return { url: combineTexts([url], ([text]) => `${text}/${HOLE}`), transport: "network" };
  if (opensPage(call)) {
    const page = combineTexts([url], ([text]) => belowBase(file, text!));
    // Inertia's `visit` takes a method.
    return { url: page, method: name === "visit" ? method : "GET", transport: "network" };
  }
  if (name === "inject" && receiver !== undefined) return { url, method, transport: "process" };
  if (isFetch(name, receiver, origin) || (isTest && /^(fetch|request)$/.test(name)))
    return { url, method, transport: "network" };
  const verb = VERB.exec(name)?.[1]?.replace(/^del$/, "delete");
  const whole = verb === undefined ? url : belowClient(file, receiver, url);
  return clientRequest(file, { name, receiver, origin, url: whole, method: verb ?? method }, isTest);
}

/** A library calls an API by itself, and leads to a page on a click. */
function transportOf(name: string, addresses: string[]): Made["transport"] {
  if (name.endsWith(GIVEN)) return addresses.some((text) => /^ws|\bapi\b|\.\w+$/.test(text)) ? "link" : "click";
  return name.endsWith(LINK) ? "click" : "network";
}

/**
 * A client that is made for a URL puts the path of that in front. A base without a known path adds nothing.
 *
 *     request("http://localhost:3000/api").get("/users")
 */
function belowClient(file: JavaScriptFile, client: Expr | undefined, url: Value): Value {
  const bases = optionsOf(file.evaluate(client)).map((each) => entryOf(each, BASE_URL) ?? "");
  if (bases.every((base) => base === "")) return url;
  return combineTexts([either(bases), url], ([base, path]) => base!.replace(ORIGIN, "") + path);
}

/** `request(app)[method](url)` is read as a `get` would be, but for its method. */
function requestByAnyVerb(file: JavaScriptFile, call: Call, receiver: Expr, isTest: boolean): Made | undefined {
  const made = requestOf(file, { ...call, callee: ["member", receiver, "get"] }, isTest);
  return made && { ...made, method: null };
}

export function opensPage(call: Call): boolean {
  return /^(goto|visit)$/.test(methodCalled(call)?.[1] ?? "");
}

function isFetch(name: string, receiver: Expr | undefined, origin: string): boolean {
  if (/^((window|globalThis|self)\.)?(fetch|EventSource|WebSocket|ws(\.WebSocket)?)$/.test(origin)) return true;
  return name === "fetch" && receiver === undefined ? true : /^(hono|@hono).*\.(request|fetch)$/.test(origin);
}

interface Asked extends Pick<Request, "url" | "method"> {
  name: string;
  receiver: Expr | undefined;
  origin: string;
}

/**
 * A known client makes a request whatever it is given. Any other call makes one if it is given an address.
 *
 *     await client.get(path);
 *     useQuery("/api/cart");
 */
function clientRequest(
  file: JavaScriptFile,
  { name, receiver, origin, url, method }: Asked,
  isTest: boolean,
): Made | undefined {
  const isSending = VERB.test(name) || /^(request|fetch|ajax|getJSON)$/.test(name);
  const isCalledWhole = receiver === undefined && !/\.(create|is\w+|[A-Z]\w*)$/.test(origin);
  const direct: Made = { url, method, transport: "network" };
  const based = (): Made => ({ ...direct, url: combineTexts([url], ([text]) => withUnknownBase(text!)) });
  if (DIRECT_CLIENT.test(origin)) return isSending || isCalledWhole ? direct : undefined;
  if (BASED_CLIENT.test(origin)) return isSending || isCalledWhole ? based() : undefined;
  const isUnread = textsOf(url).includes(HOLE);
  const isNamedClient =
    isSending && (CLIENT_NAME.test(lastName(receiver)) || (isTest && /client|server|app/i.test(lastName(receiver))));
  // Little else in a test has these methods.
  const isPosting =
    isTest && receiver !== undefined && /^(post|put|patch)$/.test(name) && !STORE_NAME.test(lastName(receiver));
  if ((isNamedClient || isPosting) && isUnread) return direct;
  // Such a client has a base URL, so its paths need no leading slash: `request.get("users")`.
  const isRelative = isTest && receiver !== undefined && VERB.test(name) && !isAddress(url);
  if (isRelative && (CLIENT_NAME.test(lastName(receiver)) || makesClient(file.project, file.path))) return based();
  if (!isAddress(url) || INERT.test(name)) return undefined;
  // A test's client is usually given whole paths, and `/` under an unknown base would be any route.
  if (url === "/" || (isTest && isSending)) return direct;
  return isSending ? based() : { ...based(), method: null };
}

/** A client of Playwright's may be kept under any name. */
const makesClient = defineQuery("js makes client", (project, path: string): boolean =>
  /\b(request\s*\.newContext|APIRequestContext)\b/.test(project.text(path) ?? ""),
);

function withUnknownBase(text: string): string {
  return /^(\w+:)?\/\//.test(text) || text.startsWith(HOLE) ? text : `${HOLE}/${text.replace(/^\.?\//, "")}`;
}

/** A relative address goes below the path of the base URL, which a config or the test's file may set. */
function belowBase({ project, path }: JavaScriptFile, text: string): string {
  if (!/^(\.|[\w-]+(\/|$)|$)/.test(text)) return text;
  const setters = [
    path,
    ...suitesOf(project).flatMap(({ runner, configs }) => (runner === "playwright" ? configs : [])),
  ];
  return setters.some((each) => setsBasePath(project, each)) ? withUnknownBase(text.replace(/^(\.+\/?)+/, "")) : text;
}

const setsBasePath = defineQuery("js sets base path", (project, path: string): boolean =>
  /baseURL.{0,200}(\/\/[^/\s"'`]+|\}|["'])\/\w/.test(project.text(path) ?? ""),
);

function isAddress(url: Value): boolean {
  return textsOf(url).some((text) => ADDRESS.test(text));
}

/**
 * The URL and the method, from two arguments or from one of options.
 *
 *     fetch("/cart", { method: "POST" })
 *     app.inject({ method: "POST", url: "/cart" })
 */
function targetOf(file: JavaScriptFile, [first, second]: Expr[]): Pick<Request, "url" | "method"> {
  const given = optionsOf(file.evaluate(requestPartOf(first)));
  const addressIn = (value: Value): Value =>
    isKind(value, "object")
      ? (ADDRESS_KEYS.map((key) => entryOf(value, key)).find((each) => each !== undefined) ?? null)
      : value;
  const methodIn = (options: Value): Value => {
    if (!isKind(options, "object")) return null;
    const method = entryOf(options, "method");
    return method === undefined && !options.open ? "GET" : (method ?? null);
  };
  const methods = given.map((value) => {
    if (second !== undefined) return isKind(value, "object") ? null : methodIn(file.evaluate(requestPartOf(second)));
    return typeof value === "string" ? "GET" : methodIn(value);
  });
  return { url: either(given.filter((value) => value !== false).map(addressIn)), method: either(methods) };
}

/** Most calls are no requests, so of a literal only what could be a URL or a method is worked out. */
function requestPartOf(expr: Expr | undefined): Expr | undefined {
  if (!Array.isArray(expr)) return expr;
  if (expr[0] !== "object") return expr[0] === "list" ? null : expr;
  return [
    "object",
    expr[1].filter(([key]) => typeof key !== "string" || key === "method" || ADDRESS_KEYS.includes(key)),
  ];
}
