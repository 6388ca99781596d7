import { filesTagged } from "../../graph/facts";
import { HOLE, pathKey, wordKey } from "../../graph/keys";
import type { Framework } from "../../graph/plugins";
import { importTag } from "../../languages/python/extract/extract";
import { argument, type PythonFile } from "../../languages/python/file";
import { partsOf, type Site, sitesOf } from "../../languages/python/sites";
import { linkRequest, linkRouteName, namedUrl } from "../../linking/routes";
import { UNROUTED } from "../../linking/routes/hubs";
import { linkFollowed } from "../python-web/redirects";
import { argumentsOf, textOf } from "../python-web/registrations";
import { linkToApp } from "../python-web/routing";
import { routers, routing } from "./routes";
import { linkStartUp } from "./start-up";

const TAG = importTag("flask");
/** A blueprint's hooks that act on the whole app: `before_app_request`, `record_once`, or `url_defaults` for any `url_for`. */
const APP_HOOK = /(^|_)app_|^record|^url_defaults$/;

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
      linkRouteName({ out, from, line }, full);
      linkFollowed({ out, from, line }, namedUrl(full));
    }
    linkStartUp(file);
    routers.linkExtensions(file, routing.placesOf);
    for (const site of sitesOf(file)) {
      if (site.name === "add_url_rule") linkSecondRule(file, site);
      const router = APP_HOOK.test(site.name) ? routers.named(file, site.symbol, site.receiver) : undefined;
      if (!router) continue;
      const given = partsOf(argumentsOf(site.call)).chains.flatMap((chain) => file.keysOf(["name", chain]));
      const keys = site.isDecorator ? [file.keyOf(site.symbol), ...given] : given;
      for (const place of routing.placesOf(project, router)) linkToApp(file, place, keys, site.call.line);
    }
  },
};

/** `app.add_url_rule("/basket", endpoint="cart")` leads to the view that has that name already. */
function linkSecondRule(file: PythonFile, { symbol, call }: Site): void {
  if (argument(call, 2, "view_func") !== undefined) return;
  const url = namedUrl(HOLE + textOf(file, symbol, argument(call, 1, "endpoint")));
  const from = `${file.keyOf(symbol)}#rule`;
  file.out.edge(file.keyOf(symbol), from, "adds", call.line, { timing: "escapes" });
  linkRequest({ out: file.out, from, line: call.line }, { url, transport: "process", gate: UNROUTED });
}
