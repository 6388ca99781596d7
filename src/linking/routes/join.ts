import { HOLE, PATH_PREFIX, wordKey } from "../../graph/keys";
import type { Fragment } from "../../graph/model";
import type { Join, JoinKeys } from "../../graph/plugins";
import {
  ANY_METHOD,
  HUB_PREFIX,
  type Hubs,
  type HubsByKind,
  hubKey,
  presenceKey,
  readHubs,
  rivalKey,
  SERVER,
  UNROUTED,
} from "./hubs";
import { MANY, mayEqual, ONE, OPTIONAL, segmentsOf } from "./patterns";
import { isCatchAll, type Match, pathOf, RouteTable, type Target, widened } from "./table";
import { Trie } from "./trie";

/** Links requests to routes, both to middleware, and mentions of a route's name to its address. */
export const joinRoutes: Join = (keys, out) => {
  const fresh = readHubs(keys.fresh(HUB_PREFIX));
  const hasNewTargets = fresh.route.length + fresh.middleware.length > 0;
  // Most edits add no URL, and a new request needs only itself matched.
  const hasWork = hasNewTargets || fresh.request.length + fresh.mention.length > 0;
  const all = hasWork ? readHubs(keys.all(HUB_PREFIX)) : fresh;
  const hubs = hasNewTargets ? all : { ...all, request: fresh.request, mention: fresh.mention, served: [] };
  if (hubs.route.length + hubs.middleware.length > 0) linkHubs(hubs, out);
  linkSegments(keys, out);
};

function linkHubs(hubs: HubsByKind, out: Fragment): void {
  const table = new RouteTable(
    hubs.route.map(({ key, fields: [method, shape, name, gate, except, entry] }) => ({
      key,
      entry,
      method,
      shape: split(shape),
      name,
      gate,
      except: except === "" ? undefined : new Set(except.split("\n")),
    })),
  );
  for (const { key, fields } of hubs.request) {
    const [scope, method, name, path] = fields;
    const matches = name === "" ? matchesOf(table, path, scope !== "remote") : namedMatches(table, name, path, method);
    const isRouted = matches.some(({ target, isLoose }) => !isLoose && !isCatchAll(target) && answers(target, method));
    if (!isRouted && scope !== "remote" && (name === "" || matches.length === 0)) out.edge(key, UNROUTED, "is", 0);
    for (const { entry, gate } of refusing(matches, method))
      for (const way of waysTo(scope, gate))
        out.edge(key, presenceKey(entry), "is refused by", 0, { ...way, confidence: 0.9 });
    for (const rival of name === "" ? [] : table.rivalsOf(name).filter((each) => answers(each, method)))
      for (const way of waysTo(scope, rival.gate))
        out.edge(key, rivalKey(rival.entry), "may be taken by", 0, { ...way, confidence: 0.5 });
    for (const { target, isLoose, needs } of matches) {
      if (!answers(target, method)) continue;
      const confidence = isLoose ? 0.5 : 0.9;
      // An edge has one gate, so two conditions take a hub between them.
      const from = needs === undefined ? key : `with ${needs} ${key}`;
      if (needs !== undefined) out.edge(key, from, "matches", 0, { gate: segmentKey(needs), confidence });
      for (const way of waysTo(scope, target.gate)) out.edge(from, target.key, "matches", 0, { ...way, confidence });
    }
  }
  linkMiddleware(hubs, out);
  linkMentions(hubs, out);
}

/** The conditions under which a request gets to an app with this gate. One is enough. */
function waysTo(scope: Hubs["request"][0], gate: string): { gate?: string }[] {
  if (gate === "" || scope === "network" || scope === "remote") return [{}];
  return scope === "offline" ? [{ gate }, { gate: SERVER }] : [{ gate }];
}

function matchesOf(table: RouteTable, path: string, mayBeRewritten: boolean): Match[] {
  if (path === HOLE) return table.targets.map((target) => ({ target, isLoose: false }));
  return table.matching(path, mayBeRewritten);
}

/**
 * A name only gives a URL. Another route answers there if the named one does not take the method.
 *
 *     Route::get('login', …)->name('login');
 *     Route::post('login', …);
 */
