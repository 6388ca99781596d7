import { folderOf, joinPath } from "../../base/paths";
import { isInfrastructure, isNamedLikeTests, moduleNameOf } from "./layout";
import type { RulesClass, RulesFile } from "./rules/classes";
import { Flow, SELF } from "./rules/flow";
import type { ClassLookup, Placed } from "./rules/lookup";
import { type Scope, scopeOf } from "./rules/scope";
import { OWN_FOLDER, PLUGIN_FOLDER, type Term } from "./rules/terms";

/** The properties are described at https://dev.epicgames.com/documentation/unreal-engine/module-properties-in-unreal-engine */
const DEPENDENCY_LISTS = [
  "PublicDependencyModuleNames",
  "PrivateDependencyModuleNames",
  "DynamicallyLoadedModuleNames",
  "PublicIncludePathModuleNames",
  "PrivateIncludePathModuleNames",
];
const PATH_LISTS = [
  ...["PublicIncludePaths", "PrivateIncludePaths", "PublicSystemIncludePaths", "InternalIncludePaths"],
  ...["PublicAdditionalLibraries", "ExternalDependencies", "RuntimeDependencies", "ForceIncludeFiles"],
];
/** The folder around the module, and so around its neighbours. */
const PARENT_FOLDER = new RegExp(String.raw`^((${OWN_FOLDER})?([\\/]+\.\.)+|${PLUGIN_FOLDER}[\\/]+Source)[\\/]*$`);

const TEST_BASE = "TestModuleRules";
/** The build tool's own classes and methods, with the modules that they bring in. */
const BUILT_IN = new Map([
  ["ModuleRules", []],
  [TEST_BASE, ["Core", "Projects", "LowLevelTestsRunner", "Catch2"]],
  ["SetupGameplayDebuggerSupport", ["GameplayDebugger"]],
  ["SetupGameplayDebuggerCoreSupport", ["GameplayDebugger"]],
  ["SetupIrisSupport", ["IrisCore"]],
  ["SetupModulePhysicsSupport", ["PhysicsCore", "Chaos"]],
]);

export interface Module {
  name: string;
  line: number;
  isTestModule: boolean;
  /** `listed` is false for a module that is only named by an include path. Lines are those of the module's own file. */
  dependencies: { name: string; line: number; listed: boolean }[];
  /** The paths outside its folder that its rules name, as repository paths. */
  outside: { path: string; line: number }[];
  /** The line of something that cannot be read, if there is one. The module may then depend on any other. */
  unreadAt?: number;
  /** The classes whose code makes up its rules. */
  classes: { file: string; name: string }[];
  /** `Audio_Win64 : Audio` is a platform's extension of the module `Audio`. */
  extends?: string;
}

/** The module that a rules file declares; none if the file only holds code for other rules to share. */
export function moduleOf(path: string, { classes, problem }: RulesFile, lookup: ClassLookup): Module | undefined {
  const name = moduleNameOf(path);
  const own = ownClasses(name, classes);
  const isNamed = [name, ...own.map((each) => each.name)].some(isNamedLikeTests);
  const mayHoldTests = !isInfrastructure(name) && !isInfrastructure(path);
  if (problem) {
    const isTestModule = mayHoldTests && isNamed;
    return { name, line: 1, isTestModule, dependencies: [], outside: [], unreadAt: problem.line, classes: [] };
  }
  if (own.length === 0) return undefined;

  const { line } = own[0]!;
  const scope = scopeOf(
    own.map((item) => ({ file: path, item })),
    lookup,
  );
  const flow = new Flow(scope);
  const lineOf = ({ file, item }: Placed<Term>): number => (file === path ? item.line : line);
  const listed = flow.contents([...DEPENDENCY_LISTS, SELF]);
  const dependencies = builtInDependencies(scope).map((each) => ({ name: each, line, listed: true }));
  for (const term of listed) {
    if ("text" in term.item) dependencies.push({ name: term.item.text, line: lineOf(term), listed: true });
  }
  const paths = flow.contents(PATH_LISTS, true);
  for (const term of paths) {
    const names = "text" in term.item ? modulesInPath(term.item.text, name) : [];
    for (const each of names) dependencies.push({ name: each, line: lineOf(term), listed: false });
  }
  const unread =
    listed.find(({ item }) => "unread" in item) ??
    paths.find(({ item }) => "text" in item && PARENT_FOLDER.test(item.text));
  const hasUnknownBase = scope.undeclared.some((base) => !BUILT_IN.has(base));
  const extended = [...scope.ancestors].find((base) => name.startsWith(`${base}_`));
  return {
    name,
    line,
    isTestModule: mayHoldTests && (isNamed || scope.ancestors.has(TEST_BASE)),
    dependencies,
    outside: own
      .flatMap(({ climbingPaths }) => climbingPaths)
      .map(({ text, line }) => ({ path: fromModule(path, text), line })),
    ...((unread || hasUnknownBase) && { unreadAt: unread ? lineOf(unread) : line }),
    classes: scope.classes.map(({ file, item }) => ({ file, name: item.name })),
    ...(extended !== undefined && { extends: extended }),
  };
}

function fromModule(rules: string, written: string): string {
  return joinPath(folderOf(rules), written.replace(OWN_FOLDER, ".").replace(/\\+/g, "/"));
}

function ownClasses(name: string, classes: RulesClass[]): RulesClass[] {
  const concrete = classes.filter(({ isShared }) => !isShared);
  const named = concrete.filter((each) => each.name.toLowerCase() === name.toLowerCase());
  return named.length > 0 ? named : concrete.filter(({ bases }) => bases.length > 0);
}

function builtInDependencies({ ancestors, methods }: Scope): string[] {
  const used = new Set(ancestors);
  for (const { item } of methods) for (const { name } of item.calls) used.add(name);
  return [...used].filter((name) => BUILT_IN.has(name)).flatMap((name) => BUILT_IN.get(name)!);
}

/** `"../Combat/Private"` reaches into `Combat`. Below `Public`, `Private` or the module itself, folders are no modules. */
function modulesInPath(path: string, self: string): string[] {
  const segments = path.split(/[\\/]+/);
  const inner = [self, OWN_FOLDER, "Public", "Private", "Internal", "Classes"];
  const end = segments.findIndex((segment) => inner.includes(segment));
  const reaching = end < 0 || segments.includes("..", end) ? segments : segments.slice(0, end);
  return reaching.filter((segment) => /^\w+$/.test(segment));
}
