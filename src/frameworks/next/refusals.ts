/** What Next.js refuses to compile or to route. That fails more than the code which is at fault. */
import { isBuiltin } from "node:module";
import { groupBy, unique } from "../../base/collections";
import { folderOf, relativeTo } from "../../base/paths";
import { loadKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { declareDoubt } from "../../languages/javascript/link/doubts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { asValues } from "../../languages/javascript/link/targets";
import { declareMiddleware, SERVER } from "../../linking/routes";
import { roleOf } from "./addresses";
import { type App, servedBy } from "./app";

/** https://nextjs.org/docs/messages/react-client-hook-in-server-component */
const FOR_CLIENTS = /^(use(?!(Memo|Callback|Id|DebugValue)$)[A-Z]\w*|createContext|(Pure)?Component)$/;
const FOR_SERVERS = /^(server-only|next\/headers)$/;

/** These count for the tests that get a page from a server and so load the file. */
export function linkRefusedModule(file: JavaScriptFile): void {
  const { project, path, facts, out } = file;
  const refuse = (about: string, line: number): void =>
    out.edge(SERVER, declareDoubt(file, about, line), "compiles", line, { ...CONVENTION, gate: loadKey(path) });
  for (const { specifier, names, line } of facts.directive === "use client" ? [] : facts.imports) {
    if (!/^(react|react-dom|next\/navigation)$/.test(specifier)) continue;
    for (const name of names.filter((each) => FOR_CLIENTS.test(each))) refuse(`${name} on a server`, line);
  }
  // Whether or not it is ever called, an import is bundled for the browser with the module that has it.
  for (const [, line, specifier] of facts.units.flatMap(({ loads = [] }) => loads)) {
    if (typeof specifier === "string" && (isBuiltin(specifier) || FOR_SERVERS.test(specifier)))
      refuse(`${specifier} in a browser`, line);
  }
  for (const [name, chain] of facts.directive === "use server" ? facts.exports : []) {
    const isAction = asValues(project, file.resolve(chain)).every(
      (target) => target.kind !== "symbol" || target.definition.isAsync || target.definition.shape === "result",
    );
    if (!isAction) refuse(`${name} as an action`, 1);
  }
}

/**
 * Two files for one address, or two names for one parameter, stop the whole app.
 *
 *     app/books/[id]/page.tsx    app/books/[slug]/reviews/page.tsx
 */
export function linkClashes(app: App, folder: string, files: string[]): void {
  const segmentsOf = (path: string): string[] =>
    relativeTo(folder, folderOf(path))
      .split("/")
      .filter((segment) => !/^(\(.*\))?$/.test(segment));
  const routed = files.filter((path) => /^(page|route)$/.test(roleOf(path)) && !relativeTo(folder, path).includes("@"));
  const claims = routed.flatMap((file) => {
    const segments = segmentsOf(file);
    const named = segments.flatMap((name, place) =>
      /^\[\w+\]$/.test(name) ? { place: `${segments.slice(0, place).join("/")}/[]`, name, file } : [],
    );
    return [...named, { place: segments.join("/"), name: file, file }];
  });
  for (const [place, rivals] of groupBy(claims, (claim) => claim.place)) {
    const names = unique(rivals.map(({ name }) => name));
    if (names.length < 2) continue;
    const { file } = rivals.at(-1)!;
    const key = `${folder}#clash ${names.sort()}`;
    app.out.declare(key, {
      kind: "variable",
      id: `${file}:(clash at /${place})`,
      file,
      line: 1,
      print: 0,
      quiet: true,
    });
    declareMiddleware(app.out, { ...servedBy(app), uses: [key] });
  }
}
