/** The modules that a test needs although no rules file lists them. */
import { derived, groupBy, unique } from "../../base/collections";
import { folderOf, foldersAbove, stemOf } from "../../base/paths";
import { defineQuery } from "../../graph/project";
import { listedIn } from "./descriptor";
import { isRulesFile, moduleNameOf } from "./layout";
import { buildFiles, moduleAt, readsSources } from "./modules";

/**
 *     #include "../../Combat/Public/Sword.h"
 *     LoadModuleChecked<FCombat>("Combat")
 *     LoadClass<AActor>(nullptr, TEXT("/Script/Combat.Sword"))
 */
const NAMING =
  /#\s*include\s*["<](?:\.\.\/)*(?:Source\/)?(\w+)\/|\b(?:Load|Get)Module\w*(?:<[^>]*>)?\(\s*(?:\w+\()*"(\w+)"|\/Script\/(\w+)\./g;
/** A map or an asset may hold the classes of any module, and any module may declare a console command or variable. */
const BLIND_SPOTS = Object.entries({
  opens_map:
    /\b(AutomationOpenMap|FLoadGameMapCommand|FEditorLoadMap|FStartPIECommand|FMapTestSpawner|LoadMap|OpenLevel)\b/,
  loads_asset: /["']\/Game\//,
  uses_console: /\b(FindT?Console\w+|\w*ConsoleCommand|FExec\w*LatentCommand|GE(ngine|ditor)->Exec)\s*\(/,
});

/** The modules that a test file's own text names, or the blind spot by which it may need any. */
export const namedByTest = defineQuery("unreal named modules", (project, path: string): string[] | string => {
  const text = (readsSources(project) && project.text(path)) || "";
  const blindSpot = BLIND_SPOTS.find(([, pattern]) => pattern.test(text));
  if (blindSpot) return blindSpot[0];
  return unique(Array.from(text.matchAll(NAMING), (match) => match.slice(1).join(""))).sort();
});

/** A low-level test has a target of its own beside its rules, which may link further modules in. */
export const addedByTarget = defineQuery("unreal target modules", (project, folder: string): string[] =>
  (targetsByFolder(buildFiles(project)).get(folder) ?? [])
    .flatMap((path) => project.text(path)?.match(/\bExtraModuleNames\b[^;]*/g) ?? [])
    .flatMap((statement) => Array.from(statement.matchAll(/"(\w+)"/g), ([, name]) => name!)),
);

const targetsByFolder = derived((files: string[]) =>
  groupBy(
    files.filter((path) => /\.target\.cs$/i.test(path)),
    folderOf,
  ),
);

/** The modules of the plugins that a module's plugin needs, of which the module lists none. It uses them through content. */
export const neededByPlugin = defineQuery("unreal needed plugins", (project, rules: string): string[] => {
  const plugins = buildFiles(project).filter((path) => /\.uplugin$/i.test(path));
  const home = foldersAbove(rules).find((folder) => plugins.some((path) => folderOf(path) === folder));
  const needed = plugins
    .filter((path) => folderOf(path) === home)
    .flatMap((path) => listedIn(project, path).plugins)
    .map((name) => name.toLowerCase());
  const listed = new Set(moduleAt(project, rules)?.dependencies.map(({ name }) => name.toLowerCase()));
  return plugins
    .filter((path) => needed.includes(stemOf(path).toLowerCase()))
    .map((path) => project.under(folderOf(path)).filter(isRulesFile).map(moduleNameOf))
    .flatMap((modules) => (modules.some((name) => listed.has(name.toLowerCase())) ? [] : modules));
});
