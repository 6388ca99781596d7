import { folderOf, isWithin } from "../../../base/paths";
import { defineQuery } from "../../../graph/project";
import { parentOf } from "../facts";
import { findModule, moduleAt } from "./modules";

/**
 * The files that take the name of a namespace package on the way to a module, which then cannot be imported. The module
 * still resolves, since such a file may extend its `__path__`.
 *
 *     import shop.util.text     # fails once there is a `shop/util.py`
 */
export const hidersOf = defineQuery("python hiders", (project, folder: string, name: string): string[] =>
  findModule(project, folder, name).flatMap((module) => {
    if (module.kind !== "module") return [];
    const hiders: string[] = [];
    let stem = module.folder ?? module.file;
    for (let outer = parentOf(name); /\w$/.test(outer); outer = parentOf(outer)) {
      stem = folderOf(stem);
      const own = moduleAt(project, stem);
      if (own?.file && own.folder !== undefined) continue;
      for (const rival of findModule(project, folder, outer))
        if (rival.kind === "module" && rival.file && !isWithin(rival.file, stem)) hiders.push(rival.file);
    }
    return hiders;
  }),
);
