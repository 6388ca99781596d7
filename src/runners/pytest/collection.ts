import { matchesGlob } from "../../base/globs";
import { folderOf, nameOf } from "../../base/paths";
import { escapeRegExp } from "../../base/text";
import type { Scope } from "./settings";

const compiled = new Map<string, RegExp>();

/** Python's `fnmatch`, in which `*` crosses `/` and braces are plain text, unlike in a glob. */
export function fnmatch(text: string, pattern: string): boolean {
  let matcher = compiled.get(pattern);
  if (!matcher) {
    const source = pattern.replace(/\*+|\[(!?)(\][^\]]*|[^\]]+)\]|./gs, (part, not?: string, set?: string) => {
      if (set !== undefined) return `[${not ? "^" : ""}${characterSet(set)}]`;
      return part.startsWith("*") ? ".*" : part === "?" ? "." : escapeRegExp(part);
    });
    matcher = new RegExp(`^${source}$`, "s");
    compiled.set(pattern, matcher);
  }
  return matcher.test(text);
}

/** A backward range, such as `z-a`, matches nothing in Python and is an error in JavaScript. */
function characterSet(set: string): string {
  return set
    .replace(/(.)-(.)/gs, (range, from: string, to: string) => (from > to ? "" : range))
    .replace(/[\\\]^]/g, "\\$&");
}

/** How pytest applies `python_files` and its like: to the name, or to the end of the path if the pattern has a `/`. */
export function matchesPattern(path: string, pattern: string): boolean {
  return pattern.includes("/") ? fnmatch(`/${path}`, `*/${pattern}`) : fnmatch(nameOf(path), pattern);
}

/** Whether collection starts at this file or folder. pytest applies no filter to such a path. */
export function isStart({ root, settings }: Scope, path: string): boolean {
  if (settings.testpaths.length === 0) return path === root;
  return settings.testpaths.some((start) => start === path || (/[*?[]/.test(start) && matchesGlob(path, start)));
}

/** Whether pytest's walk comes to a file. */
export function isCollected(suite: Scope, path: string): boolean {
  const { ignored, ignoredGlobs, norecursedirs, searched } = suite.settings;
  for (let step = path; !isStart(suite, step); step = folderOf(step)) {
    if (step === "" || ignored.includes(step) || ignoredGlobs.some((glob) => fnmatch(step, glob))) return false;
    if (step !== path && !searched?.includes(step) && norecursedirs.some((pattern) => matchesPattern(step, pattern)))
      return false;
  }
  return true;
}
