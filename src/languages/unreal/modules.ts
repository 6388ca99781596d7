/** The modules of a snapshot. A C++ file is known by its path, and is searched for test macros where that leaves a doubt. */

import { derived, groupBy } from "../../base/collections";
import { folderOf, foldersFrom, relativeTo, stemOf } from "../../base/paths";
import { factsOf } from "../../graph/facts";
import { defineQuery, type Project } from "../../graph/project";
import {
  hintsAtTests,
  isBuildFile,
  isCompiled,
  isDescriptor,
  isHeader,
  isInfrastructure,
  isInTestsFolder,
  isRulesFile,
  isTestSource,
} from "./layout";
import { type Module, moduleOf } from "./module";
import { type RulesFile, readRules } from "./rules/classes";
import { type ClassLookup, classesNamed, indexClasses, lookupNames } from "./rules/lookup";
import { UNREAL } from "./sources";

/** The descriptors, and the C# files: rules, targets and what they may share. */
export const buildFiles = defineQuery("unreal build files", (project) => project.under("").filter(isBuildFile));

const sharedRules = defineQuery("unreal shared rules", (project, path: string) =>
  readRules(project.text(path) ?? "", stemOf(path)),
);

function rulesIn(project: Project, path: string): RulesFile {
  return factsOf<RulesFile>(project, UNREAL, path) ?? sharedRules(project, path);
}

const namesIn = defineQuery("unreal class names", (project, path: string) => lookupNames(rulesIn(project, path)));

const classIndex = defineQuery("unreal classes", (project) => {
  const files = buildFiles(project);
  project.prefetch(files.filter((path) => isDescriptor(path) && /\.cs$/i.test(path)));
  return [...indexClasses(files, (path) => namesIn(project, path))];
});

const asMap = derived((entries: [string, string[]][]) => new Map(entries));

const filesDeclaring = defineQuery("unreal class", (project, name: string) => asMap(classIndex(project)).get(name));

export const moduleAt = defineQuery("unreal module", (project, path: string): Module | undefined => {
  const lookup: ClassLookup = (name) =>
    classesNamed(name, filesDeclaring(project, name) ?? [], (file) => rulesIn(project, file));
  return moduleOf(path, rulesIn(project, path), lookup);
});

/** Just what a test file needs, so that an edit to a dependency list does not relink the module's tests. */
const roleOf = defineQuery("unreal role", (project, path: string) => {
  const module = moduleAt(project, path);
  return module && { path, name: module.name, isTestModule: module.isTestModule };
});

export type Role = NonNullable<ReturnType<typeof roleOf>>;

const byFolder = derived((files: string[]) => groupBy(files.filter(isRulesFile), folderOf));

/** The modules that a folder belongs to: those of the nearest rules files at or above it, and so nearly always one. */
export const modulesAround = defineQuery("unreal folder", (project, folder: string): Role[] => {
  const rules = byFolder(buildFiles(project));
  for (const each of foldersFrom(folder)) {
    const roles = (rules.get(each) ?? []).flatMap((path) => roleOf(project, path) ?? []);
    if (roles.length > 0) return roles;
  }
  return [];
});

/** The rules files of the modules that lie inside a module's folder, and take their files away from it. */
export const nestedRules = defineQuery("unreal nested", (project, folder: string) =>
  project.under(folder).filter((path) => isRulesFile(path) && folderOf(path) !== folder && roleOf(project, path)),
);

/** The macros of automation tests, specs, CQTest and Catch2, and a studio's own that are named like them. */
const TEST_MACRO = /^[ \t]*(\w*(AUTOMATION_TEST|DEFINE_SPEC|TEST_C(ASE|LASS))\w*|(\w+_)?TEST|SCENARIO)\s*\(/m;

export const declaresTests = defineQuery("unreal test macros", (project, path: string) =>
  TEST_MACRO.test(project.text(path) ?? ""),
);

const MOST_SOURCES = 5000;

/** Whether every C++ file can be searched. In an engine's checkout, that would take longer than all the rest. */
export const readsSources = defineQuery(
  "unreal reads sources",
  (project) => project.under("").filter(isCompiled).length <= MOST_SOURCES,
);

/** The module of a test file; none for any other file. A test module without sources stands for its tests itself. */
export function moduleOfTest(project: Project, path: string): Role | undefined {
  if (isRulesFile(path)) {
    const role = roleOf(project, path);
    const isOwnSource = (file: string): boolean => isCompiled(file) && moduleOfTest(project, file)?.path === path;
    return role?.isTestModule && !project.under(folderOf(path)).some(isOwnSource) ? role : undefined;
  }
  const isSource = isCompiled(path);
  if (!(isSource || (isHeader(path) && hintsAtTests(path))) || isInfrastructure(path)) return undefined;
  const roles = modulesAround(project, folderOf(path)).filter(({ name }) => !isInfrastructure(name));
  const isHinted = (role: Role): boolean => hintsAtTests(relativeTo(folderOf(role.path), path));
  if (!isSource) return roles.find((role) => !role.isTestModule && isHinted(role) && declaresTests(project, path));
  return (
    roles.find((role) => role.isTestModule) ??
    roles.find((role) => isTestSource(role.path, path)) ??
    roles.find((role) => (isHinted(role) || readsSources(project)) && declaresTests(project, path))
  );
}

/** A test may also stand at the end of the code that it tests, and `HitTest.cpp` may hold none. */
export function holdsOnlyTests(project: Project, path: string): boolean {
  const role = moduleOfTest(project, path);
  if (!role) return false;
  const own = relativeTo(folderOf(role.path), path);
  return role.isTestModule || isInTestsFolder(own) || (hintsAtTests(own) && declaresTests(project, path));
}
