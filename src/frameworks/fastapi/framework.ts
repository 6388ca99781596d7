import { isDeepStrictEqual } from "node:util";
import { filesTagged } from "../../graph/facts";
import { HOLE, pathKey, symbolKey } from "../../graph/keys";
import type { Framework } from "../../graph/plugins";
import { defineQuery } from "../../graph/project";
import { importTag, MOUNTS_TAG } from "../../languages/python/extract/extract";
import { chainOf, type PythonSymbol, parentOf, tailOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { ALL_ROUTES } from "../../languages/python/keys";
import { declarationsOf, detach, keyword, partsOf, type Site, sitesOf } from "../../languages/python/sites";
import { claimList, type ListSyntax, listRouter, readList } from "../python-web/lists";
import {
  addedEndpoint,
  argumentsOf,
  decoratedEndpoint,
  handlerId,
  methodsOf,
  mountAt,
  takeCode,
  textOf,
} from "../python-web/registrations";
import { defineRouters } from "../python-web/routers";
import { defineRouting, type Item, linkToApp, openFile, START_UP } from "../python-web/routing";
import { LIST_ITEM, linkLateRoute, linkList, linkRegistration, linkRouter } from "./mounts";
import { linkDeclaration, linkRouterConstructors, linkSharedDependencies } from "./start-up";

const PACKAGES = /^(fastapi|starlette)$/;
const TAGS = [importTag("fastapi"), importTag("starlette")];
const VERB = /^(get|post|put|patch|delete|head|options|trace)$/;
const DECORATOR = /^(api_route|route|websocket|websocket_route)$/;
const ADDER = /^add_(api_)?(websocket_)?route$/;

const routers = defineRouters({
  id: "fastapi",
  apps: /^(fastapi(\.applications)?\.FastAPI|starlette\.applications\.Starlette)$/,
  routers: /^(fastapi(\.routing)?\.APIRouter|starlette\.routing\.Router)$/,
  prefixKeyword: "prefix",
});
const routing = defineRouting({ id: "fastapi", tags: [...TAGS, MOUNTS_TAG], read, uses: [START_UP] });

/** FastAPI and Starlette: https://fastapi.tiangolo.com/tutorial/bigger-applications/ */
export const fastapi: Framework<PythonFile> = {
  id: "fastapi",
  link(file) {
    if (!TAGS.some((tag) => filesTagged(file.project, tag).length > 0)) return;
    if (routing.link(file).length > 0) claimControllers(file);
    linkSignatures(file);
    linkRouterConstructors(file);
    linkRouterEvents(file);
    for (const { site } of routers.madeIn(file)) claimOwnUrls(file, site);
    routers.linkExtensions(file, routing.placesOf);
  },
};

/** `docs_url="/docs"` does not name the folder of that name. Whoever spells the `openapi_url` may fetch the schema. */
function claimOwnUrls(file: PythonFile, { symbol, step, call }: Site): void {
  const uses = step ?? symbol;
  const schema = keyword(call, "openapi_url");
  if (typeof schema === "string") file.out.edge(pathKey(schema), ALL_ROUTES, "lists", call.line);
  for (const url of ["docs_url", "redoc_url", "openapi_url"].map((name) => keyword(call, name))) {
    const paths = partsOf(url).texts.filter((text) => text.startsWith("/"));
    detach(file, uses, paths);
    for (const row of uses.texts ?? []) if (isDeepStrictEqual(row[0], url)) file.detached.add(row);
  }
}

function read(file: PythonFile): Item[] {
  const given = routers.madeIn(file).flatMap(({ router, site: { symbol, step, call } }) => {
    const routes = keyword(call, "routes");
    return routes === undefined
      ? []
      : readList(LISTS, { file, symbol, step, router, prefix: "", namespace: "", line: call.line }, routes);
  });
  const listed = file.facts.symbols
    .filter((symbol) => isList(file, symbol))
    .flatMap((symbol) => {
      claimList(file, symbol);
      const router = listRouter(file.path, file.keyOf(symbol));
      return readList(LISTS, { file, symbol, router, prefix: "", namespace: "", line: symbol.line }, symbol.value);
    });
  return [...given, ...listed, ...sitesOf(file).flatMap((site) => (site.receiver === "" ? [] : readSite(file, site)))];
}

function readSite(file: PythonFile, site: Site): Item[] {
  const { symbol, call, name, isDecorator } = site;
  const isRoute = isDecorator ? VERB.test(name) || DECORATOR.test(name) : ADDER.test(name);
  if (!isRoute && name !== "include_router" && name !== "mount") return [];
  const router = routers.receiverOf(file, site);
  const pattern = textOf(file, symbol, argument(call, 0, "path"));
  if (isRoute) {
    if (
      router.isGuess &&
      (name === "route" || file.external(site.receiver) || !/^(\/|$)/.test(pattern.replace(HOLE, "/")))
    )
      return [];
    const handler = isDecorator ? undefined : (keyword(call, "route") ?? argument(call, 1, "endpoint"));
    const methods = VERB.test(name)
      ? [name.toUpperCase()]
      : methodsOf(file, site, name.includes("api_route") ? ["GET"] : undefined);
    const endpoint = isDecorator
      ? decoratedEndpoint(file, site, router, PACKAGES)
      : addedEndpoint(file, site, router, handler);
    return [{ ...endpoint, pattern, methods, name: nameOf(file, site, endpoint.id) }];
  }
  const expr = name === "mount" ? argument(call, 1, "app") : argument(call, 0, "router");
  const child = routers.named(file, symbol, chainOf(expr));
  if (!child) return [];
  const given = keyword(call, "prefix") ?? (keyword(call, "**") === undefined ? "" : null);
  return [mountAt(file, site, router, child, expr, name === "mount" ? pattern : textOf(file, symbol, given))];
}

function linkSignatures(file: PythonFile): void {
  const mounted = new Set<string>();
  for (const site of sitesOf(file)) {
    const { name, receiver, isDecorator } = site;
    const isRoute = isDecorator ? VERB.test(name) || DECORATOR.test(name) : /^add_api_/.test(name);
    const [item] = isRoute && receiver !== "" ? readSite(file, site) : [];
    if (item) {
      const paths = routing.placesOf(file.project, item.router).map(({ prefix }) => prefix + item.pattern);
      linkDeclaration(file, site, item.router, paths);
    } else linkSharedDependencies(file, site);
    const [other] = item || receiver === "" ? [] : readSite(file, site);
    if (other) linkRegistration(file, site);
    const declared = item ?? other;
    if (declared && mounted.has(declared.router.id)) linkLateRoute(file, site, declared.pattern);
    if (declared && "child" in declared && name === "include_router") mounted.add(declared.child);
  }
  for (const { router, site } of routers.madeIn(file))
    if (router.gate === undefined && site.step) linkRouter(file, site);
  for (const symbol of file.facts.symbols) if (isList(file, symbol)) linkList(file, symbol);
}

/** `url_for` finds a route by its handler's name, behind the names of any mounts. */
function nameOf(file: PythonFile, { symbol, call }: Pick<Site, "symbol" | "call">, id: string): string {
  const given = keyword(call, "name");
  return HOLE + (given === undefined ? tailOf(id) : textOf(file, symbol, given));
}

/** `routes = [Route("/", home)]` */
function isList(file: PythonFile, { kind, value, steps = [] }: PythonSymbol): boolean {
  const isItem = ({ callee }: Site["call"]): boolean => LIST_ITEM.test(file.external({ expr: callee }) ?? "");
  return (
    kind === "variable" &&
    Array.isArray(value) &&
    value[0] !== "call" &&
    value[0] !== "object" &&
    steps.some(({ calls }) => calls?.some(isItem))
  );
}

const holdsList = defineQuery("starlette list", (project, path: string, name: string) => {
  const file = openFile(project, path);
  const symbol = file.symbol(name);
  return symbol !== undefined && isList(file, symbol);
});

const LISTS: ListSyntax = {
  unknown: [],
  routers({ file, symbol }, chain) {
    const lists = declarationsOf(file, chain).filter((target) => holdsList(file.project, target.file, target.name));
    return [
      routers.named(file, symbol, chain)?.id ?? [],
      lists.map((target) => symbolKey(target.file, target.name)),
    ].flat();
  },
  call(place, call) {
    const { file, symbol, step, router } = place;
    const kind = file.external({ expr: call.callee }) ?? "";
    if (!LIST_ITEM.test(kind)) return undefined;
    const pattern = place.prefix + textOf(file, symbol, argument(call, 0, "path"));
    if (kind.endsWith("Mount")) {
      // Its middleware is not followed to each route, so then the whole mount is one item.
      return keyword(call, "middleware")
        ? undefined
        : readList(LISTS, { ...place, prefix: pattern }, keyword(call, "routes") ?? argument(call, 1, "app"));
    }
    const id = handlerId(file, symbol, argument(call, 1, "endpoint"));
    const code = takeCode(file, { symbol, step, call }, argumentsOf(call));
    return [
      {
        ...code,
        router,
        pattern,
        id,
        methods: methodsOf(file, { symbol, call }),
        name: nameOf(file, { symbol, call }, id),
      },
    ];
  },
};

/**
 * A class decorator that is given the router of the class's handlers makes an instance for each request.
 *
 *     @cbv(router)
 *     class Labels:
 */
function claimControllers(file: PythonFile): void {
  for (const { symbol, step, call, isDecorator } of sitesOf(file)) {
    if (
      !isDecorator ||
      symbol.kind !== "class" ||
      call.args.length !== 1 ||
      !routers.named(file, symbol, chainOf(call.args[0]))
    )
      continue;
    if (![...file.runnerOwned].some((name) => parentOf(name) === symbol.name)) continue;
    file.claimed.set(step!, "registration");
    // It looks through the class's members as the module loads. A request needs only what it leaves on the class.
    detach(file, step!, [step!.callee!]);
    for (const key of file.keysOf(call.callee)) {
      file.out.edge(symbolKey(file.path, ""), key, "calls", call.line, { timing: "unwraps" });
    }
  }
}

/** A router's start-up code runs for its whole app. */
function linkRouterEvents(file: PythonFile): void {
  const events = sitesOf(file).filter(({ name }) => name === "on_event" || name === "add_event_handler");
  const sites = [
    ...events.map((site) => ({ site, router: routers.receiverOf(file, site) })),
    ...routers
      .madeIn(file)
      .filter(({ site }) => site.call.keywords?.some(([name]) => /^(lifespan|on_\w+)$/.test(name))),
  ];
  for (const { site, router } of sites) {
    const keys = site.isDecorator
      ? [file.keyOf(site.symbol)]
      : partsOf(argumentsOf(site.call)).chains.flatMap((chain) => file.keysOf(["name", chain]));
    for (const place of routing.placesOf(file.project, router)) linkToApp(file, place, keys, site.call.line);
  }
}
