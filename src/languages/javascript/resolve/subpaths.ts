import { isObject } from "../../../base/objects";

/**
 * What a subpath leads to in an `exports` or `imports` field, under every condition at once: which conditions hold
 * depends on the runner, its environment and its flags.
 *
 *     { "#eol": { "node": "./eol.node.js", "default": "./eol.web.js" } }   gives both files
 */
export function targetsOf(field: unknown, subpath: string): string[] {
  const hasSubpaths = isObject(field) && Object.keys(field).some((key) => /^[.#]/.test(key));
  if (!hasSubpaths) return subpath === "." ? leavesOf(field) : [];
  return substitute(
    Object.entries(field).map(([key, value]) => [key, leavesOf(value)]),
    subpath,
  );
}

function leavesOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [];
}

/** The targets of the most specific key that matches. A key is exact, has one `*`, or ends with a slash. */
export function substitute(patterns: [key: string, targets: string[]][], text: string): string[] {
  let best: { length: number; targets: string[] } = { length: -1, targets: [] };
  for (const [key, targets] of patterns) {
    if (key === text) return targets;
    const isFolder = key.endsWith("/") && !key.includes("*");
    const [prefix = "", suffix] = (isFolder ? `${key}*` : key).split("*");
    if (suffix === undefined || !text.startsWith(prefix) || !text.slice(prefix.length).endsWith(suffix)) continue;
    const length = prefix.length * 1000 + suffix.length;
    const middle = text.slice(prefix.length, text.length - suffix.length);
    if (length <= best.length) continue;
    best = { length, targets: targets.map((target) => (isFolder ? target + middle : target.split("*").join(middle))) };
  }
  return best.targets;
}
