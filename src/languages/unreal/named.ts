/** The modules that a test needs although no rules file lists them. */
import { derived, groupBy, unique } from "../../base/collections";
import { folderOf, foldersAbove, nameOf, stemOf } from "../../base/paths";
import { defineQuery } from "../../graph/project";
import { extraModulesOf, listedIn } from "./descriptor";
import { isCompiled, isHeader, isRulesFile, moduleNameOf } from "./layout";
import { isCpp, mentionsIn, modulesMentionedBy } from "./mentions";
import { buildFiles, declaresTests, moduleAt, readsSources } from "./modules";

/** `#include "Combat/Public/Sword.h"` */
const INCLUDED_FOLDER = /^(?:\.\.\/)*(?:Source\/)?(\w+)\//;
/** A map or an asset may hold the classes of any module, and any module may declare a console command or variable. */
const BLIND_SPOTS = Object.entries({
  opens_map:
    /\b(AutomationOpenMap|FLoadGameMapCommand|FEditorLoadMap|FStartPIE\w*Command|FMapTestSpawner|FPIENetworkComponent|RequestPlaySession|(Server|Client)Travel|LoadMap|OpenLevel\w*)\b/,
  loads_asset:
    /["']\/Game[/"]|\b(Get(All)?Assets(By\w+)?|(Get|Load)PrimaryAsset\w*|TryLoad\w*|LoadSynchronous)\s*[(<]|\bCQTestAssetHelper::/,
  uses_console:
    /\b(FindT?Console\w+|\w*Console(Command|Input|Exec|Variable\w*)|FExec\w*LatentCommand|GE(ngine|ditor)->Exec)\s*\(/,
  computed_class:
    /\bTObject(Iterator|Range)<\s*U(Class|(Script)?Struct|Enum|Function)\b|\b(GetDerivedClasses|FindFirstObject\w*|TryFindTypeSlow\w*|ANY_PACKAGE)\b/,
});

const blindSpotIn = defineQuery("unreal blind spot", (project, path: string): string | undefined => {
  const text = project.text(path) ?? "";
  // A plugin's content lies under its name: `/Inventory/BP_Chest`.
  const isPlugin = (name: string): boolean => buildFiles(project).some((file) => nameOf(file) === `${name}.uplugin`);
  const hasContent = unique(text.match(/(?<=["']\/)\w+(?=\/)/g) ?? []).some(isPlugin);
  return BLIND_SPOTS.find(([, pattern]) => pattern.test(text))?.[0] ?? (hasContent ? "loads_asset" : undefined);
});

/** The modules that a test file or its helpers name, or the blind spot by which it may need any. */
export const namedByTest = defineQuery("unreal named modules", (project, path: string): string[] | string => {
  if (!readsSources(project)) return [];
  const files = new Set([path]);
  const names: string[] = [];
  for (const file of files) {
    const blindSpot = blindSpotIn(project, file);
    if (blindSpot) return blindSpot;
    names.push(...modulesMentionedBy(project, file));
    for (const included of mentionsIn(project, file).includes) {
      names.push(...(INCLUDED_FOLDER.exec(included)?.slice(1) ?? []));
      for (const helper of helpersNamed(project, stemOf(included))) files.add(helper);
    }
  }
  return unique(names).sort();
});

/** The data that a test's strings may name. */
export const pathsIn = defineQuery("unreal paths", (project, path: string): string[] => {
  const text = readsSources(project) ? (project.text(path) ?? "") : "";
  const paths = Array.from(text.matchAll(/"\/?([\w./ -]{1,200}\.[a-z]\w{1,5})"/g), ([, each]) => each!);
  return unique(paths.filter((each) => !isCpp(each)));
});

/** `Tests/Worlds.h` or `TestKit/Private/Worlds.cpp`. A header comes with the source files that may define it. */
const helpers = defineQuery("unreal test helpers", (project) =>
  project
    .under("")
    .filter((path) => isCpp(path) && /Test|Automation|\btests?\//.test(path.replace(/^(.*\/)?Source\//, ""))),
);

const byStem = derived((paths: string[]) => groupBy(paths, stemOf));

const helpersNamed = defineQuery("unreal test helper", (project, stem: string): string[] => {
  const paths = byStem(helpers(project)).get(stem) ?? [];
  return paths.some(isHeader)
    ? unique([...paths, ...(includers(helperSources(project)).get(stem) ?? []).map(([, path]) => path)])
    : [];
});

/** The helpers that are source files without tests, with the stem of each header that they include. */
const helperSources = defineQuery("unreal helper sources", (project): [stem: string, path: string][] =>
  helpers(project)
    .filter((path) => isCompiled(path) && !declaresTests(project, path))
    .flatMap((path) => mentionsIn(project, path).includes.map((each): [string, string] => [stemOf(each), path])),
);

const includers = derived((pairs: [string, string][]) => groupBy(pairs, ([stem]) => stem));

/** A low-level test has a target of its own beside its rules, which may link further modules in. */
export const addedByTarget = defineQuery("unreal target modules", (project, folder: string): string[] =>
  (targetsByFolder(buildFiles(project)).get(folder) ?? []).flatMap((path) => extraModulesOf(project, path)),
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
