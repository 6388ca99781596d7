import { uniqueBy } from "../../../base/collections";
import { foldersFrom, isWithin } from "../../../base/paths";
import { defineQuery, type Project } from "../../../graph/project";
import { suitesOf } from "../../../graph/suites";
import { runsJavaScript } from "../suites";
import { type Alias, svelteKitAliases, viteAliases } from "./aliases";
import { configAt, firstIn, namesOf } from "./configs";

const suiteAliases = defineQuery("suite aliases", (project): Alias[] => {
  const aliases = suitesOf(project).flatMap((suite) => (runsJavaScript(suite) ? suite.settings.aliases : []));
  return uniqueBy(aliases, (alias) => JSON.stringify(alias));
});

/** An app's own aliases count with no Vitest suite too, because browser tests reach its code. */
const appAliases = defineQuery("app aliases", (project, folder: string): Alias[] => {
  const file = firstIn(project, folder, namesOf("vite.config"));
  const kit = firstIn(project, folder, namesOf("svelte.config"));
  return [
    ...(file === undefined ? [] : viteAliases(configAt(project, file), folder)),
    ...(kit === undefined ? [] : svelteKitAliases(configAt(project, kit), folder)),
  ];
});

/** The aliases of the configs above a folder, and those of all other suites. */
export function aliasesFor(project: Project, folder: string): { own: Alias[]; foreign: Alias[] } {
  const own = foldersFrom(folder).flatMap((each) => appAliases(project, each));
  const foreign: Alias[] = [];
  for (const alias of suiteAliases(project)) (isWithin(folder, alias.folder) ? own : foreign).push(alias);
  return { own, foreign };
}
