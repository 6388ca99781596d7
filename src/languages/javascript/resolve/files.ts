import { unique } from "../../../base/collections";
import { extensionOf, folderOf, isWithin, joinPath, relativeTo } from "../../../base/paths";
import { escapeRegExp } from "../../../base/text";
import { defineQuery, type Project } from "../../../graph/project";
import { COMPONENT_EXTENSIONS, SCRIPT_EXTENSIONS } from "../sources";
import { packageAt, packagesAround } from "./packages";
import { tsconfigsIn } from "./tsconfig";

const EXTENSIONS = [...SCRIPT_EXTENSIONS, ".json"];
/** What a config can add to the extensions that are tried. */
const RARE_EXTENSIONS = [".d.ts", ...COMPONENT_EXTENSIONS, ".mdx", ".coffee", ".css", ".scss", ".node"];
const PLATFORMS = [".native", ".ios", ".android", ".web"];
/** TypeScript files are imported by the name of what they compile to. */
const SOURCE_EXTENSIONS: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".jsx", ".d.ts"],
  ".jsx": [".tsx"],
  ".mjs": [".mts", ".d.mts"],
  ".cjs": [".cts", ".d.cts"],
};
const BUILD_FOLDER = /^(dist|build|lib|out|output|es|esm|cjs|commonjs|umd|types|compiled)([-_.]\w+)?$/;
const BUNDLER_CONFIGS = ["tsup", "tsdown", "rollup", "rolldown", "vite"].flatMap((tool) =>
  ["ts", "mts", "js", "mjs"].map((extension) => `${tool}.config.${extension}`),
);
export const SOURCE_FOLDERS = ["src", "source", "lib", ""];

/**
 * The files that a path means as a module: itself, with an extension, as a folder, or as the source of a build's output.
 * Runners try extensions in different orders, so `a.js` and `a.ts` both count. Declaration files come last.
 */
export const moduleFiles = defineQuery("javascript module", (project, path: string): string[] => {
  const found = [...writtenFiles(project, path), ...sourcesOfOutput(project, path)];
  return unique(found.map((file) => project.realPath(file)));
});

export function filesFrom(project: Project, folder: string, specifier: string): string[] {
  const path = joinPath(folder, specifier);
  return moduleFiles(project, /(^|\/)\.{0,2}$/.test(specifier) ? `${path}/` : path);
}

function writtenFiles(project: Project, path: string): string[] {
  const files = path.endsWith("/") ? [] : withExtensions(project, path);
  if (files.length > 0) return files;
  const mains = (packageAt(project, joinPath(path))?.mains ?? []).flatMap((main) => {
    const target = joinPath(path, main);
    const written = [target, joinPath(target, "index")].flatMap((each) => withExtensions(project, each));
    return [...written, ...sourcesOfOutput(project, target)];
  });
  const inFolder = mains.some(isRunnable) ? mains : [...withExtensions(project, joinPath(path, "index")), ...mains];
  if (inFolder.length > 0) return inFolder;
  const rare = [path, joinPath(path, "index")].flatMap((stem) => RARE_EXTENSIONS.map((each) => stem + each));
  return rare.filter((file) => project.exists(file));
}

export function isRunnable(path: string): boolean {
  return !/\.d\.[cm]?ts$/.test(path);
}

function withExtensions(project: Project, path: string): string[] {
  const existing = (paths: string[]): string[] => paths.filter((file) => project.exists(file));
  const extension = extensionOf(path);
  const stem = path.slice(0, path.length - extension.length);
  const named = existing([path, ...(SOURCE_EXTENSIONS[extension] ?? []).map((each) => stem + each)]);
  if (named.length > 0) return named;
  const stems = hasPlatformFiles(project) ? [path, ...PLATFORMS.map((each) => path + each)] : [path];
  const completed = existing(stems.flatMap((each) => EXTENSIONS.map((added) => each + added)));
  return completed.some((file) => /js$/.test(file)) ? [...completed, ...existing([`${path}.d.ts`])] : completed;
}

