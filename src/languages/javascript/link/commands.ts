import { folderOf, nameOf } from "../../../base/paths";
import { ANY_SCRIPT, commandKey, runKey } from "../../../graph/keys";
import type { Fragment } from "../../../graph/model";
import { defineQuery, type Project } from "../../../graph/project";
import { stringEntriesIn } from "../resolve/json";
import { manifestAt } from "../resolve/packages";
import { resolveImport } from "../resolve/resolve";

const commandsIn = defineQuery("js commands", (project, folder: string): [name: string, target: string][] => {
  const { name, bin } = manifestAt(project, folder) ?? {};
  return typeof bin === "string" ? [[nameOf(String(name)), bin]] : stringEntriesIn(bin);
});

/** The commands that packages install through `bin`. */
export function linkCommands(project: Project, out: Fragment): void {
  for (const manifest of project.named("package.json")) {
    for (const [name, target] of commandsIn(project, folderOf(manifest))) {
      for (const path of resolveImport(project, manifest, `./${target}`)) {
        for (const from of [commandKey(name), ANY_SCRIPT]) out.edge(from, runKey(path), "runs", 1);
      }
    }
  }
}
