import type { CallExpression, JSXAttribute, NewExpression, Node, ObjectExpression } from "oxc-parser";
import { HOLE } from "../../../graph/keys";
import { GIVEN, LINK, NEW_PATH, POSSIBLE, RESOURCE, REWRITE } from "../facts";
import { bare, isCallable, keyOf, lastName, textNode, textOf } from "./nodes";
import type { Walker } from "./walker";

const ATTRIBUTE =
  /\s(href|(?:form)?action|src|hx-(?:get|post|put|patch|delete))=(?:"([^"]*)"|'([^']*)'|([\w./][^\s>"']*))/gi;
/** Calls that lead to another page, or that show a template. */
const NAVIGATING =
  /^(\w*[rR]outer|nav(igation)?|history|location|window|\$router)\.(push|replace|assign|open|navigate)$|^\.(navigate|fetch)$/;
/** Options and headers that say where to go next. */
const ONWARD =
  /^(destination|[lL]ocation|signIn|verifyRequest|newUser|returnTo|(\w+R|r)edirect(To|U[rR][lLiI])?|(callback|success|handleUpload)U[rR][lL])$/;
/** Any library may take an address under such a name, and then request it or lead to it. */
const ADDRESSED = /(url|uri|endpoint|link|server|^api)$/i;
/** These say where something is served. */
const SERVED = /^(path|route|source|matcher|href)$|prefix|^base/i;
/** The properties and attributes through which an element leads somewhere. */
const LEADING = /^(href|src|action)$/;
const ADDRESS_START = /^(\/|(http|ws)s?:\/\/)/;
export const RENDERING = /^(r|rs|re[sp]\w*|c|ctx)(#\d+)?\.(render|view|sendFile)$/;

/** The addresses in HTML. A browser fetches one that `isLoaded` by itself, and any other on a click. */
export function addressesIn(markup: string): { url: string; isLoaded: boolean }[] {
  return Array.from(markup.matchAll(ATTRIBUTE), ([, name, double, single, unquoted]) => ({
    url: (double ?? single ?? unquoted!).replace(/\{\{.*?\}\}|\{%.*?%\}|<%.*?%>/g, HOLE),
    isLoaded: !/^(href|(form)?action)$/i.test(name!),
  }));
}

/**
 *     response.send(`<a href="/orders/${id}">Order</a>`);
 */
export function noteMarkup(walker: Walker, text: string, offset: number): void {
  if (!text.includes("<") && !text.includes("](/")) return;
  const inMarkdown = Array.from(text.matchAll(/\]\((\/[^\s)]*)/g), ([, url]) => ({ url: url!, isLoaded: false }));
  for (const { url, isLoaded } of [...addressesIn(text), ...inMarkdown]) {
    walker.noteCall(isLoaded ? RESOURCE : LINK, [textNode(url, offset)], offset);
  }
}

/**
 * A form's `action` and a component's `to` are addresses only if they look like one.
 *
 *     <Link href={`/orders/${id}`} />
 */
export function noteAttribute(walker: Walker, tag: string, { name, value, start }: JSXAttribute): void {
  const address = value?.type === "JSXExpressionContainer" ? value.expression : value;
  if (!address || address.type === "JSXEmptyExpression" || name.type !== "JSXIdentifier" || isCallable(bare(address)))
    return;
  const isLink = name.name === "href" || (name.name === "to" && /Link$|^Navigate$/.test(tag));
  if (name.name === "src" || (isLink && tag === "link")) walker.noteCall(RESOURCE, [address], start);
  else if (isLink) walker.noteCall(LINK, [address], start);
  else if (/^(to|action|formAction)$/.test(name.name)) notePossible(walker, LINK, address);
  else if (ONWARD.test(name.name)) notePossible(walker, "redirect", address);
  else if (ADDRESSED.test(name.name) || startsLikeAddress(address)) notePossible(walker, GIVEN, address);
}

/**
 *     window.location.href = "/login";
 *     request.url = "/cart";
 */
export function noteNavigation(walker: Walker, target: Node, value: Node): void {
  const inner = bare(target);
  if (inner.type !== "MemberExpression") return;
  const place = `${lastName(inner.object)}.${lastName(inner)}`;
  if (/^location\.(href|pathname)$|^(window|document)\.location$/.test(place))
    walker.noteCall("navigate", [value], target.start);
  else if (/^_?(r|q|rq|req|request|raw)\.(url|method)$/.test(place)) walker.noteCall(NEW_PATH, [value], target.start);
  else if (LEADING.test(lastName(inner) ?? "")) notePossible(walker, GIVEN, value);
}

