import { derived, groupBy, unique } from "../../base/collections";
import { factsOf, filesTagged } from "../../graph/facts";
import { HOLE } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import { suitesOwning } from "../../graph/suites";
import type { Call, Facts } from "../../languages/javascript/facts";
import { chainOf } from "../../languages/javascript/link/externals";
import { JavaScriptFile } from "../../languages/javascript/link/file";
import { MARKERS } from "../../languages/javascript/markers";
import { JAVASCRIPT } from "../../languages/javascript/sources";
import { type Expr, isTagged } from "../../linking/expression";
import { NOWHERE } from "../nowhere";
import { methodCalled, registrationOf } from "./registrations";
import { definitionOf, isCertain, moduleNamed, type Origin, type Router, routersOf, UNNAMED } from "./routers";

interface Mount {
  /** Empty for a router that cannot be followed. */
  child: string;
  parent: string;
  parentOrigin: Origin;
  prefix: string;
}

/** Where a router's routes are served. */
export interface Place {
  /** The id of the outermost router. */
  root: string;
  prefix: string;
  /** Whether that is known to be an app. If not, the prefix starts with a hole. */
  isKnown: boolean;
  /** The definitions of the routers below the app, any of which a test may mount on an app of its own. */
  through: string[];
}

const MOST_PLACES = 16;
const MOUNTING = /^(use|route|register)$/;

export const hasServers = defineQuery("js has servers", (project) => filesTagged(project, MARKERS.server).length > 0);

/** What a file mounts, and the functions in it that make an app. */
const mountsIn = defineQuery("js mounts", (project, path: string): { mounts: Mount[]; factories: string[] } => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  if (!facts || suitesOwning(project, path).length > 0) return { mounts: [], factories: [] };
  const file = new JavaScriptFile(project, path, facts, NOWHERE);
  const locals = facts.locals.flatMap(([name, unit]) => routersOf(file, ["name", name], unit));
  return {
    mounts: file.calls.flatMap((call) => [
      ...mountsAt(file, call),
      ...listedMountsAt(file, call),
      ...loadedMountsAt(file, call),
    ]),
    factories: unique(locals.filter(({ origin }) => origin === "app").map(({ id }) => definitionOf(id))),
  };
});

function mountsAt(file: JavaScriptFile, call: Call): Mount[] {
  const { routers, paths, mounts } = registrationOf(file, call) ?? handingOver(file, call);
  return routers.flatMap(({ id: parent, origin: parentOrigin, base }) =>
    mounts.flatMap((child) =>
      [...paths, ...(child?.isShared ? [""] : [])].map((path) => ({
        child: child?.id ?? "",
        parent,
        parentOrigin,
        prefix: `${base}/${path}`,
      })),
    ),
  );
}

/**
 * What a list or a loop mounts may be any router that the file lists.
 *
 *     [{ path: "/v2", router: users }].forEach(({ path, router }) => app.use(path, router));
 */
