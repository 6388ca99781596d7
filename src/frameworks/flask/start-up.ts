/** What Flask checks as a route or a blueprint is declared: https://flask.palletsprojects.com/en/stable/api/#url-route-registrations */
import { derived, groupBy, unique } from "../../base/collections";
import { filesTagged } from "../../graph/facts";
import { HOLE } from "../../graph/keys";
import { defineQuery } from "../../graph/project";
import { MOUNTS_TAG, ROUTES_TAG } from "../../languages/python/extract/extract";
import { calleeName, chainOf, parentOf, type Step, tailOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { callIn, declarationsOf, isTestCode, keyword, type Site, sitesOf } from "../../languages/python/sites";
import { Doubts, type Parameters } from "../python-doubts/doubts";
import { signaturesOf } from "../python-doubts/signatures";
import { methodsOf } from "../python-web/registrations";
import { type Endpoint, type Item, openFile } from "../python-web/routing";
import { DECORATOR, readSite, routers, routing } from "./routes";

const OPTIONS = "endpoint|defaults|strict_slashes|merge_slashes|subdomain|host|provide_automatic_options|redirect_to";
const VERB: Parameters = { names: ["rule"], required: 1, options: new RegExp(`^(${OPTIONS})$`) };
const ROUTE: Parameters = { ...VERB, options: new RegExp(`^(methods|${OPTIONS})$`) };
const ADD_RULE: Parameters = { ...ROUTE, names: ["rule", "endpoint", "view_func"] };
const REGISTER: Parameters = { names: ["blueprint"], required: 1, options: /^\w+$/ };
const BLUEPRINT: Parameters = {
  names: ["name", "import_name"],
  required: 2,
  options: /^(static_folder|static_url_path|url_prefix|subdomain|url_defaults|root_path|cli_group)$/,
};
const PLACEHOLDER =
  /<(?:(?:string|int|float|path|uuid|any\(\w+(?:, ?\w+)*\)|string\((?:min|max)?length=\d+\)):)?([a-z_]\w*)>/gi;
/** Stands for the name that a decorator gives to every view that it wraps. */
const WRAPPER = "(wrapper)";

/** A name that a router lets only one view or blueprint have. */
interface Claim {
  name: string;
  router: string;
  /** An `unknown` app is one that code is handed, and so may be any of them. */
  app?: "known" | "unknown" | undefined;
  holder: string;
}

export function linkStartUp(file: PythonFile): void {
  for (const { router, site } of routers.madeIn(file)) {
    if (router.gate !== undefined || !site.step) continue;
    const doubts = new Doubts(file);
    doubts.arguments(site.call, BLUEPRINT);
    doubts.subclass(site.call);
    doubts.link(site);
  }
  const mounted = new Set<string>();
  for (const { site, item } of declarationsIn(file)) {
    const doubts = new Doubts(file);
    if ("child" in item) {
      mounted.add(item.child);
      doubts.arguments(site.call, REGISTER);
    } else reviewRoute(doubts, site, item);
    if (mounted.has(item.router.id)) doubts.doubt(`late ${item.pattern}`);
    for (const claim of claimsOf(file, site, item)) {
      const holders = unique(
        claimsOn(file.project, claim.name).flatMap((each) => (meet(each, claim) ? each.holder : [])),
      );
      // Flask has a view of that name already.
      if (holders.length > 1 || claim.name === "static" || !/^[^.]+\.?$/.test(claim.name))
        doubts.doubt(`name ${claim.name} ${holders.length}`);
    }
    doubts.link(site);
  }
}

function declarationsIn(file: PythonFile): { site: Site; item: Item }[] {
  return sitesOf(file).flatMap((site) => readSite(file, site).map((item) => ({ site, item })));
}

function reviewRoute(doubts: Doubts, site: Site, { router, pattern }: Endpoint): void {
  const { file } = doubts;
  const { call, name, symbol, isDecorator } = site;
  const view = isDecorator ? undefined : argument(call, 2, "view_func");
  doubts.arguments(call, !isDecorator ? ADD_RULE : name === "route" ? ROUTE : VERB, view);
  if (isDecorator) doubts.defaults(symbol);
  if (!methodsOf(file, site, [])) doubts.doubt("methods", doubts.written(keyword(call, "methods")));
  if (pattern.includes(HOLE)) doubts.doubt("rule", doubts.written(argument(call, 0, "rule")));
  for (const { prefix } of routing.placesOf(file.project, router))
    for (const part of unsureParts(prefix + pattern)) doubts.doubt(`rule ${part}`);

  const made = callIn(view, 0);
  if (made && calleeName(made) === "as_view")
    doubts.arguments(made, { names: ["name"], required: 1, options: /^\w+$/ });
  else if (view !== undefined && declarationsOf(file, chainOf(view))[0]?.kind !== "function")
    doubts.doubt("view", doubts.written(view));
}

/** What Werkzeug may refuse in a whole rule, such as a converter that it does not come with. */
function unsureParts(rule: string): string[] {
  const names = Array.from(rule.matchAll(PLACEHOLDER), ([, name]) => name);
  if (unique(names).length < names.length || !(rule.startsWith("/") || rule.startsWith(HOLE))) return [rule];
  return rule.replace(PLACEHOLDER, "").match(/<[^>]*>?|>/g) ?? [];
}

function claimsOf(file: PythonFile, site: Site, item: Item): Claim[] {
  const { symbol, call } = site;
  const { id, gate } = item.router;
  // Each test is handed an app of its own.
  const router = isTestCode(file) && id.includes("?") ? `${id} ${site.step ? parentOf(symbol.name) : symbol.name}` : id;
  const app = gate === undefined || isTestCode(file) ? undefined : gate === "" ? "unknown" : "known";
  const own = `${file.path} ${sitesOf(file).indexOf(site)}`;
  const claim = (name: string | undefined, holder: string): Claim[] =>
    name === undefined || name.includes(HOLE) ? [] : [{ name, router, app, holder }];
  if ("child" in item)
    return claim(
      item.namespace ?? routers.named(file, symbol, chainOf(argument(call, 0, "blueprint")))?.namespace,
      own,
    );
  if (!site.isDecorator) return claim(item.name, chainOf(argument(call, 2, "view_func")) === undefined ? own : item.id);

  const decorators = symbol.steps!.filter(({ role }) => role === "decorator");
  const below = decorators.slice(decorators.indexOf(site.step!) + 1).filter((step) => !isRoute(step));
  // Routes that are stacked on one function share its name. Those of two functions with one name do not.
  const isRedefined =
    decorators.filter(isRoute).length > 1 && signaturesOf(file.project, file.path, symbol.name).length > 1;
  const holder = isRedefined ? own : below.length > 0 ? `${item.id} ${below.length}` : item.id;
  const mayBeRenamed = keyword(call, "endpoint") === undefined && below.some((step) => mayRename(file, step));
  return [...claim(item.name, holder), ...(mayBeRenamed ? claim(WRAPPER, holder) : [])];
}

function isRoute({ callee = "" }: Step): boolean {
  return DECORATOR.test(tailOf(callee));
}

function mayRename(file: PythonFile, { callee }: Step): boolean {
  return declarationsOf(file, callee).some((target) => dropsName(file.project, target.file, target.name));
}

/** Whether a decorator makes a function of its own, and does nothing about its name. */
const dropsName = defineQuery("python decorator drops name", (project, path: string, name: string): boolean => {
  const symbols = openFile(project, path).facts.symbols.filter((each) => `${each.name}.`.startsWith(`${name}.`));
  const names = symbols
    .flatMap((symbol) => [symbol, ...(symbol.steps ?? [])])
    .flatMap(({ refs = [], members = [] }) => [...refs, ...members].map(([each]) => tailOf(each)));
  return symbols.length > 1 && !names.some((each) => /^(wraps|update_wrapper)$/.test(each));
});

function meet(one: Claim, other: Claim): boolean {
  return one.router === other.router || (one.app === "unknown" ? !!other.app : other.app === "unknown" && !!one.app);
}

const claimsIn = defineQuery("flask names in", (project, path: string): Claim[] => {
  const file = openFile(project, path);
  return declarationsIn(file).flatMap(({ site, item }) => claimsOf(file, site, item));
});
const allClaims = defineQuery("flask names", (project) =>
  unique([ROUTES_TAG, MOUNTS_TAG].flatMap((tag) => filesTagged(project, tag))).flatMap((path) =>
    claimsIn(project, path),
  ),
);
const byName = derived((claims: Claim[]) => groupBy(claims, ({ name }) => name));
const claimsOn = defineQuery("flask name", (project, name: string) => byName(allClaims(project)).get(name) ?? []);
