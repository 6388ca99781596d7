import { unique } from "../base/collections";
import { foldersAbove, isWithin } from "../base/paths";
import { UserError } from "../base/user-error";
import type { FileRun, FoundSuite, Runner } from "../graph/plugins";
import { buildFaults } from "../languages/unreal/faults";
import { linkTestFile } from "../languages/unreal/language";
import { isDescriptor, isLoadedByEngine, isRulesFile } from "../languages/unreal/layout";
import { buildFiles, moduleAt, moduleOfTest } from "../languages/unreal/modules";
import { batches, pathArgument } from "./command-line";
import { declareForSuite } from "./refusals";

const MODULES = "{modules}";

/**
 * Unreal's automation tests and low-level tests, by module. Each studio starts them its own way, so it has no default.
 * https://dev.epicgames.com/documentation/en-us/unreal-engine/unreal-automation-tool-overview-for-unreal-engine
 */
export const unreal: Runner<null> = {
  id: "unreal",
  wholeFiles: true,
  needsEveryFile: true,
  detect(project) {
    const files = buildFiles(project).filter((path) => isRulesFile(path) || isDescriptor(path));
    // Modules depend on each other across projects, plugins and the engine, so a repository has one suite.
    return files.some((path) => isRulesFile(path) && moduleAt(project, path)) ? [suiteAt(commonRoot(files))] : [];
  },
  configure: (_, root) => suiteAt(root),
  owns: (project, suite, path) => isWithin(path, suite.root) && moduleOfTest(project, path) !== undefined,
  isManifest: isDescriptor,
  readsUnnamed: isLoadedByEngine,
  linkSuite(project, { id }, out) {
    for (const fault of buildFaults(project)) declareForSuite(out, id, `${fault.file} ${fault.about}`, fault);
  },
  linkFile: (project, _, path, out) => linkTestFile(project, path, out),
  plain: (_, files) => modulesOf(files),
  launch({ suite, files, extra }) {
    const template = files === null ? suite.fullCommand : suite.command;
    if (!template) {
      throw new UserError(
        `the suite "${suite.id}" has no "command". In whichtests.toml, add a [[suites]] entry with runner = "unreal" and a command such as ["./RunTests.sh", "${MODULES}"].`,
      );
    }
    const slotted = template.some((arg) => arg.includes(MODULES)) ? template : [...template, MODULES];
    const fill = (arg: string, modules: string[]): string[] => {
      if (arg === MODULES) return modules.map(pathArgument);
      // Inside an argument they are joined as `Automation RunTests One+Other` wants them.
      return [arg.replaceAll(MODULES, () => modules.join("+"))];
    };
    return batches(modulesOf(files ?? [])).map((modules) => ({
      argv: [...slotted.flatMap((arg) => fill(arg, modules)), ...extra],
    }));
  },
};

function suiteAt(root: string): FoundSuite<null> {
  return { root, configs: [], settings: null };
}

/** The folder that holds all the files, or the one above its `Source` or `Plugins` folder. */
function commonRoot(files: string[]): string {
  const common = foldersAbove(files[0]!).find((folder) => files.every((path) => isWithin(path, folder)))!;
  return common.replace(/(^|\/)(Source|Plugins)(\/.*)?$/, "");
}

/** Ordinary modules count too, or the tests in their Tests folders would not run. */
function modulesOf(files: FileRun[]): string[] {
  return unique(files.flatMap(({ module }) => module ?? [])).sort();
}
