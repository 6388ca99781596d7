/** The build tool refuses a whole target for these, whichever of its modules a test needs. */
import { groupBy } from "../../base/collections";
import { defineQuery, type Project } from "../../graph/project";
import { isRulesFile, moduleNameOf } from "./layout";
import { buildFiles } from "./modules";

/** The modules that a descriptor lists and no rules file declares, and the names that several files have. */
export function buildFaults(project: Project): { file: string; about: string }[] {
  const files = buildFiles(project);
  const byName = groupBy(files.filter(isRulesFile), (path) => moduleNameOf(path).toLowerCase());
  const lost = files
    .filter((path) => /\.u(plugin|project)$/i.test(path))
    .flatMap((file) =>
      modulesListedIn(project, file)
        .filter((name) => !byName.has(name.toLowerCase()))
        .map((name) => ({ file, about: `no module ${name}` })),
    );
  const repeated = [...byName.values()].flatMap((paths) =>
    paths.slice(1).map((file) => ({ file, about: `a second module ${moduleNameOf(file)}` })),
  );
  return [...lost, ...repeated];
}

/** By pattern, since Unreal takes trailing commas. Only the list of plugins has names too. */
const modulesListedIn = defineQuery("unreal listed modules", (project, path: string): string[] => {
  const [, list = ""] = /"Modules"\s*:\s*\[([\s\S]*?)(?:"Plugins"|$)/.exec(project.text(path) ?? "") ?? [];
  return Array.from(list.matchAll(/"Name"\s*:\s*"([^"]+)"/g), ([, name]) => name!);
});
