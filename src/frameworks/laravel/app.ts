import { folderOf, foldersFrom, joinPath } from "../../base/paths";
import { defineQuery, type Project } from "../../graph/project";
import { manifestIn } from "../../languages/php/composer";
import type { PhpFile } from "../../languages/php/file";

/** The application or package that a file belongs to. */
export interface App {
  root: string;
  /** Reached by every test that starts the application. */
  boot: string;
  /** Reached by every request to it. */
  http: string;
}

/** One convention of Laravel's. */
export type Convention = (file: PhpFile, app: App) => void;

/** What packages in the repository add to any application that starts. */
export const PACKAGES_BOOT = "laravel packages boot";
export const PACKAGES_HTTP = "laravel packages http";

const LARAVEL =
  /^(laravel\/(framework|lumen-framework)|laravel-zero\/|illuminate\/|orchestra\/testbench|spatie\/laravel-package-tools)/;

function requiresLaravel(project: Project, root: string): boolean {
  return manifestIn(project, root)?.packages.some((name) => LARAVEL.test(name)) ?? false;
}

export const appRoots = defineQuery("laravel apps", (project): string[] =>
  project
    .named("app.php")
    .filter((path) => /(^|\/)bootstrap\/app\.php$/.test(path))
    .map((path) => folderOf(folderOf(path)))
    .filter((root) => project.exists(joinPath(root, "artisan")) || requiresLaravel(project, root)),
);

export function appAt(root: string): App {
  return { root, boot: `laravel boot ${root}`, http: `laravel http ${root}` };
}

const appOfFolder = defineQuery("laravel app", (project, folder: string): App | undefined => {
  const folders = foldersFrom(folder);
  const root = folders.find((each) => appRoots(project).includes(each));
  if (root !== undefined) return appAt(root);
  const packageRoot = folders.find((each) => requiresLaravel(project, each));
  return packageRoot === undefined ? undefined : { root: packageRoot, boot: PACKAGES_BOOT, http: PACKAGES_HTTP };
});

export function appOf(project: Project, path: string): App | undefined {
  return appOfFolder(project, folderOf(path));
}

export function requires(project: Project, { root }: App, pattern: RegExp): boolean {
  return manifestIn(project, root)?.packages.some((name) => pattern.test(name)) ?? false;
}
