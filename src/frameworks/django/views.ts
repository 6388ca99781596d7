import { HOLE, loadKey, pathKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { chainOf, type PythonSymbol, tailOf } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { linkReference } from "../../languages/python/link/references";
import { type ClassInfo, classInfo, memberOf } from "../../languages/python/resolve/classes";
import { isMadeBy, isTestCode, partsOf, type Site, sitesOf } from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";
import { classValueKey } from "../../linking/members";
import { linkRequest, namedUrl } from "../../linking/routes";
import { textsOf } from "../../linking/value";
import { Doubts } from "../python-doubts/doubts";
import { FOLLOWS_REDIRECTS } from "../python-web/redirects";
import { argumentsOf } from "../python-web/registrations";
import { RENDERING } from "../python-web/templates";
import { linkClassHooks } from "./class-hooks";
import { isPlainField } from "./fields";
import { ADMIN, DJANGO, ERROR_PAGE, LIBRARY_VIEW, MIDDLEWARE } from "./keys";
import { reviewQuerySets } from "./query-sets";

const ADMIN_CLASS = /^django\.contrib\.admin\.|Admin$|Inline$/;
const ENDS_IN_ERROR =
  /^django\..*(Http404|_or_404|PermissionDenied|BadRequest|Suspicious\w+|permission_required|(Required|PassesTest)Mixin)$/;
/** Django's own code that renders templates and reverses names, when the project's code calls it. */
const ACTS_AS_VIEW = /^django\.(contrib\..*\.(as_view|PasswordResetForm|redirect_to_login)|views\.i18n\.set_language)$/;

export function linkViews(file: PythonFile): void {
  for (const site of sitesOf(file)) {
    if (site.name === "register") linkAdmin(file, site);
    // The patterns' own nodes are not known here, so any request may be the one that is redirected.
    else if (site.name === "as_view") linkRedirects(file, MIDDLEWARE, site.call.keywords ?? [], site.call.line);
  }
  for (const symbol of file.facts.symbols) {
    if (symbol.kind === "class") linkViewClass(file, symbol);
    else if (/\.get_(absolute|success|redirect)_url$/.test(symbol.name)) linkReturnedUrl(file, symbol);
    linkHandling(file, symbol);
    for (const [chain, , line] of symbol.refs ?? []) {
      const external = file.external(chain) ?? "";
      if (/^django\.template\./.test(external))
        file.out.edge(file.keyOf(symbol), RENDERING, "renders", line, CONVENTION);
      if (isTestCode(file) && external.startsWith("django.contrib.admin"))
        file.out.edge(file.keyOf(symbol), ADMIN, "uses", line, CONVENTION);
    }
  }
}

/** Code that may end in an error page, and code that makes a handler, and with it all middleware. */
function linkHandling(file: PythonFile, symbol: PythonSymbol): void {
  for (const [chain, , line] of [symbol, ...(symbol.steps ?? [])].flatMap(({ refs = [] }) => refs)) {
    const external = file.external(chain) ?? "";
    const from = file.keyOf(symbol);
    if (ENDS_IN_ERROR.test(external))
      file.out.edge(from, ERROR_PAGE, "may end in", line, { timing: "stored", ...CONVENTION });
    else if (symbol.kind !== "variable" && symbol.kind !== "statement" && ACTS_AS_VIEW.test(external))
      for (const hub of [LIBRARY_VIEW, MIDDLEWARE]) file.out.edge(from, hub, "may use", line, CONVENTION);
    else if (/^django\.core\.\w+\.get_[aw]sgi_application$/.test(external))
      file.out.edge(symbol.kind === "variable" ? loadKey(file.path) : from, MIDDLEWARE, "makes", line, {
        timing: "escapes",
        ...CONVENTION,
      });
  }
}

/** Generic views, forms and serializers read members by name and render templates, in code that is not in the repository. */
function linkViewClass(file: PythonFile, symbol: PythonSymbol): void {
  const { out } = file;
  const { line, fields = [] } = symbol;
  const info = classInfo(file.project, file.path, symbol.name);
  linkClassHooks(file, symbol, info);
  const key = file.keyOf(symbol);
  const value = classValueKey(key);
  // After `from django.views.generic import *`, only its spelling tells what a base is.
  const bases = info.externals.includes("") ? [...info.externals, ...symbol.bases!] : info.externals;
  const has = (pattern: RegExp): boolean => bases.some((base) => pattern.test(base));
  if (
    has(
      /^(rest_framework(?!\.(pagination|permissions|authentication|throttling|exceptions)\.)|django\.(forms|contrib\.(sitemaps|syndication)))\b|View$/,
    ) &&
    !has(/Test|^django\.views\.(generic\.(base\.)?)?View$/)
  ) {
    out.edge(value, RENDERING, "renders", line, { timing: "stored", ...CONVENTION });
  }
  if (has(/^(?!rest_framework).*\wView$|\.PasswordResetForm$/) && !memberOf(info, "template_name"))
    out.edge(value, LIBRARY_VIEW, "may render", line, { timing: "stored", ...CONVENTION });
  for (const [name, given] of has(/View$/) ? fields : []) {
    const model = name === "model" ? tailOf(chainOf(given) ?? "").toLowerCase() : "";
    for (const suffix of model ? ["detail", "list", "form", "confirm_delete"] : [])
      out.edge(key, pathKey(`${model}_${suffix}.html`), "renders", line, CONVENTION);
  }
  if (has(/View$/)) linkRedirects(file, key, fields, line);
  // `queryset = Book.objects.all()` is lazy: at load it runs no method of the model.
  for (const step of symbol.steps ?? []) {
    if (isPlainField(file, step)) file.claimed.set(step, "inert");
    if (step.role !== "value" || !step.refs?.some(([chain]) => /\.objects\b/.test(chain))) continue;
    file.claimed.set(step, "inert");
    const { call } = step;
    const doubts = new Doubts(file);
    if (call) reviewQuerySets(doubts, ["call", call.callee, call.args, call.keywords ?? []]);
    else if (step.runs !== undefined) doubts.doubt(`field ${step.runs}`);
    doubts.link({ symbol, step, call: step });
  }
  if (has(ADMIN_CLASS) || has(/^django\..*(Model|User)$/)) declarePresences(file, symbol, info);
  if (!has(ADMIN_CLASS)) return;
  // The system checks read an admin class's options before any test runs.
  out.declare(`${key}#options`, { kind: "variable", id: file.idOf(symbol), line, print: symbol.print, quiet: true });
  out.edge(DJANGO, `${key}#options`, "checks", line, CONVENTION);
  for (const [name] of (symbol.steps ?? []).flatMap(({ strings = [] }) => strings))
    out.edge(`${key}#options`, columnKey(name), "names", line);
}

function columnKey(name: string): string {
  return `django column ${name}`;
}

/** The checks refuse a `list_display` that names a method which is gone. */
function declarePresences(file: PythonFile, { name: owner, line }: PythonSymbol, { members }: ClassInfo): void {
  for (const { name } of members.filter((member) => member.owner === 0 && member.kind === "method")) {
    const method = { name: `${owner}.${name}` };
    const key = `${file.keyOf(method)}#presence`;
    file.out.declare(key, { kind: "variable", id: file.idOf(method), line, print: 0, quiet: true, minor: true });
    file.out.edge(columnKey(name), key, "may be", line, CONVENTION);
  }
}

/** `success_url = "/thanks/"` and `RedirectView.as_view(pattern_name="home")`. */
function linkRedirects({ out }: PythonFile, from: string, options: [string, Expr][], line: number): void {
  for (const [name, given] of options) {
    if (!/^(success_url|url|login_url|next_page|pattern_name)$/.test(name) || typeof given !== "string") continue;
    const url = given.includes("/") ? given.replace(/\{\w+\}|%\(\w+\)s/g, HOLE) : namedUrl(given);
    linkRequest({ out, from, line }, { method: "GET", url, transport: "network", gate: FOLLOWS_REDIRECTS });
  }
}

/** A generic view redirects to what such a method returns. One that calls `reverse` is linked by that call. */
function linkReturnedUrl(file: PythonFile, symbol: PythonSymbol): void {
  const place = { out: file.out, from: file.keyOf(symbol), line: symbol.line };
  for (const url of textsOf(file.evaluate(symbol.result, symbol)).filter((text) => text.startsWith("/")))
    linkRequest(place, { method: "GET", url, transport: "network", gate: FOLLOWS_REDIRECTS });
}

/**
 * What is registered with the admin runs for requests to it.
 *
 *     @admin.register(Book)
 *     admin.site.register(Book, BookAdmin)
 */
function linkAdmin(file: PythonFile, { symbol, step, call, receiver, isOwn, isDecorator }: Site): void {
  const isAdmin =
    /^django\.contrib\.admin\.(\w+\.)*register$/.test(file.external({ expr: call.callee }) ?? "") ||
    isMadeBy(file, symbol, receiver, /AdminSite$/);
  if (!isAdmin || !step || !isOwn) return;
  file.claimed.set(step, "registration");
  if (isDecorator) file.out.edge(ADMIN, classValueKey(file.keyOf(symbol)), "names", call.line, { timing: "never" });
  file.out.edge(
    ADMIN,
    isDecorator ? classValueKey(file.keyOf(symbol)) : file.keyOf(symbol),
    "serves",
    call.line,
    CONVENTION,
  );
  for (const chain of partsOf(argumentsOf(call)).chains)
    linkReference({ file, from: ADMIN, line: call.line }, chain, "pass");
}
