import { addTo, derived, unique } from "../../../base/collections";
import { folderOf, foldersAbove, foldersFrom, isWithin, joinPath, nameOf } from "../../../base/paths";
import { defineQuery, type Project } from "../../../graph/project";
import { suitesOf } from "../../../graph/suites";
import { MANIFESTS, renamedPackages } from "./renamed";
import { isRequired } from "./required";
import { STANDARD_MODULES } from "./standard";

/** A module in the repository. A package has a folder, and a namespace package has no file. */
export type ModuleTarget = { kind: "module"; file: string; folder?: string };
export type ExternalTarget = { kind: "external"; name: string };

const INIT = "__init__.py";

function isPackage(project: Project, folder: string): boolean {
  return project.exists(joinPath(folder, INIT));
}

/** The first folder that is no package: what pytest, or Python for a script, puts on the path. */
function importRootOf(project: Project, folder: string): string {
  let root = folder;
  while (root !== "" && isPackage(project, root)) root = folderOf(root);
  return root;
}

/** The dotted name by which users know a file. */
export const moduleName = defineQuery("python module name", (project, path: string): string => {
  const folder = folderOf(path);
  const holders = [
    ...configuredRoots(project),
    ...foldersAbove(path).filter((each) => nameOf(each) === "src" && !isPackage(project, each)),
  ];
  const known = holders.filter((root) => isWithin(path, root)).sort((one, other) => other.length - one.length)[0];
  const root = isPackage(project, folder) && !known ? importRootOf(project, folder) : (known ?? "");
  const relative = root === "" ? path : path.slice(root.length + 1);
  return relative.replace(/(\/__init__)?\.pyw?$/, "").replaceAll("/", ".");
});

const configuredRoots = defineQuery("python roots", (project) =>
  unique(suitesOf(project).flatMap(({ settings }) => (settings as { pythonpath?: string[] } | null)?.pythonpath ?? [])),
);

/** The folders that are likely on `sys.path` when a file in this folder runs, nearest first. */
const nearRoots = defineQuery("python near roots", (project, folder: string): string[] => {
  const above = foldersFrom(folder).filter((each) => each === "" || !isPackage(project, each));
  return unique([...above.flatMap((each) => [each, joinPath(each, "src")]), ...configuredRoots(project)]);
});

const pythonFolders = defineQuery("python folders", (project) => {
  const folders = new Set(
    project
      .under("")
      .filter((path) => path.endsWith(".py"))
      .map(folderOf),
  );
  for (const folder of folders) folders.add(folderOf(folder));
  return [...folders];
});

const byName = derived((folders: string[]) => {
  const index = new Map<string, string[]>();
  for (const folder of folders) addTo(index, nameOf(folder), folder);
  return index;
});

const foldersNamed = defineQuery(
  "python folders named",
  (project, name: string) => byName(pythonFolders(project)).get(name) ?? [],
);

/** The module at a path without extension. A package wins over a file, and a file over a bare folder. */
export function moduleAt(project: Project, stem: string): ModuleTarget | undefined {
  if (isPackage(project, stem)) return { kind: "module", file: joinPath(stem, INIT), folder: stem };
  if (project.exists(`${stem}.py`)) return { kind: "module", file: `${stem}.py` };
  return stem === "" || foldersNamed(project, nameOf(stem)).includes(stem)
    ? { kind: "module", file: "", folder: stem }
    : undefined;
}

/** What a module name may mean in a file of this folder. The real `sys.path` is not known, so every likely reading counts. */
export const findModule = defineQuery(
  "python module",
  (project, folder: string, name: string): (ModuleTarget | ExternalTarget)[] => {
    const level = /^\.*/.exec(name)![0].length;
    const relative = name.slice(level).replaceAll(".", "/");
    if (level > 0) {
      const home = joinPath(folder, "../".repeat(level - 1));
      const module = moduleAt(project, joinPath(home, relative));
      if (module || home === "" || relative === "") return module ? [module] : [];
      // A namespace package has parts in other folders of its name.
      return isPackage(project, home)
        ? []
        : modulesEndingIn(project, `${nameOf(home)}/${relative}`).map((each) => each.module);
    }
    const renamed = renamedPackages(project)
      .filter(([own]) => `${name}.`.startsWith(`${own}.`))
      .flatMap(([own, home]) => moduleAt(project, joinPath(home, `.${relative.slice(own.length)}`)) ?? []);
    const byPath = findByPath(project, folder, name);
    // A clone may happen to be named after a library.
    const mayBeLibrary = renamed.every((module) => module.folder === "");
    return [...renamed, ...byPath.filter(({ kind }) => mayBeLibrary || kind === "module")];
  },
);

