import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { addTo, unique } from "../../base/collections";
import { folderOf, isWithin, joinPath, relativeTo } from "../../base/paths";
import { messageOf } from "../../base/user-error";
import { isDescriptor, isInfrastructure, isInTestsFolder, isRulesFile } from "../../languages/unreal/layout";
import { DiskModules, type PlacedModule } from "./project";
import { type ProjectTree, walkProject } from "./tree";

interface Note {
  severity: "error" | "warning";
  message: string;
  code: "INVALID_PROJECT_ROOT" | "TEST_DISCOVERY_FAILED" | "MODULE_NOT_FOUND" | "TEST_INFRASTRUCTURE_FILE";
  context: { path: string };
}

/** The response that all the LowLevelTests skills share. */
export interface Envelope {
  skill: "llt-find-for-changes";
  version: "1.0.0";
  status: "success" | "error";
  timestamp: string;
  data: object;
  errors: Note[];
  warnings: Note[];
}

export interface Query {
  /** An absolute path. */
  root: string;
  files: string[];
  transitive: boolean;
}

const ROOT_FOLDERS = ["Engine", "Source", "Content", "Config"];

export function findForChanges(query: Query, now: Date): Envelope {
  const { root } = query;
  const envelope = (data: object, errors: Note[], warnings: Note[]): Envelope => ({
    skill: "llt-find-for-changes",
    version: "1.0.0",
    status: errors.length > 0 ? "error" : "success",
    timestamp: now.toISOString().replace(/\.\d+Z$/, "Z"),
    data,
    errors,
    warnings,
  });
  const failure = (code: Note["code"], message: string): Envelope =>
    envelope({}, [{ severity: "error", message, code, context: { path: root } }], []);

  if (!existsSync(root) || !statSync(root).isDirectory()) {
    return failure("INVALID_PROJECT_ROOT", `${root} is not a folder. Pass the project's folder as --project-root.`);
  }
  try {
    const tree = walkProject(root);
    const isProject =
      tree.buildFiles.some((path) => isRulesFile(path) || isDescriptor(path)) ||
      ROOT_FOLDERS.some((folder) => existsSync(join(root, folder)));
    if (!isProject) {
      const lacks = `no module, no descriptor and none of ${ROOT_FOLDERS.join(", ")}`;
      return failure("INVALID_PROJECT_ROOT", `${root} has ${lacks}. Pass an Unreal project as --project-root.`);
    }
    const { data, warnings } = discover(query, tree);
    return envelope(data, [], warnings);
  } catch (error) {
    return failure("TEST_DISCOVERY_FAILED", `the project cannot be read (${messageOf(error)}). Run all tests for now.`);
  }
}

function discover({ root, files, transitive }: Query, tree: ProjectTree): { data: object; warnings: Note[] } {
  const project = new DiskModules(root, tree.buildFiles);
  const paths = unique(files.map((given) => projectPath(root, given)));
  const warnings: Note[] = [];
  const warn = (code: Note["code"], path: string, message: string): void => {
    warnings.push({ severity: "warning", message, code, context: { path } });
  };
  const holders = new Map<string, PlacedModule[]>();
  const filesOf = new Map<string, string[]>();
  const unmapped: string[] = [];
  for (const path of paths) {
    const isOutside = isWithin(path, "..") || /^(\/|\w:)/.test(path);
    const modules = isOutside ? [] : project.holding(path);
    if (!isOutside && isInfrastructure(folderOf(path))) {
      warn("TEST_INFRASTRUCTURE_FILE", path, `${path} is test infrastructure, and was skipped`);
    } else if (modules.length === 0) {
      unmapped.push(path);
      warn("MODULE_NOT_FOUND", path, `${path} ${isOutside ? "is outside the project" : "has no .Build.cs above it"}`);
    } else holders.set(path, modules);
    if (holders.has(path)) for (const { name } of modules) addTo(filesOf, name, path);
  }

  const testsOf = new Map(unique([...holders.values()].flat()).map((module) => [module, ownTests(module, tree)]));
  const directTests = [...holders].map(([path, modules]) => [
    path,
    unique(modules.flatMap((each) => testsOf.get(each)!)),
  ]);
  const testModules = [...filesOf].map(([name, changed]): [string, string[]] => {
    const modules = changed.flatMap((path) => holders.get(path)!).filter((module) => module.name === name);
    return [name, project.testModules(modules, changed, transitive)];
  });
  const fileCount = unique([...testsOf.values()].flat()).length;
  const moduleCount = unique(testModules.flatMap(([, names]) => names)).length;
  const recommendations = [
    ...(fileCount > 0 ? [`Run ${fileCount} direct test file(s) in modified modules`] : []),
    ...(moduleCount > 0 ? [`Build and run ${moduleCount} test module(s) that depend on modified modules`] : []),
  ];
  const data = {
    summary: {
      modified_files: paths.length,
      modules_affected: filesOf.size,
      direct_test_files: fileCount,
      transitive_test_modules: moduleCount,
      unmapped_files: unmapped.length,
    },
    file_to_module: Object.fromEntries([...holders].map(([path, modules]) => [path, modules[0]!.name])),
    direct_tests: Object.fromEntries(directTests),
    transitive_test_modules: Object.fromEntries(testModules),
    unmapped_files: unmapped,
    recommendations: recommendations.length > 0 ? recommendations : ["No tests found for modified files"],
  };
  return { data, warnings };
}

/** Everything in the module's `Tests` folder, and in deeper ones that are not another module's. */
function ownTests(module: PlacedModule, { buildFiles, testSources }: ProjectTree): string[] {
  const folder = folderOf(module.path);
  const nested = buildFiles
    .filter((path) => isWithin(path, folder) && isRulesFile(path))
    .map(folderOf)
    .filter((each) => each !== folder && !isInTestsFolder(`${relativeTo(folder, each)}/`));
  return testSources.filter(
    (path) =>
      isWithin(path, folder) &&
      isInTestsFolder(relativeTo(folder, path)) &&
      !nested.some((each) => isWithin(path, each)),
  );
}

/** A path from the project's root, with `/`. One that cannot be placed in the project stays absolute. */
function projectPath(root: string, given: string): string {
  const path = given.replaceAll("\\", "/");
  if (!isAbsolute(path)) return joinPath(path);
  // Either may be spelt through a link, and the file may be gone.
  let existing = path;
  while (existing !== "" && !existsSync(existing)) existing = folderOf(existing);
  const spellings = [path, existing && realpathSync(existing) + path.slice(existing.length)].filter(Boolean);
  const candidates = spellings.flatMap((file) => [root, realpathSync(root)].map((from) => relative(from, file)));
  const inside = candidates.map((each) => each.replaceAll("\\", "/")).find((each) => !isWithin(each, ".."));
  return inside ?? path;
}
