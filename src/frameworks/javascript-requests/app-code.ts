/** Tells the code of an app from the tests and tools around it. */
import { isFurniture } from "../../base/furniture";
import { isWithin, relativeTo } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { suitesOf, suitesOwning } from "../../graph/suites";
import { hasSourceExtension } from "../../languages/javascript/sources";
import { packageFolders } from "../../runners/javascript/packages";
import { isJavaScriptSuite } from "../../runners/javascript/settings";

/** Any name may be that of a page here. */
const ROUTED = /(^|\/)(src|app)\/(routes|pages)\/.*/;

export const browserSuites = defineQuery("browser suites", (project) =>
  suitesOf(project)
    .filter(isJavaScriptSuite)
    .filter(({ runner }) => runner === "playwright")
    .map(({ id, root, settings }) => ({ id, root, servers: settings.servers ?? [] })),
);

/** The packages that may be under test. One among the docs is, if a suite or its server starts there. */
export const appFolders = defineQuery("app folders", (project): string[] => {
  const homes = browserSuites(project).flatMap(({ root, servers }) => [root, ...servers.map(({ folder }) => folder)]);
  return packageFolders(project).filter(
    (folder) => !isFurniture(`${folder}/package.json`) || homes.some((home) => isWithin(home, folder)),
  );
});

export function appFolderOf(project: Project, path: string): string | undefined {
  return appFolders(project).findLast((folder) => isWithin(path, folder));
}

export function isAppCode(project: Project, path: string): boolean {
  if (!hasSourceExtension(path) || isTestCode(project, path) || /\.(stories|d)\.\w+$/.test(path)) return false;
  const isConfig = /\.config\.\w+$/.test(path) && !ROUTED.test(path);
  return !isConfig && !(isFurniture(path) && isFurniture(relativeTo(appFolderOf(project, path) ?? "", path)));
}

/** Tests reach their own helpers by importing them. */
export function isTestCode(project: Project, path: string): boolean {
  const aboveRoutes = path.replace(ROUTED, "/");
  return (
    /(^|\/)_*(e2e|tests?|playwright|mocks)_*\//.test(aboveRoutes) ||
    /(^|\/)__(tests|mocks)__\//.test(path) ||
    suitesOwning(project, path).length > 0
  );
}