/** The modules whose paths end like this, each with the folder that would have to be on the path. */
function modulesEndingIn(project: Project, relative: string): { root: string; module: ModuleTarget }[] {
  const last = nameOf(relative);
  const stems = unique([
    ...project.named(`${last}.py`).map((path) => path.slice(0, -3)),
    ...foldersNamed(project, last),
  ]);
  return stems
    .filter((stem) => `/${stem}`.endsWith(`/${relative}`))
    .map((stem) => ({
      root: stem.slice(0, Math.max(0, stem.length - relative.length - 1)),
      module: moduleAt(project, stem)!,
    }));
}

/** Hosts that import a repository's code under a name of their own. */
const MOUNT = /^(?:odoo\.addons|ansible_collections\.\w+\.\w+|ansible(?=\.module_utils\.)|__app__)\.(.+)/;

/**
 * A build or a host may put the repository's folders below any prefix. An unknown one shows by two or more parts that fit.
 *
 *     from workspace.shop.tax import rate
 */
const mountedAs = defineQuery("python mounted as", (project, name: string): ModuleTarget[] => {
  const [top = "", ...parts] = name.split(".");
  const below = MOUNT.exec(name)?.[1];
  if (STANDARD_MODULES.has(top) || top === "django") return [];
  const tails = below ? [below.split(".")] : parts.slice(1).map((_, first) => parts.slice(first));
  const found = tails
    .flatMap((tail) => modulesEndingIn(project, tail.join("/")))
    .filter(({ root }) => root === "" || !isPackage(project, root));
  return found.length === 0 || (!below && isRequired(project, top)) ? [] : found.map(({ module }) => module);
});

function findByPath(project: Project, folder: string, name: string): (ModuleTarget | ExternalTarget)[] {
  const relative = name.replaceAll(".", "/");
  const external: ExternalTarget = { kind: "external", name };
  const candidates = modulesEndingIn(project, relative);
  if (candidates.length === 0) return [...mountedAs(project, name), external];

  const roots = nearRoots(project, folder);
  const isStandard = STANDARD_MODULES.has(name.split(".")[0]!);
  const near = candidates.filter(({ root }) => roots.includes(root));
  const installed = candidates.filter(({ root }) => isProjectRoot(project, root));
  for (const tier of isStandard ? [near] : [near, installed]) {
    const regular = tier.filter(({ module }) => module.file !== "").map(({ module }) => module);
    if (regular.length > 0) return isStandard ? [...regular, external] : regular;
  }
  if (isStandard) return [external];
  // A bare folder loses to an installed package of its name, and a far file needs someone to have extended the path.
  const free = candidates.filter(({ root }) => root === "" || root === folder || !isPackage(project, root));
  const stray = candidates.filter(({ module }) => module.folder === undefined && !relative.includes("/"));
  // A package's own folder may be on the path too, as Django's `apps/` often is, or it may hold a library's namesake.
  const isFree = free.length === candidates.length || free.some(({ module }) => module.file !== "");
  const found = isFree ? free : isRequired(project, name.split(".")[0]!) ? unique([...free, ...stray]) : candidates;
  return [...found.map(({ module }) => module), external];
}

export function isOwnPackage(project: Project, folder: string, name: string): boolean {
  return !STANDARD_MODULES.has(name) && findModule(project, folder, name).every((each) => each.kind === "module");
}

function isProjectRoot(project: Project, root: string): boolean {
  if (root !== "" && isPackage(project, root)) return false;
  const homes = ["src", "lib", "python"].includes(nameOf(root)) ? [root, folderOf(root)] : [root];
  return homes.some((home) => MANIFESTS.some((name) => project.exists(joinPath(home, name))));
}

/** The `__init__.py` that Python runs before this file. */
export function packageAbove(project: Project, path: string): string | undefined {
  const folders = foldersAbove(path).slice(nameOf(path) === INIT ? 1 : 0);
  // A namespace folder may lie between a module and its package, but `src` is never one.
  for (const folder of folders.slice(0, 3)) {
    if (folder !== "" && isPackage(project, folder)) return joinPath(folder, INIT);
    if (nameOf(folder) === "src") break;
  }
  return undefined;
}
