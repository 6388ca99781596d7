/** The routes that Django and REST framework reverse by themselves, from a name that they are given or that they know. */
import { filesTagged } from "../../graph/facts";
import { HOLE } from "../../graph/keys";
import type { Fragment } from "../../graph/model";
import type { Project } from "../../graph/project";
import { URLCONF_TAG } from "../../languages/python/extract/extract";
import type { PythonFile } from "../../languages/python/file";
import { outlineOf } from "../../languages/python/resolve/outline";
import { linkRouteName, namedUrl } from "../../linking/routes";
import { linkFollowed } from "../python-web/redirects";
import { LIBRARY_VIEW, MIDDLEWARE } from "./keys";

const NAMING_OPTION = /^(view_name|pattern_name|login_url|next_page|success_url)$/;
/** A library's field may be given a route's name among other things: `Column(linkify=("book", [pk]))`. */
const LINKING_OPTION = /link|url|view|route/;
/** https://docs.djangoproject.com/en/stable/topics/auth/default/#using-the-views */
const STOCK_NAMES = [
  "login",
  "logout",
  "password_change_done",
  "password_reset_done",
  "password_reset_confirm",
  "password_reset_complete",
];

/** Where a visitor goes before and after signing in, unless a setting says otherwise. */
const DEFAULT_PLACES = [
  ["LOGIN_URL", MIDDLEWARE, "/accounts/login/"],
  ["LOGIN_REDIRECT_URL", LIBRARY_VIEW, "/accounts/profile/"],
] as const;

export function linkStockNames(project: Project, out: Fragment): void {
  for (const from of [MIDDLEWARE, LIBRARY_VIEW])
    for (const name of STOCK_NAMES) linkRouteName({ out, from, line: 0 }, name);
  for (const [setting, from, url] of DEFAULT_PLACES) {
    const settings = filesTagged(project, URLCONF_TAG);
    if (!settings.some((path) => outlineOf(project, path).bindings.has(setting)))
      linkFollowed({ out, from, line: 0 }, url);
  }
}

/**
 *     @login_required(login_url="sign-in")
 *     link = HyperlinkedIdentityField(view_name="profile")
 *     extra_kwargs = {"url": {"view_name": "profile"}}
 */
export function linkGivenNames(file: PythonFile): void {
  const link = (from: string, line: number, name: unknown, isRedirect = false): void => {
    if (typeof name !== "string") return;
    const site = { out: file.out, from, line };
    if (!name.includes("/")) linkRouteName(site, name);
    if (isRedirect) linkFollowed(site, name.includes("/") ? name : namedUrl(name));
  };
  for (const { call, symbol } of file.calls()) {
    // The nodes of a list's patterns are not known here.
    const from = symbol.kind === "variable" || symbol.kind === "statement" ? MIDDLEWARE : file.keyOf(symbol);
    for (const [option, name] of call.keywords ?? [])
      if (NAMING_OPTION.test(option)) link(from, call.line, name, option !== "view_name");
  }
  for (const symbol of file.facts.symbols) {
    if (symbol.kind !== "class") continue;
    const key = file.keyOf(symbol);
    for (const [option, name] of symbol.fields ?? [])
      if (NAMING_OPTION.test(option)) link(key, symbol.line, name, option !== "view_name");
    for (const { strings = [], call } of symbol.steps ?? []) {
      if (
        strings.some(([text]) => text === "view_name") ||
        call?.keywords?.some(([option]) => LINKING_OPTION.test(option))
      )
        for (const [name, line] of strings) link(key, line, name);
    }
    const listsUrl = file
      .symbol(`${symbol.name}.Meta`)
      ?.steps?.some(({ strings }) => strings?.some(([text]) => text === "url"));
    if (symbol.bases!.some((base) => base.endsWith(listsUrl ? "Serializer" : "HyperlinkedModelSerializer")))
      link(key, symbol.line, `${HOLE}-detail`);
  }
}
