import picomatch from "picomatch/posix";
import { isWithin } from "./paths";

const compiled = new Map<string, (path: string) => boolean>();

/** Whether a path matches a glob. Dot files match like any other. */
export function matchesGlob(path: string, glob: string, anyCase = false): boolean {
  if (anyCase) return matchesGlob(path.toLowerCase(), glob.toLowerCase());
  let matcher = compiled.get(glob);
  if (!matcher) {
    matcher = glob === "" ? (): boolean => false : picomatch(glob, { dot: true });
    compiled.set(glob, matcher);
  }
  return matcher(path);
}

/**
 * Whether a path is one that the user listed. `!docs/api` is an exception to the other patterns, or to everything if
 * there are none. As a glob of its own it would make the list hold for nearly every path.
 */
export function matchesAny(path: string, patterns: readonly string[] = []): boolean {
  let isListed = patterns.length > 0 && patterns.every(isException);
  for (const pattern of patterns) {
    if (!isException(pattern)) isListed ||= matchesPattern(path, pattern);
    else if (matchesPattern(path, pattern.slice(1))) return false;
  }
  return isListed;
}

/** `!(a|b)` is a glob. */
export function isException(pattern: string): boolean {
  return pattern[0] === "!" && pattern[1] !== "(";
}

/** By its own name (brackets and all), by its folder, or as a glob. */
export function matchesPattern(path: string, pattern: string): boolean {
  const bare = pattern.replace(/^\.?\/|\/$/g, "");
  return (bare !== "" && isWithin(path, bare)) || matchesGlob(path, bare);
}
