/** The routes that Django and REST framework reverse by themselves, from a name that they are given or that they know. */
import { HOLE } from "../../graph/keys";
import type { Fragment } from "../../graph/model";
import type { PythonFile } from "../../languages/python/file";
import { linkRouteName, namedUrl } from "../../linking/routes";
import { linkFollowed } from "../python-web/redirects";
import { LIBRARY_VIEW, MIDDLEWARE } from "./keys";

const NAMING_OPTION = /^(view_name|pattern_name|login_url|next_page|success_url)$/;
/** https://docs.djangoproject.com/en/stable/topics/auth/default/#using-the-views */
const STOCK_NAMES = [
  "login",
  "logout",
  "password_change_done",
  "password_reset_done",
  "password_reset_confirm",
  "password_reset_complete",
];

export function linkStockNames(out: Fragment): void {
  for (const name of STOCK_NAMES) linkRouteName({ out, from: MIDDLEWARE, line: 0 }, name);
  // Where a visitor goes before and after signing in, unless the settings say otherwise.
  linkFollowed({ out, from: MIDDLEWARE, line: 0 }, "/accounts/login/");
  linkFollowed({ out, from: LIBRARY_VIEW, line: 0 }, "/accounts/profile/");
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
    for (const { strings = [] } of symbol.steps ?? []) {
      if (strings.some(([text]) => text === "view_name")) for (const [name, line] of strings) link(key, line, name);
    }
    if (symbol.bases!.some((base) => base.endsWith("HyperlinkedModelSerializer")))
      link(key, symbol.line, `${HOLE}-detail`);
  }
}