/** React Native takes `button.ios.js` for `./button`, and so does any runner that is told to. */
const hasPlatformFiles = defineQuery("platform files", (project) =>
  project.under("").some((path) => /\.(native|ios|android|web)\.\w+$/.test(path)),
);

/**
 * The source of a file in a package's build folder, by `outDir` and `rootDir` or else by the usual folder names.
 *
 *     dist/esm/tax.mjs   is built from   src/tax.ts
 */
function sourcesOfOutput(project: Project, path: string): string[] {
  // A build folder can hold a `package.json` of its own, which only sets the module type.
  const folder = packagesAround(project, folderOf(path)).find(({ name }) => name !== undefined)?.folder ?? "";
  const bare = path.replace(/(\.(min|umd|esm?|cjs|d))*\.[cm]?[jt]sx?$/, "");
  const sourcesAt = (places: string[]): string[] =>
    places
      .filter((place) => place !== joinPath(bare))
      .map((place) => [place, joinPath(place, "index")].flatMap((each) => withExtensions(project, each)))
      .find((files) => files.length > 0) ?? [];

  const usual = SOURCE_FOLDERS.map((name) => joinPath(folder, name));
  const configured = tsconfigsIn(project, folder).flatMap(({ outDir, rootDir }) => {
    if (outDir === undefined || outDir === folder || !isWithin(joinPath(bare), outDir)) return [];
    const roots = rootDir === undefined ? usual : [rootDir];
    return sourcesAt(roots.map((root) => joinPath(root, relativeTo(outDir, joinPath(bare)))));
  });
  if (configured.length > 0) return configured;

  const segments = relativeTo(folder, bare).split("/");
  if (!BUILD_FOLDER.test(segments[0]!)) return [];
  // `lib` is a source folder as often as not, so one that is in the repository is taken as written.
  if (segments[0] !== "dist" && segments[0] !== "build" && project.under(joinPath(folder, segments[0]!)).length > 0) {
    return [];
  }
  while (BUILD_FOLDER.test(segments[0] ?? "")) {
    segments.shift();
    const found = sourcesAt(usual.map((root) => joinPath(root, ...segments)));
    const named = entriesNamed(project, folder, segments.join("/"));
    if (found.length + named.length > 0) return [...named, ...found];
  }
  return [];
}

/** The sources that a bundler's config gives for an output: `entry: { index: "src/main.ts" }`. */
const entriesNamed = defineQuery("bundler entries", (project, folder: string, output: string): string[] => {
  const entry = new RegExp(
    `(?<![\\w/-])${escapeRegExp(output)}["']?\\s*:[^"'\\n]*["']([^"']+\\.[cm]?[jt]sx?)["']`,
    "g",
  );
  return BUNDLER_CONFIGS.map((name) => joinPath(folder, name))
    .flatMap((config) => (project.exists(config) ? [...(project.text(config) ?? "").matchAll(entry)] : []))
    .flatMap(([, source]) => withExtensions(project, joinPath(folder, source!)));
});

/** Where a bundler's output cannot be traced to one file: the package's index, or else any of its source files. */
export const sourcesOfPackage = defineQuery(
  "javascript package sources",
  (project, folder: string, subpath: string) => {
    const roots = SOURCE_FOLDERS.map((name) => joinPath(folder, name));
    const named = roots.map((root) => moduleFiles(project, joinPath(root, subpath === "." ? "index" : subpath)));
    const entry = named.find((files) => files.some(isRunnable));
    if (entry) return entry;
    const isShipped = (path: string): boolean =>
      /\.([cm]?[jt]sx?|vue|svelte)$/.test(path) &&
      !/(^|\/)(__)?tests?(__)?\/|\.(test|spec|config|stories)[.-]/.test(relativeTo(folder, path));
    return roots.map((root) => project.under(root).filter(isShipped)).find((files) => files.length > 0) ?? [];
  },
);

/** Whether a path lies in what is usually a package's build folder. */
export function isInBuildFolder(path: string, packageFolder: string): boolean {
  return /^(dist|build)(\/|$)/.test(relativeTo(packageFolder, path));
}
