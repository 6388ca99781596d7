/** The modules that a test needs although no rules file lists them. */
import { unique } from "../../base/collections";
import { folderOf, foldersAbove, stemOf } from "../../base/paths";
import { defineQuery } from "../../graph/project";
import { isRulesFile, moduleNameOf } from "./layout";
import { buildFiles, moduleAt, readsSources } from "./modules";

/**
 *     #include "../../Combat/Public/Sword.h"
 *     LoadModuleChecked<FCombat>("Combat")
 *     LoadClass<AActor>(nullptr, TEXT("/Script/Combat.Sword"))
 */
const NAMING =
  /#\s*include\s*"(?:\.\.\/)*(\w+)\/|\b(?:Load|Get)Module\w*(?:<[^>]*>)?\(\s*(?:\w+\()*"(\w+)"|\/Script\/(\w+)\./g;
const OPENS_MAP =
  /\b(AutomationOpenMap|FLoadGameMapCommand|FEditorLoadMap|FStartPIECommand|FMapTestSpawner|LoadMap|OpenLevel)\b/;

/** What a test file's own text says. A map may hold the classes of any module. */
export const namedByTest = defineQuery("unreal named modules", (project, path: string): string[] | "any" => {
  const text = (readsSources(project) && project.text(path)) || "";
  if (OPENS_MAP.test(text)) return "any";
  return unique(Array.from(text.matchAll(NAMING), (match) => match.slice(1).join(""))).sort();
});

/** The modules of the plugins that a module's plugin needs, of which the module lists none. It uses them through content. */
export const neededByPlugin = defineQuery("unreal needed plugins", (project, rules: string): string[] => {
  const plugins = buildFiles(project).filter((path) => /\.uplugin$/i.test(path));
  const home = foldersAbove(rules).find((folder) => plugins.some((path) => folderOf(path) === folder));
  const needed = plugins.filter((path) => folderOf(path) === home).flatMap((path) => pluginsListedIn(project, path));
  const listed = new Set(moduleAt(project, rules)?.dependencies.map(({ name }) => name.toLowerCase()));
  return plugins
    .filter((path) => needed.includes(stemOf(path).toLowerCase()))
    .map((path) => project.under(folderOf(path)).filter(isRulesFile).map(moduleNameOf))
    .flatMap((modules) => (modules.some((name) => listed.has(name.toLowerCase())) ? [] : modules));
});

const pluginsListedIn = defineQuery("unreal plugin references", (project, path: string): string[] => {
  const [, list = ""] = /"Plugins"\s*:\s*\[([\s\S]*)/.exec(project.text(path) ?? "") ?? [];
  return Array.from(list.matchAll(/"Name"\s*:\s*"([^"]+)"/g), ([, name]) => name!.toLowerCase());
});
