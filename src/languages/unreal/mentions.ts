/** The other modules that C++ names, whether or not its rules list them. */
import { unique } from "../../base/collections";
import { folderOf, foldersFrom, joinPath, nameOf } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { isCompiled, isHeader } from "./layout";
import { holdsOnlyTests, modulesAround, readsSources } from "./modules";

const INCLUDE = /^[ \t]*#\s*include\s*["<]([^">\n]+)/gm;
/** Without a name in its brackets, the name is taken to be among the strings of the file and its headers. */
const LOADS_MODULE =
  /\b(?:(?:Load|Get)Module(?:Checked|Ptr|WithFailureReason)?|IsModuleLoaded|ModuleExists)\s*(?:<[^>]*>)?\(\s*(?:(?:\w+\()*"(\w+)"|(?=[\w*]))/g;

/** What one module gives to the engine and others get from it, with no dependency between them. No module has such a name. */
const SERVICES: [name: string, given: RegExp, used: RegExp][] = [
  [
    "subsystem of a world",
    /\bpublic\s+U\w*(World|GameInstance|LocalPlayer)Subsystem\b|\bFWorldDelegates::/g,
    /\b(CreateWorld|FTestWorldWrapper|FActorTestSpawner|InitializeStandalone|InitializeNewWorld)\b/g,
  ],
  ["modular feature", /\bRegisterModularFeature\b/g, /\b(GetModularFeature\w*|IsModularFeatureAvailable)\b/g],
  ["online subsystem", /\bRegisterPlatformService\b/g, /\bIOnlineSubsystem::Get|\bOnline::GetSubsystem\b/g],
  [
    "gameplay tag",
    /\b(?:UE_DEFINE_GAMEPLAY_TAG\w*|AddNativeGameplayTag)\s*\([^";]{0,200}"(?<item>[\w.]+)"/g,
    /\bRequestGameplayTag\s*\([^";]{0,200}"(?<item>[\w.]+)"/g,
  ],
];

/**
 *     #include "../../Combat/Public/Sword.h"
 *     LoadModuleChecked<FCombat>("Combat")
 *     LoadClass<AActor>(nullptr, TEXT("/Script/Combat.Sword"))
 */
export const mentionsIn = defineQuery("unreal mentions", (project, path: string) => {
  const text = project.text(path) ?? "";
  const all = (pattern: RegExp): string[] => Array.from(text.matchAll(pattern), ([, name = ""]) => name);
  const loaded = all(LOADS_MODULE);
  const services = (name: string, pattern: RegExp): string[] =>
    Array.from(text.matchAll(pattern), ({ groups }) => `${name} ${groups?.item ?? ""}`);
  const used = SERVICES.flatMap(([name, , pattern]) => services(name, pattern));
  return {
    names: unique([...loaded.filter(Boolean), ...all(/\/Script\/(\w+)/g), ...used]).sort(),
    loadsUnnamed: loaded.includes(""),
    gives: unique(SERVICES.flatMap(([name, pattern]) => services(name, pattern))).sort(),
    includes: all(INCLUDE).map((each) => each.replace(/\\+/g, "/")),
  };
});

const wordsIn = defineQuery("unreal quoted words", (project, path: string) =>
  unique(Array.from((project.text(path) ?? "").matchAll(/"(\w+)"/g), ([, word]) => word!)),
);

export function isCpp(path: string): boolean {
  return isCompiled(path) || isHeader(path);
}

/** The names of the modules that a file loads, or includes a file of by its path. */
export function modulesMentionedBy(project: Project, path: string): string[] {
  const { names, includes, loadsUnnamed } = mentionsIn(project, path);
  const spelling = loadsUnnamed ? [path, ...includes.flatMap((each) => project.named(nameOf(each)))] : [];
  const above = foldersFrom(folderOf(path));
  const sources = above.filter((folder) => nameOf(folder) === "Source");
  // A path that climbs may start at any include folder, and those lie around the file.
  const included = includes
    .filter((each) => each.includes("/"))
    .flatMap((each) => (each.includes("../") ? above : sources).map((folder) => joinPath(folder, each)))
    .filter((each) => project.exists(each));
  return [
    ...names,
    ...spelling.flatMap((each) => wordsIn(project, each)),
    ...included.flatMap((each) => modulesAround(project, folderOf(each)).map(({ name }) => name)),
  ];
}

/** What a module names, and the services that it gives. What a file of tests alone names is a dependency of that file. */
export const mentionedByModule = defineQuery("unreal mentioned modules", (project, rules: string) => {
  const files = (readsSources(project) ? project.under(folderOf(rules)) : [])
    .filter((path) => isCpp(path) && !path.includes("/ThirdParty/"))
    .filter((path) => modulesAround(project, folderOf(path)).some((role) => role.path === rules));
  project.prefetch(files);
  return {
    names: unique(
      files.flatMap((path) => (holdsOnlyTests(project, path) ? [] : modulesMentionedBy(project, path))),
    ).sort(),
    gives: unique(files.flatMap((path) => mentionsIn(project, path).gives)).sort(),
  };
});
