import { filesTagged } from "../graph/facts";
import { HOLE, pathKey, wordKey } from "../graph/keys";
import type { Framework } from "../graph/plugins";
import { importTag, MOUNTS_TAG } from "../languages/python/extract/extract";
import { chainOf, tailOf } from "../languages/python/facts";
import { argument, type PythonFile } from "../languages/python/file";
import { callIn, importsAny, keyword, partsOf, type Site, sitesOf } from "../languages/python/sites";
import { linkRequest, namedUrl } from "../linking/routes";
import { FOLLOWS_REDIRECTS } from "./python-web/clients";
import { addedEndpoint, argumentsOf, decoratedEndpoint, methodsOf, mountAt, textOf } from "./python-web/registrations";
import { defineRouters } from "./python-web/routers";
import { defineRouting, type Item, linkToApp, START_UP } from "./python-web/routing";

const PACKAGES = /^flask$/;
const TAG = importTag("flask");
const DECORATOR = /^(route|get|post|put|patch|delete)$/;
/** A blueprint's hooks that act on the whole app: `before_app_request`, `app_template_filter`, `record_once`. */
const APP_HOOK = /(^|_)app_|^record/;

const routers = defineRouters({
  id: "flask",
  apps: /^flask(\.app)?\.Flask$/,
  routers: /^flask(\.blueprints)?\.Blueprint$/,
  prefixKeyword: "url_prefix",
  isNamed: true,
});
const routing = defineRouting({ id: "flask", tags: [MOUNTS_TAG], read, uses: [START_UP] });

/** Flask: https://flask.palletsprojects.com/en/stable/blueprints/ */
export const flask: Framework<PythonFile> = {
  id: "flask",
  link(file) {
    const { project, out } = file;
    if (filesTagged(project, TAG).length === 0) return;
    // Extensions redirect to a view that a string names: `login_manager.login_view = "auth.login"`.
    for (const { router, name = HOLE, line } of routing.link(file)) {
      const full = router.namespace + name;
      const from = full.includes(".") ? pathKey(full) : wordKey(full);
      linkRequest(
        { out, from, line },
        { method: "GET", url: namedUrl(full), transport: "network", gate: FOLLOWS_REDIRECTS },
      );
    }
    routers.linkExtensions(file);
    for (const site of sitesOf(file)) {
      const router = APP_HOOK.test(site.name) ? routers.named(file, site.symbol, site.receiver) : undefined;
      if (!router) continue;
      const given = partsOf(argumentsOf(site.call)).chains.flatMap((chain) => file.keysOf(["name", chain]));
      const keys = site.isDecorator ? [file.keyOf(site.symbol), ...given] : given;
      for (const place of routing.placesOf(project, router)) linkToApp(file, place, keys, site.call.line);
    }
  },
};

function read(file: PythonFile): Item[] {
  routers.madeIn(file);
  return sitesOf(file).flatMap((site) => (site.receiver === "" ? [] : readSite(file, site)));
}

function readSite(file: PythonFile, site: Site): Item[] {
  const { symbol, call, name, isDecorator } = site;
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