/**
 *     return { redirect: { destination: "/login" } };
 *     response.writeHead(302, { Location: next });
 */
export function noteOnward(walker: Walker, key: string, value: Node, { properties }: ObjectExpression): void {
  // `<Link {...item} />`
  if (key === "href") notePossible(walker, LINK, value);
  if (!ONWARD.test(key) && !startsLikeAddress(value)) return;
  const sibling = (name: RegExp): Node | undefined =>
    properties.flatMap((each) =>
      each.type === "Property" && name.test(keyOf(each.key, each.computed) ?? "") ? each.value : [],
    )[0];
  if (!ONWARD.test(key)) {
    const isGiven = ADDRESSED.test(key) || (!SERVED.test(key) && textOf(value)?.startsWith("/api/"));
    if (isGiven && !sibling(/^(handler|schema)$/)) notePossible(walker, GIVEN, value);
    return;
  }
  const source = key === "destination" ? sibling(/^source$/) : undefined;
  const isSure = key === "Location" || (key === "destination" && sibling(/^(permanent|statusCode)$/) !== undefined);
  if (source) walker.noteCall(REWRITE, [source, value], value.start);
  else if (isSure) walker.noteCall("redirect", [value], value.start);
  else notePossible(walker, "redirect", value);
}

/** Notes a value that is an address only if it looks like one, which for a name takes linking to tell. */
function notePossible(walker: Walker, callee: string, value: Node): void {
  if (startsLikeAddress(value)) walker.noteCall(callee, [value], value.start);
  else if (/^(Identifier|(Member|Logical|Conditional|Call)Expression)$/.test(bare(value).type))
    walker.noteCall(POSSIBLE + callee, [value], value.start);
}

/**
 * The paths that a copy of the request's own URL has been given.
 *
 *     const url = request.nextUrl.clone();
 *     url.pathname = "/login";
 */
export function pathsGivenTo(walker: Walker, url: Node): Node[] {
  const source = walker.sourceOf(url);
  if (url.type !== "Identifier" || source.type !== "CallExpression" || lastName(source.callee) !== "clone") return [];
  const variable = walker.scope.find(url.name);
  const writes = walker.writes.filter(
    ({ name, scope, keys }) =>
      name === url.name && scope.find(name) === variable && !/^(search|hash)/.test(`${keys[0]}`),
  );
  const isKnown = writes.every(({ keys, values }) => keys.join() === "pathname" && values.length > 0);
  return isKnown ? writes.flatMap(({ values }) => values) : [];
}

/** Whether a call may be a request or a navigation, by its name or by its first argument. */
export function mayRequest(receiver: Node | undefined, name: string, first: Node | undefined): boolean {
  const callee = `${(receiver && lastName(receiver)) ?? ""}.${name}`;
  // An `XMLHttpRequest` is given the method first.
  if (name === "open" && /^(GET|POST|PUT|PATCH|DELETE)$/i.test(textOf(first) ?? "")) return true;
  return NAVIGATING.test(callee) || RENDERING.test(callee) || (first !== undefined && startsLikeAddress(first));
}

/** `request(app)[method](url)` */
export function mayChooseVerb(callee: Node): boolean {
  if (callee.type !== "MemberExpression" || !callee.computed) return false;
  const object = bare(callee.object);
  return (
    object.type === "CallExpression" || /request|agent|api|client|axios|http|server|app/i.test(lastName(object) ?? "")
  );
}

/**
 *     response.setHeader("Location", next);
 *     link.setAttribute("href", "/export");
 */
export function noteLocation(
  walker: Walker,
  name: string,
  { arguments: [header, value], start }: CallExpression | NewExpression,
): void {
  if (value && /^(set(Header)?|header|append)$/.test(name) && /^location$/i.test(textOf(header) ?? ""))
    walker.noteCall("redirect", [value], start);
  else if (value && name === "setAttribute" && LEADING.test(textOf(header) ?? "")) notePossible(walker, GIVEN, value);
}

function startsLikeAddress(outer: Node): boolean {
  const node = bare(outer);
  if (node.type === "BinaryExpression") return [node.left, node.right].some((side) => textOf(side)?.startsWith("/"));
  if (node.type !== "TemplateLiteral") return ADDRESS_START.test(textOf(node) ?? "");
  const [first, second] = node.quasis;
  return ADDRESS_START.test(first!.value.raw || (second?.value.raw ?? ""));
}
