import { nameOf } from "../../base/paths";
import { fingerprintOf } from "../../graph/fingerprint";
import { MOUNTS_TAG } from "../../languages/python/extract/extract";
import { chainOf, tailOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { callIn, importsAny, keyword, type Site, sitesOf } from "../../languages/python/sites";
import { addedEndpoint, decoratedEndpoint, methodsOf, mountAt, textOf } from "../python-web/registrations";
import { defineRouters } from "../python-web/routers";
import { defineRouting, type Item, type Router, START_UP } from "../python-web/routing";

const PACKAGES = /^flask$/;
export const DECORATOR = /^(route|get|post|put|patch|delete)$/;

export const routers = defineRouters({
  id: "flask",
  apps: /^flask(\.app)?\.Flask$/,
  routers: /^flask(\.blueprints)?\.Blueprint$/,
  prefixKeyword: "url_prefix",
  isNamed: true,
});
export const routing = defineRouting({ id: "flask", tags: [MOUNTS_TAG], read, uses: [START_UP] });

const SHAPES_URL = /^(defaults|subdomain|host|alias|websocket|\*\*)$/;

function read(file: PythonFile): Item[] {
  const folders = routers.madeIn(file).flatMap(({ router, site }) => readStaticFolder(file, site, router));
  return [...folders, ...sitesOf(file).flatMap((site) => readSite(file, site))];
}

/** `Blueprint("shop", __name__, static_folder="assets")` serves that folder. */
function readStaticFolder(file: PythonFile, { symbol, call }: Site, router: Router): Item[] {
  const folder = keyword(call, "static_folder");
  if (folder === undefined || router.gate !== undefined) return [];
  const given = keyword(call, "static_url_path");
  const start = given === undefined ? `/${nameOf(textOf(file, symbol, folder))}` : textOf(file, symbol, given);
  const code = { line: call.line, print: 0, uses: [], chains: [], texts: [] };
  return [
    { ...code, router, pattern: `${start}/<path:filename>`, methods: ["GET"], name: "static", id: file.idOf(symbol) },
  ];
}

export function readSite(file: PythonFile, site: Site): Item[] {
  const { symbol, call, name, isDecorator } = site;
  if (site.receiver === "") return [];
  if (name === "register_blueprint") return readRegistration(file, site);
  if (isDecorator ? !DECORATOR.test(name) : name !== "add_url_rule") return [];
  const router = routers.receiverOf(file, site);
  const pattern = textOf(file, symbol, argument(call, 0, "rule"));
  if (router.isGuess && isDecorator && (!pattern.startsWith("/") || (name !== "route" && !importsAny(file, PACKAGES))))
    return [];
  const view = isDecorator ? undefined : argument(call, 2, "view_func");
  if (!isDecorator && view === undefined) return [];
  const endpoint = isDecorator
    ? decoratedEndpoint(file, site, router, PACKAGES)
    : addedEndpoint(file, site, router, view);
  // A class view is named by `as_view("card")`, and brings its own methods.
  const given = (isDecorator ? keyword(call, "endpoint") : argument(call, 1, "endpoint")) ?? callIn(view, 0)?.args[0];
  const methods =
    isDecorator && name !== "route"
      ? [name.toUpperCase()]
      : methodsOf(file, site, isDecorator && symbol.kind !== "class" ? ["GET"] : undefined);
  const isPlain = isDecorator || chainOf(view)?.startsWith("$") === false;
  return [
    {
      ...endpoint,
      pattern,
      methods,
      addressPrint: fingerprintOf(JSON.stringify((call.keywords ?? []).filter(([option]) => SHAPES_URL.test(option)))),
      name: given === undefined && isPlain ? tailOf(endpoint.id) : textOf(file, symbol, given),
    },
  ];
}

/** A `url_prefix` that is given here replaces the blueprint's own. */
function readRegistration(file: PythonFile, site: Site): Item[] {
  const { symbol, call } = site;
  const expr = argument(call, 0, "blueprint");
  const child = routers.named(file, symbol, chainOf(expr));
  if (!child) return [];
  const prefix = keyword(call, "url_prefix") ?? (keyword(call, "**") === undefined ? undefined : null);
  const mount = mountAt(
    file,
    site,
    routers.receiverOf(file, site),
    child,
    expr,
    prefix === undefined ? "" : textOf(file, symbol, prefix),
  );
  const name = keyword(call, "name");
  return [
    {
      ...mount,
      replaces: prefix !== undefined,
      namespace: name === undefined ? undefined : `${textOf(file, symbol, name)}.`,
    },
  ];
}
