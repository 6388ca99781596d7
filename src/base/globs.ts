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

/** Whether a path is one that the user listed: by its own name (brackets and all), by its folder, or by a glob. */
export function matchesAny(path: string, patterns: readonly string[] | undefined): boolean {
  return (patterns ?? []).some((pattern) => {
    const bare = pattern.replace(/^\.?\/|\/$/g, "");
    return (bare !== "" && isWithin(path, bare)) || matchesGlob(path, bare);
  });
}
