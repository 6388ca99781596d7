/** Product code that looks through an app's routes. */
import { HOLE } from "../../graph/keys";
import type { PythonSymbol } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { ALL_ROUTES } from "../../languages/python/keys";
import { linkRouteName } from "../../linking/routes";

/** A template that is not read here may call `url_for`. */
const NAMES_ANY = /\.iter_rules$|\b(render_template_string|get_template_attribute)$/;
const RESOLVING = /\b(resolve|is_valid_path|translate_url)$/;

/**
 * A site map, or a look-up of any path, depends on the addresses alone. The schema depends on the routes whole.
 *
 *     resolve(referer).url_name
 *     json.dumps(app.openapi())
 */
export function linkSurveys(file: PythonFile, symbol: PythonSymbol): void {
  const { refs = [], members = [], line } = symbol;
  const site = { out: file.out, from: file.keyOf(symbol), line };
  const mentions = (pattern: RegExp): boolean => [...refs, ...members].some(([chain]) => pattern.test(chain));
  const resolves = refs.some(([chain]) => RESOLVING.test(chain) && file.external(chain)?.startsWith("django.urls."));
  // The route of the request's own path is reached anyway.
  const isAnyPath = resolves && !mentions(/request\.path(_info)?$/);
  const isOfRequest = symbol.parameters?.includes("request") && members.some(([name]) => name === "routes");
  if (isAnyPath || isOfRequest || refs.some(([chain]) => NAMES_ANY.test(chain))) linkRouteName(site, HOLE);
  const makesSchema = refs.some(([chain, use]) => /\bget_openapi$|\.openapi$/.test(chain) && /call|chained/.test(use));
  // A function that keeps the schema stands in for the app's own, and runs only when that is asked for.
  if (makesSchema && !mentions(/\bopenapi_schema\b/)) file.out.edge(site.from, ALL_ROUTES, "lists", line);
}
