import { derived } from "../../base/collections";
import { matchesGlob } from "../../base/globs";
import { joinPath } from "../../base/paths";
import { escapeRegExp } from "../../base/text";
import { belowRoot, ROOT } from "../../graph/keys";
import type { Project } from "../../graph/project";
import { MARKERS } from "../../languages/javascript/markers";
import { regexOf } from "../../languages/javascript/resolve/aliases";
import { outputOf } from "./compiled";
import { hasMarker } from "./marked";
import type { Patterns, TestGroup } from "./settings";

export const SOURCE = "?(c|m)[jt]s?(x)";
export const USUAL_TESTS = `**/*.{test,spec}.${SOURCE}`;
export const NEVER_TESTS = ["**/node_modules/**", "**/.git/**"];

export function isInGroup(project: Project, group: TestGroup, path: string): boolean {
  if (!fitsPatterns(group, path) || group.unless?.some((other) => isInGroup(project, other, path))) return false;
  return group.tag === undefined || hasMarker(project, path, group.tag);
}

export function fitsPatterns({ compiled, include, exclude }: TestGroup, path: string): boolean {
  const seen = outputOf(compiled, path);
  return include.every((patterns) => matches(patterns, seen)) && !matches(exclude, seen);
}

const regexesOf = derived((patterns: Patterns) =>
  (patterns.regexes ?? []).flatMap((source) => regexOf(source, patterns.anyCase ? "i" : "") ?? []),
);

function matches(patterns: Patterns, path: string): boolean {
  if (patterns.globs?.some((glob) => matchesGlob(path, glob, patterns.anyCase))) return true;
  return regexesOf(patterns).some((regex) => regex.test(`/${path}`));
}

/** A glob that a config gives for a folder, as one for the repository. */
export function globIn(folder: string, glob: string): string {
  return glob.startsWith(ROOT) ? belowRoot(glob) : joinPath(escapeGlob(folder), glob);
}

function escapeGlob(path: string): string {
  return path.replace(/[\\*?()[\]{}!+|]/g, "\\$&");
}

export function within(...folders: string[]): Patterns {
  return { globs: folders.map((folder) => globIn(folder, "**")) };
}

/** An exclusion that names a folder leaves out what is in it. */
export function excluding(folder: string, globs: string[]): string[] {
  return globs.flatMap((glob) => [globIn(folder, glob), `${globIn(folder, glob)}/**`]);
}

/** Splits a list in which `!` marks an exclusion. */
export function splitNegated(globs: string[]): [included: string[], excluded: string[]] {
  const isNegated = (glob: string): boolean => /^!(?!\()/.test(glob);
  return [globs.filter((glob) => !isNegated(glob)), globs.filter(isNegated).map((glob) => glob.slice(1))];
}

/**
 * For a script whose targets are filters: a test file has one of them in its path. Some runners read a filter as a
 * regular expression, and the shell may have read it as a glob.
 */
export function filtered(root: string, targets: string[]): Patterns[] {
  if (targets.length === 0) return [];
  const filters = targets.map((target) => target.replace(/(:\d+){1,2}$/, ""));
  const bare = filters.map((filter) => filter.replace(/^\.(\/|$)/, ""));
  return [{ regexes: [...bare, ...bare.map(escapeRegExp)], globs: excluding(root, filters), anyCase: true }];
}

/** For a script whose targets are files, globs, and folders in which the runner looks for these globs. */
export function targetGlobs(project: Project, root: string, targets: string[], inFolder: string[]): string[] {
  return targets.flatMap((target) => {
    const path = joinPath(root, target);
    if (project.exists(path)) return [escapeGlob(path)];
    if (project.under(path).length > 0) return inFolder.map((glob) => globIn(path, glob));
    // The shell makes folders of `test/*` too, and a build may make the folder.
    const below = /(\*|(^|\/)[^.*]+)$/.test(target) ? inFolder.map((glob) => joinPath(target, glob)) : [];
    return [target, ...below].map((glob) => globIn(root, glob));
  });
}

/** Where the config's own patterns cannot be read, every file there that declares tests may be a test file too. */
export function withUnreadTests(group: TestGroup, place: Patterns): TestGroup[] {
  return [group, { ...group, include: [place, ...group.include.slice(1)], tag: MARKERS.tests }];
}
