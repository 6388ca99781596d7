import { unique } from "../../base/collections";
import { folderOf } from "../../base/paths";
import { filesTagged } from "../../graph/facts";
import { type Fingerprint, fingerprintOf } from "../../graph/fingerprint";
import { HOLE, loadKey, symbolKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { defineQuery, type Project } from "../../graph/project";
import { ROUTED } from "../../languages/python/extract/class-faults";
import { importTag, MOUNTS_TAG, URLCONF_TAG } from "../../languages/python/extract/extract";
import { type Call, chainOf, type PythonSymbol, parentOf, receiverOf, tailOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { classInfo } from "../../languages/python/resolve/classes";
import { constantOf } from "../../languages/python/resolve/constants";
import { findModule } from "../../languages/python/resolve/modules";
import { resolve } from "../../languages/python/resolve/names";
import {
  callIn,
  declarationsOf,
  isMadeBy,
  librariesOf,
  partsOf,
  type Site,
  sitesOf,
} from "../../languages/python/sites";
import { type Expr, isTagged } from "../../linking/expression";
import { patternOfRegex, routeNameKey } from "../../linking/routes";
import { textsOf } from "../../linking/value";
import { claimList, type ListPlace, type ListSyntax, listRouter, readList } from "../python-web/lists";
import {
  addedEndpoint,
  argumentsOf,
  claimStatement,
  handlerId,
  pathOf,
  takeCode,
  textOf,
} from "../python-web/registrations";
import { defineRouters } from "../python-web/routers";
import { defineRouting, type Item, openFile, type Router } from "../python-web/routing";
import { ADMIN, DJANGO, LIBRARY_VIEW, MIDDLEWARE } from "./keys";

export const PATTERN = /^django\.(urls|conf\.urls)\.(conf\.)?(path|re_path|url)$/;
export const INCLUDE = /^django\.(urls|conf\.urls)\.(conf\.)?include$/;

export const restRouters = defineRouters({
  id: "django",
  routers: /^rest_framework\.routers\.(Simple|Default)Router$/,
  prefixKeyword: "",
});
const routing = defineRouting({
  id: "django",
  tags: [importTag("django"), MOUNTS_TAG],
  read,
  uses: [DJANGO, MIDDLEWARE],
});

/** URL confs: https://docs.djangoproject.com/en/stable/topics/http/urls/ */
export function linkUrls(file: PythonFile): void {
  const { path, out } = file;
  routing.link(file);
  if (!file.symbol("urlpatterns")) return;
  // The system checks import every URL conf, and so does the first request or `reverse`.
  out.edge(DJANGO, loadKey(path), "loads", 1, { timing: "loads", ...CONVENTION });
  for (const [name, [binding]] of file.facts.bindings) {
    for (const key of /^handler\d+$/.test(name) ? file.keysOf(["name", name]) : [])
      out.edge(MIDDLEWARE, key, "may answer with", binding!.line);
  }
}

const rootConfs = defineQuery("django root confs", (project) =>
  filesTagged(project, URLCONF_TAG).flatMap((path) =>
    textsOf(constantOf(project, path, "ROOT_URLCONF"))
      .flatMap((name) => confsNamed(project, path, name))
      .map(({ id }) => id),
  ),
);

/** A list that a module's `urlpatterns` stands for, and the module's `app_name`. */
interface Conf {
  id: string;
  appName: string | undefined;
}

function confsNamed(project: Project, from: string, name: string): Conf[] {
  const modules = name.includes(HOLE) ? [] : findModule(project, folderOf(from), name);
  return modules.flatMap((module) => (module.kind === "module" && module.file ? confsIn(project, module.file) : []));
}

function confsIn(project: Project, path: string): Conf[] {
  const hasName = resolve(project, path, "app_name").some(({ target }) => target.kind === "variable");
  const appName = hasName ? textsOf(constantOf(project, path, "app_name"))[0] : undefined;
  return resolve(project, path, "urlpatterns").flatMap(({ target }) =>
    target.kind === "variable" && holdsList(project, target.file, target.name)
      ? { id: symbolKey(target.file, target.name), appName }
      : [],
  );
}

export function isList(file: PythonFile, { kind, name, value, steps = [] }: PythonSymbol): boolean {
  const isPattern = ({ callee }: Call): boolean => PATTERN.test(file.external({ expr: callee }) ?? "");
  const isListLike = Array.isArray(value) && ["list", "binary", "either"].includes(value[0]);
  return (
    kind === "variable" && (name === "urlpatterns" || (isListLike && steps.some(({ calls }) => calls?.some(isPattern))))
  );
}

const holdsList = defineQuery("django list", (project, path: string, name: string) => {
  const file = openFile(project, path);
  const symbol = file.symbol(name);
  return symbol !== undefined && isList(file, symbol);
});

function routerOf(file: PythonFile, symbol: PythonSymbol): Router {
  const id = file.keyOf(symbol);
  return listRouter(file.path, id, rootConfs(file.project).includes(id) ? DJANGO : undefined);
}

function read(file: PythonFile): Item[] {
  const roots = restRouters.madeIn(file).flatMap(({ router, site }) => rootOf(file, site, router));
  const lists = file.facts.symbols.filter((symbol) => isList(file, symbol));
  const listed = lists.flatMap((symbol) => {
    claimList(file, symbol);
    return readList(
      LISTS,
      { file, symbol, router: routerOf(file, symbol), prefix: "", namespace: "", line: symbol.line },
      symbol.value,
    );
  });
  const others = sitesOf(file).flatMap((site) => {
    const { symbol, step, call, name, receiver } = site;
    const place = { file, symbol, step, prefix: "", namespace: "", line: call.line };
    const list = listAddedTo(file, site);
    if (list && site.isOwn) {
      claimStatement(file, site);
      return readList(LISTS, { ...place, router: routerOf(file, list) }, call.args.at(-1));
    }
    if (name === "register") return readViewSet(file, site, restRouters.named(file, symbol, receiver));
    if (list || lists.includes(symbol) || !PATTERN.test(file.external({ expr: call.callee }) ?? "")) return [];
    // A function builds it, so where it is served is not known.
    return LISTS.call({ ...place, router: listRouter(file.path, `${file.keyOf(symbol)}#patterns`) }, call)!;
  });
  return [...listed, ...others, ...roots];
}

/** `urlpatterns.append(path("health/", health))` */
export function listAddedTo(file: PythonFile, { step }: Site): PythonSymbol | undefined {
  const list = /\.(append|extend|insert)$/.test(step?.callee ?? "")
    ? file.symbol(receiverOf(step!.callee!))
    : undefined;
  return list && isList(file, list) ? list : undefined;
}

const LISTS: ListSyntax = {
  unknown: [LIBRARY_VIEW],
  routers({ file, symbol }, chain) {
    const router = tailOf(chain) === "urls" ? restRouters.named(file, symbol, receiverOf(chain)) : undefined;
    const lists = declarationsOf(file, chain).filter((target) => holdsList(file.project, target.file, target.name));
    return router ? [router.id] : lists.map((target) => symbolKey(target.file, target.name));
  },
  call(place, call) {
    const { file, symbol, step, router, namespace } = place;
    const kind = file.external({ expr: call.callee }) ?? "";
    if (/\.(static|staticfiles_urlpatterns)$/.test(kind)) return [];
    if (kind.endsWith(".i18n_patterns"))
      return readList(LISTS, { ...place, prefix: `${place.prefix}{language?}/` }, ["list", call.args]);
    if (!PATTERN.test(kind)) return undefined;
    const view = argument(call, 1, "view");
    const text = (kind.endsWith(".path") ? pathOf : textOf)(file, symbol, argument(call, 0, "route"));
    const inner = callIn(view, call.line);
    const isIncluded = inner !== undefined && INCLUDE.test(file.external({ expr: inner.callee }) ?? "");
    const isNested = isIncluded || tailOf(chainOf(view) ?? "") === "urls" || isTagged(view, "list");
    const pattern = place.prefix + (kind.endsWith(".path") ? text : patternOfRegex(text, isNested));
    const code = takeCode(file, { symbol, step, call }, isNested ? argumentsOf(call, view) : argumentsOf(call));
    if (isNested) {
      const items = isIncluded
        ? readInclude({ ...place, prefix: pattern }, inner)
        : readSite({ ...place, prefix: pattern }, view);
      // Extra arguments go to every view below.
      return items.map((item) => ({
        ...item,
        print: fingerprintOf(item.print, code.print),
        uses: [...item.uses, ...code.uses],
        chains: [...item.chains, ...code.chains],
      }));
    }
    const name = argument(call, 3, "name");
    const id = handlerId(file, symbol, view);
    const isLibrarys = partsOf(view).chains.some((chain) =>
      /views?\b|View/.test(file.external(chain)?.replace(".views.decorators", "") ?? ""),
    );
    const uses = isLibrarys ? [...code.uses, LIBRARY_VIEW] : code.uses;
    return [
      {
        ...code,
        texts: code.texts.filter((each) => each !== name),
        uses,
        router,
        pattern,
        // A group's expression decides which arguments `reverse` takes.
        addressPrint: fingerprintOf(text),
        id,
        name: name === undefined ? undefined : namespace + textOf(file, symbol, name),
      },
    ];
  },
};

/** `admin.site.urls`, or another object that brings its own namespace. */
function readSite(place: ListPlace, view: Expr | undefined): Item[] {
  const chain = chainOf(view) ?? "";
  const isAdmin = /admin|site/i.test(chain) || isMadeBy(place.file, place.symbol, receiverOf(chain), /AdminSite$/);
  const isStock = place.file.external(chain)?.startsWith("django.contrib.admin");
  const items = readList(LISTS, { ...place, namespace: place.namespace + (isStock ? "admin:" : HOLE) }, view);
  return items.map((item) => (isAdmin ? { ...item, uses: [...item.uses, ADMIN] } : item));
}

/** `include("shop.urls")`, `include(module)`, `include(patterns)` and `include((patterns, "shop"), namespace="eu")`. */
export function includedBy(
  file: PythonFile,
  symbol: PythonSymbol,
  call: Call,
): { target: Expr | undefined; pairName: Expr | undefined; confs: Conf[] } {
  const given = argument(call, 0, "arg");
  const isPair =
    Array.isArray(given) &&
    given[0] === "list" &&
    given[1].length === 2 &&
    !callIn(given[1][1], 0) &&
    typeof file.evaluate(given[1][1], symbol) === "string";
  const [target, pairName] = isPair ? given[1] : [given];
  const modules = file
    .resolve(chainOf(target) ?? "")
    .flatMap(({ target: each, rest }) => (each.kind === "module" && rest.length === 0 ? each.file : []));
  const confs = [
    ...confsNamed(file.project, file.path, textOf(file, symbol, target)),
    ...modules.flatMap((path) => confsIn(file.project, path)),
  ];
  return { target, pairName, confs };
}

function readInclude(place: ListPlace, call: Call): Item[] {
  const { file, symbol, step, router, prefix } = place;
  const { target, pairName, confs } = includedBy(file, symbol, call);
  const instance = argument(call, 1, "namespace");
  const namespaceFor = (appName: string | undefined): string => {
    const names = unique(
      [
        appName ?? [],
        [pairName, instance].flatMap((expr) => (expr === undefined ? [] : textOf(file, symbol, expr))),
      ].flat(),
    );
    return place.namespace + (names.length === 0 ? "" : `${names.length === 1 ? names[0] : HOLE}:`);
  };
  if (confs.length === 0) return readList(LISTS, { ...place, namespace: namespaceFor(undefined) }, target);
  const code = { ...takeCode(file, { symbol, step, call }, argumentsOf(call)), chains: [], texts: [] };
  return confs.map(({ id, appName }) => ({
    ...code,
    router,
    child: id,
    pattern: prefix,
    namespace: namespaceFor(appName),
  }));
}

/** A `DefaultRouter` serves a list of the URLs of its view sets. */
function rootOf(file: PythonFile, { symbol, call }: Site, router: Router): Item[] {
  if (!librariesOf(file, chainOf(call.callee)).some((name) => name.endsWith(".DefaultRouter"))) return [];
  const code = { line: call.line, print: 0, uses: [routeNameKey(`${HOLE}-list`)], chains: [], texts: [] };
  return [{ ...code, router, pattern: "", methods: ["GET"], name: "api-root", id: file.idOf(symbol) }];
}

/** `router.register("books", BookViewSet)`: https://www.django-rest-framework.org/api-guide/routers/ */
function readViewSet(file: PythonFile, site: Site, router: Router | undefined): Item[] {
  if (!router) return [];
  const { symbol, call } = site;
  const viewSet = argument(call, 1, "viewset");
  const [target] = declarationsOf(file, chainOf(viewSet));
  const base = baseNameOf(file, site);
  const prefix = patternOfRegex(`^${textOf(file, symbol, argument(call, 0, "prefix"))}`, true);
  const added = addedEndpoint(file, site, router, viewSet);
  const info = target?.kind === "class" ? classInfo(file.project, target.file, target.name) : undefined;
  const shapes = info?.order.map((each) => routingOf(file.project, each.file, each.name)) ?? [];
  const endpoint = { ...added, addressPrint: fingerprintOf(...shapes, ...(info?.externals ?? [])) };
  const isStock =
    info?.externals.every((name) => name.startsWith("rest_framework.")) &&
    !info.members.some(
      ({ name, decorators }) => name.startsWith("lookup_value") || decorators?.some((chain) => /action$/.test(chain)),
    );
  return [
    { ...endpoint, pattern: `${prefix}/`, name: `${base}-list` },
    { ...endpoint, pattern: `${prefix}/{pk}/`, name: `${base}-detail` },
    ...(isStock ? [] : [{ ...endpoint, pattern: `${prefix}/{pk}/${HOLE}`, name: `${base}-${HOLE}` }]),
  ];
}

/** What of a view set decides which routes it has, and their names and paths. */
const routingOf = defineQuery("django view set routing", (project, path: string, name: string): Fingerprint => {
  const { symbols } = openFile(project, path).facts;
  const lookups = symbols
    .find((symbol) => symbol.name === name)
    ?.fields?.filter(([field]) => field.startsWith("lookup_"));
  const handlers = symbols
    .filter((symbol) => symbol.kind === "method" && parentOf(symbol.name) === name)
    .flatMap((method) => {
      const actions = (method.steps ?? []).filter(
        ({ role, callee = "" }) => role === "decorator" && /action$/.test(callee),
      );
      return actions.length > 0 || ROUTED.test(tailOf(method.name))
        ? [method.name, ...actions.map(({ print }) => print)]
        : [];
    });
  return fingerprintOf(JSON.stringify(lookups ?? []), ...handlers);
});

export function baseNameOf(file: PythonFile, { symbol, call }: Site): string {
  const given = argument(call, 2, "basename");
  if (given !== undefined) return textOf(file, symbol, given);
  const [target] = declarationsOf(file, chainOf(argument(call, 1, "viewset")));
  return (target && modelOfViewSet(file.project, target.file, target.name)) || HOLE;
}

/** `queryset = Book.objects.all()` names the routes `book-list` and `book-detail`. */
const modelOfViewSet = defineQuery("django view set model", (project, path: string, name: string): string => {
  const queryset = openFile(project, path)
    .symbol(name)
    ?.fields?.findLast(([field]) => field === "queryset")?.[1];
  const model = /^(.*)\.objects\b/.exec(partsOf(queryset).chains[0] ?? "")?.[1];
  const [found] = resolve(project, path, model ?? "");
  return found?.target.kind === "class" ? found.target.name.toLowerCase() : "";
});
