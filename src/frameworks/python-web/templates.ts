import { nameOf } from "../../base/paths";
import { HOLE, pathKey, runKey } from "../../graph/keys";
import { type Fragment, HEARSAY } from "../../graph/model";
import { defineQuery, type Project } from "../../graph/project";
import { PYTHON } from "../../languages/python/sources";
import { INLINE_SCRIPT } from "../../linking/markup";
import { anyMemberKey } from "../../linking/members";
import { BROWSER, linkRequest, linkRouteName, namedUrl } from "../../linking/routes";
import { sourcesNamed } from "../../linking/strings";

/** Code that renders a template may read any member, so that hub stands for rendering too. */
export const RENDERING = anyMemberKey(PYTHON);
const SCRIPTS = "the scripts of templates";

const TEMPLATE = /(^|\/)(templates|jinja2)\/.*\.(html?|txt|xml|j2|jinja2?)$/;
/** An app may keep its templates in a folder of any name, so these are templates if they have a tag. */
const PAGE = /\.(html?|j2|jinja2?)$/;
/** `{% url "cart" %}` and `url_for("cart")`. Without quotes, the name is a variable. */
const NAMED = /(?:\{%-?\s*url\s+|\burl_for\(\s*)(?:["']([^"']+)["'])?/g;
const LINK = /\b(?:href|action|src|hx-\w+)\s*=\s*["'](\/[^"']*|\{\{(?!\s*(?:url_for|request\.url_for|static))[^"']*)/g;

/** `{% include "cards/"|add:kind %}` and `{% include "cards/" ~ kind %}`. */
const BUILT_INCLUDE = /\{%-?\s*(?:include|extends)\s+["']([^"']+)["']\s*(?:\|\s*add|~|\+)/g;
/** `<script src="{% static 'shop/cart.js' %}">`, or the entry that a bundler's tag is given. */
const SCRIPT = /["'}]\/?([\w@./-]+\.m?[jt]sx?)["'?]/g;
const BASE_IN_FOLDER = /\{%-?\s*extends\s+["']([^"'/]+\/[^"']+)["']/g;

const templatesOf = defineQuery("python templates", (project) =>
  project.under("").filter((path) => TEMPLATE.test(path) || PAGE.test(path)),
);

const urlsIn = defineQuery("python template urls", (project, path: string) => {
  const whole = project.text(path) ?? "";
  const text = TEMPLATE.test(path) || /\{%|\burl_for\(/.test(whole) ? whole : "";
  return {
    names: [...text.matchAll(NAMED)].map(([, name]) => name?.replace(/^\./, `${HOLE}.`) ?? HOLE),
    starts: Array.from(text.matchAll(BUILT_INCLUDE), ([, start]) => start!),
    scripts: Array.from(text.matchAll(SCRIPT), ([, name]) => name!),
    bases: Array.from(text.matchAll(BASE_IN_FOLDER), ([, base]) => base!),
    links: [...Array.from(text.matchAll(LINK), ([, url]) => url!), ...scriptUrls(text)].map((url) =>
      url.replace(/\{\{.*?(\}\}|$)|\{%.*?(%\}|$)|\$\{.*?\}/g, HOLE),
    ),
  };
});

/** What inline scripts request: the paths that they spell, and anything if they fetch what they do not spell. */
function scriptUrls(text: string): string[] {
  return [...text.matchAll(INLINE_SCRIPT)].flatMap(([, code = ""]) => [
    ...Array.from(code.matchAll(/["'`](\/\w[^"'`\s]*)["'`](\s*\+)?/g), ([, path, more]) => path + (more ? HOLE : "")),
    ...(/\b(fetch|ajax|axios(\.\w+)?)\(\s*[^\s"'`]/.test(code) ? [HOLE] : []),
  ]);
}

/** Templates include one another freely, so rendering any of them counts as naming the URLs of all. */
export function linkTemplateUrls(project: Project, out: Fragment): void {
  const paths = templatesOf(project);
  project.prefetch(paths);
  const found = paths.map((path) => urlsIn(project, path));
  const place = { out, from: RENDERING, line: 0 };
  for (const start of new Set(found.flatMap((each) => each.starts)))
    out.edge(RENDERING, pathKey(start + HOLE), "may include", 0, HEARSAY);
  for (const [index, path] of paths.entries())
    for (const base of found[index]!.bases) linkLibraryBase(project, out, path, base);
  out.edge(RENDERING, SCRIPTS, "may show", 0, { gate: BROWSER, confidence: 0.9 });
  for (const name of new Set(found.flatMap((each) => each.scripts)))
    for (const path of sourcesNamed(project, name)) out.edge(SCRIPTS, runKey(path), "loads", 0, HEARSAY);
  const names = new Set(found.flatMap((each) => each.names));
  for (const name of names) linkRouteName(place, name);
  const urls = new Set([...[...names].map(namedUrl), ...found.flatMap((each) => each.links)]);
  for (const url of urls) linkRequest(place, { url, transport: "link" });
}

/** A library's template may extend or include the others of its folder, which the project may have replaced. */
function linkLibraryBase(project: Project, out: Fragment, path: string, base: string): void {
  if (project.named(nameOf(base)).some((other) => other !== path && other.endsWith(`/${base}`))) return;
  const name = path.replace(/^(.*\/)?(templates|jinja2)\//, "");
  out.edge(pathKey(name), pathKey(`${base.split("/")[0]}/${HOLE}.html`), "may include", 0, HEARSAY);
}
