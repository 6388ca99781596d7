import { unique } from "../../../base/collections";
import { matchesGlob } from "../../../base/globs";
import { type JsonObject, objectIn } from "../../../base/objects";
import { folderOf, foldersFrom, isWithin, joinPath, relativeTo } from "../../../base/paths";
import { defineQuery, type Project } from "../../../graph/project";
import { parseObject, stringEntriesIn, stringsIn } from "./json";

export const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
export const LOCK_NAMES = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];

const LINK = /^(file:|link:|portal:|\.\.?\/|workspace:(\.|.+@))/;

/** What resolution needs from a `package.json`. */
export interface Package {
  folder: string;
  name: string | undefined;
  /** The files that `main`, `module` and their like name, as written. */
  mains: string[];
  exports: unknown;
  imports: unknown;
  /** The replacements in the `browser` field. */
  browser: [from: string, to: string][];
  dependencies: string[];
  /** Dependencies that are a folder (`file:../lib`) or a workspace package under another name (`workspace:lib@*`). */
  links: [name: string, target: string][];
}

/** A JSON file of the repository. Whoever asks runs again on any edit to it, so ask from a query that keeps little. */
export const jsonAt = defineQuery("javascript json", (project, path: string) => parseObject(project.text(path)));

export function manifestAt(project: Project, folder: string): JsonObject | undefined {
  return jsonAt(project, joinPath(folder, "package.json"));
}

export const packageAt = defineQuery("javascript package", (project, folder: string): Package | undefined => {
  const manifest = manifestAt(project, folder);
  if (!manifest) return undefined;
  const dependencies = DEPENDENCY_FIELDS.flatMap((field) => stringEntriesIn(manifest[field]));
  const mainFields = ["source", "main", "module", "browser", "react-native", "svelte", "types", "typings"];
  return {
    folder,
    name: stringsIn(manifest.name)[0],
    mains: mainFields.flatMap((field) => stringsIn(manifest[field])),
    exports: manifest.exports,
    imports: manifest.imports,
    browser: stringEntriesIn(manifest.browser),
    dependencies: dependencies.map(([name]) => name),
    links: dependencies.filter(([, range]) => LINK.test(range)),
  };
});

/** The packages that hold a folder, nearest first. */
export function packagesAround(project: Project, folder: string): Package[] {
  return foldersFrom(folder).flatMap((each) => packageAt(project, each) ?? []);
}

/** The folders of the packages that a workspace in this folder lists, for npm, Yarn, Bun, pnpm, Lerna and Rush. */
export const workspaceMembers = defineQuery("javascript workspace", (project, root: string): string[] => {
  const { workspaces } = manifestAt(project, root) ?? {};
  const lerna = jsonAt(project, joinPath(root, "lerna.json"));
  const rushProjects = jsonAt(project, joinPath(root, "rush.json"))?.projects;
  const globs = [
    ...[rushProjects].flat().flatMap((each) => stringsIn(objectIn(each).projectFolder)),
    ...stringsIn(workspaces),
    ...stringsIn(objectIn(workspaces).packages),
    ...stringsIn(lerna && (lerna.packages ?? "packages/*")),
    ...pnpmPackages(project.text(joinPath(root, "pnpm-workspace.yaml"))),
  ];
  if (globs.length === 0) return [];
  const isListed = (folder: string, negated: boolean): boolean =>
    globs.some((glob) => glob.startsWith("!") === negated && matchesGlob(folder, joinPath(glob.replace(/^!/, ""))));
  return project
    .named("package.json")
    .map(folderOf)
    .filter((folder) => folder !== root && isWithin(folder, root) && !folder.includes("node_modules/"))
    .filter((folder) => isListed(relativeTo(root, folder), false) && !isListed(relativeTo(root, folder), true));
});

/** The list under `packages:`, in block or flow style. */
function pnpmPackages(text: string | undefined): string[] {
  const list = /^["']?packages["']?:(.*(?:\n(?:[\s#\]-].*)?)*)/m.exec(text ?? "")?.[1] ?? "";
  const words = list.replace(/(^|\s)#.*/g, "").matchAll(/"([^"]*)"|'([^']*)'|((?:\{[^}]*\}|[^\s,[\]])+)/g);
  return [...words].map((word) => word[1] ?? word[2] ?? word[3]!).filter((word) => word !== "-");
}

const workspaceNames = defineQuery("javascript workspace names", (project, root: string) => {
  const members = workspaceMembers(project, root);
  project.prefetch(members.map((folder) => joinPath(folder, "package.json")));
  return members.map((folder) => [packageAt(project, folder)?.name ?? "", folder] as const);
});

/** What a workspace in this folder puts in place of a package, or has in a catalog, where that may be one of its own. */
const overridesAt = defineQuery("javascript overrides", (project, folder: string): [name: string, target: string][] => {
  const { overrides, resolutions, pnpm } = manifestAt(project, folder) ?? {};
  const text = project.text(joinPath(folder, "pnpm-workspace.yaml")) ?? "";
  const lines = text.matchAll(/^ +["']?([^\s"':]{1,214})["']?: +["']?([^\s"']+)/gm);
  return [overrides, resolutions, objectIn(pnpm).overrides]
    .flatMap(stringEntriesIn)
    .concat(Array.from(lines, ([, name, target]) => [name!, target!]))
    .filter(([, target]) => LINK.test(target))
    .map(([selector, target]) => [
      /((?:@[^@/>]+\/)?[^@/>]+)(@[^/]*)?$/.exec(selector.slice(-500))?.[1] ?? "",
      target.replace(/^\w+:/, ""),
    ]);
});

/** The folders of the repository's own packages that a name may mean in a folder. An override may hold for only some users. */
export const localPackages = defineQuery("javascript local package", (project, from: string, name: string) => {
  const overriding = packagesAround(project, from).flatMap(({ folder }) =>
    overridesAt(project, folder)
      .filter(([each]) => each === name)
      .flatMap(([, link]) =>
        packageAt(project, joinPath(folder, link))
          ? joinPath(folder, link)
          : linkedPackages(project, folder, link.slice(0, link.lastIndexOf("@"))),
      ),
  );
  return unique([...linkedPackages(project, from, name), ...overriding]);
});

/** The package itself, a link, or a workspace member. */
function linkedPackages(project: Project, from: string, name: string): string[] {
  let wanted = name;
  for (const folder of foldersFrom(from)) {
    const own = packageAt(project, folder);
    const link = own?.links.find(([each]) => each === name)?.[1].replace(/^\w+:/, "");
    if (link !== undefined && packageAt(project, joinPath(folder, link))) return [joinPath(folder, link)];
    if (link?.includes("@", 1)) wanted = link.slice(0, link.lastIndexOf("@"));
    // Without `exports`, a package's own name means the published copy if it depends on one.
    if (own?.name === wanted && (own.exports !== undefined || !own.dependencies.includes(name))) return [folder];
    const members = workspaceNames(project, folder).filter(([each]) => each === wanted);
    if (members.length > 0) return members.map(([, member]) => member);
    if (packageAt(project, joinPath(folder, "node_modules", name))) return [joinPath(folder, "node_modules", name)];
  }
  return [];
}

/** `@shop/money/tax` is the package `@shop/money` and the subpath `./tax`. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const segments = specifier.split("/");
  const length = specifier.startsWith("@") ? 2 : 1;
  return [segments.slice(0, length).join("/"), [".", ...segments.slice(length)].join("/")];
}
