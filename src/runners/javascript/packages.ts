/** Tells a repository's own packages from the samples in it. */
import { unique } from "../../base/collections";
import { folderOf } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import {
  localPackages,
  packageAt,
  packagesAround,
  workspaceMembers,
} from "../../languages/javascript/resolve/packages";

/** Folders whose manifests, configs and tests are the input of other tests. */
export const FIXTURES = "**/{*fixture*,*Fixture*,testdata,test-data,test_data,__mocks__,node_modules,vendor}";
export const FIXTURE_FOLDER =
  /(^|\/)([^/]*fixture[^/]*|test[-_]?data|__mocks__|node_modules|vendor|_*(tests?|specs?)_*\/(.+\/)?(cases|data|samples|projects|resources|inputs?))(\/|$)/i;
const TEMPLATE_FOLDER = /(^|\/)templates?(-[^/]*)?(\/|$)/;

export function isDecoy(project: Project, folder: string): boolean {
  if (!FIXTURE_FOLDER.test(folder) && !TEMPLATE_FOLDER.test(folder)) return false;
  const above = packagesAround(project, folderOf(folder)).map((each) => each.folder);
  // A package of the workspace may be named for fixtures or templates, but not lie in a folder of fixtures.
  const isMember = unique(["", ...above]).some((root) => workspaceMembers(project, root).includes(folder));
  return !isMember || FIXTURE_FOLDER.test(folderOf(folder));
}

/** The folders of the packages that are no fixtures or templates, sorted. */
export const packageFolders = defineQuery("javascript packages", (project): string[] => {
  const manifests = ["package.json", "deno.json", "deno.jsonc"].flatMap((name) => project.named(name));
  const real = manifests.filter((path) => project.realPath(path) === path && !isDecoy(project, folderOf(path)));
  project.prefetch(real);
  return unique(real.map(folderOf)).sort();
});

/** The folders of the repository's own packages that a package depends on. */
export const localDependencies = defineQuery("local dependencies", (project, folder: string): string[] =>
  (packageAt(project, folder)?.dependencies ?? []).flatMap((name) => localPackages(project, folder, name)),
);
