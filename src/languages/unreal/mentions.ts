/** The other modules that C++ names, whether or not its rules list them. */
import { unique } from "../../base/collections";
import { folderOf, foldersFrom, joinPath, nameOf } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { isCompiled, isHeader } from "./layout";
import { moduleOfTest, modulesAround, readsSources } from "./modules";

const INCLUDE = /^[ \t]*#\s*include\s*["<]([^">\n]+)/gm;
/** Without a name in its brackets, the name is taken to be among the file's strings. */
const LOADS_MODULE =
  /\b(?:(?:Load|Get)Module(?:Checked|Ptr|WithFailureReason)?|IsModuleLoaded|ModuleExists)\s*(?:<[^>]*>)?\(\s*(?:(?:\w+\()*"(\w+)"|(?=\w))/g;

/**
 *     #include "../../Combat/Public/Sword.h"
 *     LoadModuleChecked<FCombat>("Combat")
 *     LoadClass<AActor>(nullptr, TEXT("/Script/Combat.Sword"))
 */
export const mentionsIn = defineQuery("unreal mentions", (project, path: string) => {
  const text = project.text(path) ?? "";
  const all = (pattern: RegExp): string[] => Array.from(text.matchAll(pattern), ([, name = ""]) => name);
  const loaded = all(LOADS_MODULE);
  const names = [...(loaded.includes("") ? all(/"(\w+)"/g) : loaded), ...all(/\/Script\/(\w+)\./g)];
  return { names: unique(names).sort(), includes: all(INCLUDE).map((each) => each.replace(/\\+/g, "/")) };
});

export function isCpp(path: string): boolean {
  return isCompiled(path) || isHeader(path);
}

/** The names of the modules that a file loads, or includes a file of by its path. */
export function modulesMentionedBy(project: Project, path: string): string[] {
  const { names, includes } = mentionsIn(project, path);
  const above = foldersFrom(folderOf(path));
  const sources = above.filter((folder) => nameOf(folder) === "Source");
  // A path that climbs may start at any include folder, and those lie around the file.
  const included = includes
    .filter((each) => each.includes("/"))
    .flatMap((each) => (each.includes("../") ? above : sources).map((folder) => joinPath(folder, each)))
    .filter((each) => project.exists(each));
  return [...names, ...included.flatMap((each) => modulesAround(project, folderOf(each)).map(({ name }) => name))];
}

/** What a test file names is a dependency of that test alone. */
export const mentionedByModule = defineQuery("unreal mentioned modules", (project, rules: string): string[] => {
  if (!readsSources(project)) return [];
  const files = project
    .under(folderOf(rules))
    .filter((path) => isCpp(path) && !path.includes("/ThirdParty/"))
    .filter((path) => modulesAround(project, folderOf(path)).some((role) => role.path === rules));
  project.prefetch(files);
  return unique(files.flatMap((path) => (moduleOfTest(project, path) ? [] : modulesMentionedBy(project, path)))).sort();
});
