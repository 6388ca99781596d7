import { joinPath, relativeTo } from "../../base/paths";
import { fileKey, HOLE, ROOT, runKey } from "../../graph/keys";
import type { Call } from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { packageRoot } from "../../languages/javascript/link/patterns";
import { hasSourceExtension } from "../../languages/javascript/sources";
import { type Expr, isTagged } from "../../linking/expression";
import { BROWSER, declareMiddleware, type Middleware } from "../../linking/routes";
import { entryOf, textsOf } from "../../linking/value";
import { linkPage } from "../javascript-requests/html";

/**
 * The scripts and pages in a folder that an app serves as they are. A browser runs what it fetches from there.
 *
 *     app.use(express.static("public"));
 *     app.register(fastifyStatic, { root: path.join(__dirname, "public") });
 */
export function linkStaticFiles(
  file: JavaScriptFile,
  call: Call,
  served: Omit<Middleware, "uses">,
  prefix: string,
): void {
  const { project, out } = file;
  for (const text of call.args.flatMap((_, place) => foldersAt(file, call.args, place))) {
    const known = text.replace(`${HOLE}/`, "");
    if (known.includes(HOLE)) continue;
    const folder = known.startsWith(ROOT) ? joinPath(known.slice(1)) : joinPath(packageRoot(project, file.path), known);
    for (const path of project.under(folder).filter((each) => hasSourceExtension(each) || each.endsWith(".html"))) {
      const key = `${path}#served`;
      const address = relativeTo(folder, path).replace(/(^|\/)index\.html$/, "");
      declareMiddleware(out, { ...served, prefix: `${prefix}/${address}`, uses: [key] });
      out.edge(key, fileKey(path), "serves", call.line);
      out.edge(key, hasSourceExtension(path) ? runKey(path) : linkPage(project, out, path), "serves", call.line, {
        gate: BROWSER,
      });
    }
  }
}

function foldersAt(file: JavaScriptFile, args: Expr[], place: number): string[] {
  const argument = args[place]!;
  const rootIn = (options: Expr | undefined): string[] => textsOf(entryOf(file.evaluate(options), "root") ?? null);
  const library = file.externalOf(argument) ?? "";
  if (/^@fastify\/static\b/.test(library)) return rootIn(args[place + 1]);
  if (!isTagged(argument, "call")) return [];
  if (/^(express\.static|serve-static)\(\)$/.test(library)) return textsOf(file.evaluate(argument[2][0]));
  return /hono.*\.serveStatic\(\)$/.test(library) ? rootIn(argument[2][0]) : [];
}