function namedMatches(table: RouteTable, name: string, path: string, method: string): Match[] {
  const named = table.named(name);
  // A name that is not spelt out, such as that of a library's routes, may not be the one that is meant.
  const spelt = named.filter((target) => !isCatchAll(target) || !target.name.includes(HOLE));
  const takes = (asked: string): boolean =>
    (spelt.length > 0 ? spelt : named).some(
      (target) => target.method === ANY_METHOD || (asked !== ANY_METHOD && answers(target, asked)),
    );
  const others = takes(method) ? [] : table.rivalsOf(name).filter((rival) => !takes(rival.method));
  const below =
    path.replaceAll("/", "") === ""
      ? []
      : named.flatMap(({ shape }) => table.matching(`${pathOf(shape)}/${path}`, false));
  return [...[...named, ...others].map((target) => ({ target, isLoose: false })), ...below];
}

function answers({ method }: Target, asked: string): boolean {
  if (method === asked || method === ANY_METHOD || asked === ANY_METHOD || asked === "OPTIONS") return true;
  return asked === "HEAD" && method === "GET";
}

/**
 * The routes that make an app answer 405 rather than 404: those at the path, if none there takes the method. A route of
 * another shape may not take the request after all, as `/items/<int:id>` does not take `/items/new`.
 */
function refusing(matches: Match[], method: string): Target[] {
  const placeOf = ({ gate, shape }: Target): string => `${gate} ${shape}`;
  const sure = matches.filter(({ isLoose }) => !isLoose).map(({ target }) => target);
  const answering = new Set(sure.filter((target) => answers(target, method)).map(placeOf));
  return sure.filter((target) => !answering.has(placeOf(target)));
}

/** Some string that has this segment. */
function segmentKey(segment: string): string {
  return `segment ${segment}`;
}

function linkSegments(keys: JoinKeys, out: Fragment): void {
  const strings = [PATH_PREFIX, wordKey("")];
  // Going through all the keys is slow in a large repository, and most edits add none of these.
  if ([segmentKey(""), ...strings].every((prefix) => keys.fresh(prefix).length === 0)) return;
  const needed = new Set(keys.all(segmentKey("")));
  if (needed.size === 0) return;
  const keysWith = keys.fresh(segmentKey("")).length > 0 ? keys.all : keys.fresh;
  for (const prefix of strings) {
    for (const key of keysWith(prefix)) {
      for (const segment of segmentsOf(key.slice(prefix.length).replaceAll(HOLE, "/").replace(/[?#]/, "/"))) {
        if (needed.has(segmentKey(segment))) out.edge(key, segmentKey(segment), "holds", 0);
      }
    }
  }
}

function linkMiddleware({ middleware, request, served }: HubsByKind, out: Fragment): void {
  const trie = new Trie<HubsByKind["middleware"][number]>();
  for (const hub of middleware) trie.add(split(hub.fields[1]), hub);
  for (const { key, fields } of served) {
    const path = split(fields[1]).map((part) => (part === ONE ? HOLE : part === OPTIONAL ? MANY : part));
    for (const hub of trie.matching(path)) {
      if (hub.fields[0] === fields[0]) out.edge(key, hub.key, "passes through", 0, { confidence: 0.9 });
    }
  }
  for (const { key, fields } of request) {
    const [scope, , name, path] = fields;
    if (scope === "remote") continue;
    // A named route brings its own middleware. This adds the app's, in case a library declares that name.
    for (const hub of trie.matching(name === "" ? widened(path) : [])) {
      for (const way of waysTo(scope, hub.fields[2]))
        out.edge(key, hub.key, "passes through", 0, { ...way, confidence: 0.9 });
    }
  }
}

function linkMentions({ mention, address }: HubsByKind, out: Fragment): void {
  const vague = address.filter(({ fields }) => fields[0].includes(HOLE));
  for (const { key, fields } of mention) {
    const [name] = fields;
    if (!name.includes(HOLE)) out.edge(key, hubKey("address", name), "names", 0);
    for (const hub of name.includes(HOLE) ? address : vague) {
      if (mayEqual(name, hub.fields[0])) out.edge(key, hub.key, "names", 0, { confidence: 0.5 });
    }
  }
}

function split(shape: string): string[] {
  return shape === "" ? [] : shape.split("/");
}
