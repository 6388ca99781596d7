import { isBuiltin } from "node:module";
import { unique } from "../../../base/collections";
import { folderOf, isWithin, joinPath, nameOf, relativeTo } from "../../../base/paths";
import { ROOT } from "../../../graph/keys";
import { defineQuery, type Project } from "../../../graph/project";
import { aliasesFor } from "./alias-scopes";
import { type Alias, rewritten } from "./aliases";
import { pathIn } from "./config-values";
import { filesFrom, isInBuildFolder, isRunnable, moduleFiles, sourcesOfPackage } from "./files";
import { sourcesOfIgnored } from "./ignored-output";
import { localPackages, packageAt, packagesAround, splitSpecifier } from "./packages";
import { filesSpeltLike } from "./spellings";
import { substitute, targetsOf } from "./subpaths";
import { tsconfigsAround } from "./tsconfig";

/** The repository files that an import may mean; none if it is external or missing. */
export function resolveImport(project: Project, fromPath: string, specifier: string): string[] {
  const files = resolveAsWritten(project, fromPath, specifier);
  if (files.length > 0 || !/^\.\.?[/\\]/.test(specifier)) return files;
  const [folder, bare] = [folderOf(fromPath), withoutQuery(specifier)];
  return [...filesSpeltLike(project, folder, bare), ...sourcesOfIgnored(project, joinPath(folder, bare))];
}

/** The files that every system finds, without a guess at what was meant. */
export function resolveAsWritten(project: Project, fromPath: string, specifier: string): string[] {
  return resolveIn(project, folderOf(fromPath), withoutQuery(specifier));
}

/** Whether an import means a built-in module or an installed package, rather than a file that is there or missing. */
export function isExternal(project: Project, fromPath: string, specifier: string): boolean {
  const bare = withoutQuery(specifier);
  return !isPath(bare) && isExternalIn(project, folderOf(fromPath), bare);
}

