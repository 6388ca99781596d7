import { HOLE, loadKey } from "../../graph/keys";
import type { Framework } from "../../graph/plugins";
import { suitesOwning } from "../../graph/suites";
import type { Import } from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import type { Expr } from "../../linking/expression";
import { BROWSER, linkRequest, linkRouteName, namedUrl } from "../../linking/routes";
import { textsOf } from "../../linking/value";
import { shownBy } from "../javascript-requests/links";
import { appAt, appRoots, requires } from "./app";
import { actionKey } from "./names";

const VERB = /^(get|post|put|patch|delete)$/;
/** A spec may name a URL in a mock or an assertion, as well as in a request. */
const TAKES_URL =
  /^(\$?fetch|useFetch|axios|visit|goto|request|intercept|on(Get|Post|Put|Patch|Delete)|to\w*CalledWith)$/;

/**
 * JavaScript that names a Laravel route: by URL, through Wayfinder's generated modules, or through Ziggy's `route()`
 * (https://github.com/tighten/ziggy). A spec depends on the routes that it names. For other code they are links, which
 * only a browser follows.
 */
export const laravelFrontEnd: Framework<JavaScriptFile> = {
  id: "laravel-front-end",
  link(file) {
    const { project, path } = file;
    const roots = appRoots(project);
    if (roots.length === 0) return;
    const isSpec = /\.(test|spec|cy)\.\w+$/.test(path) || suitesOwning(project, path).length > 0;
    const transport = isSpec ? "network" : "link";
    for (const call of file.calls) {
      const name = lastName(call.callee);
      const isZiggy = name === "route" && !isMethodOfObject(call.callee);
      if (call.args.length === 0 || !(isZiggy || (isSpec && (VERB.test(name) || TAKES_URL.test(name))))) continue;
      const value = file.evaluate(call.args[0]);
      file.atCall(call, (site) => {
        if (isZiggy) {
          linkRouteName(site, value);
          linkRequest(site, { url: namedUrl(value), transport });
        }
        for (const url of isZiggy ? [] : textsOf(value).filter((text) => text.startsWith("/"))) {
          linkRequest(site, { method: VERB.test(name) ? name : null, url, transport });
        }
      });
    }
    if (!roots.some((root) => requires(project, appAt(root), /^laravel\/wayfinder$/))) return;
    for (const each of file.facts.imports) if (each.kind !== "type") linkWayfinder(file, each, isSpec);
  },
};

function lastName(callee: Expr): string {
  if (!Array.isArray(callee)) return "";
  const name = callee[0] === "name" ? callee[1] : callee[0] === "member" ? callee[2] : "";
  return typeof name === "string" ? name.replace(/#\d+$/, "") : "";
}

/** `page.route(…)` and `app.route(…)` are not Ziggy's. `window.route(…)` is. */
function isMethodOfObject(callee: Expr): boolean {
  return (
    Array.isArray(callee) &&
    callee[0] === "member" &&
    !/^(window|globalThis|this|#module .*)$/.test(lastName(callee[1]))
  );
}

/**
 * The modules are generated and seldom committed, so the import's text is all there is.
 *
 *     import { show } from "@/actions/App/Http/Controllers/PostController";
 *     import { show } from "@/routes/posts";
 */
function linkWayfinder(file: JavaScriptFile, { specifier, names, line }: Import, isSpec: boolean): void {
  const [, folder, rest = ""] =
    /^(?:[@~#]|\.\.?(?:\/\.\.)*)\/(actions|routes)(?:\/(.*?))?(?:\/index)?(?:\.[jt]s)?$/.exec(specifier) ?? [];
  if (!folder) return;
  const loading = file.site(loadKey(file.path), line);
  const site = isSpec ? loading : { ...loading, from: shownBy(loading) };
  // A reserved word gets a suffix: `deleteMethod`.
  for (const name of (names.length > 0 ? names : ["default"]).map((each) => each.replace(/Method$/, ""))) {
    if (folder === "actions") {
      const parts = rest.split("/");
      const key = /^[A-Z]/.test(name)
        ? actionKey(name, "*")
        : actionKey(parts.at(-1)!, name === "default" ? "*" : name);
      file.out.edge(site.from, key, "names", line, isSpec ? { confidence: 0.9 } : { confidence: 0.9, gate: BROWSER });
    } else {
      const own = name === "default" ? HOLE : name.replace(/[A-Z]/g, (letter) => HOLE + letter.toLowerCase());
      const url = namedUrl([...rest.split("/").filter(Boolean), own].join("."));
      linkRequest(site, { url, transport: isSpec ? "network" : "link" });
    }
  }
}
