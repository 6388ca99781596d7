import { type Call, NEW_PATH } from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { dottedName, isTagged } from "../../linking/expression";
import { linkRewrite } from "../../linking/routes";

const MIDDLEWARE = /^((hono\/)?method-override|express-urlrewrite|connect-(history-api-fallback|modrewrite))\b/;
const OPTION = /^(rewriteUrl|getPath)$/;

/**
 * An app may change a request before it looks for the route.
 *
 *     request.url = "/cart";
 *     Fastify({ rewriteUrl });
 */
export function linkRewrites(file: JavaScriptFile): void {
  for (const call of file.calls) {
    const isOwn = dottedName(call.callee) === NEW_PATH;
    if (isOwn || setsUpRewriting(file, call))
      file.atCall(call, (site) => linkRewrite(site, isOwn ? file.evaluate(call.args[0]) : null));
  }
}

function setsUpRewriting(file: JavaScriptFile, { callee, args: [options] }: Call): boolean {
  const origin = file.externalOf(callee) ?? "";
  if (MIDDLEWARE.test(origin)) return true;
  const hasOption = isTagged(options, "object") && options[1].some(([key]) => OPTION.test(String(key)));
  return hasOption && /fastify|hono/.test(origin);
}