function listedMountsAt(file: JavaScriptFile, call: Call): Mount[] {
  const name = methodCalled(call)?.[1] ?? "";
  const given = name === "register" ? call.args[0] : call.args.at(-1);
  const isSpread =
    isTagged(given, "list") || isTagged(given, "spread") || (chainOf(given) !== undefined && name !== "register");
  if (!MOUNTING.test(name) || !(isSpread || /#\d+$/.test(chainOf(given)?.[1] ?? ""))) return [];
  const { routers = [], mounts = [] } = registrationOf(file, call) ?? {};
  if (mounts.some((child) => child && child.origin !== "given")) return [];
  const children = listedIn(file.facts)
    .flatMap((item) => routersOf(file, item, call.unit))
    .filter(({ origin }) => (origin === "given") === (name === "register"));
  return routers.flatMap(({ id: parent, origin: parentOrigin, base }) =>
    children.map(({ id: child }) => ({ child, parent, parentOrigin, prefix: `${base}/${HOLE}` })),
  );
}

/**
 * A call that is given the path of a router's module may give that router, under a further prefix of its own.
 *
 *     app.use("/users", fresh("./routes/users"));
 */
function loadedMountsAt(file: JavaScriptFile, call: Call): Mount[] {
  const name = methodCalled(call)?.[1] ?? "";
  if (!MOUNTING.test(name)) return [];
  const children = call.args
    .flatMap((argument) => (isTagged(argument, "call") ? argument[2] : []))
    .flatMap((given) => routersOf(file, moduleNamed(given), call.unit))
    .filter(({ origin }) => (origin === "given") === (name === "register"));
  const { routers = [], paths = [] } = (children.length > 0 ? registrationOf(file, call) : undefined) ?? {};
  return routers.flatMap(({ id: parent, origin: parentOrigin, base }) =>
    children.flatMap(({ id: child }) =>
      paths.map((path) => ({ child, parent, parentOrigin, prefix: `${base}/${path}/${HOLE}` })),
    ),
  );
}

/** The names that stand in a file's arrays, directly or in an object there. */
const listedIn = derived(({ values, calls }: Facts): Expr[] => {
  const visit = (expr: Expr, isListed: boolean): Expr[] => {
    if (!Array.isArray(expr)) return [];
    if (chainOf(expr)) return isListed ? [expr] : [];
    if (expr[0] === "list") return expr[1].flatMap((item) => visit(item, true));
    if (expr[0] === "object") return expr[1].flatMap(([, value]) => visit(value, isListed));
    return expr[0] === "member" || expr[0] === "call" ? visit(expr[1], false) : [];
  };
  return [...values.map(([, value]) => value), ...calls.flatMap(({ callee, args }) => [callee, ...args])].flatMap(
    (expr) => visit(expr, false),
  );
});

/**
 * A function that is handed a router adds its routes to that.
 *
 *     addRoutes(app);
 */
function handingOver(
  file: JavaScriptFile,
  { callee, args, unit }: Call,
): { routers: Router[]; paths: string[]; mounts: Router[] } {
  const named = args.filter((argument) => isTagged(argument, "name"));
  const mounts = named.length > 0 ? routersOf(file, callee, unit).filter(({ origin }) => origin === "given") : [];
  const routers =
    mounts.length > 0 ? named.flatMap((argument) => routersOf(file, argument, unit)).filter(isCertain) : [];
  // Which of several routers a parameter is, is not known.
  return { routers, paths: [routers.length > 1 ? HOLE : ""], mounts };
}

const allMounts = defineQuery("js all mounts", (project) => {
  const paths = unique([MARKERS.server, MARKERS.mounts].flatMap((tag) => filesTagged(project, tag)));
  const found = paths.map((path) => mountsIn(project, path));
  return { mounts: found.flatMap(({ mounts }) => mounts), factories: found.flatMap(({ factories }) => factories) };
});

const byChild = derived((mounts: Mount[]) => groupBy(mounts, ({ child }) => child));

export const placesOf = defineQuery("js router places", (project: Project, id: string, origin: string): Place[] => {
  const { mounts, factories } = allMounts(project);
  const mountsOf = (router: string): Mount[] => byChild(mounts).get(router) ?? [];
  const visit = (router: string, kind: string, seen: string[]): Place[] => {
    const definition = definitionOf(router);
    const unknown: Place[] = [{ root: router, prefix: HOLE, isKnown: false, through: [definition] }];
    const isAmbiguous = router.endsWith(UNNAMED) && mounts.some(({ child }) => child.startsWith(`${definition} `));
    if (seen.includes(router) || isAmbiguous) return unknown;
    // A function is taken to return the routers that it makes and does not mount.
    const own = mountsOf(router).length > 0 || kind === "given" ? mountsOf(router) : mountsOf(definition);
    const outer = own.filter(({ parent }) => parent !== router);
    if (outer.length === 0) {
      const isApp = kind === "app" || (kind === "returned" && factories.includes(router));
      const mayBeMounted = mountsOf("").some(({ parent }) => parent !== router);
      return isApp && !mayBeMounted ? [{ root: router, prefix: "", isKnown: true, through: [] }] : unknown;
    }
    const places = outer.flatMap(({ parent, parentOrigin, prefix }) =>
      visit(parent, parentOrigin, [...seen, router]).map((place) => ({
        ...place,
        prefix: place.prefix + prefix,
        through: unique([...place.through, ...(definitionOf(place.root) === definition ? [] : [definition])]),
      })),
    );
    return places.length > MOST_PLACES ? unknown : places;
  };
  return visit(id, origin, []);
});

/** The variables and functions that are mounted on an app, but for those that make one with the same paths. */
export const mountedDefinitions = defineQuery("js mounted routers", (project): string[] => {
  const { mounts, factories } = allMounts(project);
  const mounted = mounts.filter(({ child, parent }) => child !== "" && definitionOf(child) !== definitionOf(parent));
  const alike = ({ child, prefix }: Mount): boolean => factories.includes(definitionOf(child)) && /^\/*$/.test(prefix);
  return unique(mounted.filter((mount) => !alike(mount)).map(({ child }) => definitionOf(child))).sort();
});