/** Drops `?raw` and `#fresh`, and webpack's loaders as in `raw-loader!./a.txt`. */
function withoutQuery(specifier: string): string {
  return specifier.replace(/^.*!(?=\.\.?\/)/, "").replace(/(?<=.)\?.*$|(?<=\.[cm]?[jt]s)#.*$/, "");
}

function isPath(specifier: string): boolean {
  return /^(\.\.?(\/|$)|\/)/.test(specifier);
}

const PACKAGE_NAME = /^(@[\w.-]+\/)?[\w][\w.-]*$/;
const SCHEME = /^[a-z][\w-]*:/;

const isExternalIn = defineQuery("javascript external", (project, folder: string, specifier: string): boolean => {
  if (resolveIn(project, folder, specifier).length > 0) return false;
  const [name] = splitSpecifier(specifier);
  if (SCHEME.test(specifier)) return true;
  if (specifier.startsWith("#")) return importsTargets(project, folder, specifier).some(([, each]) => !isPath(each));
  if (!PACKAGE_NAME.test(name) || localPackages(project, folder, name).length > 0) return false;
  const patterns = tsconfigsAround(project, folder).flatMap((configs) => configs.flatMap(({ paths }) => paths));
  const ownPatterns = patterns.filter(([pattern]) => pattern !== "*");
  return isDeclared(project, folder, name) || substitute(ownPatterns, specifier).length === 0;
});

const resolveIn = defineQuery("javascript import", (project, folder: string, specifier: string): string[] => {
  const aliases = aliasesFor(project, folder);
  const own = aliasedFiles(project, aliases.own, folder, specifier);
  const mapped = isPath(specifier) ? pathFiles(project, folder, specifier) : mappedFiles(project, folder, specifier);
  // Every mechanism that applies counts, since the runner and its plugins decide which of them wins.
  const files = [...mapped, ...own, ...(isPath(specifier) ? [] : packageFiles(project, folder, specifier))];
  // A suite elsewhere may load this file with its aliases. But `@/cart` means the folder's own `cart`, if it has one.
  if (own.length + mapped.length === 0) files.push(...aliasedFiles(project, aliases.foreign, folder, specifier));
  if (files.length === 0 && !isPath(specifier)) return guessedFiles(project, folder, specifier);
  return unique([...files.filter(isRunnable), ...files]);
});

/** Resolves as Node would, and so without asking for the suites, whose configs are read this way. */
export function resolveUnaliased(project: Project, folder: string, specifier: string): string[] {
  return isPath(specifier) ? filesFrom(project, folder, specifier) : packageFiles(project, folder, specifier);
}

function aliasedFiles(project: Project, aliases: Alias[], folder: string, specifier: string): string[] {
  return aliases.flatMap((alias) =>
    rewritten(alias, specifier).flatMap((target) => {
      const fromConfig = moduleFiles(project, pathIn(alias.folder, target));
      if (target.startsWith(ROOT)) return fromConfig;
      const fromFile = resolveUnaliased(project, folder, target);
      return isPath(specifier) && fromFile.length > 0 ? fromFile : [...fromConfig, ...fromFile];
    }),
  );
}

function pathFiles(project: Project, folder: string, specifier: string): string[] {
  const packages = packagesAround(project, folder);
  const root = packages[0]?.folder ?? "";
  // Vite takes `/src/main.ts` from the project's root.
  if (specifier.startsWith("/")) return ["", "public"].flatMap((base) => filesFrom(project, root, base + specifier));
  const files = filesFrom(project, folder, specifier);
  const replaced = (packages[0]?.browser ?? [])
    .filter(([from]) => filesFrom(project, root, from).some((file) => files.includes(file)))
    .flatMap(([, to]) => filesFrom(project, root, to));
  if (files.length > 0) return [...files, ...replaced];
  const path = joinPath(folder, specifier);
  const owner = packagesAround(project, folderOf(path))[0]?.folder ?? "";
  return isInBuildFolder(path, owner) ? sourcesOfPackage(project, owner, ".") : inRootDirs(project, folder, path);
}

/** With `rootDirs`, several folders act as one. */
function inRootDirs(project: Project, folder: string, path: string): string[] {
  return (tsconfigsAround(project, folder)[0] ?? []).flatMap(({ rootDirs }) => {
    const own = rootDirs.find((root) => isWithin(path, root));
    if (own === undefined) return [];
    return rootDirs.flatMap((root) => moduleFiles(project, joinPath(root, relativeTo(own, path))));
  });
}

/** Through `paths` and `baseUrl` of the nearest tsconfig that knows the name. */
function mappedFiles(project: Project, folder: string, specifier: string): string[] {
  for (const configs of tsconfigsAround(project, folder)) {
    const files = configs
      .flatMap(({ paths, baseUrl }) => [
        ...substitute(paths, specifier),
        ...(baseUrl === undefined ? [] : [joinPath(baseUrl, specifier)]),
      ])
      .flatMap((path) => moduleFiles(project, joinPath(path)));
    if (files.length > 0) return files;
  }
  return [];
}

function packageFiles(project: Project, folder: string, specifier: string): string[] {
  if (specifier.startsWith("#")) {
    return importsTargets(project, folder, specifier).flatMap(([root, target]) =>
      isPath(target) ? filesFrom(project, root, target) : packageFiles(project, root, target.replace(/^#/, "")),
    );
  }
  const [name, subpath] = splitSpecifier(specifier);
  const roots = localPackages(project, folder, name);
  if (roots.length > 0) return roots.flatMap((root) => filesOfPackage(project, root, subpath));
  // A folder that is linked needs no manifest.
  return packagesAround(project, folder).flatMap(({ folder: home, links }) =>
    links
      .filter(([each]) => each === name)
      .flatMap(([, link]) => filesFrom(project, joinPath(home, link.replace(/^\w+:/, "")), subpath)),
  );
}

function filesOfPackage(project: Project, root: string, subpath: string): string[] {
  const { exports, mains } = packageAt(project, root)!;
  const exported = targetsOf(exports, subpath);
  const targets = exported.length > 0 ? exported : [subpath];
  const files = targets.flatMap((target) => filesFrom(project, root, target));
  const isBuilt = subpath === "." ? mains.length > 0 || exported.length > 0 : exported.length > 0 || !exports;
  return files.some(isRunnable) || !isBuilt ? files : [...sourcesOfPackage(project, root, subpath), ...files];
}

function importsTargets(project: Project, folder: string, specifier: string): [root: string, target: string][] {
  const owner = packagesAround(project, folder).find(({ imports }) => imports !== undefined);
  return owner ? targetsOf(owner.imports, specifier).map((target) => [owner.folder, target]) : [];
}

function isDeclared(project: Project, folder: string, name: string): boolean {
  return packagesAround(project, folder).some(({ dependencies }) => dependencies.includes(name));
}

/**
 * A name that is no dependency is an alias from a config that was not read (webpack, Babel, SvelteKit, Nuxt, `NODE_PATH`).
 * It stands for the repository's package of that name, and for the package's files whose paths end like it.
 *
 *     import { total } from "$lib/cart"   may mean   src/lib/cart.ts
 */
function guessedFiles(project: Project, folder: string, specifier: string): string[] {
  const [name, subpath] = splitSpecifier(specifier);
  if (SCHEME.test(specifier) || isDeclared(project, folder, name)) return [];
  const namesakes = isBuiltin(name) ? [] : packagesByName(project).filter(([each]) => each === name);
  const inPackages = namesakes.flatMap(([, home]) => {
    const files = filesOfPackage(project, home, subpath);
    return files.length > 0 ? files : sourcesOfPackage(project, home, subpath);
  });
  return unique([...inPackages, ...filesEndingLike(project, folder, specifier)]);
}

function filesEndingLike(project: Project, folder: string, specifier: string): string[] {
  const [name] = splitSpecifier(specifier);
  const root = packagesAround(project, folder)[0]?.folder ?? "";
  const whole = specifier.replace(/^[@~$#]+\/?/, "");
  const below = (tail: string): string[] =>
    ["", "src", "app", "lib", "source"].flatMap((base) => moduleFiles(project, joinPath(root, base, tail)));
  if (!specifier.includes("/") && PACKAGE_NAME.test(name)) return [];
  const direct = below(whole);
  if (direct.length > 0 || !whole.includes("/")) return direct;
  // An undeclared package is more likely than an alias whose name says nothing about its folder.
  const tail = PACKAGE_NAME.test(name) ? whole : whole.slice(whole.indexOf("/") + 1);
  return endingWith(project, root, tail);
}

const SAMPLE = /(^|\/)(node_modules|_*(tests?|specs?|[\w-]*fixtures?|mocks|examples?|templates?)_*)\//;

const packagesByName = defineQuery("javascript packages by name", (project): [name: string, folder: string][] => {
  const manifests = project.named("package.json").filter((path) => !SAMPLE.test(path));
  project.prefetch(manifests);
  return manifests.map(folderOf).map((folder) => [packageAt(project, folder)?.name ?? "", folder]);
});

const endingWith = defineQuery("javascript files ending", (project, root: string, tail: string): string[] => {
  const stem = tail.replace(/\.[cm]?js$/, "");
  const matches = (path: string): boolean => {
    const bare = `/${path}`.replace(/\.[^./]+$/, "");
    return `/${path}`.endsWith(`/${tail}`) || bare.endsWith(`/${stem}`) || bare.endsWith(`/${stem}/index`);
  };
  return project.under(root).filter((path) => path.includes(nameOf(stem)) && matches(path));
});
