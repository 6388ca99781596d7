import { joinPath } from "../base/paths";
import type { Suite } from "../graph/plugins";
import { defineQuery, type Project } from "../graph/project";

type Variable = [name: string, value: string];

/** An untracked `.env` is usually a copy of the example. */
const FILES = ["", ".test", ".testing", ".example", ".dist"].map((ending) => `.env${ending}`);

/** The variables that a suite's tests may be given, whose values may name code. */
export function variablesOf(project: Project, { root, env = {} }: Suite): Variable[] {
  return [...FILES.flatMap((name) => variablesAt(project, joinPath(root, name))), ...Object.entries(env)];
}

const variablesAt = defineQuery("qualified variables", (project, path: string): Variable[] =>
  qualifiedVariablesIn(project.text(path) ?? ""),
);

/** `BACKEND=shop.storage.Disk` and `DRIVER="App\Drivers\Fake"`, one a line. */
export function qualifiedVariablesIn(text: string): Variable[] {
  const lines = text.matchAll(/\b(\w+)[ \t]*=[ \t]*["']?\\*([A-Za-z_]\w*(?:(?:[.:]|\\+)\w+)+)["']?[ \t]*$/gm);
  return Array.from(lines, ([, name, value]) => [name!, value!.replace(/\\+/g, "\\")]);
}
