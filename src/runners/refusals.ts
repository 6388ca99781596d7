/** What keeps a runner from starting fails every test of its suite. */
import { HOLE, suiteKey } from "../graph/keys";
import { CONVENTION, type Fragment } from "../graph/model";
import type { Suite } from "../graph/plugins";
import type { Project } from "../graph/project";

/** A glob, a variable, a part that is not known, or a place outside the repository. */
const UNSURE = new RegExp(`[*?[{($${HOLE}]|^\\.\\.|^$`);

/** Those of some paths that are sure to be neither a file nor a folder. */
export function absentPaths(project: Project, paths: string[]): string[] {
  return paths.filter((path) => !UNSURE.test(path) && !project.exists(path) && project.under(path).length === 0);
}

export function linkRefusals(out: Fragment, suite: Pick<Suite, "id" | "runner">, paths: string[]): void {
  for (const path of paths)
    declareForSuite(out, suite.id, `${path} refused`, { file: path, about: `refused by ${suite.runner}` });
}

/** Every test of the suite is selected when a `subject` comes or goes. */
export function declareForSuite(
  out: Fragment,
  id: string,
  subject: string,
  { file, about }: Record<"file" | "about", string>,
): void {
  const key = `${suiteKey(id)} is started with ${subject}`;
  out.declare(key, { kind: "variable", id: `${file}:(${about})`, file, line: 1, print: 0, minor: true });
  out.edge(suiteKey(id), key, "is started with", 1, CONVENTION);
}
