import { readFileSync } from "node:fs";
import { addTo, groupBy, unique } from "../../base/collections";
import { folderOf, foldersAbove, stemOf } from "../../base/paths";
import { decodeText } from "../../base/text";
import { isRulesFile, moduleNameOf } from "../../languages/unreal/layout";
import { type Module, moduleOf } from "../../languages/unreal/module";
import { type RulesFile, readRules } from "../../languages/unreal/rules/classes";
import { type ClassLookup, classesNamed, indexClasses, likelyNames } from "../../languages/unreal/rules/lookup";

export interface PlacedModule extends Module {
  path: string;
}

/** The modules of a project on disk, read as `select` reads those of a snapshot. */
export class DiskModules {
  /** In lower case, since a path from Windows may be spelt in any. */
  private readonly byFolder: Map<string, PlacedModule[]>;
  /** By a module's name in lower case, and by the path of a rules file that other modules use. */
  private readonly dependents = new Map<string, PlacedModule[]>();
  private readonly unread: PlacedModule[];

  constructor(root: string, buildFiles: string[]) {
    const files = new Map<string, RulesFile>();
    const texts = new Map<string, string>();
    const textOf = (path: string): string => remembered(texts, path, () => decodeText(readFileSync(`${root}/${path}`)));
    const parse = (path: string): RulesFile =>
      readRules(textOf(path), isRulesFile(path) ? moduleNameOf(path) : stemOf(path));
    // Only shared files stay parsed: keeping every file's facts would double the time, in garbage collection.
    const index = indexClasses(buildFiles, (path) => likelyNames(textOf(path)));
    const lookup: ClassLookup = (name) =>
      classesNamed(name, index.get(name) ?? [], (path) => remembered(files, path, () => parse(path)));
    const modules = buildFiles.filter(isRulesFile).flatMap((path) => {
      const module = moduleOf(path, files.get(path) ?? parse(path), lookup);
      return module ? { ...module, path } : [];
    });
    this.byFolder = groupBy(modules, ({ path }) => folderOf(path).toLowerCase());
    this.unread = modules.filter(({ unreadAt }) => unreadAt !== undefined);
    for (const module of modules) {
      for (const { name } of module.dependencies) addTo(this.dependents, name.toLowerCase(), module);
      for (const { file } of module.classes) addTo(this.dependents, file, module);
    }
  }

  /** The modules of the nearest rules files above a file; just its own, for a rules file. */
  holding(path: string): PlacedModule[] {
    const nearest = foldersAbove(path.toLowerCase()).find((folder) => this.byFolder.has(folder));
    const modules = nearest === undefined ? [] : this.byFolder.get(nearest)!;
    return modules.some((module) => module.path === path) ? modules.filter((module) => module.path === path) : modules;
  }

  /** The names of the test modules that a change to these files of the modules reaches, sorted. */
  testModules(modules: PlacedModule[], changedFiles: string[], transitive: boolean): string[] {
    const sharing = changedFiles.flatMap((path) => this.dependents.get(path) ?? []);
    const reached = new Set([...modules, ...sharing]);
    const start = [...reached];
    for (const module of this.unread) reached.add(module);
    for (const module of transitive ? reached : start) {
      for (const name of [module.name, module.extends ?? module.name]) {
        for (const dependent of this.dependents.get(name.toLowerCase()) ?? []) reached.add(dependent);
      }
    }
    return unique([...reached].filter(({ isTestModule }) => isTestModule).map(({ name }) => name)).sort();
  }
}

function remembered<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}
