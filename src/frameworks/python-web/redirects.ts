import { filesTagged } from "../../graph/facts";
import { HOLE } from "../../graph/keys";
import { importTag } from "../../languages/python/extract/extract";
import { chainOf, tailOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { isTestCode, keyword, librariesOf, type Site } from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";
import { linkRequest, linkRouteName, namedUrl } from "../../linking/routes";
import { NAME_MARK } from "../../linking/routes/patterns";
import { textsOf, type Value } from "../../linking/value";

/** A test whose client follows redirects reaches this. */
export const FOLLOWS_REDIRECTS = "python follows redirects";

/** A URL that a framework redirects to by itself. */
export function linkFollowed(place: Parameters<typeof linkRequest>[0], url: Value): void {
  linkRequest(place, { method: "GET", url, transport: "network", gate: FOLLOWS_REDIRECTS });
}

/** `redirect("cart")` takes a name or a URL. Starlette's client follows without being asked. */
export function linkRedirect(
  file: PythonFile,
  { symbol, call, name }: Site,
  value: (expr: Expr | undefined) => Value,
): void {
  const isAssertion = name === "assertRedirects";
  const library = librariesOf(file, chainOf(call.callee)).find((each) =>
    /^(django|flask|werkzeug|starlette|fastapi)\./.test(each),
  );
  if (!library && !isAssertion) return;
  const place = { out: file.out, from: file.keyOf(symbol), line: call.line };
  const given = isAssertion
    ? argument(call, 1, "expected_url")
    : name === "redirect_to_login"
      ? argument(call, 1, "login_url")
      : (keyword(call, "to") ?? keyword(call, "redirect_to") ?? keyword(call, "location") ?? argument(call, 0, "url"));
  if (given === undefined && name === "redirect_to_login") return;
  const takesName = /^django\..*\.(redirect|resolve_url|redirect_to_login)$/.test(library ?? "");
  const isName = (text: string): boolean =>
    takesName && text !== HOLE && !/[/?]/.test(text) && !text.includes(NAME_MARK);
  for (const written of textsOf(value(given))) {
    // `..` leads on from wherever the request was.
    const text = /^\.\.?\/?$/.test(written) ? HOLE : written;
    if (isName(text) || (takesName && written === HOLE)) linkRouteName(place, text);
    const keepsMethod = /^(starlette|fastapi)/.test(library ?? "");
    const gate = isAssertion || keepsMethod ? undefined : FOLLOWS_REDIRECTS;
    linkRequest(place, {
      method: keepsMethod && !keyword(call, "status_code") ? null : "GET",
      url: isName(text) ? namedUrl(text) : text,
      transport: "network",
      gate,
    });
  }
}

/** In small letters it is as likely a key of data, and counts only for a path. */
export function linkLocation(file: PythonFile, { symbol, call }: Site, url: Value): void {
  if (isTestCode(file)) return;
  const isFollowed = ["fastapi", "starlette"].some((name) => filesTagged(file.project, importTag(name)).length > 0);
  const place = { out: file.out, from: file.keyOf(symbol), line: call.line };
  for (const text of textsOf(url)) {
    if (call.args[1] === "Location" || text.startsWith("/") || text.includes(NAME_MARK))
      linkRequest(place, { url: text, transport: "network", gate: isFollowed ? undefined : FOLLOWS_REDIRECTS });
  }
}

/**
 *     @app.get("/people", response_class=RedirectResponse)
 *     def people(): return "/users"
 */
export function linkRedirectingRoute(file: PythonFile, { symbol, call }: Site): void {
  if (tailOf(chainOf(keyword(call, "response_class")) ?? "") !== "RedirectResponse") return;
  const place = { out: file.out, from: file.keyOf(symbol), line: call.line };
  linkRequest(place, { url: file.evaluate(symbol.result, symbol), transport: "network" });
}
