/** The build tool refuses a whole target for these, whichever of its modules a test needs. */
import { groupBy } from "../../base/collections";
import type { Project } from "../../graph/project";
import { extraModulesOf, listedIn } from "./descriptor";
import { isDescriptor, isRulesFile, moduleNameOf } from "./layout";
import { buildFiles } from "./modules";

/** The modules that a descriptor lists and no rules file declares, and the names that several files have. */
export function buildFaults(project: Project): { file: string; about: string }[] {
  const files = buildFiles(project);
  const byName = groupBy(files.filter(isRulesFile), (path) => moduleNameOf(path).toLowerCase());
  const lost = files
    .filter(isDescriptor)
    .flatMap((file) =>
      (/\.cs$/i.test(file) ? extraModulesOf(project, file) : listedIn(project, file).modules)
        .filter((name) => !byName.has(name.toLowerCase()))
        .map((name) => ({ file, about: `no module ${name}` })),
    );
  const repeated = [...byName.values()].flatMap((paths) =>
    paths.slice(1).map((file) => ({ file, about: `a second module ${moduleNameOf(file)}` })),
  );
  return [...lost, ...repeated];
}
