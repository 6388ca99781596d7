/** How Unreal projects name their files, folders and modules. */
import { folderOf, nameOf, relativeTo } from "../../base/paths";

const RULES_SUFFIX = ".build.cs";

export function isRulesFile(path: string): boolean {
  return (path.endsWith("s") || path.endsWith("S")) && /[^/]\.build\.cs$/i.test(path.slice(-RULES_SUFFIX.length - 1));
}

/** `Source/Engine/Core.Build.cs` is the module `Core`, whatever its folder is called. */
export function moduleNameOf(rulesPath: string): string {
  return nameOf(rulesPath).slice(0, -RULES_SUFFIX.length);
}

/** The files that decide which modules are built, and how. */
export function isDescriptor(path: string): boolean {
  return /\.(uproject|uplugin|target\.cs)$/i.test(path);
}

export function isBuildFile(path: string): boolean {
  return /\.(cs|uproject|uplugin)$/i.test(path.slice(-".uproject".length));
}

export function isCompiled(path: string): boolean {
  return /\.(cpp|cc|cxx|mm)$/i.test(path);
}

export function isHeader(path: string): boolean {
  return /\.(h|hpp|inl)$/i.test(path);
}

/** The engine loads these by itself, whatever else may name them. */
export function isLoadedByEngine(path: string): boolean {
  return /(^|\/)(Config|Content|Shaders)\//.test(path);
}

/** Whether a path or a module belongs to what tests are built on. It holds no tests itself. */
export function isInfrastructure(pathOrModule: string): boolean {
  return /(^|\/)(Catch2|OnlineTestsCore|LowLevelTestsRunner)(\/|$)/i.test(pathOrModule);
}

/** `CoreTests`, `LeagueTest` and `AITestSuite`, but not `Contests`. */
export function isNamedLikeTests(module: string): boolean {
  return /(Tests?|TESTS?|TestSuite|(^|[_-])tests?)$/.test(module);
}

/** `Tests/LampTest.cpp` and `Private/Tests/Lamp/Radius.cpp`, as paths from the module's folder. */
export function isInTestsFolder(relativePath: string): boolean {
  return /(^|\/)tests?\//i.test(relativePath);
}

/** `TestLamp.cpp`, `LampSpec.cpp` and `Automation/Lamp.cpp` may hold tests, or an actor or a specification. */
export function hintsAtTests(relativePath: string): boolean {
  return /test|spec|automation/i.test(relativePath);
}

/** Whether a source file of an ordinary module holds tests: `Tests/Lamp.cpp`, `Lamp.spec.cpp`, or any of `LampTestsEditor`. */
export function isTestSource(rulesPath: string, path: string): boolean {
  if (/Tests(?![a-z])|Specs$/.test(moduleNameOf(rulesPath))) return true;
  const moduleFolder = folderOf(rulesPath);
  // The module may lie in a Tests folder itself, but one above `Source` says nothing about it.
  const source = `/${moduleFolder}/`.lastIndexOf("/Source/");
  const inSource = source < 0 ? relativeTo(folderOf(moduleFolder), path) : path.slice(source);
  return isInTestsFolder(inSource) || /(Tests?|[._](tests?|[sS]pec))\.\w+$/.test(nameOf(path));
}
