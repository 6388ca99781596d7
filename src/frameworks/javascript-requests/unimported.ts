/** Tools that build or serve an app may find code that the app does not import: routes by file, workers, functions. */
import { relativeTo } from "../../base/paths";
import { HOLE, loadKey, runKey } from "../../graph/keys";
import { type Fragment, HEARSAY } from "../../graph/model";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { specifiersOf } from "../../languages/javascript/specifiers";
import { linkRequest } from "../../linking/routes";
import { appFolderOf, browserSuites, isAppCode } from "./app-code";
import { shownBy } from "./links";

/** Every test of a browser suite reaches this. */
export const APPS = "the apps under test";

/** Modules that a tool makes up or writes. Those for styles and icons lead to no source. */
const VIRTUAL = /^(?!.*(\.(css|svg)$|icons|uno|windi|prisma))(virtual:|~[\w-]+$|.*([./_]gen(erated)?\b|\/\.\w))/;
/** A client that a generator writes into a folder which git ignores. */
const OWN_CLIENT = /^(\.\.?|[@~])\/(?!.*prisma)(.*\/)?(client|api|sdk|gen(erated)?)\b/;

/** What is started by hand, or is there to be imported. No tool looks for it. */
const NO_ENTRY =
  /^(scripts?|tools|examples?|bench\w*|prisma)\/|^(src\/)?(components|hooks|lib|utils|helpers)\/|(^|\/)(setup\W?tests?|test\W?(utils|setup|helpers))\.\w+$/i;

function usedByAppKey(path: string): string {
  return `${path}#used by app`;
}

/** Leads to the code of a package that no app code imports. */
export function unimportedKey(folder: string): string {
  return `${folder}/#unimported`;
}

export function noteUsedByApp(out: Fragment, user: string, path: string): void {
  out.edge(`${user}#app imports`, usedByAppKey(path), "imports", 1, { timing: "never" });
}

/** A generated module that git ignores, or a virtual one, may import anything. */
export function linkImportedByApp({ project, path, facts, out }: JavaScriptFile): void {
  if (browserSuites(project).length === 0 || !isAppCode(project, path)) return;
  for (const specifier of specifiersOf({ ...facts, imports: facts.imports.filter(({ kind }) => kind !== "type") })) {
    const found = resolveImport(project, path, specifier);
    for (const each of found) noteUsedByApp(out, path, each);
    if (found.length === 0 && VIRTUAL.test(specifier))
      out.edge(APPS, unimportedKey(appFolderOf(project, path) ?? ""), "may load", 1, { confidence: 0.3 });
    if (found.length === 0 && OWN_CLIENT.test(specifier))
      linkRequest(
        { out, from: shownBy({ out, from: loadKey(path), line: 1 }), line: 1 },
        { url: HOLE, transport: "link" },
      );
  }
}

export function linkUnimported(out: Fragment, folder: string, path: string): void {
  if (NO_ENTRY.test(relativeTo(folder, path))) return;
  const found = `${path}#found by tool`;
  out.edge(unimportedKey(folder), found, "may load", 1, { unless: usedByAppKey(path), confidence: 0.3 });
  out.edge(found, runKey(path), "loads", 1, HEARSAY);
}
