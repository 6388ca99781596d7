import { matchesGlob } from "../../../base/globs";
import { folderOf, joinPath, relativeTo } from "../../../base/paths";
import { belowRoot, HOLE, ROOT } from "../../../graph/keys";
import { defineQuery, type Project } from "../../../graph/project";
import { hasLetter } from "../../../linking/strings";
import { packageAt, packagesAround } from "../resolve/packages";
import { resolveImport } from "../resolve/resolve";
import { hasSourceExtension } from "../sources";

/** A specifier that means, from a file, what an evaluated path or specifier does. */
export function specifierOf(from: string, text: string): string {
  return text.startsWith(ROOT) ? `./${relativeTo(folderOf(from), joinPath(belowRoot(text)))}` : text;
}

export function packageRoot(project: Project, path: string): string {
  return packagesAround(project, folderOf(path))[0]?.folder ?? "";
}

/** The files that a specifier with holes may mean, or nothing if it says too little to tell. */
export function filesMatching(project: Project, from: string, pattern: string): string[] | undefined {
  if (pattern.startsWith(ROOT)) {
    const [start = ""] = pattern.slice(2).split(HOLE);
    return start === "" && !hasFixedName(pattern)
      ? undefined
      : filesFitting(project, folderOf(start), `/${pattern.slice(2)}`);
  }
  // An alias or an unknown folder comes first, and what follows it is the end of a path.
  const tail = /^[^/]*(\/.*)$/s.exec(pattern)?.[1] ?? "";
  if (pattern.startsWith(HOLE)) return hasFixedName(pattern) ? filesFitting(project, "", pattern) : undefined;
  const isAlias =
    /^[@~#$]/.test(pattern) && !project.named("package.json").some((path) => nameFits(project, path, pattern));
  if (isAlias && !/^@\w/.test(pattern)) return filesFitting(project, packageRoot(project, from), HOLE + tail);
  const packages = project.named("package.json").filter((path) => nameFits(project, path, pattern));
  const inPackages = packages.flatMap((path) => [
    ...resolveImport(project, from, packageAt(project, folderOf(path))!.name!),
    ...(pattern.split("/").length > (pattern.startsWith("@") ? 2 : 1) ? sourcesUnder(project, folderOf(path)) : []),
  ]);
  // `@pages/${name}` and `locales/${name}` may be aliases for a folder of that name.
  const asFolder =
    tail === "" ? [] : filesFitting(project, packageRoot(project, from), `${HOLE}/${pattern.replace(/^@/, "")}`);
  return [...inPackages, ...asFolder];
}

/** Whether some folder or name in it is known, beyond a source file's extension. */
function hasFixedName(pattern: string): boolean {
  return hasLetter(pattern.replace(/\.([cm]?[jt]s|[jt]sx)$/, ""));
}

function nameFits(project: Project, manifest: string, pattern: string): boolean {
  const name = packageAt(project, folderOf(manifest))?.name;
  const wanted = pattern.split("/").slice(0, pattern.startsWith("@") ? 2 : 1);
  return name !== undefined && fits(name, wanted.join("/"));
}

/** A specifier may leave out an extension or `/index`, and may say `.js` for a TypeScript file. */
const filesFitting = defineQuery("js files fitting", (project, folder: string, pattern: string): string[] => {
  const bare = pattern.replace(/\.[cm]?jsx?$/, "");
  return project.under(folder).filter((path) => {
    const stem = `/${path}`.replace(/\.[^./]+$/, "");
    if (!hasSourceExtension(path))
      return !pattern.endsWith(HOLE) ? fits(`/${path}`, pattern) : path.endsWith(".json") && fits(stem, pattern);
    return fits(`/${path}`, pattern) || fits(stem, bare) || fits(stem, `${bare}/index`);
  });
});

function fits(text: string, pattern: string): boolean {
  const [first = "", ...pieces] = pattern.split(HOLE);
  const last = pieces.pop();
  if (last === undefined) return text === first;
  let done = text.startsWith(first) ? first.length : -1;
  for (const piece of pieces) {
    const found = done < 0 ? -1 : text.indexOf(piece, done);
    done = found < 0 ? -1 : found + piece.length;
  }
  return done >= 0 && text.endsWith(last) && text.length - last.length >= done;
}

export const sourcesUnder = defineQuery("js sources under", (project, folder: string): string[] =>
  project.under(folder).filter(hasSourceExtension),
);

/** The files that match a glob, which is relative to a folder that may itself have brackets in its name. */
export const filesGlobbed = defineQuery("js glob", (project, folder: string, glob: string): string[] => {
  const segments = glob.split("/");
  const firstWild = segments.findIndex((segment) => /[*?[{(]/.test(segment));
  const fixed = firstWild < 0 ? segments.length - 1 : firstWild;
  const base = joinPath(folder, ...segments.slice(0, fixed));
  const rest = segments.slice(fixed).join("/");
  return project.under(base).filter((path) => matchesGlob(relativeTo(base, path), rest));
});
